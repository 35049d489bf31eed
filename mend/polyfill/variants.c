#include "mend/polyfill/variants.h"

/* The most usual first. */
static const struct scalar {
    enum ir_scalar ir;
    enum polyfill_type type;
    enum wgsl_scalar wgsl;
} scalars[] = {
    {IR_F32, POLYFILL_F32, WGSL_F32},    {IR_I32, POLYFILL_I32, WGSL_I32},
    {IR_U32, POLYFILL_U32, WGSL_U32},    {IR_F16, POLYFILL_F16, WGSL_F16},
    {IR_BOOL, POLYFILL_BOOL, WGSL_BOOL}, {IR_I16, POLYFILL_I16, WGSL_I32},
    {IR_U16, POLYFILL_U16, WGSL_U32},    {IR_I8, POLYFILL_I8, WGSL_I32},
    {IR_U8, POLYFILL_U8, WGSL_U32},
};

static const struct scalar *find_scalar(enum ir_scalar scalar)
{
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        if (scalars[i].ir == scalar)
            return &scalars[i];
    }
    return NULL;
}

uint32_t polyfill_type_of(enum ir_scalar scalar)
{
    const struct scalar *found = find_scalar(scalar);
    return found ? found->type : 0;
}

const struct wgsl_type *polyfill_wgsl_type(enum ir_scalar scalar, uint32_t columns, uint32_t rows)
{
    const struct scalar *found = find_scalar(scalar);

    if (!found || !columns || columns > 4 || (columns > 1 && (rows < 2 || !ir_is_float(scalar))))
        return NULL;
    return wgsl_shaped_type(found->wgsl, columns, rows);
}

enum ir_scalar polyfill_ir_scalar(const struct wgsl_type *type)
{
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        if (scalars[i].wgsl == type->scalar)
            return scalars[i].ir;
    }
    return IR_OTHER;
}

bool polyfill_takes_as(const struct wgsl_type *wanted, const struct wgsl_type *given)
{
    if (!wanted || !given || !wgsl_is_shaped(wanted))
        return false;
    return given == wanted || (given->rows == wanted->rows && wgsl_is_integer(given->scalar) &&
                               wgsl_is_integer(wanted->scalar));
}

static enum ir_scalar with_signedness(enum ir_scalar scalar, bool is_signed)
{
    return ir_is_integer(scalar) ? ir_integer(ir_width(scalar), is_signed) : scalar;
}

enum ir_scalar polyfill_result_as_read(struct polyfill_form form, enum ir_scalar declared)
{
    bool may_be_signed = form.types & POLYFILL_SIGNED;
    bool may_be_unsigned = form.types & POLYFILL_UNSIGNED;

    return may_be_signed == may_be_unsigned ? declared : with_signedness(declared, may_be_signed);
}

enum ir_scalar polyfill_operand_as_read(struct polyfill_form form, uint32_t index,
                                        enum ir_scalar declared)
{
    switch (form.operands && index < strlen(form.operands) ? form.operands[index] : '?') {
    case 'P':
        return polyfill_operand_as_read(form, index - 1, declared);
    case 'T':
        return polyfill_result_as_read(form, declared);
    case 'J':
    case 'j':
        return with_signedness(declared, true);
    case 'U':
    case 'u':
    case 'k':
        return with_signedness(declared, false);
    default:
        return declared;
    }
}

/* Compilers declare OpSDiv's result with either signedness, so a rule may name either. */
uint32_t polyfill_selecting_types(struct polyfill_form form, struct polyfill_variant variant)
{
    bool by_operand = !polyfill_is_narrow(variant.result) && polyfill_is_narrow(variant.operand);
    enum ir_scalar scalar = by_operand ? variant.operand : variant.result;
    enum ir_scalar opposite = with_signedness(scalar, !ir_is_signed(scalar));
    enum ir_scalar opposite_as_read = by_operand ? polyfill_operand_as_read(form, 0, opposite)
                                                 : polyfill_result_as_read(form, opposite);

    return polyfill_type_of(scalar) | (opposite_as_read == scalar ? polyfill_type_of(opposite) : 0);
}

/* Whether the instruction's first operand can have this scalar. An integer's signedness matters
 * only if it is narrow. */
static bool can_go_together(struct polyfill_form form, enum ir_scalar result,
                            enum ir_scalar operand)
{
    bool is_integer =
        ir_is_integer(operand) && polyfill_operand_as_read(form, 0, operand) == operand;

    switch (form.operands ? form.operands[0] : 'T') {
    case '?':
        return true;
    case 'F':
        return ir_is_float(operand);
    case 'I':
    case 'J':
    case 'U':
    case 'j':
    case 'k':
        return is_integer;
    case 'B':
    case 'C':
        return operand == IR_BOOL;
    case 'W':
    case 'w':
        return operand == IR_U32;
    case '2':
    case '4':
        return operand == IR_F32;
    default:
        return operand == result;
    }
}

bool polyfill_has_shape(uint32_t shapes, struct polyfill_variant variant)
{
    if (variant.columns == 1)
        return shapes & POLYFILL_SCALAR << (variant.rows - 1);
    return shapes & (variant.rows == variant.columns ? POLYFILL_SQUARE : POLYFILL_OBLONG);
}

polyfill_variant_list polyfill_variants(struct job *job, const struct polyfill *polyfill)
{
    const size_t count = COUNT_OF(scalars);
    struct polyfill_form form = polyfill_form_of(polyfill);
    polyfill_variant_list list = {0};

    for (size_t i = 0; i < count * count * 4 * 4; i++) {
        const struct scalar *result = &scalars[i / 16 / count];
        struct polyfill_variant variant = {(uint8_t)result->ir, (uint8_t)(i / 4 % 4 + 1),
                                           (uint8_t)(i % 4 + 1),
                                           (uint8_t)scalars[i / 16 % count].ir};

        if (form.types & result->type && polyfill_has_shape(form.shapes, variant) &&
            polyfill_wgsl_type(variant.result, variant.columns, variant.rows) &&
            can_go_together(form, variant.result, variant.operand) &&
            polyfill->types & polyfill_selecting_types(form, variant))
            VECTOR_PUSH(job, &list, variant);
    }
    return list;
}

static uint8_t width_of(enum ir_scalar scalar)
{
    return (uint8_t)MAX(ir_width(scalar), 1);
}

struct wgsl_source polyfill_source(struct job *job, const struct polyfill *polyfill,
                                   struct polyfill_variant variant)
{
    struct place place = polyfill->place;

    return (struct wgsl_source){
        polyfill->file ? polyfill->file : job_format(job, "%s:%u: wgsl", place.file, place.line),
        polyfill->source,
        polyfill->source_size,
        polyfill_wgsl_type(variant.result, variant.columns, variant.rows),
        .result_width = width_of(variant.result),
        .operand_width = width_of(variant.operand),
    };
}
