/* The device and the plan, which serve every shader of one audit. */
#include "base/os.h"
#include "cli/commands/audit/audit.h"

#include <stdarg.h>
#include <stdio.h>

void audit_say(const char *format, ...)
{
    struct arena arena = {0};
    struct text line = {.arena = &arena};
    va_list arguments;

    va_start(arguments, format);
    text_vformat(&line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s\n", cli_printable(&arena, cli_string(&line)));
    arena_free(&arena);
}

bool audit_session_open(struct audit_session *session, const struct invocation *call,
                        unsigned device, unsigned seed)
{
    const char **arguments = cli_allocate(call->arena, 3, sizeof *arguments);
    struct failure why;

    *session = (struct audit_session){
        call, {.tools = cli_spirv_tools(), .seed = seed}, .end = &session->results};
    if (!session->auditor.tools) {
        cli_error("this shadermend was built without SPIRV-Tools, which an audit needs");
        return false;
    }

    os_catch_interrupts();
    os_keep_freed_memory();
    arguments[0] = cli_checked(os_program_path(call->arena));
    arguments[1] = AUDIT_DEVICE_ARGUMENT;
    session->auditor.device = audit_device_open(arguments, device, &why);
    if (!session->auditor.device) {
        cli_error("%s", why.message);
        return false;
    }
    return planning_open(&session->planning, call,
                         &audit_device_facts(session->auditor.device)->identity);
}

enum exit_status audit_session_close(struct audit_session *session, enum exit_status status)
{
    if (session->auditor.device)
        audit_device_close(session->auditor.device);
    return planning_close(&session->planning, status);
}
