/* The passes whose effect shows only with images, depth or several stages, which a case cannot
 * have.
 */
#include "tests/support/pass_list.h"
#include "tests/support/support.h"
#include "tests/unit.h"
#include "vk/runner/runner.h"

#include "cover.mesh.h"
#include "depth.frag.h"
#include "dual.frag.h"
#include "early.frag.h"
#include "levels.tesc.h"
#include "levels.tese.h"
#include "mark.frag.h"
#include "one.task.h"
#include "plain.vert.h"
#include "shadows.comp.h"
#include "show.frag.h"
#include "size.geom.h"
#include "sized.vert.h"

#define SHADER(name, bit)                                                                          \
    ((struct runner_shader){                                                                       \
        .code = name, .size = sizeof name, .stage = VK_SHADER_STAGE_##bit##_BIT})

static struct runner runner;
static struct arena arena;

static struct runner_shader mended(const char *passes, struct runner_shader shader)
{
    struct pass_list list = {0};

    assert_null(pass_list_add(&arena, &list, passes));
    struct pass_list_result result =
        pass_list_run(&arena, &list, (struct code){shader.code, shader.size});
    assert_false(pass_set_is_empty(&result.outcome.changed));
    shader.code = result.code.words;
    shader.size = result.code.size;
    return shader;
}

static void expect_floats(const float *seen, const float *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_float_equal(seen[i], expected[i], 1.0 / 128);
}

/* Each image is lit (1) or dark (0) by texel. The shader compares at (0.375, 0.625), which lies a
 * quarter across and three quarters down between the centres of the four texels, so they weigh 3,
 * 1, 9 and 3 sixteenths. On the cube's +z face they weigh 9, 3, 3 and 1, from the top right. */
static void expect_shadows(const char *passes, float on_cube)
{
    float flat[2][4] = {{0, 1, 1, 0}, {1, 1, 0, 0}}, faces[6][4] = {[4] = {0, 1, 0, 0}};
    float words[4] = {0.375f, 0.625f};
    struct runner_image layers = {.format = VK_FORMAT_D32_SFLOAT,
                                  .width = 2,
                                  .height = 2,
                                  .layers = 2,
                                  .shape = RUNNER_2D_ARRAY,
                                  .texels = flat,
                                  .texel_size = sizeof(float)};
    struct runner_image cubes = layers;
    const VkSamplerCreateInfo sampler = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = VK_FILTER_LINEAR,
        .minFilter = VK_FILTER_LINEAR,
        .compareEnable = VK_TRUE,
        .compareOp = VK_COMPARE_OP_LESS,
    };
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    const struct runner_binding bindings[] = {
        {.binding = 0, .bytes = words, .size = sizeof words},
        {.binding = 1, .type = type, .image = &layers, .sampler = &sampler},
        {.binding = 2, .type = type, .image = &cubes, .sampler = &sampler},
    };
    const struct runner_dispatch dispatch = {
        .shader = mended(passes, SHADER(shadows_comp, COMPUTE)),
        .resources = {.bindings = bindings, .binding_count = COUNT_OF(bindings)},
    };

    cubes.shape = RUNNER_CUBE_ARRAY;
    cubes.layers = COUNT_OF(faces);
    cubes.texels = faces;
    assert_true(runner_dispatch(&runner, &dispatch));
    runner_release(&runner);
    expect_floats(words, (const float[]){10.0f / 16, 4.0f / 16, 4.0f / 16, on_cube}, 4);
}

TEST(a_copied_function_samples_the_same)
{
    expect_shadows("handle-args-inline", 9.0f / 16);
}

TEST(the_2d_gather_filters_like_a_linear_sampler)
{
    expect_shadows("dref-2d-gather", 9.0f / 16);
}

TEST(the_cube_gather_takes_the_mean)
{
    expect_shadows("dref-cube-array-gather", 1.0f / 4);
}

static void expect_colour(struct runner_draw draw, const float expected[4])
{
    float colour[4] = {0};
    struct runner_image target = {.format = VK_FORMAT_R32G32B32A32_SFLOAT,
                                  .width = 1,
                                  .height = 1,
                                  .texels = colour,
                                  .texel_size = sizeof colour};

    draw.colors[0] = &target;
    assert_true(runner_draw(&runner, &draw));
    runner_release(&runner);
    expect_floats(colour, expected, 4);
}

static void expect_point_size(struct runner_shader vertex, float size)
{
    const struct runner_draw draw = {
        .shaders = {vertex, SHADER(size_geom, GEOMETRY), SHADER(show_frag, FRAGMENT)}};
    expect_colour(draw, (const float[]){size, size, size, size});
}

TEST(a_point_size_is_clamped)
{
    expect_point_size(SHADER(sized_vert, VERTEX), 100);
    expect_point_size(mended("clamp-point-size", SHADER(sized_vert, VERTEX)),
                      pass_offline_device.point_size_range[1]);
}

TEST(a_point_size_is_written)
{
    expect_point_size(mended("write-point-size", SHADER(plain_vert, VERTEX)), 1);
}

TEST(tessellation_levels_are_limited)
{
    const struct runner_draw draw = {
        .shaders = {SHADER(plain_vert, VERTEX),
                    mended("clamp-tess-factors=8", SHADER(levels_tesc, TESSELLATION_CONTROL)),
                    SHADER(levels_tese, TESSELLATION_EVALUATION), SHADER(show_frag, FRAGMENT)}};

    expect_colour(draw, (const float[]){2, 8, 8, 8});
}

TEST(the_last_depth_is_clamped)
{
    float depths[2] = {1, 1};
    struct runner_image depth = {.format = VK_FORMAT_D32_SFLOAT,
                                 .width = 2,
                                 .height = 1,
                                 .texels = depths,
                                 .texel_size = sizeof(float)};
    struct runner_image colour = {.format = VK_FORMAT_R8G8B8A8_UNORM, .width = 2, .height = 1};
    const struct runner_draw draw = {
        .shaders = {SHADER(plain_vert, VERTEX),
                    mended("clamp-frag-depth", SHADER(depth_frag, FRAGMENT))},
        .colors = {&colour},
        .depth = &depth,
    };

    assert_true(runner_draw(&runner, &draw));
    runner_release(&runner);
    expect_floats(depths, (const float[]){0.75f, 0}, 2);
}

/* The depth, the buffer's word and the texel after a draw. */
static void expect_traces(struct runner_shader fragment, const float expected[3])
{
    float traces[3] = {1, 0, 0};
    struct runner_image depth = {VK_FORMAT_D32_SFLOAT, 1, 1, .texels = &traces[0],
                                 .texel_size = sizeof(float)};
    struct runner_image image = {VK_FORMAT_R32_SFLOAT, 1, 1, .texels = &traces[2],
                                 .texel_size = sizeof(float)};
    const struct runner_binding bindings[] = {
        {.binding = 0, .bytes = &traces[1], .size = sizeof(float)},
        {.binding = 1, .type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, .image = &image},
    };
    const struct runner_draw draw = {.shaders = {SHADER(plain_vert, VERTEX), fragment},
                                     .resources = {bindings, COUNT_OF(bindings)},
                                     .depth = &depth};

    assert_true(runner_draw(&runner, &draw));
    runner_release(&runner);
    expect_floats(traces, expected, 3);
}

TEST(a_blank_shader_with_early_tests_leaves_no_trace)
{
    expect_traces(SHADER(early_frag, FRAGMENT), (const float[]){0, 2, 3});
    expect_traces(mended("blank", SHADER(early_frag, FRAGMENT)), (const float[]){1, 0, 0});
}

static VkResult weigh_by_second_source(struct runner *r, VkGraphicsPipelineCreateInfo *info,
                                       void *data, VkPipeline *pipeline)
{
    const VkPipelineColorBlendAttachmentState weighed = {
        .blendEnable = VK_TRUE,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC1_COLOR,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_SRC1_ALPHA,
        .colorWriteMask = 0xF,
    };
    VkPipelineColorBlendStateCreateInfo blend = *info->pColorBlendState;

    (void)data;
    blend.pAttachments = &weighed;
    info->pColorBlendState = &blend;
    return vkCreateGraphicsPipelines(r->device, VK_NULL_HANDLE, 1, info, NULL, pipeline);
}

TEST(paint_keeps_the_blend_factor)
{
    const struct runner_draw draw = {
        .shaders = {SHADER(plain_vert, VERTEX), mended("paint", SHADER(dual_frag, FRAGMENT))},
        .create = weigh_by_second_source};

    expect_colour(draw, (const float[]){0.5f, 0, 0.25f, 0.75f});
}

/* Each stage that runs sets a word of its own. */
static void expect_mesh_stages(struct runner *meshes, struct runner_shader task,
                               struct runner_shader mesh, const float expected[3])
{
    float marks[3] = {0};
    const struct runner_binding binding = {.bytes = marks, .size = sizeof marks};
    const struct runner_draw draw = {{task, mesh, SHADER(mark_frag, FRAGMENT)}, {&binding, 1}};
    PFN_vkCmdDrawMeshTasksEXT draw_tasks =
        (PFN_vkCmdDrawMeshTasksEXT)vkGetDeviceProcAddr(meshes->device, "vkCmdDrawMeshTasksEXT");

    runner_begin(meshes);
    struct runner_pipeline pipeline = runner_create_graphics_pipeline(meshes, &draw);
    const VkFramebufferCreateInfo empty = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = pipeline.render_pass, .width = 1,
                                           .height = 1, .layers = 1};
    VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pipeline.render_pass, .renderArea.extent = {1, 1}};

    assert_true(
        RUNNER_CALL(meshes, vkCreateFramebuffer, meshes->device, &empty, NULL, &begin.framebuffer));
    runner_own(meshes, VK_OBJECT_TYPE_FRAMEBUFFER, (uint64_t)begin.framebuffer);
    runner_bind(meshes, VK_PIPELINE_BIND_POINT_GRAPHICS, &draw.resources);
    vkCmdBeginRenderPass(meshes->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(meshes->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.pipeline);
    draw_tasks(meshes->commands, 1, 1, 1);
    vkCmdEndRenderPass(meshes->commands);
    assert_true(runner_finish(meshes));
    runner_release(meshes);
    expect_floats(marks, expected, 3);
}

