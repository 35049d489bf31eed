/* Numbers as cases write them. */
#include "tests/passes/runner/case.h"

#include "base/float_bits.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

struct scalar scalar_named(const char *name)
{
    static const char *const names[] = {"%f16", "%f32", "%f64", "%i8",  "%i16", "%i32",
                                        "%i64", "%u8",  "%u16", "%u32", "%u64"};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (same(name, names[i]))
            return (struct scalar){name[1], (unsigned)strtoul(name + 2, NULL, 10)};
    }
    return same(name, "%bool") ? (struct scalar){'b', 32} : (struct scalar){0};
}

static uint64_t mask_of(struct scalar type)
{
    return UINT64_MAX >> (64 - type.width);
}

static int64_t sign_extend(struct scalar type, uint64_t bits)
{
    return (int64_t)(bits >> (type.width - 1) & 1 ? bits | ~mask_of(type) : bits);
}

bool number_parse(struct scalar type, const char *text, uint64_t *bits)
{
    bool is_hex = starts_with(text, "0x");
    char *end;

    if (type.kind == 'b') {
        *bits = same(text, "true");
        return *bits || same(text, "false");
    }
    if (type.kind == 'f' && !(is_hex && !strchr(text, 'p'))) {
        *bits = float_to_bits(strtod(text, &end), type.width);
        return end != text && !*end;
    }
    uint64_t value = strtoull(text, &end, strchr(text, 'x') ? 16 : 10);
    *bits = value & mask_of(type);
    bool fits = text[0] == '-' ? (uint64_t)sign_extend(type, *bits) == value : *bits == value;
    return end != text && !*end && fits;
}

static const char *float_text(struct job *job, struct scalar type, uint64_t bits)
{
    double value = float_from_bits(bits, type.width);

    if (isnan(value))
        return job_format(job, "0x%" PRIx64, bits);
    if (fabs(value) < 1e10 && value == trunc(value))
        return job_format(job, "%.0f", value);
    for (int digits = 1;; digits++) {
        const char *text = job_format(job, "%.*g", digits, value);
        if (float_to_bits(strtod(text, NULL), type.width) == bits)
            return text;
    }
}

const char *number_text(struct job *job, struct scalar type, uint64_t bits)
{
    enum { DECIMAL_LIMIT = 1024 };
    bits &= mask_of(type);
    int64_t value = sign_extend(type, bits);

    if (type.kind == 'b')
        return bits ? "true" : "false";
    if (type.kind == 'f')
        return float_text(job, type, bits);
    if (type.kind == 'i' && value < 0 && value >= -DECIMAL_LIMIT)
        return job_format(job, "%" PRId64, value);
    return bits <= DECIMAL_LIMIT ? job_format(job, "%" PRIu64, bits)
                                 : job_format(job, "0x%" PRIx64, bits);
}

/* A float's place among all floats of its width. */
static int64_t float_rank(struct scalar type, uint64_t bits)
{
    int64_t magnitude = (int64_t)(bits & mask_of(type) >> 1);
    return sign_extend(type, bits) < 0 ? -magnitude : magnitude;
}

static bool is_within(struct scalar type, uint64_t wanted, uint64_t bits, const char *tolerance)
{
    char *unit;
    double most = strtod(tolerance, &unit);

    if (type.kind != 'f')
        return fabs((double)sign_extend(type, (bits - wanted) & mask_of(type))) <= most;
    double value = float_from_bits(bits, type.width);
    if (!same(unit, "ulp"))
        return !*unit && fabs(value - float_from_bits(wanted, type.width)) <= most;
    int64_t a = float_rank(type, bits), b = float_rank(type, wanted);
    return !isnan(value) && (double)((uint64_t)MAX(a, b) - (uint64_t)MIN(a, b)) <= most;
}

bool number_matches(struct job *job, struct scalar type, const char *expected, uint64_t bits)
{
    size_t length = strcspn(expected, "|");
    char *choice = job_format(job, "%.*s", (int)length, expected);
    char *tolerance = strchr(choice, '~');
    uint64_t wanted;

    bits &= mask_of(type);
    if (expected[length] && number_matches(job, type, expected + length + 1, bits))
        return true;
    if (same(choice, "*"))
        return true;
    if (type.kind == 'f' && same(choice, "nan"))
        return isnan(float_from_bits(bits, type.width));
    if (tolerance)
        *tolerance++ = '\0';
    if (!number_parse(type, choice, &wanted))
        return false;
    return tolerance ? is_within(type, wanted, bits, tolerance) : bits == wanted;
}
