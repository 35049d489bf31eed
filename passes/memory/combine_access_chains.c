/* Some Qualcomm drivers mishandle an access chain whose base is another. A base stands above
 * its users and has been combined before them, so one step reaches the root. */
#include "ir/analysis/pointers.h"
#include "passes/pass.h"

static ir_id rewrite_chain(struct pass_context *pass, const struct ir_inst *chain)
{
    struct ir_builder *b = pass->builder;
    const struct ir_inst *base = ir_def(b->module, chain->arguments[0]);
    struct ir_list indices = ir_arguments_from(chain, 1);

    if (!ir_is_access_chain(base) || base->argument_count - 1 + indices.count > IR_PATH_LIMIT)
        return PASS_KEEP;

    /* It is known to be in bounds only if both were. */
    ir_set_operation(b->module, chain, base->op == chain->op ? chain->op : IR_OP(AccessChain),
                     ir_join(b->module, ir_arguments_from(base, 0), indices));
    ir_non_uniform_if(b, ir_is_non_uniform(b, base->result), chain->result);
    return PASS_EDITED;
}

const struct pass pass_combine_access_chains = {
    .name = "combine-access-chains",
    .summary = "Joins an access chain with the one that it starts from.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(AccessChain), IR_OP(InBoundsAccessChain)},
    .rewrite = rewrite_chain,
};
