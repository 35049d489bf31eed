/* Code that gives an operation a defined result for every input. WGSL promises these results, and
 * the defining passes offer them to any shader. All take scalars and vectors of any width. */
#ifndef IR_BUILDER_GUARDS_H
#define IR_BUILDER_GUARDS_H

#include "ir/builder/builder.h"

/* The divisor, or 1 where it is 0 or the signed quotient would overflow. */
ir_id ir_safe_divisor(struct ir_builder *b, bool is_signed, ir_id dividend, ir_id divisor);

/* What OpSRem should give, which Vulkan leaves undefined for negative operands. */
ir_id ir_signed_remainder(struct ir_builder *b, ir_id dividend, ir_id divisor);

/* The count of a shift, modulo the width of `base`. */
ir_id ir_masked_shift_count(struct ir_builder *b, ir_id base, ir_id count);

/* A float within the whole numbers that both types can hold. A NaN becomes the lowest. */
ir_id ir_clamp_for_integer(struct ir_builder *b, enum ir_scalar scalar, ir_id value);

/* Limits a bit field, whose offset and count are scalars, to the bits of `base`. */
void ir_clamp_bitfield(struct ir_builder *b, ir_id base, ir_id *offset, ir_id *count);

/* The index, read as unsigned, but at most length - 1. Both are scalars; the result has the index's
 * type. A constant that is in range stays. */
ir_id ir_clamp_index(struct ir_builder *b, ir_id index, ir_id length);

/* The memory semantics of a barrier that fully orders these storage classes, in the module's memory
 * model. */
uint32_t ir_barrier_semantics(const struct ir_module *module, uint32_t storage_semantics);

/* Zeroes Workgroup variables with stores that the invocations share, then waits for all of them.
 * `invocation` is the LocalInvocationIndex and `invocations` the workgroup's size, both u32. */
void ir_zero_workgroup(struct ir_builder *b, struct ir_list variables, ir_id invocation,
                       ir_id invocations);

#endif
