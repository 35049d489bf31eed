/* Some games index past the end of an array, which harms one driver and not another. */
#include "ir/analysis/pointers.h"
#include "ir/analysis/resources.h"
#include "ir/builder/guards.h"
#include "ir/preamble.h"
#include "passes/pass.h"

enum {
    PRIVATE = 1 << 0,
    WORKGROUP = 1 << 1,
    STAGE_IO = 1 << 2,
    DESCRIPTORS = 1 << 3,
    BUFFERS = 1 << 4
};

/* The choice that covers the path's index at `position`. */
static uint32_t choice_of(const struct ir_builder *b, const struct ir_access_path *path,
                          uint32_t position)
{
    switch (ir_storage_of(b, path->root->result)) {
    case SpvStorageClassPhysicalStorageBuffer:
        /* The declared length says nothing of the memory behind an address. */
        return 0;
    case SpvStorageClassWorkgroup:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        return WORKGROUP;
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        return STAGE_IO;
    case SpvStorageClassUniformConstant:
        return DESCRIPTORS;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        return !position && path->root->op == IR_OP(Variable) ? DESCRIPTORS : BUFFERS;
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR:
        return BUFFERS;
    default:
        return PRIVATE;
    }
}

/* Whether OpArrayLength gives the length of a runtime array on this path as a u32. */
static bool can_ask_length(const struct ir_builder *b, const struct ir_access_path *path)
{
    if (ir_has_capability(b->module, SpvCapabilityShader64BitIndexingEXT))
        return false;
    /* VUID-StandaloneSpirv-OpArrayLength-11805 forbids it in a uniform buffer. */
    return ir_storage_of(b, path->root->result) == SpvStorageClassStorageBuffer ||
           ir_descriptor_of(b, path->root) == IR_DESCRIPTOR_STORAGE_BUFFER;
}

/* The length of what the index at `position` picks from, or 0 if the shader cannot know it. */
static ir_id length_at(struct ir_builder *b, const struct ir_access_path *path, uint32_t position)
{
    const struct ir_inst *type = ir_def(b->module, ir_path_type(b, path, position));

    switch (type->op) {
    case IR_OP(TypeArray):
        return type->arguments[1];
    case IR_OP(TypeVector):
    case IR_OP(TypeMatrix):
        return ir_u32(b, type->arguments[1]);
    case IR_OP(TypeRuntimeArray): {
        if (!position || !can_ask_length(b, path))
            return 0;
        ir_id block = ir_path_pointer(b, path, position - 1);
        return ir_build(b, IR_OP(ArrayLength), ir_type(b, IR_U32, 1),
                        IR_LIST(block, ir_picked_member(b, path->indices[position - 1])));
    }
    default:
        return 0;
    }
}

/* A specialization constant does not count. Clamping would make it a computed index, for which an
 * array of descriptors needs a feature such as shaderSampledImageArrayDynamicIndexing. */
static bool is_dynamic(const struct ir_builder *b, ir_id index)
{
    return ir_def(b->module, index)->parent && ir_is_integer(ir_scalar_of(b, index));
}

static bool clamp_argument(struct pass_context *pass, const struct ir_inst *chain,
                           uint32_t argument)
{
    struct ir_builder *b = pass->builder;
    ir_id index = chain->arguments[argument];
    uint32_t following = chain->argument_count - argument;
    struct ir_access_path path;

    ir_trace_pointer(b, chain->result, &path);
    if (path.count < following ||
        !(choice_of(b, &path, path.count - following) & pass->value->number))
        return false;
    ir_id length = length_at(b, &path, path.count - following);
    ir_id clamped = length ? ir_clamp_index(b, index, length) : index;

    ir_set_argument(b->module, chain, argument,
                    ir_non_uniform_if(b, ir_is_non_uniform(b, index), clamped));
    return clamped != index;
}

static ir_id rewrite_chain(struct pass_context *pass, const struct ir_inst *chain)
{
    bool changed = false;

    for (uint32_t i = 1; i < chain->argument_count; i++)
        changed |= is_dynamic(pass->builder, chain->arguments[i]) && clamp_argument(pass, chain, i);
    return changed ? PASS_EDITED : PASS_KEEP;
}

const struct pass pass_clamp_array_index = {
    .name = "clamp-array-index",
    .summary = "Limits each dynamic index to the last element.",
    .class = PASS_DEFINING,
    .triggers = {IR_OP(AccessChain), IR_OP(InBoundsAccessChain)},
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary = "the memory; in buffers, the clamp overrides robust access",
            .fallback = "private+workgroup+stage-io+descriptors+buffers",
            /* robustBufferAccess2 promises to drop a write past the end, which a clamp would put
             * into the last element; and programs bind more descriptors than they declare. */
            .in_safe = "private+workgroup",
            .choices = {"private", "workgroup", "stage-io", "descriptors", "buffers"},
        },
    .rewrite = rewrite_chain,
};
