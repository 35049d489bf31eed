/* A dump's specializations.jsonl, as the layer writes it and as the command reads it. */
#include "base/hash.h"
#include "cli/common/dump_specializations.h"
#include "tests/layer/attaching.h"

#include <inttypes.h>
#include <string.h>

#define FILE_NAME "specializations.jsonl"

static struct arena arena;
static const char *folder;

static void use_folder(const char *name)
{
    arena_free(&arena);
    folder = in_home(name);
}

static const char *file_path(void)
{
    return test_format(&arena, "%s/" FILE_NAME, folder);
}

static void open_with_dump(void)
{
    set_variable("SHADERMEND_DUMP", folder);
    open_on_recorder();
}

static uint64_t hash_of(struct code code)
{
    return hash_bytes(code.words, code.size);
}

static void assert_file_is(uint64_t hash, const char *stage, const char *constants)
{
    assert_string_equal(test_read_file(&arena, file_path()).bytes,
                        test_format(&arena,
                                    "{\"hash\": \"%016" PRIx64 "\", \"entry_point\": \"main\", "
                                    "\"stage\": \"%s\", \"constants\": [%s]}\n",
                                    hash, stage, constants));
}

static unsigned count_lines(const char *text)
{
    unsigned count = 0;

    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static struct dump_specializations read_dump(void)
{
    return dump_specializations_read(&arena, folder,
                                     &(struct log){LOG_WARN, os_variable("SHADERMEND_LOG_FILE")});
}

static void create_with_module(const VkShaderModuleCreateInfo *code,
                               const VkSpecializationInfo *values)
{
    VkComputePipelineCreateInfo info = compute_info(NULL, 1);
    VkPipeline pipeline;

    info.stage.pSpecializationInfo = values;
    assert_int_equal(vkCreateShaderModule(runner.device, code, NULL, &info.stage.module),
                     VK_SUCCESS);
    assert_int_equal(
        vkCreateComputePipelines(runner.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline),
        VK_SUCCESS);
    DEVICE_FUNCTION(vkDestroyShaderModule)(runner.device, info.stage.module, NULL);
    recorder.shader_count = 0;
}

static void create_with_factor(uint32_t bits)
{
    create_with_module(module_info(specialized_comp), specialization(7, &bits));
}

TEST(a_line_has_the_declared_constants_in_order)
{
    const uint32_t data[] = {0x3f800000, 5, VK_TRUE};
    const VkSpecializationMapEntry entries[] = {{7, 0, 4}, {99, 4, 4}, {2, 8, 4}};

    use_folder("order");
    open_with_dump();
    create_with_module(module_info(negate_comp), specialization(7, data));
    assert_int_equal(os_path_kind(file_path()), OS_PATH_MISSING);
    assert_int_equal(read_dump().count, 0);

    create_with_module(module_info(specialized_comp),
                       &(VkSpecializationInfo){3, entries, sizeof data, data});
    assert_file_is(hash_of(specialized_comp), "compute",
                   "{\"id\": 2, \"bytes\": \"01000000\"}, {\"id\": 7, \"bytes\": \"0000803f\"}");
    assert_int_equal(log_line_count(), 0);
}

TEST(defaults_are_an_empty_set_as_is_a_value_outside_the_data)
{
    use_folder("defaults");
    open_with_dump();
    create_with_module(module_info(specialized_comp), NULL);
    create_with_module(
        module_info(specialized_comp),
        &(VkSpecializationInfo){1, &(VkSpecializationMapEntry){7, 2, 4}, 4, dangling()});
    assert_file_is(hash_of(specialized_comp), "compute", "");
}

TEST(chained_code_in_a_library)
{
    VkPipelineShaderStageCreateInfo stage =
        chained_stage(VK_SHADER_STAGE_FRAGMENT_BIT, module_info(specialized_frag));
    VkGraphicsPipelineLibraryCreateInfoEXT subset = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
        .flags = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT};
    VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, &subset,
                                         VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, 1, &stage};
    VkPipeline library;

    use_folder("library");
    open_with_dump();
    stage.pSpecializationInfo = specialization(7, &(float){0.5f});
    vkCreateGraphicsPipelines(runner.device, VK_NULL_HANDLE, 1, &info, NULL, &library);
    assert_file_is(hash_of(specialized_frag), "fragment", "{\"id\": 7, \"bytes\": \"0000003f\"}");
}

