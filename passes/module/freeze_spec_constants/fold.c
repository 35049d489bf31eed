/* SPIR-V 3.3.7, OpSpecConstantOp, lists the operations that a shader may use. Where one leaves its
 * result undefined, any value will do. */
#include "passes/module/freeze_spec_constants/fold.h"

#include "base/float_bits.h"
#include "ir/preamble.h"

#include <math.h>

enum { DEPTH_LIMIT = 64, ELEMENT_LIMIT = IR_INSTRUCTION_WORD_LIMIT - 3 };

struct folder fold_start(struct ir_builder *b)
{
    return (struct folder){b, ELEMENT_LIMIT + b->module->word_count,
                           ir_has_capability(b->module, SpvCapabilityRoundingModeRTZ),
                           ir_has_capability(b->module, SpvCapabilityDenormFlushToZero)};
}

bool fold_is_known(const struct ir_builder *b, ir_id id)
{
    switch (ir_def(b->module, id)->op) {
    case IR_OP(ConstantTrue):
    case IR_OP(ConstantFalse):
    case IR_OP(Constant):
    case IR_OP(ConstantComposite):
    case IR_OP(ConstantCompositeReplicateEXT):
    case IR_OP(ConstantNull):
    case IR_OP(Undef):
        return true;
    default:
        return false;
    }
}

/* --- Composites. Each function passes 0 on, for a value that is not known. --- */

static ir_id known(struct ir_builder *b, ir_id id)
{
    const struct ir_inst *inst = ir_def(b->module, id);

    if (inst->op == IR_OP(Undef))
        return ir_null(b, inst->type);
    return fold_is_known(b, id) ? id : 0;
}

static ir_id element(struct ir_builder *b, ir_id composite, uint32_t index)
{
    const struct ir_inst *inst = ir_def(b->module, composite);

    if (!composite || index >= ir_element_count(b, composite))
        return 0;
    if (inst->op == IR_OP(ConstantNull))
        return ir_null(b, ir_element_type(b, composite, index));
    return known(b, ir_argument(b, inst, inst->op == IR_OP(ConstantComposite) ? index : 0));
}

static ir_id compose(struct ir_builder *b, ir_id type, struct ir_list elements)
{
    for (size_t i = 0; i < elements.count; i++) {
        if (!elements.words[i])
            return 0;
    }
    return ir_intern(b, IR_OP(ConstantComposite), type, elements);
}

static ir_id extract(struct ir_builder *b, ir_id composite, struct ir_list indices)
{
    for (size_t i = 0; i < indices.count; i++)
        composite = element(b, composite, indices.words[i]);
    return composite;
}

static ir_id insert(struct folder *folder, ir_id object, ir_id composite, struct ir_list indices)
{
    struct ir_builder *b = folder->builder;

    if (!indices.count)
        return object;

    uint32_t count = composite ? ir_element_count(b, composite) : 0, at = indices.words[0];
    if (at >= count || count > MIN(folder->elements_left, ELEMENT_LIMIT) ||
        indices.count > DEPTH_LIMIT)
        return 0;
    folder->elements_left -= count;

    ir_id *elements = JOB_NEW_ARRAY(b->job, ir_id, count);
    for (uint32_t i = 0; i < count; i++)
        elements[i] = element(b, composite, i);
    elements[at] =
        insert(folder, object, elements[at], ir_list(indices.words + 1, indices.count - 1));
    return compose(b, ir_type_of(b, composite)->result, ir_list(elements, count));
}

static ir_id shuffle(struct ir_builder *b, ir_id type, ir_id x, ir_id y, struct ir_list indices)
{
    ir_id *components = JOB_NEW_ARRAY(b->job, ir_id, indices.count + 1);
    uint32_t count = x ? ir_element_count(b, x) : 0;

    for (size_t i = 0; count && i < indices.count; i++) {
        uint32_t index = indices.words[i] == UINT32_MAX ? 0 : indices.words[i];

        components[i] = index < count ? element(b, x, index) : element(b, y, index - count);
    }
    return compose(b, type, ir_list(components, indices.count));
}

/* --- Scalars --- */

struct number {
    uint64_t bits;
    enum ir_scalar scalar;
};

static int64_t as_signed(struct number x)
{
    uint64_t mask = ir_all_bits(x.scalar);

    return (int64_t)(x.bits & (mask ^ mask >> 1) ? x.bits | ~mask : x.bits);
}

static double as_float(struct number x)
{
    return float_from_bits(x.bits, ir_width(x.scalar));
}

static uint64_t divide_signed(uint32_t opcode, int64_t x, int64_t y)
{
    if (y == 0 || y == -1)
        return opcode == SpvOpSDiv && y ? 0 - (uint64_t)x : 0;
    if (opcode == SpvOpSDiv)
        return (uint64_t)(x / y);

    int64_t rest = x % y;
    return (uint64_t)(opcode == SpvOpSMod && rest && (rest < 0) != (y < 0) ? rest + y : rest);
}

static uint64_t quantize(struct number x)
{
    double half = float_from_bits(float_to_bits(as_float(x), 16), 16);

    return float_to_bits(fabs(half) < 0x1p-14 ? copysign(0, half) : half, ir_width(x.scalar));
}

/* Float controls belong to an entry point, and a constant serves them all. */
static bool convert_float(const struct folder *folder, struct number x, struct number *result)
{
    bool has_half = x.scalar == IR_F16 || result->scalar == IR_F16;
    double value = as_float(x);

    result->bits = float_to_bits(value, ir_width(result->scalar));
    if (folder->may_flush && value != 0 && fabs(value) < (has_half ? 0x1p-14 : 0x1p-126))
        return false;
    return !folder->may_truncate || !islessgreater(as_float(*result), value);
}

