/* Some Adreno compilers fail on a bitcast to the operand's own type, so naga never writes one. */
#include "ir/analysis/uses.h"
#include "ir/decorations.h"
#include "passes/pass.h"

static void forward_uses(struct ir_module *module, ir_id from, ir_id to)
{
    IR_FOR_EACH_USE(use, module, from) {
        if (use->certain && !ir_only_describes(module, use->inst))
            ir_set_argument(module, use->inst, use->index, to);
    }
}

static ir_id rewrite_bitcast(struct pass_context *pass, const struct ir_inst *bitcast)
{
    struct ir_builder *b = pass->builder;
    ir_id value = ir_argument(b, bitcast, 0);

    if (ir_def(b->module, value)->type != bitcast->type)
        return PASS_KEEP;

    /* The walk leaves an OpCopyObject, on which the driver may fail too, so users get the operand
     * itself. The copy serves only operands that the grammar does not explain, or all users if it
     * carries a decoration such as NonUniform. */
    if (!ir_is_decorated(b->module, bitcast->result))
        forward_uses(b->module, bitcast->result, value);
    return value;
}

const struct pass pass_drop_identity_bitcast = {
    .name = "drop-identity-bitcast",
    .summary = "Replaces a bitcast to the operand's own type with the operand.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(Bitcast)},
    .rewrite = rewrite_bitcast,
};
