/* Some games index past the end of an array, which harms one driver and not another. */
#include "ir/analysis/pointers.h"
#include "ir/analysis/resources.h"
#include "ir/analysis/type_traits.h"
#include "ir/builder/guards.h"
#include "ir/preamble.h"
#include "passes/pass.h"

enum {
    PRIVATE = 1 << 0,
    WORKGROUP = 1 << 1,
    STAGE_IO = 1 << 2,
    DESCRIPTORS = 1 << 3,
    BUFFERS = 1 << 4,
    PHYSICAL = 1 << 5,
    UNTYPED = 1 << 6,
};

enum { RESOURCES, SAMPLERS }; /* the sizes that a rule may state */

/* An index of an access chain, and what leads up to it. */
struct step {
    const struct ir_inst *chain;
    struct ir_access_path path;
    bool is_untyped;
    uint32_t position;  /* of the index in the path */
    ir_id start, outer; /* the types that the first index and the one before this pick from */
    const struct ir_inst *type; /* what this one picks from */
};

/* A typed path reaches back through other chains. One that states its type, or steps over whole
 * objects first, starts at its own base. */
static bool trace_step(struct ir_builder *b, const struct ir_inst *chain, uint32_t argument,
                       struct step *step)
{
    struct ir_access_path *path = &step->path;
    uint32_t following = chain->argument_count - argument;
    struct ir_list indices = ir_arguments_from(chain, ir_first_index_of(chain));

    step->chain = chain;
    step->is_untyped = !ir_pointee(b, chain->type);
    if (ir_is_access_chain(chain)) {
        ir_trace_pointer(b, chain->result, path);
    } else {
        path->root = ir_def(b->module, chain->arguments[step->is_untyped]);
        path->non_uniform = ir_is_non_uniform(b, chain->result);
        path->count = indices.count <= IR_PATH_LIMIT ? (uint32_t)indices.count : 0;
        memcpy(path->indices, indices.words, path->count * sizeof(ir_id));
    }
    if (path->count < following)
        return false;
    step->position = path->count - following;
    step->start = step->is_untyped ? chain->arguments[0] : ir_pointee(b, path->root->result);
    step->outer = 0;
    step->type = ir_def(b->module, step->start);
    for (uint32_t i = 0; i < step->position; i++) {
        step->outer = step->type->result;
        step->type = ir_def(b->module, ir_indexed_type(b, step->outer, path->indices[i]));
    }
    return true;
}

static bool is_block(struct ir_builder *b, ir_id type)
{
    return ir_find_decoration(b->module, type, SpvDecorationBlock);
}

/* A descriptor heap may hold plain data too. */
static bool picks_untyped_descriptor(struct ir_builder *b, const struct step *step)
{
    const struct ir_inst *element = ir_type_under_arrays(b, step->type->result);

    return ir_is_handle(b, element->result) || element->op == IR_OP(TypeBufferEXT) ||
           element->op == IR_OP(TypeAccelerationStructureKHR) ||
           (!step->position && is_block(b, element->result) &&
            ir_descriptor_of(b, step->path.root));
}

/* The choice that covers the index. */
static uint32_t choice_of(struct ir_builder *b, const struct step *step)
{
    SpvStorageClass storage = ir_storage_of(b, step->path.root->result);

    if (storage == SpvStorageClassPhysicalStorageBuffer)
        return PHYSICAL;
    if (step->is_untyped)
        return picks_untyped_descriptor(b, step) ? DESCRIPTORS : UNTYPED;
    if (!ir_is_access_chain(step->chain))
        return 0;

    switch (storage) {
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
        return !step->position && step->path.root->op == IR_OP(Variable) ? DESCRIPTORS : BUFFERS;
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR:
        return BUFFERS;
    default:
        return PRIVATE;
    }
}

/* The length of an array of descriptors that declares none: the lesser of what the rule states and
 * what the pipeline's layout has. 0 if neither says. */
