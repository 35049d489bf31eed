/* A polyfill is compiled once for each variant of its instruction. */
#ifndef MEND_POLYFILL_VARIANTS_H
#define MEND_POLYFILL_VARIANTS_H

#include "mend/polyfill/instructions.h"
#include "wgsl/polyfill.h"

/* The scalars have the instruction's signedness, where it has one. It has no padding. */
struct polyfill_variant {
    uint8_t result, columns, rows;
    uint8_t operand; /* the first one's scalar */
};

typedef VECTOR(struct polyfill_variant) polyfill_variant_list;

/* The scalar as an enum polyfill_type; 0 if it is none. */
uint32_t polyfill_type_of(enum ir_scalar scalar);

/* The type that stands for scalars of this kind in WGSL, or NULL. */
const struct wgsl_type *polyfill_wgsl_type(enum ir_scalar scalar, uint32_t columns, uint32_t rows);

/* The reverse: the 32-bit scalar, or f16, or bool. */
enum ir_scalar polyfill_ir_scalar(const struct wgsl_type *type);

static inline bool polyfill_is_narrow(enum ir_scalar scalar)
{
    return ir_is_integer(scalar) && ir_width(scalar) < 32;
}

/* Whether a call passes a value of one type for the other: they differ at most in signedness. */
bool polyfill_takes_as(const struct wgsl_type *wanted, const struct wgsl_type *given);

/* The result's scalar, or an operand's, as the instruction reads it. */
enum ir_scalar polyfill_result_as_read(struct polyfill_form form, enum ir_scalar declared);
enum ir_scalar polyfill_operand_as_read(struct polyfill_form form, uint32_t index,
                                        enum ir_scalar declared);

/* What `types` must name for the variant, as enum polyfill_type: any one of these. */
uint32_t polyfill_selecting_types(struct polyfill_form form, struct polyfill_variant variant);

/* `shapes` are enum polyfill_shape. */
bool polyfill_has_shape(uint32_t shapes, struct polyfill_variant variant);

/* All that the instruction has and `types` selects, the most usual first. */
polyfill_variant_list polyfill_variants(struct job *job, const struct polyfill *polyfill);

struct wgsl_source polyfill_source(struct job *job, const struct polyfill *polyfill,
                                   struct polyfill_variant variant);

#endif
