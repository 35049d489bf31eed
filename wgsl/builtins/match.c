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
    const char *text;
} patterns[WGSL_PATTERN_COUNT] = {
    [S] = {1, 1, 0, "S"},
    [T] = {1, N_OR_1, 0, "T"},
    [VN] = {1, N, 0, "vecN<S>"},
    [VC] = {1, C, 0, "vecC<S>"},
    [V2] = {1, 2, 0, "vec2<S>"},
    [V3] = {1, 3, 0, "vec3<S>"},
    [V4] = {1, 4, 0, "vec4<S>"},
    [MCN] = {C, N, 0, "matCxN<S>"},
    [MNC] = {N, C, 0, "matNxC<S>"},
    [MNN] = {N, N, 0, "matNxN<S>"},
    [MKN] = {K, N, 0, "matKxN<S>"},
    [MCK] = {C, K, 0, "matCxK<S>"},
    [BOOL] = {1, 1, ONLY(BOOL), "bool"},
    [I32] = {1, 1, ONLY(I32), "i32"},
    [U32] = {1, 1, ONLY(U32), "u32"},
    [INTEGER] = {1, 1, INTS_32, "i32|u32"},
    [PATTERN(VEC2F)] = {1, 2, ONLY(F32), "vec2<f32>"},
    [PATTERN(VEC4F)] = {1, 4, ONLY(F32), "vec4<f32>"},
    [PATTERN(VEC4I)] = {1, 4, ONLY(I32), "vec4<i32>"},
    [PATTERN(VEC4U)] = {1, 4, ONLY(U32), "vec4<u32>"},
    [T_BOOL] = {1, N_OR_1, ONLY(BOOL), "bool in T's shape"},
    [PATTERN(T_U32)] = {1, N_OR_1, ONLY(U32), "u32 in T's shape"},
    [PATTERN(T_EXPONENT)] = {1, N_OR_1, ONLY(ABSTRACT_INT) | ONLY(I32), "i32 in T's shape"},
    [PATTERN(ATOMIC_POINTER)] = {.text = "ptr<storage|workgroup, atomic<S>, read_write>"},
    [PATTERN(ARRAY_POINTER)] = {.text = "ptr<space, array<E>>"},
    [PATTERN(BUFFER_POINTER)] = {.text = "ptr<space, buffer>"},
    [PATTERN(WORKGROUP_POINTER)] = {.text = "ptr<workgroup, E>"},
    [PATTERN(TEXTURE)] = {.text = "texture"},
    [PATTERN(SAMPLER)] = {.text = "sampler"},
    [PATTERN(COMPARISON_SAMPLER)] = {.text = "sampler_comparison"},
    [PATTERN(COMPONENT)] = {1, 1, INTS_32, "component: i32|u32"},
    [PATTERN(COORDINATES)] = {1, D, ONLY(F32), "coords: f32s"},
    [PATTERN(TEXEL_COORDINATES)] = {1, D, INTS_32, "coords: i32s|u32s"},
    [PATTERN(ARRAY_INDEX)] = {1, 1, INTS_32, "[array_index: i32|u32]"},
    [PATTERN(LEVEL)] = {1, 1, INTS_32, "level: i32|u32"},
    [PATTERN(FLOAT_LEVEL)] = {1, 1, ONLY(F32), "level: f32"},
    [PATTERN(SAMPLE_INDEX)] = {1, 1, INTS_32, "sample_index: i32|u32"},
    [PATTERN(BIAS)] = {1, 1, ONLY(F32), "bias: f32"},
    [PATTERN(DEPTH_REFERENCE)] = {1, 1, ONLY(F32), "depth_ref: f32"},
    [PATTERN(GRADIENT_X)] = {1, D, ONLY(F32), "ddx: f32s"},
    [PATTERN(GRADIENT_Y)] = {1, D, ONLY(F32), "ddy: f32s"},
    [PATTERN(OFFSET)] = {1, D, ONLY(I32), "offset: i32s"},
    [PATTERN(TEXEL)] = {1, 4, 0, "vec4<S>"},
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
    if (type->kind != WGSL_TYPE_TEXTURE ||
        !(row->textures >> (type->word - WGSL_FIRST_TEXTURE) & 1))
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

static bool takes_argument(enum wgsl_pattern pattern, const struct wgsl_type *texture)
{
    return pattern != PATTERN(ARRAY_INDEX) || (texture && texture->flags & WGSL_IS_ARRAYED);
}

static bool bind_row(struct binding *binding, const struct wgsl_overload *row,
                     const struct wgsl_expression *call, uint8_t *scalars)
{
    unsigned taken = 0;

    for (unsigned i = 0; i < WGSL_MAX_PATTERNS && row->parameters[i]; i++) {
        if (!takes_argument(row->parameters[i], binding->texture))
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
        if (!takes_argument(parameters[i], texture))
            continue;
        if (parameters[i] == role)
            return call->operands[taken];
        taken++;
    }
    return NULL;
}

/* --- Candidates in a message --- */

static void describe_scalars(struct text *text, struct job *job, unsigned scalars)
{
    const char *separator = "; S is ";

    for (enum wgsl_scalar scalar = 0; scalar < WGSL_SCALAR_COUNT; scalar++) {
        if ((scalars & ~(unsigned)WGSL_ABSTRACTS) >> scalar & 1) {
            text_format(text, "%s%s", separator, wgsl_type_name(job, wgsl_scalar_type(scalar)));
            separator = "|";
        }
    }
}

static void describe_textures(struct text *text, const struct wgsl_overload *row)
{
    const char *separator = "\n        for ";

    for (enum wgsl_word word = WGSL_FIRST_TEXTURE; word <= WGSL_LAST_TEXTURE; word++) {
        if (row->textures >> (word - WGSL_FIRST_TEXTURE) & 1) {
            text_format(text, "%s%s", separator, wgsl_word_text(word));
            separator = ", ";
        }
    }
    if (row->access)
        text_format(text, " with %s access", wgsl_access_names[row->access]);
}

static void describe(struct text *text, struct job *job, const struct wgsl_overload *row)
{
    bool has_s = row->textures || row->parameters[0] == PATTERN(ATOMIC_POINTER), has_t = false;

    for (unsigned i = 0; i < WGSL_MAX_PATTERNS && row->parameters[i]; i++) {
        const struct pattern *pattern = &patterns[row->parameters[i]];

        text_format(text, "%s%s", i ? ", " : "", pattern->text);
        has_s |= pattern->columns && !pattern->scalars;
        has_t |= row->parameters[i] == T;
    }
    text_format(text, ")%s", has_t ? "; T is S or vecN<S>" : "");
    if (has_s)
        describe_scalars(text, job, row->scalars);
    if (row->textures)
        describe_textures(text, row);
}

void wgsl_list_candidates(struct wgsl_reporter *reporter, const struct wgsl_builtin *builtin,
                          const char *name)
{
    wgsl_remark(reporter, builtin->count == 1 ? "the candidate is:" : "the candidates are:");
    for (size_t i = 0; i < builtin->count; i++) {
        struct text text = {.arena = &reporter->job->arena};

        describe(&text, reporter->job, &builtin->rows[i]);
        wgsl_remark(reporter, "    %s(%s", name, text_string(&text));
    }
}
