/* Intel's Gen9 mishandles the broadcast of 16-bit floats. https://crbug.com/391680973 */
#include "passes/pass.h"
#include "passes/shared/f16_pairs.h"

enum { SCOPE, VALUE };

static ir_id rewrite_broadcast(struct pass_context *pass, const struct ir_inst *broadcast)
{
    struct ir_builder *b = pass->builder;
    ir_id value = ir_argument(b, broadcast, VALUE);

    if (ir_scalar_of(b, value) != IR_F16)
        return PASS_KEEP;
    ir_id words = pass_pack_f16(b, value);
    ir_id received = pass_repeat(b, broadcast, ir_type_of(b, words)->result, VALUE, words);
    return pass_unpack_f16(b, received, ir_components(b, value));
}

const struct pass pass_subgroup_broadcast_f16 = {
    .name = "subgroup-broadcast-f16",
    .summary = "Broadcasts 16-bit floats across a subgroup as 32-bit words.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(GroupNonUniformBroadcast)},
    .rewrite = rewrite_broadcast,
};
