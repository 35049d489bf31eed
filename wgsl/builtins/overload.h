/* Operators and builtin functions as rows. One matcher picks a row; folding, stage checks,
 * uniformity, lowering and the candidates in a diagnostic all read it. */
#ifndef WGSL_BUILTINS_OVERLOAD_H
#define WGSL_BUILTINS_OVERLOAD_H

#include "ir/grammar/op.h"
#include "wgsl/tree.h"

/* What a parameter takes or a row returns. Within one call, S is one scalar from the row's set, and
 * N, C and K are each one size. */
enum wgsl_pattern {
    WGSL_PATTERN_NONE,

    WGSL_PATTERN_S,
    WGSL_PATTERN_T, /* S or vecN<S> */
    WGSL_PATTERN_VN,
    WGSL_PATTERN_VC,
    WGSL_PATTERN_V2,
    WGSL_PATTERN_V3,
    WGSL_PATTERN_V4,
    WGSL_PATTERN_MCN, /* matCxN<S> */
    WGSL_PATTERN_MNC,
    WGSL_PATTERN_MNN,
    WGSL_PATTERN_MKN,
    WGSL_PATTERN_MCK,

    WGSL_PATTERN_BOOL,
    WGSL_PATTERN_I32,
    WGSL_PATTERN_U32,
    WGSL_PATTERN_INTEGER, /* i32 or u32, whatever the other parameters are */
    WGSL_PATTERN_VEC2F,
    WGSL_PATTERN_VEC4F,
    WGSL_PATTERN_VEC4I,
    WGSL_PATTERN_VEC4U,
    WGSL_PATTERN_T_BOOL, /* bool in T's shape */
    WGSL_PATTERN_T_U32,
    WGSL_PATTERN_T_EXPONENT, /* i32 or abstract integers in T's shape */

    WGSL_PATTERN_ATOMIC_POINTER, /* to atomic<S> */
    WGSL_PATTERN_ARRAY_POINTER,  /* to a runtime-sized array */
    WGSL_PATTERN_BUFFER_POINTER,
    WGSL_PATTERN_WORKGROUP_POINTER,

    /* A texture builtin's parameters are roles, whose types follow from the texture. */
    WGSL_PATTERN_TEXTURE,
    WGSL_PATTERN_SAMPLER,
    WGSL_PATTERN_COMPARISON_SAMPLER,
    WGSL_PATTERN_COMPONENT,         /* a constant i32 or u32 */
    WGSL_PATTERN_COORDINATES,       /* f32s */
    WGSL_PATTERN_TEXEL_COORDINATES, /* i32s or u32s */
    WGSL_PATTERN_ARRAY_INDEX, /* i32 or u32; takes an argument only if the texture is arrayed */
    WGSL_PATTERN_LEVEL,       /* i32 or u32 */
    WGSL_PATTERN_FLOAT_LEVEL,
    WGSL_PATTERN_SAMPLE_INDEX,
    WGSL_PATTERN_BIAS,
    WGSL_PATTERN_DEPTH_REFERENCE,
    WGSL_PATTERN_GRADIENT_X,
    WGSL_PATTERN_GRADIENT_Y,
    WGSL_PATTERN_OFFSET, /* constant i32s */
    WGSL_PATTERN_TEXEL,  /* vec4 of the texture's scalar */

    /* Results only. */
    WGSL_PATTERN_SAMPLE,     /* a texel, or an f32 from a depth texture */
    WGSL_PATTERN_DIMENSIONS, /* u32s */
    WGSL_PATTERN_FREXP_RESULT,
    WGSL_PATTERN_MODF_RESULT,
    WGSL_PATTERN_EXCHANGE_RESULT,
    WGSL_PATTERN_POINTEE, /* what the pointer points to, without `atomic` */
    WGSL_PATTERN_VIEW,    /* a pointer to the template argument */
    WGSL_PATTERN_COUNT,
};

/* Which other invocations a builtin works with. This decides its stages and its uniformity. */
enum wgsl_collective {
    WGSL_COLLECTIVE_NONE,
    WGSL_COLLECTIVE_ATOMIC,
    WGSL_COLLECTIVE_DERIVATIVE,
    WGSL_COLLECTIVE_BARRIER,
    WGSL_COLLECTIVE_SUBGROUP,         /* the whole subgroup gets one result */
    WGSL_COLLECTIVE_SUBGROUP_VARYING, /* each invocation gets its own */
};

