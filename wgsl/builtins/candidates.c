/* A builtin's rows as a message lists them. A texture's row gives a line for each kind of texture,
 * so that every type can be spelt as in WGSL. */
#include "wgsl/builtins/rows.h"

/* An `@` is the texture's vector of coordinates, of the scalar that follows. */
static const char *const texts[WGSL_PATTERN_COUNT] = {
    [S] = "S",
    [T] = "T",
    [VN] = "vecN<S>",
    [VC] = "vecC<S>",
    [V2] = "vec2<S>",
    [V3] = "vec3<S>",
    [V4] = "vec4<S>",
    [MCN] = "matCxN<S>",
    [MNC] = "matNxC<S>",
    [MNN] = "matNxN<S>",
    [MKN] = "matKxN<S>",
    [MCK] = "matCxK<S>",
    [BOOL] = "bool",
    [I32] = "i32",
    [U32] = "u32",
    [INTEGER] = "i32|u32",
    [PATTERN(VEC2F)] = "vec2<f32>",
    [PATTERN(VEC4F)] = "vec4<f32>",
    [PATTERN(VEC4I)] = "vec4<i32>",
    [PATTERN(VEC4U)] = "vec4<u32>",
    [T_BOOL] = "bool in T's shape",
    [PATTERN(T_U32)] = "u32 in T's shape",
    [PATTERN(T_EXPONENT)] = "i32 in T's shape",
    [PATTERN(ATOMIC_POINTER)] = "ptr<storage|workgroup, atomic<S>, read_write>",
    [PATTERN(ARRAY_POINTER)] = "ptr<storage, array<...>>",
    [PATTERN(BUFFER_POINTER)] = "ptr<storage|uniform|workgroup, buffer>",
    [PATTERN(WORKGROUP_POINTER)] = "ptr<workgroup, ...>",
    [PATTERN(SAMPLER)] = "sampler",
    [PATTERN(COMPARISON_SAMPLER)] = "sampler_comparison",
    [PATTERN(COMPONENT)] = "component: i32|u32",
    [PATTERN(COORDINATES)] = "coords: @f32",
    [PATTERN(TEXEL_COORDINATES)] = "coords: @i32|@u32",
    [PATTERN(ARRAY_INDEX)] = "array_index: i32|u32",
    [PATTERN(LEVEL)] = "level: i32|u32",
    [PATTERN(FLOAT_LEVEL)] = "level: f32",
    [PATTERN(SAMPLE_INDEX)] = "sample_index: i32|u32",
    [PATTERN(BIAS)] = "bias: f32",
    [PATTERN(DEPTH_REFERENCE)] = "depth_ref: f32",
    [PATTERN(GRADIENT_X)] = "ddx: @f32",
    [PATTERN(GRADIENT_Y)] = "ddy: @f32",
    [PATTERN(OFFSET)] = "offset: @i32",
    [PATTERN(TEXEL)] = "value: vec4<S>",
};

const char *wgsl_pattern_text(enum wgsl_pattern pattern)
{
    return texts[pattern];
}

/* One line. */
struct candidate {
    struct job *job;
    const struct wgsl_overload *row;
    const struct wgsl_type *texture; /* without a scalar, it stands for all of its kind */
    struct text text;
    bool has_s, has_t;
};

static const char *scalar_text(struct job *job, enum wgsl_scalar scalar)
{
    return wgsl_type_name(job, wgsl_scalar_type(scalar));
}

static const char *texture_text(struct candidate *candidate)
{
    const struct wgsl_type *texture = candidate->texture;
    const char *name = wgsl_word_text(texture->word);
    unsigned access = candidate->row->access;

    if (texture->scalar != WGSL_NO_SCALAR)
        return wgsl_type_name(candidate->job, texture);
    if (texture->flags & WGSL_IS_STORAGE)
        return job_format(candidate->job, "%s<..., %s|read_write>", name,
                          access ? wgsl_access_names[access] : "read|write");
    if (texture->word > WGSL_WORD_texture_multisampled_2d)
        return name;
    candidate->has_s = candidate->row->scalars != ONLY(F32);
    return job_format(candidate->job, "%s<%s>", name, candidate->has_s ? "S" : "f32");
}

static void describe_parameter(struct candidate *candidate, enum wgsl_pattern pattern)
{
    const struct wgsl_type *texture = candidate->texture;

    if (pattern == PATTERN(TEXTURE)) {
        if (texture)
            text_format(&candidate->text, "%s", texture_text(candidate));
        return;
    }
    for (const char *at = texts[pattern]; *at; at++) {
        if (*at == '@' && texture) {
            if (texture->dimension == WGSL_1D)
                continue;
            text_format(&candidate->text, "vec%u<%.3s>", MIN(texture->dimension + 1u, 3), at + 1);
            at += strlen("f32");
        } else if (*at == 'S' && texture && texture->scalar != WGSL_NO_SCALAR) {
            text_format(&candidate->text, "%s", scalar_text(candidate->job, texture->scalar));
        } else {
            text_append(&candidate->text, at, 1);
            candidate->has_s |= *at == 'S' || *at == 'T';
            candidate->has_t |= *at == 'T';
        }
    }
}

static void list(struct wgsl_reporter *reporter, const char *name, const struct wgsl_overload *row,
                 const struct wgsl_type *texture)
{
    struct candidate candidate = {reporter->job, row, texture, {&reporter->job->arena}};
    const char *separator = "; S is ";

    for (unsigned i = 0; i < WGSL_MAX_PATTERNS && row->parameters[i]; i++) {
        if (!wgsl_takes_argument(row->parameters[i], texture))
            continue;
        text_format(&candidate.text, "%s", i ? ", " : "");
        describe_parameter(&candidate, row->parameters[i]);
    }
    text_format(&candidate.text, ")%s", candidate.has_t ? "; T is S or vecN<S>" : "");
    for (enum wgsl_scalar scalar = 0; candidate.has_s && scalar < WGSL_SCALAR_COUNT; scalar++) {
        if ((row->scalars & ~(unsigned)WGSL_ABSTRACTS) >> scalar & 1) {
            text_format(&candidate.text, "%s%s", separator, scalar_text(reporter->job, scalar));
            separator = "|";
        }
    }
    if (candidate.text.failed)
        job_fail_memory(reporter->job);
    wgsl_remark(reporter, "    %s(%s", name, candidate.text.bytes);
}

void wgsl_list_candidates(struct wgsl_reporter *reporter, const struct wgsl_builtin *builtin,
                          const char *name, const struct wgsl_type *texture)
{
    wgsl_remark(reporter, "the candidates are:");
    for (const struct wgsl_overload *row = builtin->rows; row < builtin->rows + builtin->count;
         row++) {
        if (!row->textures)
            list(reporter, name, row, NULL);
        for (enum wgsl_word word = WGSL_FIRST_TEXTURE; word <= WGSL_LAST_TEXTURE; word++) {
            struct wgsl_type any = {.scalar = WGSL_NO_SCALAR,
                                    .dimension = wgsl_handle(word)->dimension,
                                    .flags = wgsl_handle(word)->flags,
                                    .word = word};

            if (wgsl_takes_texture(row, word) && (!texture || texture->word == word))
                list(reporter, name, row, texture ? texture : &any);
        }
    }
}
