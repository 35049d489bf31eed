#include "wgsl/builtins/rows.h"

/* A size is a number from 1 to 4, or one of these variables. N_OR_1 is N where a scalar is
 * allowed too. */
enum {
    N = 5,
    C,
    K,
    D, /* the texture's coordinates */
    SIZE_COUNT,
    N_OR_1 = SIZE_COUNT + N,
};

/* A pattern with columns stands for a scalar, vector or matrix; with no `scalars`, one of S. */
static const struct pattern {
    uint8_t columns, rows, scalars;
} patterns[WGSL_PATTERN_COUNT] = {
    [S] = {1, 1, 0},
    [T] = {1, N_OR_1, 0},
    [VN] = {1, N, 0},
    [VC] = {1, C, 0},
    [V2] = {1, 2, 0},
    [V3] = {1, 3, 0},
    [V4] = {1, 4, 0},
    [MCN] = {C, N, 0},
    [MNC] = {N, C, 0},
    [MNN] = {N, N, 0},
    [MKN] = {K, N, 0},
    [MCK] = {C, K, 0},
    [BOOL] = {1, 1, ONLY(BOOL)},
    [I32] = {1, 1, ONLY(I32)},
    [U32] = {1, 1, ONLY(U32)},
    [INTEGER] = {1, 1, INTS_32},
    [PATTERN(VEC2F)] = {1, 2, ONLY(F32)},
    [PATTERN(VEC4F)] = {1, 4, ONLY(F32)},
    [PATTERN(VEC4I)] = {1, 4, ONLY(I32)},
    [PATTERN(VEC4U)] = {1, 4, ONLY(U32)},
    [T_BOOL] = {1, N_OR_1, ONLY(BOOL)},
    [PATTERN(T_U32)] = {1, N_OR_1, ONLY(U32)},
    [PATTERN(T_EXPONENT)] = {1, N_OR_1, ONLY(ABSTRACT_INT) | ONLY(I32)},
    [PATTERN(COMPONENT)] = {1, 1, INTS_32},
    [PATTERN(COORDINATES)] = {1, D, ONLY(F32)},
    [PATTERN(TEXEL_COORDINATES)] = {1, D, INTS_32},
    [PATTERN(ARRAY_INDEX)] = {1, 1, INTS_32},
    [PATTERN(LEVEL)] = {1, 1, INTS_32},
    [PATTERN(FLOAT_LEVEL)] = {1, 1, ONLY(F32)},
    [PATTERN(SAMPLE_INDEX)] = {1, 1, INTS_32},
    [PATTERN(BIAS)] = {1, 1, ONLY(F32)},
    [PATTERN(DEPTH_REFERENCE)] = {1, 1, ONLY(F32)},
    [PATTERN(GRADIENT_X)] = {1, D, ONLY(F32)},
    [PATTERN(GRADIENT_Y)] = {1, D, ONLY(F32)},
    [PATTERN(OFFSET)] = {1, D, ONLY(I32)},
    [PATTERN(TEXEL)] = {1, 4, 0},
};

/* The values that a row's type variables may still take, given the arguments so far. */
struct binding {
    unsigned allowed, scalars; /* for any argument, and for S */
    uint8_t sizes[SIZE_COUNT]; /* 0 while free */
    const struct wgsl_type *texture, *pointee;
};

static bool bind_size(struct binding *binding, unsigned size, unsigned actual)
{
    uint8_t *bound = &binding->sizes[size % SIZE_COUNT];

    if (!*bound && (actual > 1 || size == N_OR_1))
        *bound = (uint8_t)actual;
    return *bound == actual;
}

static bool bind_texture(struct binding *binding, const struct wgsl_overload *row,
                         const struct wgsl_type *type)
{
    if (type->kind != WGSL_TYPE_TEXTURE || !wgsl_takes_texture(row, type->word))
        return false;
    binding->texture = type;
    binding->scalars &= 1u << type->scalar;
    binding->sizes[D] = MIN(type->dimension + 1, 3);
    return !(type->flags & WGSL_IS_STORAGE) || (type->access & row->access) == row->access;
}

static bool bind_pointer(struct binding *binding, enum wgsl_pattern pattern,
                         const struct wgsl_type *type)
{
    if (type->kind != WGSL_TYPE_POINTER)
        return false;
    const struct wgsl_type *pointee = binding->pointee = type->element;

    switch (pattern) {
    case PATTERN(ATOMIC_POINTER):
        binding->scalars &= 1u << pointee->scalar;
        return pointee->kind == WGSL_TYPE_ATOMIC;
    case PATTERN(ARRAY_POINTER):
        return pointee->kind == WGSL_TYPE_ARRAY && pointee->flags & WGSL_HAS_RUNTIME_SIZE;
    case PATTERN(BUFFER_POINTER):
        return pointee->kind == WGSL_TYPE_BUFFER;
    default:
        return type->space == WGSL_SPACE_WORKGROUP &&
               (wgsl_is_constructible(pointee) || pointee->kind == WGSL_TYPE_ATOMIC);
    }
}

