/* The form of messages, and text as people save it. */
#include "tests/unit.h"
#include "tests/wgsl/support/checked.h"

/* `text` is a literal, which may hold a NUL. */
#define EXPECT(text, messages) expect(text, sizeof(text) - 1, messages)

static void expect(const char *text, size_t size, const char *messages)
{
    struct checked checked;

    check_source(&checked, &(struct wgsl_source){"a.wgsl", text, size}, NULL);
    assert_string_equal(messages_of(&checked), messages);
    assert_int_equal(checked.outcome == REJECTED, strstr(messages, "error: ") != NULL);
    job_free(&checked.job);
}

/* TensorFlow.js writes this for the transpose of an integer tensor. */
TEST(an_argument_of_another_concrete_type_is_refused_with_a_hint)
{
    EXPECT("fn setOutputAtIndex(flatIndex: i32, value: f32) {}\n"
           "fn main(a: array<i32, 4>) {\n"
           "  setOutputAtIndex(0, a[1]);\n"
           "}\n",
           "a.wgsl:3:23: error: argument 2 of 'setOutputAtIndex' must be 'f32', but is 'i32'; "
           "WGSL does not convert it implicitly, so write f32(...)\n"
           "      setOutputAtIndex(0, a[1]);\n"
           "                          ^^^^\n"
           "a.wgsl:1:37: note: 'value' is declared here\n"
           "    fn setOutputAtIndex(flatIndex: i32, value: f32) {}\n"
           "                                        ^^^^^\n");
}

TEST(f16_says_how_to_enable_it)
{
    EXPECT("alias A = vec2<f16>;", "a.wgsl:1:16: error: 'f16' needs the f16 extension; add 'enable "
                                   "f16;' at the top of the module\n"
                                   "    alias A = vec2<f16>;\n"
                                   "                   ^^^\n");
    EXPECT("const a = 1 + 2.5h;", "a.wgsl:1:15: error: '2.5h' needs the f16 extension; add 'enable "
                                  "f16;' at the top of the module\n"
                                  "    const a = 1 + 2.5h;\n"
                                  "                  ^^^^\n");
}

TEST(a_failed_overload_lists_its_candidates)
{
    EXPECT("const a = mix(1f, 2u, 3);",
           "a.wgsl:1:19: error: argument 2 of 'mix' must be 'f32', but is 'u32'; WGSL does not "
           "convert it implicitly, so write f32(...)\n"
           "    const a = mix(1f, 2u, 3);\n"
           "                      ^^\n"
           "the candidates are:\n"
           "    mix(T, T, T); T is S or vecN<S>; S is f32|f16\n"
           "    mix(vecN<S>, vecN<S>, S); S is f32|f16\n");
}

TEST(the_candidates_for_a_texture_are_spelt_as_in_wgsl)
{
    EXPECT("fn f(t: texture_2d<f32>, s: sampler) {\n_ = textureSample(t, s, vec3f());\n}",
           "a.wgsl:2:25: error: argument 3 of 'textureSample' must be 'vec2<f32>', but is "
           "'vec3<f32>'\n"
           "    _ = textureSample(t, s, vec3f());\n"
           "                            ^^^^^^^\n"
           "the candidates are:\n"
           "    textureSample(texture_2d<f32>, sampler, coords: vec2<f32>)\n"
           "    textureSample(texture_2d<f32>, sampler, coords: vec2<f32>, offset: vec2<i32>)\n");
}

/* A case file cannot hold a `#`. */
TEST(what_a_preprocessor_would_declare_is_no_further_error)
{
    EXPECT(
        "#import a::{\n b,\n c\n}\nenable f16;\n#define PI 3.14\nconst x = b(c, PI, 1h);",
        "a.wgsl:1:1: error: WGSL has no preprocessor, so '#import' has no meaning; it belongs to "
        "naga_oil, which Bevy runs before wgpu; it is an extension outside the WGSL standard\n"
        "    #import a::{\n"
        "    ^^^^^^^\n"
        "a.wgsl:6:1: error: WGSL has no preprocessor, so '#define' has no meaning; write a "
        "'const', an 'override' or a function\n"
        "    #define PI 3.14\n"
        "    ^^^^^^^\n");
    EXPECT("#ifdef A\nconst a = 1;\n#else\nconst a = 2;\n#endif",
           "a.wgsl:1:1: error: WGSL has no preprocessor, so '#ifdef' has no meaning; write an 'if' "
           "on a 'const' or an 'override'\n"
           "    #ifdef A\n"
           "    ^^^^^^\n");
}

TEST(the_first_error_in_the_source_fails_the_job)
{
    static const char text[] = "const a = b + missing;\nconst b = 1;\nconst c = ;";
    struct checked checked;

    check_source(&checked, &(struct wgsl_source){"a", text, strlen(text)}, NULL);
    assert_ptr_equal(checked.diagnostics.error, checked.diagnostics.first);
    assert_non_null(strstr(checked.job.failure.message, "a:1:15: error: "));
    assert_int_equal(checked.job.failure.kind, FAILURE_MALFORMED);
    assert_int_equal(checked.diagnostics.last->location.line, 3);
    job_free(&checked.job);
}

