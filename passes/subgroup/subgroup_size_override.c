/* Some games pick a code path by the subgroup's size, and the one for large subgroups is broken.
 * The real size stays, so the shader is never told of more invocations than there are. */
#include "passes/pass.h"
#include "passes/shared/built_ins.h"

static ir_id limit_size(struct pass_context *pass, ir_id size)
{
    return ir_with_bits(pass->builder, IR_GLSL(UMin), size, pass->value->number);
}

static ir_id rewrite_read(struct pass_context *pass, const struct ir_inst *read)
{
    return built_in_transform_read(pass, read, SpvBuiltInSubgroupSize, limit_size);
}

const struct pass pass_subgroup_size_override = {
    .name = "subgroup-size-override",
    .summary = "Limits the subgroup size that a shader reads. The real size stays.",
    .class = PASS_ALTERING,
    .triggers = {INPUT_READS},
    .parameter =
        {
            .kind = PASS_PARAMETER_NUMBER,
            .summary = "the highest size that a shader sees",
            .fallback = "32",
            .least = 1,
            .most = 128,
        },
    .rewrite = rewrite_read,
};
