#include "tests/unit.h"

#include "base/os.h"

#include <signal.h>

static struct arena arena;

static struct os_ending run_script(const char *script, unsigned timeout_milliseconds)
{
    const struct os_command command = {
        .arguments = (const char *[]){"sh", "-c", script, NULL},
        .environment = (struct os_assignment[]){{"ADDED", "a b"}, {"REMOVED", NULL}, {0}},
        .output = OS_STREAM_CAPTURE,
        .error = OS_STREAM_CAPTURE,
        .timeout_milliseconds = timeout_milliseconds,
    };
    struct os_ending ending;

    assert_int_equal(os_run(&arena, &command, &ending), 0);
    return ending;
}

TEST(a_child_has_its_own_variables_status_and_streams)
{
    os_set_variable("REMOVED", "ours");
    struct os_ending ending = run_script("echo $ADDED $REMOVED; cat; echo error >&2; exit 3", 0);

    assert_int_equal(ending.kind, OS_EXITED);
    assert_int_equal(ending.code, 3);
    assert_string_equal(ending.output.bytes, "a b\n");
    assert_string_equal(ending.error.bytes, "error\n");
    assert_string_equal(os_variable("REMOVED"), "ours");
}

TEST(output_may_be_larger_than_a_pipe)
{
    assert_int_equal(run_script("head -c 1000000 /dev/zero", 0).output.size, 1000000);
}

TEST(a_signal_is_told_from_an_exit)
{
    struct os_ending ending = run_script("kill -KILL $$", 0);

    assert_int_equal(ending.kind, OS_SIGNALLED);
    assert_int_equal(ending.code, SIGKILL);
}

TEST(a_missing_program_is_an_error)
{
    const struct os_command command = {.arguments = (const char *[]){"./no such program", NULL}};
    struct os_ending ending;

    assert_int_equal(os_run(&arena, &command, &ending), OS_MISSING);
}

/* The lock is free only once the grandchild, which inherits it, is dead. */
TEST(a_timeout_kills_the_whole_group)
{
    assert_int_equal(run_script("flock process_test.lock sleep 100; :", 300).kind, OS_TIMED_OUT);
    assert_int_equal(run_script("flock -w 30 process_test.lock rm process_test.lock", 0).code, 0);
}

/* It comes last, because an interrupt is never forgotten. */
TEST(an_interrupt_ends_the_child_and_not_us)
{
    os_catch_interrupts();
    assert_int_equal(run_script("kill -TERM $PPID; sleep 100", 0).kind, OS_INTERRUPTED);
    assert_true(os_interrupted());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_has_its_own_variables_status_and_streams),
        cmocka_unit_test(output_may_be_larger_than_a_pipe),
        cmocka_unit_test(a_signal_is_told_from_an_exit),
        cmocka_unit_test(a_missing_program_is_an_error),
        cmocka_unit_test(a_timeout_kills_the_whole_group),
        cmocka_unit_test(an_interrupt_ends_the_child_and_not_us),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);

    arena_free(&arena);
    return failures;
}
