/* Shorthand for the tables of rows. A row is {parameters}, result, scalars, ops, lowering.
 */
#ifndef WGSL_BUILTINS_ROWS_H
#define WGSL_BUILTINS_ROWS_H

#include "wgsl/builtins/match.h"

enum {
    NOTHING = WGSL_PATTERN_NONE,
    S = WGSL_PATTERN_S,
    T = WGSL_PATTERN_T,
    VN = WGSL_PATTERN_VN,
    VC = WGSL_PATTERN_VC,
    V2 = WGSL_PATTERN_V2,
    V3 = WGSL_PATTERN_V3,
    V4 = WGSL_PATTERN_V4,
    MCN = WGSL_PATTERN_MCN,
    MNC = WGSL_PATTERN_MNC,
    MNN = WGSL_PATTERN_MNN,
    MKN = WGSL_PATTERN_MKN,
    MCK = WGSL_PATTERN_MCK,
    BOOL = WGSL_PATTERN_BOOL,
    I32 = WGSL_PATTERN_I32,
    U32 = WGSL_PATTERN_U32,
    INTEGER = WGSL_PATTERN_INTEGER,
    T_BOOL = WGSL_PATTERN_T_BOOL,
};

#define PATTERN(name) WGSL_PATTERN_##name
#define LOWER(name) WGSL_LOWER_##name
#define ONLY(scalar) WGSL_ONLY(scalar)

/* Sets of scalars. */
enum {
    INTS_32 = WGSL_CONCRETE_INTS,
    INTS = INTS_32 | ONLY(ABSTRACT_INT),
    FLOATS = WGSL_FLOATS,
    NUMBERS = WGSL_NUMBERS,
    SIGNED_NUMBERS = NUMBERS & ~ONLY(U32),
    CONCRETE_NUMBERS = NUMBERS & ~WGSL_ABSTRACTS,
    SCALARS = WGSL_SCALARS,
};

/* clang-format off */
#define NO_OP {0}
#define OP(name) {IR_OP(name), IR_OP(name), IR_OP(name), IR_OP(name)}
#define GLSL(name) {IR_GLSL(name), IR_GLSL(name), IR_GLSL(name)}
#define OPS(floats, i32, u32) {IR_OP(floats), IR_OP(i32), IR_OP(u32)}
#define GLSLS(floats, i32, u32) {IR_GLSL(floats), IR_GLSL(i32), IR_GLSL(u32)}

#define ROWS(...) \
    {(const struct wgsl_overload[]){__VA_ARGS__}, \
     COUNT_OF(((const struct wgsl_overload[]){__VA_ARGS__}))}
/* clang-format on */

/* A table's entry. The file defines FIRST as the first word of its group. */
#define FUNCTION(word, ...) [WGSL_WORD_##word - FIRST] = ROWS(__VA_ARGS__)

extern const struct wgsl_builtin wgsl_math_functions[], wgsl_geometry_functions[],
    wgsl_bit_functions[], wgsl_texture_functions[], wgsl_runtime_functions[];

/* For a row's `check`: each component of the integer operand, if known, lies from `low` to `high`.
 */
void wgsl_check_range(const struct wgsl_fold *fold, unsigned operand, const char *what, int64_t low,
                      int64_t high);

/* The same, for an operand that must be a const-expression. */
void wgsl_check_const_range(const struct wgsl_fold *fold, unsigned operand, const char *what,
                            int64_t low, int64_t high);

#endif
