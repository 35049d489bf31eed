/* Some NVIDIA drivers crash when they compile OpQuantizeToF16 on a vector.
 * https://crbug.com/tint/1741 */
#include "passes/pass.h"

static ir_id rewrite_specialized(struct ir_builder *b, const struct ir_inst *constant)
{
    uint32_t count = ir_components(b, constant->type);
    ir_id components[IR_COMPONENT_LIMIT];

    if (constant->arguments[0] != SpvOpQuantizeToF16 || count == 1)
        return PASS_KEEP;
    for (uint32_t i = 0; i < count; i++) {
        ir_id type = ir_element_type(b, constant->type, i);
        ir_id component = pass_specialized(
            b, type, IR_LIST(SpvOpCompositeExtract, ir_argument(b, constant, 1), i));
        components[i] = pass_specialized(b, type, IR_LIST(SpvOpQuantizeToF16, component));
    }
    ir_set_operation(b->module, constant, IR_OP(SpecConstantComposite), ir_list(components, count));
    return PASS_EDITED;
}

static ir_id rewrite_quantize(struct pass_context *pass, const struct ir_inst *inst)
{
    return inst->op == IR_OP(SpecConstantOp) ? rewrite_specialized(pass->builder, inst)
                                             : pass_scalarize(pass, inst);
}

const struct pass pass_scalarize_quantize_f16 = {
    .name = "scalarize-quantize-f16",
    .summary = "Quantizes a vector to 16-bit precision one component at a time.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(QuantizeToF16), IR_OP(SpecConstantOp)},
    .rewrite = rewrite_quantize,
};
