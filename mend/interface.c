#include "mend/interface.h"

#include "base/hash.h"
#include "ir/analysis/resources.h"
#include "ir/preamble.h"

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
    struct ir_builder replacement = ir_builder_for(code_lift(job, c->replacement));

    c->blames_original = true;
    struct ir_builder original = ir_builder_for(code_lift(job, c->original));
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
    struct failure failure;
    bool fits = job_run_once(compare, &comparison, &failure);

    *why = failure;
    if (comparison.blames_original)
        snprintf(why->message, sizeof why->message, "the original cannot be read (%.200s)",
                 failure.message);
    return fits;
}
