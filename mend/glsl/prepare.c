#include "mend/glsl/steps.h"

#include "ir/analysis/resources.h"
#include "ir/analysis/type_traits.h"
#include "ir/decorations.h"

/* --- Arithmetic --- */

/* GLSL's != is unordered and its == ordered, and SPIRV-Cross uses them for the other two as well.
 */
static ir_id ordered_not_equal(struct ir_builder *b, ir_id x, ir_id y)
{
    ir_id less = ir_binary(b, IR_OP(FOrdLessThan), x, y);
    return ir_or(b, less, ir_binary(b, IR_OP(FOrdGreaterThan), x, y));
}

static ir_id unordered_equal(struct ir_builder *b, ir_id x, ir_id y)
{
    return ir_not(b, ordered_not_equal(b, x, y));
}

/* SPIRV-Cross truncates the quotient by way of an int, which overflows. */
static ir_id float_remainder(struct ir_builder *b, ir_id x, ir_id y)
{
    ir_id quotient = ir_unary(b, IR_GLSL(Trunc), ir_binary(b, IR_OP(FDiv), x, y));
    return ir_subtract(b, x, ir_multiply(b, y, quotient));
}

static const struct {
    ir_op op;
    ir_id (*build)(struct ir_builder *b, ir_id x, ir_id y);
} rewrites[] = {
    {IR_OP(FOrdNotEqual), ordered_not_equal},
    {IR_OP(FUnordEqual), unordered_equal},
    {IR_OP(FRem), float_remainder},
};

static void rewrite(struct ir_builder *b, const struct ir_inst *inst)
{
    for (size_t i = 0; i < COUNT_OF(rewrites); i++) {
        if (inst->op != rewrites[i].op || !ir_is_float(ir_scalar_of(b, inst->arguments[0])))
            continue;
        ir_place_before(b, inst);
        ir_id value = rewrites[i].build(b, inst->arguments[0], inst->arguments[1]);
        ir_detach(b->module, inst);
        ir_set_result(b->module, ir_def(b->module, value), inst->result);
        return;
    }
}

/* --- The Vulkan memory model --- */

uint32_t glsl_memory_access(const struct ir_inst *inst)
{
    bool is_texel = inst->op == IR_OP(ImageRead) || inst->op == IR_OP(ImageWrite);
    uint32_t index = inst->op == IR_OP(Load) ? 1 : inst->op == IR_OP(ImageWrite) ? 3 : 2;

    if ((!is_texel && inst->op != IR_OP(Load) && inst->op != IR_OP(Store)) ||
        index >= inst->argument_count)
        return 0;

    uint32_t mask = inst->arguments[index];
    if (!is_texel)
        return mask;
    return (mask & SpvImageOperandsNonPrivateTexelMask ? SpvMemoryAccessNonPrivatePointerMask : 0) |
           (mask & SpvImageOperandsVolatileTexelMask ? SpvMemoryAccessVolatileMask : 0);
}

/* The accesses, joined over a module, to images and to buffers. */
struct accesses {
    uint32_t images, buffers;
};

static void note_access(const struct ir_builder *b, const struct ir_inst *inst,
                        struct accesses *accesses)
{
    uint32_t access = glsl_memory_access(inst);

    if (!access)
        return;
    SpvStorageClass storage = ir_storage_of(b, inst->arguments[0]);
    if (storage == SpvStorageClassMax)
        accesses->images |= access;
    else if (storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
             storage == SpvStorageClassPhysicalStorageBuffer)
        accesses->buffers |= access;
}

static void qualify(struct ir_builder *b, ir_id target, uint32_t access)
{
    const struct ir_inst *inst = ir_def(b->module, target);
    uint32_t kind =
        access & SpvMemoryAccessVolatileMask ? SpvDecorationVolatile : SpvDecorationCoherent;

    if (!(access & (SpvMemoryAccessVolatileMask | SpvMemoryAccessNonPrivatePointerMask)))
        return;
    if (inst->op == IR_OP(Variable))
        ir_ensure_decoration(b->module, target, kind);
    for (uint32_t i = 0; inst->op == IR_OP(TypeStruct) && i < inst->argument_count; i++) {
        if (!ir_find_member_decoration(b->module, target, i, kind))
            ir_decorate_member(b->module, target, i, kind, IR_NONE);
    }
}

/* SPIRV-Cross drops the operands that order a single access. The qualifiers promise more, and
 * glslang turns them into such operands again. */
static void qualify_memory(struct ir_builder *b, struct accesses accesses)
{
    IR_FOR_EACH_IN(global, b->module, IR_GLOBALS) {
        enum ir_descriptor descriptor = ir_descriptor_of(b, global);

        if (descriptor == IR_DESCRIPTOR_STORAGE_IMAGE ||
            descriptor == IR_DESCRIPTOR_STORAGE_TEXEL_BUFFER)
            qualify(b, global->result, accesses.images);
        else if (descriptor == IR_DESCRIPTOR_STORAGE_BUFFER)
            qualify(b, global->result, accesses.buffers);
        else if (global->op == IR_OP(TypePointer) &&
                 global->arguments[0] == SpvStorageClassPhysicalStorageBuffer &&
                 ir_find_decoration(b->module, global->arguments[1], SpvDecorationBlock))
            qualify(b, global->arguments[1], accesses.buffers);
    }
}

void glsl_prepare(struct ir_builder *b)
{
    struct accesses accesses = {0};

    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        note_access(b, inst, &accesses);
        rewrite(b, inst);
    }
    qualify_memory(b, accesses);
}
