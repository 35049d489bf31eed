/* Some games read variables that they never wrote, and work only where those happen to be zero. */
#include "ir/analysis/type_traits.h"
#include "passes/pass.h"

static bool lacks_value(const struct ir_inst *variable)
{
    return variable->argument_count == 1 && (variable->arguments[0] == SpvStorageClassFunction ||
                                             variable->arguments[0] == SpvStorageClassPrivate);
}

static bool has_null(struct pass_context *pass, ir_id type)
{
    struct ir_type_traits *traits = pass_state(pass, sizeof *traits);
    return !(ir_type_traits_of(pass->builder, traits, type) & IR_TYPE_IS_RESTRICTED);
}

static ir_id rewrite_variable(struct pass_context *pass, const struct ir_inst *variable)
{
    struct ir_builder *b = pass->builder;
    ir_id type = ir_pointee(b, variable->result);

    if (!lacks_value(variable) || !has_null(pass, type))
        return PASS_KEEP;
    ir_set_operation(b->module, variable, IR_OP(Variable),
                     IR_LIST(variable->arguments[0], ir_null(b, type)));
    return PASS_EDITED;
}

static ir_id rewrite_undefined(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;

    if (inst->op == IR_OP(Variable))
        return rewrite_variable(pass, inst);
    if (!has_null(pass, inst->type))
        return PASS_KEEP;
    if (inst->section == IR_FUNCTIONS)
        return ir_null(b, inst->type);
    ir_set_operation(b->module, inst, IR_OP(ConstantNull), IR_NONE);
    return PASS_EDITED;
}

const struct pass pass_zero_init_locals = {
    .name = "zero-init-locals",
    .summary = "Starts local and private variables at zero, and makes OpUndef zero.",
    .class = PASS_DEFINING,
    .triggers = {IR_OP(Variable), IR_OP(Undef)},
    .rewrite = rewrite_undefined,
};
