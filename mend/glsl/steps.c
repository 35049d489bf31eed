#include "mend/glsl/steps.h"

#include "ir/analysis/pointers.h"
#include "ir/analysis/uses.h"

bool glsl_is_member_used(const struct ir_builder *b, ir_id variable, bool is_arrayed,
                         uint32_t member)
{
    uint32_t index = 1 + is_arrayed;

    IR_FOR_EACH_USE(use, b->module, variable) {
        const struct ir_inst *inst = use->inst;

        if (!ir_only_describes(b->module, inst) &&
            (!ir_is_access_chain(inst) || inst->argument_count <= index ||
             ir_picked_member(b, inst->arguments[index]) == member))
            return true;
    }
    return false;
}

bool glsl_built_in_of(const struct ir_inst *annotation, struct glsl_built_in *built_in)
{
    bool is_member = annotation->op == IR_OP(MemberDecorate);
    const uint32_t *words = annotation->arguments;

    if ((!is_member && annotation->op != IR_OP(Decorate)) ||
        annotation->argument_count < 3u + is_member || words[1 + is_member] != SpvDecorationBuiltIn)
        return false;
    *built_in =
        (struct glsl_built_in){words[0], is_member ? words[1] : IR_WHOLE, words[2 + is_member]};
    return true;
}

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
