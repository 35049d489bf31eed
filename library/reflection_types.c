#include "library/reflection_types.h"

#include <vulkan/vulkan_core.h>

#define FORMAT(word, format) [WGSL_WORD_##word - WGSL_FIRST_FORMAT] = VK_FORMAT_##format

/* Vulkan, "Compatibility Between SPIR-V Image Formats and Vulkan Formats". */
static const VkFormat formats[] = {
    FORMAT(rgba8unorm, R8G8B8A8_UNORM),
    FORMAT(rgba8snorm, R8G8B8A8_SNORM),
    FORMAT(rgba8uint, R8G8B8A8_UINT),
    FORMAT(rgba8sint, R8G8B8A8_SINT),
    FORMAT(rgba16unorm, R16G16B16A16_UNORM),
    FORMAT(rgba16snorm, R16G16B16A16_SNORM),
    FORMAT(rgba16uint, R16G16B16A16_UINT),
    FORMAT(rgba16sint, R16G16B16A16_SINT),
    FORMAT(rgba16float, R16G16B16A16_SFLOAT),
    FORMAT(rg8unorm, R8G8_UNORM),
    FORMAT(rg8snorm, R8G8_SNORM),
    FORMAT(rg8uint, R8G8_UINT),
    FORMAT(rg8sint, R8G8_SINT),
    FORMAT(rg16unorm, R16G16_UNORM),
    FORMAT(rg16snorm, R16G16_SNORM),
    FORMAT(rg16uint, R16G16_UINT),
    FORMAT(rg16sint, R16G16_SINT),
    FORMAT(rg16float, R16G16_SFLOAT),
    FORMAT(r32uint, R32_UINT),
    FORMAT(r32sint, R32_SINT),
    FORMAT(r32float, R32_SFLOAT),
    FORMAT(rg32uint, R32G32_UINT),
    FORMAT(rg32sint, R32G32_SINT),
    FORMAT(rg32float, R32G32_SFLOAT),
    FORMAT(rgba32uint, R32G32B32A32_UINT),
    FORMAT(rgba32sint, R32G32B32A32_SINT),
    FORMAT(rgba32float, R32G32B32A32_SFLOAT),
    FORMAT(bgra8unorm, B8G8R8A8_UNORM),
    FORMAT(r8unorm, R8_UNORM),
    FORMAT(r8snorm, R8_SNORM),
    FORMAT(r8uint, R8_UINT),
    FORMAT(r8sint, R8_SINT),
    FORMAT(r16unorm, R16_UNORM),
    FORMAT(r16snorm, R16_SNORM),
    FORMAT(r16uint, R16_UINT),
    FORMAT(r16sint, R16_SINT),
    FORMAT(r16float, R16_SFLOAT),
    FORMAT(rgb10a2unorm, A2B10G10R10_UNORM_PACK32),
    FORMAT(rgb10a2uint, A2B10G10R10_UINT_PACK32),
    FORMAT(rg11b10ufloat, B10G11R11_UFLOAT_PACK32),
};

_Static_assert(COUNT_OF(formats) == WGSL_LAST_FORMAT - WGSL_FIRST_FORMAT + 1,
               "a format is missing");

static const uint8_t kinds[] = {
    [WGSL_TYPE_SCALAR] = SHADERMEND_TYPE_SCALAR,    [WGSL_TYPE_VECTOR] = SHADERMEND_TYPE_VECTOR,
    [WGSL_TYPE_MATRIX] = SHADERMEND_TYPE_MATRIX,    [WGSL_TYPE_ARRAY] = SHADERMEND_TYPE_ARRAY,
    [WGSL_TYPE_STRUCT] = SHADERMEND_TYPE_STRUCTURE, [WGSL_TYPE_ATOMIC] = SHADERMEND_TYPE_ATOMIC,
    [WGSL_TYPE_BUFFER] = SHADERMEND_TYPE_BUFFER,    [WGSL_TYPE_SAMPLER] = SHADERMEND_TYPE_SAMPLER,
    [WGSL_TYPE_TEXTURE] = SHADERMEND_TYPE_TEXTURE,
};