static ir_id descriptor_count(struct pass_context *pass, const struct step *step)
{
    struct ir_builder *b = pass->builder;
    bool is_sampler = ir_type_under_arrays(b, step->type->result)->op == IR_OP(TypeSampler);
    uint32_t count = pass->value->sizes[is_sampler ? SAMPLERS : RESOURCES];
    struct ir_binding at;

    if ((count || pass->value->number & DESCRIPTORS) &&
        ir_binding_of(b->module, step->path.root->result, &at)) {
        uint32_t in_layout = pass_descriptor_count(pass, at.set, at.binding);

        if (in_layout && (!count || in_layout < count))
            count = in_layout;
    }
    return count ? ir_u32(b, count) : 0;
}

/* Whether an untyped pointer is to the start of a buffer, as OpUntypedArrayLengthKHR demands. */
static bool starts_buffer(struct ir_builder *b, const struct ir_inst *pointer)
{
    uint32_t first = ir_first_index_of(pointer);

    if (first == 2 && pointer->argument_count == 3 && !ir_pointee(b, pointer->type) &&
        is_block(b, ir_element_type(b, pointer->arguments[0], 0)))
        pointer = ir_def(b->module, pointer->arguments[1]);
    return pointer->op == IR_OP(BufferPointerEXT) || ir_descriptor_of(b, pointer);
}

static ir_id clamp_step(struct pass_context *pass, const struct step *step, ir_id index);

/* The block that ends in the step's array. The chain that picks it from an array of descriptors may
 * not have been offered yet, so that index is clamped here too. */
static ir_id block_pointer(struct pass_context *pass, const struct step *step)
{
    struct step first = *step;

    first.position = 0;
    first.type = ir_def(pass->builder->module, step->start);
    if (step->position > 1)
        first.path.indices[0] = clamp_step(pass, &first, first.path.indices[0]);
    return ir_path_pointer(pass->builder, &first.path, step->position - 1);
}

/* The length of a buffer's runtime array as a u32, or 0 if the shader may not ask for it. */
static ir_id runtime_length(struct pass_context *pass, const struct step *step)
{
    struct ir_builder *b = pass->builder;
    const struct ir_access_path *path = &step->path;
    ir_id block = path->root->result;

    /* VUID-StandaloneSpirv-OpArrayLength-11805 forbids it in a uniform buffer. */
    if (!step->position || ir_has_capability(b->module, SpvCapabilityShader64BitIndexingEXT) ||
        (ir_storage_of(b, block) != SpvStorageClassStorageBuffer &&
         ir_descriptor_of(b, path->root) != IR_DESCRIPTOR_STORAGE_BUFFER))
        return 0;

    uint32_t member = ir_picked_member(b, path->indices[step->position - 1]);
    if (!step->is_untyped) {
        block = block_pointer(pass, step);
        return ir_build(b, IR_OP(ArrayLength), ir_type(b, IR_U32, 1), IR_LIST(block, member));
    }
    if (ir_first_index_of(step->chain) != 2 || !is_block(b, step->outer) ||
        !starts_buffer(b, path->root))
        return 0;
    if (step->position > 1) {
        ir_id index = path->indices[0];

        block = ir_build(b, IR_OP(UntypedAccessChainKHR), step->chain->type,
                         IR_LIST(step->start, block, index));
        ir_non_uniform_if(b, path->non_uniform || ir_is_non_uniform(b, index), block);
    }
    return ir_build(b, IR_OP(UntypedArrayLengthKHR), ir_type(b, IR_U32, 1),
                    IR_LIST(step->outer, block, member));
}

