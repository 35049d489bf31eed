/* Builds code from a formula such as "t = x * y; t < 0 ? -t : Sqrt(t)".
 *
 * A formula is some assignments to letters and then an expression, with C's operators and their
 * precedence. The letters x, y, z and w start as the instruction's operands. Integers are unsigned,
 * comparisons of floats are ordered, and &, |, ^ and ~ also serve booleans. A function with a
 * capital is the instruction of that name, of the core or of GLSL.std.450; a conversion gives the
 * result's scalar. The other functions and the named constants are in formula_functions.c.
 *
 * A scalar beside a vector is repeated. A number has the type of the operand beside it, or else
 * that of x, and one in hexadecimal is cut to that type's width. */
#ifndef PASSES_GENERIC_FORMULA_H
#define PASSES_GENERIC_FORMULA_H

#include "passes/generic/forms.h"

/* The instructions' names that have been looked up. It starts as all zeros. */
struct formula_names {
    struct map ops;
};

/* The value of the form's formula, whose type may differ from the instruction's in signedness.
 * PASS_KEEP unless the operands are scalars and vectors that the form's flags allow. */
ir_id formula_build(struct ir_builder *b, struct formula_names *names, const struct ir_inst *inst,
                    const struct form *form);

#endif
