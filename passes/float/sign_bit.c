#include "passes/float/sign_bit.h"

#include "ir/analysis/fast_math.h"
#include "ir/analysis/reach.h"
#include "passes/shared/f16_pairs.h"

#define SIGN UINT32_C(0x80000000)
#define PAIR_OF_F16_SIGNS UINT32_C(0x80008000)
#define F32_EXPONENT UINT32_C(0x7F800000)
#define F64_EXPONENT UINT32_C(0x7FF00000) /* in the high word */

static ir_id change_bits(struct ir_builder *b, ir_id words, uint32_t signs, enum sign_change change)
{
    return change == SIGN_FLIP ? ir_with_bits(b, IR_OP(BitwiseXor), words, signs)
                               : ir_with_bits(b, IR_OP(BitwiseAnd), words, ~signs);
}

static ir_id is_denormal(struct ir_builder *b, ir_id words, uint32_t exponent)
{
    return ir_with_bits(b, IR_OP(IEqual), ir_with_bits(b, IR_OP(BitwiseAnd), words, exponent), 0);
}

static ir_id keep_only_if(struct ir_builder *b, ir_id condition, ir_id words, uint32_t kept)
{
    return ir_select(b, condition, ir_with_bits(b, IR_OP(BitwiseAnd), words, kept), words);
}

static ir_id change_f32(struct ir_builder *b, ir_id value, enum sign_change change, bool flush)
{
    ir_id words = ir_bitcast(b, IR_U32, value);

    if (flush)
        words = keep_only_if(b, is_denormal(b, words, F32_EXPONENT), words, SIGN);
    return ir_bitcast(b, IR_F32, change_bits(b, words, SIGN, change));
}

static ir_id change_f64(struct ir_builder *b, ir_id value, enum sign_change change, bool flush)
{
    ir_id components[IR_COMPONENT_LIMIT];
    uint32_t count = ir_components(b, value);

    for (uint32_t i = 0; i < count; i++) {
        ir_id words = ir_bitcast(b, IR_U32, ir_extract(b, value, i));
        ir_id low = ir_extract(b, words, 0);
        ir_id high = ir_extract(b, words, 1);

        if (flush) {
            ir_id denormal = is_denormal(b, high, F64_EXPONENT);
            low = ir_select(b, denormal, ir_u32(b, 0), low);
            high = keep_only_if(b, denormal, high, SIGN);
        }
        high = change_bits(b, high, SIGN, change);
        components[i] = ir_bitcast(b, IR_F64, ir_vector(b, IR_LIST(low, high)));
    }
    return ir_vector(b, ir_list(components, count));
}

static ir_id change_f16_in_pairs(struct ir_builder *b, ir_id value, enum sign_change change)
{
    ir_id words = change_bits(b, pass_pack_f16(b, value), PAIR_OF_F16_SIGNS, change);
    return pass_unpack_f16(b, words, ir_components(b, value));
}

ir_id pass_change_sign(struct pass_context *pass, const struct ir_inst *inst,
                       enum sign_change change)
{
    struct ir_builder *b = pass->builder;
    ir_id value = ir_argument(b, inst, 0);
    enum ir_scalar scalar = ir_scalar_of(b, value);

    if (!ir_is_float(scalar))
        return PASS_KEEP;

    /* A float operation obeys DenormFlushToZero, and a mask does not (Vulkan, "Precision and
     * Operation of SPIR-V Instructions"). */
    struct ir_reach controls = ir_float_controls_of(b->module, inst);
    bool flush = controls.flush_denormals & ir_width(scalar);
    if (flush && controls.preserve_denormals & ir_width(scalar))
        return pass_refuse(pass, "its entry points disagree on denormals");
    if (scalar == IR_F32)
        return change_f32(b, value, change, flush);
    if (scalar == IR_F64)
        return change_f64(b, value, change, flush);

    /* A conversion to f32 and back flushes denormals where the entry point asks for that, but may
     * lose the denormals and special values that it asks to preserve. */
    if (!flush && (controls.preserve_denormals & PASS_WIDTH_16 ||
                   !ir_fast_math_allows(b, inst, IR_ASSUMES_NO_SPECIAL_VALUES)))
        return change_f16_in_pairs(b, value, change);
    return ir_convert(b, IR_F16, change_f32(b, ir_convert(b, IR_F32, value), change, false));
}
