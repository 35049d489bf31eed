/* Without Float16 a module only loads, stores and converts its 16-bit floats, so integers can hold
 * them, and the conversions can be 32-bit arithmetic. Lavapipe cannot widen a half on a processor
 * for which it has no shaderFloat16. Such a module may not cast one to bits, as `expand` does.
 *
 * A half with the exponent field E, or 1 if that is 0, is a whole number of steps of 2^(E - 25).
 * Its magnitude's bits are that number plus (E - 1) << 10. */
#include "ir/analysis/reach.h"
#include "ir/analysis/uses.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/preamble.h"
#include "passes/pass.h"
#include "passes/replace.h"

enum { F16_SIGN = 0x8000, F16_INFINITY = 0x7C00, F16_NAN = 0x7E00, F16_FRACTION_BITS = 10 };
enum { F32_INFINITY = 0x7F800000, F32_FRACTION_BITS = 23, F32_BIAS = 127 };
enum { F32_OF_65504 = 0x477FE000, F32_OF_65536 = 0x47800000, F32_OF_LEAST_NORMAL_F16 = 0x38800000 };

/* The step of a half whose E is 1, as an exponent field of 32-bit floats. */
enum { LEAST_STEP = F32_BIAS - 24 };

static ir_id power_of_two(struct ir_builder *b, ir_id exponent_field)
{
    return ir_bitcast(b, IR_F32,
                      ir_with_bits(b, IR_OP(ShiftLeftLogical), exponent_field, F32_FRACTION_BITS));
}

/* Here and below a half is in the low bits of a 32-bit integer, and `binade` is E - 1. */
static ir_id decode(struct ir_builder *b, ir_id half)
{
    ir_id magnitude = ir_with_bits(b, IR_OP(BitwiseAnd), half, F16_SIGN - 1);
    ir_id field = ir_with_bits(b, IR_OP(ShiftRightLogical), magnitude, F16_FRACTION_BITS);
    ir_id binade = ir_with_bits(b, IR_OP(ISub), ir_with_bits(b, IR_GLSL(UMax), field, 1), 1);
    ir_id base = ir_with_bits(b, IR_OP(ShiftLeftLogical), binade, F16_FRACTION_BITS);
    ir_id steps = ir_convert(b, IR_F32, ir_subtract(b, magnitude, base));
    ir_id step = power_of_two(b, ir_with_bits(b, IR_OP(IAdd), binade, LEAST_STEP));
    ir_id bits = ir_bitcast(b, IR_U32, ir_multiply(b, steps, step));

    /* Filling the exponent makes infinity or NaN of what has the right fraction already. */
    ir_id is_finite = ir_with_bits(b, IR_OP(ULessThan), magnitude, F16_INFINITY);
    bits = ir_select(b, is_finite, bits, ir_with_bits(b, IR_OP(BitwiseOr), bits, F32_INFINITY));
    ir_id sign = ir_with_bits(b, IR_OP(ShiftLeftLogical), ir_xor(b, half, magnitude), 16);
    return ir_bitcast(b, IR_F32, ir_or(b, bits, sign));
}

static ir_id encode(struct ir_builder *b, ir_id value, bool truncates)
{
    ir_id bits = ir_bitcast(b, IR_U32, value);
    ir_id magnitude = ir_with_bits(b, IR_OP(BitwiseAnd), bits, INT32_MAX);
    ir_id limited =
        ir_with_bits(b, IR_GLSL(UMin), magnitude, truncates ? F32_OF_65504 : F32_OF_65536);
    ir_id normal = ir_with_bits(b, IR_GLSL(UMax), limited, F32_OF_LEAST_NORMAL_F16);
    ir_id binade = ir_with_bits(b, IR_OP(ShiftRightLogical),
                                ir_with_bits(b, IR_OP(ISub), normal, F32_OF_LEAST_NORMAL_F16),
                                F32_FRACTION_BITS);
    ir_id per_step = power_of_two(
        b, ir_subtract(b, ir_constant_like(b, binade, 2 * F32_BIAS - LEAST_STEP), binade));
    ir_id steps = ir_multiply(b, ir_bitcast(b, IR_F32, limited), per_step);

    steps = ir_convert(b, IR_U32, truncates ? steps : ir_unary(b, IR_GLSL(RoundEven), steps));
    ir_id half =
        ir_add(b, steps, ir_with_bits(b, IR_OP(ShiftLeftLogical), binade, F16_FRACTION_BITS));
    ir_id is_infinite = ir_with_bits(b, IR_OP(IEqual), magnitude, F32_INFINITY);
    half = ir_select(b, is_infinite, ir_constant_like(b, half, F16_INFINITY), half);
    ir_id is_nan = ir_with_bits(b, IR_OP(UGreaterThan), magnitude, F32_INFINITY);
    half = ir_select(b, is_nan, ir_constant_like(b, half, F16_NAN), half);
    return ir_or(b, half,
                 ir_with_bits(b, IR_OP(ShiftRightLogical), ir_xor(b, bits, magnitude), 16));
}

/* --- What can be rewritten --- */

static bool is_f16(const struct ir_builder *b, ir_id id)
{
    return ir_scalar_of(b, id) == IR_F16;
}

static bool widens(const struct ir_builder *b, const struct ir_inst *inst)
{
    return inst->op == IR_OP(FConvert) && is_f16(b, inst->arguments[0]);
}

static bool mentions_f16(const struct ir_builder *b, const struct ir_inst *inst)
{
    IR_FOR_EACH_ID(operand, b->module, inst) {
        if (is_f16(b, operand.id))
            return true;
    }
    return is_f16(b, inst->type);
}

enum rounding { ANY_ROUNDING, TO_EVEN, TOWARD_ZERO, OTHER_ROUNDING };

