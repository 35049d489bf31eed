/* Passes in whole pipelines, through the layer and with the validation layer below it. The passes
 * come from the registry and the drivers from the table of their names, so new ones are taken in.
 *
 * Each pipeline must be valid, and give the pixels that its GLSL promises. These vary:
 *
 * - the stages: compute; vertex and fragment, with tessellation, geometry or both between them
 * - the form: a module for each stage, one module for all, pipeline libraries
 * - the interface: a block with the position alone, a point size that later stages read, f16
 *   with and without `StorageInputOutput16`
 * - the plan: each pass that names a graphics stage, an interface, a feature, an extension or a
 *   condition, with all its choices; all passes together; each driver's default plan
 * - the device: the fewest features, with the memory model but not its device scope; all
 *   features; one that lacks a pass's feature
 *
 * A new pass fails until a shader in shaders/ gives it something to do. An argument chooses
 * tests by name. */
#include "config/identity/driver.h"
#include "passes/generic/generic.h"
#include "passes/registry.h"
#include "tests/layer/fixture.h"
#include "tests/pipelines/scenes.h"

#include <string.h>

enum { DRIVER_ID_LIMIT = 64 };

static struct arena arena;

static void open_device(void (*choose_features)(struct runner_features *features),
                        const char *extension)
{
    static VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT,
        .graphicsPipelineLibrary = VK_TRUE};

    open_instance(&(struct runner_options){
        .device_extensions = {VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME,
                              VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME, extension},
        .device_next = &libraries,
    });
    if (extension && !runner_has_extension(&runner, NULL, extension))
        skip();
    if (choose_features)
        choose_features(&runner.features);
    assert_true(runner_open_device(&runner));
}

/* What the shaders need, and the memory model without its device scope, which forbids something. */
static void choose_fewest_features(struct runner_features *features)
{
    *features = (struct runner_features){
        .core.features = {.geometryShader = VK_TRUE,
                          .tessellationShader = VK_TRUE,
                          .sampleRateShading = VK_TRUE,
                          .shaderStorageBufferArrayDynamicIndexing = VK_TRUE},
        .v11.storageInputOutput16 = VK_TRUE,
        .v12 = {.shaderFloat16 = VK_TRUE, .vulkanMemoryModel = VK_TRUE},
    };
}

static unsigned run_with_fewest_features(void)
{
    open_device(choose_fewest_features, NULL);
    unsigned failures = scenes_run("the fewest features");
    close_runner();
    return failures;
}

static unsigned run_with_all_features(void)
{
    open_device(NULL, NULL);
    unsigned failures = scenes_run("all features");
    close_runner();
    return failures;
}

/* Names the plan under its failures. */
static unsigned report(unsigned failures, const char *plan)
{
    if (failures)
        print_error("  under %s\n", plan);
    return failures;
}

/* The pass with all its choices, its greatest number or some common instructions. NULL if it is no
 * part of the walk. */
static const char *with_widest_value(const struct pass *pass)
{
    const struct pass_parameter *parameter = &pass->parameter;
    const char *text = pass->name;

    if (!pass->rewrite && !pass->run)
        return NULL;
    if (pass_takes_instructions(pass))
        return test_format(&arena, "%s=OpLoad+OpAccessChain+OpFMul+OpCompositeConstruct", text);
    if (parameter->kind == PASS_PARAMETER_NUMBER)
        return test_format(&arena, "%s=%u", text, parameter->most);
    for (size_t i = 0; i < pass_choice_count(parameter); i++)
        text = test_format(&arena, "%s%c%s", text, i ? '+' : '=', parameter->choices[i]);
    return text;
}

static bool concerns_pipelines(const struct pass *pass)
{
    if (pass->is_diagnostic)
        return false;
    return pass->changes_interface || pass->stages & ~(uint32_t)IR_STAGE_COMPUTE ||
           pass->features[0] || pass->extension || pass->conditions || pass == &pass_opaque;
}

static void the_pipelines_are_right_as_they_are(void **state)
{
    (void)state;
    set_variable("SHADERMEND_PASSES", NULL);
    assert_int_equal(run_with_all_features() + run_with_fewest_features(), 0);
}

static bool has_changed_a_shader(const struct pass *pass)
{
    return strstr(log_text(), test_format(&arena, "by %s", pass->name)) ||
           strstr(log_text(), test_format(&arena, ", %s", pass->name));
}

