#include "passes/interface/outputs.h"

#include "ir/analysis/calls.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/type_traits.h"
#include "passes/pass.h"

typedef VECTOR(struct stage_io) output_list;

struct stage_io output_written_by(struct ir_builder *b, const struct ir_inst *inst,
                                  SpvBuiltIn built_in)
{
    ir_id pointer = ir_written_pointer(inst);
    struct ir_access_path path;

    if (!pointer || ir_storage_of(b, pointer) != SpvStorageClassOutput ||
        !ir_trace_pointer(b, pointer, &path))
        return (struct stage_io){0};
    struct stage_io output = built_in_of_variable(b, path.root->result, built_in);
    bool is_other_member = output.member != IR_WHOLE && path.count &&
                           ir_picked_member(b, path.indices[0]) != output.member;
    return is_other_member ? (struct stage_io){0} : output;
}

static bool transform_parts(struct pass_context *pass, ir_id pointer, output_transform *transform,
                            unsigned depth)
{
    struct ir_builder *b = pass->builder;
    ir_id type = ir_pointee(b, pointer);
    const struct ir_inst *inner = ir_type_under_arrays(b, type);
    enum ir_scalar scalar =
        ir_scalar_of(b, inner->op == IR_OP(TypeVector) ? inner->arguments[0] : inner->result);
    bool changed = false;

    if (scalar != IR_OTHER && !ir_is_float(scalar))
        return false;
    if (ir_scalar_of(b, type) != IR_OTHER) {
        ir_store(b, pointer, transform(pass, ir_load(b, pointer)));
        return true;
    }
    if (!ir_element_count(b, type) || depth == IR_PATH_LIMIT)
        return pass_refuse(pass, "the size of an output is unknown");
    for (uint32_t i = 0; i < ir_element_count(b, type); i++)
        changed |= transform_parts(pass, ir_access(b, pointer, IR_LIST(ir_u32(b, i))), transform,
                                   depth + 1);
    return changed;
}

bool output_transform_in_place(struct pass_context *pass, ir_id pointer,
                               output_transform *transform)
{
    return transform_parts(pass, pointer, transform, 0);
}

static bool emits_vertex(const struct ir_inst *inst)
{
    return inst->op == IR_OP(EmitVertex) || inst->op == IR_OP(EmitStreamVertex);
}

static bool writes_or_leaves(struct ir_builder *b, const struct ir_inst *inst, const void *built_in)
{
    return inst->op == IR_OP(Return) || emits_vertex(inst) ||
           output_written_by(b, inst, *(const SpvBuiltIn *)built_in).variable;
}

static output_list written_outputs(struct ir_builder *b, const ir_inst_list *reached,
                                   SpvBuiltIn built_in)
{
    struct job *scratch = job_scratch(b->job);
    output_list outputs = {0};
    struct map listed = {0};

    VECTOR_FOR_EACH(const struct ir_inst *const, inst, reached) {
        struct stage_io output = output_written_by(b, *inst, built_in);

        if (output.variable && !map_at(scratch, &listed, output.variable)->number++)
            VECTOR_PUSH(scratch, &outputs, output);
    }
    return outputs;
}

bool output_is_written(struct ir_builder *b, uint32_t stages, SpvBuiltIn built_in)
{
    struct ir_search search = ir_search_make(b, writes_or_leaves, &built_in);

    IR_FOR_EACH_ENTRY(entry, b->module) {
        if (!(entry.stage & stages))
            continue;
        ir_inst_list reached = ir_search_from(b->job, &search, entry.function);
        if (written_outputs(b, &reached, built_in).count)
            return true;
    }
    return false;
}

static bool is_exit(struct pass_context *pass, const struct ir_entry *entry,
                    const struct ir_inst *inst, unsigned geometry_entries)
{
    bool is_own = ir_function_of(pass->builder->module, inst)->result == entry->function;

    if (entry->stage != IR_STAGE_GEOMETRY)
        return inst->op == IR_OP(Return) && is_own;
    if (emits_vertex(inst) && !is_own && geometry_entries > 1)
        return pass_refuse(pass, "several entry points may share a function that emits a vertex");
    return emits_vertex(inst);
}

bool outputs_transform_on_exit(struct pass_context *pass, uint32_t stages, SpvBuiltIn built_in,
                               output_transform *transform)
{
    struct ir_builder *b = pass->builder;
    struct ir_search search = ir_search_make(b, writes_or_leaves, &built_in);
    unsigned geometry_entries = 0;
    bool changed = false;

    IR_FOR_EACH_ENTRY(entry, b->module)
        geometry_entries += entry.stage == IR_STAGE_GEOMETRY;
    IR_FOR_EACH_ENTRY(entry, b->module) {
        if (!(entry.stage & stages))
            continue;
        ir_inst_list reached = ir_search_from(b->job, &search, entry.function);
        output_list outputs = written_outputs(b, &reached, built_in);

        VECTOR_FOR_EACH(const struct ir_inst *const, inst, &reached) {
            if (!outputs.count || !is_exit(pass, &entry, *inst, geometry_entries))
                continue;
            ir_place_before(b, *inst);
            VECTOR_FOR_EACH(const struct stage_io, output, &outputs)
                changed |= output_transform_in_place(pass, stage_io_pointer(b, *output), transform);
        }
    }
    return changed;
}
