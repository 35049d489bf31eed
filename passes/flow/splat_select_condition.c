/* From SPIR-V 1.4 one condition may choose between vectors, which Arm's older compilers mishandle.
 * https://anglebug.com/343218491 */
#include "passes/pass.h"

enum { CONDITION };

static ir_id rewrite_select(struct pass_context *pass, const struct ir_inst *select)
{
    struct ir_builder *b = pass->builder;
    ir_id condition = ir_argument(b, select, CONDITION);

    if (ir_type_of(b, condition)->op != IR_OP(TypeBool))
        return PASS_KEEP;
    return pass_set_operand(b, select, CONDITION,
                            ir_splat(b, condition, ir_components(b, select->type)));
}

const struct pass pass_splat_select_condition = {
    .name = "splat-select-condition",
    .summary = "Gives a choice between vectors one condition for each component.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(Select)},
    .rewrite = rewrite_select,
};
