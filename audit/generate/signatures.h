/* The instructions that compute values, and the operands for which each is defined. */
#ifndef AUDIT_GENERATE_SIGNATURES_H
#define AUDIT_GENERATE_SIGNATURES_H

#include "audit/generate/generator.h"

/* Unless it says otherwise, an operand has the type that was drawn for the instruction. */
enum operand_kind {
    OPERAND_NONE,
    ANY,
    ANY_SCALAR,
    CONDITION, /* booleans, as many */

    /* Floats in a range. */
    POSITIVE,
    NOT_NEGATIVE,
    NOT_ZERO,
    AT_LEAST_ONE,
    UP_TO_ONE,
    BELOW_ONE,
    SMALL,
    ANGLE,
    HALF,
    LOWER_EDGE,
    UPPER_EDGE,

    /* Integers. */
    NATURAL,
    DIVISOR,
    NATURAL_DIVISOR,
    SHIFT,
    FIELD, /* two operands: an offset and a count */
    UPPER_BOUND,
    EXPONENT,
    TWO_HALVES, /* a word without an infinity or a NaN */
    PACKED_FORMAT,

    /* For subgroups. */
    SCOPE,
    SCAN,         /* any group operation */
    INCLUSIVE,    /* any that gives no invocation the identity, which may be infinite */
    QUAD_LANE,    /* any number below four */
    UNIFORM_LANE, /* a constant below three */
};

enum result_kind {
    RESULT_SAME,
    RESULT_BOOLEANS,
    RESULT_BOOLEAN,
    RESULT_SCALAR,
    RESULT_PAIR,
    RESULT_WITH_EXPONENT,
    RESULT_WORD,
    RESULT_TWO_FLOATS,
    RESULT_FOUR_FLOATS,
};

enum signature_flag {
    ROUNDS = 1,
    ON_VECTORS = 2,
    NEEDS_UNIFORM_FLOW = 4,
    NEEDS_QUADS = 8,
};

struct signature {
    ir_op op;
    uint8_t weight;
    uint16_t scalars;
    uint8_t operands[4]; /* enum operand_kind */

    /* A float result's magnitude is `degree` times its largest operand's, plus `growth`. */
    uint8_t degree, growth;

    uint8_t flags;      /* enum signature_flag */
    uint8_t result;     /* enum result_kind */
    uint8_t components; /* 0 for any number */
    uint32_t features;  /* as in struct ir_target */
    uint32_t stages;    /* 0 for all */

    /* Optional: it takes the place of the operands and the result above. */
    struct value (*build)(struct generator *g, const struct signature *signature, ir_id type);
};

/* Each ends with a row of zeros. */
extern const struct signature comparison_signatures[], arithmetic_signatures[],
    subgroup_signatures[];

#endif
