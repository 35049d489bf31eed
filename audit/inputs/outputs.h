/* What a run has left behind, and how much of it a device can be held to. */
#ifndef AUDIT_INPUTS_OUTPUTS_H
#define AUDIT_INPUTS_OUTPUTS_H

#include "audit/reference/reference.h"

/* Whether the cell was written, and with a value that rules out some others. */
bool output_is_comparable(const struct cell *cell);

struct outputs {
    uint32_t count, comparable;
    uint32_t narrow; /* so that an error of a few percent would show */

    /* One each, if there is any. */
    const struct scalar *mistake; /* it may also be what has ended the run */
    const struct scalar *vague;   /* it is not narrow, and another input could change that */
};

struct outputs outputs_of(const struct run *run, uint64_t random);

#endif
