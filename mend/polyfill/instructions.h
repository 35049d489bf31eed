/* What an instruction asks of a polyfill that is to stand in for it. */
#ifndef MEND_POLYFILL_INSTRUCTIONS_H
#define MEND_POLYFILL_INSTRUCTIONS_H

#include "config/rules/rule.h"
#include "ir/builder/types.h"

/* The shapes of a result, as bits. Bit n - 1 stands for n components. */
enum polyfill_shape {
    POLYFILL_SCALAR = 1 << 0,
    POLYFILL_VEC2 = 1 << 1,
    POLYFILL_VEC3 = 1 << 2,
    POLYFILL_VEC4 = 1 << 3,
    POLYFILL_SQUARE = 1 << 4,
    POLYFILL_OBLONG = 1 << 5, /* any other matrix */
    POLYFILL_VECTORS = POLYFILL_VEC2 | POLYFILL_VEC3 | POLYFILL_VEC4,
};

enum {
    POLYFILL_SIGNED = POLYFILL_I8 | POLYFILL_I16 | POLYFILL_I32,
    POLYFILL_UNSIGNED = POLYFILL_U8 | POLYFILL_U16 | POLYFILL_U32,
};

/* `operands` has a letter for each that is a parameter:
 *
 *   T  the result's type            S  its scalar
 *   V  a vector of that scalar      A  either of the last two
 *   P  the previous operand's type  ?  any scalar or vector
 *   F  floats, as many as the result has components; I integers, J signed and U unsigned ones
 *   C  as many booleans, or one     B  a vector of booleans
 *   j  any signed integers          k  any unsigned ones
 *   f  a float                      u  an unsigned integer
 *   w  a 32-bit integer             W  four of them
 *   2  two f32                      4  four
 *   M  a matrix, or a vector beside one
 *
 * It is NULL for an instruction that is not known so well, and empty for one on images. */
struct polyfill_form {
    /* Of the result, as enum polyfill_type. An instruction that reads integers as signed, or as
     * unsigned, has only such types, whichever the module declares. */
    uint16_t types;
    uint8_t shapes; /* likewise, as enum polyfill_shape */
    const char *operands;
    uint8_t unusual_shapes; /* those that a polyfill is not expected to compile for */
};

struct polyfill_form polyfill_form_of(const struct polyfill *polyfill);

/* How many of the instruction's first words are no parameters: a scope, and a group operation. */
uint32_t polyfill_skipped_words(ir_op op);

/* Whether a function has a first parameter for the scope all the same. */
bool polyfill_takes_scope(ir_op op, uint32_t parameter_count);

static inline bool polyfill_is_for_images(ir_op op)
{
    return op >= IR_OP(ImageSampleImplicitLod) && op <= IR_OP(ImageQuerySamples);
}

/* Why no function can stand in for the instruction, as a phrase; NULL if one can. */
const char *polyfill_obstacle(const struct polyfill *polyfill);

#endif
