/* The device and the plan, which serve every shader of one audit. */
#include "audit/expose/survey.h"
#include "base/os.h"
#include "cli/common/audit/report.h"
#include "cli/common/devices.h"
#include "cli/common/run_identity.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

void audit_say(const char *format, ...)
{
    struct arena arena = {0};
    va_list arguments;

    va_start(arguments, format);
    const char *line = cli_vformat(&arena, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s\n", cli_printable(&arena, line));
    arena_free(&arena);
}

const char *audit_name_of(struct arena *arena, const struct audit_result *result)
{
    const char *path = result->source->path, *name = result->entry_point;

    if (!name)
        return path;
    if (!strcmp(name, "main"))
        return cli_format(arena, "%s (%s)", path, ir_stage_name(result->stage));
    return cli_format(arena, "%s (%s '%s')", path, ir_stage_name(result->stage), name);
}

bool audit_options_read(const struct invocation *call, struct audit_options *options)
{
    *options = (struct audit_options){.folder = cli_flag(call, "output")};
    if (options->folder && !*options->folder) {
        cli_usage_error(call, "-o needs the name of a folder");
        return false;
    }
    return cli_number_flag(call, "device", 0, UINT16_MAX, &options->device) &&
           cli_number_flag(call, "seed", 0, UINT_MAX, &options->seed);
}

void audit_leave_driver_bare(struct settings *settings)
{
    for (enum setting_id id = 0; id < SETTING_COUNT; id++)
        settings->values[id] = NULL;
    settings->values[SETTING_ONLY] = "";
}

/* The first device's driver may have crashed, and listing the devices would load it here. */
static const char *why_not_opened(struct arena *arena, unsigned index, const struct failure *why)
{
    const char *missing = index ? devices_why_missing(arena, devices_list(arena), index) : NULL;

    return missing ? missing : cli_format(arena, "%s", why->message);
}

static bool open_device(struct audit_session *session, unsigned index)
{
    struct arena *arena = session->call->arena;
    const char **arguments = cli_allocate(arena, 3, sizeof *arguments);
    struct failure why;

    if (session->auditor.device)
        audit_device_close(session->auditor.device);
    arguments[0] = cli_checked(os_program_path(arena));
    arguments[1] = AUDIT_DEVICE_ARGUMENT;
    session->auditor.device = audit_device_open(arguments, index, &why);
    if (!session->auditor.device)
        session->why_not_audited = why_not_opened(arena, index, &why);
    return session->auditor.device;
}

/* Listing the devices loads their drivers into this process, so the first is tried before that. */
static bool open_dumps_device(struct audit_session *session, const struct json *record)
{
    if (!open_device(session, 0))
        return false;
    if (run_identity_fits_device(record, &audit_device_facts(session->auditor.device)->identity))
        return true;

    struct device_list devices = devices_list(session->call->arena);
    for (uint32_t i = 1; i < devices.count; i++) {
        if (run_identity_fits_device(record, &devices.items[i]))
            return open_device(session, i);
    }
    return true;
}

bool audit_session_open(struct audit_session *session, const struct invocation *call,
                        struct audit_options options, const struct audit_source *first)
{
    const char *line = first ? audit_source_record(call->arena, first, (struct code){0}) : NULL;
    const struct json *record = line ? json_parse_text(call->arena, line) : NULL;

    *session = (struct audit_session){
        call, {.tools = cli_spirv_tools(), .seed = options.seed}, .end = &session->results};
    session->auditor.experience = cli_allocate(call->arena, 1, sizeof *session->auditor.experience);
    if (!session->auditor.tools) {
        session->why_not_audited =
            "this shadermend was built without SPIRV-Tools, which an audit needs";
        return false;
    }

    /* The variable that made the dump may still be set, and an audit must not add to it. */
    call->settings->values[SETTING_DUMP] = NULL;
    os_catch_interrupts();
    os_keep_freed_memory();
    if (!(cli_flag(call, "device") ? open_device(session, options.device)
                                   : open_dumps_device(session, record)))
        return false;

    const struct device *device = &audit_device_facts(session->auditor.device)->identity;
    session->dumps_device = run_identity_other_device(call->arena, record, device);
    if (!planning_open(&session->planning, call, device))
        session->why_not_audited = "there is no plan for the device";
    return !session->why_not_audited;
}

bool audit_session_write_to(struct audit_session *session, const char *folder)
{
    if (!folder)
        return true;

    /* The first finding may be minutes away. */
    const char *trial = cli_path(session->call->arena, folder, ".writable");
    os_error error = os_make_folder(folder);

    error = error ? error : os_write_file(trial, "", 0);
    error = error ? error : os_remove(trial);
    session->folder = folder;
    if (error)
        session->why_not_audited =
            cli_format(session->call->arena, "cannot write to the folder %s: %s", folder,
                       os_error_text(error));
    return !error;
}

void audit_session_discard(struct audit_session *session, const struct audit_result *result)
{
    struct audit_result **place = &session->results;

    while (*place != result)
        place = &(*place)->next;
    *place = result->next;
    if (!*place)
        session->end = place;
    report_discard(session, result->hash);
}

void audit_session_finish(struct audit_session *session)
{
    if (session->has_rule_file && !session->is_stopped)
        audit_check_rules(session);
    for (const struct report *report = session->reports; report; report = report->next)
        report_write_readme(session, report);
}

enum exit_status audit_session_close(struct audit_session *session, enum exit_status status)
{
    if (session->auditor.device)
        audit_device_close(session->auditor.device);
    return planning_close(&session->planning, status);
}
