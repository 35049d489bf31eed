/* Some Qualcomm drivers mishandle an access chain whose base is another. */
#include "ir/analysis/pointers.h"
#include "passes/pass.h"

static inline bool can_join(const struct ir_module *module, const struct ir_inst *chain)
{
    const struct ir_inst *base = ir_def(module, chain->arguments[0]);

    return ir_is_access_chain(base) &&
           base->argument_count + chain->argument_count - 2 <= IR_PATH_LIMIT;
}

static const struct ir_inst *find_chain(const struct ir_module *module, struct ir_op_search *search)
{
    return ir_find_if(module, search, can_join);
}

static void join(struct ir_builder *b, const struct ir_inst *chain)
{
    const struct ir_inst *base = ir_def(b->module, chain->arguments[0]);

    /* It is known to be in bounds only if both were. */
    ir_set_operation(b->module, chain, base->op == chain->op ? chain->op : IR_OP(AccessChain),
                     ir_join(b->module, ir_arguments_from(base, 0), ir_arguments_from(chain, 1)));
    ir_non_uniform_if(b, ir_is_non_uniform(b, base->result), chain->result);
}

/* Most bases have been joined before. In a malformed module they may go round in a circle. */
static ir_id rewrite_chain(struct pass_context *pass, const struct ir_inst *chain)
{
    for (unsigned step = 0; step < IR_PATH_LIMIT && can_join(pass->builder->module, chain); step++)
        join(pass->builder, chain);
    return PASS_EDITED;
}

const struct pass pass_combine_access_chains = {
    .name = "combine-access-chains",
    .summary = "Joins an access chain with the one that it starts from.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(AccessChain), IR_OP(InBoundsAccessChain)},
    .find = find_chain,
    .rewrite = rewrite_chain,
};
