/* generate_test COUNT: so many programs for each of two targets. Each must be valid, also after a
 * variation, and the reference must find it defined. Together they use every instruction that the
 * generator knows. */
#include "audit/generate/signatures.h"
#include "audit/harness/harness.h"
#include "audit/inputs/search.h"

#include "tests/audit/generate/programs.h"
#include "tests/support/judge.h"
#include "tests/support/support.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The first inputs have colours, small numbers and edges. The reference cannot decide every
 * comparison of two floats that are close. */
enum { INPUT_COUNT = 3, LEAST_DECIDED_PERCENT = 98, LEAST_COMPARED_PERCENT = 98 };

static struct {
    uint64_t runs, decided_runs, outputs, compared_outputs;
    bool has_op[IR_OP_LIMIT];
    bool has_failed;
} totals;

static void complain(uint64_t seed, const char *what, const char *why)
{
    printf("seed %" PRIu64 ": %s: %s\n", seed, what, why);
    totals.has_failed = true;
}

static bool is_valid(uint64_t seed, const char *what, struct code code)
{
    struct arena arena = {0};
    const char *why = judge_validate(&arena, programs_environment(code), "", code);

    if (why)
        complain(seed, what, why);
    arena_free(&arena);
    return !why;
}

/* An attachment has four, however few the program's output has. */
static uint32_t undeclared_channels(const struct run *run)
{
    uint32_t count = 0;

    for (uint32_t i = 0; run->status == RUN_COMPLETE && i < run->cells.count; i++) {
        const struct cell *cell = run->cells.items[i];

        count += cell->is_written && cell->value.cause == CAUSE_UNSPECIFIED && !cell->value.origin;
    }
    return count;
}

static void run(uint64_t seed, const struct harness *harness)
{
    struct search search = {harness->exe, harness->first_own_id, programs_input_limits, seed};

    for (unsigned i = 0; i < INPUT_COUNT && search_next(&search); i++) {
        struct job job = {0};

        search.input.step_limit = SEARCH_RUN_STEP_LIMIT;

        const struct run *run = input_run(&job, harness->exe, harness->first_own_id, &search.input,
                                          1, (struct observer){0});
        struct outputs outputs = outputs_of(run, 0);
        bool is_decided =
            !run->may_trap && (!run->obstacle.what || scalar_is_exact(&run->obstacle.value));

        if (outputs.mistake)
            complain(seed, "a mistake", "an output depends on a race or an unwritten variable");
        if (is_decided && run->obstacle.what)
            complain(seed, "undefined", run->obstacle.what);
        totals.runs++;
        totals.decided_runs += is_decided;
        totals.outputs += outputs.count - undeclared_channels(run);
        totals.compared_outputs += outputs.comparable;
        job_free(&job);
    }
    search_free(&search);
}

static void check(const struct generate_target *target, uint64_t seed)
{
    struct arena arena = {0};
    struct harness harness = {programs_generate(&arena, target, seed)};
    struct code code = harness.subject.code;

    if (!code_equal(code, programs_generate(&arena, target, seed).code))
        complain(seed, "another program", "the seed does not decide all");
    if (is_valid(seed, "invalid", code)) {
        is_valid(seed, "invalid once varied", programs_vary(&arena, harness.subject, seed).code);
        if (harness_build(&harness))
            run(seed, &harness);
        else
            complain(seed, "unsupported", harness.job.failure.message);
    }
    for (ir_op op = 0; harness.exe && op < IR_OP_LIMIT; op++)
        totals.has_op[op] |= harness.exe->module->held[op];
    job_free(&harness.job);
    arena_free(&arena);
}

static void check_coverage(const struct signature *row)
{
    for (; row->op; row++) {
        if (!totals.has_op[row->op]) {
            printf("no program has %s\n", ir_op_name(row->op));
            totals.has_failed = true;
        }
    }
}

/* A variation keeps to the shape of its value, so a scalar's has no sum of vectors. */
static void vary_a_scalar(struct job *job, void *data)
{
    const uint64_t *seed = data;
    struct ir_builder b = ir_builder_for(ir_create(job, IR_VERSION(1, 0)));
    ir_id type = ir_type(&b, IR_F32, 1), x;

    ir_function(&b, type, IR_LIST(type), &x);
    ir_return(&b, ir_multiply(&b, x, x));
    ir_end_function(&b);
    generate_variation(b.module, *seed);
    IR_FOR_EACH_IN(inst, b.module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(FAdd) && inst->type != type)
            complain(*seed, "a scalar's variation", "it adds vectors");
    }
}

int main(int argc, char **argv)
{
    uint64_t count = argc == 2 ? strtoull(argv[1], NULL, 10) : 0;

    if (!count)
        test_fail("usage: generate_test COUNT");
    for (uint64_t seed = 0; seed < count; seed++) {
        check(&programs_full_target, seed);
        if (seed % 8 == 0)
            check(&programs_least_target, seed);

        struct job job = {0};
        if (!job_run(&job, vary_a_scalar, &seed))
            complain(seed, "a scalar's variation", job.failure.message);
        job_free(&job);
    }
    check_coverage(comparison_signatures);
    check_coverage(arithmetic_signatures);
    check_coverage(subgroup_signatures);

    uint64_t decided = totals.decided_runs * 100 / totals.runs;
    uint64_t compared = totals.compared_outputs * 100 / totals.outputs;
    printf("%" PRIu64 "%% of the runs are decided, and %" PRIu64 "%% of the outputs known\n",
           decided, compared);
    return totals.has_failed || decided < LEAST_DECIDED_PERCENT ||
           compared < LEAST_COMPARED_PERCENT;
}
