/* The kinds of descriptor that a variable can stand for. */
#ifndef IR_ANALYSIS_RESOURCES_H
#define IR_ANALYSIS_RESOURCES_H

#include "ir/builder/builder.h"

enum resource_kind {
    RESOURCE_SAMPLED_IMAGE, /* samplers too */
    RESOURCE_STORAGE_IMAGE,
    RESOURCE_UNIFORM_BUFFER,
    RESOURCE_STORAGE_BUFFER,
    RESOURCE_UNIFORM_TEXEL_BUFFER,
    RESOURCE_STORAGE_TEXEL_BUFFER,
    RESOURCE_INPUT_ATTACHMENT,
    RESOURCE_NONE,
};

/* For any global instruction. An array has the kind of its elements. */
enum resource_kind resource_kind_of(const struct ir_builder *b, const struct ir_inst *inst);

#endif
