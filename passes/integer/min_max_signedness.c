/* SwiftShader's optimiser folds an integer minimum, maximum or clamp by the signedness of its type,
 * where SPIR-V goes by the instruction. Translators from Direct3D keep every integer unsigned. */
#include "passes/pass.h"

static bool reads_sign(ir_op op)
{
    return op == IR_GLSL(SMin) || op == IR_GLSL(SMax) || op == IR_GLSL(SClamp);
}

static ir_id rewrite_extreme(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    enum ir_scalar scalar = pass_operand_scalar(pass, inst);
    enum ir_scalar wanted = ir_integer(ir_width(scalar), reads_sign(inst->op));
    bool has_wanted_types = ir_scalar_of(b, inst->type) == wanted;
    ir_id operands[3];

    if (!ir_is_integer(scalar) || inst->argument_count > COUNT_OF(operands))
        return PASS_KEEP;
    for (uint32_t i = 0; i < inst->argument_count; i++) {
        operands[i] = ir_bitcast(b, wanted, inst->arguments[i]);
        has_wanted_types &= operands[i] == inst->arguments[i];
    }
    if (has_wanted_types)
        return PASS_KEEP;
    return ir_build(b, inst->op, ir_type_like(b, wanted, inst->type),
                    ir_list(operands, inst->argument_count));
}

const struct pass pass_min_max_signedness = {
    .name = "min-max-signedness",
    .summary = "Gives an integer min, max or clamp the types whose signedness it reads.",
    .class = PASS_EXACT,
    .triggers = {IR_GLSL(SMin), IR_GLSL(SMax), IR_GLSL(SClamp), IR_GLSL(UMin), IR_GLSL(UMax),
                 IR_GLSL(UClamp)},
    .rewrite = rewrite_extreme,
};
