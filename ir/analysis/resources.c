#include "ir/analysis/resources.h"

#include "ir/analysis/type_traits.h"
#include "ir/decorations.h"

/* Arguments of OpTypeImage, and the value of the second for an image that takes no sampler. */
enum { DIMENSION = 1, SAMPLED = 5 };
enum { WITHOUT_SAMPLER = 2 };

static enum ir_descriptor descriptor_of_handle(const struct ir_builder *b,
                                               const struct ir_inst *type)
{
    bool has_sampler = type->op == IR_OP(TypeSampledImage);

    if (has_sampler)
        type = ir_def(b->module, type->arguments[0]);
    if (type->op != IR_OP(TypeImage))
        return type->op == IR_OP(TypeSampler) ? IR_DESCRIPTOR_SAMPLER : IR_DESCRIPTOR_NONE;

    bool is_storage = type->arguments[SAMPLED] == WITHOUT_SAMPLER;
    if (type->arguments[DIMENSION] == SpvDimSubpassData)
        return IR_DESCRIPTOR_INPUT_ATTACHMENT;
    if (type->arguments[DIMENSION] == SpvDimBuffer)
        return is_storage ? IR_DESCRIPTOR_STORAGE_TEXEL_BUFFER : IR_DESCRIPTOR_UNIFORM_TEXEL_BUFFER;
    if (is_storage)
        return IR_DESCRIPTOR_STORAGE_IMAGE;
    return has_sampler ? IR_DESCRIPTOR_COMBINED_IMAGE_SAMPLER : IR_DESCRIPTOR_SAMPLED_IMAGE;
}

ir_id ir_data_type_of(const struct ir_builder *b, const struct ir_inst *variable)
{
    bool names_type = variable->op == IR_OP(UntypedVariableKHR) && variable->argument_count > 1;
    return names_type ? variable->arguments[1] : ir_pointee(b, variable->result);
}

static const struct ir_inst *element_type_of(const struct ir_builder *b,
                                             const struct ir_inst *variable)
{
    return ir_type_under_arrays(b, ir_data_type_of(b, variable));
}

enum ir_descriptor ir_descriptor_of(const struct ir_builder *b, const struct ir_inst *global)
{
    if (global->op != IR_OP(Variable) && global->op != IR_OP(UntypedVariableKHR))
        return IR_DESCRIPTOR_NONE;

    switch (global->arguments[0]) {
    case SpvStorageClassUniformConstant:
        return descriptor_of_handle(b, element_type_of(b, global));
    case SpvStorageClassUniform:
        /* The form that storage buffers had before SPIR-V 1.3. */
        return ir_find_decoration(b->module, element_type_of(b, global)->result,
                                  SpvDecorationBufferBlock)
                   ? IR_DESCRIPTOR_STORAGE_BUFFER
                   : IR_DESCRIPTOR_UNIFORM_BUFFER;
    case SpvStorageClassStorageBuffer:
        return IR_DESCRIPTOR_STORAGE_BUFFER;
    default:
        return IR_DESCRIPTOR_NONE;
    }
}

bool ir_binding_of(struct ir_module *module, ir_id variable, struct ir_binding *binding)
{
    const struct ir_decoration *set =
        ir_find_decoration(module, variable, SpvDecorationDescriptorSet);
    const struct ir_decoration *number = ir_find_decoration(module, variable, SpvDecorationBinding);

    if (number)
        *binding = (struct ir_binding){set ? ir_decoration_value(module, set) : 0,
                                       ir_decoration_value(module, number)};
    return number;
}
