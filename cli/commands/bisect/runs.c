/* The answers so far. */
#include "cli/commands/bisect/bisect.h"

#include <stdio.h>

const char *const answer_names[ANSWER_COUNT] = {
    [ANSWER_NONE] = "open",
    [ANSWER_BAD] = "bad",
    [ANSWER_GOOD] = "good",
    [ANSWER_SKIP] = "skip",
};

void bisect_say(const struct bisect *bisect, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *line = cli_vformat(bisect->arena, format, arguments);
    va_end(arguments);
    if (!bisect->stopped && !bisect->replaying)
        fprintf(stderr, "bisect: %s\n", cli_printable(bisect->arena, line));
}

void bisect_fail(struct bisect *bisect, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *line = cli_vformat(bisect->arena, format, arguments);
    va_end(arguments);
    if (!bisect->stopped)
        bisect->result.failure = line;
    bisect->stopped = true;
}

struct run *runs_add(struct bisect *bisect, uint64_t hash, enum answer answer)
{
    struct run *run = cli_allocate(bisect->arena, 1, sizeof *run), *last = bisect->last_run;

    *run = (struct run){hash, answer, last ? last->number + 1 : 1};
    *(last ? &last->next : &bisect->runs) = run;
    return bisect->last_run = run;
}

void runs_take_back(struct bisect *bisect, unsigned number)
{
    struct run **end = &bisect->runs;

    for (bisect->last_run = NULL; *end && (*end)->number < number; end = &(*end)->next)
        bisect->last_run = *end;
    for (const struct run *run = *end; run; run = run->next)
        os_remove(indexes_path(bisect, run));
    *end = NULL;
}

/* A session's file stores these hashes, so what is hashed cannot change: the lines of the rule. */
static uint64_t hash_trial(const struct trial *trial)
{
    struct arena scratch = {0};
    const char *file = trial_file(&scratch, trial, BISECT_TRIAL_ID, NULL);
    const char *rule = strchr(file, '[') + strlen("[\n");
    uint64_t hash = hash_bytes(rule, strlen(rule) - strlen("\n  ]\n}\n"));

    arena_free(&scratch);
    return hash;
}

static bool is_verdict(const struct run *run)
{
    return run->answer == ANSWER_GOOD || run->answer == ANSWER_BAD;
}

static void compare_with_earlier(struct bisect *bisect, const struct run *run)
{
    for (const struct run *earlier = bisect->runs; earlier != run; earlier = earlier->next) {
        if (bisect->stopped || earlier->hash != run->hash || earlier->answer == run->answer ||
            !is_verdict(earlier) || !is_verdict(run))
            continue;
        bisect->result.doubted = earlier;
        bisect_fail(bisect,
                    "the answers contradict each other: run %u was %s and run %u was %s, though "
                    "both were %s. One answer is wrong, or the fault comes and goes",
                    earlier->number, answer_names[earlier->answer], run->number,
                    answer_names[run->answer], trial_phrase(bisect->arena, run->trial));
    }
}

const struct run *runs_try_again(struct bisect *bisect, const struct trial *trial)
{
    if (bisect->stopped)
        return NULL;

    uint64_t hash = hash_trial(trial);
    struct run *run = bisect->runs;
    while (run && (run->hash != hash || run->trial))
        run = run->next;
    if (!run)
        run = runs_add(bisect, hash, ANSWER_NONE);
    run->trial = memcpy(cli_allocate(bisect->arena, 1, sizeof *trial), trial, sizeof *trial);

    bisect->replaying &= run != bisect->last_run || !bisect->judge;
    if (run->answer == ANSWER_NONE && bisect->judge)
        run->answer = bisect->judge(bisect, run);
    bisect->stopped = run->answer == ANSWER_NONE;
    compare_with_earlier(bisect, run);
    return bisect->stopped ? NULL : run;
}

const struct run *runs_try(struct bisect *bisect, const struct trial *trial)
{
    if (bisect->stopped)
        return NULL;

    uint64_t hash = hash_trial(trial);
    const struct run *latest = NULL;
    for (const struct run *run = bisect->runs; run; run = run->next)
        latest = run->hash == hash && run->trial ? run : latest;
    return latest ? latest : runs_try_again(bisect, trial);
}

bool runs_succeed(struct bisect *bisect, const struct trial *trial)
{
    return run_is(runs_try(bisect, trial), ANSWER_GOOD);
}

const struct run *runs_insist(struct bisect *bisect, const struct trial *trial)
{
    const struct run *run;

    while (run_is(run = runs_try_again(bisect, trial), ANSWER_SKIP))
        bisect_say(bisect, "no other trial can stand in for this one, so it comes again");
    return run;
}

static bool is_diagnostic(const struct trial *trial)
{
    int pass = trial->names.count && !trial->skips ? cli_find_pass(trial->names.items[0]) : -1;
    return pass >= 0 && pass_registry[pass]->is_diagnostic;
}

bool run_has_worked(const struct run *run)
{
    return run_is(run, ANSWER_GOOD) || (run_is(run, ANSWER_SKIP) && is_diagnostic(run->trial));
}

const char *run_question(const struct run *run)
{
    if (is_diagnostic(run->trial))
        return "good: the glitch is magenta or gone. bad: it is still there as it was. skip: the "
               "whole picture is magenta or gone";
    return run->trial->names.count
               ? "good: the fault is gone. bad: it is still there. skip: you cannot tell"
               : "bad: the fault is there, as it should be now. good: it is not";
}
