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
    const char *cure; /* once it has been sought and found */
};

/* Whether the symptoms are those of the known fault. */
typedef bool likeness(struct hunt *hunt, struct known_fault *known,
                      const struct symptoms *symptoms);

static bool is_of_its_family(const struct known_fault *known, const struct symptoms *symptoms)
{
    return shape_family_of(known->result->finding.instruction) ==
           shape_family_of(symptoms->fault->instruction);
}

/* All of a reduced module is needed for its fault, so a cure that removes it has met that fault. In
 * a whole program it may have met something else. There a failure has no instruction yet. */
static bool has_its_cure_or_shape(struct hunt *hunt, struct known_fault *known,
                                  const struct symptoms *symptoms)
{
    const char *cure = known->result->cure;
    bool has_family = is_of_its_family(known, symptoms);
    bool may_be_it = has_family || known->is_failure;

    if (cure)
        return (symptoms->is_reduced || may_be_it) &&
               audit_cure_holds(&hunt->session, symptoms->fault, cure);
    if (known->shape.has_many_selections)
        return symptoms->shape.has_many_selections;
    return symptoms->is_reduced ? has_family || shape_holds_ops(&symptoms->shape, &known->shape)
                                : may_be_it && shape_holds(&symptoms->shape, &known->shape);
}

static bool is_generic(const char *cure)
{
    return cure && pass_takes_instructions(pass_registry[cli_find_pass(cure)]);
}

/* One for another instruction may cure a wrong value by chance. */
static bool has_own_pass(const struct known_fault *known)
{
    const struct audit_result *result = known->result;

    return result->cure && !is_generic(result->cure) &&
           (!result->finding.id ||
            audit_cure_is_written_for(result->cure, result->finding.instruction));
}

static bool is_cured_by(struct hunt *hunt, const struct known_fault *known, const char *cure)
{
    const struct audit_result *result = known->result;
    struct subject subject = {result->source->code, result->entry_point, result->stage,
                              .first_input = result->source->input};
    struct arena scratch = {0};
    struct fault *fault = audit_subject(&hunt->session.auditor, subject, &scratch).fault;
    bool is_cured = fault && audit_cure_holds(&hunt->session, fault, cure);

    fault_free(fault);
    arena_free(&scratch);
    return is_cured;
}

/* The first cure of a fault may have met only one of its forms. Where the new one removes the known
 * form too, or both are for one family of instructions, the known fault gets a cure for both. Since
 * `opaque` removes many faults, it never takes the place of a pass that was written for one. */
static bool widens_its_cure(struct hunt *hunt, struct known_fault *known,
                            const struct symptoms *symptoms)
{
    struct audit_session *session = &hunt->session;
    const char *old = known->result->cure, *new = symptoms->cure;

    if (is_generic(new) && has_own_pass(known))
        return false;
    if (is_cured_by(hunt, known, new))
        known->result->cure = cli_format(session->call->arena, "%s", new);
    else if (is_generic(old) && cli_find_pass(old) == cli_find_pass(new) &&
             is_of_its_family(known, symptoms))
        known->result->cure = cli_format(session->call->arena, "%s+%s", old, strchr(new, '=') + 1);
    else
        return false;
    if (session->folder)
        audit_write_rules(session);
    return true;
}

static bool is_known(struct hunt *hunt, const struct program_to_try *program,
                     const struct symptoms *symptoms, likeness *is_alike)
{
    for (struct known_fault *known = hunt->faults; known; known = known->next) {
        if (known->is_failure != (symptoms->fault->outcome == OUTCOME_FAILS) ||
            !is_alike(hunt, known, symptoms))
            continue;
        known->tried += !shape_holds(&program->shape, &known->shape);
        known->shown++;
        shape_intersect(&known->shape, &symptoms->shape);
        return true;
    }
    return false;
}

/* --- A new fault --- */

/* It lasts, since the rules are checked on it in the end. */
static const struct audit_source *source_of(struct audit_session *session, uint64_t number,
                                            const struct symptoms *symptoms)
{
    const struct fault *fault = symptoms->fault;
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
        .input = input, .cure = symptoms->cure ? cli_format(arena, "%s", symptoms->cure) : NULL};
    return source;
}

static void add_fault(struct hunt *hunt, uint64_t number, const struct symptoms *symptoms)
{
    struct audit_session *session = &hunt->session;
    struct audit_result **place = session->end;
    struct known_fault **end = &hunt->faults;

    audit_shader(session, source_of(session, number, symptoms));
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

static void triage_reduced(struct hunt *hunt, const struct program_to_try *program,
                           struct symptoms symptoms, struct arena *arena)
{
    const struct fault *fault = symptoms.fault;
    struct mend_input input = {fault->harness.subject.code, .offline = true};

    if (is_known(hunt, program, &symptoms, has_its_cure_or_shape) || !is_confirmed(fault))
        return;
    symptoms.cure = audit_find_cure(&hunt->session, fault, 0, input, arena);
    if (!symptoms.cure || !is_known(hunt, program, &symptoms, widens_its_cure))
        add_fault(hunt, program->number, &symptoms);
}

void hunt_triage(struct hunt *hunt, const struct program_to_try *program, const struct fault *fault)
{
    struct subject subject = program->subject;
    struct job job = {0};

    if (is_known(hunt, program, &(struct symptoms){fault, program->shape}, has_its_cure_or_shape) ||
        !is_confirmed(fault))
        return;
    subject.code =
        fault_reduce(fault, os_milliseconds() + hunt->reduction_milliseconds, NULL, &job.arena)
            .reduced;
    subject.first_input = &fault->input;

    struct measuring measuring = {subject.code};
    struct finding finding = audit_subject(&hunt->session.auditor, subject, &job.arena);
    if (finding.fault && job_run(&job, measure, &measuring) && !os_interrupted())
        triage_reduced(hunt, program, (struct symptoms){finding.fault, measuring.shape, true},
                       &job.arena);
    fault_free(finding.fault);
    job_free(&job);
}
