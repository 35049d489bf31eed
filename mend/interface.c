#include "mend/interface.h"

#include "base/hash.h"
#include "ir/builder/builder.h"
#include "ir/decorations.h"
#include "ir/preamble.h"

#include <stdio.h>

/* What a variable asks of the descriptor behind it, as bits: one that is both an image and a
 * sampler serves a variable of either kind. */
enum need {
    NEED_UNIFORM_BUFFER = 1 << 0,
    NEED_STORAGE_BUFFER = 1 << 1,
    NEED_SAMPLER = 1 << 2,
    NEED_SAMPLED_IMAGE = 1 << 3,
    NEED_STORAGE_IMAGE = 1 << 4,
    NEED_UNIFORM_TEXELS = 1 << 5,
    NEED_STORAGE_TEXELS = 1 << 6,
    NEED_INPUT_ATTACHMENT = 1 << 7,
    NEED_OTHER = 1 << 8,
};

/* Arguments of OpTypeImage, and the value of the second for an image without a sampler. */
enum { IMAGE_DIMENSION = 1, IMAGE_SAMPLED = 5, SAMPLED_NEVER = 2 };

struct resource {
    uint32_t set, binding;
    unsigned needs; /* 0 if the variable has no binding */
};

static unsigned needs_of_image(const struct ir_inst *image)
{
    if (image->op != IR_OP(TypeImage))
        return NEED_OTHER;

    bool is_storage = image->arguments[IMAGE_SAMPLED] == SAMPLED_NEVER;
    if (image->arguments[IMAGE_DIMENSION] == SpvDimSubpassData)
        return NEED_INPUT_ATTACHMENT;
    if (image->arguments[IMAGE_DIMENSION] == SpvDimBuffer)
        return is_storage ? NEED_STORAGE_TEXELS : NEED_UNIFORM_TEXELS;
    return is_storage ? NEED_STORAGE_IMAGE : NEED_SAMPLED_IMAGE;
}

static unsigned needs_of(struct ir_builder *b, const struct ir_inst *variable)
{
    const struct ir_inst *type = ir_def(b->module, ir_pointee(b, variable->result));
    SpvStorageClass storage = ir_storage_of(b, variable->result);

    if (type->op == IR_OP(TypeArray) || type->op == IR_OP(TypeRuntimeArray))
        type = ir_def(b->module, type->arguments[0]);
    if (storage == SpvStorageClassStorageBuffer ||
        ir_find_decoration(b->module, type->result, SpvDecorationBufferBlock))
        return NEED_STORAGE_BUFFER;
    if (storage == SpvStorageClassUniform)
        return NEED_UNIFORM_BUFFER;
    if (type->op == IR_OP(TypeSampler))
        return NEED_SAMPLER;
    if (type->op != IR_OP(TypeSampledImage))
        return needs_of_image(type);

    unsigned needs = needs_of_image(ir_def(b->module, type->arguments[0]));
    return needs == NEED_SAMPLED_IMAGE ? needs | NEED_SAMPLER : needs;
}

static struct resource resource_of(struct ir_builder *b, const struct ir_inst *global)
{
    struct ir_module *module = b->module;
    const struct ir_decoration *set =
        ir_find_decoration(module, global->result, SpvDecorationDescriptorSet);
    const struct ir_decoration *binding =
        ir_find_decoration(module, global->result, SpvDecorationBinding);

    if (!binding)
        return (struct resource){0};
    return (struct resource){set ? ir_decoration_value(module, set) : 0,
                             ir_decoration_value(module, binding), needs_of(b, global)};
}

static uint64_t key_of(struct resource resource)
{
    return (uint64_t)resource.set << 32 | resource.binding;
}

static void check_bindings(struct job *job, struct ir_builder *original,
                           struct ir_builder *replacement)
{
    struct map offers = {0};

    IR_FOR_EACH_IN(global, original->module, IR_GLOBALS) {
        struct resource offer = resource_of(original, global);
        if (offer.needs)
            map_at(job, &offers, key_of(offer))->number |= offer.needs;
    }
    IR_FOR_EACH_IN(global, replacement->module, IR_GLOBALS) {
        struct resource wish = resource_of(replacement, global);
        uintptr_t offered = map_get(&offers, key_of(wish)).number;

        if (wish.needs & ~offered)
            job_fail(job, FAILURE_UNSUPPORTED, "it uses set %u, binding %u, which %s", wish.set,
                     wish.binding,
                     offered ? "is another kind of descriptor in the original"
                             : "the original lacks");
    }
}

static bool has_push_constants(struct ir_builder *b)
{
    IR_FOR_EACH_IN(global, b->module, IR_GLOBALS)
        if (global->op == IR_OP(Variable) &&
            ir_storage_of(b, global->result) == SpvStorageClassPushConstant)
            return true;
    return false;
}

static uint64_t hash_of_name(struct ir_entry entry)
{
    return hash_bytes(entry.name, strlen(entry.name));
}

static void check_entry_points(struct job *job, const struct ir_module *original,
                               const struct ir_module *replacement, const char *only)
{
    struct map stages_by_name = {0};

    IR_FOR_EACH_ENTRY(entry, replacement)
        map_at(job, &stages_by_name, hash_of_name(entry))->number |= entry.stage;
    IR_FOR_EACH_ENTRY(entry, original)
        if ((!only || !strcmp(entry.name, only)) &&
            !(map_get(&stages_by_name, hash_of_name(entry)).number & entry.stage))
            job_fail(job, FAILURE_UNSUPPORTED, "it lacks the %s entry point '%s'",
                     ir_stage_name(entry.stage), entry.name);
}

struct comparison {
    struct code original, replacement;
    const char *entry_point;
    bool blames_original;
};

static void compare(struct job *job, void *data)
{
    struct comparison *c = data;
    struct ir_builder replacement =
        ir_builder_for(ir_lift(job, c->replacement.words, c->replacement.size));

    c->blames_original = true;
    struct ir_builder original = ir_builder_for(ir_lift(job, c->original.words, c->original.size));
    c->blames_original = false;

    check_entry_points(job, original.module, replacement.module, c->entry_point);
    check_bindings(job, &original, &replacement);
    if (has_push_constants(&replacement) && !has_push_constants(&original))
        job_fail(job, FAILURE_UNSUPPORTED, "it uses push constants, which the original lacks");
}

bool interface_fits(struct code original, struct code replacement, const char *entry_point,
                    struct failure *why)
{
    struct comparison comparison = {original, replacement, entry_point};
    struct job job = {0};
    bool fits = job_run(&job, compare, &comparison);

    *why = job.failure;
    if (comparison.blames_original)
        snprintf(why->message, sizeof why->message, "the original cannot be read (%.200s)",
                 job.failure.message);
    job_free(&job);
    return fits;
}
