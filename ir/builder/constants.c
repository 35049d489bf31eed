#include "ir/builder/types.h"

#include "base/float_bits.h"
#include "base/hash.h"
#include "ir/builder/builder.h"
#include "ir/decorations.h"

bool ir_read_constant(const struct ir_builder *b, ir_id value, uint32_t component, uint64_t *bits)
{
    const struct ir_inst *constant = ir_def(b->module, value);
    enum ir_scalar scalar =
        constant->section == IR_GLOBALS ? ir_scalar_of(b, constant->type) : IR_OTHER;

    if (scalar == IR_OTHER)
        return false;
    if (constant->op == IR_OP(ConstantCompositeReplicateEXT))
        constant = ir_def(b->module, constant->arguments[0]);
    else if (constant->op == IR_OP(ConstantComposite) && component < constant->argument_count)
        constant = ir_def(b->module, constant->arguments[component]);

    switch (constant->op) {
    case IR_OP(ConstantNull):
    case IR_OP(ConstantFalse):
    case IR_OP(ConstantTrue):
        *bits = constant->op == IR_OP(ConstantTrue);
        return true;
    case IR_OP(Constant):
        *bits = constant->arguments[0] |
                (constant->argument_count > 1 ? (uint64_t)constant->arguments[1] << 32 : 0);
        *bits &= ir_all_bits(scalar);
        return true;
    default:
        return false;
    }
}

bool ir_read_splat(const struct ir_builder *b, ir_id value, uint64_t *bits)
{
    if (!ir_read_constant(b, value, 0, bits))
        return false;
    for (uint32_t i = 1; i < ir_components(b, value); i++) {
        uint64_t other;
        if (!ir_read_constant(b, value, i, &other) || other != *bits)
            return false;
    }
    return true;
}

static ir_id intern_scalar(struct ir_builder *b, enum ir_scalar scalar, uint64_t bits)
{
    ir_id type = ir_type(b, scalar, 1);

    if (scalar == IR_BOOL)
        return ir_intern(b, bits ? IR_OP(ConstantTrue) : IR_OP(ConstantFalse), type, IR_NONE);

    /* A narrow literal is sign-extended if its type is signed, and otherwise zero-extended.
     * SPIR-V 2.2.1, "Instructions". */
    uint64_t mask = ir_all_bits(scalar);
    bits = ir_is_signed(scalar) && bits & (mask ^ mask >> 1) ? bits | ~mask : bits & mask;
    const uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    return ir_intern(b, IR_OP(Constant), type, ir_list(words, ir_width(scalar) > 32 ? 2 : 1));
}

NOINLINE static ir_id intern_splat(struct ir_builder *b, ir_id type, uint64_t bits)
{
    uint32_t count = ir_components(b, type);
    ir_id scalar = intern_scalar(b, ir_scalar_of(b, type), bits);
    const ir_id components[IR_COMPONENT_LIMIT] = {scalar, scalar, scalar, scalar};

    return count == 1 ? scalar
                      : ir_intern(b, IR_OP(ConstantComposite), type, ir_list(components, count));
}

/* A pass asks for the same few again and again. */
static ir_id splat(struct ir_builder *b, ir_id type, uint64_t bits)
{
    struct ir_splat *recent =
        &b->module->splats[hash_mix((uint64_t)type << 8, bits ^ bits >> 20) % IR_RECENT_SPLATS];
    const struct ir_inst *constant = recent->constant;

    if (!constant || constant->type != type || recent->bits != bits ||
        ir_is_decorated(b->module, constant->result)) {
        constant = ir_def(b->module, intern_splat(b, type, bits));
        *recent = (struct ir_splat){bits, constant};
    }
    return constant->result;
}

ir_id ir_constant(struct ir_builder *b, enum ir_scalar scalar, uint64_t bits)
{
    return splat(b, ir_type(b, scalar, 1), bits);
}

ir_id ir_constant_like(struct ir_builder *b, ir_id like, uint64_t bits)
{
    return splat(b, ir_type_of(b, like)->result, bits);
}

ir_id ir_number_like(struct ir_builder *b, ir_id like, double number)
{
    enum ir_scalar scalar = ir_scalar_of(b, like);

    if (ir_is_float(scalar))
        return ir_constant_like(b, like, float_to_bits(number, ir_width(scalar)));
    if (!(number >= -0x1p63 && number < 0x1p64))
        job_fail(b->job, FAILURE_MALFORMED, "%%%u is no float", like);
    return ir_constant_like(b, like, number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number);
}

ir_id ir_u32(struct ir_builder *b, uint32_t value)
{
    return ir_constant(b, IR_U32, value);
}

ir_id ir_u32_vector(struct ir_builder *b, struct ir_list values)
{
    uint32_t count = (uint32_t)MIN(values.count, IR_COMPONENT_LIMIT);
    ir_id components[IR_COMPONENT_LIMIT];

    for (uint32_t i = 0; i < count; i++)
        components[i] = ir_u32(b, values.words[i]);
    return ir_intern(b, IR_OP(ConstantComposite), ir_type(b, IR_U32, count),
                     ir_list(components, count));
}

ir_id ir_f32(struct ir_builder *b, float value)
{
    return ir_constant(b, IR_F32, float_to_bits(value, 32));
}

ir_id ir_bool(struct ir_builder *b, bool value)
{
    return ir_constant(b, IR_BOOL, value);
}

ir_id ir_null(struct ir_builder *b, ir_id type)
{
    return ir_intern(b, IR_OP(ConstantNull), type, IR_NONE);
}
