/* Which of an image instruction's operands each parameter of a polyfill stands for. Parameters come
 * in the order of WGSL's texture builtins, which is also SPIR-V's but for a gather's component. */
#ifndef MEND_POLYFILL_IMAGE_SIGNATURE_H
#define MEND_POLYFILL_IMAGE_SIGNATURE_H

#include "mend/polyfill/variants.h"

enum image_role {
    IMAGE_TEXTURE,
    IMAGE_SAMPLER,
    IMAGE_COORDINATES,
    IMAGE_LAYER, /* if the function takes it apart from the coordinates */
    IMAGE_REFERENCE,
    IMAGE_COMPONENT,
    IMAGE_TEXEL,
    IMAGE_BIAS,
    IMAGE_LEVEL,
    IMAGE_GRADIENT_X,
    IMAGE_GRADIENT_Y,
    IMAGE_OFFSET,
    IMAGE_SAMPLE,
    IMAGE_ROLE_COUNT,
};

#define IMAGE_HAS(role) (1u << IMAGE_##role)

/* The roles, as bits, that the instruction always has. */
uint32_t image_fixed_roles(ir_op op);

/* The parameter for each role, or -1. */
struct image_parameters {
    int of[IMAGE_ROLE_COUNT];
};

/* For an instruction with these `roles`. Those in `optional` are zero, and need no parameter. */
bool image_match_signature(ir_op op, uint32_t roles, uint32_t optional,
                           struct polyfill_variant variant, const struct wgsl_signature *signature,
                           struct image_parameters *parameters);

/* Whether that holds for any valid instruction. */
bool image_signature_can_match(ir_op op, struct polyfill_variant variant,
                               const struct wgsl_signature *signature);

#endif
