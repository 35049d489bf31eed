/* generated_test COUNT [FIRST_SEED [PASSES]]: every pass that keeps a shader's meaning, on so many
 * generated programs. They must stay valid and keep their results in the reference, and the same
 * judgement must catch the planted faults. With PASSES, only those run, on every program.
 *
 * Each output that the reference knows must keep an allowed value in common with the original's.
 * A pass that changes no program fails, unless it is listed as one that none can trigger. */
#include "tests/audit/generate/programs.h"
#include "tests/passes/generated/program.h"
#include "tests/planted/faults.h"
#include "tests/support/pass_check.h"
#include "tests/support/support.h"

#include "base/names.h"
#include "ir/module.h"
#include "passes/generic/generic.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* A variant is judged on at most one in so many programs, which leaves the time to those that few
 * programs trigger. */
enum { WHOLE_SHARE = 16, PASS_SHARE = 64, INSTRUCTION_SHARE = 256 };

enum { SHOWN_FAILURES = 3, LEAST_CAUGHT_PERCENT = 85 };

/* Generated programs have no races, names, images, positions, denormals, invalid code, derivatives
 * in divergent flow, or 16-bit stage inputs or buffers. Any other pass must change one, or its
 * success here would mean nothing. */
static const char *const untriggered[] = {
    "strip-names",        "spec-composite-fix",    "f16-io",
    "f16-storage",        "handle-args-inline",    "clamp-point-size",
    "opaque-denormals",   "drop-identity-bitcast", "match-varying-precision",
    "invariant-position", "force-nonuniform",      "strip-depth-direction",
    "hoist-derivatives",  "shared-store-barrier",
};

struct tally {
    uint64_t changed, failed, known, compared;
};

struct variant {
    const char *name;
    struct pass_list list;
    unsigned share;
    ir_op op; /* for `expand` on one instruction */
    struct tally tally;
};

struct session {
    struct arena arena;
    struct variant variants[PASS_VARIANT_LIMIT + IR_OP_LIMIT];
    size_t variant_count;
    struct tally *faults;
    uint64_t programs;
};

/* --- The variants --- */

static bool alters(const struct pass_list *list)
{
    for (unsigned i = 0; i < pass_count; i++) {
        if (pass_set_has(&list->passes, i) && pass_registry[i]->class == PASS_ALTERING)
            return true;
    }
    return false;
}

static struct variant variant_named(struct session *session, const char *name, unsigned share)
{
    struct variant variant = {name, .share = share};
    const char *complaint = pass_list_add(&session->arena, &variant.list, name);

    if (complaint)
        test_fail("%s", complaint);
    return variant;
}

static void add_all_variants(struct session *session)
{
    const char *names[PASS_VARIANT_LIMIT];
    size_t count = pass_variants(&session->arena, names);

    session->variants[session->variant_count++] = variant_named(session, "safe", WHOLE_SHARE);
    for (size_t i = 0; i < count; i++) {
        struct variant variant =
            variant_named(session, names[i], strchr(names[i], '*') ? WHOLE_SHARE : PASS_SHARE);

        if (!alters(&variant.list))
            session->variants[session->variant_count++] = variant;
    }

    /* With everything expanded at once, the reference loses track of most floats. */
    for (ir_op op = 0; op != IR_UNKNOWN; op++) {
        if (!pass_expand.parameter.takes(op))
            continue;
        struct variant *variant = &session->variants[session->variant_count++];
        *variant = variant_named(session, test_format(&session->arena, "expand=%s", ir_op_name(op)),
                                 INSTRUCTION_SHARE);
        variant->op = op;
    }
}

/* --- One program --- */

static void try_variant(struct variant *variant, struct program *program, struct code code)
{
    struct tally *tally = &variant->tally;
    struct pass_check check =
        pass_check(&program->arena, &variant->list, programs_environment(code), "", code);
    struct difference difference = {0};

    if (!check.complaint && check.code.words == code.words)
        return;
    if (!check.complaint)
        difference = program_judge(program, check.code);
    tally->changed++;
    tally->known += difference.known;
    tally->compared += difference.compared;
    if ((check.complaint || difference.kind) && tally->failed++ < SHOWN_FAILURES)
        printf("FAIL %s, seed %" PRIu64 ": %s\n", variant->name, program->seed,
               check.complaint ? check.complaint : difference.why);
}

static void try_fault(const struct fault *fault, struct tally *tally, struct program *program,
                      struct code code)
{
    struct job job = {0};
    struct planted planted;

