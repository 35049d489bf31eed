/* Sampling instructions, taken apart so that a pass can change how they choose their level of
 * detail. SPIR-V 3.2.13, "Image Operands". */
#ifndef PASSES_SHARED_SAMPLE_H
#define PASSES_SHARED_SAMPLE_H

#include "ir/builder/builder.h"

/* For a pass's triggers. The sparse projective forms are reserved. */
#define IMPLICIT_SAMPLES                                                                           \
    IR_OP(ImageSampleImplicitLod), IR_OP(ImageSampleDrefImplicitLod),                              \
        IR_OP(ImageSampleProjImplicitLod), IR_OP(ImageSampleProjDrefImplicitLod),                  \
        IR_OP(ImageSparseSampleImplicitLod), IR_OP(ImageSparseSampleDrefImplicitLod)

#define TAKERS_OF_DERIVATIVES                                                                      \
    IMPLICIT_SAMPLES, IR_OP(ImageQueryLod), IR_OP(DPdx), IR_OP(DPdy), IR_OP(Fwidth),               \
        IR_OP(DPdxFine), IR_OP(DPdyFine), IR_OP(FwidthFine), IR_OP(DPdxCoarse), IR_OP(DPdyCoarse), \
        IR_OP(FwidthCoarse)

/* Whether the op is in those lists. */
bool is_implicit_sample(ir_op op);
bool takes_derivatives(ir_op op);

struct sample {
    const struct ir_inst *inst;
    ir_id sampled_image, image_type, coordinate;
    SpvDim dimension;
    uint32_t axes; /* the coordinate's components before the layer or q */
    bool is_projective;

    ir_id bias, lod, gradients[2], min_lod; /* 0 where it has none */

    /* What sample_write() carries over. */
    struct ir_list before_mask, offsets, after_min_lod;
    uint32_t other_operands;
};

/* False for any other instruction, and for an image of an unknown type. */
bool sample_read(const struct ir_builder *b, const struct ir_inst *inst, struct sample *sample);

/* Edits the instruction. It is of the explicit form if it has a level or gradients. */
void sample_write(struct ir_builder *b, const struct sample *sample);

/* The image without its sampler, for a query. */
ir_id sample_image_for_query(struct ir_builder *b, ir_id sampled_image, ir_id image_type);

#endif
