/* Some games index an array of descriptors differently in neighbouring invocations, and do not say
 * so. A driver may then use one invocation's descriptor for all of them. */
#include "base/vector.h"
#include "ir/analysis/functions.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/resources.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/uses.h"
#include "ir/preamble.h"
#include "passes/pass.h"

enum choice {
    TEXTURES,
    STORAGE_IMAGES,
    UNIFORM_BUFFERS,
    STORAGE_BUFFERS,
    UNIFORM_TEXEL_BUFFERS,
    STORAGE_TEXEL_BUFFERS,
    INPUT_ATTACHMENTS,
};

#define ROW(choice, kind)                                                                          \
    {                                                                                              \
        1 << choice, SpvCapability##kind##ArrayNonUniformIndexing                                  \
    }

static const struct indexing {
    uint32_t choice;
    SpvCapability capability;
} indexings[IR_DESCRIPTOR_COUNT] = {
    [IR_DESCRIPTOR_SAMPLER] = ROW(TEXTURES, SampledImage),
    [IR_DESCRIPTOR_COMBINED_IMAGE_SAMPLER] = ROW(TEXTURES, SampledImage),
    [IR_DESCRIPTOR_SAMPLED_IMAGE] = ROW(TEXTURES, SampledImage),
    [IR_DESCRIPTOR_STORAGE_IMAGE] = ROW(STORAGE_IMAGES, StorageImage),
    [IR_DESCRIPTOR_UNIFORM_BUFFER] = ROW(UNIFORM_BUFFERS, UniformBuffer),
    [IR_DESCRIPTOR_STORAGE_BUFFER] = ROW(STORAGE_BUFFERS, StorageBuffer),
    [IR_DESCRIPTOR_UNIFORM_TEXEL_BUFFER] = ROW(UNIFORM_TEXEL_BUFFERS, UniformTexelBuffer),
    [IR_DESCRIPTOR_STORAGE_TEXEL_BUFFER] = ROW(STORAGE_TEXEL_BUFFERS, StorageTexelBuffer),
    [IR_DESCRIPTOR_INPUT_ATTACHMENT] = ROW(INPUT_ATTACHMENTS, InputAttachment),
};

/* Follows the pointers and handles that come from one array. */
struct tracer {
    struct ir_builder *b;
    VECTOR(ir_id) waiting;
    struct map *visits;
    bool changed;
};

static void follow(struct tracer *t, ir_id value)
{
    if (value && !map_at(t->b->job, t->visits, value)->number++)
        VECTOR_PUSH(t->b->job, &t->waiting, value);
}

/* The parameter that takes a call's argument, or 0. */
static ir_id parameter_for(const struct ir_module *module, const struct ir_use *argument)
{
    const struct ir_inst *inst = ir_def(module, argument->inst->arguments[0]);

    for (uint32_t i = 0; inst && i < argument->index; i++)
        inst = ir_next_parameter(inst);
    return inst ? inst->result : 0;
}

static void visit_use(struct tracer *t, const struct ir_use *use, bool is_whole_array)
{
    struct ir_builder *b = t->b;
    const struct ir_inst *user = use->inst;
    bool is_pointer = ir_pointee(b, user->type);

    if (user->op == IR_OP(FunctionCall)) {
        follow(t, parameter_for(b->module, use));
    } else if (is_whole_array) {
        bool picks_dynamically = ir_is_access_chain(user) && user->argument_count > 1 &&
                                 ir_def(b->module, user->arguments[1])->parent;
        if (picks_dynamically || (is_pointer && user->type == ir_def(b->module, use->id)->type))
            follow(t, user->result);
    } else if (ir_is_handle(b, user->type) || (is_pointer && user->op != IR_OP(Load))) {
        follow(t, user->result);
    } else if (user->op == IR_OP(Load)) {
        t->changed |= ir_ensure_decoration(b->module, user->result, SpvDecorationNonUniform);
    }
}

static bool force_array(struct ir_builder *b, const struct ir_inst *array, struct map *visits)
{
    struct tracer t = {.b = b, .visits = visits};

    follow(&t, array->result);
    while (t.waiting.count) {
        ir_id value = t.waiting.items[--t.waiting.count];
        bool is_whole_array = ir_pointee(b, value) == ir_pointee(b, array->result);

        if (!is_whole_array)
            t.changed |= ir_ensure_decoration(b->module, value, SpvDecorationNonUniform);
        IR_FOR_EACH_USE(use, b->module, value) {
            if (use->certain)
                visit_use(&t, use, is_whole_array);
        }
    }
    return t.changed;
}

static bool force_nonuniform(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct map visits = {0};
    bool changed = false;

    IR_FOR_EACH_IN(inst, b->module, IR_GLOBALS) {
        const struct indexing *indexing = &indexings[ir_descriptor_of(b, inst)];
        ir_id type = ir_pointee(b, inst->result);

        if (!(pass->value->number & indexing->choice) ||
            ir_type_under_arrays(b, type)->result == type || !force_array(b, inst, &visits))
            continue;
        ir_add_extension(b->module, "SPV_EXT_descriptor_indexing", IR_VERSION(1, 5));
        ir_add_capability(b->module, SpvCapabilityShaderNonUniform);
        ir_add_capability(b->module, indexing->capability);
        changed = true;
    }
    return changed;
}

const struct pass pass_force_nonuniform = {
    .name = "force-nonuniform",
    .summary = "Treats every dynamic index into an array of descriptors as non-uniform.",
    .class = PASS_DEFINING,
    .triggers = {IR_OP(TypeArray), IR_OP(TypeRuntimeArray)},
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary = "the kinds of descriptor, each of which needs its own feature",
            .fallback = "textures+storage-images+storage-buffers",
            /* In the order of enum choice. */
            .choices = {"textures", "storage-images", "uniform-buffers", "storage-buffers",
                        "uniform-texel-buffers", "storage-texel-buffers", "input-attachments"},
            .features_follow_choices = true,
        },
    .features =
        {
            "shaderSampledImageArrayNonUniformIndexing",
            "shaderStorageImageArrayNonUniformIndexing",
            "shaderUniformBufferArrayNonUniformIndexing",
            "shaderStorageBufferArrayNonUniformIndexing",
            "shaderUniformTexelBufferArrayNonUniformIndexing",
            "shaderStorageTexelBufferArrayNonUniformIndexing",
            "shaderInputAttachmentArrayNonUniformIndexing",
        },
    .run = force_nonuniform,
};
