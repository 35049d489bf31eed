/* Attached WGSL on the recorder's mock driver: errors, batches, queries and the life of a module.
 */
#include "base/hash.h"
#include "tests/layer/attaching.h"

#include <inttypes.h>
#include <string.h>

#define UNSET COMPUTE("@id(7) override factor: f32;", "data[0] *= factor;")

static void open_on_stand_in(void)
{
    recorder.is_driver = true;
    open_for_wgsl(NULL);
}

static VkShaderModule module_of(const char *source)
{
    VkShaderModule module;

    assert_int_equal(vkCreateShaderModule(runner.device, attached_module(source), NULL, &module),
                     VK_SUCCESS);
    return module;
}

static VkResult create_pipeline(VkPipelineShaderStageCreateInfo stage)
{
    VkComputePipelineCreateInfo info = compute_info(NULL, 1);
    VkPipeline pipeline;

    info.stage = stage;
    VkResult result =
        vkCreateComputePipelines(runner.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    assert_int_equal((uint64_t)pipeline, result == VK_SUCCESS);
    return result;
}

static VkPipelineShaderStageCreateInfo stage_with(VkShaderModule module,
                                                  const VkSpecializationInfo *values)
{
    VkPipelineShaderStageCreateInfo stage = chained_stage(VK_SHADER_STAGE_COMPUTE_BIT, NULL);

    stage.module = module;
    stage.pSpecializationInfo = values;
    return stage;
}

static void assert_refused(VkResult result, const char *cause)
{
    assert_int_equal(result, VK_ERROR_INVALID_SHADER_NV);
    assert_int_equal(message_count, 1);
    assert_holds(last_message, cause);
    assert_holds(log_text(), cause);
    message_count = 0;
}

static void assert_module_refused(const VkShaderModuleCreateInfo *info, const char *cause)
{
    VkShaderModule module = (VkShaderModule)1;

    assert_refused(vkCreateShaderModule(runner.device, info, NULL, &module), cause);
    assert_true(module == VK_NULL_HANDLE);
    assert_int_equal(recorder.shader_count, 0);
}

TEST(an_error_names_its_place_and_keeps_the_driver_from_the_text)
{
    open_on_stand_in();
    assert_module_refused(attached_module(BROKEN), "test.wgsl:3:51: error: ");
    assert_holds(last_message, "data[0] = nothing; }\n");
    assert_holds(last_message, "^^^^^^^\n");
    assert_int_equal(log_line_count(), 3);

    assert_module_refused(module_info(padded("fn \xFF() {}")), "UTF-8");
    assert_module_refused(attached_module(NULL), "no pSource");

    /* A module with overrides is checked at once too. */
    assert_module_refused(attached_module("override a = 1; fn f() { let b: f32 = a; }"), "i32");
}

TEST(a_warning_is_told_once)
{
    open_on_stand_in();
    VkShaderModule module = module_of("diagnostic(off, no_such_rule);" SCALING);
    assert_int_equal(create_pipeline(stage_with(module, NULL)), VK_SUCCESS);
    assert_int_equal(message_count, 1);
    assert_holds(last_message, "test.wgsl:1:17: warning: ");
    assert_holds(log_text(), "shadermend: warn: test.wgsl:1:17: warning: ");
}

TEST(a_size_ends_the_source_and_its_name_stays_text)
{
    static const char source[] = NEGATING BROKEN;
    VkShaderWgslCreateInfoSHADERMEND wgsl = *attached(source, NULL);
    VkShaderModuleCreateInfo info = *module_info(stub);
    VkShaderModule module;

    open_on_stand_in();
    info.pNext = &wgsl;
    wgsl.pFileName = "a\nb%s";
    assert_module_refused(&info, "a\\x0ab%s:");
    wgsl.sourceSize = strlen(NEGATING);
    assert_int_equal(vkCreateShaderModule(runner.device, &info, NULL, &module), VK_SUCCESS);
}

TEST(a_stage_that_does_not_fit_is_refused)
{
    static const VkSpecializationMapEntry narrow = {7, 0, 2}, outside = {7, 2, 4};
    static const float one = 1;

    open_on_stand_in();
    VkShaderModule unset = module_of(UNSET), plain = module_of(NEGATING);
    assert_refused(create_pipeline(stage_with(unset, NULL)), "factor");
    assert_refused(create_pipeline(stage_with(unset, &(VkSpecializationInfo){1, &narrow, 4, &one})),
                   "factor");
    assert_refused(
        create_pipeline(stage_with(unset, &(VkSpecializationInfo){1, &outside, 4, &one})),
        "outside pData");

    for (int i = 0; i < 2; i++) {
        VkPipelineShaderStageCreateInfo stage =
            stage_with(i ? unset : plain, specialization(7, &one));

        stage.pName = "other";
        assert_refused(create_pipeline(stage), "no entry point 'other'");
        stage.pName = "main";
        stage.stage = VK_SHADER_STAGE_VERTEX_BIT;
        assert_refused(create_pipeline(stage), "is for the compute stage");
    }
    assert_int_equal(recorder.live_modules, 2);
}

TEST(the_rest_of_a_batch_is_created)
{
    VkComputePipelineCreateInfo infos[] = {
        compute_info(attached_module(NEGATING), 1), compute_info(attached_module(BROKEN), 2),
        compute_info(attached_module(UNSET), 3), compute_info(module_info(negate_comp), 4)};
    VkShaderCreateInfoEXT objects[] = {
        shader_object_info(VK_SHADER_STAGE_COMPUTE_BIT, padded(BROKEN)),
        shader_object_info(VK_SHADER_STAGE_COMPUTE_BIT, padded(NEGATING))};
    VkPipeline pipelines[COUNT_OF(infos)];
    VkShaderEXT shaders[COUNT_OF(objects)];

    open_on_stand_in();
    assert_int_equal(vkCreateComputePipelines(runner.device, VK_NULL_HANDLE, COUNT_OF(infos), infos,
                                              NULL, pipelines),
                     VK_ERROR_INVALID_SHADER_NV);
    assert_memory_equal(pipelines, ((uint64_t[]){1, 0, 0, 4}), sizeof pipelines);

    assert_int_equal(DEVICE_FUNCTION(vkCreateShadersEXT)(runner.device, COUNT_OF(objects), objects,
                                                         NULL, shaders),
                     VK_ERROR_INITIALIZATION_FAILED);
    assert_true(shaders[0] == VK_NULL_HANDLE && shaders[1] != VK_NULL_HANDLE);
    assert_mended(3);
}

TEST(behind_an_unknown_structure_it_is_an_error)
{
    VkShaderModuleCreateInfo info = *module_info(stub);
    VkShaderModule module;

    open_on_stand_in();
    info.pNext = unknown_structure(attached(NEGATING, NULL));
    assert_module_refused(&info, "pNext chain");
    assert_refused(create_pipeline(chained_stage(VK_SHADER_STAGE_COMPUTE_BIT,
                                                 unknown_structure(module_info(padded(NEGATING))))),
                   "pNext chain");

    info.pNext = attached(NEGATING, unknown_structure(NULL));
    assert_int_equal(vkCreateShaderModule(runner.device, &info, NULL, &module), VK_SUCCESS);
}

TEST(without_the_extension_the_driver_gets_the_stub)
{
    open_on_recorder();
    module_of(NEGATING);
    assert_ptr_equal(recorder.shaders[0].code, stub.words);
    assert_holds(log_text(), "created without " VK_SHADERMEND_WGSL_EXTENSION_NAME);
}

static uint64_t identifier_of(const VkShaderModuleCreateInfo *info)
{
    VkShaderModuleIdentifierEXT identifier = {VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};
    uint64_t number;

    DEVICE_FUNCTION(vkGetShaderModuleCreateInfoIdentifierEXT)(runner.device, info, &identifier);
    assert_int_equal(identifier.identifierSize, sizeof number);
    memcpy(&number, identifier.identifier, sizeof number);
    return number;
}

static uint64_t key_of(VkPipelineShaderStageCreateInfo stage, VkResult expected)
{
    VkComputePipelineCreateInfo pipeline = compute_info(NULL, 1);
    VkPipelineCreateInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_CREATE_INFO_KHR, &pipeline};
    VkPipelineBinaryKeyKHR key = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_KEY_KHR};
    uint64_t number;

    pipeline.stage = stage;
    assert_int_equal(DEVICE_FUNCTION(vkGetPipelineKeyKHR)(runner.device, &info, &key), expected);
    memcpy(&number, key.key, sizeof number);
    return number;
}

