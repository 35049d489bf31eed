/* Some games pick a code path by the subgroup's size, and the one for large subgroups is broken.
 * The real size stays, so the shader is never told of more invocations than there are. */
#include "passes/pass.h"
#include "passes/shared/built_ins.h"

static ir_id rewrite_read(struct ir_builder *b, const struct ir_inst *read)
{
    bool is_copy = read->op == IR_OP(CopyMemory);
    ir_id pointer = read->arguments[is_copy];

    if (ir_storage_of(b, pointer) != SpvStorageClassInput ||
        built_in_at(b, pointer) != SpvBuiltInSubgroupSize)
        return PASS_KEEP;

    /* A load keeps its memory operands: the size is volatile in ray tracing stages. */
    ir_id size = is_copy ? ir_load(b, pointer)
                         : ir_build(b, IR_OP(Load), read->type, ir_arguments_from(read, 0));
    ir_id limited = ir_with_bits(b, IR_GLSL(UMin), size, pass_value(b)->number);
    if (!is_copy)
        return limited;
    ir_store(b, read->arguments[0], limited);
    return PASS_REMOVE;
}

const struct pass pass_subgroup_size_override = {
    .name = "subgroup-size-override",
    .summary = "Limits the subgroup size that a shader reads. The real size stays.",
    .class = PASS_ALTERING,
    .triggers = {IR_OP(Load), IR_OP(CopyMemory)},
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
