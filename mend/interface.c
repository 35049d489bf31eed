#include "mend/interface.h"

#include "base/hash.h"
#include "ir/analysis/resources.h"
#include "ir/analysis/uses.h"
#include "ir/decorations.h"
#include "ir/preamble.h"
#include "passes/walk.h"

#include <stdio.h>

/* What a variable asks of its descriptor, as bits of enum ir_descriptor. A combined image sampler
 * also serves a variable that is only an image or only a sampler. */
static unsigned needs_of(struct ir_builder *b, const struct ir_inst *variable)
{
    enum ir_descriptor descriptor = ir_descriptor_of(b, variable);

    return descriptor == IR_DESCRIPTOR_COMBINED_IMAGE_SAMPLER
               ? 1u << IR_DESCRIPTOR_SAMPLED_IMAGE | 1u << IR_DESCRIPTOR_SAMPLER
               : 1u << descriptor;
}

static struct map offers_of(struct ir_builder *original)
{
    struct map offers = {0};
    struct ir_binding at;

    IR_FOR_EACH_IN(global, original->module, IR_GLOBALS) {
        if (ir_binding_of(original->module, global->result, &at))
            map_at(original->job, &offers, ir_binding_key(at))->number |=
                needs_of(original, global);
    }
    return offers;
}

static void check_bindings(struct job *job, struct ir_builder *original,
                           struct ir_builder *replacement)
{
    struct map offers = offers_of(original);
    struct ir_binding at;

    IR_FOR_EACH_IN(global, replacement->module, IR_GLOBALS) {
        if (!ir_binding_of(replacement->module, global->result, &at))
            continue;
        uintptr_t offered = map_get(&offers, ir_binding_key(at)).number;

        if (needs_of(replacement, global) & ~offered)
            job_fail(job, FAILURE_UNSUPPORTED, "it uses set %u, binding %u, which %s", at.set,
                     at.binding,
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

/* --- WGSL's samplers. Vulkan lets a variable be just the image or just the sampler of a combined
 * image sampler: "Descriptor Set Interface". --- */

struct rebinding {
    struct code original, *replacement;
    struct arena *arena;
    struct map offers;
    struct map samplers; /* our own variables, by their bindings */
};

static bool has_sampler_for(const struct rebinding *r, struct ir_module *module, ir_id variable,
                            struct ir_binding *at)
{
    return ir_binding_of(module, variable, at) &&
           map_get(&r->offers, ir_binding_key(*at)).number & 1u << IR_DESCRIPTOR_SAMPLER;
}

static bool lacks_a_sampler(const struct rebinding *r, struct ir_builder *b)
{
    struct ir_binding at;

    IR_FOR_EACH_IN(global, b->module, IR_GLOBALS)
        if (ir_descriptor_of(b, global) == IR_DESCRIPTOR_SAMPLER &&
            !has_sampler_for(r, b->module, global->result, &at))
            return true;
    return false;
}

/* Whether the original has a sampler at the binding that a handle is loaded from. */
static bool comes_with_sampler(const struct rebinding *r, struct ir_module *module, ir_id handle,
                               struct ir_binding *at)
{
    const struct ir_inst *load = ir_def(module, handle);

    return load->op == IR_OP(Load) && has_sampler_for(r, module, load->arguments[0], at);
}

static ir_id sampler_at(struct rebinding *r, struct ir_builder *b, ir_id type, struct ir_binding at)
{
    uintptr_t *variable = &map_at(b->job, &r->samplers, ir_binding_key(at))->number;

    if (!*variable) {
        *variable = ir_global_variable(b, SpvStorageClassUniformConstant, type, 0);
        ir_decorate(b->module, (ir_id)*variable, SpvDecorationDescriptorSet, IR_LIST(at.set));
        ir_decorate(b->module, (ir_id)*variable, SpvDecorationBinding, IR_LIST(at.binding));
    }
    return (ir_id)*variable;
}

static void remove_if_unused(struct ir_module *module, const struct ir_inst *inst)
{
    if (!ir_is_used(module, inst->result))
        ir_remove(module, inst);
}

static void bind_samplers(struct job *job, void *data)
{
    struct rebinding *r = data;
    struct ir_builder b = ir_builder_for(ir_lift(job, r->replacement->words, r->replacement->size));
    struct ir_binding image, sampler;

    struct ir_builder original = ir_builder_for(ir_lift(job, r->original.words, r->original.size));
    r->offers = offers_of(&original);
    if (!lacks_a_sampler(r, &b))
        return;
    pass_walk_alone(b.module, (unsigned)pass_find("handle-args-inline"), (struct pass_value){0},
                    &pass_offline_device);
    IR_FOR_EACH_IN(inst, b.module, IR_FUNCTIONS) {
        if (inst->op != IR_OP(SampledImage) ||
            comes_with_sampler(r, b.module, inst->arguments[1], &sampler) ||
            !comes_with_sampler(r, b.module, inst->arguments[0], &image))
            continue;
        const struct ir_inst *load = ir_def(b.module, inst->arguments[1]);

        ir_place_before(&b, inst);
        ir_set_argument(b.module, inst, 1, ir_load(&b, sampler_at(r, &b, load->type, image)));
        remove_if_unused(b.module, load);
        remove_if_unused(b.module, ir_def(b.module, load->arguments[0]));
    }

    struct ir_words words = ir_emit_into(b.module, r->arena);
    *r->replacement = (struct code){words.words, words.count * sizeof *words.words};
}

bool interface_bind_samplers(struct code original, struct code *replacement, struct arena *arena,
                             struct failure *why)
{
    struct job job = {0};
    bool done = job_run(&job, bind_samplers, &(struct rebinding){original, replacement, arena});

    *why = job.failure;
    job_free(&job);
    return done;
}
