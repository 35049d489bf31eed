/* Some translators put specialization constants into an OpConstantComposite. That is invalid, and
 * most drivers take it all the same, but Arm's does not. */
#include "passes/pass.h"

static bool is_specialized(const struct ir_inst *constant)
{
    return (constant->op >= IR_OP(SpecConstantTrue) && constant->op <= IR_OP(SpecConstantOp)) ||
           constant->op == IR_OP(SpecConstantCompositeReplicateEXT);
}

static bool has_specialized_part(const struct ir_module *module, const struct ir_inst *composite)
{
    for (uint32_t i = 0; i < composite->argument_count; i++) {
        if (is_specialized(ir_def(module, composite->arguments[i])))
            return true;
    }
    return false;
}

/* A composite is declared after its parts, so one sweep also fixes composites of composites. */
static bool fix_composites(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    bool changed = false;

    IR_FOR_EACH_IN(inst, b->module, IR_GLOBALS) {
        bool replicates = inst->op == IR_OP(ConstantCompositeReplicateEXT);

        if ((replicates || inst->op == IR_OP(ConstantComposite)) &&
            has_specialized_part(b->module, inst)) {
            ir_set_operation(b->module, inst,
                             replicates ? IR_OP(SpecConstantCompositeReplicateEXT)
                                        : IR_OP(SpecConstantComposite),
                             ir_arguments_from(inst, 0));
            changed = true;
        }
    }
    return changed;
}

const struct pass pass_spec_composite_fix = {
    .name = "spec-composite-fix",
    .summary = "Makes a constant with a specialized part an OpSpecConstantComposite.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(SpecConstantTrue), IR_OP(SpecConstantFalse), IR_OP(SpecConstant),
                 IR_OP(SpecConstantComposite), IR_OP(SpecConstantCompositeReplicateEXT),
                 IR_OP(SpecConstantOp)},
    .run = fix_composites,
};
