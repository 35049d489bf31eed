/* Some Qualcomm drivers mishandle an access chain that stops at a matrix, and from which another
 * goes on. The walk meets a base before the chains that start from it, so one step is enough. */
#include "ir/analysis/pointers.h"
#include "ir/analysis/type_traits.h"
#include "passes/pass.h"

enum { MATRICES = 1 << 0, OTHERS = 1 << 1 };

static bool is_chosen(struct pass_context *pass, const struct ir_inst *base)
{
    struct ir_builder *b = pass->builder;

    if (pass->value->number == (MATRICES | OTHERS))
        return true;
    struct ir_type_traits *known = pass_state(pass, sizeof *known);
    uint32_t traits = ir_type_traits_of(b, known, ir_pointee(b, base->result));
    return pass->value->number & (traits & IR_TYPE_HAS_MATRIX ? MATRICES : OTHERS);
}

static ir_id rewrite_chain(struct pass_context *pass, const struct ir_inst *chain)
{
    struct ir_builder *b = pass->builder;
    const struct ir_inst *base = ir_def(b->module, chain->arguments[0]);
    struct ir_list indices = ir_arguments_from(chain, 1);

    if (!ir_is_access_chain(base) || base->argument_count - 1 + indices.count > IR_PATH_LIMIT ||
        !is_chosen(pass, base))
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
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary =
                "the chains, by whether their base points at a type that is or holds a matrix",
            .fallback = "matrices+others",
            .choices = {"matrices", "others"},
        },
    .rewrite = rewrite_chain,
};
