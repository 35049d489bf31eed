/* One component of a value, as the set of all that the specifications allow it to be. */
#ifndef AUDIT_REFERENCE_VALUES_SCALAR_H
#define AUDIT_REFERENCE_VALUES_SCALAR_H

#include "ir/builder/types.h"

/* An integer, a boolean or the encoding of a float. `value` is 0 wherever `unknown` is set. */
struct bits {
    uint64_t value, unknown;
};

/* Why a scalar is undefined, the gravest last. Only the last two are a program's mistakes. */
enum cause { CAUSE_NONE, CAUSE_UNSPECIFIED, CAUSE_RACE, CAUSE_UNWRITTEN };

enum scalar_kind {
    SCALAR_BITS,
    SCALAR_INTERVAL, /* finite floats, and either zero; it stays one through a bitcast */
    SCALAR_POINTER,
    SCALAR_HANDLE,
};

struct scalar {
    union {
        struct bits bits;
        struct {
            double low, high;
        };
        struct {
            const struct type *pointee;
            uint32_t region, offset;
        };
        struct {
            uint32_t image, sampler; /* regions */
        };
    };

    /* An interval's history, as in struct real, and the width of its type. */
    float cancelled;
    int16_t quantum;
    uint8_t width;

    uint8_t kind : 2;       /* enum scalar_kind */
    uint8_t cause : 2;      /* enum cause */
    uint8_t is_relaxed : 1; /* the interval already allows for RelaxedPrecision */
    uint8_t is_input : 1;   /* it is the content of `source`, unchanged */
    uint8_t is_address : 1; /* it comes from a buffer's address, so the device has other bits */

    uint32_t origin; /* the number of the step that computed it, or that made it undefined */
    union {
        uint32_t source; /* the number of one cell of the input that it depends on, or 0 */
        ir_id variable;  /* instead, if its cause is a mistake: where it was read from */
    };
};

static inline uint64_t mask_of(unsigned width)
{
    return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

/* As ir_width(), but a boolean has one bit. */
static inline unsigned width_of(enum ir_scalar scalar)
{
    return scalar <= IR_BOOL ? 1 : ir_width(scalar);
}

static inline int64_t sign_extend(uint64_t value, unsigned width)
{
    uint64_t sign = UINT64_C(1) << (width - 1);
    return (int64_t)(((value & mask_of(width)) ^ sign) - sign);
}

static inline struct scalar scalar_of_bits(struct bits bits, unsigned width)
{
    return (struct scalar){
        .bits = {bits.value & ~bits.unknown & mask_of(width), bits.unknown & mask_of(width)}};
}

static inline struct scalar scalar_exact(uint64_t value, unsigned width)
{
    return (struct scalar){.bits = {value & mask_of(width)}};
}

static inline struct scalar scalar_unknown(void)
{
    return (struct scalar){.bits = {.unknown = UINT64_MAX}, .cause = CAUSE_UNSPECIFIED};
}

/* A boolean that is known if only one answer is possible. */
static inline struct scalar scalar_truth(bool may_be_true, bool may_be_false)
{
    return scalar_of_bits((struct bits){may_be_true, may_be_true && may_be_false}, 1);
}

static inline bool scalar_is_mistake(const struct scalar *scalar)
{
    return scalar->cause >= CAUSE_RACE;
}

static inline uint32_t scalar_source(const struct scalar *scalar)
{
    return scalar_is_mistake(scalar) ? 0 : scalar->source;
}

static inline bool scalar_is_exact(const struct scalar *scalar)
{
    return scalar->kind == SCALAR_BITS && !scalar->bits.unknown;
}

/* The bits that all numbers from `least` to `greatest` share. */
struct bits bits_between(uint64_t least, uint64_t greatest);

static inline struct bits bits_join(struct bits a, struct bits b)
{
    uint64_t unknown = a.unknown | b.unknown | (a.value ^ b.value);
    return (struct bits){a.value & ~unknown, unknown};
}

struct bits bits_of_interval(double low, double high, unsigned width);

static inline struct bits scalar_bits(const struct scalar *scalar, unsigned width)
{
    if (scalar->kind == SCALAR_INTERVAL)
        return bits_of_interval(scalar->low, scalar->high, scalar->width);
    if (scalar->kind != SCALAR_BITS)
        return (struct bits){0, mask_of(width)};
    return (struct bits){scalar->bits.value & mask_of(width),
                         scalar->bits.unknown & mask_of(width)};
}

/* The bits, if every device has these very ones. */
static inline bool scalar_decide(const struct scalar *scalar, unsigned width, uint64_t *value)
{
    struct bits bits = scalar_bits(scalar, width);

    *value = bits.value;
    return !bits.unknown && !scalar->is_address;
}

/* For a result that stands for `from` in another form: it is undefined if that is, and why. */
void scalar_take_history(struct scalar *result, const struct scalar *from);

/* `width` bits from `shift` on, of a scalar of `whole` bits. */
struct scalar scalar_field(const struct scalar *scalar, unsigned whole, unsigned shift,
                           unsigned width);

struct scalar scalar_concatenate(const struct scalar *low, unsigned low_width,
                                 const struct scalar *high, unsigned high_width);

/* Whether both are one and the same value, or the same interval. */
bool scalar_same(const struct scalar *a, const struct scalar *b);

/* Whether both are copies of one result, so that their product is a square. */
static inline bool scalar_is_twin(const struct scalar *a, const struct scalar *b)
{
    return a->origin == b->origin && a->source == b->source && scalar_same(a, b);
}

/* All that either may be. It keeps the origin of the one that is undefined, if any. */
struct scalar scalar_join(const struct scalar *a, const struct scalar *b, enum ir_scalar type);

/* What a value may become in a place of RelaxedPrecision (SPIR-V 2.14). */
void scalar_relax(struct scalar *scalar, enum ir_scalar type);

#endif
