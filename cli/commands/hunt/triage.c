/* From programs that go wrong to distinct faults. */
#include "audit/fault.h"
#include "base/hash.h"
#include "base/os.h"
#include "cli/commands/hunt/hunt.h"

#include <inttypes.h>

/* A known fault may take up one in so many of the programs with its shape. */
enum { REPEAT_SHARE = 200 };

bool hunt_steers_around(struct hunt *hunt, const struct program_to_try *program)
{
    uint64_t draw = hash_mix(UINT64_MAX, program->number);

    for (const struct known_fault *known = hunt->faults; known; known = known->next) {
        draw = hash_mix(draw, 0);
        if (shape_holds(&program->shape, &known->shape) &&
            draw % (known->shown * REPEAT_SHARE) > known->tried + REPEAT_SHARE / 10)
            return true;
    }
    for (struct known_fault *known = hunt->faults; known; known = known->next)
        known->tried += shape_holds(&program->shape, &known->shape);
    return false;
}

/* --- Whether a fault is known --- */

struct symptoms {
    const struct fault *fault;
    struct shape shape;
    bool is_reduced;
};

/* All of a reduced module is needed for its fault, so a cure that removes it has met that fault. In
 * a whole program it may have met something else. The instruction of a failure is only a guess. */
static bool is_the_same(struct hunt *hunt, const struct known_fault *known,
                        const struct symptoms *symptoms)
{
    const struct fault *fault = symptoms->fault;
    const char *cure = known->result->cure;
    bool has_instruction = known->result->finding.instruction == fault->instruction;

    if (known->is_failure != (fault->outcome == OUTCOME_FAILS))
        return false;
    if (cure)
        return (symptoms->is_reduced || has_instruction || known->is_failure) &&
               audit_cure_holds(&hunt->session, fault, cure);
    return symptoms->is_reduced
               ? has_instruction || shape_holds_ops(&symptoms->shape, &known->shape)
               : has_instruction && shape_holds(&symptoms->shape, &known->shape);
}

static bool is_known(struct hunt *hunt, const struct program_to_try *program,
                     const struct symptoms *symptoms)
{
    for (struct known_fault *known = hunt->faults; known; known = known->next) {
        if (!is_the_same(hunt, known, symptoms))
            continue;
        known->tried += !shape_holds(&program->shape, &known->shape);
        known->shown++;
        if (symptoms->is_reduced)
            shape_intersect(&known->shape, &symptoms->shape);
        return true;
    }
    return false;
}

/* --- A new fault --- */

/* It lasts, since the rules are checked on it in the end. */
static const struct audit_source *source_of(struct audit_session *session, uint64_t number,
                                            const struct fault *fault)
{
    struct arena *arena = session->call->arena;
    struct audit_source *source = cli_allocate(arena, 1, sizeof *source);
    struct input *input = cli_allocate(arena, 1, sizeof *input);
    struct code code = fault->harness.subject.code;
    size_t fixed_size = fault->input.fixed_count * sizeof *input->fixed;

    *input = fault->input;
    input->fixed =
        fixed_size ? memcpy(cli_allocate(arena, fixed_size, 1), input->fixed, fixed_size) : NULL;
    *source = (struct audit_source){
        session->folder ? cli_path(arena, session->folder, "%016" PRIx64 "/original.spv",
                                   hash_bytes(code.words, code.size))
                        : cli_format(arena, "program %" PRIu64, number),
        .code = {memcpy(cli_allocate(arena, code.size, 1), code.words, code.size), code.size},
        .input = input};
    return source;
}

static void add_fault(struct hunt *hunt, uint64_t number, const struct symptoms *symptoms)
{
    struct audit_session *session = &hunt->session;
    struct audit_result **place = session->end;
    struct known_fault **end = &hunt->faults;

    audit_shader(session, source_of(session, number, symptoms->fault));
    if (!*place || (*place)->finding.verdict != VERDICT_DRIVER) {
        *place = NULL;
        session->end = place;
        return;
    }
    while (*end)
        end = &(*end)->next;
    *end = cli_allocate(session->call->arena, 1, sizeof **end);
    **end = (struct known_fault){*place, symptoms->fault->outcome == OUTCOME_FAILS, symptoms->shape,
                                 1, 1};
    hunt->fault_count++;
}

struct measuring {
    struct code code;
    struct shape shape;
};

static void measure(struct job *job, void *data)
{
    struct measuring *measuring = data;

    measuring->shape = shape_of(ir_lift(job, measuring->code.words, measuring->code.size));
}

/* The hunt's own timeout is short, and a driver may only be slow. */
static bool is_confirmed(const struct fault *fault)
{
    struct audit_device *device = fault->auditor->device;

    if (fault->result.status != DEVICE_HUNG)
        return true;
    audit_device_set_timeout(device, AUDIT_DEVICE_TIMEOUT);

    bool has_ended = fault_is_cured_by(fault, fault->harness.subject.code, false);
    audit_device_set_timeout(device, HUNT_TIMEOUT);
    return !has_ended;
}

void hunt_triage(struct hunt *hunt, const struct program_to_try *program, const struct fault *fault)
{
    struct subject subject = program->subject;
    struct job job = {0};

    if (is_known(hunt, program, &(struct symptoms){fault, program->shape}) || !is_confirmed(fault))
        return;
    subject.code =
        fault_reduce(fault, os_milliseconds() + hunt->reduction_milliseconds, NULL, &job.arena)
            .reduced;
    subject.first_input = &fault->input;

    struct measuring measuring = {subject.code};
    struct finding finding = audit_subject(&hunt->session.auditor, subject, &job.arena);
    if (finding.fault && job_run(&job, measure, &measuring) && !os_interrupted()) {
        struct symptoms symptoms = {finding.fault, measuring.shape, true};

        if (!is_known(hunt, program, &symptoms) && is_confirmed(finding.fault))
            add_fault(hunt, program->number, &symptoms);
    }
    fault_free(finding.fault);
    job_free(&job);
}