/* The length of what the index picks from, or 0 if it is unknown or the index is to stay. */
static ir_id length_at(struct pass_context *pass, const struct step *step)
{
    struct ir_builder *b = pass->builder;
    uint32_t choice = choice_of(b, step);

    if (choice == DESCRIPTORS && step->type->op == IR_OP(TypeRuntimeArray))
        return descriptor_count(pass, step);
    if (!(choice & pass->value->number))
        return 0;

    switch (step->type->op) {
    case IR_OP(TypeArray):
        return step->type->arguments[1];
    case IR_OP(TypeVector):
    case IR_OP(TypeMatrix):
        return ir_u32(b, step->type->arguments[1]);
    case IR_OP(TypeRuntimeArray):
        return runtime_length(pass, step);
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

static ir_id clamp_step(struct pass_context *pass, const struct step *step, ir_id index)
{
    struct ir_builder *b = pass->builder;
    ir_id length = is_dynamic(b, index) ? length_at(pass, step) : 0;

    if (!length)
        return index;
    return ir_non_uniform_if(b, ir_is_non_uniform(b, index), ir_clamp_index(b, index, length));
}

static bool clamp_argument(struct pass_context *pass, const struct ir_inst *chain,
                           uint32_t argument)
{
    ir_id index = chain->arguments[argument];
    struct step step;

    if (trace_step(pass->builder, chain, argument, &step))
        ir_set_argument(pass->builder->module, chain, argument, clamp_step(pass, &step, index));
    return chain->arguments[argument] != index;
}

static enum pass_question asks(const struct pass_value *value)
{
    bool bounds_descriptors =
        value->number & DESCRIPTORS || value->sizes[RESOURCES] || value->sizes[SAMPLERS];

    return bounds_descriptors ? PASS_ASKS_LAYOUT : PASS_ASKS_NOTHING;
}

static ir_id rewrite_chain(struct pass_context *pass, const struct ir_inst *chain)
{
    bool changed = false;

    if (!(pass->value->number & BUFFERS) && asks(pass->value) == PASS_ASKS_NOTHING &&
        ir_is_access_chain(chain) &&
        ir_storage_of(pass->builder, chain->type) == SpvStorageClassUniform)
        return PASS_KEEP;
    for (uint32_t i = ir_first_index_of(chain); i < chain->argument_count; i++)
        changed |= is_dynamic(pass->builder, chain->arguments[i]) && clamp_argument(pass, chain, i);
    return changed ? PASS_EDITED : PASS_KEEP;
}

static inline bool may_be_dynamic(const struct ir_module *module, const struct ir_inst *chain)
{
    ir_id parents = 0;

    for (uint32_t i = 1; i < chain->argument_count; i++)
        parents |= ir_def(module, chain->arguments[i])->parent;
    return parents;
}

static const struct ir_inst *find_chain(const struct ir_module *module, struct ir_op_search *search)
{
    return ir_find_if(module, search, may_be_dynamic);
}

const struct pass pass_clamp_array_index = {
    .name = "clamp-array-index",
    .summary = "Limits each dynamic index to the last element.",
    .class = PASS_DEFINING,
    .triggers = {IR_OP(AccessChain), IR_OP(InBoundsAccessChain), IR_OP(PtrAccessChain),
                 IR_OP(UntypedAccessChainKHR), IR_OP(UntypedInBoundsAccessChainKHR),
                 IR_OP(UntypedPtrAccessChainKHR)},
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary = "the memory; in buffers, the clamp overrides robust access",
            /* Behind a physical or an untyped pointer, a declared length may say nothing of the
             * memory. */
            .fallback = "private+workgroup+stage-io+descriptors+buffers",
            /* robustBufferAccess2 promises to drop a write past the end, which a clamp would put
             * into the last element; and programs bind more descriptors than they declare. */
            .in_safe = "private+workgroup",
            .choices = {"private", "workgroup", "stage-io", "descriptors", "buffers", "physical",
                        "untyped"},
            .sizes = {[RESOURCES] = "resources", [SAMPLERS] = "samplers"},
        },
    .asks = asks,
    .find = find_chain,
    .rewrite = rewrite_chain,
};
