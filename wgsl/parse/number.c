/* Numeric literals, read without regard to the process's locale. WGSL #numeric-literals. */
#include "wgsl/parse/lexer.h"

#include "wgsl/hints.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    KEPT_DIGITS = 40,         /* WGSL asks for 20 */
    HUGE_EXPONENT = 1 << 27,  /* out of range even after a source full of zeros */
    EXACT_POWERS_OF_TEN = 23, /* those that a double holds */
};

struct literal {
    const char *digits, *digits_end; /* perhaps with a point among them */
    unsigned base;
    uint64_t significand; /* the leading digits, as many as fit */
    int32_t scale;        /* the power of the base that goes with the significand */
    int32_t exponent;     /* as written */
    bool is_inexact;      /* the significand lacks a digit that is not zero */
    bool has_point, has_exponent;
};

static unsigned digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    char lower = text_lower(c);
    return lower >= 'a' && lower <= 'z' ? (unsigned)(lower - 'a' + 10) : 36;
}

static const char *scan_digits(struct literal *literal, const char *at)
{
    uint64_t room = literal->base == 10 ? (UINT64_MAX - 9) / 10 : UINT64_MAX / 16;

    for (unsigned digit; (digit = digit_value(*at)) < literal->base; at++) {
        if (literal->significand <= room) {
            literal->significand = literal->significand * literal->base + digit;
            literal->scale -= literal->has_point;
        } else {
            literal->is_inexact |= digit != 0;
            literal->scale += !literal->has_point;
        }
    }
    return at;
}

static const char *scan_exponent(struct literal *literal, const char *start)
{
    if (text_lower(*start) != (literal->base == 10 ? 'e' : 'p'))
        return start;
    const char *at = start + 1 + (start[1] == '+' || start[1] == '-');
    if (digit_value(*at) >= 10)
        return start;

    int32_t exponent = 0;
    for (; digit_value(*at) < 10; at++)
        exponent = MIN(exponent * 10 + (*at - '0'), HUGE_EXPONENT);
    literal->exponent = start[1] == '-' ? -exponent : exponent;
    literal->has_exponent = true;
    return at;
}

static const char *scan(struct literal *literal, const char *at)
{
    bool is_hexadecimal = at[0] == '0' && text_lower(at[1]) == 'x';

    *literal = (struct literal){.base = is_hexadecimal ? 16 : 10};
    literal->digits = is_hexadecimal ? at + 2 : at;
    at = scan_digits(literal, literal->digits);
    if (*at == '.') {
        literal->has_point = true;
        at = scan_digits(literal, at + 1);
    }
    literal->digits_end = at;
    return scan_exponent(literal, at);
}

/* Only the decimal point depends on the locale, so strtod() gets digits and an exponent. */
static double long_decimal_value(const struct literal *literal)
{
    char text[KEPT_DIGITS + 16] = "0";
    int length = 1, exponent = literal->exponent;
    bool in_fraction = false;

    for (const char *at = literal->digits; at < literal->digits_end; at++) {
        if (*at == '.') {
            in_fraction = true;
        } else if (length > KEPT_DIGITS) {
            exponent += !in_fraction;
        } else {
            text[length] = *at;
            length += length > 1 || *at != '0';
            exponent -= in_fraction;
        }
    }
    snprintf(text + length, sizeof text - (size_t)length, "e%d", exponent);
    return strtod(text, NULL);
}

static double decimal_value(const struct literal *literal)
{
    static const double powers[EXACT_POWERS_OF_TEN] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
    };
    int32_t exponent = literal->exponent + literal->scale;

    if (literal->significand >> 53 || abs(exponent) >= EXACT_POWERS_OF_TEN)
        return long_decimal_value(literal);
    /* Both operands are exact, so the one rounding is right. */
    double significand = (double)literal->significand;
    return exponent < 0 ? significand / powers[-exponent] : significand * powers[exponent];
}