/* The bits of the result's type are the low ones. False for an operation that is not listed. */
static bool evaluate(const struct folder *folder, uint32_t opcode, const struct number *operands,
                     struct number *result)
{
    uint64_t x = operands[0].bits, y = operands[1].bits, *bits = &result->bits;
    int64_t sx = as_signed(operands[0]), sy = as_signed(operands[1]);
    unsigned shift = y & (ir_width(result->scalar) - 1) & 63;
    bool takes_float = ir_is_float(operands[0].scalar) && ir_is_float(result->scalar);

    /* clang-format off */
    switch (opcode) {
    case SpvOpUConvert:             *bits = x; break;
    case SpvOpSConvert:             *bits = (uint64_t)sx; break;
    case SpvOpSNegate:              *bits = 0 - x; break;
    case SpvOpIAdd:                 *bits = x + y; break;
    case SpvOpISub:                 *bits = x - y; break;
    case SpvOpIMul:                 *bits = x * y; break;
    case SpvOpUDiv:                 *bits = y ? x / y : 0; break;
    case SpvOpUMod:                 *bits = y ? x % y : 0; break;
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod:                 *bits = divide_signed(opcode, sx, sy); break;
    case SpvOpShiftLeftLogical:     *bits = x << shift; break;
    case SpvOpShiftRightLogical:    *bits = x >> shift; break;
    case SpvOpShiftRightArithmetic: *bits = sx < 0 ? ~(~(uint64_t)sx >> shift) : x >> shift; break;
    case SpvOpNot:
    case SpvOpLogicalNot:           *bits = ~x; break;
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr:            *bits = x | y; break;
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd:           *bits = x & y; break;
    case SpvOpBitwiseXor:           *bits = x ^ y; break;
    case SpvOpIEqual:
    case SpvOpLogicalEqual:         *bits = x == y; break;
    case SpvOpINotEqual:
    case SpvOpLogicalNotEqual:      *bits = x != y; break;
    case SpvOpULessThan:            *bits = x < y; break;
    case SpvOpULessThanEqual:       *bits = x <= y; break;
    case SpvOpUGreaterThan:         *bits = x > y; break;
    case SpvOpUGreaterThanEqual:    *bits = x >= y; break;
    case SpvOpSLessThan:            *bits = sx < sy; break;
    case SpvOpSLessThanEqual:       *bits = sx <= sy; break;
    case SpvOpSGreaterThan:         *bits = sx > sy; break;
    case SpvOpSGreaterThanEqual:    *bits = sx >= sy; break;
    case SpvOpSelect:               *bits = x ? y : operands[2].bits; break;
    case SpvOpQuantizeToF16:        *bits = takes_float ? quantize(operands[0]) : 0; break;
    case SpvOpFConvert:             return takes_float && convert_float(folder, operands[0], result);
    default:                        return false;
    }
    /* clang-format on */
    return true;
}

/* A scalar serves every component. */
static bool read_component(struct ir_builder *b, ir_id id, uint32_t index, struct number *number)
{
    ir_id value = known(b, id);

    if (value && ir_components(b, value) > 1)
        value = element(b, value, index);
    if (!value)
        return false;
    number->scalar = ir_scalar_of(b, value);
    return ir_read_constant(b, value, 0, &number->bits);
}

static ir_id fold_components(const struct folder *folder, ir_id type, uint32_t opcode,
                             struct ir_list arguments)
{
    struct ir_builder *b = folder->builder;
    struct number operands[3] = {{0}}, result = {.scalar = ir_scalar_of(b, type)};
    uint32_t count = ir_components(b, type);
    ir_id components[IR_COMPONENT_LIMIT] = {0};

    if (result.scalar == IR_OTHER || arguments.count > COUNT_OF(operands))
        return 0;
    for (uint32_t i = 0; i < count; i++) {
        for (size_t k = 0; k < arguments.count; k++) {
            if (!read_component(b, arguments.words[k], i, &operands[k]))
                return 0;
        }
        if (!evaluate(folder, opcode, operands, &result))
            return 0;
        components[i] = ir_constant(b, result.scalar, result.bits & ir_all_bits(result.scalar));
    }
    return count == 1 ? components[0] : compose(b, type, ir_list(components, count));
}

/* --- Any operation --- */

static ir_id fold(struct folder *folder, const struct ir_inst *inst)
{
    struct ir_builder *b = folder->builder;
    uint32_t opcode = ir_argument(b, inst, 0);
    ir_id first = known(b, ir_argument(b, inst, 1));
    uint64_t condition;

    switch (opcode) {
    case SpvOpCompositeExtract:
        return extract(b, first, ir_arguments_from(inst, 2));
    case SpvOpCompositeInsert:
        return insert(folder, first, known(b, ir_argument(b, inst, 2)), ir_arguments_from(inst, 3));
    case SpvOpVectorShuffle:
        return shuffle(b, inst->type, first, known(b, ir_argument(b, inst, 2)),
                       ir_arguments_from(inst, 3));
    case SpvOpSelect:
        if (first && ir_components(b, first) == 1 && ir_read_constant(b, first, 0, &condition))
            return known(b, ir_argument(b, inst, condition ? 2 : 3));
        break;
    default:
        break;
    }
    return fold_components(folder, inst->type, opcode, ir_arguments_from(inst, 1));
}

ir_id fold_operation(struct folder *folder, const struct ir_inst *inst)
{
    ir_id value = fold(folder, inst);

    return value && ir_def(folder->builder->module, value)->type == inst->type ? value : 0;
}
