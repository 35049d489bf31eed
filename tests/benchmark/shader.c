/* benchmark_shader FOLDER FIRST
 *
 * Runs several compilations of one shader on the same inputs, and times ours, which is the job's
 * first side, beside each of the others. Pipelines are created in turn from side FIRST on, and only
 * once, since drivers remember them. shaders.py writes job.json and its files into the folder. */
#include "tests/benchmark/rounds.h"
#include "tests/benchmark/submissions.h"
#include "tests/support/support.h"
#include "tests/wgsl/runner/jobs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE_LIMIT = 4, ATTRIBUTE_LIMIT = 16, TEXEL_SIZE = 16 };

struct benchmark {
    struct arena arena;
    struct runner runner;
    const cJSON *job;
    const char *folder;
};

struct side {
    const char *name;
    struct runner_binding bindings[RUNNER_BINDING_LIMIT];
    struct runner_image images[RUNNER_BINDING_LIMIT], color;
    VkSamplerCreateInfo samplers[RUNNER_BINDING_LIMIT];
    VkVertexInputAttributeDescription attributes[ATTRIBUTE_LIMIT];
    VkVertexInputBindingDescription vertex_binding;
    VkPipelineVertexInputStateCreateInfo vertex_input;
    struct runner_dispatch dispatch; /* if it has a shader; else the draw */
    struct runner_draw draw;
    struct os_file result;
    struct submission submission;
    double creation_seconds;
};

static uint32_t number_at(const cJSON *object, const char *key)
{
    const cJSON *item = cJSON_GetObjectItem(object, key);
    return item ? (uint32_t)item->valuedouble : 0;
}

static struct os_file read_file(struct benchmark *b, const char *name)
{
    return test_read_file(&b->arena, test_format(&b->arena, "%s/%s", b->folder, name));
}

/* The file, repeated up to that size. */
static void *tiled(struct benchmark *b, const char *name, size_t size)
{
    struct os_file tile = read_file(b, name);
    char *bytes = arena_allocate(&b->arena, size);

    if (!bytes)
        test_fail("out of memory");
    for (size_t at = 0; at < size; at += tile.size)
        memcpy(bytes + at, tile.bytes, MIN(tile.size, size - at));
    return bytes;
}

static struct runner_shader shader_of(struct benchmark *b, const cJSON *item)
{
    struct os_file code = read_file(b, string_at(item, "file"));

    return (struct runner_shader){code.bytes, code.size, .stage = number_at(item, "stage"),
                                  .entry = string_at(item, "entry")};
}

static void describe_binding(struct benchmark *b, struct side *side, uint32_t index,
                             const cJSON *item)
{
    struct runner_binding *binding = &side->bindings[index];
    struct runner_image *image = &side->images[index];

    *binding = (struct runner_binding){number_at(item, "set"), number_at(item, "binding"),
                                       number_at(item, "type"), .size = number_at(item, "size")};
    if (binding->size) {
        binding->bytes = tiled(b, string_at(item, "file"), binding->size);
    } else if (binding->type == VK_DESCRIPTOR_TYPE_SAMPLER) {
        side->samplers[index] = (VkSamplerCreateInfo){
            .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
            .magFilter = VK_FILTER_LINEAR,
            .minFilter = VK_FILTER_LINEAR,
            .compareEnable = number_at(item, "compares"),
            .compareOp = VK_COMPARE_OP_LESS,
        };
        binding->sampler = &side->samplers[index];
    } else {
        *image = (struct runner_image){
            .format = number_at(item, "format"),
            .width = number_at(item, "width"),
            .height = number_at(item, "width"),
            .depth = number_at(item, "depth"),
            .layers = number_at(item, "layers"),
            .shape = number_at(item, "shape"),
            .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
            .texel_size = sizeof(uint32_t),
        };
        image->texels = tiled(b, string_at(item, "file"), runner_image_size(image));
        binding->image = image;
    }
}

static void describe_draw(struct benchmark *b, struct side *side)
{
    uint32_t width = number_at(b->job, "width"), count = 0;
    struct runner_draw *draw = &side->draw;
    const cJSON *item;

    cJSON_ArrayForEach(item, cJSON_GetObjectItem(b->job, "attributes")) {
        side->attributes[count] = (VkVertexInputAttributeDescription){
            number_at(item, "location"), 0, number_at(item, "vk_format"), count * TEXEL_SIZE};
        count++;
    }
    draw->vertex_count = number_at(b->job, "vertex_count");
    if (count) {
        side->vertex_binding.stride = count * TEXEL_SIZE;
        side->vertex_input = (VkPipelineVertexInputStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            .vertexBindingDescriptionCount = 1,
            .pVertexBindingDescriptions = &side->vertex_binding,
            .vertexAttributeDescriptionCount = count,
            .pVertexAttributeDescriptions = side->attributes,
        };
        draw->vertex_input = &side->vertex_input;
        draw->vertices_size = (size_t)draw->vertex_count * side->vertex_binding.stride;
        draw->vertices = tiled(b, "vertices", draw->vertices_size);
    }
    side->color = (struct runner_image){VK_FORMAT_R32G32B32A32_SFLOAT, width, width,
                                        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                        .texel_size = TEXEL_SIZE};
    side->color.texels = tiled(b, "zeros", runner_image_size(&side->color));
    draw->colors[0] = &side->color;
}

