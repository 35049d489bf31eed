/* Caches that bypass SPIR-V. These run on the driver where it has the extension, and on the
 * recorder's mock driver where it does not. */
#include "tests/layer/fixture.h"

#include <string.h>

struct key {
    uint32_t size;
    uint8_t bytes[32];
};

static struct key key_of(const void *bytes, uint32_t size)
{
    struct key key = {size};

    assert_in_range(size, 1, sizeof key.bytes);
    memcpy(key.bytes, bytes, size);
    return key;
}

static void assert_same(struct key a, struct key b)
{
    assert_memory_equal(&a, &b, sizeof a);
}

static void assert_different(struct key a, struct key b)
{
    assert_true(memcmp(&a, &b, sizeof a) != 0);
}

static void open_with(const char *extension, VkStructureType features)
{
    struct one_feature chained_code = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES_KHR,
                                       .value = VK_TRUE};
    struct one_feature feature = {features, &chained_code, VK_TRUE};

    close_runner();
    if (recorder.is_driver ||
        !try_on_driver(&(struct runner_options){
            .device_extensions = {extension, VK_KHR_MAINTENANCE_5_EXTENSION_NAME},
            .device_next = &feature}))
        open_on_recorder();
}

static void open_with_identifiers(void)
{
    open_with(VK_EXT_SHADER_MODULE_IDENTIFIER_EXTENSION_NAME,
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT);
}

static void open_with_binaries(void)
{
    open_with(VK_KHR_PIPELINE_BINARY_EXTENSION_NAME,
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_BINARY_FEATURES_KHR);
}

static VkPhysicalDeviceProperties read_properties(void *chain)
{
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                              chain};

    vkGetPhysicalDeviceProperties2(runner.physical_device, &properties);
    return properties.properties;
}

static struct key identifier_algorithm(void)
{
    VkPhysicalDeviceShaderModuleIdentifierPropertiesEXT properties = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_PROPERTIES_EXT};

    open_with_identifiers();
    read_properties(&properties);
    return key_of(properties.shaderModuleIdentifierAlgorithmUUID, VK_UUID_SIZE);
}

static struct key shader_binary_format(void)
{
    VkPhysicalDeviceShaderObjectPropertiesEXT properties = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_PROPERTIES_EXT};

    open_with(VK_EXT_SHADER_OBJECT_EXTENSION_NAME,
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT);
    read_properties(&properties);
    return key_of(properties.shaderBinaryUUID, VK_UUID_SIZE);
}

static struct key pipeline_key(const VkPipelineCreateInfoKHR *info)
{
    VkPipelineBinaryKeyKHR key = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_KEY_KHR};

    assert_int_equal(DEVICE_FUNCTION(vkGetPipelineKeyKHR)(runner.device, info, &key), VK_SUCCESS);
    return key_of(key.key, key.keySize);
}

static struct key global_pipeline_key(void)
{
    open_with_binaries();
    return pipeline_key(NULL);
}

static void assert_follows_the_plan(struct key (*read)(void))
{
    struct key negate = read();
    assert_same(read(), negate);

    set_variable("SHADERMEND_PASSES", "float-abs-bits");
    struct key abs = read();
    use_empty_plan();
    struct key empty = read();
    set_variable("SHADERMEND", NULL);
    struct key driver = read();

    assert_different(negate, abs);
    assert_different(negate, driver);
    assert_different(abs, driver);
    assert_same(empty, driver);
}

TEST(the_identifier_algorithm_follows_the_plan)
{
    assert_follows_the_plan(identifier_algorithm);
}

TEST(the_shader_binary_format_follows_the_plan)
{
    assert_follows_the_plan(shader_binary_format);
}

TEST(the_global_pipeline_key_follows_the_plan)
{
    assert_follows_the_plan(global_pipeline_key);
}

static struct key global_key_with_device_scope(VkBool32 is_enabled)
{
    close_runner();
    recorder.is_driver = true;
    open_instance(NULL);
    runner.features.v12.vulkanMemoryModel = VK_TRUE;
    runner.features.v12.vulkanMemoryModelDeviceScope = is_enabled;
    assert_true(runner_open_device(&runner));
    return pipeline_key(NULL);
}

TEST(the_global_pipeline_key_follows_a_feature_only_if_a_pass_does)
{
    struct key with_scope = global_key_with_device_scope(VK_TRUE);
    assert_same(global_key_with_device_scope(VK_FALSE), with_scope);

    set_variable("SHADERMEND_PASSES", "promote-barriers");
    with_scope = global_key_with_device_scope(VK_TRUE);
    assert_different(global_key_with_device_scope(VK_FALSE), with_scope);
}

