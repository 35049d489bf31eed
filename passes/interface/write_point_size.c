/* Without maintenance5, a point whose size no shader writes has an undefined one, and DXVK finds
 * that Intel's Mesa driver before 25.0.3 needs the store in any case. Only vertex shaders get it:
 * in later stages it would need shaderTessellationAndGeometryPointSize. */
#include "ir/analysis/calls.h"
#include "ir/analysis/reach.h"
#include "passes/interface/outputs.h"
#include "passes/pass.h"

static bool writes_point_size(struct ir_builder *b, const struct ir_inst *inst, const void *unused)
{
    (void)unused;
    return output_written_by(b, inst, SpvBuiltInPointSize).variable;
}

static bool is_built_in_block(struct ir_builder *b, ir_id variable)
{
    return ir_storage_of(b, variable) == SpvStorageClassOutput &&
           ir_def(b->module, ir_pointee(b, variable))->op == IR_OP(TypeStruct) &&
           ir_find_member_decoration(b->module, ir_pointee(b, variable), 0, SpvDecorationBuiltIn);
}

/* Whether a value spells out the members of this structure, so that it cannot take another. */
static bool is_spelled_out(struct pass_context *pass, ir_id structure)
{
    struct ir_builder *b = pass->builder;
    struct state {
        bool ready;
        struct map types;
    } *state = pass_state(pass, sizeof *state);

    for (const struct ir_inst *inst = b->module->markers; !state->ready && inst;
         inst = inst->next) {
        if (inst->op == IR_OP(CompositeConstruct) || inst->op == IR_OP(ConstantComposite) ||
            inst->op == IR_OP(SpecConstantComposite) || inst->op == IR_OP(CopyLogical) ||
            inst->op == IR_OP(ConstantCompositeReplicateEXT) ||
            inst->op == IR_OP(SpecConstantCompositeReplicateEXT) ||
            inst->op == IR_OP(CompositeConstructReplicateEXT))
            map_at(b->job, &state->types, inst->type)->number = 1;
    }
    state->ready = true;
    return map_get(&state->types, structure).number;
}

/* A stage has at most one block of built-in outputs, and then none outside it. */
static void extend_block(struct pass_context *pass, const struct ir_entry *entry)
{
    struct ir_builder *b = pass->builder;

    for (uint32_t i = entry->first_variable; i < entry->inst->argument_count; i++) {
        if (!is_built_in_block(b, entry->inst->arguments[i]))
            continue;
        const struct ir_inst *block = ir_def(b->module, ir_pointee(b, entry->inst->arguments[i]));
        ir_id size_type = ir_type(b, IR_F32, 1);

        if (is_spelled_out(pass, block->result))
            ir_fail(b->module, block, FAILURE_UNSUPPORTED, "is built whole, and cannot grow");
        ir_decorate_member(b->module, block->result, block->argument_count, SpvDecorationBuiltIn,
                           IR_LIST(SpvBuiltInPointSize));
        ir_set_operation(b->module, block, IR_OP(TypeStruct),
                         ir_join(b->module, ir_arguments_from(block, 0), IR_LIST(size_type)));
        return;
    }
}

static bool write_default(struct pass_context *pass, const struct ir_entry *entry)
{
    struct ir_builder *b = pass->builder;
    const struct ir_inst *function = ir_def(b->module, entry->function);

    if (!ir_first_block(function) || ir_reach_of(b->module, function).stages != IR_STAGE_VERTEX)
        return pass_refuse(pass, "another stage shares the vertex shader's function");
    if (!built_in_of_entry(b, entry, SpvStorageClassOutput, SpvBuiltInPointSize).variable)
        extend_block(pass, entry);

    struct stage_io size = built_in_require(b, entry, SpvStorageClassOutput, SpvBuiltInPointSize,
                                            ir_type(b, IR_F32, 1));
    const struct ir_inst *variable = ir_def(b->module, size.variable);
    /* An initializer is a write too, except the null that some compilers give every output. */
    if (variable->argument_count > 1 &&
        ir_def(b->module, variable->arguments[1])->op != IR_OP(ConstantNull))
        return false;

    ir_place_after(b, ir_first_block(function));
    ir_id pointer = stage_io_pointer(b, size);
    ir_store(b, pointer, ir_f32(b, 1));
    return true;
}

static bool write_point_sizes(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct ir_search search = ir_search_make(b, writes_point_size, NULL);
    bool changed = false;

    IR_FOR_EACH_ENTRY(entry, b->module) {
        if (entry.stage == IR_STAGE_VERTEX &&
            !ir_search_from(b->job, &search, entry.function).count)
            changed |= write_default(pass, &entry);
    }
    return changed;
}

const struct pass pass_write_point_size = {
    .name = "write-point-size",
    .summary = "Writes a point size of 1 in a vertex shader that writes none.",
    .class = PASS_DEFINING,
    .stages = IR_STAGE_VERTEX,
    .changes_interface = true,
    .run = write_point_sizes,
};
