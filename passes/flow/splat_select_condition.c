/* From SPIR-V 1.4 one condition may choose between vectors, which Arm's older compilers mishandle.
 * https://anglebug.com/343218491
 *
 * Between specialization constants, lavapipe applies it to the first component alone. */
#include "passes/pass.h"

static ir_id splat_specialized(struct ir_builder *b, ir_id condition, uint32_t count)
{
    const ir_id parts[IR_COMPONENT_LIMIT] = {condition, condition, condition, condition};

    return ir_insert(b->module, b->cursor, IR_OP(SpecConstantComposite), ir_type(b, IR_BOOL, count),
                     0, ir_list(parts, count))
        ->result;
}

static ir_id rewrite_select(struct pass_context *pass, const struct ir_inst *select)
{
    struct ir_builder *b = pass->builder;
    bool is_specialized = select->op == IR_OP(SpecConstantOp);
    uint32_t count = ir_components(b, select->type), index = is_specialized;

    if (count == 1 || (is_specialized && ir_argument(b, select, 0) != SpvOpSelect))
        return PASS_KEEP;

    ir_id condition = ir_argument(b, select, index);
    if (ir_type_of(b, condition)->op != IR_OP(TypeBool))
        return PASS_KEEP;
    return pass_set_operand(b, select, index,
                            is_specialized ? splat_specialized(b, condition, count)
                                           : ir_splat(b, condition, count));
}

const struct pass pass_splat_select_condition = {
    .name = "splat-select-condition",
    .summary = "Gives a choice between vectors one condition for each component.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(Select), IR_OP(SpecConstantOp)},
    .rewrite = rewrite_select,
};
