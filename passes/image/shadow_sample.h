/* A depth comparison that a gather can stand in for: a gather reads level 0 and nothing else. */
#ifndef PASSES_IMAGE_SHADOW_SAMPLE_H
#define PASSES_IMAGE_SHADOW_SAMPLE_H

#include "ir/builder/builder.h"

#define SHADOW_SAMPLES IR_OP(ImageSampleDrefImplicitLod), IR_OP(ImageSampleDrefExplicitLod)

struct shadow_sample {
    ir_id sampled_image, image_type, coordinate, reference;
    ir_id offset; /* in texels, or 0 */
    bool is_arrayed;
};

/* False for an image of another dimension, and for a sample with a bias, gradients, a level that
 * may not be 0, or any other operand than an offset. */
bool shadow_sample_read(const struct ir_builder *b, const struct ir_inst *inst, SpvDim dimension,
                        struct shadow_sample *shadow);

/* The four comparisons around a coordinate. The sample's offset is not applied. */
ir_id shadow_sample_gather(struct ir_builder *b, const struct shadow_sample *sample,
                           ir_id coordinate);

#endif
