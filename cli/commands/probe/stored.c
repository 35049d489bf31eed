#include "cli/commands/probe/stored.h"

#include "audit/fault.h"
#include "base/os.h"
#include "cli/common/audit/report.h"
#include "cli/common/audit/stored_fault.h"

static bool open_session(struct stored_probe *probe)
{
    if (probe->session.call)
        return !probe->error;
    probe->bare_settings = *probe->call->settings;
    probe->bare_call = *probe->call;
    probe->bare_call.settings = &probe->bare_settings;
    audit_leave_driver_bare(&probe->bare_settings);

    /* The probe's own plan has said all that there is to say of the rule files. */
    probe->bare_settings.log.level = LOG_OFF;
    if (!audit_session_open(&probe->session, &probe->bare_call,
                            (struct audit_options){probe->device_index}, NULL)) {
        probe->error = probe->session.why_not_audited;
        return false;
    }

    /* A reduced module has an output that shows its fault. */
    probe->session.auditor.experience = NULL;
    audit_device_set_timeout(probe->session.auditor.device, probe->timeout_seconds * 1000);
    return true;
}

static bool plan_cures(const struct plan *plan, const struct fault *fault)
{
    struct arena scratch = {0};
    struct mend_input input = {fault->harness.subject.code, .tools = cli_spirv_tools(),
                               .glsl = cli_glsl_tools(), .offline = true};
    struct mend_result mended = mend_shader(plan, &input, &scratch);
    bool is_cured = !mended.why && !code_equal(mended.code, input.code) &&
                    fault_is_cured_by(fault, mended.code, false);

    arena_free(&scratch);
    return is_cured;
}

static enum probe_status status_of(const struct stored_probe *probe,
                                   const struct stored_fault *stored, const struct finding *finding)
{
    if (finding->fault)
        return stored->cure && audit_cure_holds(&probe->session, finding->fault, stored->cure)
                   ? PROBE_CURED
                   : PROBE_PRESENT;

    /* The least module that crashes a driver seldom has an output left to compare. */
    return finding->verdict == VERDICT_AGREES || (stored->is_failure && finding->is_accepted)
               ? PROBE_ABSENT
               : PROBE_UNTESTED;
}

static const char *kept(struct arena *arena, const char *string)
{
    return string ? cli_format(arena, "%s", string) : NULL;
}

static void examine(struct stored_probe *probe, const struct stored_fault *stored, unsigned number,
                    struct probe_results *results)
{
    struct arena *arena = probe->call->arena, scratch = {0};
    struct finding finding = audit_subject(&probe->session.auditor, stored->subject, &scratch);
    const char *hash = cli_hash(arena, stored->hash);
    struct probe_result result = {
        .name = number == 1 ? hash : cli_format(arena, "%s-%u", hash, number),
        .summary = kept(arena, stored->why),
        .cure = kept(arena, stored->cure),
        .status = status_of(probe, stored, &finding),
    };

    if (result.status != PROBE_ABSENT)
        result.observed = kept(arena, finding.why);
    if (result.status == PROBE_CURED) {
        result.is_covered = plan_cures(results->plan, finding.fault);
        result.suits_one_shader = !audit_cure_suits_every_shader(stored->cure);
    }
    if (finding.is_stopped)
        probe->error = cli_format(arena, "cannot probe %s: %s", result.name,
                                  finding.why ? finding.why : "interrupted");
    else
        probe_results_add(arena, results, result);
    fault_free(finding.fault);
    arena_free(&scratch);
}

static void examine_file(struct stored_probe *probe, const char *folder, unsigned number,
                         struct probe_results *results)
{
    struct job job = {0};
    const char *path =
        cli_path(&job.arena, folder, "%s", report_file_name(&job.arena, "fault", number, "json"));
    struct stored_fault stored;

    if (!stored_fault_read(&job, path, &stored))
        probe->has_failed = true;
    else if (open_session(probe))
        examine(probe, &stored, number, results);
    job_free(&job);
}

/* The number of the fault that this file stands for, or 0. A reduced module does so only if its
 * fault.json is lost, which must not pass for a driver that has been mended. */
static unsigned number_of(struct arena *arena, const char *folder, const char *name)
{
    unsigned number = report_file_number(name, "reduced", "spv");

    if (!number)
        return report_file_number(name, "fault", "json");

    const char *wanted = report_file_name(arena, "fault", number, "json");
    return os_path_kind(cli_path(arena, folder, "%s", wanted)) == OS_PATH_MISSING ? number : 0;
}

/* False if there is neither a fault nor an error to report. */
static bool examine_folder(struct stored_probe *probe, const char *folder, unsigned depth,
                           struct probe_results *results)
{
    struct arena scratch = {0};
    struct os_listing listing = {0};
    os_error error = os_list_folder(&scratch, folder, &listing);
    bool has_any = error;

    if (error) {
        cli_error("cannot read %s: %s", folder, os_error_text(error));
        probe->has_failed = true;
    }
    for (size_t i = 0; !error && i < listing.count && !probe->error && !os_interrupted(); i++) {
        const char *path = cli_path(&scratch, folder, "%s", listing.names[i]);
        unsigned number = number_of(&scratch, folder, listing.names[i]);

        has_any |= number != 0;
        if (number)
            examine_file(probe, folder, number, results);
        else if (depth && os_path_kind(path) == OS_PATH_FOLDER)
            has_any |= examine_folder(probe, path, depth - 1, results);
    }
    arena_free(&scratch);
    return has_any;
}

void stored_probe_folder(struct stored_probe *probe, const char *folder,
                         struct probe_results *results)
{
    if (!examine_folder(probe, folder, 1, results) && !os_interrupted())
        audit_say("%s holds no fault: there is no fault.json in it, or in a folder right below it.",
                  folder);
}

void stored_probe_close(struct stored_probe *probe)
{
    if (probe->session.call)
        audit_session_close(&probe->session, EXIT_DONE);
}
