/* With maintenance5 a vertex shader need not write the point size, but DXVK finds that Intel's Mesa
 * driver before 25.0.3 breaks without the store. Only vertex shaders get it: in later stages it
 * would need shaderTessellationAndGeometryPointSize.
 *
 * A block of built-ins that lacks the size stays as it is, because the next stage's input block has
 * to match it (VUID-RuntimeSpirv-OpVariable-08746). The size becomes a variable beside the block,
 * and the next stage may ignore that (Vulkan, "Interface Matching"). */
#include "ir/analysis/calls.h"
#include "ir/analysis/reach.h"
#include "passes/interface/outputs.h"
#include "passes/pass.h"

static bool writes_point_size(struct ir_builder *b, const struct ir_inst *inst, const void *unused)
{
    (void)unused;
    return output_written_by(b, inst, SpvBuiltInPointSize).variable;
}

/* Some compilers give every output a null initializer. A size of 0 draws nothing defined, so that
 * counts as a write only where transform feedback may record it. */
static bool is_initialized(struct ir_builder *b, const struct ir_inst *variable)
{
    return variable->argument_count > 1 &&
           (ir_def(b->module, variable->arguments[1])->op != IR_OP(ConstantNull) ||
            ir_has_capability(b->module, SpvCapabilityTransformFeedback));
}

static bool write_default(struct pass_context *pass, const struct ir_entry *entry)
{
    struct ir_builder *b = pass->builder;
    const struct ir_inst *function = ir_def(b->module, entry->function);

    if (!ir_first_block(function) || ir_reach_of(b->module, function).stages != IR_STAGE_VERTEX)
        return pass_refuse(pass, "another stage shares the vertex shader's function");

    struct stage_io size = built_in_require(b, entry, SpvStorageClassOutput, SpvBuiltInPointSize,
                                            ir_type(b, IR_F32, 1));
    if (is_initialized(b, ir_def(b->module, size.variable)))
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
