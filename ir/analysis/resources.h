/* The descriptor behind a variable: Vulkan's "Shader Resource Interface". */
#ifndef IR_ANALYSIS_RESOURCES_H
#define IR_ANALYSIS_RESOURCES_H

#include "ir/builder/builder.h"

/* As VkDescriptorType names them. */
enum ir_descriptor {
    IR_DESCRIPTOR_NONE, /* it is no resource, or one of a type that is unknown */
    IR_DESCRIPTOR_SAMPLER,
    IR_DESCRIPTOR_COMBINED_IMAGE_SAMPLER,
    IR_DESCRIPTOR_SAMPLED_IMAGE,
    IR_DESCRIPTOR_STORAGE_IMAGE,
    IR_DESCRIPTOR_UNIFORM_TEXEL_BUFFER,
    IR_DESCRIPTOR_STORAGE_TEXEL_BUFFER,
    IR_DESCRIPTOR_UNIFORM_BUFFER,
    IR_DESCRIPTOR_STORAGE_BUFFER,
    IR_DESCRIPTOR_INPUT_ATTACHMENT,
    IR_DESCRIPTOR_COUNT,
};

/* What a variable holds; 0 for an untyped one that does not say. */
ir_id ir_data_type_of(const struct ir_builder *b, const struct ir_inst *variable);

/* For any global instruction. An array has the descriptor of its elements. */
enum ir_descriptor ir_descriptor_of(const struct ir_builder *b, const struct ir_inst *global);

struct ir_binding {
    uint32_t set, binding;
};

/* For a map. */
static inline uint64_t ir_binding_key(struct ir_binding at)
{
    return (uint64_t)at.set << 32 | at.binding;
}

/* False for an id that is not decorated with a binding. */
bool ir_binding_of(struct ir_module *module, ir_id variable, struct ir_binding *binding);

#endif
