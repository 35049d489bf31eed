/* Trials in process, and the cures that are worth one. */
#include "cli/common/cures.h"
#include "cli/common/trial.h"
#include "cli/frame/command.h"
#include "ir/analysis/contents.h"
#include "tests/unit.h"

#include "trial.comp.h"

#include <inttypes.h>

static const struct code shader = {trial_comp, sizeof trial_comp};

static struct arena arena;
static struct settings settings;
static struct database database;
static struct plan *plan;

static int make_plan(void **state)
{
    (void)state;
    settings_init(&settings);
    settings.values[SETTING_AS_DRIVER] = "driver=mesa_llvmpipe,version=22.3.6";
    database = (struct database){0};
    database_add_text(&database, "base",
                      "{\"rules\": [{\"id\": \"base\", \"passes\": \"float-negate-bits\"}]}");
    plan = plan_make(&database, &settings, NULL, NULL);
    return !plan || database.problems.count;
}

static int free_plan(void **state)
{
    (void)state;
    plan_free(plan);
    database_free(&database);
    settings_free(&settings);
    arena_free(&arena);
    return 0;
}

static struct trial trial_of(const char *item)
{
    return (struct trial){.names = strings_of(&arena, item)};
}

static struct trial_result try(struct trial trial)
{
    return trial_mend(plan, &trial, (struct mend_input){.code = shader}, &arena);
}

static bool holds(struct code code, ir_op op)
{
    struct ir_contents contents;

    ir_contents_gather(&contents, code.words, code.size);
    return ir_contents_has_op(&contents, op);
}

TEST(the_cures_are_those_that_change_the_shader)
{
    struct strings cures = cures_for(&arena, shader);

    assert_true(strings_has(cures, "float-negate-bits"));
    assert_true(strings_has(cures, "no-contraction"));
    assert_false(strings_has(cures, "float-abs-bits"));
    assert_false(strings_has(cures, "opaque"));
}

TEST(a_trial_comes_on_top_of_the_plan)
{
    struct trial_result result = try(trial_of("expand=GLSL.std.450.FMax"));

    assert_null(result.why);
    assert_true(result.has_changed);
    assert_false(holds(result.code, IR_GLSL(FMax)));
    assert_false(holds(result.code, IR_OP(FNegate)));
    assert_int_equal(database.rules.count, 1);
}

TEST(the_plans_own_changes_are_not_the_trials)
{
    struct trial_result result = try(trial_of("float-abs-bits"));

    assert_false(result.has_changed);
    assert_false(holds(result.code, IR_OP(FNegate)));
}

TEST(only_lets_the_trial_through)
{
    settings.values[SETTING_ONLY] = "none";
    struct trial_result result = try(trial_of("opaque=OpFNegate"));

    assert_true(result.has_changed);
    assert_true(holds(result.code, IR_OP(FNegate)));
}

TEST(a_trial_may_skip)
{
    struct trial trial = trial_of("base");

    trial.skips = true;
    assert_ptr_equal(try(trial).code.words, shader.words);
}

TEST(its_match_is_judged)
{
    struct trial trial = trial_of("opaque=GLSL.std.450.FMax");
    struct device other = plan->device;

    trial.shaders = strings_of(
        &arena, cli_format(&arena, "%016" PRIx64, hash_bytes(shader.words, shader.size)));
    trial.keys = match_keys_of_driver(&arena, &plan->device);
    assert_true(try(trial).has_changed);

    other.version.fields[0]++;
    trial.keys = match_keys_of_driver(&arena, &other);
    assert_null(try(trial).why);
    assert_false(try(trial).has_changed);
}

TEST(a_faulty_rule_says_why)
{
    struct trial_result result = try(trial_of("opaque=%20"));

    assert_non_null(strstr(result.why, "add \"shader\""));
    assert_ptr_equal(result.code.words, shader.words);
}

TEST(a_file_of_several_trials_can_be_read)
{
    const struct named_trial trials[] = {
        {trial_of("expand=OpFNegate"), "first", "It says \"why\"."},
        {trial_of("expand=OpFSub"), "second", "\\"},
    };

    assert_true(database_add_text(&database, "fix.json", trials_file(&arena, trials, 2)));
    assert_int_equal(database.problems.count, 0);
    assert_string_equal(database_find(&database, "first")->why, trials[0].why);
    assert_string_equal(database_find(&database, "second")->why, trials[1].why);
}

#define WITH_PLAN(test) cmocka_unit_test_setup_teardown(test, make_plan, free_plan)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_PLAN(the_cures_are_those_that_change_the_shader),
        WITH_PLAN(a_trial_comes_on_top_of_the_plan),
        WITH_PLAN(the_plans_own_changes_are_not_the_trials),
        WITH_PLAN(only_lets_the_trial_through),
        WITH_PLAN(a_trial_may_skip),
        WITH_PLAN(its_match_is_judged),
        WITH_PLAN(a_faulty_rule_says_why),
        WITH_PLAN(a_file_of_several_trials_can_be_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
