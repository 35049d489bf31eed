/* The cases in shaders/, whose format common.glsl gives. Each must have its report, and the same
 * outputs as without the watch. */
#include "tests/watch/watching.h"

#include "base/float_bits.h"

#include <math.h>

enum { FILE_LIMIT = 8, CASE_LIMIT = 32 };

struct test_case {
    struct code code;
    uint32_t line, reported_line;
    char *expected;
    struct outputs unwatched;
};

static uint32_t line_of(const char *source, const char *place)
{
    uint32_t line = 1;

    assert_non_null(place);
    while (source < place)
        line += *source++ == '\n';
    return line;
}

static unsigned read_cases(struct case_file file, struct test_case *cases)
{
    const char *path = test_format(&test_arena, SOURCE_FOLDER "/%s", file.source);
    const char *source = test_read_file(&test_arena, path).bytes;
    unsigned count = 0;

    for (const char *at = source; (at = strstr(at + 1, " CASE ")); count++) {
        const char *comment = strstr(at, "// ") + 3;
        uint32_t line = line_of(source, at), reported_line = line;

        if (!strncmp(comment, "in ", 3)) {
            int length = (int)strcspn(comment + 3, ":");
            const char *name = test_format(&test_arena, " %.*s(", length, comment + 3);

            reported_line = line_of(source, strstr(source, name));
            comment = strchr(comment, ':') + 2;
        }
        assert_in_range(count, 0, CASE_LIMIT - 1);
        cases[count] = (struct test_case){
            watched_module(file.module ? file.module : file.source, line), line, reported_line,
            test_format(&test_arena, "%.*s", (int)strcspn(comment, "\n"), comment)};
    }
    assert_int_not_equal(count, 0);
    return count;
}

static struct outputs run_case(struct case_file file, const struct test_case *test)
{
    return file.stage == VK_SHADER_STAGE_COMPUTE_BIT
               ? dispatch_case(test->code, test->line)
               : draw_case(file.stage, test->code, test->line);
}

static void check_case(struct case_file file, const struct test_case *test)
{
    struct outputs watched = run_case(file, test);
    char *rest = strchr(test->expected, ' ');

    for (size_t i = 0; i < COUNT_OF(watched.values); i++) {
        float now = watched.values[i], before = test->unwatched.values[i];

        if (!(isnan(now) && isnan(before)) && float_to_bits(now, 32) != float_to_bits(before, 32))
            fail_msg("%s:%u: output %zu is %a, not %a", file.source, test->line, i, now, before);
    }
    if (!strcmp(test->expected, "nothing")) {
        assert_string_equal(new_log_text(), "");
        return;
    }
    *rest++ = '\0';
    assert_report(new_log_text(), test->code, test->expected,
                  test_format(&test_arena, "(%s:%u) %s", file.source, test->reported_line, rest));
}

static void check_files(const struct case_file *files, size_t file_count)
{
    static struct test_case cases[FILE_LIMIT][CASE_LIMIT];
    unsigned counts[FILE_LIMIT];

    assert_in_range(file_count, 1, FILE_LIMIT);
    set_variable("SHADERMEND_WATCH", NULL);
    open_on_driver(NULL);
    for (size_t f = 0; f < file_count; f++) {
        counts[f] = read_cases(files[f], cases[f]);
        for (unsigned i = 0; i < counts[f]; i++)
            cases[f][i].unwatched = run_case(files[f], &cases[f][i]);
    }
    close_runner();
    assert_string_equal(new_log_text(), "");

    set_variable("SHADERMEND_WATCH", "nan");
    open_on_driver(NULL);
    for (size_t f = 0; f < file_count; f++) {
        for (unsigned i = 0; i < counts[f]; i++)
            check_case(files[f], &cases[f][i]);
    }
}

TEST(compute_shaders)
{
    static const struct case_file files[] = {
        {"operations.comp", VK_SHADER_STAGE_COMPUTE_BIT},
        {"widths.comp", VK_SHADER_STAGE_COMPUTE_BIT},
        {"stored.comp", VK_SHADER_STAGE_COMPUTE_BIT},
        {"flow.comp", VK_SHADER_STAGE_COMPUTE_BIT},
        {"addresses.comp", VK_SHADER_STAGE_COMPUTE_BIT},
        {"root.comp", VK_SHADER_STAGE_COMPUTE_BIT, "debug-info.comp"},
    };
    check_files(files, COUNT_OF(files));
}

TEST(graphics_stages)
{
    check_files(stage_files, COUNT_OF(stage_files));
}

TEST(a_discard_that_demotes)
{
    set_variable("SHADERMEND_PASSES", "kill-to-demote");
    check_files(&(struct case_file){"stage.frag", VK_SHADER_STAGE_FRAGMENT_BIT}, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WATCH_TEST(compute_shaders),
        WATCH_TEST(graphics_stages),
        WATCH_TEST(a_discard_that_demotes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
