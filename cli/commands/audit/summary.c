#include "cli/commands/audit/summary.h"

#include "cli/common/audit/printing.h"

#include <stdio.h>

/* Of each verdict that is a finding. */
enum { LISTED_LIMIT = 20 };

static const char *shaders(struct arena *arena, size_t count)
{
    return cli_format(arena, "%zu shader%s", count, count == 1 ? "" : "s");
}

static void print_findings(const struct audit_session *session, enum verdict verdict, size_t count)
{
    struct arena *arena = session->call->arena;
    size_t listed = 0;

    if (!count)
        return;
    printf(verdict == VERDICT_DRIVER ? "The driver gets %s wrong:\n"
                                     : "The program itself has a mistake in %s:\n",
           shaders(arena, count));
    for (const struct audit_result *result = session->results; result; result = result->next) {
        if (result->finding.verdict == verdict && listed++ < LISTED_LIMIT)
            audit_print_finding(session, result);
    }
    if (count > LISTED_LIMIT)
        printf("  and %zu more, which --json lists\n", count - LISTED_LIMIT);
    printf("\n");
}

static void print_next_step(const struct audit_session *session, const size_t counts[VERDICT_COUNT],
                            size_t cured)
{
    if (cured) {
        audit_print_use_of_rules(session);
    } else if (!session->folder && (counts[VERDICT_DRIVER] || counts[VERDICT_PROGRAM])) {
        printf("\nWith -o FOLDER, the audit also seeks a cure and writes what a vendor needs.\n");
    } else if (!session->is_stopped && counts[VERDICT_DRIVER]) {
        printf("\n'shadermend bisect' tries passes together, and may still find a cure.\n");
    } else if (!session->is_stopped && session->results && !counts[VERDICT_PROGRAM]) {
        printf(
            "\n%s If the glitch stays, try 'shadermend bisect', which runs the program itself.\n",
            counts[VERDICT_AGREES] ? "No fault was found." : "No shader could be judged.");
    }
}

void audit_print_summary(const struct audit_session *session)
{
    size_t counts[VERDICT_COUNT] = {0}, total = 0, cured = 0;

    for (const struct audit_result *result = session->results; result; result = result->next) {
        counts[result->finding.verdict]++;
        cured += result->cure != NULL;
        total++;
    }
    print_findings(session, VERDICT_DRIVER, counts[VERDICT_DRIVER]);
    print_findings(session, VERDICT_PROGRAM, counts[VERDICT_PROGRAM]);
    printf("%s %s on %s:", session->is_stopped ? "Stopped after" : "Audited",
           shaders(session->call->arena, total),
           cli_printable(session->call->arena,
                         audit_device_facts(session->auditor.device)->identity.name));
    for (enum verdict verdict = VERDICT_COUNT; verdict--;)
        printf(" %zu %s%s", counts[verdict], verdict_names[verdict], verdict ? "," : ".\n");
    if (session->dumps_device)
        printf("That is not the dump's device, which is %s.\n",
               cli_printable(session->call->arena, session->dumps_device));
    print_next_step(session, counts, cured);
}

void audit_print_json(const struct audit_session *session)
{
    struct json_writer json = {session->call->arena};

    json_open_object(&json, NULL);
    json_put_bool(&json, "complete", !session->is_stopped && !session->has_failed);
    json_open_list(&json, "shaders");
    for (const struct audit_result *result = session->results; result; result = result->next) {
        audit_open_result(&json, result);
        json_close(&json);
    }
    json_close(&json);
    audit_put_usage(&json, session);
    fputs(cli_json(&json), stdout);
}
