/* dxil-spirv translates HLSL's mad as Fma, but a precise one as a product and a sum that may not be
 * contracted. A game that computes one position both ways gets depths that differ, so vkd3d-proton
 * keeps the precise one fused for Death Stranding 2. SPIR-V does not show which pairs were a mad,
 * and this takes each that could have been. */
#include "ir/analysis/fast_math.h"
#include "ir/analysis/uses.h"
#include "passes/pass.h"

static bool is_precise(const struct ir_builder *b, const struct ir_inst *inst)
{
    return !ir_fast_math_allows(b, inst, SpvFPFastMathModeAllowContractMask);
}

/* The operand at `index` if it is a precise product that serves nothing else; or NULL. */
static const struct ir_inst *own_product(struct ir_builder *b, const struct ir_inst *sum,
                                         uint32_t index)
{
    const struct ir_inst *product = ir_def(b->module, sum->arguments[index]);

    if ((product->op != IR_OP(FMul) && product->op != IR_OP(VectorTimesScalar)) ||
        !is_precise(b, product))
        return NULL;
    IR_FOR_EACH_USE(use, b->module, product->result) {
        if ((use->inst != sum || use->index != index) && !ir_only_describes(b->module, use->inst))
            return NULL;
    }
    return product;
}

static bool is_in_debug_information(struct ir_module *module, ir_id value)
{
    IR_FOR_EACH_USE(use, module, value) {
        if (ir_is_non_semantic(module, use->inst))
            return true;
    }
    return false;
}

static ir_id rewrite_sum(struct pass_context *pass, const struct ir_inst *sum)
{
    struct ir_builder *b = pass->builder;

    if (!is_precise(b, sum) || !ir_is_float(pass_operand_scalar(pass, sum)))
        return PASS_KEEP;
    /* A mad has its product first. */
    for (uint32_t index = 0; index < 2; index++) {
        const struct ir_inst *product = own_product(b, sum, index);

        if (!product)
            continue;
        ir_id x = product->arguments[0], y = product->arguments[1];
        if (product->op == IR_OP(VectorTimesScalar))
            y = ir_splat(b, y, ir_components(b, x));
        if (!is_in_debug_information(b->module, product->result))
            ir_remove(b->module, product);
        return ir_ternary(b, IR_GLSL(Fma), x, y, sum->arguments[!index]);
    }
    return PASS_KEEP;
}

const struct pass pass_fuse_fma = {
    .name = "fuse-fma",
    .summary = "Computes a precise product and the precise sum that takes it as one Fma.",
    .class = PASS_ALTERING,
    .triggers = {IR_OP(FAdd)},
    .rewrite = rewrite_sum,
};
