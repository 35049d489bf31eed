/* What a formula can name beside instructions. */
#ifndef PASSES_GENERIC_FORMULA_FUNCTIONS_H
#define PASSES_GENERIC_FORMULA_FUNCTIONS_H

#include "ir/builder/builder.h"

/* The instruction that a formula computes, in the formula's own types. */
struct formula_subject {
    struct ir_builder *b;
    const struct ir_inst *inst;
    ir_id x;
    enum ir_scalar result; /* IR_OTHER for a pair */
};

struct formula_function {
    const char *name;
    ir_id (*build)(const struct formula_subject *subject, const ir_id *arguments);
};

/* NULL if there is none. */
const struct formula_function *formula_function_named(const char *name);

bool formula_constant_named(const struct formula_subject *subject, const char *name,
                            double *number);

#endif
