/* Shrinking a module for as long as it keeps some property. */
#ifndef AUDIT_REDUCE_REDUCE_H
#define AUDIT_REDUCE_REDUCE_H

#include "ir/builder/types.h"
#include "mend/spirv_tools.h"

enum reduce_answer { REDUCE_NO, REDUCE_YES, REDUCE_STOP };

struct reduction {
    struct code code; /* valid, and it has the property */
    const char *entry_point;
    enum ir_stage stage;
    const struct spirv_tools *tools; /* without them, or if they reject `code`, nothing is tried */

    /* Whether a valid candidate still has the property. It is called outside any job, and is slow:
     * it compiles the candidate on the driver. A candidate may loop for ever, race, or read what
     * it has not written. */
    enum reduce_answer (*test)(void *data, struct code candidate);
    uint32_t test_limit; /* 0 for none */

    /* Optional: the bits of a value that a scalar or vector had in the last candidate that was
     * answered with REDUCE_YES. A constant of these can take its place. It is called outside any
     * job, right after such an answer, and for `code` before the first test. */
    bool (*value_of)(void *data, ir_id id, uint64_t bits[IR_COMPONENT_LIMIT]);

    ir_id culprit; /* the result of an instruction that must stay, or 0 */
    void *data;
};

/* The smallest module that was found, in `arena`; at worst the given one. It is the last that was
 * answered with REDUCE_YES. What remains keeps its ids, and the members of buffers that remain keep
 * their offsets. */
struct code reduce(const struct reduction *reduction, struct arena *arena);

#endif
