/* Differences across a quad: Vulkan's "Derivative Operations". */
#ifndef AUDIT_REFERENCE_OPERATIONS_DERIVATIVE_H
#define AUDIT_REFERENCE_OPERATIONS_DERIVATIVE_H

#include "audit/reference/operations/operation.h"

enum { QUAD_SIZE = 4 };

/* Derivatives are undefined unless all four invocations of a fragment shader's quad take part. */
static inline bool derivative_is_defined(struct lanes lanes)
{
    return lanes.count == QUAD_SIZE &&
           lanes.items[0]->machine->exe->entry.stage == IR_STAGE_FRAGMENT;
}

/* Along an axis, from a value in each lane. A coarse one may come from either row or column. */
struct real derivative_of(const struct precision *p, const struct real values[QUAD_SIZE],
                          uint32_t lane, uint32_t axis, bool is_fine);

#endif
