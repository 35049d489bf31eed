/* reproduce.c, built as its heading says and then run. */
#include "audit/device/reproducer.h"
#include "tests/audit/device/examples.h"
#include "tests/audit/device/failing_driver.h"
#include "tests/support/support.h"
#include "tests/unit.h"

#include <math.h>
#include <string.h>

static struct arena arena;
static struct example example;
static const char *source, *program;

static struct os_ending run(const char *const *arguments, const struct os_assignment *environment)
{
    struct os_command command = {arguments, environment, OS_STREAM_CAPTURE, OS_STREAM_CAPTURE};
    struct os_ending ending;

    assert_int_equal(os_run(&arena, &command, &ending), 0);
    assert_int_equal(ending.kind, OS_EXITED);
    assert_string_equal(ending.error.bytes, "");
    return ending;
}

static const char *build(const char *description, const char *flag)
{
    struct text text = {&arena};

    reproducer_write(&text, &example.workload, example.checks, example.check_count, description,
                     description);
    assert_int_equal(os_write_file(source, text.bytes, text.length), 0);
    const char *arguments[] = {"cc",    "-Wall",    "-Wextra", source, "-o",
                               program, "-lvulkan", "-lm",     flag,   NULL};
    assert_int_equal(run(arguments, NULL).code, 0);
    return text.bytes;
}

static void assert_ends_with(const char *argument, struct os_assignment variable, int status,
                             const char *output)
{
    struct os_ending ending =
        run((const char *[]){program, argument, NULL}, (struct os_assignment[]){variable, {0}});

    if (ending.code != status || !strstr(ending.output.bytes, output))
        fail_msg("expected %d with '%s', got %d with '%s'", status, output, ending.code,
                 ending.output.bytes);
}

static const struct os_assignment plain, validated = {"VK_INSTANCE_LAYERS", TEST_VALIDATION_LAYER},
                                         failing = {"LD_PRELOAD", FAILING_DRIVER};

TEST(every_example_passes_on_a_sound_driver)
{
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        examples[i](&example);
        build(NULL, NULL);
        assert_ends_with(NULL, validated, 0,
                         test_format(&arena, "\n0 of %u checks fail", example.check_count));
    }
    assert_ends_with("9", plain, 2, "Cannot run");
}

TEST(a_failed_check_shows_what_is_allowed_and_what_is_observed)
{
    example_twice(&example, 0x1fe00000);
    example.checks[1] = (struct workload_check){0, 4, .bits = 0x7, .mask = 0xff};
    example.checks[2] = (struct workload_check){0, 4, true, -INFINITY, 1.25};
    example.check_count = 3;
    build(NULL, NULL);
    assert_ends_with(
        NULL, plain, 1,
        "allowed 0x00000007 under the mask 0x000000ff, observed 0x3fc00000\n"
        "FAULT: at byte 0 of the data, allowed -inf to 1.25, observed 1.5 (0x3fc00000)\n"
        "2 of 3 checks fail");
}

TEST(a_driver_that_fails_is_faulty)
{
    static const struct {
        enum driver_failure failure;
        const char *output, *flag;
    } rows[] = {
        {REJECTS, "FAULT: vkCreateShaderModule"},
        {CRASHES_COMPILING, "FAULT: the driver crashes"},
        {EXITS_COMPILING, "FAULT: the driver ends the process"},
        {SLEEPS_RUNNING, "FAULT: the driver hangs", "-DHANG_SECONDS=1"},
    };

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        example_twice(&example, 1);
        example.code[GENERATOR_WORD] = rows[i].failure;
        example.check_count = 0;
        build(NULL, rows[i].flag);
        assert_ends_with(NULL, failing, 1, rows[i].output);
    }
}

TEST(names_and_descriptions_stay_text)
{
    static const char name[] = "\"?\\\n";

    example_twice(&example, 1);
    /* "main" and this name both take two words. */
    for (uint32_t *word = example.code; word < example.code + 32; word++) {
        if (!memcmp(word, "main", 4))
            memcpy(word, name, 4);
    }
    example.workload.entry_point = name;
    const char *text =
        build("one */ two /* three *\\\n/ four *?\?/\n/ five *\r/ \xe2\x80\xae \xff *", "-std=c11");
    assert_non_null(strstr(text, " * one * / two / * three"));
    assert_ends_with(NULL, plain, 0, "0 of 1 checks fail");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_example_passes_on_a_sound_driver),
        cmocka_unit_test(a_failed_check_shows_what_is_allowed_and_what_is_observed),
        cmocka_unit_test(a_driver_that_fails_is_faulty),
        cmocka_unit_test(names_and_descriptions_stay_text),
    };

    /* tests/support/on-stack makes the home folder, and removes it. */
    source = test_format(&arena, "%s/reproduce.c", os_variable("HOME"));
    program = test_format(&arena, "%s/reproduce", os_variable("HOME"));
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
