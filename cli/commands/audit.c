#include "base/os.h"
#include "cli/commands/audit/summary.h"

enum { PROGRESS_MILLISECONDS = 2000 };

static void audit_all(struct audit_session *session, const struct audit_source *first, size_t count)
{
    uint64_t last_said = os_milliseconds();
    size_t done = 0;

    audit_say("Auditing %zu file%s on %s.", count, count == 1 ? "" : "s",
              audit_device_facts(session->auditor.device)->identity.name);
    for (const struct audit_source *source = first; source && !session->is_stopped;
         source = source->next) {
        audit_shader(session, source);
        if (!session->is_stopped && ++done < count &&
            os_milliseconds() - last_said >= PROGRESS_MILLISECONDS) {
            audit_say("%zu of %zu done", done, count);
            last_said = os_milliseconds();
        }
    }
    audit_session_finish(session);
}

static bool has_findings(const struct audit_session *session)
{
    for (const struct audit_result *result = session->results; result; result = result->next) {
        if (result->finding.verdict >= VERDICT_PROGRAM)
            return true;
    }
    return false;
}

static enum exit_status audit(struct invocation *call)
{
    struct audit_options options;
    struct audit_source *sources;
    struct audit_session session;
    size_t count;

    if (!audit_options_read(call, &options))
        return EXIT_USAGE;

    bool are_all_found =
        audit_sources_find(call->arena, call->operands, call->operand_count, &sources, &count);
    if (!count)
        return EXIT_FAILED;
    if (!audit_session_open(&session, call, options, sources) ||
        !audit_session_write_to(&session, options.folder))
        return audit_session_close(&session, cli_error("%s", session.why_not_audited));

    session.has_failed = !are_all_found;
    audit_all(&session, sources, count);
    (cli_flag(call, "json") ? audit_print_json : audit_print_summary)(&session);
    return audit_session_close(
        &session, session.has_failed || session.is_stopped || has_findings(&session) ? EXIT_FAILED
                                                                                     : EXIT_DONE);
}

const struct command command_audit = {
    .name = "audit",
    .summary = "find the shader and the instruction that go wrong, and a cure",
    .operands = "IN...",
    .details =
        "IN is a folder that --dump has filled, or a SPIR-V or WGSL file. Each shader runs on the\n"
        "device and in a reference that knows what SPIR-V and Vulkan allow. It is mended first,\n"
        "as in the layer, so --only none judges the bare driver. The exit status is 1 if the\n"
        "driver gets a shader wrong, or a shader has a mistake of its own.",
    .example = "audit dump -o found",
    .least_operands = 1,
    .most_operands = OPERANDS_UNLIMITED,
    .shared_flags = FLAGS_PLAN | FLAGS_LOG,
    .flags =
        {
            {"output", "FOLDER", "also write a rule that cures each fault, and a reproducer", 'o'},
            AUDIT_DEVICE_FLAG,
            AUDIT_SEED_FLAG,
            {"json", NULL, "print the verdicts as JSON"},
        },
    .run = audit,
};