TEST(blank_task_and_mesh_shaders_emit_nothing)
{
    static struct runner meshes;
    VkPhysicalDeviceMeshShaderFeaturesEXT features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT, .taskShader = VK_TRUE,
        .meshShader = VK_TRUE};
    const struct runner_shader task = {one_task, sizeof one_task,
                                       .stage = VK_SHADER_STAGE_TASK_BIT_EXT};
    const struct runner_shader mesh = {cover_mesh, sizeof cover_mesh,
                                       .stage = VK_SHADER_STAGE_MESH_BIT_EXT};

    if (!runner_has_extension(&runner, NULL, VK_EXT_MESH_SHADER_EXTENSION_NAME))
        skip();
    assert_true(runner_open(
        &meshes, &(struct runner_options){.device_extensions = {VK_EXT_MESH_SHADER_EXTENSION_NAME},
                                          .device_next = &features}));
    expect_mesh_stages(&meshes, task, mesh, (const float[]){1, 1, 1});
    expect_mesh_stages(&meshes, task, mended("blank", mesh), (const float[]){1, 0, 0});
    expect_mesh_stages(&meshes, mended("blank", task), mesh, (const float[]){0, 0, 0});
    runner_close(&meshes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copied_function_samples_the_same),
        cmocka_unit_test(the_2d_gather_filters_like_a_linear_sampler),
        cmocka_unit_test(the_cube_gather_takes_the_mean),
        cmocka_unit_test(a_point_size_is_clamped),
        cmocka_unit_test(a_point_size_is_written),
        cmocka_unit_test(tessellation_levels_are_limited),
        cmocka_unit_test(the_last_depth_is_clamped),
        cmocka_unit_test(a_blank_shader_with_early_tests_leaves_no_trace),
        cmocka_unit_test(paint_keeps_the_blend_factor),
        cmocka_unit_test(blank_task_and_mesh_shaders_emit_nothing),
    };

    if (!runner_open(&runner, &(struct runner_options){0}))
        test_fail("%s failed", runner.failed_step);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    runner_close(&runner);
    arena_free(&arena);
    return failures;
}
