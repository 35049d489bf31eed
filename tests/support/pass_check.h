/* What every pass owes a valid module, for the tests that take in all passes from the registry. */
#ifndef TESTS_SUPPORT_PASS_CHECK_H
#define TESTS_SUPPORT_PASS_CHECK_H

#include "tests/support/pass_list.h"

enum { PASS_VARIANT_LIMIT = 256 };

/* Each pass alone, as "NAME" or "NAME=VALUE": with its default parameter if it has one, with each
 * of its choices, with its highest number if it needs one, and with every instruction if it takes
 * those. Returns their count. */
size_t pass_variants(struct arena *arena, const char *variants[PASS_VARIANT_LIMIT]);

struct pass_check {
    struct code code;           /* the result; the caller's own words if nothing changed */
    const char *complaint;      /* NULL if all is well */
    const struct pass *gave_up; /* or NULL */
    bool refused;
};

/* Runs the passes once. They must not give up, and a change must be reported, be found by the
 * layer's scan and be valid. `environment` and `flags` are those of judge_validate(). */
struct pass_check pass_check(struct arena *arena, const struct pass_list *list,
                             const char *environment, const char *flags, struct code code);

#endif
