#include "passes/shared/unknown_zero.h"

#include "passes/shared/built_ins.h"
#include "passes/shared/f16_pairs.h"

enum {
    PRIMITIVE_STAGES =
        IR_STAGE_TESSELLATION_CONTROL | IR_STAGE_TESSELLATION_EVALUATION | IR_STAGE_GEOMETRY,
    RAY_STAGES = IR_STAGE_RAY_GENERATION | IR_STAGE_ANY_HIT | IR_STAGE_CLOSEST_HIT | IR_STAGE_MISS |
                 IR_STAGE_INTERSECTION | IR_STAGE_CALLABLE,
};

/* Each needs only its stage's own capability, and no pipeline makes it a constant, as a workgroup
 * of one does to the local ids. Reading it changes nothing, as reading SampleId would. */
static const struct source {
    uint32_t stages;
    SpvBuiltIn built_in;
    enum ir_scalar scalar;
    uint32_t components;
} sources[] = {
    {IR_STAGE_VERTEX, SpvBuiltInVertexIndex, IR_U32, 1},
    {PRIMITIVE_STAGES, SpvBuiltInPrimitiveId, IR_U32, 1},
    {IR_STAGE_FRAGMENT, SpvBuiltInFragCoord, IR_F32, 4},
    {IR_STAGE_COMPUTE | IR_STAGE_TASK | IR_STAGE_MESH, SpvBuiltInWorkgroupId, IR_U32, 3},
    {RAY_STAGES, SpvBuiltInLaunchIdKHR, IR_U32, 3},
};

/* (x - 1) & ~x has the bits below the lowest one of x, and no multiple of x has any of them. That
 * holds for every x, so it relies on nothing about the built-in, yet no single bit follows from a
 * range or from known bits. A comparison would not do: a compiler makes it a choice between two
 * constants, and folds the instruction into both. */
static ir_id zero_from(struct ir_builder *b, ir_id x)
{
    ir_id multiple = ir_with_bits(b, IR_OP(IMul), x, UINT32_C(0x9E3779B9));
    ir_id previous = ir_with_bits(b, IR_OP(ISub), x, 1);

    return ir_and(b, multiple, ir_and(b, previous, ir_not(b, x)));
}

ir_id unknown_zero_declare(struct ir_builder *b)
{
    ir_id zero = ir_u32(b, 0);
    ir_id variable = ir_global_variable(b, SpvStorageClassPrivate, ir_type(b, IR_U32, 1), zero);

    IR_FOR_EACH_ENTRY(entry, b->module)
        ir_entry_list(b->module, &entry, variable);
    return variable;
}

static void define_in(struct ir_builder *b, const struct ir_entry *entry, ir_id variable)
{
    const struct ir_inst *block = ir_first_block(ir_def(b->module, entry->function));
    const struct source *source = sources;

    while (!(source->stages & entry->stage))
        source++;
    ir_id type = ir_type(b, source->scalar, source->components);
    struct stage_io io = built_in_require(b, entry, SpvStorageClassInput, source->built_in, type);

    ir_entries_list(b->module, entry->function, io.variable);
    ir_place_after(b, block);
    ir_id first = ir_extract(b, ir_load(b, stage_io_pointer(b, io)), 0);
    ir_store(b, variable, zero_from(b, ir_bitcast(b, IR_U32, first)));
}

void unknown_zero_define(struct pass_context *pass, ir_id variable, uint32_t stages)
{
    struct ir_builder *b = pass->builder;
    struct map waiting = {0}; /* the stages of each entry function */

    IR_FOR_EACH_ENTRY(entry, b->module)
        map_at(b->job, &waiting, entry.function)->number |= entry.stage;
    IR_FOR_EACH_ENTRY(entry, b->module) {
        const struct ir_inst *function = ir_def(b->module, entry.function);
        uintptr_t *own = &map_at(b->job, &waiting, entry.function)->number;

        if (!(*own & entry.stage & stages & UNKNOWN_ZERO_STAGES))
            continue;
        if (*own == entry.stage && function->op == IR_OP(Function) && ir_first_block(function))
            define_in(b, &entry, variable);
        else
            pass_refuse(pass, "one function is the entry point of several stages");
        *own = 0;
    }
}

static ir_id xor_each(struct ir_builder *b, ir_id value, ir_id scalar)
{
    return ir_xor(b, value, ir_splat(b, scalar, ir_components(b, value)));
}

/* In 32-bit words, which need no Int64 for a double, and leave no half of an integer known. */
static ir_id hide_64_bits(struct ir_builder *b, ir_id zero, ir_id value)
{
    ir_id components[IR_COMPONENT_LIMIT];
    uint32_t count = ir_components(b, value);

    for (uint32_t i = 0; i < count; i++) {
        ir_id words = ir_bitcast(b, IR_U32, ir_extract(b, value, i));
        components[i] = ir_bitcast(b, ir_scalar_of(b, value), xor_each(b, words, zero));
    }
    return ir_vector(b, ir_list(components, count));
}

ir_id unknown_zero_hide(struct ir_builder *b, ir_id zero, ir_id value)
{
    enum ir_scalar scalar = ir_scalar_of(b, value);

    if (ir_width(scalar) == 64)
        return hide_64_bits(b, zero, value);
    if (scalar == IR_F32)
        return ir_bitcast(b, IR_F32, xor_each(b, ir_bitcast(b, IR_U32, value), zero));
    if (scalar == IR_F16)
        return pass_unpack_f16(b, xor_each(b, pass_pack_f16(b, value), zero),
                               ir_components(b, value));
    return xor_each(b, value, ir_convert(b, scalar, zero));
}
