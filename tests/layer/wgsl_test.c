/* Attached WGSL on the real driver: each way in, at each creation call, computes what the source
 * says. */
#include "base/hash.h"
#include "tests/layer/attaching.h"

#include <inttypes.h>
#include <string.h>

static struct one_feature libraries = {
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, .value = VK_TRUE};

/* This extension also lets any stage carry its code in its chain. */
static const struct runner_options with_chained_code = {
    .device_extensions = {VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME,
                          VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME},
    .device_next = &libraries};

static const float five = 5;

static float result_of_text(const char *source, const VkSpecializationInfo *values)
{
    struct code code = padded(source);
    return result_of((struct runner_dispatch){{code.words, code.size, .specialization = values}});
}

static VkResult create_module(const VkShaderModuleCreateInfo *info, VkShaderModule *module)
{
    return vkCreateShaderModule(runner.device, info, NULL, module);
}

TEST(both_ways_go_through_the_plan)
{
    open_for_wgsl(NULL);
    assert_true(result_of((struct runner_dispatch){attached_shader(NEGATING)}) == -2);
    assert_true(result_of_text(NEGATING, NULL) == -2);
    assert_true(result_of_text("\xEF\xBB\xBF\r\n" NEGATING, NULL) == -2);
    assert_mended(3);
    assert_int_equal(recorder.shaders[0].hash, recorder.shaders[1].hash);

    /* SPIR-V still is SPIR-V, and the stub is valid. */
    assert_true(result_of((struct runner_dispatch){{negate_comp.words, negate_comp.size}}) == -2);
    assert_true(result_of((struct runner_dispatch){{stub.words, stub.size}}) == 2);
    assert_int_equal(log_line_count() + message_count, 0);
}

TEST(on_vulkan_1_0_with_an_empty_plan)
{
    use_empty_plan();
    open_for_wgsl(&(struct runner_options){.api_version = VK_API_VERSION_1_0});
    assert_true(result_of_text(NEGATING, NULL) == -2);
    assert_true(recorder.shaders[0].negates);
    assert_true(result_of_text(SCALING, specialization(7, &five)) == 10);
}

TEST(overrides_outlive_the_source)
{
    static const char original[] = COMPUTE(
        "enable f16; override a: f32; @id(0) override b = 1; override c = false; override d: f16;",
        "data[0] = -select(0, a * 100 + f32(b) * 10 + f32(d), c);");
    static const VkSpecializationMapEntry entries[] = {
        {1, 0, 4}, {2, 4, 4}, {3, 8, 2}, {99, 0, 4}, {0, 12, 4}};
    static const struct {
        float a;
        VkBool32 c;
        uint16_t d;
        int32_t b;
    } values = {3, VK_TRUE, 0x3800, 7};
    char source[sizeof original];
    VkShaderModule module;

    open_for_wgsl(NULL);
    memcpy(source, original, sizeof source);
    assert_int_equal(create_module(attached_module(source), &module), VK_SUCCESS);
    memset(source, '?', sizeof source);
    for (uint32_t count = 4; count <= 5; count++) {
        VkSpecializationInfo info = {count, entries, sizeof values, &values};
        struct runner_shader shader = {.module = module, .specialization = &info};

        assert_true(result_of((struct runner_dispatch){shader}) == (count == 4 ? -310.5 : -370.5));
    }
    vkDestroyShaderModule(runner.device, module, NULL);
    assert_mended(3);
    assert_int_equal(recorder.live_modules, 0);
}

static VkResult create_chained(struct runner *r, VkComputePipelineCreateInfo *info, void *chain,
                               VkPipeline *pipeline)
{
    info->stage.pNext = chain;
    return vkCreateComputePipelines(r->device, VK_NULL_HANDLE, 1, read_only(info, sizeof *info),
                                    NULL, pipeline);
}

TEST(chained_in_a_stage)
{
    const void *chains[] = {attached_module(SCALING), module_info(padded(SCALING)),
                            attached(SCALING, module_info(stub))};

    open_for_wgsl(&with_chained_code);
    for (size_t i = 0; i < COUNT_OF(chains); i++)
        assert_true(result_of((struct runner_dispatch){{.specialization = specialization(7, &five)},
                                                       .create = create_chained,
                                                       .data = (void *)chains[i]}) == 10);
}