TEST(a_byte_order_mark_and_crlf_change_nothing)
{
    EXPECT("\xEF\xBB\xBF// one\r\nconst a = 1;\r\n", "");
    EXPECT("\xEF\xBB\xBF$", "a.wgsl:1:1: error: '$' has no meaning in WGSL\n    $\n    ^\n");
    EXPECT("\r\n\r\n$\r\n", "a.wgsl:3:1: error: '$' has no meaning in WGSL\n    $\n    ^\n");
}

TEST(every_line_break_ends_a_comment_and_counts)
{
    EXPECT("//\r//\v//\f//\xC2\x85//\xE2\x80\xA8//\xE2\x80\xA9// \xE2\x80\xA6 \xC2\xA0\n$",
           "a.wgsl:8:1: error: '$' has no meaning in WGSL\n    $\n    ^\n");
}

TEST(columns_count_characters)
{
    EXPECT("const\t\xCE\xB4 = \xCE\xB5;",
           "a.wgsl:1:11: error: expected a value, but '\xCE\xB5' is not declared\n"
           "    const \xCE\xB4 = \xCE\xB5;\n"
           "              ^\n");
}

TEST(other_encodings_are_named)
{
    EXPECT("// caf\xE9\n", "a.wgsl:1:7: error: invalid UTF-8 (byte 0xE9); save the text as UTF-8\n"
                           "    // caf?\n"
                           "          ^\n");
    EXPECT("\xFF\xFE/\0/\0", "a.wgsl: error: the text is UTF-16; save it as UTF-8\n");
    EXPECT("//\0", "a.wgsl:1:3: error: WGSL cannot hold a NUL character\n    //?\n      ^\n");
}

TEST(overlong_surrogate_and_cut_sequences_are_invalid)
{
    static const char *const comments[] = {"//\xC0\x80", "//\xED\xA0\x80", "//\xF4\x90\x80\x80",
                                           "//\xE2\x80", "//\x80"};

    for (size_t i = 0; i < COUNT_OF(comments); i++) {
        struct checked checked;

        check_source(&checked, &(struct wgsl_source){"a", comments[i], strlen(comments[i])}, NULL);
        assert_non_null(strstr(checked.job.failure.message, "a:1:3: error: invalid UTF-8"));
        job_free(&checked.job);
    }
}

TEST(a_quoted_line_cannot_steer_the_terminal)
{
    EXPECT("$ // \x1B[2J", "a.wgsl:1:1: error: '$' has no meaning in WGSL\n    $ // ?[2J\n    ^\n");
}

TEST(a_diagnostic_is_data)
{
    static const char text[] = "const a = 1;\nconst a = 2;";
    struct checked checked;

    check_source(&checked, &(struct wgsl_source){"a.wgsl", text, strlen(text)}, NULL);
    const struct wgsl_diagnostic *error = checked.diagnostics.error;
    assert_ptr_equal(error, checked.diagnostics.first);
    assert_int_equal(error->severity, WGSL_ERROR);
    assert_int_equal(error->location.span.start, strrchr(text, 'a') - text);
    assert_int_equal(error->location.span.end, error->location.span.start + 1);
    assert_int_equal(error->location.line, 2);
    assert_int_equal(error->location.column, 7);
    assert_int_equal(error->notes->location.line, 1);
    job_free(&checked.job);
}

TEST(a_long_line_is_cut_around_the_place)
{
    char text[10000];
    struct checked checked;

    memset(text, ';', sizeof text);
    text[5000] = '$';
    check_source(&checked, &(struct wgsl_source){"a", text, sizeof text}, NULL);
    const char *line = strchr(messages_of(&checked), '\n') + 1;
    const char *underline = strchr(line, '\n') + 1;
    assert_non_null(strstr(checked.job.failure.message, "a:1:5001:"));
    assert_true(underline - line < 200);
    assert_int_equal(line[strcspn(underline, "^")], '$');
    job_free(&checked.job);
}

TEST(a_missing_semicolon_is_shown_where_it_belongs)
{
    EXPECT("const a = 1\n\nconst b = 2;",
           "a.wgsl:1:12: error: expected ';', but found the keyword 'const'\n"
           "    const a = 1\n"
           "               ^\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_argument_of_another_concrete_type_is_refused_with_a_hint),
        cmocka_unit_test(f16_says_how_to_enable_it),
        cmocka_unit_test(a_failed_overload_lists_its_candidates),
        cmocka_unit_test(the_candidates_for_a_texture_are_spelt_as_in_wgsl),
        cmocka_unit_test(what_a_preprocessor_would_declare_is_no_further_error),
        cmocka_unit_test(the_first_error_in_the_source_fails_the_job),
        cmocka_unit_test(a_byte_order_mark_and_crlf_change_nothing),
        cmocka_unit_test(every_line_break_ends_a_comment_and_counts),
        cmocka_unit_test(columns_count_characters),
        cmocka_unit_test(other_encodings_are_named),
        cmocka_unit_test(overlong_surrogate_and_cut_sequences_are_invalid),
        cmocka_unit_test(a_quoted_line_cannot_steer_the_terminal),
        cmocka_unit_test(a_diagnostic_is_data),
        cmocka_unit_test(a_long_line_is_cut_around_the_place),
        cmocka_unit_test(a_missing_semicolon_is_shown_where_it_belongs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
