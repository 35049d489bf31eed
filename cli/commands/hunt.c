#include "cli/commands/hunt/hunt.h"

#include "audit/fault.h"
#include "base/os.h"

#include <inttypes.h>
#include <limits.h>

enum { PROGRESS_MILLISECONDS = 5000, DEFAULT_SECONDS = 60 };

/* Between these milliseconds, one reduction may take a tenth of the hunt's time. */
enum { LEAST_REDUCTION = 3000, LONGEST_REDUCTION = 60000 };

/* A new hang is slow to examine, and often comes of a wrong result that another program will show
 * plainly. So it waits for this many of them. */
enum { HANG_DELAY = 200 };

static void follow_up(struct hunt *hunt, const struct program_to_try *program,
                      const struct fault *fault, bool may_wait)
{
    if (hunt_recognizes(hunt, program, &(struct symptoms){fault, program->shape}))
        return;
    if (!fault_hangs(fault) || !may_wait) {
        hunt_triage(hunt, program, fault);
    } else if (!hunt->hung_turn) {
        hunt->hung_number = program->number;
        hunt->hung_turn = hunt->programs + HANG_DELAY;
    }
}

static void try_program(struct hunt *hunt, struct program_to_try *program, bool is_first_try)
{
    struct audit_session *session = &hunt->session;
    struct auditor auditor = session->auditor;

    auditor.skips_locating_failures = true;

    struct finding finding = audit_subject(&auditor, program->subject, &program->job.arena);
    if (finding.is_stopped) {
        if (!os_interrupted())
            cli_error("%s", finding.why);
        session->is_stopped = true;
        return;
    }
    if (is_first_try) {
        hunt->programs++;
        hunt->compared += finding.verdict == VERDICT_AGREES || finding.verdict == VERDICT_DRIVER;
    }
    if (finding.fault) {
        uint64_t start = os_milliseconds();

        follow_up(hunt, program, finding.fault, is_first_try);
        hunt->triage_milliseconds += os_milliseconds() - start;
    }
    fault_free(finding.fault);
}

static void try_new_program(struct hunt *hunt, uint64_t number)
{
    struct program_to_try program;

    hunt_make_program(hunt, number, &program);

    bool is_made = program.subject.code.words;
    if (is_made && hunt_steers_around(hunt, &program))
        hunt->skipped++;
    else if (is_made)
        try_program(hunt, &program, true);
    job_free(&program.job);
}

static void try_hung_program(struct hunt *hunt)
{
    struct program_to_try program;

    hunt->hung_turn = 0;
    hunt_make_program(hunt, hunt->hung_number, &program);
    if (program.subject.code.words)
        try_program(hunt, &program, false);
    job_free(&program.job);
}

static void hunt_until(struct hunt *hunt, uint64_t end, uint64_t program_limit)
{
    struct audit_session *session = &hunt->session;
    uint64_t last_said = os_milliseconds();

    for (uint64_t number = 0;
         !session->is_stopped && os_milliseconds() < end && hunt->programs < program_limit;
         number++) {
        try_new_program(hunt, number);
        if (hunt->hung_turn && hunt->programs == hunt->hung_turn)
            try_hung_program(hunt);
        session->is_stopped |= os_interrupted();
        if (os_milliseconds() - last_said >= PROGRESS_MILLISECONDS) {
            audit_say("%" PRIu64 " programs tried, %zu fault%s found", hunt->programs,
                      hunt->fault_count, hunt->fault_count == 1 ? "" : "s");
            last_said = os_milliseconds();
        }
    }
    if (hunt->hung_turn && !session->is_stopped)
        try_hung_program(hunt);
    session->is_stopped |= os_interrupted();
}

static bool find_originals(struct hunt *hunt, const struct invocation *call)
{
    struct audit_source *first;
    size_t count;

    if (!audit_sources_find(call->arena, call->operands, call->operand_count, &first, &count))
        return false;
    hunt->originals = cli_allocate(call->arena, count + 1, sizeof *hunt->originals);
    for (const struct audit_source *source = first; source; source = source->next)
        hunt->originals[hunt->original_count++] = source;
    return true;
}

static enum exit_status run_hunt(struct invocation *call)
{
    struct hunt hunt = {0};
    struct audit_session *session = &hunt.session;
    struct audit_options options;
    unsigned program_limit = UINT_MAX;
    unsigned seconds = cli_flag(call, "programs") ? UINT_MAX : DEFAULT_SECONDS;

    if (!audit_options_read(call, &options) ||
        !cli_number_flag(call, "seconds", 1, UINT_MAX, &seconds) ||
        !cli_number_flag(call, "programs", 1, UINT_MAX, &program_limit))
        return EXIT_USAGE;
    if (!find_originals(&hunt, call))
        return EXIT_FAILED;
    if (!audit_session_open(session, call, options, hunt.originals[0]) ||
        !audit_session_write_to(session, options.folder))
        return audit_session_close(session, cli_error("%s", session->why_not_audited));

    /* Every value of a generated program reaches an output. */
    session->auditor.experience = NULL;
    session->auditor.variant_timeout = HUNT_TIMEOUT / 3;
    session->is_hunt = true;
    hunt.target = hunt_target_of(session->auditor.device);
    hunt.reduction_milliseconds =
        MIN(MAX(UINT64_C(100) * seconds, LEAST_REDUCTION), LONGEST_REDUCTION);
    audit_device_set_timeout(session->auditor.device, HUNT_TIMEOUT);
    audit_say("Hunting on %s.", audit_device_facts(session->auditor.device)->identity.name);

    uint64_t start = os_milliseconds();
    hunt_until(&hunt, start + UINT64_C(1000) * seconds, program_limit);

    uint64_t milliseconds = os_milliseconds() - start;
    audit_session_finish(session);
    (cli_flag(call, "json") ? hunt_print_json : hunt_print_summary)(&hunt, milliseconds);

    /* An interrupt is one way to end a hunt. */
    bool has_failed = session->has_failed || (session->is_stopped && !os_interrupted());
    return audit_session_close(session, has_failed ? EXIT_FAILED : EXIT_DONE);
}

const struct command command_hunt = {
    .name = "hunt",
    .summary = "find a driver's faults with random shaders, each with its cure",
    .operands = "[IN...]",
    .details =
        "Audits one generated shader after another, and lists each distinct fault once. With IN,\n"
        "a folder that --dump has filled or a SPIR-V or WGSL file, every second shader is a\n"
        "variation of one of those. Each is mended first, as in the layer, so --only none\n"
        "hunts on the bare driver. The exit status is 0 whatever faults it finds.",
    .example = "hunt --seconds 600 -o found",
    .most_operands = OPERANDS_UNLIMITED,
    .shared_flags = FLAGS_PLAN | FLAGS_LOG,
    .flags =
        {
            {"seconds", "NUMBER",
             "begin no shader after this long (default 60, without --programs)"},
            {"programs", "NUMBER", "end after this many random shaders"},
            {"output", "FOLDER", "write a rule that cures each fault, and a reproducer", 'o'},
            AUDIT_DEVICE_FLAG,
            {"seed", "NUMBER", "choose other shaders (default 0)"},
            {"json", NULL, "print the faults as JSON"},
        },
    .run = run_hunt,
};
