/* features_test FOLDER: every pass meets the types and features that are newer than it.
 *
 * The cases under FOLDER, and a case for each trigger in the registry, get each feature brought in.
 * What the validator then accepts goes through each pass alone and through `safe`, twice.
 *
 * Every result must be valid, and only a whole-module pass may give up. A feature also fails if
 * fewer modules are valid than its floor. A new feature is a row in features.c. */
#include "tests/passes/features/feature.h"

#include "passes/generic/forms.h"
#include "tests/support/judge.h"
#include "tests/support/pass_check.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

struct variant {
    const char *name;
    struct pass_list list;
    bool keeps_meaning;
};

struct tally {
    unsigned valid, changed, executed, failed;
    bool is_executable;
};

struct session {
    const char *folder;
    struct runner runner;
    VECTOR(struct variant) variants;
    struct tally *tallies; /* by feature */
};

/* One case with one feature. */
struct trial {
    struct session *session;
    const char *name, *text;
    const struct feature *feature;
    struct test_case test;
};

static struct tally *tally_of(const struct trial *trial)
{
    return &trial->session->tallies[trial->feature - features];
}

static bool is_valid(const struct test_case *test, struct code code)
{
    return !judge_validate(&test->job->arena, test->version->environment, CASE_VALIDATOR_FLAGS,
                           code);
}

static struct code checked_result(const struct test_case *test, const struct module *module,
                                  const struct variant *variant, struct code code)
{
    struct pass_check check = pass_check(&test->job->arena, &variant->list,
                                         test->version->environment, CASE_VALIDATOR_FLAGS, code);

    /* A whole-module pass has no other way to leave a type alone than to give up. */
    bool may_give_up = check.gave_up && (test->refuses || check.gave_up->run);

    if (check.complaint && !may_give_up)
        case_fail(test, "%s%s: %s\n%s", variant->name,
                  code.words == module->code.words ? "" : ", the second time", check.complaint,
                  readable_text(test, module, check.code));
    return check.code;
}

static void check_validity(struct trial *trial, const struct module *module)
{
    VECTOR_FOR_EACH(const struct variant, variant, &trial->session->variants) {
        struct code code = checked_result(&trial->test, module, variant, module->code);

        if (code.words != module->code.words) {
            checked_result(&trial->test, module, variant, code);
            tally_of(trial)->changed++;
        }
    }
}

/* Only the rows that hold without the passes: a pass may leave a new feature alone. */
static void check_rows(struct trial *trial, const struct module *plain, const struct module *module,
                       const struct variant *variant)
{
    const struct test_case *test = &trial->test;
    struct code code = checked_result(test, module, variant, module->code);

    VECTOR_FOR_EACH(const struct run, run, &test->runs) {
        if (code.words == module->code.words || run->mended_only ||
            (run->stack && !same(run->stack, "current")))
            continue;
        execute_run(test, &trial->session->runner, run, plain, code, variant->name);
        tally_of(trial)->executed++;
    }
}

static void check_meaning(struct trial *trial)
{
    const struct test_case *test = &trial->test;
    struct module plain = compose_module(test, test->given, true);
    lines edited = feature_bring_in(test->job, trial->feature, &plain).items[0];
    struct module module = compose_module(test, edited, false);

    if (!is_valid(test, module.code))
        return;
    check_rows(trial, &plain, &module, &(struct variant){"mended", test->passes});
    VECTOR_FOR_EACH(const struct variant, variant, &trial->session->variants) {
        if (trial->feature->rows == ROWS_EACH_PASS && variant->keeps_meaning)
            check_rows(trial, &plain, &module, variant);
    }
}

static void try_feature(struct trial *trial, const struct module *plain)
{
    struct test_case *test = &trial->test;
    if (test->version->word < trial->feature->least_version)
        return;
    module_list modules = feature_bring_in(test->job, trial->feature, plain);

    test->path = job_format(test->job, "%s with %s", trial->name, trial->feature->name);
    VECTOR_FOR_EACH(const lines, edited, &modules) {
        struct module module = compose_module(test, *edited, false);

        if (!is_valid(test, module.code))
            continue;
        tally_of(trial)->valid++;
        check_validity(trial, &module);
        if (tally_of(trial)->is_executable && test->runs.count)
            check_meaning(trial);
    }
}

