/* Images in memory, and the numbers in their texels: Vulkan's "Texel Input Operations" and "Texel
 * Output Operations". */
#ifndef AUDIT_REFERENCE_VALUES_TEXEL_H
#define AUDIT_REFERENCE_VALUES_TEXEL_H

#include "audit/reference/values/scalar.h"

#include <vulkan/vulkan_core.h>

enum numeric_format { NUMERIC_FLOAT, NUMERIC_UNORM, NUMERIC_SNORM, NUMERIC_UINT, NUMERIC_SINT };

struct texel_format {
    VkFormat format;
    enum numeric_format numeric;
    uint8_t bits[4]; /* of each component; 0 for those that it lacks */
};

extern const struct texel_format texel_depth_format;

/* NULL for SpvImageFormatUnknown, or one that is newer than this. */
const struct texel_format *texel_format_of(SpvImageFormat format);

/* One that holds every value of a scalar, in one component or in four. */
const struct texel_format *texel_format_for(enum ir_scalar scalar, bool has_one_component);

/* A texel lies in memory as so many scalars of one type: its components, or one packed word. */
struct texel_storage {
    enum ir_scalar type;
    uint32_t count, size;
};

struct texel_storage texel_storage_of(const struct texel_format *format);

void texel_decode(const struct texel_format *format, const struct scalar *stored,
                  struct scalar components[4]);
void texel_encode(const struct texel_format *format, const struct scalar components[4],
                  struct scalar *stored);

/* One component of a width, from or to a value of 32 bits. The packing instructions use them too.
 */
struct scalar texel_decode_number(enum numeric_format numeric, unsigned width,
                                  struct scalar stored);
struct scalar texel_encode_number(enum numeric_format numeric, unsigned width, struct scalar value);

/* Texels are tightly packed: level after level, and in each layer after layer. */
struct image {
    const struct texel_format *format;
    uint32_t size[3], layers, levels; /* each at least 1; a cube has six layers */
    uint32_t samples;                 /* if there are several, the whole image is one texel */
};

static inline uint32_t image_extent(const struct image *image, uint32_t axis, uint32_t level)
{
    return MAX(image->size[axis] >> level, 1);
}

/* In bytes. The level after the last starts at the image's end. */
uint32_t image_level_offset(const struct image *image, uint32_t level);
uint32_t image_texel_offset(const struct image *image, uint32_t level, uint32_t layer,
                            const uint32_t position[3]);

#endif
