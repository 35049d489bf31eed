/* The manifest describes setting_table to vkconfig. */
#include "base/json.h"
#include "base/os.h"
#include "config/settings.h"
#include "tests/unit.h"

static struct arena arena;

static const struct json *first_setting(void)
{
    struct os_file file;

    assert_int_equal(os_read_file(&arena, MANIFEST, 1 << 13, &file), 0);
    const struct json *layer = json_member(json_parse_text(&arena, file.bytes), "layer");
    return json_first(json_member(layer, "features"), "settings");
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

TEST(it_has_each_row_of_the_table_and_no_other)
{
    const struct json *stated = first_setting();

    for (unsigned id = 0; id < SETTING_COUNT; id++, stated = stated->next) {
        const struct setting *setting = &setting_table[id];

        assert_non_null(stated);
        const char *type = json_string(stated, "type");
        assert_string_equal(json_string(stated, "key"), setting->key);
        assert_string_equal(or_empty(json_string(stated, "env")), or_empty(setting->variable));
        assert_string_equal(json_string(stated, "description"), setting->summary);
        assert_non_null(json_string(stated, "label"));
        assert_int_equal(strcmp(type, "BOOL") == 0, !setting->argument);
        assert_int_equal(text_after(type, "LOAD_") || text_after(type, "SAVE_"),
                         setting->is_path && !setting->separator);
    }
    assert_null(stated);
}

TEST(each_choice_is_a_good_value)
{
    enum setting_id id = 0;
    unsigned levels = 0;

    for (const struct json *stated = first_setting(); stated; stated = stated->next, id++) {
        JSON_FOR_EACH(choice, stated, "flags") {
            struct settings settings = {0};
            struct failure why;

            assert_true(settings_set(&settings, id, json_string(choice, "key"), &why));
            settings_free(&settings);
            levels += id == SETTING_LOG;
        }
    }
    assert_int_equal(levels, LOG_LEVEL_COUNT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_has_each_row_of_the_table_and_no_other),
        cmocka_unit_test(each_choice_is_a_good_value),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);

    arena_free(&arena);
    return failures;
}
