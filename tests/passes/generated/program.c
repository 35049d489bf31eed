#include "tests/passes/generated/program.h"

#include "tests/audit/generate/programs.h"
#include "tests/support/support.h"

#include <inttypes.h>
#include <stdio.h>

struct code program_generate(struct program *program)
{
    program->harness.subject = programs_of_seed(&program->arena, program->seed);
    return program->harness.subject.code;
}

static void run_original(struct program *program)
{
    struct harness *harness = &program->harness;
    struct search *search = &program->search;

    if (!harness_build(harness))
        test_fail("seed %" PRIu64 ": %s", program->seed, harness->job.failure.message);
    *search =
        (struct search){harness->exe, harness->first_own_id, programs_input_limits, program->seed};
    for (unsigned i = 0; i < PROGRAM_INPUT_LIMIT && search_next(search); i++) {
        struct program_input *kept = &program->inputs[program->input_count];

        if (!search->is_worth_comparing || search->run->may_trap)
            continue;
        /* A variant may read a cell in another way, which would draw another value. */
        kept->input = search_freeze(search, search->input, search->run);
        kept->input.step_limit = SEARCH_RUN_STEP_LIMIT;
        program->input_count++;
    }

    /* Only now, since a later input may have enlarged an image for all. */
    for (unsigned i = 0; i < program->input_count; i++) {
        struct program_input *kept = &program->inputs[i];

        kept->run = input_run(&kept->job, harness->exe, harness->first_own_id, &kept->input, 1,
                              (struct observer){0});
    }
}

struct difference program_judge(struct program *program, struct code variant)
{
    struct harness harness = {program->harness.subject, .like = &program->harness};
    struct difference all = {0};

    if (!program->harness.exe)
        run_original(program);
    harness.subject.code = variant;
    if (!harness_build(&harness)) {
        all.kind = DIFFERENCE_UNDEFINED;
        snprintf(all.why, sizeof all.why, "the reference refuses it: %.150s",
                 harness.job.failure.message);
    }
    for (unsigned i = 0; !all.kind && i < program->input_count; i++) {
        const struct program_input *kept = &program->inputs[i];

        if (kept->run->status != RUN_COMPLETE || kept->run->dropped_lanes)
            continue;
        struct difference one = difference_on(&kept->input, &program->harness, kept->run, &harness);

        one.known += all.known;
        one.compared += all.compared;
        all = one;
        if (all.kind == DIFFERENCE_UNDECIDED)
            all.kind = DIFFERENCE_NONE;
    }
    job_free(&harness.job);
    return all;
}

void program_free(struct program *program)
{
    for (unsigned i = 0; i < program->input_count; i++)
        job_free(&program->inputs[i].job);
    search_free(&program->search);
    job_free(&program->harness.job);
    arena_free(&program->arena);
}
