/* The ways to compute an instruction without that instruction. */
#ifndef PASSES_GENERIC_FORMS_H
#define PASSES_GENERIC_FORMS_H

#include "passes/pass.h"

enum form_flag {
    FORM_ROUNDS = 1 << 0, /* its last bits may differ from the instruction's */
    FORM_WIDENS = 1 << 1, /* a formula takes 16-bit floats as 32-bit ones, as do those that round */
    FORM_NO_F64 = 1 << 2, /* a formula is not for doubles */
    FORM_ONLY_64 = 1 << 3, /* a formula is only for a first operand of 64 bits */
    FORM_FLUSHES = 1 << 4, /* a formula is not for entry points that preserve denormals */
};

struct form {
    ir_op op;
    uint8_t flags;

    /* One of the three. A rewrite builds straight code, and returns a value or PASS_KEEP. */
    const char *formula;     /* see passes/generic/formula.h */
    const struct pass *pass; /* whose rewrite serves */
    ir_id (*rewrite)(struct pass_context *pass, const struct ir_inst *inst);
};

/* An instruction's forms stand together, the preferred one first, and the most basic instructions
 * come first. An op of 0 ends the table. */
extern const struct form pass_forms[];

/* --- vector_forms.c --- */

ir_id form_of_extract(struct pass_context *pass, const struct ir_inst *extract);
ir_id form_of_construct(struct pass_context *pass, const struct ir_inst *construct);
ir_id form_of_insert(struct pass_context *pass, const struct ir_inst *insert);
ir_id form_of_shuffle(struct pass_context *pass, const struct ir_inst *shuffle);
ir_id form_of_dynamic_extract(struct pass_context *pass, const struct ir_inst *extract);
ir_id form_of_dynamic_insert(struct pass_context *pass, const struct ir_inst *insert);
ir_id form_of_select(struct pass_context *pass, const struct ir_inst *select);

/* --- matrix_forms.c --- */

ir_id form_of_transpose(struct pass_context *pass, const struct ir_inst *transpose);
ir_id form_of_matrix_product(struct pass_context *pass, const struct ir_inst *product);
ir_id form_of_determinant(struct pass_context *pass, const struct ir_inst *determinant);
ir_id form_of_inverse(struct pass_context *pass, const struct ir_inst *inverse);

/* --- bit_forms.c --- */

ir_id form_of_bitcast(struct pass_context *pass, const struct ir_inst *bitcast);
ir_id form_of_bit_reverse(struct pass_context *pass, const struct ir_inst *reverse);
ir_id form_of_half_conversion(struct pass_context *pass, const struct ir_inst *convert);
ir_id form_of_integer_dot(struct pass_context *pass, const struct ir_inst *dot);

/* --- sampling_forms.c --- */

ir_id form_of_derivative(struct pass_context *pass, const struct ir_inst *derivative);
ir_id form_of_projection(struct pass_context *pass, const struct ir_inst *sample);

#endif
