/* Settings from the application, through VK_EXT_layer_settings, and their rank among the others. */
#include "tests/layer/fixture.h"

#include <string.h>

#define SETTING(layer, key, kind, type, ...)                                                       \
    {                                                                                              \
        layer, key, VK_LAYER_SETTING_TYPE_##kind##_EXT, COUNT_OF(((type[]){__VA_ARGS__})),         \
            ((type[]){__VA_ARGS__})                                                                \
    }
#define STRINGS(key, ...) SETTING(TEST_LAYER, key, STRING, const char *, __VA_ARGS__)
#define BOOLEAN(key, value) SETTING(TEST_LAYER, key, BOOL32, VkBool32, value)
#define CHAIN(next, ...)                                                                           \
    &(VkLayerSettingsCreateInfoEXT)                                                                \
    {                                                                                              \
        VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT, next,                                    \
            COUNT_OF(((VkLayerSettingEXT[]){__VA_ARGS__})), ((VkLayerSettingEXT[]){__VA_ARGS__})   \
    }

#define NEGATE "float-negate-bits"

static bool mends(const void *chain)
{
    assert_int_equal(os_write_file(in_home("log"), "", 0), 0);
    recorder = (struct recorder){.is_driver = true};
    open_on_driver(&(struct runner_options){.instance_next = chain});
    runner_create_stage(&runner, &(struct runner_shader){negate_comp.words, negate_comp.size});
    close_runner();
    assert_int_equal(recorder.shader_count, 1);
    return !recorder.shaders[0].negates;
}

static void assert_warned(const char *text)
{
    assert_int_equal(log_line_count(), 1);
    if (!strstr(log_text(), text))
        fail_msg("the log is %s", log_text());
}

TEST(a_list_is_one_string_or_several)
{
    set_variable("SHADERMEND_PASSES", NULL);
    assert_false(mends(NULL));
    assert_true(mends(CHAIN(NULL, STRINGS("passes", "strip-names," NEGATE))));
    assert_true(mends(CHAIN(NULL, STRINGS("Passes", "strip-names", NEGATE))));
    assert_string_equal(log_text(), "");
}

TEST(so_is_a_description)
{
    set_variable("SHADERMEND_PASSES", NULL);
    use_rules("{\"id\": \"r\", \"passes\": \"" NEGATE "\","
              " \"match\": {\"vendor\": \"apple\", \"os\": \"windows\"}}");
    assert_false(mends(CHAIN(NULL, STRINGS("as_driver", "vendor=apple"))));
    assert_true(mends(CHAIN(NULL, STRINGS("as_driver", "vendor=apple", "os=windows"))));
}

TEST(a_switch_is_a_boolean_or_a_word)
{
    assert_true(mends(CHAIN(NULL, BOOLEAN("disable", VK_FALSE))));
    assert_false(mends(CHAIN(NULL, BOOLEAN("disable", VK_TRUE))));
    assert_false(mends(CHAIN(NULL, STRINGS("disable", "true"))));
    set_variable("SHADERMEND_DISABLE", "1");
    assert_false(mends(CHAIN(NULL, BOOLEAN("disable", VK_FALSE))));
}

TEST(a_variable_outranks_the_application_unless_it_is_bad)
{
    assert_true(mends(CHAIN(NULL, STRINGS("passes", "strip-names"))));
    set_variable("SHADERMEND_LOG", "loud");
    assert_true(mends(CHAIN(NULL, STRINGS("log", "info"))));
    assert_non_null(strstr(log_text(), "SHADERMEND_LOG is ignored"));
    assert_non_null(strstr(log_text(), "shadermend: info: "));
}

TEST(the_first_in_the_chain_counts)
{
    assert_false(mends(CHAIN(CHAIN(NULL, STRINGS("skip", "")), STRINGS("skip", NEGATE))));
    assert_true(mends(CHAIN(CHAIN(NULL, STRINGS("skip", NEGATE)), STRINGS("skip", ""))));
    assert_false(mends(CHAIN(CHAIN(NULL, STRINGS("skip", NEGATE)), STRINGS("log", "warn"))));
}

TEST(another_layers_are_left_to_it)
{
    assert_true(mends(CHAIN(NULL, SETTING(RECORDER_LAYER, "disable", BOOL32, VkBool32, VK_TRUE),
                            SETTING(RECORDER_LAYER, "colour", INT32, int32_t, 3))));
    assert_string_equal(log_text(), "");
}

TEST(each_mistake_is_one_warning)
{
    const struct {
        VkLayerSettingEXT setting;
        const char *warning;
    } cases[] = {
        {STRINGS("pases", "safe"), "unknown key \"pases\"; did you mean \"passes\"?"},
        {STRINGS("log", "loud"), "the layer setting log is ignored: unknown level \"loud\""},
        {STRINGS("log", "info", "debug"), "log is ignored: it takes one value"},
        {{TEST_LAYER, "live", VK_LAYER_SETTING_TYPE_BOOL32_EXT}, "live is ignored: it takes one"},
        {BOOLEAN("dump", VK_TRUE), "dump is ignored: it takes strings"},
        {SETTING(TEST_LAYER, "disable", INT32, int32_t, 1), "it takes a boolean"},
        {STRINGS("skip", "no-such-rule"), "the layer setting skip"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(mends(CHAIN(NULL, cases[i].setting)));
        assert_warned(cases[i].warning);
    }
}

TEST(the_file_stands_between_the_variables_and_the_application)
{
    static const char text[] = "shadermend_polyfill.skip = " NEGATE "\n";
    const void *chain = CHAIN(NULL, STRINGS("skip", "strip-names"));

    assert_true(mends(chain));
    assert_int_equal(os_write_file(in_home("settings.txt"), text, strlen(text)), 0);
    set_variable("VK_LAYER_SETTINGS_PATH", in_home("settings.txt"));
    assert_false(mends(chain));
    set_variable("VK_SHADERMEND_POLYFILL_SKIP", "strip-names");
    assert_true(mends(chain));
    set_variable("SHADERMEND_SKIP", NEGATE);
    assert_false(mends(chain));
    set_variable("VK_SHADERMEND_POLYFILL_SKIP", NULL);
    set_variable("VK_LAYER_SETTINGS_PATH", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LAYER_TEST(a_list_is_one_string_or_several),
        LAYER_TEST(so_is_a_description),
        LAYER_TEST(a_switch_is_a_boolean_or_a_word),
        LAYER_TEST(a_variable_outranks_the_application_unless_it_is_bad),
        LAYER_TEST(the_first_in_the_chain_counts),
        LAYER_TEST(another_layers_are_left_to_it),
        LAYER_TEST(each_mistake_is_one_warning),
        LAYER_TEST(the_file_stands_between_the_variables_and_the_application),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
