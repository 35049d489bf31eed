/* Value constructors and bitcast. Their overloads follow from the type, so they are not rows.
 * WGSL #constructor-builtin-function. */
#include "wgsl/check/checker.h"

static _Noreturn void fail_shaped(struct wgsl_checker *checker, const struct wgsl_expression *call,
                                  struct wgsl_shape shape)
{
    struct wgsl_reporter *reporter = checker->reporter;
    bool is_inferred = shape.scalar == WGSL_NO_SCALAR;
    const char *name = is_inferred ? call->callee->name->text : wgsl_type_text(checker, call->type);
    const char *scalar =
        is_inferred ? "S" : wgsl_type_text(checker, wgsl_scalar_type(shape.scalar));

    wgsl_report(reporter, WGSL_ERROR, call->span, "no constructor of '%s' takes %s", name,
                wgsl_operand_types_text(checker, call));
    wgsl_remark(reporter, "the candidates are:");
    if (!is_inferred || shape.columns == 1)
        wgsl_remark(reporter, "    %s()", name);
    if (shape.rows == 1) {
        wgsl_remark(reporter, "    %s(any scalar)", name);
    } else if (shape.columns == 1) {
        wgsl_remark(reporter, "    %s(%s)", name, scalar);
        wgsl_remark(reporter, "    %s(any vec%u)", name, shape.rows);
        wgsl_remark(reporter, "    %s(scalars and vectors of %s, with %u components in all)", name,
                    scalar, shape.rows);
    } else {
        wgsl_remark(reporter, "    %s(any mat%ux%u)", name, shape.columns, shape.rows);
        wgsl_remark(reporter, "    %s(%u times vec%u<%s>)", name, shape.columns, shape.rows,
                    scalar);
        wgsl_remark(reporter, "    %s(%u times %s)", name, shape.columns * shape.rows, scalar);
    }
    wgsl_stop(reporter);
}

static bool is_conversion(const struct wgsl_expression *call, struct wgsl_shape shape)
{
    return call->count == 1 && call->operands[0]->type->columns == shape.columns &&
           call->operands[0]->type->rows == shape.rows;
}

static bool fills_shape(const struct wgsl_expression *call, struct wgsl_shape shape)
{
    unsigned total = 0, matrix_rows = call->count == shape.columns ? shape.rows : 1;

    if (!call->count)
        return shape.scalar != WGSL_NO_SCALAR || shape.columns == 1;
    for (unsigned i = 0; i < call->count; i++) {
        const struct wgsl_type *part = call->operands[i]->type;

        if (part->columns != 1 || (shape.columns > 1 && part->rows != matrix_rows))
            return false;
        total += part->rows;
    }
    return total == shape.columns * shape.rows || (total == 1 && shape.columns == 1);
}

/* For arguments that fill the shape, of which this one has none of the scalars. */
static _Noreturn void fail_scalar(struct wgsl_checker *checker, const struct wgsl_expression *call,
                                  unsigned index, unsigned scalars)
{
    const struct wgsl_type *actual = call->operands[index]->type;
    enum wgsl_scalar scalar = wgsl_best_scalar(scalars & ~(unsigned)WGSL_ABSTRACTS);

    wgsl_report_mismatch(
        checker, call->operands[index], wgsl_shaped_type(scalar, actual->columns, actual->rows),
        job_format(checker->job, "argument %u of '%s'", index + 1, call->callee->name->text));
    wgsl_stop(checker->reporter);
}

/* Without a scalar, the shape takes the best one that all arguments convert to. */
static void construct_shaped(struct wgsl_checker *checker, struct wgsl_expression *call,
                             struct wgsl_shape shape)
{
    bool is_inferred = shape.scalar == WGSL_NO_SCALAR, converts = is_conversion(call, shape);
    unsigned scalars = !is_inferred        ? 1 << shape.scalar
                       : shape.columns > 1 ? WGSL_FLOATS
                                           : WGSL_SCALARS;

    if (!converts && !fills_shape(call, shape))
        fail_shaped(checker, call, shape);
    for (unsigned i = 0; i < call->count && (is_inferred || !converts); i++) {
        unsigned conversions = wgsl_conversions(call->operands[i]->type->scalar);

        if (!(scalars & conversions))
            fail_scalar(checker, call, i, scalars);
        scalars &= conversions;
    }

    enum wgsl_scalar scalar = wgsl_best_scalar(scalars);
    call->type = wgsl_shaped_type(scalar, shape.columns, shape.rows);
    call->kind = converts ? WGSL_EXPRESSION_CONVERT : WGSL_EXPRESSION_CONSTRUCT;
    for (unsigned i = 0; i < call->count && !converts; i++)
        wgsl_convert_scalars(checker, call->operands[i], scalar);
}

static const struct wgsl_type *infer_array(struct wgsl_checker *checker,
                                           const struct wgsl_expression *call)
{
    if (!call->count)
        wgsl_fail(checker->reporter, call->span, "'array' needs elements, or a type and a count");
    const struct wgsl_type *element = call->operands[0]->type;

    for (unsigned i = 1; i < call->count; i++) {
        if (wgsl_converts(element, call->operands[i]->type))
            element = call->operands[i]->type;
    }
    if (!wgsl_is_constructible(element))
        wgsl_fail(checker->reporter, call->span, "an array cannot be made of '%s'",
                  wgsl_type_text(checker, element));
    return wgsl_check_composite(
        checker, wgsl_array_type(checker->types, element, (struct wgsl_extent){call->count}),
        call->span);
}

