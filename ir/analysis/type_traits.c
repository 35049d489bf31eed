#include "ir/analysis/type_traits.h"

#include "ir/decorations.h"
#include "ir/preamble.h"

enum { DEPTH_LIMIT = 255, KNOWN = 1 << 8 };

/* The storage capabilities allow only loads, stores and conversions of 8-bit and 16-bit scalars
 * (SPIR-V 2.16.1, "Universal Validation Rules"). */
static bool has_arithmetic(const struct ir_module *module, enum ir_scalar scalar)
{
    switch (scalar) {
    case IR_OTHER:
        return false;
    case IR_F16:
        return ir_has_capability(module, SpvCapabilityFloat16);
    case IR_U16:
    case IR_I16:
        return ir_has_capability(module, SpvCapabilityInt16);
    case IR_U8:
    case IR_I8:
        return ir_has_capability(module, SpvCapabilityInt8);
    default:
        return true;
    }
}

static uint32_t layout_trait(struct ir_module *module, ir_id type)
{
    IR_FOR_EACH_DECORATION(decoration, module, type) {
        if (decoration->kind == SpvDecorationOffset ||
            decoration->kind == SpvDecorationArrayStride ||
            decoration->kind == SpvDecorationMatrixStride || decoration->kind == SpvDecorationBlock)
            return IR_TYPE_HAS_LAYOUT;
    }
    return 0;
}

static uint32_t find_traits(struct ir_builder *b, struct ir_type_traits *traits, ir_id id,
                            unsigned depth)
{
    const struct ir_inst *type = ir_def(b->module, id);
    uint32_t found = (uint32_t)map_get(&traits->known, id).number, parts = 0;

    if (found)
        return found;
    if (depth > DEPTH_LIMIT)
        ir_fail(b->module, type, FAILURE_LIMIT, "is nested more than %d deep", DEPTH_LIMIT);
    switch (type->op) {
    case IR_OP(TypeMatrix):
        found = IR_TYPE_HAS_MATRIX;
        parts = 1;
        break;
    case IR_OP(TypeRuntimeArray):
        found = IR_TYPE_IS_RESTRICTED;
        parts = 1;
        break;
    case IR_OP(TypeArray):
    case IR_OP(TypeStruct):
        found = layout_trait(b->module, id);
        parts = type->op == IR_OP(TypeStruct) ? type->argument_count : 1;
        break;
    default:
        found = has_arithmetic(b->module, ir_scalar_of(b, id)) ? 0 : IR_TYPE_IS_RESTRICTED;
    }
    for (uint32_t i = 0; i < parts; i++)
        found |= find_traits(b, traits, type->arguments[i], depth + 1);
    map_at(b->job, &traits->known, id)->number = found | KNOWN;
    return found;
}

uint32_t ir_type_traits_of(struct ir_builder *b, struct ir_type_traits *traits, ir_id id)
{
    enum ir_scalar scalar = ir_scalar_of(b, id);

    if (scalar != IR_OTHER)
        return has_arithmetic(b->module, scalar) ? 0 : IR_TYPE_IS_RESTRICTED;
    return find_traits(b, traits, ir_type_of(b, id)->result, 0) & ~(uint32_t)KNOWN;
}

bool ir_fits_local_variable(struct ir_builder *b, struct ir_type_traits *traits, ir_id id)
{
    /* VUID-StandaloneSpirv-None-10684: after SPIR-V 1.4, it may have no explicit layout. */
    uint32_t layout = b->module->version > IR_VERSION(1, 4) ? IR_TYPE_HAS_LAYOUT : 0;

    return !(ir_type_traits_of(b, traits, id) & (IR_TYPE_IS_RESTRICTED | layout));
}

const struct ir_inst *ir_type_under_arrays(const struct ir_builder *b, ir_id type)
{
    const struct ir_inst *inst = ir_type_of(b, type);

    for (unsigned depth = 0; depth < DEPTH_LIMIT; depth++) {
        if (inst->op != IR_OP(TypeArray) && inst->op != IR_OP(TypeRuntimeArray))
            break;
        inst = ir_def(b->module, inst->arguments[0]);
    }
    return inst;
}

bool ir_is_handle(const struct ir_builder *b, ir_id id)
{
    ir_op op = ir_type_under_arrays(b, id)->op;
    return op == IR_OP(TypeImage) || op == IR_OP(TypeSampler) || op == IR_OP(TypeSampledImage);
}