static enum rounding rounding_of(struct ir_module *module, const struct ir_inst *conversion)
{
    const struct ir_decoration *own =
        ir_find_decoration(module, conversion->result, SpvDecorationFPRoundingMode);
    struct ir_reach modes = ir_float_controls_of(module, conversion);
    bool to_even = modes.round_to_even & PASS_WIDTH_16;
    bool toward_zero = modes.round_to_zero & PASS_WIDTH_16;

    if (own) {
        to_even = ir_decoration_value(module, own) == SpvFPRoundingModeRTE;
        toward_zero = ir_decoration_value(module, own) == SpvFPRoundingModeRTZ;
    }
    if (to_even != toward_zero)
        return to_even ? TO_EVEN : TOWARD_ZERO;
    return own || to_even ? OTHER_ROUNDING : ANY_ROUNDING;
}

static bool can_convert(const struct ir_builder *b, const struct ir_inst *conversion)
{
    bool narrows = !widens(b, conversion);
    enum ir_scalar other = ir_scalar_of(b, narrows ? conversion->arguments[0] : conversion->type);
    enum rounding rounding = narrows ? rounding_of(b->module, conversion) : ANY_ROUNDING;

    if (ir_float_controls_of(b->module, conversion).flush_denormals & PASS_WIDTH_16)
        return false;
    /* A double goes by way of 32 bits, and so is rounded twice. */
    return other == IR_F32 ? rounding != OTHER_ROUNDING
                           : other == IR_F64 && rounding == ANY_ROUNDING;
}

static bool takes_integers(const struct ir_builder *b, const struct ir_inst *inst)
{
    switch (inst->op) {
    case IR_OP(TypeVector):
        return is_f16(b, inst->result);
    case IR_OP(TypeArray):
    case IR_OP(TypeRuntimeArray):
    case IR_OP(TypeStruct):
    case IR_OP(TypePointer):
    case IR_OP(Undef):
    case IR_OP(Load):
    case IR_OP(Store):
    case IR_OP(CopyObject):
    case IR_OP(CompositeExtract):
    case IR_OP(CompositeConstruct):
    case IR_OP(VectorShuffle):
        return true;
    case IR_OP(FConvert):
        return can_convert(b, inst);
    default:
        return ir_only_describes(b->module, inst);
    }
}

/* --- The rewrite --- */

static bool is_f16_type(const struct ir_builder *b, ir_id id)
{
    return !ir_def(b->module, id)->type && is_f16(b, id);
}

/* The types are not edited in place, since the module may have their integer twins already. */
static void retype(struct ir_builder *b, const struct ir_inst *inst)
{
    if (is_f16(b, inst->type))
        ir_set_type(b->module, inst, ir_type_like(b, IR_U16, inst->type));
    IR_FOR_EACH_ID(operand, b->module, inst) {
        if (is_f16_type(b, operand.id))
            ir_set_argument(b->module, inst, operand.index, ir_type_like(b, IR_U16, operand.id));
    }
}

/* Of an OpFConvert that retype() may have left with an integer on one side. */
static void rewrite_conversion(struct ir_builder *b, const struct ir_inst *conversion)
{
    const struct ir_inst *above = conversion->previous;
    ir_id value = conversion->arguments[0];
    enum ir_scalar to = ir_scalar_of(b, conversion->type);

    ir_place_before(b, conversion);
    b->exact = true;
    if (ir_scalar_of(b, value) == IR_U16)
        value = decode(b, ir_convert(b, IR_U32, value));
    else if (to == IR_U16)
        value = encode(b, ir_convert(b, IR_F32, value),
                       rounding_of(b->module, conversion) == TOWARD_ZERO);
    else
        return;
    pass_replace(b, above, conversion, ir_convert(b, to, value));
}

static bool store_as_integers(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct ir_module *module = b->module;
    const struct ir_inst *top = &module->markers[IR_GLOBALS],
                         *end = &module->markers[IR_SECTION_COUNT];
    /* Integers are not interpolated. */
    bool is_possible = !ir_has_capability(module, SpvCapabilityStorageInputOutput16);
    bool is_needed = false;

    if (ir_has_capability(module, SpvCapabilityFloat16))
        return false;
    IR_FOR_EACH(inst, top, end) {
        is_needed |= widens(b, inst);
        is_possible &= !mentions_f16(b, inst) || takes_integers(b, inst);
    }
    if (is_needed && !is_possible)
        pass_refuse(pass, "its 16-bit floats are put to a use that integers cannot serve");
    if (!is_needed || !is_possible)
        return false;

    /* FPFastMathDefault names a type. */
    IR_FOR_EACH_IN(mode, module, IR_EXECUTION_MODES) {
        if (mentions_f16(b, mode))
            ir_remove(module, mode);
    }
    IR_FOR_EACH(inst, top, end) {
        if (!is_f16_type(b, inst->result))
            retype(b, inst);
    }
    /* Backwards, since a vector is known by its component. */
    for (const struct ir_inst *inst = &module->markers[IR_GLOBALS + 1]; inst != top;
         inst = inst->previous) {
        if (is_f16_type(b, inst->result))
            ir_remove(module, inst);
    }
    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(FConvert))
            rewrite_conversion(b, inst);
    }
    return true;
}

const struct pass pass_f16_storage = {
    .name = "f16-storage",
    .summary = "Loads and stores 16-bit floats as integers, in a module without Float16.",
    .class = PASS_PRECISE,
    .triggers = {IR_OP(FConvert)},
    .capabilities = {SpvCapabilityStorageBuffer16BitAccess,
                     SpvCapabilityUniformAndStorageBuffer16BitAccess,
                     SpvCapabilityStoragePushConstant16,
                     SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR},
    .run = store_as_integers,
};
