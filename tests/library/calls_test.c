#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */

#include "tests/library/samples.h"
#include "tests/unit.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MAIN "@compute @workgroup_size(1) fn main() {}"
#define TEXT(string) ((struct shadermend_text){"a.wgsl", string})
#define CONTEXT(...)                                                                               \
    (&(struct shadermend_context_options){sizeof(struct shadermend_context_options), __VA_ARGS__})

/* Each of these frees the result. `words` is a part of the log. */
static void expect_success(const struct shadermend_result *result, const char *words)
{
    if (!result->succeeded || (*words ? !strstr(result->log, words) : *result->log))
        fail_msg("%s", result->log);
    assert_true(!*words == !result->diagnostics);
    shadermend_result_free(result);
}

static void expect_error(const struct shadermend_result *result, const char *words)
{
    if (result->succeeded || !strstr(result->log, words))
        fail_msg("%s", result->log);
    assert_non_null(result->diagnostics);
    shadermend_result_free(result);
}

static void expect_no_context(const struct shadermend_context_options *options, const char *words)
{
    struct shadermend_context *context;

    expect_error(shadermend_context_create(options, &context), words);
    assert_null(context);
}

TEST(an_error_has_its_place_and_notes)
{
    static const char text[] = "\xEF\xBB\xBF"
                               "const twice = 1;\n/* ü */ const twice = 2;";
    const struct shadermend_result *result = shadermend_compile(NULL, TEXT(text), NULL);
    const struct shadermend_diagnostic *error = result->diagnostics;

    assert_null(result->words);
    assert_int_equal(error->severity, SHADERMEND_ERROR);
    assert_string_equal(error->file, "a.wgsl");
    assert_true(error->line == 2 && error->column == 15);
    assert_ptr_equal(text + error->start, strstr(text, "twice = 2"));
    assert_int_equal(error->end - error->start, strlen("twice"));
    assert_ptr_equal(text + error->notes->start, strstr(text, "twice = 1"));
    expect_error(result, "a.wgsl:2:15: error: ");
}

TEST(a_text_ends_at_its_size)
{
    struct shadermend_text text = {NULL, MAIN " rubbish", strlen(MAIN)};
    struct shadermend_text rules = {NULL, "{\"format\": 1, \"rules\": []} rubbish", 26};

    expect_success(shadermend_compile(NULL, text, NULL), "");
    expect_success(shadermend_compile(NULL, (struct shadermend_text){0}, NULL), "");
    expect_success(shadermend_context_create(CONTEXT(.rules = &rules, .rule_count = 1), NULL), "");
}

TEST(options_of_an_older_header)
{
    struct shadermend_compile_options options = {
        offsetof(struct shadermend_compile_options, entry_point), .entry_point = "absent"};
    struct shadermend_context_options context = {
        offsetof(struct shadermend_context_options, driver), "vulkan1.0", .driver = "rubbish"};

    expect_success(shadermend_compile(NULL, TEXT(MAIN), &options), "");
    expect_success(shadermend_context_create(&context, NULL), "");
    options.size = sizeof options;
    expect_error(shadermend_compile(NULL, TEXT(MAIN), &options), "absent");
}

TEST(options_with_a_size_of_no_header)
{
    static const size_t sizes[] = {0, sizeof(size_t) + 1, 1 << 20, SIZE_MAX};

    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        struct shadermend_compile_options options = {sizes[i], .entry_point = "main"};

        expect_error(shadermend_compile(NULL, TEXT(MAIN), &options), "`size`");
        expect_no_context(&(struct shadermend_context_options){sizes[i], "vulkan1.0"}, "`size`");
    }
}

TEST(options_of_a_newer_header)
{
    struct {
        struct shadermend_compile_options known;
        const char *newer;
    } options = {{sizeof options}};
    struct {
        struct shadermend_context_options known;
        const char *newer;
    } context = {{sizeof context}};

    expect_success(shadermend_compile(NULL, TEXT(MAIN), &options.known), "");
    expect_success(shadermend_context_create(&context.known, NULL), "");
    options.newer = context.newer = "set";
    expect_error(shadermend_compile(NULL, TEXT(MAIN), &options.known), shadermend_version());
    expect_no_context(&context.known, "newer");
}

TEST(wrong_options)
{
    struct shadermend_compile_options options = {sizeof options, .override_count = 1};

    expect_no_context(CONTEXT(.target = "vulkan1.2,shaderFlot16"), "\"shaderFloat16\"?");
    expect_no_context(CONTEXT(.driver = "driver=mesa_rdav"), "driver: ");
    expect_no_context(CONTEXT(.passes = "wrap-swich"), "wrap-switch");
    expect_no_context(CONTEXT(.rule_count = 1), "`rules`");
    expect_error(shadermend_compile(NULL, TEXT(MAIN), &options), "`overrides`");
    options.overrides = &(struct shadermend_override_value){NULL, 1};
    expect_error(shadermend_compile(NULL, TEXT(MAIN), &options), "no name");
}

TEST(a_broken_rule_has_its_line)
{
    struct shadermend_text rules = {
        "r.json", "{\"format\": 1, \"rules\": [\n{\"id\": \"r\", \"passes\": [\"none-such\"]}]}"};
    struct shadermend_context *context;
    const struct shadermend_result *result =
        shadermend_context_create(CONTEXT(.rules = &rules, .rule_count = 1), &context);

    assert_null(context);
    assert_string_equal(result->diagnostics->file, "r.json");
    assert_int_equal(result->diagnostics->line, 2);
    expect_error(result, "r.json:2: error: ");
}

