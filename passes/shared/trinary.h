/* The instructions on floats of SPV_AMD_shader_trinary_minmax. */
#ifndef PASSES_SHARED_TRINARY_H
#define PASSES_SHARED_TRINARY_H

#include "ir/builder/builder.h"

/* By their numbers in the set. The three operands follow the set and the number. */
enum pass_trinary { PASS_NO_TRINARY, PASS_FMIN3 = 1, PASS_FMAX3 = 4, PASS_FMID3 = 7 };

static inline enum pass_trinary pass_trinary_of(const struct ir_builder *b,
                                                const struct ir_inst *inst)
{
    if (inst->op != IR_OP(ExtInst))
        return PASS_NO_TRINARY;
    const struct ir_inst *set = ir_def(b->module, inst->arguments[0]);
    uint32_t number = inst->arguments[1];

    if ((number != PASS_FMIN3 && number != PASS_FMAX3 && number != PASS_FMID3) ||
        set->op != IR_OP(ExtInstImport) ||
        strcmp(ir_string(b->module, set, 0), "SPV_AMD_shader_trinary_minmax") != 0)
        return PASS_NO_TRINARY;
    return (enum pass_trinary)number;
}

#endif
