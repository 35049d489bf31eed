#include "passes/image/hoist_derivatives/speculate.h"

#include "ir/analysis/pointers.h"
#include "ir/analysis/type_traits.h"
#include "ir/operands.h"

enum { DEPTH_LIMIT = 128 };

/* In site->values. */
#define IMPOSSIBLE UINT32_MAX

/* The ranges of instructions that are harmless for any operands. Those of integer division, dynamic
 * components and texel fetches are not. */
static const struct {
    ir_op first, last;
} harmless[] = {
    {IR_OP(VectorShuffle), IR_OP(ImageSampleProjDrefExplicitLod)},
    {IR_OP(ImageGather), IR_OP(ImageDrefGather)},
    {IR_OP(Image), IR_OP(QuantizeToF16)},
    {IR_OP(Bitcast), IR_OP(FMul)},
    {IR_OP(FDiv), IR_OP(FDiv)},
    {IR_OP(FRem), IR_OP(FwidthCoarse)},
    {IR_OP(CopyLogical), IR_OP(CopyLogical)},
    {IR_GLSL(Round), IR_GLSL(NClamp)},
};

static bool is_harmless(const struct ir_builder *b, const struct ir_inst *inst)
{
    uint64_t divisor;

    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        if (inst->op >= harmless[i].first && inst->op <= harmless[i].last)
            return !ir_written_pointer(inst);
    }
    return inst->op >= IR_OP(UDiv) && inst->op <= IR_OP(SMod) &&
           ir_read_splat(b, inst->arguments[1], &divisor) && divisor &&
           divisor != ir_all_bits(ir_scalar_of(b, inst->type));
}

static bool has_plain_type(const struct ir_builder *b, ir_id value)
{
    ir_op type = ir_type_of(b, value)->op;

    return ir_scalar_of(b, value) != IR_OTHER || type == IR_OP(TypeMatrix) ||
           type == IR_OP(TypeArray) || type == IR_OP(TypeStruct) || ir_is_handle(b, value);
}

static bool is_above(const struct site *site, const struct ir_inst *inst)
{
    if (inst->section == IR_GLOBALS || inst->op == IR_OP(FunctionParameter))
        return true;
    return site->anchor && ir_strictly_dominates(site->dominance, inst, site->anchor);
}

static ir_id repeat(struct site *site, const struct ir_inst *inst)
{
    struct ir_builder *b = &site->builder;
    ir_id *arguments = job_copy(b->job, inst->arguments, inst->argument_count, sizeof *arguments);

    IR_FOR_EACH_ID(operand, b->module, inst) {
        arguments[operand.index] = operand.certain ? speculate(site, operand.id) : 0;
        if (!arguments[operand.index])
            return 0;
    }
    ir_id copy = ir_build(b, inst->op, inst->type, ir_list(arguments, inst->argument_count));
    ir_copy_decorations(b->module, inst->result, copy);
    return copy;
}

/* Any element of an array of descriptors may be unbound, and the branch may be what avoids it. */
static ir_id load_again(struct site *site, const struct ir_memory_access *load)
{
    struct ir_builder *b = &site->builder;
    SpvStorageClass storage = ir_storage_of(b, load->root->result);
    ir_id type = ir_pointee(b, load->root->result);
    ir_id *indices = job_allocate(b->job, load->path.count, sizeof *indices);

    if ((storage == SpvStorageClassUniform || storage == SpvStorageClassUniformConstant) &&
        ir_type_under_arrays(b, type)->result != type)
        return 0;
    for (size_t i = 0; i < load->path.count; i++) {
        if (load->path.words[i] >= ir_element_count(b, type))
            return 0;
        type = ir_element_type(b, type, load->path.words[i]);
        indices[i] = ir_u32(b, load->path.words[i]);
    }
    if (type != load->inst->type)
        return 0;
    if (is_above(site, load->root))
        return ir_load(b, ir_access(b, load->root->result, ir_list(indices, load->path.count)));

    /* A local variable at the start of its function, whose components are stored one by one. */
    return load->root->argument_count == 1 && ir_scalar_of(b, type) != IR_OTHER ? ir_null(b, type)
                                                                                : 0;
}

static struct ir_list without_prefix(struct ir_list path, struct ir_list prefix)
{
    return ir_list(path.words + prefix.count, path.count - prefix.count);
}

/* What the load would read just after `write`. */
static ir_id contents_after(struct site *site, const struct ir_memory_access *load,
                            const struct ir_memory_access *write)
{
    struct ir_builder *b = &site->builder;
    ir_id type = load->inst->type;

    write = ir_write_to(write, load->path);
    if (!write || is_above(site, write->inst))
        return load_again(site, load);

    ir_id stored = write->stored ? speculate(site, write->stored) : 0;
    if (!stored || write->path.count == load->path.count)
        return stored;
    if (write->path.count < load->path.count)
        return ir_build(
            b, IR_OP(CompositeExtract), type,
            ir_join(b->module, IR_LIST(stored), without_prefix(load->path, write->path)));

    site->depth++;
    ir_id before = site->depth < DEPTH_LIMIT ? contents_after(site, load, write->previous) : 0;
    site->depth--;
    if (!before)
        return 0;
    return ir_build(
        b, IR_OP(CompositeInsert), type,
        ir_join(b->module, IR_LIST(stored, before), without_prefix(write->path, load->path)));
}

static ir_id compute_again(struct site *site, const struct ir_inst *inst)
{
    const struct ir_memory_access *load = ir_access_of_load(site->stores, inst->result);

    if (!has_plain_type(&site->builder, inst->result))
        return 0;
    if (load)
        return contents_after(site, load, load->previous);
    return is_harmless(&site->builder, inst) ? repeat(site, inst) : 0;
}

ir_id speculate(struct site *site, ir_id value)
{
    struct ir_builder *b = &site->builder;
    const struct ir_inst *inst = ir_def(b->module, value);
    ir_id result = (ir_id)map_get(&site->values, value).number;

    /* An image or an access chain that is at hand may still be good only behind the branch. */
    if (is_above(site, inst) && !ir_is_handle(b, value) && !ir_is_access_chain(inst))
        return value;
    if (!result && site->depth < DEPTH_LIMIT) {
        site->depth++;
        result = compute_again(site, inst);
        site->depth--;
        map_at(b->job, &site->values, value)->number = result ? result : IMPOSSIBLE;
    }
    return result == IMPOSSIBLE ? 0 : result;
}
