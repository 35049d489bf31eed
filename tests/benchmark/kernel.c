/* benchmark_kernel LABEL OURS.spv TINT.spv UNIFORMS X Y Z SIZE...
 *
 * Times two compilations of a TensorFlow.js kernel over X by Y by Z workgroups. It binds a storage
 * buffer of each size, the result first, and then the file of uniforms. */
#include "tests/benchmark/submissions.h"
#include "tests/support/support.h"

#include <math.h>
#include <stdlib.h>

enum { FIRST_SIZE = 8 };

struct kernel {
    struct arena arena;
    struct runner runner;
    uint32_t groups[3];
    struct runner_binding bindings[RUNNER_BINDING_LIMIT];
    uint32_t binding_count;
};

static float *make_floats(struct arena *arena, size_t size, float scale)
{
    float *floats = arena_allocate(arena, size);

    if (!floats)
        test_fail("out of memory");
    for (size_t i = 0; i < size / sizeof *floats; i++)
        floats[i] = ((float)(i * 37 % 101) - 50) * scale;
    return floats;
}

static void bind(struct kernel *kernel, VkDescriptorType type, void *bytes, size_t size)
{
    uint32_t binding = kernel->binding_count++;

    kernel->bindings[binding] =
        (struct runner_binding){.binding = binding, .type = type, .bytes = bytes, .size = size};
}

/* Runs it once into a new result. */
static struct submission record(struct kernel *kernel, const char *path, const char *entry)
{
    struct runner *runner = &kernel->runner;
    struct os_file code = test_read_file(&kernel->arena, path);
    struct runner_shader shader = {code.bytes, code.size, .entry = entry};
    struct runner_resources resources = {kernel->bindings, kernel->binding_count};
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO};
    VkPipeline pipeline = VK_NULL_HANDLE;

    kernel->bindings[0].bytes = make_floats(&kernel->arena, kernel->bindings[0].size, 0);
    runner_begin(runner);
    info.stage = runner_create_stage(runner, &shader);
    info.layout = runner_bind(runner, VK_PIPELINE_BIND_POINT_COMPUTE, &resources).pipeline;
    if (RUNNER_CALL(runner, vkCreateComputePipelines, runner->device, VK_NULL_HANDLE, 1, &info,
                    NULL, &pipeline)) {
        runner_own(runner, VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline);
        vkCmdBindPipeline(runner->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        for (unsigned i = 0; i < submission_repeats(runner); i++) {
            vkCmdDispatch(runner->commands, kernel->groups[0], kernel->groups[1],
                          kernel->groups[2]);
            runner_record_barrier(runner);
        }
    }
    return submission_finish(runner);
}

/* A driver may fuse and reorder the arithmetic of the two differently. */
static void require_same_result(const float *ours, const float *tint, size_t count)
{
    bool is_written = false;

    for (size_t i = 0; i < count; i++) {
        if (!(fabsf(ours[i] - tint[i]) <= 1e-4f * fabsf(tint[i]) + 1e-5f))
            test_fail("element %zu is %g, but %g with Tint", i, ours[i], tint[i]);
        is_written |= ours[i] != 0;
    }
    if (!is_written)
        test_fail("the kernel wrote nothing");
}

int main(int argc, char **argv)
{
    static struct kernel kernel;

    if (argc <= FIRST_SIZE || argc >= FIRST_SIZE + RUNNER_BINDING_LIMIT)
        test_fail("usage: benchmark_kernel LABEL OURS.spv TINT.spv UNIFORMS X Y Z SIZE...");
    for (int axis = 0; axis < 3; axis++)
        kernel.groups[axis] = (uint32_t)strtoul(argv[FIRST_SIZE - 3 + axis], NULL, 10);
    for (int i = FIRST_SIZE; i < argc; i++) {
        size_t size = strtoul(argv[i], NULL, 10);
        bind(&kernel, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
             make_floats(&kernel.arena, size, 1.0f / 16), size);
    }
    struct os_file uniforms = test_read_file(&kernel.arena, argv[4]);
    bind(&kernel, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, uniforms.bytes, uniforms.size);

    submissions_open(&kernel.runner, (struct runner_options){0});
    struct submission ours = record(&kernel, argv[2], "_start");
    const float *our_result = kernel.bindings[0].bytes;
    struct submission tint = record(&kernel, argv[3], "dawn_entry_point");
    require_same_result(our_result, kernel.bindings[0].bytes,
                        kernel.bindings[0].size / sizeof(float));
    submissions_compare(argv[1], ours, tint);
    runner_close(&kernel.runner);
    arena_free(&kernel.arena);
    return 0;
}
