/* Automatic conversions. Only abstract numbers have them, and those are always constants, so a
 * conversion replaces the expression's type and value. WGSL #conversion-rank. */
#include "wgsl/check/checker.h"

static const struct wgsl_constant *converted(struct wgsl_checker *checker,
                                             const struct wgsl_fold *fold,
                                             const struct wgsl_constant *value,
                                             const struct wgsl_type *type)
{
    if (wgsl_is_shaped(type))
        return wgsl_fold_conversion(fold, value, type);

    /* One constant may be used in many places, and may hold one part many times. */
    struct map *cache = &checker->conversions[type->scalar];
    struct wgsl_constant *result = map_get(cache, (uintptr_t)value).pointer;
    if (result)
        return result;
    result = wgsl_constant_new(checker->job, type);
    for (uint32_t i = 0; i < type->count; i++)
        result->parts[i].element =
            converted(checker, fold, value->parts[i].element, wgsl_part_type(type, i));
    return map_at(checker->job, cache, (uintptr_t)value)->pointer = result;
}

void wgsl_convert(struct wgsl_checker *checker, struct wgsl_expression *expression,
                  const struct wgsl_type *type)
{
    if (expression->type == type)
        return;
    struct wgsl_fold fold = wgsl_fold_of(checker, expression, type->scalar);

    expression->type = type;
    expression->value = expression->value && !checker->is_unevaluated
                            ? converted(checker, &fold, expression->value, type)
                            : NULL;
}

const struct wgsl_type *wgsl_concretize(struct wgsl_checker *checker,
                                        struct wgsl_expression *expression)
{
    if (expression->type->flags & WGSL_HAS_ABSTRACT)
        wgsl_convert(checker, expression, wgsl_concrete_type(checker->types, expression->type));
    return expression->type;
}

const char *wgsl_conversion_hint(struct wgsl_checker *checker,
                                 const struct wgsl_expression *expression,
                                 const struct wgsl_type *type)
{
    const struct wgsl_type *actual = expression->type;

    if (wgsl_is_shaped(type) && actual->columns == type->columns && actual->rows == type->rows)
        return job_format(checker->job, "; WGSL does not convert it implicitly, so write %s(...)",
                          wgsl_type_text(checker, type));
    if (type->kind == WGSL_TYPE_VECTOR && wgsl_converts(actual, type->element))
        return job_format(checker->job, "; WGSL does not repeat a scalar here, so write %s(...)",
                          wgsl_type_text(checker, type));
    if (type == wgsl_scalar_type(WGSL_BOOL) && actual->kind == WGSL_TYPE_VECTOR &&
        actual->element == type)
        return "; vectors are compared by component, so write all(...) or any(...)";
    if (type->kind == WGSL_TYPE_POINTER && expression->space && type->element == actual)
        return "; write '&' before it to take its address";
    return "";
}

void wgsl_report_mismatch(struct wgsl_checker *checker, const struct wgsl_expression *expression,
                          const struct wgsl_type *type, const char *what)
{
    wgsl_report(checker->reporter, WGSL_ERROR, expression->span, "%s must be '%s', but is '%s'%s",
                what, wgsl_type_text(checker, type), wgsl_type_text(checker, expression->type),
                wgsl_conversion_hint(checker, expression, type));
}

void wgsl_check_as(struct wgsl_checker *checker, struct wgsl_expression *expression,
                   const struct wgsl_type *type, const char *what)
{
    if (wgsl_check_value(checker, expression) == type)
        return;
    if (!wgsl_converts(expression->type, type)) {
        wgsl_report_mismatch(checker, expression, type, what);
        wgsl_stop(checker->reporter);
    }
    wgsl_convert(checker, expression, type);
}

void wgsl_unify_integers(struct wgsl_checker *checker, struct wgsl_expression *const *expressions,
                         uint32_t count, const char *what)
{
    unsigned scalars = WGSL_CONCRETE_INTS;

    for (uint32_t i = 0; i < count; i++) {
        const struct wgsl_type *type = expressions[i]->type;

        scalars &= type->kind == WGSL_TYPE_SCALAR ? wgsl_conversions(type->scalar) : 0;
        if (!scalars)
            wgsl_fail(checker->reporter, expressions[i]->span, "%s must be %s, but this is '%s'",
                      what, count == 1 ? "i32 or u32" : "all i32 or all u32",
                      wgsl_type_text(checker, type));
    }
    for (uint32_t i = 0; i < count; i++)
        wgsl_convert_scalars(checker, expressions[i], wgsl_best_scalar(scalars));
}
