/* Runs the cases of cases/draw/ through the layer, with the validation layer below it. The answer
 * to a job is every resource's bytes.
 *
 * WebGPU's y points up. The viewport is turned over for that, except with --oldest: Vulkan 1.0 has
 * no such viewport, so there the caller switches on flip_y. */
#include "base/text.h"
#include "tests/support/support.h"
#include "tests/wgsl/runner/jobs.h"
#include "vk/runner/runner.h"

#include <shadermend/wgsl.h>
#include <stdio.h>
#include <string.h>

enum { ATTRIBUTE_LIMIT = 8 };

#define FORMATS(bits, name, NAME)                                                                  \
    {"r" #bits #name, VK_FORMAT_R##bits##_##NAME},                                                 \
        {"rg" #bits #name, VK_FORMAT_R##bits##G##bits##_##NAME},                                   \
    {                                                                                              \
        "rgba" #bits #name, VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##NAME                  \
    }

/* WebGPU's words, of whatever enumeration. */
static const struct {
    const char *word;
    int value;
} words[] = {
    FORMATS(8, unorm, UNORM),
    FORMATS(8, snorm, SNORM),
    FORMATS(8, uint, UINT),
    FORMATS(8, sint, SINT),
    FORMATS(16, unorm, UNORM),
    FORMATS(16, snorm, SNORM),
    FORMATS(16, uint, UINT),
    FORMATS(16, sint, SINT),
    FORMATS(16, float, SFLOAT),
    FORMATS(32, uint, UINT),
    FORMATS(32, sint, SINT),
    FORMATS(32, float, SFLOAT),
    {"bgra8unorm", VK_FORMAT_B8G8R8A8_UNORM},
    {"depth16unorm", VK_FORMAT_D16_UNORM},
    {"depth32float", VK_FORMAT_D32_SFLOAT},
    {"1d", RUNNER_1D},
    {"2d", RUNNER_2D},
    {"2d-array", RUNNER_2D_ARRAY},
    {"3d", RUNNER_3D},
    {"cube", RUNNER_CUBE},
    {"cube-array", RUNNER_CUBE_ARRAY},
    {"nearest", VK_FILTER_NEAREST},
    {"linear", VK_FILTER_LINEAR},
    {"clamp-to-edge", VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE},
    {"repeat", VK_SAMPLER_ADDRESS_MODE_REPEAT},
    {"less", VK_COMPARE_OP_LESS},
    {"point-list", VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
    {"triangle-list", VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
    {"src1", VK_BLEND_FACTOR_SRC1_COLOR},
};

struct resource {
    struct runner_binding binding;
    struct runner_image image;
    VkSamplerCreateInfo sampler;
    uint8_t *bytes;
    size_t size;
};

struct work {
    struct runner *runner;
    struct arena arena;
    VkShaderWgslCreateInfoSHADERMEND wgsl;
    struct resource resources[RUNNER_BINDING_LIMIT];
    uint32_t resource_count;
    const cJSON *step;
};

/* --- Reading a job --- */

static uint32_t number_at(const cJSON *object, const char *key)
{
    return (uint32_t)cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

static double item_at(const cJSON *object, const char *key, int index)
{
    return cJSON_GetNumberValue(cJSON_GetArrayItem(cJSON_GetObjectItem(object, key), index));
}

/* 0 if there is none. */
static int word_at(const cJSON *object, const char *key)
{
    const char *word = string_at(object, key);

    for (size_t i = 0; word && i < COUNT_OF(words); i++) {
        if (!strcmp(words[i].word, word))
            return words[i].value;
    }
    if (word)
        test_fail("'%s' is not a known %s", word, key);
    return 0;
}

/* NULL if there are none. */
static uint8_t *bytes_of(struct work *work, const cJSON *object, size_t *size)
{
    const cJSON *numbers = cJSON_GetObjectItem(object, "bytes"), *number;
    struct text bytes = {.arena = &work->arena};

    cJSON_ArrayForEach(number, numbers)
        text_append(&bytes, &(char){(char)number->valueint}, 1);
    *size = bytes.length;
    return (uint8_t *)bytes.bytes;
}

static VkSamplerCreateInfo read_sampler(const cJSON *sampler)
{
    VkFilter filter = word_at(sampler, "filter");
    VkSamplerAddressMode address = word_at(sampler, "address");

    return (VkSamplerCreateInfo){
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filter,
        .minFilter = filter,
        .mipmapMode = filter == VK_FILTER_LINEAR ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                 : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = address,
        .addressModeV = address,
        .addressModeW = address,
        .compareEnable = string_at(sampler, "compare") != NULL,
        .compareOp = word_at(sampler, "compare"),
        .maxLod = VK_LOD_CLAMP_NONE,
    };
}

static struct runner_image read_image(const cJSON *texture, void *texels)
{
    return (struct runner_image){
        .format = word_at(texture, "format"),
        .width = item_at(texture, "size", 0),
        .height = item_at(texture, "size", 1),
        .depth = item_at(texture, "size", 2),
        .layers = number_at(texture, "layers"),
        .levels = number_at(texture, "levels"),
        .samples = number_at(texture, "samples"),
        .shape = word_at(texture, "shape"),
        .texels = texels,
        .texel_size = number_at(texture, "texelSize"),
    };
}

static void add_resource(struct work *work, const cJSON *description)
{
    if (work->resource_count == RUNNER_BINDING_LIMIT)
        test_fail("a case has too many resources");
    struct resource *resource = &work->resources[work->resource_count];
    struct runner_binding *binding = &resource->binding;
    const char *kind = string_at(description, "kind");

    binding->binding = work->resource_count++;
    resource->bytes = bytes_of(work, description, &resource->size);
    if (!strcmp(kind, "buffer")) {
        binding->bytes = resource->bytes;
        binding->size = resource->size;
    } else if (!strcmp(kind, "sampler")) {
        resource->sampler = read_sampler(description);
        binding->sampler = &resource->sampler;
    } else {
        resource->image = read_image(description, resource->bytes);
        binding->image = &resource->image;
        binding->type = string_at(description, "access") ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                                                         : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    }
}

/* --- Steps --- */

static struct runner_shader shader_for(const struct work *work, VkShaderStageFlagBits stage,
                                       const char *key)
{
    return (struct runner_shader){shadermend_wgsl_stub, sizeof shadermend_wgsl_stub, &work->wgsl,
                                  .stage = stage, .entry = string_at(work->step, key)};
}

/* Everything but the step's targets. */
static struct runner_resources bind(const struct work *work, struct runner_binding *bindings)
{
    bool is_target[RUNNER_BINDING_LIMIT] = {0};
    const cJSON *target;
    uint32_t count = 0;

    cJSON_ArrayForEach(target, cJSON_GetObjectItem(work->step, "targets"))
        is_target[target->valueint] = true;
    for (uint32_t i = 0; i < work->resource_count; i++) {
        if (!is_target[i])
            bindings[count++] = work->resources[i].binding;
    }
    return (struct runner_resources){bindings, count};
}

static VkResult create_pipeline(struct runner *runner, VkGraphicsPipelineCreateInfo *info,
                                void *data, VkPipeline *pipeline)
{
    const cJSON *step = ((struct work *)data)->step;
    VkPipelineInputAssemblyStateCreateInfo assembly = *info->pInputAssemblyState;
    VkPipelineViewportStateCreateInfo viewports = *info->pViewportState;
    VkPipelineRasterizationStateCreateInfo rasterization = *info->pRasterizationState;
    VkPipelineColorBlendStateCreateInfo blend = *info->pColorBlendState;
    VkPipelineColorBlendAttachmentState color = blend.pAttachments[0];
    VkViewport viewport = viewports.pViewports[0];
    VkGraphicsPipelineCreateInfo changed = *info;

    assembly.topology = word_at(step, "topology");
    viewport.minDepth = item_at(step, "depths", 0);
    viewport.maxDepth = item_at(step, "depths", 1);
    rasterization.depthClampEnable = viewport.minDepth > 0 || viewport.maxDepth < 1;
    if (runner->options.api_version > VK_API_VERSION_1_0) {
        viewport.y = viewport.height;
        viewport.height = -viewport.height;
    }
    if (string_at(step, "blend")) {
        color.blendEnable = VK_TRUE;
        color.srcColorBlendFactor = color.srcAlphaBlendFactor = word_at(step, "blend");
        blend.pAttachments = &color;
    }
    viewports.pViewports = &viewport;
    changed.pRasterizationState = &rasterization;
    changed.pInputAssemblyState = &assembly;
    changed.pViewportState = &viewports;
    changed.pColorBlendState = &blend;
    return vkCreateGraphicsPipelines(runner->device, VK_NULL_HANDLE, 1, &changed, NULL, pipeline);
}

static void attach_targets(struct work *work, struct runner_draw *draw)
{
    const cJSON *target;
    uint32_t color_count = 0;

    cJSON_ArrayForEach(target, cJSON_GetObjectItem(work->step, "targets")) {
        struct runner_image *image = &work->resources[target->valueint].image;

        if (image->format == VK_FORMAT_D16_UNORM || image->format == VK_FORMAT_D32_SFLOAT)
            draw->depth = image;
        else if (color_count < RUNNER_COLOR_LIMIT)
            draw->colors[color_count++] = image;
    }
}

static void run_draw(struct work *work, struct runner_resources resources)
{
    const cJSON *step = work->step, *list = cJSON_GetObjectItem(step, "attributes");
    uint32_t count = MIN(cJSON_GetArraySize(list), ATTRIBUTE_LIMIT);
    VkVertexInputAttributeDescription attributes[ATTRIBUTE_LIMIT];
    VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = count != 0,
        .pVertexBindingDescriptions =
            &(VkVertexInputBindingDescription){.stride = number_at(step, "stride")},
        .vertexAttributeDescriptionCount = count,
        .pVertexAttributeDescriptions = attributes,
    };
    struct runner_draw draw = {
        .shaders = {shader_for(work, VK_SHADER_STAGE_VERTEX_BIT, "vertex"),
                    shader_for(work, VK_SHADER_STAGE_FRAGMENT_BIT, "fragment")},
        .resources = resources,
        .vertex_count = item_at(step, "counts", 0),
        .instance_count = item_at(step, "counts", 1),
        .first_vertex = item_at(step, "counts", 2),
        .first_instance = item_at(step, "counts", 3),
        .vertex_input = &input,
        .create = create_pipeline,
        .data = work,
    };

    for (uint32_t i = 0; i < count; i++) {
        const cJSON *attribute = cJSON_GetArrayItem(list, (int)i);
        attributes[i] = (VkVertexInputAttributeDescription){i, 0, word_at(attribute, "format"),
                                                            number_at(attribute, "offset")};
    }
    draw.vertices = bytes_of(work, step, &draw.vertices_size);
    attach_targets(work, &draw);
    runner_draw(work->runner, &draw);
}

static void run_step(struct work *work)
{
    struct runner_binding bindings[RUNNER_BINDING_LIMIT];
    struct runner_dispatch dispatch = {shader_for(work, VK_SHADER_STAGE_COMPUTE_BIT, "compute"),
                                       bind(work, bindings)};

    if (dispatch.shader.entry)
        runner_dispatch(work->runner, &dispatch);
    else
        run_draw(work, dispatch.resources);
}

/* --- Jobs --- */

static void print_contents(const struct work *work)
{
    for (uint32_t i = 0; i < work->resource_count; i++) {
        printf(i ? "],[" : "[[");
        for (size_t at = 0; at < work->resources[i].size; at++)
            printf(at ? ",%u" : "%u", work->resources[i].bytes[at]);
    }
    puts("]]");
}

static void run_job(const cJSON *job, void *data)
{
    struct runner *runner = data;
    struct work work = {runner, .wgsl = {VK_STRUCTURE_TYPE_SHADER_WGSL_CREATE_INFO_SHADERMEND,
                                         .pSource = string_at(job, "source")}};
    const cJSON *resource;

    cJSON_ArrayForEach(resource, cJSON_GetObjectItem(job, "resources"))
        add_resource(&work, resource);
    cJSON_ArrayForEach(work.step, cJSON_GetObjectItem(job, "steps"))
        run_step(&work);

    if (runner->result)
        answer_job(test_format(&work.arena, "%s gave %d", runner->failed_step, runner->result));
    else if (runner->validation_messages)
        answer_job("the validation layer reported an error");
    else
        print_contents(&work);
    runner->validation_messages = 0;
    runner_release(runner);
    arena_free(&work.arena);
}

int main(int argc, char **argv)
{
    static struct runner runner;
    bool is_oldest = argc > 1 && !strcmp(argv[1], "--oldest");
    struct runner_options options = {
        .api_version = is_oldest ? VK_API_VERSION_1_0 : VK_API_VERSION_1_3,
        .layers = {TEST_LAYER, TEST_VALIDATION_LAYER},
        .device_extensions = {VK_SHADERMEND_WGSL_EXTENSION_NAME},
    };

    if (!runner_open(&runner, &options))
        test_fail("%s gave %d", runner.failed_step, runner.result);
    for_each_job(run_job, &runner);
    runner_close(&runner);
    return runner.validation_messages != 0;
}
