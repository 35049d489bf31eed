/* Arithmetic before the shader runs. Each step rounds to its type, and a result that the type
 * cannot hold is an error in the source. */
#ifndef WGSL_CONSTANTS_FOLD_H
#define WGSL_CONSTANTS_FOLD_H

#include "wgsl/tree.h"

struct wgsl_fold {
    struct wgsl_reporter *reporter;
    const struct wgsl_expression *expression; /* which already has its type */
    enum wgsl_scalar scalar;                  /* what the arithmetic is done in */
    bool is_unevaluated;                      /* a constant `&&` or `||` jumps over it */
};

/* An operand's value if the language counts it as known by now, or NULL. */
static inline const struct wgsl_constant *wgsl_known(const struct wgsl_fold *fold, unsigned operand)
{
    const struct wgsl_expression *expression = fold->expression->operands[operand];
    return fold->is_unevaluated || expression->phase == WGSL_PHASE_RUNTIME ? NULL
                                                                           : expression->value;
}

static inline const union wgsl_part *wgsl_operand_parts(const struct wgsl_fold *fold,
                                                        unsigned operand)
{
    return fold->expression->operands[operand]->value->parts;
}

static inline const struct wgsl_type *wgsl_operand_type(const struct wgsl_fold *fold,
                                                        unsigned operand)
{
    return fold->expression->operands[operand]->type;
}

/* Fails because the result does not fit `scalar`. */
_Noreturn void wgsl_fail_range(const struct wgsl_fold *fold, enum wgsl_scalar scalar);

/* The number nearest to an exact result. */
union wgsl_part wgsl_real(const struct wgsl_fold *fold, double exact);

/* The low 32 bits, as the fold's concrete integer type. */
union wgsl_part wgsl_wrapped(const struct wgsl_fold *fold, uint64_t bits);

union wgsl_part wgsl_add(const struct wgsl_fold *fold, union wgsl_part a, union wgsl_part b);
union wgsl_part wgsl_subtract(const struct wgsl_fold *fold, union wgsl_part a, union wgsl_part b);
union wgsl_part wgsl_multiply(const struct wgsl_fold *fold, union wgsl_part a, union wgsl_part b);
bool wgsl_less(const struct wgsl_fold *fold, union wgsl_part a, union wgsl_part b);

/* The sum of `count` products. `a` advances by `a_step` and `b` by one. */
union wgsl_part wgsl_dot(const struct wgsl_fold *fold, const union wgsl_part *a, unsigned a_step,
                         const union wgsl_part *b, unsigned count);

/* A scalar, vector or matrix as one of the same shape, the way a value constructor converts. */
const struct wgsl_constant *wgsl_fold_conversion(const struct wgsl_fold *fold,
                                                 const struct wgsl_constant *value,
                                                 const struct wgsl_type *type);

/* These two give the value of the fold's expression, whose operands all have values. */
const struct wgsl_constant *wgsl_fold_construction(const struct wgsl_fold *fold);
const struct wgsl_constant *wgsl_fold_bitcast(const struct wgsl_fold *fold);

#endif
