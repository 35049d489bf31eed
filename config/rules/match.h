/* A rule's `match`. Its device and program keys are judged once, for the plan; its shader keys, the
 * selectors, are judged for each shader. */
#ifndef CONFIG_RULES_MATCH_H
#define CONFIG_RULES_MATCH_H

#include "config/plan/plan.h"

enum match_key {
    MATCH_VENDOR,
    MATCH_DRIVER,
    MATCH_DEVICE_ID,
    MATCH_DEVICE_NAME,
    MATCH_DRIVER_INFO,
    MATCH_OS,
    MATCH_MISSING_FEATURES,
    MATCH_LIMITS,
    MATCH_DRIVER_VERSION,

    MATCH_EXECUTABLE,
    MATCH_APPLICATION,
    MATCH_APPLICATION_VERSION,
    MATCH_ENGINE,
    MATCH_ENGINE_VERSION,
    MATCH_STEAM_APP_ID,
    MATCH_PROCESS_BITS,

    /* The cheapest first. */
    MATCH_SHADER,
    MATCH_STAGE,
    MATCH_CAPABILITY,
    MATCH_INSTRUCTION,
    MATCH_WORKGROUP_SIZE,
    MATCH_SOURCE,
    MATCH_FOSSILIZE_HASH,

    MATCH_EXCEPT,
    MATCH_KEY_COUNT,
    MATCH_FIRST_OF_PROGRAM = MATCH_EXECUTABLE,
    MATCH_FIRST_SELECTOR = MATCH_SHADER,
};

extern const char *const match_key_names[MATCH_KEY_COUNT];

static inline bool match_key_takes_versions(enum match_key key)
{
    return key == MATCH_DRIVER_VERSION || key == MATCH_APPLICATION_VERSION ||
           key == MATCH_ENGINE_VERSION;
}

/* One of the values that a key accepts. */
struct alternative {
    const char *text;           /* as it is written; for a key that takes text, the glob */
    struct workgroup workgroup; /* "8x8x1"; all zeros where numbers give the invocations */
    union {
        /* The numbers that lie from `first` to `last` once the `ignored` bits are cleared. */
        struct {
            uint64_t first, last, ignored;
        };
        /* An end that is not known is open. */
        struct {
            struct version from, below;
        };
    };
};

static inline bool alternative_has_number(const struct alternative *alternative, uint64_t number)
{
    number &= ~alternative->ignored;
    return number >= alternative->first && number <= alternative->last;
}

/* It holds if any of its alternatives does. */
struct condition {
    enum match_key key;
    enum device_limit limit; /* for MATCH_LIMITS */
    bool is_substring;       /* for MATCH_SOURCE: a text is no glob but a part, in that very case */
    uint32_t count;
    struct alternative *alternatives;
};

/* It holds if all its conditions do, and none of its exceptions. */
struct match {
    const struct condition *conditions; /* in the order of their keys; never NULL */
    uint32_t count, selector_count;     /* the selectors are the last */
    uint32_t exception_count;
    const struct match *exceptions; /* which have none of their own */
};

static inline const struct condition *match_selectors(const struct match *match)
{
    return match->conditions + match->count - match->selector_count;
}

bool match_has_key(const struct match *match, enum match_key key);

/* In rising order, so that "and" is the least and "or" the greatest. */
enum truth { TRUTH_NO, TRUTH_UNKNOWN, TRUTH_YES };

/* Whether the device and program keys hold, exceptions aside. Only a driver version that cannot be
 * read gives TRUTH_UNKNOWN. `reason`, unless it is NULL, gets the facts that decide. */
enum truth match_conditions(const struct match *match, const struct plan *plan,
                            struct text *reason);

/* The same with the exceptions that need no shader. */
enum truth match_plan(const struct match *match, const struct plan *plan, struct text *reason);

/* Whether it is for certain programs or engines, by their names. */
bool match_names_program(const struct match *match);

/* Appends the selectors as a phrase: "stage is vertex or mesh and capability is Float16". */
void match_describe_selectors(const struct match *match, struct text *text);

#endif
