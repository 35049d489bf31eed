/* Some games read variables that they never wrote, and work only where those happen to be zero. */
#include "ir/analysis/type_traits.h"
#include "passes/pass.h"

static bool lacks_value(const struct ir_inst *variable)
{
    return variable->argument_count == 1 && (variable->arguments[0] == SpvStorageClassFunction ||
                                             variable->arguments[0] == SpvStorageClassPrivate);
}

struct state {
    struct ir_type_traits traits;
    struct ir_table nulls; /* by type */
};

static bool has_null(struct pass_context *pass, ir_id type)
{
    struct state *state = pass_state(pass, sizeof *state);
    return !(ir_type_traits_of(pass->builder, &state->traits, type) & IR_TYPE_IS_RESTRICTED);
}

/* 0 if the type has none. A shader has many variables of few types. */
static ir_id null_of(struct pass_context *pass, ir_id type)
{
    struct ir_builder *b = pass->builder;
    struct state *state = pass_state(pass, sizeof *state);
    const struct ir_inst *null = ir_table_get(&state->nulls, type);

    if (!null && has_null(pass, type)) {
        null = ir_def(b->module, ir_null(b, type));
        *ir_table_at(b->job, &state->nulls, type) = (void *)null;
    }
    return null ? null->result : 0;
}

static ir_id rewrite_variable(struct pass_context *pass, const struct ir_inst *variable)
{
    struct ir_builder *b = pass->builder;
    ir_id null = lacks_value(variable) ? null_of(pass, ir_pointee(b, variable->type)) : 0;

    if (!null)
        return PASS_KEEP;
    ir_set_operation(b->module, variable, IR_OP(Variable), IR_LIST(variable->arguments[0], null));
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
