/* What a hunt has found, for people and for programs. */
#include "cli/commands/hunt/hunt.h"
#include "cli/common/audit/printing.h"

#include <inttypes.h>
#include <stdio.h>

void hunt_print_summary(const struct hunt *hunt, uint64_t milliseconds)
{
    const struct audit_session *session = &hunt->session;
    struct arena *arena = session->call->arena;
    bool has_cure = false;

    for (const struct known_fault *known = hunt->faults; known; known = known->next) {
        audit_print_finding(session, known->result);
        has_cure |= known->result->cure != NULL;
    }
    printf("%s%s %" PRIu64 " programs in %" PRIu64 " seconds on %s: %zu fault%s.\n",
           hunt->faults ? "\n" : "", session->is_stopped ? "Stopped after" : "Tried",
           hunt->programs, milliseconds / 1000,
           cli_printable(arena, audit_device_facts(session->auditor.device)->identity.name),
           hunt->fault_count, hunt->fault_count == 1 ? "" : "s");
    if (hunt->faults && !session->folder)
        printf("\nWith -o FOLDER, the hunt also writes the cures and what a vendor needs.\n");
    else if (has_cure)
        audit_print_use_of_rules(session);
}

void hunt_print_json(const struct hunt *hunt, uint64_t milliseconds)
{
    const struct audit_session *session = &hunt->session;
    struct json_writer json = {session->call->arena};

    json_open_object(&json, NULL);
    json_put_bool(&json, "complete", !session->is_stopped && !session->has_failed);
    json_put_number(&json, "programs", hunt->programs);
    json_put_number(&json, "compared", hunt->compared);
    json_put_number(&json, "skipped", hunt->skipped);
    json_put_number(&json, "milliseconds", milliseconds);
    json_put_number(&json, "triage_milliseconds", hunt->triage_milliseconds);
    json_open_list(&json, "faults");
    for (const struct known_fault *known = hunt->faults; known; known = known->next) {
        audit_open_result(&json, known->result);
        json_put_number(&json, "times", known->shown);
        json_close(&json);
    }
    json_close(&json);
    audit_put_usage(&json, session);
    fputs(cli_json(&json), stdout);
}
