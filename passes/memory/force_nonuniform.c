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

struct visit {
    ir_id value;
    bool is_whole_array; /* which the type of an untyped pointer does not show */
};

/* Follows the pointers and handles that come from one array. */
struct tracer {
    struct ir_builder *b;
    VECTOR(struct visit) waiting;
    struct map *visits;
    bool changed;
};

static void follow(struct tracer *t, ir_id value, bool is_whole_array)
{
    struct visit visit = {value, is_whole_array};

    if (value && !map_at(t->b->job, t->visits, (uint64_t)value << 1 | is_whole_array)->number++)
        VECTOR_PUSH(t->b->job, &t->waiting, visit);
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
    bool is_pointer = ir_storage_of(b, user->type) != SpvStorageClassMax;

    if (user->op == IR_OP(FunctionCall)) {
        follow(t, parameter_for(b->module, use), is_whole_array);
    } else if (is_whole_array) {
        uint32_t first = ir_first_index_of(user);

        if (first && first < user->argument_count) {
            if (ir_def(b->module, user->arguments[first])->parent)
                follow(t, user->result, false);
        } else if (is_pointer && user->type == ir_def(b->module, use->id)->type) {
            follow(t, user->result, true);
        }
    } else if (ir_is_handle(b, user->type) || (is_pointer && user->op != IR_OP(Load))) {
        follow(t, user->result, false);
    } else if (user->op == IR_OP(Load)) {
        t->changed |= ir_ensure_decoration(b->module, user->result, SpvDecorationNonUniform);
    }
}

static bool force_array(struct ir_builder *b, const struct ir_inst *array, struct map *visits)
{
    struct tracer t = {.b = b, .visits = visits};

    follow(&t, array->result, true);
    while (t.waiting.count) {
        struct visit visit = t.waiting.items[--t.waiting.count];

        if (!visit.is_whole_array)
            t.changed |= ir_ensure_decoration(b->module, visit.value, SpvDecorationNonUniform);
        IR_FOR_EACH_USE(use, b->module, visit.value) {
            if (use->certain)
                visit_use(&t, use, visit.is_whole_array);
        }
    }
    return t.changed;
}

/* With descriptor heaps, every access is non-uniform unless a decoration says otherwise
 * (VUID-RuntimeSpirv-None-10148). The claim may be made of any value that leads to the index. */
static bool drop_uniform_claims(struct ir_module *module)
{
    bool changed = false;

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        changed |= ir_undecorate(module, inst->result, SpvDecorationUniform);
        changed |= ir_undecorate(module, inst->result, SpvDecorationUniformId);
    }
    return changed;
}

static bool force_nonuniform(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct map visits = {0};
    bool changed = false;

    if (ir_has_capability(b->module, SpvCapabilityDescriptorHeapEXT))
        return drop_uniform_claims(b->module);

    IR_FOR_EACH_IN(inst, b->module, IR_GLOBALS) {
        const struct indexing *indexing = &indexings[ir_descriptor_of(b, inst)];
        ir_id type = ir_data_type_of(b, inst);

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
    .triggers = {IR_OP(TypeArray), IR_OP(TypeRuntimeArray), IR_OP(TypeUntypedPointerKHR)},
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