TEST(a_shader_object)
{
    VkShaderCreateInfoEXT info = shader_object_info(VK_SHADER_STAGE_FRAGMENT_BIT, specialized_frag);
    VkShaderEXT shader;

    use_folder("object");
    open_with_dump();
    info.pSpecializationInfo = specialization(7, &(float){2});
    DEVICE_FUNCTION(vkCreateShadersEXT)(runner.device, 1, &info, NULL, &shader);
    assert_file_is(hash_of(specialized_frag), "fragment", "{\"id\": 7, \"bytes\": \"00000040\"}");
}

TEST(the_overrides_of_wgsl)
{
    use_folder("wgsl");
    set_variable("SHADERMEND_DUMP", folder);
    recorder.is_driver = true;
    open_for_wgsl(NULL);
    create_with_module(attached_module(SCALING), specialization(7, &(float){2}));
    assert_file_is(hash_bytes(SCALING, strlen(SCALING)), "compute",
                   "{\"id\": 7, \"bytes\": \"00000040\"}");
}

TEST(each_set_is_written_once_and_sixteen_at_most_over_all_launches)
{
    use_folder("launches");
    for (uint32_t launch = 1; launch <= 3; launch++) {
        open_with_dump();
        for (uint32_t i = 0; i < 2 * 7 * launch; i++)
            create_with_factor(i / 2);
        close_runner();
        assert_int_equal(count_lines(test_read_file(&arena, file_path()).bytes),
                         MIN(7 * launch, 16));
    }

    struct dump_specializations found =
        dump_specializations_find(read_dump(), hash_of(specialized_comp), "main", IR_STAGE_COMPUTE);
    assert_int_equal(found.count, 16);
    for (uint32_t i = 0; i < found.count; i++) {
        assert_int_equal(found.sets[i].constant_count, 1);
        assert_int_equal(found.sets[i].constants->id, 7);
        assert_int_equal(found.sets[i].constants->size, sizeof i);
        assert_memory_equal(found.sets[i].constants->bytes, &i, sizeof i);
    }
}

TEST(a_set_whose_line_is_torn_is_written_again)
{
    use_folder("torn");
    open_with_dump();
    create_with_factor(1);
    close_runner();
    struct os_file file = test_read_file(&arena, file_path());
    os_write_file(file_path(), file.bytes, file.size - 4);

    open_with_dump();
    create_with_factor(1);
    assert_int_equal(read_dump().count, 1);
    assert_int_equal(log_line_count(), 1);
    assert_holds(log_text(), FILE_NAME ":1: it is torn");
}

#define LINE(hash, entry_point, constants)                                                         \
    "{\"hash\": \"000000000000000" hash "\", \"entry_point\": \"" entry_point                      \
    "\", \"stage\": \"vertex\", \"constants\": [" constants "]}\r\n"

TEST(the_reader_groups_sets_and_warns_of_each_bad_line)
{
    static const char *const lines[] = {
        LINE("2", "main", "{\"id\": 4294967295, \"bytes\": \"Ab01\"}"),
        LINE("1", "main", ""),
        LINE("2", "other", ""),
        "\n",
        LINE("2", "main", "{\"id\": 1, \"bytes\": \"abc\"}"),
        LINE("2", "main", "{\"id\": -1, \"bytes\": \"00\"}"),
        LINE("x", "main", ""),
        "[]\n",
        LINE("2", "main", ""),
        LINE("2", "main", "{\"id\": 4294967295, \"bytes\": \"ab01\"}"),
    };

    use_folder("by-hand");
    os_make_folder(folder);
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        os_append_lines(file_path(), lines[i], strlen(lines[i]));

    struct dump_specializations all = read_dump();
    struct dump_specializations found = dump_specializations_find(all, 2, "main", IR_STAGE_VERTEX);
    assert_int_equal(all.count, 4);
    assert_int_equal(found.count, 2);
    assert_int_equal(found.sets[0].constants->id, UINT32_MAX);
    assert_memory_equal(found.sets[0].constants->bytes, "\xab\x01", 2);
    assert_int_equal(found.sets[1].constant_count, 0);
    assert_int_equal(dump_specializations_find(all, 2, "main", IR_STAGE_FRAGMENT).count, 0);
    assert_int_equal(log_line_count(), 4);
    assert_holds(log_text(), FILE_NAME ":7: \"hash\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LAYER_TEST(a_line_has_the_declared_constants_in_order),
        LAYER_TEST(defaults_are_an_empty_set_as_is_a_value_outside_the_data),
        LAYER_TEST(chained_code_in_a_library),
        LAYER_TEST(a_shader_object),
        LAYER_TEST(the_overrides_of_wgsl),
        LAYER_TEST(each_set_is_written_once_and_sixteen_at_most_over_all_launches),
        LAYER_TEST(a_set_whose_line_is_torn_is_written_again),
        LAYER_TEST(the_reader_groups_sets_and_warns_of_each_bad_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
