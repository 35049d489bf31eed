/* What the compiler says about a source, as data. */
#ifndef WGSL_DIAGNOSTICS_H
#define WGSL_DIAGNOSTICS_H

#include "base/text.h"

enum wgsl_severity { WGSL_OFF, WGSL_INFO, WGSL_WARNING, WGSL_ERROR };

extern const char *const wgsl_severity_names[WGSL_ERROR + 1];

/* Byte offsets, counted from behind any byte-order mark. */
struct wgsl_span {
    uint32_t start, end;
};

struct wgsl_location {
    struct wgsl_span span;
    uint32_t line, column; /* from 1, in characters; 0 for a message that has no location */
    const char *excerpt;   /* the source line and the span's underline, in two printable lines */
    uint32_t end_line, end_column; /* of the character behind the span */
};

struct wgsl_note {
    struct wgsl_location location;
    const char *message;
    struct wgsl_note *next;
};

struct wgsl_diagnostic {
    enum wgsl_severity severity;
    const char *path;
    struct wgsl_location location;
    const char *message;
    struct wgsl_note *notes;
    struct wgsl_diagnostic *next;
};

/* Start with all zeros, or with an `arena` that is to outlast the job's. */
struct wgsl_diagnostics {
    struct arena *arena;
    struct wgsl_diagnostic *first, *last;
    const struct wgsl_diagnostic *error; /* the one that has failed the job, if any has */
    uint32_t warning_count;              /* with those that were too many to list */
    uint32_t mark_size; /* of the source's byte-order mark: add it to a span for file offsets */
};

/* Appends a copy of `diagnostic`, whose strings must last. NULL if memory runs out. */
struct wgsl_diagnostic *wgsl_diagnostics_add(struct wgsl_diagnostics *diagnostics,
                                             struct wgsl_diagnostic diagnostic);

/* Into source order. Those without a location come last. */
void wgsl_diagnostics_sort(struct wgsl_diagnostics *diagnostics);

/* "path:line:column: severity: message", without a line break. */
void wgsl_diagnostic_format_headline(struct text *text, const struct wgsl_diagnostic *diagnostic);

/* For people: each headline with its excerpt, and then its notes in the same form. */
void wgsl_diagnostics_format(struct text *text, const struct wgsl_diagnostics *diagnostics);

#endif
