/* The texture builtins. One row serves every kind of texture whose parameters have the same
 * roles. WGSL #texture-builtin-functions. */
#include "wgsl/builtins/rows.h"

#define FIRST WGSL_FIRST_TEXTURE_FUNCTION
#define KIND(name) (1 << (WGSL_WORD_texture_##name - WGSL_FIRST_TEXTURE))

/* Sets of textures. */
enum {
    COLOR_2D = KIND(2d) | KIND(2d_array),
    COLOR_CUBE = KIND(cube) | KIND(cube_array),
    COLOR_WITH_OFFSET = COLOR_2D | KIND(3d),
    COLOR = COLOR_WITH_OFFSET | COLOR_CUBE, /* without texture_1d, which few builtins take */
    DEPTH_2D = KIND(depth_2d) | KIND(depth_2d_array),
    DEPTH = DEPTH_2D | KIND(depth_cube) | KIND(depth_cube_array),
    WITH_LEVELS = KIND(1d) | COLOR | DEPTH,
    MULTISAMPLED = KIND(multisampled_2d) | KIND(depth_multisampled_2d),
    STORAGE = KIND(storage_1d) | KIND(storage_2d) | KIND(storage_2d_array) | KIND(storage_3d),
    ARRAYED = KIND(2d_array) | KIND(cube_array) | KIND(depth_2d_array) | KIND(depth_cube_array) |
              KIND(storage_2d_array),
};

enum { CHANNELS = INTS_32 | ONLY(F32) };

static void check_constants(const struct wgsl_fold *fold)
{
    const struct wgsl_expression *call = fold->expression;

    if (wgsl_texture_argument(call, PATTERN(COMPONENT)))
        wgsl_check_const_range(fold, 0, "the component", 0, 3);
    if (wgsl_texture_argument(call, PATTERN(OFFSET)))
        wgsl_check_const_range(fold, call->count - 1u, "the offset", -8, 7);
}

/* clang-format off */
#define TEXTURE PATTERN(TEXTURE)
#define SAMPLED TEXTURE, PATTERN(SAMPLER), PATTERN(COORDINATES), PATTERN(ARRAY_INDEX)
#define COMPARED TEXTURE, PATTERN(COMPARISON_SAMPLER), PATTERN(COORDINATES), PATTERN(ARRAY_INDEX), \
                 PATTERN(DEPTH_REFERENCE)
#define ADDRESSED TEXTURE, PATTERN(TEXEL_COORDINATES), PATTERN(ARRAY_INDEX)

