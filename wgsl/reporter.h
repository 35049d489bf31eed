/* Adding diagnostics, inside a job.
 *
 * A source is first checked up to its first error, so that a correct one pays nothing for recovery.
 * After an error it is checked again with `recovers` set, and then each declaration and statement
 * is attempted on its own. */
#ifndef WGSL_REPORTER_H
#define WGSL_REPORTER_H

#include "wgsl/wgsl.h"

struct wgsl_reporter {
    struct job *job;
    const char *path;
    const char *text; /* past any byte-order mark */
    uint32_t size;
    struct wgsl_diagnostics *diagnostics;
    uint32_t warnings_shown;
    bool errors_only;
    struct wgsl_note **next_note; /* NULL if the last message was left out, as its notes are */

    bool recovers;
    uint32_t errors_shown;
    jmp_buf *attempt; /* the innermost wgsl_attempt(), or NULL */
};

/* Calls `work`, and returns false if an error in the source has ended it. A limit, too many errors
 * and a lack of memory still fail the job. */
bool wgsl_attempt(struct wgsl_reporter *reporter, void (*work)(void *), void *data);

/* Ends the innermost attempt, or outside any the job. It adds no message, so it also serves for
 * what only follows from an earlier error. */
_Noreturn void wgsl_stop(struct wgsl_reporter *reporter);

/* Fails the job with the first of the errors in source order, even inside an attempt. */
_Noreturn void wgsl_give_up(struct wgsl_reporter *reporter);

/* Adds a message. After an error, add its notes and then call wgsl_stop(). Of errors that start
 * at one place, only the first is kept. */
void wgsl_report(struct wgsl_reporter *reporter, enum wgsl_severity severity, struct wgsl_span span,
                 const char *format, ...) PRINTF_LIKE(4, 5);

/* Adds a related place to the last message. */
void wgsl_note(struct wgsl_reporter *reporter, struct wgsl_span span, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Adds a line with no place to the last message. */
void wgsl_remark(struct wgsl_reporter *reporter, const char *format, ...) PRINTF_LIKE(2, 3);

/* An error with no notes. */
_Noreturn void wgsl_fail(struct wgsl_reporter *reporter, struct wgsl_span span, const char *format,
                         ...) PRINTF_LIKE(3, 4);

/* "<what> is past the limit of <limit>", as FAILURE_LIMIT. */
_Noreturn void wgsl_fail_limit(struct wgsl_reporter *reporter, struct wgsl_span span,
                               const char *what, uint32_t limit);

/* An error about the module as a whole. */
_Noreturn void wgsl_fail_module(struct wgsl_reporter *reporter, const char *format, ...)
    PRINTF_LIKE(2, 3);

#endif
