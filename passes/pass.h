/* What a pass is written with. docs/architecture.md shows how to add one.
 *
 * `rewrite` is offered each of the pass's triggers, with the builder placed above it. They come op
 * by op, so an operand's definition may come after its user. It returns the value that replaces the
 * result, or one of the constants below. The walk then gives the old id to that value, casts away a
 * difference in signedness, hands the old decorations to the new instructions where they apply, and
 * offers those instructions to the later passes.
 *
 * `run` gets the whole module and says whether it changed anything.
 *
 * Either may fail the job, and the module then goes through again without this pass. A pass must
 * leave its own output alone, or be harmless on it; the walk sees to that for altering passes. */
#ifndef PASSES_PASS_H
#define PASSES_PASS_H

#include "ir/builder/builder.h"
#include "ir/by_op.h"
#include "passes/walk.h"

#define PASS_KEEP ((ir_id)0)    /* nothing was changed */
#define PASS_EDITED ((ir_id)-1) /* the pass made its change itself, and the instruction stays */
#define PASS_REMOVE ((ir_id)-2) /* the instruction, whose result is unused, is to go */

/* One pass at work on one module. */
struct pass_context {
    struct ir_builder *builder;
    const struct pass_value *value; /* of its parameter */
    const struct pass_device *device;
    const struct pass_pipeline *pipeline; /* see pass_ask_pipeline() */
    struct pass_tally *tally;
    void *state; /* see pass_state() */

    /* A pass that takes instructions runs twice: for its ids before all other passes, while they
     * still mean the original's instructions, and for its names at its place in the order. */
    bool is_run_for_ids;
};

/* Returns PASS_KEEP, and has the log say that a place was left unmended. `reason` is a literal. */
ir_id pass_refuse(struct pass_context *pass, const char *reason);

/* Memory that starts as zeros and stays with this pass for this module. */
void *pass_state(struct pass_context *pass, size_t size);

/* NULL where there is no pipeline, or none yet. In the layer, a shader for which a pass has asked
 * is mended again for each stage that uses it, so ask only where the answer matters, and say so
 * in the pass's `asks`. */
const struct pass_pipeline *pass_ask_pipeline(struct pass_context *pass);

/* Asks the pipeline how many descriptors a binding has; 0 if that is not known. For a variable
 * count it is the upper bound. The pass's `asks` must give PASS_ASKS_LAYOUT. */
uint32_t pass_descriptor_count(struct pass_context *pass, uint32_t set, uint32_t binding);

/* The scalar of the first operand, or IR_OTHER if the result or any operand is one. If an
 * instruction that the grammar lacks defines an operand, the place is also refused. All arguments
 * must be ids. */
enum ir_scalar pass_operand_scalar(struct pass_context *pass, const struct ir_inst *inst);

/* A rewrite that changes one operand: PASS_EDITED, or PASS_KEEP if it is that value already. */
ir_id pass_set_operand(struct ir_builder *b, const struct ir_inst *inst, uint32_t index,
                       ir_id value);

/* Places the builder where an operand is read: above the instruction, or for a phi at the end of
 * the block that the operand comes from. */
void pass_place_at_use(struct ir_builder *b, const struct ir_inst *inst, uint32_t index);

/* Makes an OpCopyMemory write `value` in place of its source: PASS_REMOVE or PASS_EDITED. */
ir_id pass_copy_value(struct ir_builder *b, const struct ir_inst *copy, ir_id value);

/* Builds the instruction again, with this result type and `value` as the operand at `index`. */
ir_id pass_repeat(struct ir_builder *b, const struct ir_inst *inst, ir_id type, uint32_t index,
                  ir_id value);

/* An OpSpecConstantOp above the cursor. `operation` begins with its opcode. */
ir_id pass_specialized(struct ir_builder *b, ir_id type, struct ir_list operation);

/* A vector instruction, done one component at a time. Scalar operands serve every component.
 * Returns PASS_KEEP for any other instruction. All its arguments must be ids. */
ir_id pass_scalarize(struct pass_context *pass, const struct ir_inst *inst);

#endif