/* The mock driver's handle and identifier of a module are both the hash of its code. */
TEST(queries_see_what_the_driver_gets)
{
    static const float one = 1, two = 2;

    open_on_stand_in();
    assert_int_equal(identifier_of(attached_module(NEGATING)), (uint64_t)module_of(NEGATING));
    assert_int_equal(identifier_of(module_info(padded(UNSET))), (uint64_t)module_of(UNSET));
    assert_true(module_of(UNSET) != module_of(SCALING));

    VkPipelineShaderStageCreateInfo named = stage_with(module_of(UNSET), specialization(7, &one));
    VkPipelineShaderStageCreateInfo chained = stage_with(VK_NULL_HANDLE, specialization(7, &one));
    chained.pNext = attached_module(UNSET);
    uint64_t key = key_of(named, VK_SUCCESS);
    assert_int_equal(key_of(chained, VK_SUCCESS), key);
    named.pSpecializationInfo = specialization(7, &two);
    assert_int_not_equal(key_of(named, VK_SUCCESS), key);

    named.pSpecializationInfo = NULL;
    recorder.shader_count = 0;
    key_of(named, VK_ERROR_UNKNOWN);
    identifier_of(module_info(padded(BROKEN)));
    assert_int_equal(recorder.shader_count + log_line_count() + message_count, 0);
}

