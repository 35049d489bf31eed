/* WGSL on the command line: reading it, checking it and showing what the compiler says. */
#ifndef CLI_COMMON_WGSL_FILES_H
#define CLI_COMMON_WGSL_FILES_H

#include "wgsl/wgsl.h"

/* On false, each of these has reported an error. */
bool wgsl_file_read(struct arena *arena, const char *path, struct wgsl_source *source);
bool wgsl_file_check(const char *path, bool is_replacement);

/* Prints the diagnostics, and `why`, which may be NULL, unless they have an error. */
void wgsl_file_report(const char *path, const struct wgsl_diagnostics *diagnostics,
                      const char *why);

#endif
