/* What `check` and `compile` find wrong: lines on standard error, or with --json one document for
 * editors. Like the streams, that choice holds for the whole process. */
#ifndef CLI_COMMON_FINDINGS_H
#define CLI_COMMON_FINDINGS_H

#include "cli/frame/command.h"
#include "config/rules/rule.h"
#include "wgsl/diagnostics.h"

#include <stdio.h>

#define FINDINGS_JSON_FLAG                                                                         \
    {                                                                                              \
        "json", NULL, "print the errors and warnings as JSON, for editors"                         \
    }

/* With that flag, the document takes all findings and every cli_error() between these two. */
void findings_open(const struct invocation *call);
void findings_close(FILE *stream);

/* Names the file that the following calls of cli_error() are about, or NULL. */
void findings_set_file(const char *path);

void findings_add(enum log_level level, struct place place, const char *message);
void findings_add_wgsl(const char *path, const struct wgsl_diagnostics *diagnostics);

#endif