TEST(the_pipeline_cache_format_stays)
{
    open_instance(NULL);
    struct key mended = key_of(read_properties(NULL).pipelineCacheUUID, VK_UUID_SIZE);
    close_runner();

    set_variable("SHADERMEND", NULL);
    open_instance(NULL);
    assert_same(mended, key_of(read_properties(NULL).pipelineCacheUUID, VK_UUID_SIZE));
}

static VkShaderModule create_module(void)
{
    return runner_create_stage(&runner,
                               &(struct runner_shader){negate_comp.words, negate_comp.size})
        .module;
}

static struct key identifier_of_code(void)
{
    VkShaderModuleIdentifierEXT identifier = {VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};

    DEVICE_FUNCTION(vkGetShaderModuleCreateInfoIdentifierEXT)
    (runner.device, module_info(negate_comp), &identifier);
    return key_of(identifier.identifier, identifier.identifierSize);
}

TEST(an_identifier_is_that_of_the_mended_module)
{
    VkShaderModuleIdentifierEXT of_module = {VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};

    open_with_identifiers();
    struct key of_code = identifier_of_code();
    DEVICE_FUNCTION(vkGetShaderModuleIdentifierEXT)(runner.device, create_module(), &of_module);
    assert_same(of_code, key_of(of_module.identifier, of_module.identifierSize));
    assert_mended(2);

    set_variable("SHADERMEND", NULL);
    open_with_identifiers();
    assert_different(of_code, identifier_of_code());
}

static VkComputePipelineCreateInfo chained_pipeline(void)
{
    float value = 0;
    struct runner_resources resources = {
        &(struct runner_binding){.bytes = &value, .size = sizeof value}, 1};

    assert_true(runner_begin(&runner));
    struct runner_layout layout = runner_bind(&runner, VK_PIPELINE_BIND_POINT_COMPUTE, &resources);
    return compute_info(module_info(negate_comp), (uint64_t)layout.pipeline);
}

static const VkPipelineCreateInfoKHR *lookup_of(VkComputePipelineCreateInfo pipeline)
{
    return READ_ONLY(VkPipelineCreateInfoKHR, VK_STRUCTURE_TYPE_PIPELINE_CREATE_INFO_KHR,
                     (void *)read_only(&pipeline, sizeof pipeline));
}

TEST(a_pipeline_key_is_that_of_the_mended_stage)
{
    open_with_binaries();
    VkComputePipelineCreateInfo pipeline = chained_pipeline();
    struct key of_chained = pipeline_key(lookup_of(pipeline));

    pipeline.stage.pNext = NULL;
    pipeline.stage.module = create_module();
    assert_same(of_chained, pipeline_key(lookup_of(pipeline)));
    assert_mended(2);

    set_variable("SHADERMEND", NULL);
    open_with_binaries();
    assert_different(of_chained, pipeline_key(lookup_of(chained_pipeline())));
}

TEST(binaries_are_looked_up_by_the_mended_stage)
{
    VkPipelineBinaryHandlesInfoKHR binaries = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_HANDLES_INFO_KHR};

    open_with_binaries();
    const VkPipelineBinaryCreateInfoKHR *info =
        READ_ONLY(VkPipelineBinaryCreateInfoKHR, VK_STRUCTURE_TYPE_PIPELINE_BINARY_CREATE_INFO_KHR,
                  .pPipelineCreateInfo = lookup_of(chained_pipeline()));
    VkResult result =
        DEVICE_FUNCTION(vkCreatePipelineBinariesKHR)(runner.device, info, NULL, &binaries);

    assert_true(result == VK_SUCCESS || result == VK_PIPELINE_BINARY_MISSING_KHR);
    assert_mended(1);
}

static VkResult create_pipelines(uint32_t count, const VkComputePipelineCreateInfo *infos)
{
    VkPipeline pipelines[2];
    return vkCreateComputePipelines(runner.device, VK_NULL_HANDLE, count, infos, NULL, pipelines);
}

/* In two calls, as a program would. Null if the driver has none. */
static VkPipelineBinaryKHR find_binary(VkComputePipelineCreateInfo pipeline)
{
    VkPipelineBinaryCreateInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_CREATE_INFO_KHR,
                                          .pPipelineCreateInfo = lookup_of(pipeline)};
    VkPipelineBinaryHandlesInfoKHR handles = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_HANDLES_INFO_KHR};
    PFN_vkCreatePipelineBinariesKHR create = DEVICE_FUNCTION(vkCreatePipelineBinariesKHR);
    VkPipelineBinaryKHR binary = VK_NULL_HANDLE;

    if (create(runner.device, &info, NULL, &handles) == VK_PIPELINE_BINARY_MISSING_KHR)
        return binary;
    assert_int_equal(handles.pipelineBinaryCount, 1);
    handles.pPipelineBinaries = &binary;
    assert_int_equal(create(runner.device, &info, NULL, &handles), VK_SUCCESS);
    return binary;
}

