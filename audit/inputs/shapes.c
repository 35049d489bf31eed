/* The sizes, formats and samplers of an input. */
#include "audit/inputs/input.h"

enum {
    /* In bytes. A device gets only as much of an open-ended buffer as the run has touched. */
    OPEN_BUFFER_SIZE = 4 << 20,
    MEASURED_BUFFER_LIMIT = 256 << 10,

    RUNTIME_DESCRIPTORS = 16,
    ARRAY_LAYERS = 3,
    CUBE_ARRAY_LAYERS = 2,
    SAMPLES = 4,
};

static uint32_t buffer_size(const struct input *input, const struct resource *resource)
{
    const struct type *array = type_runtime_array(resource->type);
    uint32_t size = resource->type->size;

    if (resource->descriptor == IR_DESCRIPTOR_UNIFORM_BUFFER &&
        (array || size > input->limits->uniform_buffer_size))
        return input->limits->uniform_buffer_size;
    if (!array)
        return MAX(ROUND_UP(size, 4), 4);
    if (!(resource->uses & USE_MEASURED))
        return size + OPEN_BUFFER_SIZE;
    return size +
           MIN(input->array_length, MAX(MEASURED_BUFFER_LIMIT / array->stride, 1)) * array->stride;
}

/* An array that serves both ways has comparisons in its odd elements. */
static bool compares(const struct region *region)
{
    uint32_t uses = region->resource->uses;

    return uses & USE_COMPARED && (!(uses & USE_SAMPLED) || region->element % 2);
}

static const struct texel_format *format_of(const struct region *region)
{
    const struct resource *resource = region->resource;
    const struct image_type *type = &resource->type->image;
    const struct texel_format *declared = texel_format_of(type->format);

    if (compares(region) || (resource->uses & USE_COMPARED && resource->period == 1))
        return &texel_depth_format;
    return declared ? declared : texel_format_for(type->sampled, resource->uses & USE_ATOMIC);
}

/* No two axes are equally long, so that a swap of them shows. */
static struct image image_of(const struct input *input, const struct region *region)
{
    const struct resource *resource = region->resource;
    const struct image_type *type = &resource->type->image;
    const uint32_t *wanted = map_get(&input->hints->image_sizes, resource->variable).pointer;
    bool has_rows = type->dim != SpvDim1D && type->dim != SpvDimBuffer;
    bool has_levels = resource->descriptor == IR_DESCRIPTOR_SAMPLED_IMAGE ||
                      resource->descriptor == IR_DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
    struct image image = {
        format_of(region),
        {8, has_rows ? 4 : 1, type->dim == SpvDim3D ? 2 : 1},
        .layers = type->is_arrayed ? ARRAY_LAYERS : 1,
        .levels =
            has_levels && !type->is_multisampled && input->textures == TEXTURES_MIPMAPPED ? 3 : 1,
        .samples = type->is_multisampled ? SAMPLES : 1,
    };

    for (uint32_t axis = 0; wanted && axis < 3; axis++)
        image.size[axis] = MAX(image.size[axis], wanted[axis]);
    if (type->dim == SpvDimCube) {
        image.size[0] = image.size[1] = wanted ? MAX(image.size[0], image.size[1]) : 4;
        image.layers = 6 * (type->is_arrayed ? CUBE_ARRAY_LAYERS : 1);
    }
    if (type->dim == SpvDimSubpassData)
        image.size[0] = image.size[1] = FRAME_SIZE;
    return image;
}

static struct sampler sampler_of(const struct input *input, const struct region *region)
{
    static const enum address_mode modes[] = {
        [TEXTURES_PLAIN] = ADDRESS_REPEAT,
        [TEXTURES_MIPMAPPED] = ADDRESS_CLAMP,
        [TEXTURES_FILTERED] = ADDRESS_MIRROR,
    };

    return (struct sampler){
        modes[input->textures],
        input->textures == TEXTURES_FILTERED && input->limits->can_filter &&
            !(region->resource->uses & USE_UNFILTERED),
        compares(region),
    };
}

void input_describe(const struct input *input, struct region *region)
{
    const struct resource *resource = region->resource;

    if (!resource) {
        region->size = OPEN_BUFFER_SIZE;
        return;
    }

    enum type_kind kind = resource->type->kind;
    uint32_t wanted =
        (uint32_t)map_get(&input->hints->descriptor_counts, resource->variable).number;
    region->descriptors = resource->count ? resource->count : MAX(wanted, RUNTIME_DESCRIPTORS);
    if (kind == TYPE_SAMPLER || kind == TYPE_SAMPLED_IMAGE)
        region->sampler = sampler_of(input, region);
    if (kind == TYPE_IMAGE || kind == TYPE_SAMPLED_IMAGE) {
        region->image = image_of(input, region);
        region->size = image_level_offset(&region->image, region->image.levels);
    } else if (kind != TYPE_SAMPLER) {
        region->size = buffer_size(input, resource);
    }
}
