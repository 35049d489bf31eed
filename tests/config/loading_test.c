/* Loading and planning under damaged files and a shortage of memory. */
#include "base/os.h"
#include "config/plan/plan.h"
#include "tests/unit.h"

#define RULE_FILE "loading_test.json"

static const char sample[] =
    "{\"format\": 1, \"rules\": [\n"
    " {\"id\": \"a\", \"why\": \"\\u00e9\\n\", \"passes\": [\"safe\"], \"skip\": [\"b\", "
    "\"amd-*\"],\n"
    "  \"match\": {\"device_id\": [\"0x1?\", {\"below\": 9}], \"stage\": \"vertex\",\n"
    "    \"driver_version\": {\"from\": \"1.2\"}, \"except\": {\"source\": \"[*]?*\"}}},\n"
    " {\"id\": \"b\", \"replace\": {\"0123456789abcdef\": \"a.spv\"}, \"wgsl\": {\"flip_y\": "
    "true},\n"
    "  \"polyfills\": [{\"instruction\": \"OpFNegate\", \"types\": \"f32\", \"wgsl\": \"fn\"}]},\n"
    " {\"id\": \"b\", \"enabled\": true}]}\n";

enum { SAMPLE_LINES = 7 };

static void plan_and_explain(const struct database *database)
{
    struct settings settings;
    struct selection selection;
    struct device device;
    struct text reasons = {.arena = &settings.arena};

    settings_init(&settings);
    device_init_offline(&device);
    struct plan *plan = plan_make(database, &settings, &device, NULL);
    assert_non_null(plan);
    plan_select(plan, &(struct shader){0x0123456789abcdef}, &selection);
    for (uint32_t i = 0; i < plan->rule_count; i++) {
        size_t earlier = reasons.length;

        plan_explain_rule(plan, &plan->rules[i], &reasons);
        assert_true(reasons.length > earlier);
    }
    plan_free(plan);
    settings_free(&settings);
}

/* Returns how many problems the text has. Each must be at one of its lines. */
static uint32_t load(const char *text, size_t size)
{
    struct database database = {0};

    os_remove(RULE_FILE);
    assert_int_equal(os_append_lines(RULE_FILE, text, size), 0);
    assert_true(database_add_path(&database, RULE_FILE));
    os_remove(RULE_FILE);
    VECTOR_FOR_EACH(struct problem, problem, &database.problems)
        assert_in_range(problem->place.line, 1, SAMPLE_LINES + 1);
    plan_and_explain(&database);

    uint32_t problems = database.problems.count;
    database_free(&database);
    return problems;
}

TEST(every_cut_file_is_one_problem)
{
    assert_int_equal(load(sample, strlen(sample)), 0);
    for (size_t size = 0; size < strlen(sample) - 1; size++)
        assert_int_equal(load(sample, size), 1);
}

TEST(a_damaged_byte_is_reported_at_a_line_of_the_file)
{
    static const char strangers[] = "\0\"\\{]:,0?\n\xC3";
    unsigned refused = 0;

    for (size_t at = 0; at < strlen(sample); at++) {
        for (size_t i = 0; i < sizeof strangers - 1; i++) {
            char damaged[sizeof sample];

            memcpy(damaged, sample, sizeof sample);
            damaged[at] = strangers[i];
            refused += load(damaged, strlen(sample)) > 0;
        }
    }
    assert_true(refused > strlen(sample));
}

TEST(a_lack_of_memory_is_a_failure_and_no_problem_of_the_file)
{
    struct database database = {.job.arena.cap = 1};

    assert_false(database_add_built_in(&database));
    assert_int_equal(database.problems.count, 0);
    database_free(&database);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cut_file_is_one_problem),
        cmocka_unit_test(a_damaged_byte_is_reported_at_a_line_of_the_file),
        cmocka_unit_test(a_lack_of_memory_is_a_failure_and_no_problem_of_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