    if (!fault_plant(&job, fault, code, &planted))
        test_fail("%s, seed %" PRIu64 ": %s", fault->name, program->seed, job.failure.message);
    if (planted.places.count) {
        tally->changed++;
        tally->failed += program_judge(program, planted.code).kind == DIFFERENCE_OUTPUT;
    }
    job_free(&job);
}

static void try_program(struct session *session, uint64_t seed, uint64_t count)
{
    struct program program = {seed};
    struct code code = program_generate(&program);

    for (size_t i = 0; i < session->variant_count; i++) {
        struct variant *variant = &session->variants[i];

        if (variant->tally.changed * variant->share < count &&
            pass_list_is_triggered(&variant->list, code))
            try_variant(variant, &program, code);
    }
    for (size_t i = 0; session->faults && i < fault_count; i++) {
        struct tally *tally = &session->faults[i];

        /* It gets no more programs than a pass does. */
        if (faults[i].symptom == FAULT_MISCOMPILES && !tally->failed &&
            tally->changed * PASS_SHARE < count)
            try_fault(&faults[i], tally, &program, code);
    }
    program_free(&program);
}

/* --- The report --- */

static void add(struct tally *sum, struct tally tally)
{
    sum->changed += tally.changed;
    sum->failed += tally.failed;
    sum->known += tally.known;
    sum->compared += tally.compared;
}

static void print_tally(const char *name, struct tally tally)
{
    printf("%-44.44s %8" PRIu64 " %8" PRIu64 " %10" PRIu64 " %10" PRIu64 "\n", name, tally.changed,
           tally.failed, tally.known, tally.compared);
}

static bool report_variants(const struct session *session)
{
    struct tally all = {0}, expanded = {0};

    printf("%-44s %8s %8s %10s %10s\n", "", "changed", "failed", "outputs", "compared");
    for (size_t i = 0; i < session->variant_count; i++) {
        const struct variant *variant = &session->variants[i];

        add(&all, variant->tally);
        if (variant->op)
            add(&expanded, variant->tally);
        else
            print_tally(variant->name, variant->tally);
    }
    print_tally("expand, one instruction at a time", expanded);
    print_tally("all", all);
    return all.compared && !all.failed;
}

static bool is_excused(const struct pass *pass)
{
    return pass->class == PASS_ALTERING || !(pass->rewrite || pass->run) ||
           names_find(NAMES(untriggered), pass->name) >= 0;
}

static bool report_idle_passes(const struct session *session)
{
    bool are_all_judged = true;

    for (unsigned pass = 0; pass < pass_count; pass++) {
        bool is_judged = is_excused(pass_registry[pass]);

        for (size_t i = 1; i < session->variant_count; i++) {
            const struct variant *variant = &session->variants[i];

            is_judged |= pass_set_has(&variant->list.passes, pass) && variant->tally.compared;
        }
        if (!is_judged)
            printf("FAIL %s changes no program\n", pass_registry[pass]->name);
        are_all_judged &= is_judged;
    }
    return are_all_judged;
}

static bool report_faults(const struct session *session)
{
    unsigned planted = 0, caught = 0;

    for (size_t i = 0; i < fault_count; i++) {
        const struct tally *tally = &session->faults[i];

        planted += tally->changed != 0;
        caught += tally->failed != 0;
        if (tally->changed && !tally->failed)
            printf("%s is missed in %" PRIu64 " programs\n", faults[i].name, tally->changed);
    }
    bool is_enough = caught && caught * 100 >= planted * LEAST_CAUGHT_PERCENT;
    printf("%s%u of the %u planted faults that change a program are caught\n",
           is_enough ? "" : "FAIL only ", caught, planted);
    return is_enough;
}

int main(int argc, char **argv)
{
    static struct session session;
    uint64_t count = argc > 1 && argc < 5 ? strtoull(argv[1], NULL, 10) : 0;
    uint64_t first_seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 0;

    if (!count)
        test_fail("usage: generated_test COUNT [FIRST_SEED [PASSES]]");
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (argc == 4) {
        session.variants[session.variant_count++] = variant_named(&session, argv[3], 1);
    } else {
        add_all_variants(&session);
        session.faults = calloc(fault_count, sizeof *session.faults);
    }
    for (uint64_t i = 0; i < count; i++)
        try_program(&session, first_seed + i, count);

    bool is_good = report_variants(&session);
    if (session.faults)
        is_good &= report_idle_passes(&session) & report_faults(&session);
    free(session.faults);
    arena_free(&session.arena);
    return is_good ? EXIT_SUCCESS : EXIT_FAILURE;
}
