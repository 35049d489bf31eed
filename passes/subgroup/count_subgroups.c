/* Lavapipe 22.3 leaves a last, partly filled subgroup out of NumSubgroups. A driver may run more
 * subgroups than a workgroup needs, but never fewer, so the count is only ever raised. */
#include "ir/analysis/workgroup.h"
#include "passes/pass.h"
#include "passes/shared/built_ins.h"

/* (invocations + size - 1) / size */
static ir_id subgroups_needed(struct ir_builder *b, const struct ir_entry *entry,
                              const struct ir_workgroup_sizes *sizes)
{
    struct stage_io input = built_in_require(b, entry, SpvStorageClassInput, SpvBuiltInSubgroupSize,
                                             ir_type(b, IR_U32, 1));
    ir_id size = ir_bitcast(b, IR_U32, ir_load(b, stage_io_pointer(b, input)));
    ir_id sum = ir_add(b, ir_workgroup_invocations(b, sizes, entry->function), size);

    return ir_binary(b, IR_OP(UDiv), ir_with_bits(b, IR_OP(ISub), sum, 1), size);
}

/* Entry points of different sizes may share a function, so each leaves its count in a variable. */
static ir_id add_count_variable(struct ir_module *module)
{
    struct ir_builder builder = ir_builder_for(module), *b = &builder;
    struct ir_workgroup_sizes sizes = ir_workgroup_sizes_find(b);
    ir_id variable = ir_global_variable(b, SpvStorageClassPrivate, ir_type(b, IR_U32, 1), 0);

    IR_FOR_EACH_ENTRY(entry, module) {
        const struct ir_inst *start = ir_first_block(ir_def(module, entry.function));

        if (!start || !(entry.stage & IR_WORKGROUP_STAGES) ||
            !built_in_of_entry(b, &entry, SpvStorageClassInput, SpvBuiltInNumSubgroups).variable)
            continue;
        ir_place_after(b, start);
        ir_store(b, variable, subgroups_needed(b, &entry, &sizes));
        ir_entry_list(module, &entry, variable);
    }
    return variable;
}

static ir_id raise_count(struct pass_context *pass, ir_id reported)
{
    struct ir_builder *b = pass->builder;
    ir_id *needed = pass_state(pass, sizeof *needed);

    if (!*needed)
        *needed = add_count_variable(b->module);
    return ir_binary(b, IR_GLSL(UMax), reported, ir_load(b, *needed));
}

static ir_id rewrite_read(struct pass_context *pass, const struct ir_inst *read)
{
    return built_in_transform_read(pass, read, SpvBuiltInNumSubgroups, raise_count);
}

const struct pass pass_count_subgroups = {
    .name = "count-subgroups",
    .summary = "Makes NumSubgroups count a last, partly filled subgroup.",
    .class = PASS_EXACT,
    .triggers = {INPUT_READS},
    .capabilities = {SpvCapabilityGroupNonUniform, SpvCapabilityGroupNonUniformVote,
                     SpvCapabilityGroupNonUniformArithmetic, SpvCapabilityGroupNonUniformBallot,
                     SpvCapabilityGroupNonUniformShuffle,
                     SpvCapabilityGroupNonUniformShuffleRelative,
                     SpvCapabilityGroupNonUniformClustered, SpvCapabilityGroupNonUniformQuad},
    .rewrite = rewrite_read,
};