/* Sets `*scalar` unless the pattern follows S. */
static bool bind(struct binding *binding, const struct wgsl_overload *row, enum wgsl_pattern name,
                 const struct wgsl_type *type, uint8_t *scalar)
{
    const struct pattern *pattern = &patterns[name];

    if (!pattern->columns) {
        if (name == PATTERN(TEXTURE))
            return bind_texture(binding, row, type);
        if (name == PATTERN(SAMPLER) || name == PATTERN(COMPARISON_SAMPLER))
            return type->kind == WGSL_TYPE_SAMPLER &&
                   !(type->flags & WGSL_IS_COMPARISON) == (name == PATTERN(SAMPLER));
        return bind_pointer(binding, name, type);
    }
    if (!wgsl_is_shaped(type) || !bind_size(binding, pattern->columns, type->columns) ||
        !bind_size(binding, pattern->rows, type->rows))
        return false;

    unsigned conversions = wgsl_conversions(type->scalar);
    if (!pattern->scalars)
        return binding->scalars &= conversions;
    conversions &= pattern->scalars & binding->allowed;
    if (conversions)
        *scalar = (uint8_t)wgsl_best_scalar(conversions);
    return conversions;
}

static bool bind_row(struct binding *binding, const struct wgsl_overload *row,
                     const struct wgsl_expression *call, uint8_t *scalars)
{
    unsigned taken = 0;

    for (unsigned i = 0; i < WGSL_MAX_PATTERNS && row->parameters[i]; i++) {
        if (!wgsl_takes_argument(row->parameters[i], binding->texture))
            continue;
        if (taken == call->count)
            return false;
        scalars[taken] = WGSL_NO_SCALAR;
        if (!bind(binding, row, row->parameters[i], call->operands[taken]->type, &scalars[taken]))
            return false;
        taken++;
    }
    return taken == call->count && binding->scalars;
}

static const struct wgsl_type *result_type(struct wgsl_types *types, const struct binding *binding,
                                           enum wgsl_pattern name, enum wgsl_scalar scalar)
{
    const struct pattern *pattern = &patterns[name];
    const struct wgsl_type *texture = binding->texture, *pointee = binding->pointee;

    if (pattern->columns)
        return wgsl_shaped_type(pattern->scalars ? wgsl_best_scalar(pattern->scalars) : scalar,
                                binding->sizes[pattern->columns],
                                binding->sizes[pattern->rows % SIZE_COUNT]);
    if (texture && name == PATTERN(SAMPLE))
        return wgsl_shaped_type(scalar, 1, texture->flags & WGSL_IS_DEPTH ? 1 : 4);
    if (texture && name == PATTERN(DIMENSIONS))
        return wgsl_shaped_type(WGSL_U32, 1,
                                texture->dimension == WGSL_CUBE ? 2 : binding->sizes[D]);
    if (pointee && name == PATTERN(POINTEE))
        return pointee->kind == WGSL_TYPE_ATOMIC ? pointee->element : pointee;
    if (name == PATTERN(EXCHANGE_RESULT))
        return wgsl_result_type(types, WGSL_WORD_atomicCompareExchangeWeak,
                                wgsl_scalar_type(scalar));
    if (name == PATTERN(FREXP_RESULT) || name == PATTERN(MODF_RESULT))
        return wgsl_result_type(types,
                                name == PATTERN(FREXP_RESULT) ? WGSL_WORD_frexp : WGSL_WORD_modf,
                                wgsl_shaped_type(scalar, 1, binding->sizes[N]));
    return NULL;
}

/* WGSL #overload-resolution-section. */
bool wgsl_match(struct wgsl_types *types, const struct wgsl_builtin *builtin,
                const struct wgsl_expression *call, struct wgsl_match *match)
{
    /* One operand that is not a const-expression makes all of them concrete. */
    unsigned allowed = call->phase == WGSL_PHASE_CONST ? SCALARS : SCALARS & ~WGSL_ABSTRACTS;

    for (const struct wgsl_overload *row = builtin->rows; row < builtin->rows + builtin->count;
         row++) {
        struct binding binding = {allowed, row->scalars & allowed, {0, 1, 2, 3, 4}};

        if (!bind_row(&binding, row, call, match->scalars))
            continue;
        match->row = row;
        match->scalar = wgsl_best_scalar(binding.scalars);
        for (unsigned i = 0; i < call->count; i++) {
            if (match->scalars[i] == WGSL_NO_SCALAR)
                match->scalars[i] = match->scalar;
        }
        match->result = result_type(types, &binding, row->result, match->scalar);
        return true;
    }
    return false;
}

const struct wgsl_builtin *wgsl_builtin_function(uint32_t word)
{
    if (WGSL_WORD_IS(MATH_FUNCTION, word))
        return &wgsl_math_functions[word - WGSL_FIRST_MATH_FUNCTION];
    if (WGSL_WORD_IS(GEOMETRY_FUNCTION, word))
        return &wgsl_geometry_functions[word - WGSL_FIRST_GEOMETRY_FUNCTION];
    if (WGSL_WORD_IS(BIT_FUNCTION, word))
        return &wgsl_bit_functions[word - WGSL_FIRST_BIT_FUNCTION];
    if (WGSL_WORD_IS(TEXTURE_FUNCTION, word))
        return &wgsl_texture_functions[word - WGSL_FIRST_TEXTURE_FUNCTION];
    if (WGSL_WORD_IS(RUNTIME_FUNCTION, word))
        return &wgsl_runtime_functions[word - WGSL_FIRST_RUNTIME_FUNCTION];
    return NULL;
}

const struct wgsl_expression *wgsl_texture_argument(const struct wgsl_expression *call,
                                                    enum wgsl_pattern role)
{
    const uint8_t *parameters = call->overload->parameters;
    const struct wgsl_type *texture = call->operands[parameters[0] == PATTERN(COMPONENT)]->type;

    for (unsigned i = 0, taken = 0; taken < call->count; i++) {
        if (!wgsl_takes_argument(parameters[i], texture))
            continue;
        if (parameters[i] == role)
            return call->operands[taken];
        taken++;
    }
    return NULL;
}