/* False if it overflows, or if a hexadecimal literal with a suffix is not exact. */
static bool float_value(const struct literal *literal, enum wgsl_scalar scalar, double *result)
{
    if (literal->base == 10)
        return wgsl_fit_float(scalar, decimal_value(literal), result);

    int32_t exponent = literal->exponent + 4 * literal->scale;
    double significand = (double)(literal->significand | literal->is_inexact);
    if (!wgsl_fit_float(scalar, ldexp(significand, exponent), result))
        return false;
    if (scalar == WGSL_ABSTRACT_FLOAT)
        return true;
    double kept = ldexp(*result, -exponent);
    return !literal->is_inexact && kept == significand && kept < 0x1p64 &&
           (uint64_t)kept == literal->significand;
}

static bool integer_value(const struct literal *literal, enum wgsl_scalar scalar, int64_t *result)
{
    *result = (int64_t)MIN(literal->significand, INT64_MAX);
    return !literal->scale && literal->significand <= INT64_MAX &&
           wgsl_fit_integer(scalar, *result);
}

static enum wgsl_scalar scan_suffix(const struct literal *literal, const char **at)
{
    bool is_float = literal->has_point || literal->has_exponent;
    char suffix = **at;

    if ((suffix == 'f' || suffix == 'h') && (literal->base == 10 || literal->has_exponent)) {
        ++*at;
        return suffix == 'f' ? WGSL_F32 : WGSL_F16;
    }
    if ((suffix == 'i' || suffix == 'u') && !is_float) {
        ++*at;
        return suffix == 'i' ? WGSL_I32 : WGSL_U32;
    }
    return is_float ? WGSL_ABSTRACT_FLOAT : WGSL_ABSTRACT_INT;
}

static const char *malformed(const char *suffix, size_t length)
{
    static const char *const wide[] = {"li", "lu", "lf"};

    for (size_t i = 0; i < COUNT_OF(wide); i++) {
        if (length == 2 && !strncmp(suffix, wide[i], 2))
            return "a 64-bit literal is " WGSL_OF_WGPU;
    }
    return "this is not a number as WGSL writes them; the suffixes are 'i', 'u', 'f' and 'h'";
}

const char *wgsl_lex_number(struct wgsl_lexer *lexer, const char *start, struct wgsl_token *token)
{
    struct wgsl_reporter *reporter = lexer->reporter;
    struct literal literal;
    const char *suffix = scan(&literal, start), *end = suffix, *problem = NULL;
    enum wgsl_scalar scalar = scan_suffix(&literal, &end);
    ptrdiff_t digit_count = literal.digits_end - literal.digits - literal.has_point;
    bool is_malformed = !digit_count;

    for (; digit_value(*end) < 36 || *end == '_'; end++)
        is_malformed = true;
    if (is_malformed)
        problem = malformed(suffix, (size_t)(end - suffix));
    else if (literal.base == 10 && *start == '0' && digit_count > 1 && !literal.has_point &&
             !literal.has_exponent)
        problem = "a whole number cannot start with 0";

    struct wgsl_constant *number = wgsl_constant_new(reporter->job, wgsl_scalar_type(scalar));
    if (!problem &&
        (wgsl_is_float(scalar) ? float_value(&literal, scalar, &number->parts[0].real)
                               : integer_value(&literal, scalar, &number->parts[0].integer))) {
        token->kind = WGSL_TOKEN_NUMBER;
        token->number = number;
        return end;
    }

    struct wgsl_span span = {token->span.start, (uint32_t)(end - lexer->text)};
    if (lexer->explains && problem)
        wgsl_fail(reporter, span, "%s", problem);
    if (lexer->explains)
        wgsl_fail(reporter, span, "this number cannot be represented%s as '%s'",
                  wgsl_is_float(scalar) && literal.base == 16 ? " exactly" : "",
                  wgsl_type_name(reporter->job, number->type));
    token->kind = WGSL_TOKEN_INVALID;
    return end;
}
