/* What fetching and sampling share. */
#ifndef AUDIT_REFERENCE_OPERATIONS_IMAGE_H
#define AUDIT_REFERENCE_OPERATIONS_IMAGE_H

#include "audit/reference/operations/operation.h"

/* The indices of the operands that an instruction's mask announces; 0 for those that it lacks. */
struct image_operands {
    uint32_t bias, lod, gradients, offset, offsets, sample, least_lod;
};

struct image_operands image_operands_at(const struct step *step, uint32_t mask_index);

/* The coordinates within one layer; a cube has two. */
static inline uint32_t image_axes(const struct image_type *type)
{
    return type->dim == SpvDim3D ? 3 : type->dim == SpvDim1D || type->dim == SpvDimBuffer ? 1 : 2;
}

/* The image of the first operand; NULL if the lane has been dropped. */
struct region *image_region(const struct step *step, struct lane *lane);

void image_read_texel(const struct step *step, const struct lane *lane, struct region *region,
                      uint32_t offset, struct scalar components[4]);

/* Puts texel components into the result. They count as the step's own. */
void image_give(const struct step *step, const struct lane *lane,
                const struct scalar components[4]);

#endif
