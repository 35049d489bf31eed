/* Each fault that miscompiles keeps modules valid, and changes what a shader computes. The test
 * runs on the test driver. */
#include "tests/planted/faults.h"
#include "tests/support/judge.h"
#include "tests/support/support.h"
#include "tests/unit.h"
#include "vk/runner/runner.h"

#include <stdlib.h>

#include "draw.frag.h"
#include "draw.vert.h"
#include "floats.comp.h"
#include "flow.comp.h"
#include "images.comp.h"
#include "integers.comp.h"
#include "memory.comp.h"

static const struct program {
    struct code compute, vertex, fragment;
} programs[] = {
    {{memory_comp, sizeof memory_comp}},
    {{flow_comp, sizeof flow_comp}},
    {{integers_comp, sizeof integers_comp}},
    {{floats_comp, sizeof floats_comp}},
    {{images_comp, sizeof images_comp}},
    {.vertex = {draw_vert, sizeof draw_vert}, .fragment = {draw_frag, sizeof draw_frag}},
};

struct inputs {
    float v[4], w[4];
    int32_t n[4];
    float rows_and_matrices[48];
};

struct outputs {
    uint32_t buffer[100], texel[4], pixels[16];
};

static struct runner runner;

/* Moves the code from its module into the stage's chain. */
static VkResult create_inline(struct runner *self, VkComputePipelineCreateInfo *info, void *data,
                              VkPipeline *pipeline)
{
    const struct code *code = data;
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = code->size, .pCode = code->words};
    VkComputePipelineCreateInfo copy = *info;

    copy.stage.module = VK_NULL_HANDLE;
    copy.stage.pNext = &module;
    return vkCreateComputePipelines(self->device, VK_NULL_HANDLE, 1, &copy, NULL, pipeline);
}

static void draw(const struct program *program, struct runner_resources resources, void *pixels)
{
    static const float vertices[3][4] = {{1, 2, 3, 4}, {1, 2, 3, 4}, {1, 2, 3, 4}};
    static const VkVertexInputBindingDescription binding = {0, sizeof vertices[0]};
    static const VkVertexInputAttributeDescription attribute = {.format =
                                                                    VK_FORMAT_R32G32B32A32_SFLOAT};
    static const VkPipelineVertexInputStateCreateInfo vertex_input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &binding,
        .vertexAttributeDescriptionCount = 1,
        .pVertexAttributeDescriptions = &attribute,
    };
    struct runner_image target = {attribute.format, 2, 2, .texels = pixels, .texel_size = 16};
    struct runner_draw work = {
        {{program->vertex.words, program->vertex.size, .stage = VK_SHADER_STAGE_VERTEX_BIT},
         {program->fragment.words, program->fragment.size, .stage = VK_SHADER_STAGE_FRAGMENT_BIT}},
        resources,
        {&target},
        .vertex_input = &vertex_input,
        .vertices = vertices,
        .vertices_size = sizeof vertices,
    };

    assert_true(runner_draw(&runner, &work));
}

static struct outputs run(const struct program *program, const char *fault, bool is_inline)
{
    struct inputs inputs = {{0.25F, -1.25F, 2.75F, 5}, {0.25F, -3, 300, 0}, {3, -7, 0x12345, 1}};
    struct outputs outputs = {0};
    float texels[4 * 4 * 6 * 4], depth = 0.5F;

    for (size_t i = 0; i < COUNT_OF(inputs.rows_and_matrices); i++)
        inputs.rows_and_matrices[i] = (float)(i * i);
    for (size_t i = 0; i < COUNT_OF(texels); i++)
        texels[i] = (float)i;

    VkFormat format = VK_FORMAT_R32G32B32A32_SFLOAT;
    VkSamplerCreateInfo nearest = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .maxLod = 1};
    VkSamplerCreateInfo less = {nearest.sType, .compareEnable = true,
                                .compareOp = VK_COMPARE_OP_LESS};
    struct runner_image images[] = {
        {format, 4, 4, .levels = 2, .texels = texels, .texel_size = 16},
        {format, 4, 4, .layers = 2, .shape = RUNNER_2D_ARRAY, .texels = texels, .texel_size = 16},
        {format, 4, 4, .layers = 6, .shape = RUNNER_CUBE, .texels = texels, .texel_size = 16},
        {VK_FORMAT_D32_SFLOAT, 1, 1, .texels = &depth, .texel_size = 4},
        {format, 1, 1, .texels = outputs.texel, .texel_size = 16},
    };
    VkDescriptorType sampled = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    const struct runner_binding bindings[] = {
        {0, 0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, &inputs, sizeof inputs},
        {0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, outputs.buffer, sizeof outputs.buffer},
        {0, 2, sampled, .image = &images[0], .sampler = &nearest},
        {0, 3, sampled, .image = &images[1], .sampler = &nearest},
        {0, 4, sampled, .image = &images[2], .sampler = &nearest},
        {0, 5, sampled, .image = &images[3], .sampler = &less},
        {0, 6, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, .image = &images[4]},
    };
    struct code compute = program->compute;
    struct runner_dispatch dispatch = {{compute.words, compute.size},
                                       {bindings, COUNT_OF(bindings)},
                                       .create = is_inline ? create_inline : NULL,
                                       .data = &compute};

    setenv("SHADERMEND_TEST_FAULT", fault, true);
    if (compute.words)
        assert_true(runner_dispatch(&runner, &dispatch));
    else
        draw(program, dispatch.resources, outputs.pixels);
    runner_release(&runner);
    return outputs;
}

/* Fails the test if the fault makes the module invalid. */
static bool is_present(const struct fault *fault, struct code code)
{
    struct job job = {0};
    struct planted planted;

    if (!code.words)
        return false;
    assert_true(fault_plant(&job, fault, code, &planted));
    assert_int_equal(code_equal(code, planted.code), !planted.places.count);
    const char *complaint =
        planted.places.count ? judge_validate(&job.arena, "vulkan1.0", "", planted.code) : NULL;
    if (complaint)
        fail_msg("%s: %s", fault->name, complaint);
    job_free(&job);
    return planted.places.count;
}

TEST(each_fault_changes_a_result)
{
    struct outputs sound[COUNT_OF(programs)];

    for (size_t i = 0; i < COUNT_OF(programs); i++)
        sound[i] = run(&programs[i], "none", false);
    for (const struct fault *fault = faults; fault < faults + fault_count; fault++) {
        bool shows = fault->symptom != FAULT_MISCOMPILES;

        for (size_t i = 0; i < COUNT_OF(programs) && !shows; i++) {
            if (is_present(fault, programs[i].compute) + is_present(fault, programs[i].vertex) +
                is_present(fault, programs[i].fragment)) {
                struct outputs outputs = run(&programs[i], fault->name, false);
                shows = memcmp(&outputs, &sound[i], sizeof outputs) != 0;
            }
        }
        if (!shows)
            fail_msg("%s changes no result", fault->name);
    }
}

TEST(an_inline_module_goes_wrong_alike)
{
    struct outputs sound = run(programs, "none", true);
    struct outputs from_module = run(programs, "load-index", false);
    struct outputs from_chain = run(programs, "load-index", true);

    assert_memory_not_equal(&from_chain, &sound, sizeof sound);
    assert_memory_equal(&from_chain, &from_module, sizeof sound);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_changes_a_result),
        cmocka_unit_test(an_inline_module_goes_wrong_alike),
    };

    if (!runner_open(&runner, &(struct runner_options){0}))
        test_fail("%s returned %d", runner.failed_step, runner.result);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    runner_close(&runner);
    return failures;
}
