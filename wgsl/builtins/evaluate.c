/* Applying a row to operands that are known. */
#include "wgsl/builtins/rows.h"

enum { MOST_ARGUMENTS = 4 }; /* of a const-function */

const struct wgsl_constant *wgsl_fold_overload(const struct wgsl_fold *fold)
{
    const struct wgsl_expression *call = fold->expression;
    const struct wgsl_overload *row = call->overload;
    struct wgsl_constant *result = wgsl_constant_new(fold->reporter->job, call->type);

    if (row->whole) {
        row->whole(fold, result->parts);
        return result;
    }
    for (int i = 0; i < call->type->columns * call->type->rows; i++) {
        union wgsl_part arguments[MOST_ARGUMENTS] = {{0}};

        for (unsigned k = 0; k < call->count; k++) {
            bool is_repeated = wgsl_operand_type(fold, k)->kind == WGSL_TYPE_SCALAR;
            arguments[k] = wgsl_operand_parts(fold, k)[is_repeated ? 0 : i];
        }
        result->parts[i] =
            row->each ? row->each(fold, arguments) : wgsl_real(fold, row->math(arguments[0].real));
    }
    return result;
}

void wgsl_check_range(const struct wgsl_fold *fold, unsigned operand, const char *what, int64_t low,
                      int64_t high)
{
    const struct wgsl_constant *value = wgsl_known(fold, operand);

    for (unsigned i = 0; value && i < value->type->rows; i++) {
        int64_t number = value->parts[i].integer;

        if (number < low || number > high)
            wgsl_fail(fold->reporter, fold->expression->operands[operand]->span,
                      "%s must be at %s %lld, but is %lld", what, number < low ? "least" : "most",
                      (long long)(number < low ? low : high), (long long)number);
    }
}

void wgsl_check_const_range(const struct wgsl_fold *fold, unsigned operand, const char *what,
                            int64_t low, int64_t high)
{
    const struct wgsl_expression *argument = fold->expression->operands[operand];

    if (argument->phase != WGSL_PHASE_CONST)
        wgsl_fail(fold->reporter, argument->span, "%s must be a const-expression", what);
    wgsl_check_range(fold, operand, what, low, high);
}
