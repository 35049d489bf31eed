/* The faults that `hunt`, `audit` and `report` have written into folders. */
#ifndef CLI_COMMANDS_PROBE_STORED_H
#define CLI_COMMANDS_PROBE_STORED_H

#include "cli/commands/probe/findings.h"
#include "cli/common/audit/session.h"

/* The caller sets the first three, and calls stored_probe_close() in the end. It must not move. */
struct stored_probe {
    const struct invocation *call;
    unsigned device_index, timeout_seconds;

    bool has_failed;   /* to read a file, which has been reported */
    const char *error; /* why no fault can be tried any more, or NULL */

    /* On the bare driver, from the first fault on. */
    struct audit_session session;
    struct invocation bare_call;
    struct settings bare_settings;
};

/* Adds a result for each fault in the folder and in the folders right below it. */
void stored_probe_folder(struct stored_probe *probe, const char *folder,
                         struct probe_results *results);

void stored_probe_close(struct stored_probe *probe);

#endif