static void describe_side(struct benchmark *b, struct side *side, const cJSON *description)
{
    static const uint32_t zeros[16]; /* Dawn has push constants of its own */
    struct runner_resources resources = {side->bindings, 0, zeros, sizeof zeros};
    struct runner_shader shader = shader_of(b, description);
    const cJSON *item;

    side->name = string_at(description, "name");
    cJSON_ArrayForEach(item, cJSON_GetObjectItem(description, "bindings"))
        describe_binding(b, side, resources.binding_count++, item);
    if (shader.stage == VK_SHADER_STAGE_COMPUTE_BIT) {
        uint32_t axis = 0;

        side->dispatch = (struct runner_dispatch){shader, resources};
        cJSON_ArrayForEach(item, cJSON_GetObjectItem(b->job, "groups"))
            side->dispatch.groups[axis++] = (uint32_t)item->valuedouble;
        return;
    }
    side->draw = (struct runner_draw){
        {shader, shader_of(b, cJSON_GetObjectItem(b->job, "partner"))}, resources};
    describe_draw(b, side);
}

static struct submission run(struct runner *runner, struct side *side,
                             const struct runner_pipeline *pipeline, unsigned repeats)
{
    runner_begin(runner);
    if (side->dispatch.shader.code) {
        const uint32_t *groups = side->dispatch.groups;

        runner_record_dispatch(runner, &side->dispatch, pipeline);
        for (unsigned i = 1; i < repeats; i++) {
            runner_record_barrier(runner);
            vkCmdDispatch(runner->commands, groups[0], groups[1], groups[2]);
        }
    } else {
        side->draw.instance_count = repeats;
        runner_record_draw(runner, &side->draw, pipeline);
    }
    return submission_finish(runner);
}

/* The colour attachment, or else the first buffer. */
static struct os_file take_result(struct benchmark *b, struct side *side)
{
    const struct runner_binding *buffer = side->bindings;
    struct os_file result = {side->color.texels, runner_image_size(&side->color)};

    side->color.texels = NULL;
    if (side->dispatch.shader.code)
        result = (struct os_file){test_copy(&b->arena, buffer->bytes, buffer->size), buffer->size};
    return result;
}

/* lavapipe generates its code in the first run, so that run's extra time counts too. */
static void prepare(struct benchmark *b, struct side *side)
{
    struct runner *runner = &b->runner;
    double start = submission_clock(runner);
    struct runner_pipeline pipeline = side->dispatch.shader.code
                                          ? runner_create_compute_pipeline(runner, &side->dispatch)
                                          : runner_create_graphics_pipeline(runner, &side->draw);
    double created = submission_clock(runner);

    run(runner, side, &pipeline, 1);
    side->result = take_result(b, side);
    double first = submission_clock(runner);
    side->submission = run(runner, side, &pipeline, submission_repeats(runner));
    double second = submission_clock(runner);

    side->creation_seconds = created - start;
    if (submission_repeats(runner) == 1)
        side->creation_seconds += (first - created) - (second - first);
}

/* A driver may fuse and reorder the arithmetic, which now and then flips a comparison. */
static void require_same_result(const struct side *ours, const struct side *peer)
{
    const float *x = (const float *)ours->result.bytes, *y = (const float *)peer->result.bytes;
    size_t count = ours->result.size / sizeof *x, different = 0, numbers = 0;

    for (size_t i = 0; i < count; i++) {
        different += !(x[i] == y[i] || (isnan(x[i]) && isnan(y[i])) ||
                       fabsf(x[i] - y[i]) <= 1e-3f * fabsf(y[i]) + 1e-5f);
        numbers += isnormal(x[i]) && x[i] != 1;
    }
    if (different > count / 200)
        test_fail("%zu of %zu numbers differ from %s", different, count, peer->name);
    if (numbers < count / 16)
        test_fail("the shader wrote hardly anything");
}

int main(int argc, char **argv)
{
    static struct benchmark b;
    static struct side sides[SIDE_LIMIT];

    if (argc != 3)
        test_fail("usage: benchmark_shader FOLDER FIRST");
    b.folder = argv[1];
    struct os_file text = read_file(&b, "job.json");
    cJSON *job = cJSON_ParseWithLength((const char *)text.bytes, text.size);
    const cJSON *descriptions = cJSON_GetObjectItem(job, "sides");
    unsigned count = (unsigned)cJSON_GetArraySize(descriptions);
    unsigned first = (unsigned)strtoul(argv[2], NULL, 10);

    if (count < 2 || count > SIDE_LIMIT)
        test_fail("a job has 2 to %d sides", SIDE_LIMIT);
    b.job = job;
    submissions_open(&b.runner, (struct runner_options){0});
    /* The driver starts its compiler for the first pipeline. */
    runner_dispatch(&b.runner,
                    &(struct runner_dispatch){shader_of(&b, cJSON_GetObjectItem(job, "warm_up"))});
    for (unsigned turn = 0; turn < count; turn++) {
        unsigned i = (first + turn) % count;

        describe_side(&b, &sides[i], cJSON_GetArrayItem(descriptions, (int)i));
        prepare(&b, &sides[i]);
    }
    for (const struct side *peer = &sides[1]; peer < sides + count; peer++) {
        const char *label = test_format(&b.arena, "%s:%s", string_at(job, "name"), peer->name);

        require_same_result(sides, peer);
        print_round(test_format(&b.arena, "%s:creation", label), sides->creation_seconds,
                    peer->creation_seconds);
        submissions_compare(test_format(&b.arena, "%s:run", label), sides->submission,
                            peer->submission);
    }
    runner_close(&b.runner);
    cJSON_Delete(job);
    arena_free(&b.arena);
    return 0;
}
