/* From a program that goes wrong to a reduced, cured and reported fault. */
#include "audit/fault.h"
#include "base/hash.h"
#include "base/os.h"
#include "cli/commands/hunt/hunt.h"

#include <inttypes.h>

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

    /* A reduction may have left of a hang a module that is only slow. */
    audit_device_set_timeout(session->auditor.device, AUDIT_DEVICE_TIMEOUT);
    audit_shader(session, source_of(session, number, symptoms));
    audit_device_set_timeout(session->auditor.device, HUNT_TIMEOUT);
    if (*place && (*place)->finding.verdict != VERDICT_DRIVER) {
        while (*place)
            audit_session_discard(session, *place);
    }
    if (!*place)
        return;
    while (*end)
        end = &(*end)->next;
    *end = cli_allocate(session->call->arena, 1, sizeof **end);
    **end = (struct known_fault){*place,
                                 symptoms->fault->outcome == OUTCOME_FAILS,
                                 fault_hangs(symptoms->fault),
                                 symptoms->shape,
                                 1,
                                 1};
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

    if (!fault_hangs(fault))
        return true;
    audit_say("The driver does not answer. If it hangs, the finding takes a minute or two.");
    audit_device_set_timeout(device, AUDIT_DEVICE_TIMEOUT);

    bool has_ended = fault_is_cured_by(fault, fault->harness.subject.code, false);
    audit_device_set_timeout(device, HUNT_TIMEOUT);
    return !has_ended;
}

static void triage_reduced(struct hunt *hunt, const struct program_to_try *program,
                           struct symptoms symptoms, struct arena *arena)
{
    const struct fault *fault = symptoms.fault;
    struct mend_input input = {fault->harness.subject.code, .offline = true,
                               .stage = &mend_any_stage};

    if (hunt_recognizes(hunt, program, &symptoms))
        return;
    symptoms.cure = audit_find_cure(&hunt->session, fault, 0, input, arena);
    if (!symptoms.cure || !hunt_recognizes(hunt, program, &symptoms))
        add_fault(hunt, program->number, &symptoms);
}

void hunt_triage(struct hunt *hunt, const struct program_to_try *program, const struct fault *fault)
{
    struct subject subject = program->subject;
    struct job job = {0};

    if (!is_confirmed(fault))
        return;
    subject.code =
        fault_reduce(fault, os_milliseconds() + hunt->reduction_milliseconds, NULL, &job.arena)
            .reduced;
    subject.first_input = &fault->input;

    struct measuring measuring = {subject.code};
    struct auditor auditor = hunt->session.auditor;

    auditor.skips_locating_failures = fault_hangs(fault);

    struct finding finding = audit_subject(&auditor, subject, &job.arena);
    if (finding.fault && job_run(&job, measure, &measuring) && !os_interrupted())
        triage_reduced(hunt, program, (struct symptoms){finding.fault, measuring.shape, true},
                       &job.arena);
    fault_free(finding.fault);
    job_free(&job);
}
