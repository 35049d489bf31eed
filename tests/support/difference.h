/* Whether a variant of a module keeps the original's results, by the reference on both. */
#ifndef TESTS_SUPPORT_DIFFERENCE_H
#define TESTS_SUPPORT_DIFFERENCE_H

#include "audit/harness/harness.h"
#include "audit/inputs/input.h"

struct difference {
    enum difference_kind {
        DIFFERENCE_NONE,
        DIFFERENCE_UNDECIDED, /* the reference cannot follow the variant */
        DIFFERENCE_UNDEFINED, /* the variant is */
        DIFFERENCE_OUTPUT,    /* one is missing, is new, or has no allowed result in common */
    } kind;
    char why[200];

    /* The outputs that the reference knows in the original, and of those also in the variant. */
    uint32_t known, compared;
};

/* `run` is the original's on `input`, is complete and has dropped no lane. Both
 * harnesses log the same outputs. */
struct difference difference_on(const struct input *input, const struct harness *original,
                                const struct run *run, const struct harness *variant);

#endif