TEST(what_would_be_logged_comes_back)
{
    struct shadermend_context *context;

    expect_success(shadermend_context_create(CONTEXT(.only = "typo"), NULL),
                   "warning: only: no rule");
    expect_success(shadermend_context_create(CONTEXT(.passes = "spirv-opt=-O"), &context),
                   "companion");
    const struct shadermend_result *result = shadermend_compile(context, TEXT(MAIN), NULL);
    assert_non_null(result->words);
    expect_error(result, "lacks a cure");
    shadermend_context_free(context);

    const struct shadermend_text rules = {
        NULL, "{\"format\": 1, \"rules\": [{\"id\": \"bad\", \"polyfills\": "
              "[{\"instruction\": \"OpFNegate\", \"wgsl\": \"rubbish\"}]}]}"};
    expect_success(shadermend_context_create(CONTEXT(.rules = &rules, .rule_count = 1), &context),
                   "");
    expect_error(shadermend_compile(context, sample_shader, &sample_options),
                 "warning: sample.wgsl: the OpFNegate of bad failed");
    shadermend_context_free(context);
}

static unsigned count_opcode(const struct shadermend_result *result, uint32_t opcode)
{
    unsigned count = 0;

    for (size_t i = 5; i < result->size / sizeof *result->words; i += result->words[i] >> 16)
        count += (result->words[i] & 0xFFFF) == opcode;
    return count;
}

TEST(it_mends_for_the_stated_driver_alone)
{
    enum { OP_F_NEGATE = 127, OP_FUNCTION_CALL = 57 };
    struct shadermend_context *context;

    setenv("SHADERMEND_PASSES", "float-negate-bits", 1);
    const struct shadermend_result *plain =
        shadermend_compile(NULL, sample_shader, &sample_options);
    const struct shadermend_result *same = shadermend_mend(NULL, plain->words, plain->size);
    assert_int_equal(count_opcode(plain, OP_F_NEGATE), 1);
    assert_true(same_words(same, plain));

    expect_success(shadermend_context_create(&sample_context, &context), "no-such-rule");
    const struct shadermend_result *mended = shadermend_mend(context, plain->words, plain->size);
    assert_int_equal(count_opcode(mended, OP_F_NEGATE), 0);
    assert_int_equal(count_opcode(mended, OP_FUNCTION_CALL),
                     count_opcode(plain, OP_FUNCTION_CALL) + 1);

    expect_error(shadermend_mend(context, plain->words, plain->size - 4), "error: ");
    expect_error(shadermend_mend(context, NULL, 100), "error: ");
    shadermend_context_free(context);
    expect_success(plain, "warning: ");
    expect_success(same, "");
    expect_success(mended, "");
}

TEST(the_floating_point_mode_is_neither_used_nor_changed)
{
    static const char text[] = "@fragment fn main() -> @location(0) f32 { return 1f / 3f + 0.7; }";
    const struct shadermend_result *usual = shadermend_compile(NULL, TEXT(text), NULL);

    fesetround(FE_DOWNWARD);
    feclearexcept(FE_ALL_EXCEPT);
    const struct shadermend_result *downward = shadermend_compile(NULL, TEXT(text), NULL);
    assert_true(fegetround() == FE_DOWNWARD && !fetestexcept(FE_ALL_EXCEPT));
    fesetround(FE_TONEAREST);
    assert_true(same_words(usual, downward));
    expect_success(usual, "");
    expect_success(downward, "");
}

TEST(reflection_alone_gives_no_words)
{
    const struct shadermend_result *result = shadermend_reflect(NULL, sample_shader, NULL);

    assert_true(result->succeeded);
    assert_non_null(result->reflection);
    assert_null(result->words);
    assert_int_equal(result->size, 0);
    shadermend_result_free(result);
}

TEST(it_prints_nothing)
{
    FILE *caught = tmpfile();
    int earlier = dup(STDERR_FILENO);
    struct shadermend_context *context;

    dup2(fileno(caught), STDERR_FILENO);
    shadermend_result_free(
        shadermend_context_create(CONTEXT(.passes = "spirv-opt=-O", .skip = "typo"), &context));
    shadermend_result_free(shadermend_compile(context, sample_shader, &sample_options));
    shadermend_result_free(shadermend_compile(context, TEXT("rubbish"), NULL));
    shadermend_context_free(context);
    dup2(earlier, STDERR_FILENO);
    close(earlier);
    assert_int_equal(lseek(fileno(caught), 0, SEEK_END), 0);
    fclose(caught);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_has_its_place_and_notes),
        cmocka_unit_test(a_text_ends_at_its_size),
        cmocka_unit_test(options_of_an_older_header),
        cmocka_unit_test(options_with_a_size_of_no_header),
        cmocka_unit_test(options_of_a_newer_header),
        cmocka_unit_test(wrong_options),
        cmocka_unit_test(a_broken_rule_has_its_line),
        cmocka_unit_test(what_would_be_logged_comes_back),
        cmocka_unit_test(it_mends_for_the_stated_driver_alone),
        cmocka_unit_test(the_floating_point_mode_is_neither_used_nor_changed),
        cmocka_unit_test(reflection_alone_gives_no_words),
        cmocka_unit_test(it_prints_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
