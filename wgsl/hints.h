/* What to say about a name that WGSL does not know: what it stands for in GLSL, HLSL, wgpu or an
 * old draft, or else the known name that it is nearest to. A hint is added to a message, so it is
 * "" or starts with "; ". */
#ifndef WGSL_HINTS_H
#define WGSL_HINTS_H

#include "wgsl/tree.h"

#define WGSL_OF_WGPU "an extension of wgpu, outside the WGSL standard"

/* What a name is used as, as bits. */
enum wgsl_role {
    WGSL_ROLE_SYNTAX = 1 << 0, /* a keyword, a character or a preprocessor's directive */
    WGSL_ROLE_VALUE = 1 << 1,
    WGSL_ROLE_TYPE = 1 << 2,
    WGSL_ROLE_FUNCTION = 1 << 3,
    WGSL_ROLE_SPACE = 1 << 4,
    WGSL_ROLE_ACCESS = 1 << 5,
    WGSL_ROLE_FORMAT = 1 << 6,
    WGSL_ROLE_ATTRIBUTE = 1 << 7,
    WGSL_ROLE_BUILTIN_VALUE = 1 << 8,
    WGSL_ROLE_DEPTH_MODE = 1 << 9,
    WGSL_ROLE_INTERPOLATION = 1 << 10,
    WGSL_ROLE_SAMPLING = 1 << 11,
    WGSL_ROLE_SEVERITY = 1 << 12,
    WGSL_ROLE_EXTENSION = 1 << 13,
    WGSL_ROLE_LANGUAGE_EXTENSION = 1 << 14,
};

/* The names that could stand in some place, the likeliest first. */
struct wgsl_choices {
    const char **items;
    uint32_t count, capacity;
};

void wgsl_add_choices(struct job *job, struct wgsl_choices *choices, enum wgsl_word first,
                      enum wgsl_word last);

/* Adds a name of the module, unless its length is too far from that of `typed`. A module may have
 * millions, so the list has a limit. */
void wgsl_add_choice(struct job *job, struct wgsl_choices *choices, const char *name,
                     const char *typed);

/* WGSL's spelling of a type of GLSL or HLSL, or NULL. */
const char *wgsl_type_spelling(struct job *job, const char *name);

const char *wgsl_habit_hint(struct job *job, const char *name, unsigned roles);

/* That, or else the choice of which the name is a misspelling. */
const char *wgsl_name_hint(struct job *job, const char *name, unsigned roles,
                           const struct wgsl_choices *choices);

/* Reports a name that is none of a few fixed choices: with a hint, or else with all of them. */
void wgsl_report_choices(struct wgsl_reporter *reporter, enum wgsl_severity severity,
                         struct wgsl_span span, const char *name, unsigned roles,
                         const struct wgsl_choices *choices, const char *message);

#endif
