/* The kinds of texture, and the texel formats. */
#include "ir/grammar/spirv.h"
#include "wgsl/types/type.h"

#define HANDLE(word, dimension, flags)                                                             \
    [WGSL_WORD_##word - WGSL_FIRST_SAMPLER] = {WGSL_##dimension, flags}
#define FORMAT(word, scalar, image_format)                                                         \
    [WGSL_WORD_##word - WGSL_FIRST_FORMAT] = {WGSL_##scalar, SpvImageFormat##image_format}

/* WGSL #texture-sampler-types. */
static const struct wgsl_handle handles[] = {
    HANDLE(sampler, 1D, 0),
    HANDLE(sampler_comparison, 1D, WGSL_IS_COMPARISON),
    HANDLE(texture_1d, 1D, 0),
    HANDLE(texture_2d, 2D, 0),
    HANDLE(texture_2d_array, 2D, WGSL_IS_ARRAYED),
    HANDLE(texture_3d, 3D, 0),
    HANDLE(texture_cube, CUBE, 0),
    HANDLE(texture_cube_array, CUBE, WGSL_IS_ARRAYED),
    HANDLE(texture_multisampled_2d, 2D, WGSL_IS_MULTISAMPLED),
    HANDLE(texture_depth_2d, 2D, WGSL_IS_DEPTH),
    HANDLE(texture_depth_2d_array, 2D, WGSL_IS_DEPTH | WGSL_IS_ARRAYED),
    HANDLE(texture_depth_cube, CUBE, WGSL_IS_DEPTH),
    HANDLE(texture_depth_cube_array, CUBE, WGSL_IS_DEPTH | WGSL_IS_ARRAYED),
    HANDLE(texture_depth_multisampled_2d, 2D, WGSL_IS_DEPTH | WGSL_IS_MULTISAMPLED),
    HANDLE(texture_external, 2D, 0),
    HANDLE(texture_storage_1d, 1D, WGSL_IS_STORAGE),
    HANDLE(texture_storage_2d, 2D, WGSL_IS_STORAGE),
    HANDLE(texture_storage_2d_array, 2D, WGSL_IS_STORAGE | WGSL_IS_ARRAYED),
    HANDLE(texture_storage_3d, 3D, WGSL_IS_STORAGE),
};

/* WGSL #texel-formats. */
static const struct wgsl_format formats[] = {
    FORMAT(rgba8unorm, F32, Rgba8),
    FORMAT(rgba8snorm, F32, Rgba8Snorm),
    FORMAT(rgba8uint, U32, Rgba8ui),
    FORMAT(rgba8sint, I32, Rgba8i),
    FORMAT(rgba16unorm, F32, Rgba16),
    FORMAT(rgba16snorm, F32, Rgba16Snorm),
    FORMAT(rgba16uint, U32, Rgba16ui),
    FORMAT(rgba16sint, I32, Rgba16i),
    FORMAT(rgba16float, F32, Rgba16f),
    FORMAT(rg8unorm, F32, Rg8),
    FORMAT(rg8snorm, F32, Rg8Snorm),
    FORMAT(rg8uint, U32, Rg8ui),
    FORMAT(rg8sint, I32, Rg8i),
    FORMAT(rg16unorm, F32, Rg16),
    FORMAT(rg16snorm, F32, Rg16Snorm),
    FORMAT(rg16uint, U32, Rg16ui),
    FORMAT(rg16sint, I32, Rg16i),
    FORMAT(rg16float, F32, Rg16f),
    FORMAT(r32uint, U32, R32ui),
    FORMAT(r32sint, I32, R32i),
    FORMAT(r32float, F32, R32f),
    FORMAT(rg32uint, U32, Rg32ui),
    FORMAT(rg32sint, I32, Rg32i),
    FORMAT(rg32float, F32, Rg32f),
    FORMAT(rgba32uint, U32, Rgba32ui),
    FORMAT(rgba32sint, I32, Rgba32i),
    FORMAT(rgba32float, F32, Rgba32f),
    FORMAT(bgra8unorm, F32, Unknown),
    FORMAT(r8unorm, F32, R8),
    FORMAT(r8snorm, F32, R8Snorm),
    FORMAT(r8uint, U32, R8ui),
    FORMAT(r8sint, I32, R8i),
    FORMAT(r16unorm, F32, R16),
    FORMAT(r16snorm, F32, R16Snorm),
    FORMAT(r16uint, U32, R16ui),
    FORMAT(r16sint, I32, R16i),
    FORMAT(r16float, F32, R16f),
    FORMAT(rgb10a2unorm, F32, Rgb10A2),
    FORMAT(rgb10a2uint, U32, Rgb10a2ui),
    FORMAT(rg11b10ufloat, F32, R11fG11fB10f),
};

const struct wgsl_handle *wgsl_handle(enum wgsl_word word)
{
    return &handles[word - WGSL_FIRST_SAMPLER];
}

const struct wgsl_format *wgsl_format(enum wgsl_word format)
{
    return &formats[format - WGSL_FIRST_FORMAT];
}