static void each_pass_alone(void **state)
{
    unsigned failures = 0;

    (void)state;
    set_variable("SHADERMEND_LOG", "info");
    for (unsigned i = 0; i < pass_count; i++) {
        const struct pass *pass = pass_registry[i];

        if (!concerns_pipelines(pass))
            continue;
        set_variable("SHADERMEND_PASSES", with_widest_value(pass));
        failures += report(run_with_fewest_features(), pass->name);
        if (pass->conditions)
            failures += report(run_with_all_features(), pass->name);

        /* Debian's lavapipe lacks features that some passes need. */
        if (test_on_current_stack() && !has_changed_a_shader(pass)) {
            print_error("no shader of tests/pipelines gives %s anything to do\n", pass->name);
            failures++;
        }
    }
    assert_int_equal(failures, 0);
}

/* The layer must neither enable the feature nor run the pass. */
static void each_pass_on_a_device_that_lacks_its_feature(void **state)
{
    unsigned failures = 0;

    (void)state;
    set_variable("SHADERMEND_LOG", "info");
    for (unsigned i = 0; i < pass_count; i++) {
        const struct pass *pass = pass_registry[i];

        if (!pass->features[0])
            continue;
        set_variable("SHADERMEND_PASSES", with_widest_value(pass));
        set_variable("SHADERMEND_AS_DRIVER",
                     test_format(&arena, "vendor=0x1234,missing_features=%s", pass->features[0]));
        failures += report(run_with_fewest_features(), pass->name);
        assert_false(has_changed_a_shader(pass));
    }
    assert_int_equal(failures, 0);
}

static void all_passes_together(void **state)
{
    const char *list = "safe";

    (void)state;
    for (unsigned i = 0; i < pass_count; i++) {
        const char *choice = with_widest_value(pass_registry[i]);

        if (choice && !pass_registry[i]->is_diagnostic)
            list = test_format(&arena, "%s,%s", list, choice);
    }
    set_variable("SHADERMEND_PASSES", list);
    assert_int_equal(run_with_all_features() + run_with_fewest_features(), 0);
}

/* Most rules end at a version, so version 1 gets the most passes; so does the engine DXVK. */
static void each_drivers_default_plan(void **state)
{
    unsigned failures = 0;

    (void)state;
    set_variable("SHADERMEND_PASSES", NULL);
    set_variable("SHADERMEND_AS_APP", "engine=DXVK");
    for (uint32_t id = 1; id < DRIVER_ID_LIMIT; id++) {
        const char *driver = device_driver_name(id);

        if (!driver)
            continue;
        set_variable("SHADERMEND_AS_DRIVER", test_format(&arena, "driver=%s,version=1", driver));
        failures += report(run_with_fewest_features(), driver);
    }
    assert_int_equal(failures, 0);
}

/* It has a kind of its own, so that a pipeline which the plan has missed is run, and fails. */
static unsigned run_spoilt(const char *kind, struct spoiling spoiling)
{
    open_device(NULL, NULL);
    unsigned failures = scenes_run_spoilt(kind, spoiling);
    close_runner();
    return failures;
}

static void paint_changes_only_the_colour(void **state)
{
    (void)state;
    set_variable("SHADERMEND_PASSES", "paint");
    assert_int_equal(run_spoilt("paint", (struct spoiling){.is_painted = true}), 0);
}

static void one_blank_stage_leaves_no_trace(void **state)
{
    unsigned failures = 0;

    (void)state;
    set_variable("SHADERMEND_PASSES", NULL);
    /* Vulkan and the IR number these stages alike. */
    for (uint32_t stage = IR_STAGE_VERTEX; stage <= IR_STAGE_COMPUTE; stage <<= 1) {
        const char *name = ir_stage_name(stage);

        use_rules(test_format(&arena,
                              "{\"id\": \"hidden\", \"passes\": \"blank\", "
                              "\"match\": {\"stage\": \"%s\"}}",
                              name));
        failures += run_spoilt(name, (struct spoiling){.blanked = stage});
    }
    assert_int_equal(failures, 0);
}

static void an_unrestricted_depth_is_not_clamped(void **state)
{
    (void)state;
    set_variable("SHADERMEND_LOG", "info");
    set_variable("SHADERMEND_PASSES", "clamp-frag-depth");
    open_device(NULL, VK_EXT_DEPTH_RANGE_UNRESTRICTED_EXTENSION_NAME);
    assert_int_equal(scenes_run("all features"), 0);
    assert_false(has_changed_a_shader(pass_registry[pass_find("clamp-frag-depth")]));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        LAYER_TEST(the_pipelines_are_right_as_they_are),
        LAYER_TEST(each_pass_alone),
        LAYER_TEST(each_pass_on_a_device_that_lacks_its_feature),
        LAYER_TEST(all_passes_together),
        LAYER_TEST(each_drivers_default_plan),
        LAYER_TEST(paint_changes_only_the_colour),
        LAYER_TEST(one_blank_stage_leaves_no_trace),
        LAYER_TEST(an_unrestricted_depth_is_not_clamped),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