/* Goes on from trial->feature. */
static void try_features(struct job *job, void *data)
{
    struct trial *trial = data;
    struct test_case *test = &trial->test;

    *test = (struct test_case){job, trial->name};
    case_read(test, trial->text);
    struct module plain = compose_module(test, test->given, false);
    if (!is_valid(test, plain.code))
        return;
    for (; trial->feature < features + feature_count; trial->feature++)
        try_feature(trial, &plain);
}

static void try_case(struct session *session, const char *name, const char *text)
{
    struct trial trial = {session, name, text, features};

    for (bool done = false; !done && trial.feature < features + feature_count; trial.feature++) {
        struct job job = {0};

        done = job_run(&job, try_features, &trial);
        if (!done)
            tally_of(&trial)->failed++;
        job_free(&job);
    }
}

static void add_variant(struct job *job, struct session *session, const char *name)
{
    struct variant variant = {name, .keeps_meaning = true};
    const char *complaint = pass_list_add(&job->arena, &variant.list, name);

    if (complaint)
        test_fail("%s", complaint);
    for (unsigned i = 0; i < pass_count; i++) {
        if (pass_set_has(&variant.list.passes, i) && pass_registry[i]->class == PASS_ALTERING)
            variant.keeps_meaning = false;
    }
    VECTOR_PUSH(job, &session->variants, variant);
}

static void prepare(struct job *job, struct session *session)
{
    const char *names[PASS_VARIANT_LIMIT];
    size_t count = pass_variants(&job->arena, names);

    for (size_t i = 0; i < count; i++)
        add_variant(job, session, names[i]);
    add_variant(job, session, "safe");

    session->tallies = JOB_NEW_ARRAY(job, struct tally, feature_count);
    for (size_t i = 0; i < feature_count; i++)
        session->tallies[i].is_executable =
            features[i].rows && runner_has_extension(&session->runner, NULL, features[i].extension);
}

static void try_triggers(struct job *job, struct session *session)
{
    bool *is_tried = JOB_NEW_ARRAY(job, bool, IR_OP_LIMIT);

    for (unsigned i = 0; i < pass_count; i++) {
        for (size_t t = 0; t < PASS_TRIGGER_LIMIT; t++)
            is_tried[pass_registry[i]->triggers[t]] = true;
    }
    /* All formulas judge their types in one place, and each rewrite does so by itself. */
    for (const struct form *form = pass_forms; form->op; form++)
        is_tried[form->op] |= form->rewrite != NULL;

    for (ir_op op = 1; op != IR_UNKNOWN; op++) {
        word_list cases = is_tried[op] ? instruction_cases(job, op) : (word_list){0};

        VECTOR_FOR_EACH(const char *, text, &cases)
            try_case(session, ir_op_name(op), *text);
    }
}

static void try_all(struct job *job, void *data)
{
    struct session *session = data;
    word_list paths = {0};

    prepare(job, session);
    try_triggers(job, session);
    case_collect(job, &paths, session->folder);
    VECTOR_FOR_EACH(const char *, path, &paths)
        try_case(session, *path, test_read_file(&job->arena, *path).bytes);
}

/* Says whether the feature has passed. */
static bool report(const struct feature *feature, const struct tally *tally)
{
    printf("%s: %u valid modules, %u changed results, %u executed, %u cases failed\n",
           feature->name, tally->valid, tally->changed, tally->executed, tally->failed);
    if (tally->valid < feature->floor)
        printf("FAIL %s: there should be at least %u valid modules\n", feature->name,
               feature->floor);
    if (tally->is_executable && !tally->executed)
        printf("FAIL %s: the driver has it, but no result was executed\n", feature->name);
    return !tally->failed && tally->valid >= feature->floor &&
           (tally->executed || !tally->is_executable);
}

int main(int argc, char **argv)
{
    static struct session session;
    static struct job job;
    bool passed = true;

    if (argc != 2)
        test_fail("usage: features_test FOLDER");
    setvbuf(stdout, NULL, _IOLBF, 0);
    session.folder = argv[1];
    if (!runner_open(&session.runner, &(struct runner_options){0}))
        test_fail("%s returned %d", session.runner.failed_step, session.runner.result);
    if (!job_run(&job, try_all, &session))
        test_fail("%s", job.failure.message);
    runner_close(&session.runner);

    for (size_t i = 0; i < feature_count; i++)
        passed &= report(&features[i], &session.tallies[i]);
    job_free(&job);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