static float result_of_shader_object(VkShaderCreateInfoEXT info)
{
    float value = 2;
    struct runner_resources resources = {
        &(struct runner_binding){.bytes = &value, .size = sizeof value}, 1};
    VkShaderEXT shader;

    runner_begin(&runner);
    struct runner_layout layout = runner_bind(&runner, VK_PIPELINE_BIND_POINT_COMPUTE, &resources);
    info.setLayoutCount = layout.set_count;
    info.pSetLayouts = layout.sets;
    assert_int_equal(DEVICE_FUNCTION(vkCreateShadersEXT)(
                         runner.device, 1, read_only(&info, sizeof info), NULL, &shader),
                     VK_SUCCESS);
    DEVICE_FUNCTION(vkCmdBindShadersEXT)(runner.commands, 1, &info.stage, &shader);
    vkCmdDispatch(runner.commands, 1, 1, 1);
    assert_true(runner_finish(&runner));
    runner_release(&runner);
    DEVICE_FUNCTION(vkDestroyShaderEXT)(runner.device, shader, NULL);
    return value;
}

/* A shader that gives the size of its subgroups, which it may also require. */
static const char *subgroup_source(struct arena *arena, uint32_t required)
{
    return test_format(arena,
                       "enable subgroups, subgroup_size_control; override size = %uu;\n"
                       "@group(0) @binding(0) var<storage, read_write> data: array<f32>;\n"
                       "@compute @workgroup_size(64) %s\n"
                       "fn main(@builtin(subgroup_size) n: u32) { data[0] = f32(n); }",
                       required, required ? "@subgroup_size(size)" : "");
}

static uint32_t least_subgroup_size(void)
{
    VkPhysicalDeviceSubgroupSizeControlProperties sizes = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &sizes};

    vkGetPhysicalDeviceProperties2(runner.physical_device, &all);
    return sizes.minSubgroupSize;
}

TEST(shader_objects)
{
    struct one_feature objects = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT,
                                  .value = VK_TRUE};
    VkShaderCreateInfoEXT info = shader_object_info(VK_SHADER_STAGE_COMPUTE_BIT, padded(NEGATING));
    struct arena arena = {0};

    open_for_wgsl(&(struct runner_options){
        .device_extensions = {VK_EXT_SHADER_OBJECT_EXTENSION_NAME}, .device_next = &objects});
    assert_true(result_of_shader_object(info) == -2);

    info = shader_object_info(VK_SHADER_STAGE_COMPUTE_BIT, stub);
    info.pNext = attached(SCALING, NULL);
    info.pSpecializationInfo = specialization(7, &five);
    assert_true(result_of_shader_object(info) == 10);

    info.pNext = attached(subgroup_source(&arena, least_subgroup_size()), NULL);
    assert_true(result_of_shader_object(info) == (float)least_subgroup_size());
    arena_free(&arena);
}

static struct {
    VkFlags flags;
    uint32_t required_size;
} seen;

static void note_stage(const void *infos)
{
    const VkPipelineShaderStageCreateInfo *stage =
        &((const VkComputePipelineCreateInfo *)infos)->stage;
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *required = stage->pNext;

    seen.flags = stage->flags;
    seen.required_size = required ? required->requiredSubgroupSize : 0;
}