TEST(a_pipeline_comes_back_from_its_binary_but_an_unmended_one_does_not)
{
    VkComputePipelineCreateInfo source = compute_info(module_info(negate_comp), 1);

    set_variable("SHADERMEND", NULL);
    open_on_recorder();
    assert_int_equal(create_pipelines(1, &source), VK_SUCCESS);
    assert_true(find_binary(source));
    close_runner();

    set_variable("SHADERMEND", "1");
    open_on_recorder();
    assert_false(find_binary(source));
    assert_int_equal(create_pipelines(1, &source), VK_SUCCESS);
    VkPipelineBinaryKHR binary = find_binary(source);
    assert_true(binary);

    /* Its neighbour changes, so it goes down in a copy of the array. */
    VkComputePipelineCreateInfo infos[] = {
        compute_info(module_info((struct code){dangling(), 64}), 2), source};
    infos[0].pNext = READ_ONLY(VkPipelineBinaryInfoKHR, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR,
                               .binaryCount = 1, .pPipelineBinaries = &binary);
    recorder.shader_count = 0;
    assert_int_equal(create_pipelines(COUNT_OF(infos), infos), VK_SUCCESS);
    assert_true(recorder.loaded_binary == (uint64_t)binary);
    assert_mended(1);
}

TEST(a_shader_binary_is_written_whole_or_not_at_all)
{
    enum { WHOLE = 16 + RECORDER_BINARY_SIZE };
    static const size_t too_small[] = {1, 16, 17, WHOLE - 1};
    _Alignas(16) uint8_t binary[WHOLE + 16] = {0}, zeros[sizeof binary] = {0};
    VkShaderEXT shader = (VkShaderEXT)UINT64_C(7);
    size_t size;

    open_on_recorder();
    PFN_vkGetShaderBinaryDataEXT get = DEVICE_FUNCTION(vkGetShaderBinaryDataEXT);
    assert_int_equal(get(runner.device, shader, &size, NULL), VK_SUCCESS);
    assert_int_equal(size, WHOLE);

    for (size_t i = 0; i < COUNT_OF(too_small); i++) {
        size = too_small[i];
        assert_int_equal(get(runner.device, shader, &size, binary), VK_INCOMPLETE);
        assert_int_equal(size, 0);
        assert_memory_equal(binary, zeros, sizeof binary);
    }
    size = sizeof binary;
    assert_int_equal(get(runner.device, shader, &size, binary), VK_SUCCESS);
    assert_int_equal(size, WHOLE);
    assert_memory_equal(binary + 16, &shader, sizeof shader);
}

TEST(a_foreign_binary_is_incompatible_and_the_rest_is_created)
{
    _Alignas(16) uint32_t ours[12], drivers[8] = {7};
    VkShaderEXT shader = (VkShaderEXT)UINT64_C(7), made[3];
    size_t size = sizeof ours;
    VkShaderCreateInfoEXT infos[] = {
        shader_object_info(VK_SHADER_STAGE_COMPUTE_BIT, (struct code){drivers, sizeof drivers}),
        shader_object_info(VK_SHADER_STAGE_COMPUTE_BIT, (struct code){ours, sizeof ours}),
        shader_object_info(VK_SHADER_STAGE_COMPUTE_BIT, (struct code){ours, 8}),
    };

    for (size_t i = 0; i < COUNT_OF(infos); i++)
        infos[i].codeType = VK_SHADER_CODE_TYPE_BINARY_EXT;
    open_on_recorder();
    DEVICE_FUNCTION(vkGetShaderBinaryDataEXT)(runner.device, shader, &size, ours);
    assert_int_equal(DEVICE_FUNCTION(vkCreateShadersEXT)(runner.device, 3, infos, NULL, made),
                     VK_INCOMPATIBLE_SHADER_BINARY_EXT);
    assert_memory_equal(made, ((uint64_t[]){0, 7, 0}), sizeof made);
    assert_int_equal(recorder.shaders[0].size, RECORDER_BINARY_SIZE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LAYER_TEST(the_identifier_algorithm_follows_the_plan),
        LAYER_TEST(the_shader_binary_format_follows_the_plan),
        LAYER_TEST(the_global_pipeline_key_follows_the_plan),
        LAYER_TEST(the_global_pipeline_key_follows_a_feature_only_if_a_pass_does),
        LAYER_TEST(the_pipeline_cache_format_stays),
        LAYER_TEST(an_identifier_is_that_of_the_mended_module),
        LAYER_TEST(a_pipeline_key_is_that_of_the_mended_stage),
        LAYER_TEST(binaries_are_looked_up_by_the_mended_stage),
        LAYER_TEST(a_pipeline_comes_back_from_its_binary_but_an_unmended_one_does_not),
        LAYER_TEST(a_shader_binary_is_written_whole_or_not_at_all),
        LAYER_TEST(a_foreign_binary_is_incompatible_and_the_rest_is_created),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