static void construct_composite(struct wgsl_checker *checker, struct wgsl_expression *call)
{
    const struct wgsl_type *type = call->type;

    if (!wgsl_is_constructible(type))
        wgsl_fail(checker->reporter, call->span, "'%s' cannot be constructed",
                  wgsl_type_text(checker, type));
    if (call->count && call->count != type->count)
        wgsl_fail(
            checker->reporter, call->span, "'%s' takes %u argument%s or none, but is given %u",
            wgsl_type_text(checker, type), type->count, type->count == 1 ? "" : "s", call->count);
    if (call->phase != WGSL_PHASE_RUNTIME && type->size > WGSL_MAX_VALUE_SIZE)
        wgsl_fail_limit(checker->reporter, call->span, "this constant's size in bytes",
                        WGSL_MAX_VALUE_SIZE);

    call->kind = WGSL_EXPRESSION_CONSTRUCT;
    for (unsigned i = 0; i < call->count; i++) {
        const struct wgsl_type *part = wgsl_part_type(type, i);

        if (!wgsl_converts(call->operands[i]->type, part)) {
            wgsl_report_mismatch(checker, call->operands[i], part,
                                 job_format(checker->job, "argument %u of '%s'", i + 1,
                                            wgsl_type_text(checker, type)));
            if (type->members)
                wgsl_note(checker->reporter, type->members[i].span, "the member is declared here");
            wgsl_stop(checker->reporter);
        }
        wgsl_convert(checker, call->operands[i], part);
    }
}

void wgsl_check_constructor(struct wgsl_checker *checker, struct wgsl_expression *call)
{
    struct wgsl_expression *callee = call->callee;
    uint32_t bare_word = callee->name->global || callee->count ? WGSL_WORD_NONE : callee->name->id;

    if (WGSL_WORD_IS(SHAPE, bare_word) && wgsl_shape_of(bare_word).scalar == WGSL_NO_SCALAR) {
        construct_shaped(checker, call, wgsl_shape_of(bare_word));
    } else {
        const struct wgsl_type *type = bare_word == WGSL_WORD_array
                                           ? infer_array(checker, call)
                                           : wgsl_check_type(checker, callee);
        call->type = type;
        if (wgsl_is_shaped(type))
            construct_shaped(checker, call,
                             (struct wgsl_shape){type->columns, type->rows, type->scalar});
        else
            construct_composite(checker, call);
    }
    if (!wgsl_can_fold(checker, call))
        return;

    struct wgsl_fold fold = wgsl_fold_of(checker, call, call->type->scalar);
    call->value = call->kind == WGSL_EXPRESSION_CONVERT
                      ? wgsl_fold_conversion(&fold, call->operands[0]->value, call->type)
                      : wgsl_fold_construction(&fold);
}

static bool can_bitcast(const struct wgsl_type *type)
{
    return type->kind <= WGSL_TYPE_VECTOR && type->scalar != WGSL_BOOL;
}

static bool has_negative(const struct wgsl_constant *value)
{
    for (unsigned i = 0; value && i < value->type->rows; i++) {
        if (value->parts[i].integer < 0)
            return true;
    }
    return false;
}

/* Whether the argument can be made to have the result's size. */
static bool convert_for_bitcast(struct wgsl_checker *checker, struct wgsl_expression *argument,
                                const struct wgsl_type *to)
{
    const struct wgsl_type *from = argument->type;

    if (!can_bitcast(from) || !can_bitcast(to))
        return false;
    /* The specification refuses bitcast<u32>(-1), but shaders rely on Tint, which takes an i32. */
    bool is_unsigned = from->scalar == WGSL_ABSTRACT_INT && to->scalar == WGSL_U32 &&
                       !has_negative(argument->value);
    /* Abstract numbers are sized as 32 bits, and become f16 only where those do not fit. */
    if ((is_unsigned || from->size != to->size) && wgsl_converts(from, to))
        wgsl_convert(checker, argument, to);
    else if (from->size == 2 * to->size)
        wgsl_convert_scalars(checker, argument, WGSL_F16);
    return wgsl_concretize(checker, argument)->size == to->size;
}

/* WGSL #bitcast-builtin. */
void wgsl_check_bitcast(struct wgsl_checker *checker, struct wgsl_expression *call)
{
    wgsl_check_template_count(checker, call->callee, 1, 1);
    call->type = wgsl_check_type(checker, call->callee->operands[0]);
    call->kind = WGSL_EXPRESSION_BITCAST;

    if (call->count != 1 || !convert_for_bitcast(checker, call->operands[0], call->type))
        wgsl_fail(checker->reporter, call->span,
                  "'bitcast<%s>' cannot take %s: it needs numbers or vectors of one size",
                  wgsl_type_text(checker, call->type), wgsl_operand_types_text(checker, call));
    if (wgsl_can_fold(checker, call)) {
        struct wgsl_fold fold = wgsl_fold_of(checker, call, call->type->scalar);
        call->value = wgsl_fold_bitcast(&fold);
    }
}
