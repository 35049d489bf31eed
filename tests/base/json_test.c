#include "base/json.h"
#include "tests/unit.h"

static void assert_written(struct json_writer *json, enum json_layout layout, const char *expected)
{
    struct text text = {.arena = json->arena};

    json_finish(json, layout, &text);
    assert_false(text.failed);
    assert_string_equal(text.bytes, expected);
}

static void put_sample(struct json_writer *json)
{
    json_open_object(json, NULL);
    json_put_number(json, "most", UINT64_MAX);
    json_put_strings(json, "words", (const char *[]){"a, b: {c}", NULL}, 2);
    json_open_list(json, "objects");
    json_open_object(json, NULL);
    json_put_bool(json, "on", true);
    json_put_format(json, "id", "0x%04x", 0x10de);
    json_close(json);
    json_open_object(json, NULL);
    json_close(json);
}

TEST(both_layouts_keep_order_and_values_and_a_copy_is_the_same)
{
    const char *line = "{\"most\": 18446744073709551615, \"words\": [\"a, b: {c}\", null], "
                       "\"objects\": [{\"on\": true, \"id\": \"0x10de\"}, {}]}\n";
    struct arena arena = {0};
    struct json_writer json = {&arena};

    put_sample(&json);
    assert_written(&json, JSON_ONE_LINE, line);
    json_put_copy(&json, json_parse_text(&arena, line));
    assert_written(&json, JSON_INDENTED,
                   "{\n"
                   "  \"most\": 18446744073709551615,\n"
                   "  \"words\": [\"a, b: {c}\", null],\n"
                   "  \"objects\": [\n"
                   "    {\n"
                   "      \"on\": true,\n"
                   "      \"id\": \"0x10de\"\n"
                   "    },\n"
                   "    {}\n"
                   "  ]\n"
                   "}\n");
    arena_free(&arena);
}

TEST(any_bytes_give_valid_and_printable_json)
{
    static const char *const cases[][2] = {
        {"\"\\", "\"\\\"\\\\\"\n"},
        {"\n\x1b[2J\x7f", "\"\\n\\u001b[2J\\u007f\"\n"},
        {"\xc3\xa9\xf0\x9f\x98\x80", "\"\xc3\xa9\xf0\x9f\x98\x80\"\n"},
        {"\xc2\x9b\xe2\x80\xa8", "\"\\u009b\\u2028\"\n"},
        {"\xff-\xc3\"\xe2\x80", "\"\\ufffd-\\ufffd\\\"\\ufffd\\ufffd\"\n"},
        {"\xed\xa0\x80", "\"\\ufffd\\ufffd\\ufffd\"\n"}, /* a surrogate */
    };
    struct arena arena = {0};
    struct json_writer json = {&arena};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_put_string(&json, NULL, cases[i][0]);
        assert_written(&json, JSON_ONE_LINE, cases[i][1]);
    }
    arena_free(&arena);
}

TEST(a_long_text_is_whole)
{
    struct arena arena = {0};
    struct json_writer json = {&arena};
    struct text expected = {.arena = &arena};

    text_format(&expected, "\"%100000d\"\n", 1);
    json_put_format(&json, NULL, "%100000d", 1);
    assert_written(&json, JSON_ONE_LINE, expected.bytes);
    arena_free(&arena);
}

TEST(a_failure_shows_at_the_end)
{
    struct arena arena = {0}, full = {.cap = 1};
    struct json_writer json = {&full};
    struct text text = {.arena = &arena};

    put_sample(&json);
    json_finish(&json, JSON_ONE_LINE, &text);
    assert_true(text.failed);

    json.arena = &arena;
    text.failed = false;
    for (int i = 0; i <= JSON_DEPTH_LIMIT; i++)
        json_open_list(&json, NULL);
    json_finish(&json, JSON_ONE_LINE, &text);
    assert_true(text.failed);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_layouts_keep_order_and_values_and_a_copy_is_the_same),
        cmocka_unit_test(any_bytes_give_valid_and_printable_json),
        cmocka_unit_test(a_long_text_is_whole),
        cmocka_unit_test(a_failure_shows_at_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
