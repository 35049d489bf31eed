/* The rules for operands' types, from SPIR-V 3.3, "Instructions", and from GLSL.std.450. */
#include "cli/commands/check/polyfill_fit.h"

#include "ir/grammar/grammar.h"
#include "mend/polyfill/image_signature.h"

/* For a letter of struct polyfill_form. */
static bool fits_letter(char letter, const struct wgsl_type *type, const struct wgsl_type *previous,
                        const struct wgsl_type *result)
{
    bool is_integer = wgsl_is_integer(type->scalar), is_float = wgsl_is_float(type->scalar);
    bool is_like =
        polyfill_takes_as(wgsl_scalar_type(type->scalar), wgsl_scalar_type(result->scalar));

    if (letter == 'T' || letter == 'P')
        return polyfill_takes_as(type, letter == 'T' ? result : previous);
    if (letter == 'M')
        return is_like;
    if (type->columns > 1)
        return false;
    switch (letter) {
    case 'S':
        return is_like && type->rows == 1;
    case 'V':
        return is_like && type->rows > 1;
    case 'A':
        return is_like;
    case 'F':
        return is_float && type->rows == result->rows;
    case 'I':
    case 'J':
    case 'U':
        return is_integer && type->rows == result->rows;
    case 'C':
        return type->scalar == WGSL_BOOL && (type->rows == 1 || type->rows == result->rows);
    case 'B':
        return type->scalar == WGSL_BOOL && type->rows > 1;
    case 'j':
    case 'k':
        return is_integer;
    case 'f':
        return is_float && type->rows == 1;
    case 'u':
    case 'w':
    case 'W':
        return is_integer && type->rows == (letter == 'W' ? 4 : 1);
    case '2':
    case '4':
        return type->scalar == WGSL_F32 && type->rows == letter - '0';
    default:
        return true;
    }
}

static bool is_matrix(const struct wgsl_type *type, unsigned columns, unsigned rows)
{
    return type->columns == columns && type->rows == rows && rows > 1;
}

static bool adds_up(const struct wgsl_type *const *parts, uint32_t count,
                    const struct wgsl_type *result)
{
    uint32_t numbers = 0;

    for (uint32_t i = 0; i < count; i++) {
        if (result->columns > 1 && parts[i]->rows != result->rows)
            return false;
        numbers += parts[i]->rows;
    }
    return numbers == (uint32_t)result->columns * result->rows;
}

/* What the letters cannot say. */
static bool fits_together(ir_op op, struct polyfill_variant variant,
                          const struct wgsl_type *const *operands, uint32_t count,
                          const struct wgsl_type *result)
{
    const struct wgsl_type *x = operands[0], *y = operands[count - 1];

    switch (op) {
    case IR_OP(CompositeConstruct):
        return adds_up(operands, count, result);
    case IR_OP(Bitcast):
        return ir_width(variant.operand) * x->rows == ir_width(variant.result) * result->rows;
    case IR_OP(UConvert):
    case IR_OP(SConvert):
    case IR_OP(FConvert):
        return ir_width(variant.operand) != ir_width(variant.result);
    case IR_OP(Transpose):
        return is_matrix(x, result->rows, result->columns);
    case IR_OP(VectorTimesMatrix):
        return x->columns == 1 && is_matrix(y, result->rows, x->rows);
    case IR_OP(MatrixTimesVector):
        return y->columns == 1 && y->rows > 1 && is_matrix(x, y->rows, result->rows);
    case IR_OP(MatrixTimesMatrix):
        return is_matrix(x, y->rows, result->rows) && is_matrix(y, result->columns, x->columns);
    case IR_OP(OuterProduct):
        return is_matrix(x, 1, result->rows) && is_matrix(y, 1, result->columns);
    case IR_GLSL(Determinant):
        return is_matrix(x, x->rows, x->rows);
    case IR_OP(GroupNonUniformBallot):
        return x->rows == 1;
    default:
        return true;
    }
}

bool polyfill_fits_count(const struct polyfill *polyfill, uint32_t count)
{
    const char *letters = polyfill_form_of(polyfill).operands;
    ir_op op = polyfill->op;

    if (!letters)
        return count >= ir_shapes[op].least_arguments;
    if (polyfill->input || op == IR_OP(CompositeConstruct))
        return count <= strlen(letters);
    count -= polyfill_takes_scope(op, count);
    return polyfill_is_for_images(op) || count == strlen(letters) ||
           (op == IR_OP(GroupNonUniformRotateKHR) && count == 2);
}

bool polyfill_can_fit(const struct polyfill *polyfill, struct polyfill_variant variant,
                      const struct wgsl_signature *signature)
{
    const struct wgsl_type *result =
        polyfill_wgsl_type(variant.result, variant.columns, variant.rows);
    const char *letters = polyfill_form_of(polyfill).operands;
    uint32_t first = polyfill_takes_scope(polyfill->op, signature->operand_count);
    uint32_t count = signature->operand_count - first;
    const struct wgsl_type *const *operands = signature->operands + first;

    if (polyfill_is_for_images(polyfill->op))
        return image_signature_can_match(polyfill->op, variant, signature);
    if (!polyfill_takes_as(signature->result, result) ||
        !polyfill_fits_count(polyfill, signature->operand_count) ||
        (first && !polyfill_takes_as(signature->operands[0], wgsl_scalar_type(WGSL_U32))))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!wgsl_is_shaped(operands[i]) ||
            (letters && !fits_letter(letters[i], operands[i], i ? operands[i - 1] : NULL, result)))
            return false;
    }
    if (!letters)
        return true;
    if (!count)
        return polyfill->op != IR_OP(CompositeConstruct);
    return polyfill_takes_as(wgsl_scalar_type(operands[0]->scalar),
                             polyfill_wgsl_type(variant.operand, 1, 1)) &&
           fits_together(polyfill->op, variant, operands, count, result);
}