TEST(subgroups)
{
    struct arena arena = {0};

    open_for_wgsl(NULL);
    recorder.on_pipelines = note_stage;
    uint32_t size = least_subgroup_size();

    assert_true(result_of_text(subgroup_source(&arena, size), NULL) == (float)size);
    assert_int_equal(seen.flags, VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT);
    assert_int_equal(seen.required_size, size);

    assert_true(result_of_text(subgroup_source(&arena, 0), NULL) >= (float)size);
    assert_int_equal(seen.flags, VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT);
    assert_int_equal(seen.required_size, 0);

    /* A size that the device lacks counts only against the entry point that asks for it. */
    const char *two_sizes =
        test_format(&arena, "%s @compute @workgroup_size(256) @subgroup_size(256) fn wide() {}",
                    subgroup_source(&arena, size));
    assert_true(result_of_text(two_sizes, NULL) == (float)size);

    result_of_text(NEGATING, NULL);
    assert_int_equal(seen.flags, 0);

    /* The application's own requirement stands, unless the shader has another. */
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo own = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, NULL, size};
    struct runner_dispatch dispatch = {attached_shader(subgroup_source(&arena, 0))};

    dispatch.shader.stage_next = &own;
    assert_true(result_of(dispatch) == (float)size);
    assert_int_equal(seen.flags, 0);

    own.requiredSubgroupSize *= 2;
    dispatch.shader.module_next = attached(subgroup_source(&arena, size), NULL);
    assert_false(runner_dispatch(&runner, &dispatch));
    assert_holds(last_message, "the stage requires subgroups of");
    arena_free(&arena);
}

/* Returns the upper and the lower of two pixels, each of which shows its y in clip space. */
static void draw_two_rows(float rows[2])
{
    static const char source[] =
        "enable f16; @id(7) override gain = 1.0;\n"
        "struct Varying { @builtin(position) at: vec4f, @location(0) y: f16 }\n"
        "@vertex fn corner(@builtin(vertex_index) i: u32) -> Varying {\n"
        "    let at = vec2f(f32(i & 1), f32(i >> 1)) * 4 - 1;\n"
        "    return Varying(vec4f(at, 0, 1), f16(at.y * gain));\n"
        "}\n"
        "@fragment fn shade(v: Varying) -> @location(0) f32 { return f32(v.y) + gain; }";
    struct runner_image image = {VK_FORMAT_R32_SFLOAT, 1, 2, .texels = rows,
                                 .texel_size = sizeof *rows};
    VkShaderModule module;

    assert_int_equal(create_module(attached_module(source), &module), VK_SUCCESS);
    runner_own(&runner, VK_OBJECT_TYPE_SHADER_MODULE, (uint64_t)module);
    assert_true(
        runner_draw(&runner, &(struct runner_draw){
                                 {{.module = module,
                                   VK_SHADER_STAGE_VERTEX_BIT,
                                   "corner",
                                   specialization(7, &(float){4})},
                                  {.module = module, VK_SHADER_STAGE_FRAGMENT_BIT, "shade"}},
                                 .colors = {&image},
                             }));
}

/* Interpolation is inexact, and a driver may keep more precision than an f16 has. */
static void assert_rows(float upper, float lower)
{
    const float f16_step_at_two = 0x1p-9f;
    float rows[2] = {0};

    draw_two_rows(rows);
    assert_float_equal(rows[0], upper, f16_step_at_two);
    assert_float_equal(rows[1], lower, f16_step_at_two);
}

TEST(each_stage_has_its_own_values_and_y_flips_only_if_asked)
{
    open_for_wgsl(NULL);
    assert_rows(-2 + 1, 2 + 1);
    close_runner();

    use_empty_plan();
    use_rules("{\"id\": \"webgpu\", \"wgsl\": {\"flip_y\": true}}");
    open_for_wgsl(NULL);
    assert_rows(2 + 1, -2 + 1);
}

TEST(a_feature_counts_only_if_it_is_enabled)
{
    static const char source[] = COMPUTE("enable f16;", "data[0] = f32(f16(data[0]) * 0.25h);");
    VkShaderModule module;

    open_for_wgsl(NULL);
    assert_true(result_of_text(source, NULL) == 0.5);
    close_runner();

    open_wgsl_instance(NULL);
    runner.features.v12.shaderFloat16 = VK_FALSE;
    assert_true(runner_open_device(&runner));
    assert_int_equal(create_module(attached_module(source), &module), VK_ERROR_INVALID_SHADER_NV);
    assert_holds(last_message, "shaderFloat16");
}

