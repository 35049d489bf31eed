#include "ir/analysis/resources.h"

#include "ir/analysis/type_traits.h"
#include "ir/decorations.h"

enum { DIMENSION = 1, SAMPLED = 5 };
enum { WITHOUT_SAMPLER = 2 };

static enum resource_kind kind_of_handle(const struct ir_builder *b, const struct ir_inst *type)
{
    if (type->op == IR_OP(TypeSampledImage))
        type = ir_def(b->module, type->arguments[0]);
    if (type->op != IR_OP(TypeImage))
        return type->op == IR_OP(TypeSampler) ? RESOURCE_SAMPLED_IMAGE : RESOURCE_NONE;

    bool is_storage = type->arguments[SAMPLED] == WITHOUT_SAMPLER;
    switch (type->arguments[DIMENSION]) {
    case SpvDimSubpassData:
        return RESOURCE_INPUT_ATTACHMENT;
    case SpvDimBuffer:
        return is_storage ? RESOURCE_STORAGE_TEXEL_BUFFER : RESOURCE_UNIFORM_TEXEL_BUFFER;
    default:
        return is_storage ? RESOURCE_STORAGE_IMAGE : RESOURCE_SAMPLED_IMAGE;
    }
}

enum resource_kind resource_kind_of(const struct ir_builder *b, const struct ir_inst *inst)
{
    if (inst->op != IR_OP(Variable))
        return RESOURCE_NONE;
    const struct ir_inst *type = type_under_arrays(b, ir_pointee(b, inst->result));

    switch (inst->arguments[0]) {
    case SpvStorageClassUniformConstant:
        return kind_of_handle(b, type);
    case SpvStorageClassUniform:
        /* The form that storage buffers had before SPIR-V 1.3. */
        return ir_find_decoration(b->module, type->result, SpvDecorationBufferBlock)
                   ? RESOURCE_STORAGE_BUFFER
                   : RESOURCE_UNIFORM_BUFFER;
    case SpvStorageClassStorageBuffer:
        return RESOURCE_STORAGE_BUFFER;
    default:
        return RESOURCE_NONE;
    }
}
