/* The builder: code from values to values. It serves the passes and the WGSL lowering.
 *
 * Instructions go in above the cursor. Result types are inferred, and a vector operand makes a
 * vector result. At most one argument of a call may itself use the builder: C leaves the order of
 * arguments open, and every compiler must give the same words. ir/builder/flow.h has branches and
 * functions. */
#ifndef IR_BUILDER_BUILDER_H
#define IR_BUILDER_BUILDER_H

#include "ir/builder/types.h"

/* Above a branch means above its merge instruction too. */
static inline void ir_place_before(struct ir_builder *b, const struct ir_inst *inst)
{
    const struct ir_inst *merge = ir_is_terminator(inst) ? ir_merge_of(inst) : NULL;

    b->cursor = merge ? merge : inst;
    b->reachable = true;
}

/* Below an instruction, and below the phis and variables that must stay first in its block. */
void ir_place_after(struct ir_builder *b, const struct ir_inst *inst);

static inline ir_id ir_argument(const struct ir_builder *b, const struct ir_inst *inst,
                                uint32_t index)
{
    if (index >= inst->argument_count)
        ir_fail(b->module, inst, FAILURE_MALFORMED, "lacks operand %u", index);
    return inst->arguments[index];
}

/* Any instruction. `type` is 0 where the op has none, and so is the result. */
ir_id ir_build(struct ir_builder *b, ir_op op, ir_id type, struct ir_list arguments);

/* What ir_build() does while the builder is specializing. */
ir_id ir_build_specialized(struct ir_builder *b, ir_op op, ir_id type, struct ir_list arguments);

/* Whether an instruction is float arithmetic, to which NoContraction applies. */
bool ir_is_float_arithmetic(const struct ir_builder *b, const struct ir_inst *inst);

/* --- Operations --- */

/* The result has the first operand's type, except that tests and comparisons give booleans, and
 * OpAny, OpAll, OpDot, Length and Distance give a scalar. */
ir_id ir_unary(struct ir_builder *b, ir_op op, ir_id x);
ir_id ir_binary(struct ir_builder *b, ir_op op, ir_id x, ir_id y);
ir_id ir_ternary(struct ir_builder *b, ir_op op, ir_id x, ir_id y, ir_id z);

/* With a constant of x's type as the second operand, given as a number or as bits. */
ir_id ir_with_number(struct ir_builder *b, ir_op op, ir_id x, double number);
ir_id ir_with_bits(struct ir_builder *b, ir_op op, ir_id x, uint64_t bits);

/* For integers and floats. */
ir_id ir_add(struct ir_builder *b, ir_id x, ir_id y);
ir_id ir_subtract(struct ir_builder *b, ir_id x, ir_id y);
ir_id ir_multiply(struct ir_builder *b, ir_id x, ir_id y);

/* For integers and booleans. */
ir_id ir_and(struct ir_builder *b, ir_id x, ir_id y);
ir_id ir_or(struct ir_builder *b, ir_id x, ir_id y);
ir_id ir_xor(struct ir_builder *b, ir_id x, ir_id y);
ir_id ir_not(struct ir_builder *b, ir_id x);

/* A scalar condition may choose between vectors, in any version of SPIR-V. */
ir_id ir_select(struct ir_builder *b, ir_id condition, ir_id if_true, ir_id if_false);

/* The same bits as other scalars: an f64 makes two u32. Both return `value` if it has that type. */
ir_id ir_bitcast(struct ir_builder *b, enum ir_scalar scalar, ir_id value);

/* The same number as another scalar. An integer is read as signed if its type is. */
ir_id ir_convert(struct ir_builder *b, enum ir_scalar scalar, ir_id value);

/* --- Composites --- */

/* An element or member. Element 0 of a scalar is the scalar. */
ir_id ir_extract(struct ir_builder *b, ir_id composite, uint32_t index);

/* Scalars and vectors, joined into a vector; a single one stays as it is. */
ir_id ir_vector(struct ir_builder *b, struct ir_list parts);

/* A scalar, repeated. */
ir_id ir_splat(struct ir_builder *b, ir_id scalar, uint32_t components);

/* `count` components of a vector, from `first` on. */
ir_id ir_slice(struct ir_builder *b, ir_id vector, uint32_t first, uint32_t count);

/* --- Memory --- */

/* A variable at the top of the cursor's function. `initializer` is a constant, or 0. */
ir_id ir_variable(struct ir_builder *b, ir_id type, ir_id initializer);

/* The caller lists it in the entry points that use it. */
ir_id ir_global_variable(struct ir_builder *b, SpvStorageClass storage, ir_id type,
                         ir_id initializer);

/* An access chain. The index of a structure's member is a constant. */
ir_id ir_access(struct ir_builder *b, ir_id pointer, struct ir_list indices);
ir_id ir_load(struct ir_builder *b, ir_id pointer);
void ir_store(struct ir_builder *b, ir_id pointer, ir_id value);

#endif