TEST(a_source_lasts_as_long_as_its_handle)
{
    enum { COUNT = 200 };
    VkShaderModule modules[COUNT];
    struct arena arena = {0};

    /* Each handle comes twice. */
    open_on_stand_in();
    for (int i = 0; i < COUNT; i++)
        modules[i] = module_of(test_format(&arena, "/* %d */ %s", i / 2, UNSET));
    for (int i = 0; i < COUNT; i++) {
        assert_refused(create_pipeline(stage_with(modules[i], NULL)), "factor");
        vkDestroyShaderModule(runner.device, modules[i], NULL);
    }
    assert_int_equal(create_pipeline(stage_with(modules[0], NULL)), VK_SUCCESS);
    arena_free(&arena);
}

TEST(the_dump_keeps_each_stage_s_code)
{
    struct arena arena = {0};

    set_variable("SHADERMEND_DUMP", in_home("dump"));
    open_on_stand_in();
    VkShaderModule module = module_of(UNSET);
    for (int i = 1; i <= 2; i++)
        create_pipeline(stage_with(module, specialization(7, &(float){(float)i})));

    for (int i = 1; i <= 2; i++) {
        const char *name = test_format(&arena, "dump/%016" PRIx64 ".%016" PRIx64 ".spv",
                                       hash_bytes(UNSET, strlen(UNSET)), recorder.shaders[i].hash);
        struct os_file file = test_read_file(&arena, in_home(name));

        assert_int_equal(hash_bytes(file.bytes, file.size), recorder.shaders[i].hash);
    }
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LAYER_TEST(an_error_names_its_place_and_keeps_the_driver_from_the_text),
        LAYER_TEST(a_warning_is_told_once),
        LAYER_TEST(a_size_ends_the_source_and_its_name_stays_text),
        LAYER_TEST(a_stage_that_does_not_fit_is_refused),
        LAYER_TEST(the_rest_of_a_batch_is_created),
        LAYER_TEST(behind_an_unknown_structure_it_is_an_error),
        LAYER_TEST(without_the_extension_the_driver_gets_the_stub),
        LAYER_TEST(queries_see_what_the_driver_gets),
        LAYER_TEST(a_source_lasts_as_long_as_its_handle),
        LAYER_TEST(the_dump_keeps_each_stage_s_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