/* TensorFlow.js writes every result through a function that takes an f32, also for integers. */
#define TRANSPOSING(value)                                                                         \
    "struct Shapes { source: vec3<i32>, count: i32 }\n"                                            \
    "@group(0) @binding(0) var<storage, read_write> result: array<i32>;\n"                         \
    "@group(0) @binding(1) var<storage, read> A: array<i32>;\n"                                    \
    "@group(0) @binding(2) var<uniform> shapes: Shapes;\n"                                         \
    "fn setOutputAtIndex(flatIndex: i32, value: f32) { result[flatIndex] = i32(value); }\n"        \
    "@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3<u32>) {\n"       \
    "  let index = i32(id.x); let size = shapes.source;\n"                                         \
    "  if (index >= shapes.count) { return; }\n"                                                   \
    "  let at = vec3(index % size.x, index / size.x % size.y, index / size.x / size.y);\n"         \
    "  let place = (at.x * size.y + at.y) * size.z + at.z;\n"                                      \
    "  setOutputAtIndex(index, " value ");\n"                                                      \
    "}\n"

TEST(an_integer_transpose_needs_its_cast)
{
    int32_t source[2][3][4], result[4][3][2], shapes[] = {2, 3, 4, 24};
    struct runner_binding bindings[] = {
        {.binding = 0, .bytes = result, sizeof result},
        {.binding = 1, .bytes = source, sizeof source},
        {.binding = 2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, shapes, sizeof shapes},
    };
    VkShaderModule module;

    open_for_wgsl(NULL);
    assert_int_equal(create_module(attached_module(TRANSPOSING("A[place]")), &module),
                     VK_ERROR_INVALID_SHADER_NV);
    static const char *const parts[] = {"test.wgsl:11:27: error: ", "argument 2",
                                        "setOutputAtIndex", "i32", "f32("};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        assert_holds(last_message, parts[i]);
        assert_holds(log_text(), parts[i]);
    }

    memset(result, 0, sizeof result);
    for (int i = 0; i < 24; i++)
        source[i / 12][i / 4 % 3][i % 4] = i * i - 100;
    assert_true(runner_dispatch(
        &runner, &(struct runner_dispatch){attached_shader(TRANSPOSING("f32(A[place])")),
                                           {bindings, COUNT_OF(bindings)}}));
    for (int i = 0; i < 24; i++)
        assert_int_equal(result[i % 4][i / 4 % 3][i / 12], i * i - 100);
}

static void offer_replacement(const void *original, size_t size, const char *source)
{
    struct arena arena = {0};
    const char *name = test_format(&arena, "%016" PRIx64 ".wgsl", hash_bytes(original, size));

    assert_int_equal(os_write_file(in_home(name), source, strlen(source)), 0);
    set_variable("SHADERMEND_REPLACE", in_home(""));
    arena_free(&arena);
}

TEST(a_replacement_takes_the_stage_s_values)
{
    struct runner_shader shader = {negate_comp.words, negate_comp.size};

    offer_replacement(negate_comp.words, negate_comp.size, SCALING);
    offer_replacement(SCALING, strlen(SCALING),
                      COMPUTE("@id(7) override term: f32;", "data[0] += term;"));

    /* It needs no extension. */
    open_on_driver(NULL);
    assert_true(result_of((struct runner_dispatch){shader}) == 6);
    shader.specialization = specialization(7, &five);
    assert_true(result_of((struct runner_dispatch){shader}) == 10);
    close_runner();

    open_for_wgsl(NULL);
    assert_true(result_of_text(SCALING, specialization(7, &five)) == 7);
    assert_int_equal(log_line_count(), 0);
    assert_true(result_of_text(SCALING, NULL) == 6);
    assert_holds(log_text(), "the original is used");
    set_variable("SHADERMEND_REPLACE", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LAYER_TEST(both_ways_go_through_the_plan),
        LAYER_TEST(on_vulkan_1_0_with_an_empty_plan),
        LAYER_TEST(overrides_outlive_the_source),
        LAYER_TEST(chained_in_a_stage),
        LAYER_TEST(shader_objects),
        LAYER_TEST(subgroups),
        LAYER_TEST(each_stage_has_its_own_values_and_y_flips_only_if_asked),
        LAYER_TEST(a_feature_counts_only_if_it_is_enabled),
        LAYER_TEST(an_integer_transpose_needs_its_cast),
        LAYER_TEST(a_replacement_takes_the_stage_s_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