static const uint8_t scalars[WGSL_SCALAR_COUNT + 1] = {
    [WGSL_BOOL] = SHADERMEND_SCALAR_BOOL, [WGSL_I32] = SHADERMEND_SCALAR_I32,
    [WGSL_U32] = SHADERMEND_SCALAR_U32,   [WGSL_F32] = SHADERMEND_SCALAR_F32,
    [WGSL_F16] = SHADERMEND_SCALAR_F16,
};

/* By dimension, and whether it is arrayed. */
static const uint8_t view_types[][2] = {
    [WGSL_1D] = {SHADERMEND_VIEW_1D},
    [WGSL_2D] = {SHADERMEND_VIEW_2D, SHADERMEND_VIEW_2D_ARRAY},
    [WGSL_3D] = {SHADERMEND_VIEW_3D},
    [WGSL_CUBE] = {SHADERMEND_VIEW_CUBE, SHADERMEND_VIEW_CUBE_ARRAY},
};

void *reflection_allocate(const struct reflection_store *store, size_t size)
{
    void *piece = arena_allocate(store->arena, size);

    if (!piece)
        job_fail_memory(store->job);
    return memset(piece, 0, size);
}

const char *reflection_string(const struct reflection_store *store, const char *string)
{
    size_t size = strlen(string) + 1;
    return memcpy(reflection_allocate(store, size), string, size);
}

static void copy_members(struct reflection_store *store, const struct wgsl_type *structure,
                         const struct shadermend_member **link)
{
    for (uint32_t i = 0; i < structure->count; i++) {
        const struct wgsl_member *member = &structure->members[i];

        REFLECTION_APPEND(store, struct shadermend_member, copy, link);
        copy->name = reflection_string(store, member->name);
        copy->type = reflection_type(store, member->type);
        copy->offset = member->offset;
        copy->size = member->size;
        copy->alignment = member->alignment;
    }
}

static void copy_layout(struct reflection_store *store, const struct wgsl_type *type,
                        struct shadermend_type *copy)
{
    copy->size = type->size;
    copy->alignment = type->alignment;
    copy->is_runtime_sized = type->flags & WGSL_HAS_RUNTIME_SIZE;
    if (type->kind == WGSL_TYPE_SCALAR || type->kind == WGSL_TYPE_ATOMIC)
        return;

    copy->count = type->count;
    if (type->kind == WGSL_TYPE_STRUCT) {
        copy_members(store, type, &copy->members);
    } else if (type->element) {
        copy->stride = type->stride;
        copy->element = reflection_type(store, type->element);
    }
}

static void copy_texture(const struct wgsl_type *type, struct shadermend_type *copy)
{
    copy->view_type = view_types[type->dimension][!!(type->flags & WGSL_IS_ARRAYED)];
    copy->is_depth = type->flags & WGSL_IS_DEPTH;
    copy->is_multisampled = type->flags & WGSL_IS_MULTISAMPLED;
    if (type->flags & WGSL_IS_STORAGE) {
        copy->format = formats[type->format - WGSL_FIRST_FORMAT];
        copy->format_name = wgsl_word_text(type->format);
    }
}

const struct shadermend_type *reflection_type(struct reflection_store *store,
                                              const struct wgsl_type *type)
{
    struct shadermend_type *copy = map_get(&store->types, type->id).pointer;

    if (copy)
        return copy;
    copy = reflection_allocate(store, sizeof *copy);
    copy->name = reflection_string(store, wgsl_type_name(store->job, type));
    copy->kind = kinds[type->kind];
    if (type->kind != WGSL_TYPE_ARRAY && type->kind != WGSL_TYPE_SAMPLER)
        copy->scalar = scalars[type->scalar];

    if (type->kind == WGSL_TYPE_SAMPLER)
        copy->is_comparison = type->flags & WGSL_IS_COMPARISON;
    else if (type->kind == WGSL_TYPE_TEXTURE)
        copy_texture(type, copy);
    else
        copy_layout(store, type, copy);

    map_at(store->job, &store->types, type->id)->pointer = copy;
    *store->next_type = copy;
    store->next_type = &copy->next;
    return copy;
}