/* A row for the textures, and one with an offset for those of them that can have one. */
#define READ(result, scalars, op, kind, set, ...) \
    {{__VA_ARGS__}, result, scalars, OP(op), LOWER(TEXTURE_SAMPLE), \
     .collective = WGSL_COLLECTIVE_##kind, .textures = (set), .check = check_constants}, \
    {{__VA_ARGS__, PATTERN(OFFSET)}, result, scalars, OP(op), LOWER(TEXTURE_SAMPLE), \
     .collective = WGSL_COLLECTIVE_##kind, .textures = (set) & (COLOR_WITH_OFFSET | DEPTH_2D), \
     .check = check_constants}
#define IMPLICIT(op, set, ...) READ(PATTERN(SAMPLE), ONLY(F32), op, DERIVATIVE, set, __VA_ARGS__)
#define EXPLICIT(op, set, ...) READ(PATTERN(SAMPLE), ONLY(F32), op, NONE, set, __VA_ARGS__)
#define GATHER(op, set, ...) READ(V4, CHANNELS, op, NONE, set, __VA_ARGS__)
#define LOAD(op, set, ...) \
    {{__VA_ARGS__}, PATTERN(SAMPLE), CHANNELS, OP(op), LOWER(TEXTURE_LOAD), .textures = (set)}

const struct wgsl_builtin wgsl_texture_functions[] = {
    FUNCTION(textureSample, IMPLICIT(ImageSampleImplicitLod, WITH_LEVELS, SAMPLED)),
    FUNCTION(textureSampleBias, IMPLICIT(ImageSampleImplicitLod, COLOR, SAMPLED, PATTERN(BIAS))),
    FUNCTION(textureSampleCompare, IMPLICIT(ImageSampleDrefImplicitLod, DEPTH, COMPARED)),
    FUNCTION(textureSampleCompareLevel, EXPLICIT(ImageSampleDrefExplicitLod, DEPTH, COMPARED)),
    FUNCTION(textureSampleGrad,
        EXPLICIT(ImageSampleExplicitLod, COLOR, SAMPLED, PATTERN(GRADIENT_X), PATTERN(GRADIENT_Y))),
    FUNCTION(textureSampleLevel,
        EXPLICIT(ImageSampleExplicitLod, KIND(1d) | COLOR, SAMPLED, PATTERN(FLOAT_LEVEL)),
        EXPLICIT(ImageSampleExplicitLod, DEPTH, SAMPLED, PATTERN(LEVEL))),
    FUNCTION(textureSampleBaseClampToEdge,
        {{TEXTURE, PATTERN(SAMPLER), PATTERN(COORDINATES)}, V4, ONLY(F32), OP(ImageSampleExplicitLod),
         LOWER(TEXTURE_CLAMPED), .textures = KIND(2d) | KIND(external)}),
    FUNCTION(textureGather,
        GATHER(ImageGather, COLOR_2D | COLOR_CUBE, PATTERN(COMPONENT), SAMPLED),
        GATHER(ImageGather, DEPTH, SAMPLED)),
    FUNCTION(textureGatherCompare, GATHER(ImageDrefGather, DEPTH, COMPARED)),

    FUNCTION(textureLoad,
        LOAD(ImageFetch, KIND(1d) | COLOR_WITH_OFFSET | DEPTH_2D, ADDRESSED, PATTERN(LEVEL)),
        LOAD(ImageFetch, MULTISAMPLED, TEXTURE, PATTERN(TEXEL_COORDINATES), PATTERN(SAMPLE_INDEX)),
        LOAD(ImageFetch, KIND(external), TEXTURE, PATTERN(TEXEL_COORDINATES)),
        {{ADDRESSED}, V4, CHANNELS, OP(ImageRead), LOWER(TEXTURE_LOAD), .access = WGSL_READ,
         .textures = STORAGE}),
    FUNCTION(textureStore,
        {{ADDRESSED, PATTERN(TEXEL)}, NOTHING, CHANNELS, OP(ImageWrite), LOWER(TEXTURE_STORE),
         .access = WGSL_WRITE, .textures = STORAGE}),

    FUNCTION(textureDimensions,
        {{TEXTURE}, PATTERN(DIMENSIONS), CHANNELS, NO_OP, LOWER(TEXTURE_DIMENSIONS),
         .textures = WITH_LEVELS | MULTISAMPLED | STORAGE | KIND(external)},
        {{TEXTURE, PATTERN(LEVEL)}, PATTERN(DIMENSIONS), CHANNELS, NO_OP, LOWER(TEXTURE_DIMENSIONS),
         .textures = WITH_LEVELS}),
    FUNCTION(textureNumLayers,
        {{TEXTURE}, U32, CHANNELS, NO_OP, LOWER(TEXTURE_LAYERS), .textures = ARRAYED}),
    FUNCTION(textureNumLevels,
        {{TEXTURE}, U32, CHANNELS, OP(ImageQueryLevels), LOWER(TEXTURE_QUERY), .textures = WITH_LEVELS}),
    FUNCTION(textureNumSamples,
        {{TEXTURE}, U32, CHANNELS, OP(ImageQuerySamples), LOWER(TEXTURE_QUERY), .textures = MULTISAMPLED}),
};
/* clang-format on */