/* How a row becomes instructions. `op` below is the row's for the first operand's scalar. */
enum wgsl_lowering {
    WGSL_LOWER_PLAIN, /* `op` on the operands in order; with no `op`, the operand itself */
    WGSL_LOWER_SPLAT, /* the same, once each scalar operand is repeated into a vector */
    WGSL_LOWER_SWAPPED,
    WGSL_LOWER_BY_COLUMN,
    WGSL_LOWER_SCALE,  /* a vector times a scalar, in either order */
    WGSL_LOWER_DIVIDE, /* `/` and `%`, where one side may be a scalar */
    WGSL_LOWER_SHIFT,
    WGSL_LOWER_SHORT_CIRCUIT,
    WGSL_LOWER_SELECT,
    WGSL_LOWER_CLAMP,
    WGSL_LOWER_SATURATE,
    WGSL_LOWER_SMOOTHSTEP,
    WGSL_LOWER_DOT,
    WGSL_LOWER_LEADING_ZEROS,
    WGSL_LOWER_TRAILING_ZEROS,
    WGSL_LOWER_BIT_FIELD,  /* the last two operands are an offset and a count */
    WGSL_LOWER_PACKED_DOT, /* the result's scalar tells signed from unsigned */
    WGSL_LOWER_PACK_BYTES,
    WGSL_LOWER_UNPACK_BYTES,
    WGSL_LOWER_ARRAY_LENGTH,
    WGSL_LOWER_BUFFER_VIEW, /* with a third operand, bufferArrayView */
    WGSL_LOWER_BUFFER_LENGTH,
    WGSL_LOWER_ATOMIC,
    WGSL_LOWER_COMPARE_EXCHANGE,
    WGSL_LOWER_BARRIER,
    WGSL_LOWER_UNIFORM_LOAD,
    WGSL_LOWER_DERIVATIVE,
    WGSL_LOWER_SUBGROUP, /* `op` on the subgroup scope and the operands */
    WGSL_LOWER_SUBGROUP_ARITHMETIC,
    WGSL_LOWER_QUAD_SWAP,
    WGSL_LOWER_TEXTURE_SAMPLE, /* sampling and gathering: `op`, with the roles as operands */
    WGSL_LOWER_TEXTURE_CLAMPED,
    WGSL_LOWER_TEXTURE_LOAD,
    WGSL_LOWER_TEXTURE_STORE,
    WGSL_LOWER_TEXTURE_DIMENSIONS,
    WGSL_LOWER_TEXTURE_LAYERS,
    WGSL_LOWER_TEXTURE_QUERY, /* `op` on the image */
};

enum { WGSL_MAX_PATTERNS = 7 };

struct wgsl_fold; /* wgsl/constants/fold.h */

struct wgsl_overload {
    uint8_t parameters[WGSL_MAX_PATTERNS];
    uint8_t result;
    uint8_t scalars; /* what S may be, as bits */

    ir_op ops[4]; /* for floats, i32, u32 and bool; see wgsl_overload_op() */
    uint8_t lowering;
    uint8_t group_operation;   /* of subgroup arithmetic: a SpvGroupOperation */
    uint16_t memory_semantics; /* of a barrier: the SpvMemorySemanticsMask of what it orders */
    uint8_t quad_direction;    /* of a quad swap */
    bool clamps;               /* it clamps the bytes that it packs */

    uint8_t collective;
    uint8_t access;        /* to the memory or the storage texture that its first argument names */
    bool may_ignore;       /* its result need not be used */
    bool uniform_argument; /* its last argument must be uniform */
    uint32_t textures;     /* a bit for each word from WGSL_FIRST_TEXTURE on */

    /* A row with one of these three is a const-function. */
    double (*math)(double);
    union wgsl_part (*each)(const struct wgsl_fold *, const union wgsl_part *arguments);
    void (*whole)(const struct wgsl_fold *, union wgsl_part *result);
    /* Checks those arguments that are constants, even if others are not. */
    void (*check)(const struct wgsl_fold *);
};

/* 0 if the row has none. For a pointer to an atomic, pass the atomic's scalar. */
static inline ir_op wgsl_overload_op(const struct wgsl_overload *row, enum wgsl_scalar scalar)
{
    return row->ops[scalar == WGSL_I32 ? 1 : scalar == WGSL_U32 ? 2 : scalar == WGSL_BOOL ? 3 : 0];
}

/* The argument that has this role in a checked call of a texture builtin, or NULL. */
const struct wgsl_expression *wgsl_texture_argument(const struct wgsl_expression *call,
                                                    enum wgsl_pattern role);

#endif
