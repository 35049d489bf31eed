#include "mend/polyfill/walk.h"

#include "base/hash.h"
#include "ir/analysis/reach.h"
#include "ir/builder/flow.h"
#include "ir/decorations.h"
#include "ir/preamble.h"
#include "mend/polyfill/inputs.h"
#include "mend/polyfill/site.h"
#include "passes/replace.h"

/* A polyfill, checked for one variant. */
struct compiled {
    const struct wgsl_module *module; /* NULL if it does not compile for this one */
    struct wgsl_signature signature;
    struct map instances;
};

/* What calls must agree in to share a function. It has no padding. */
struct instance_key {
    struct wgsl_host_handles handles; /* with types in place of the values that are passed */
    uint32_t is_precise;              /* NoContraction */
    uint32_t has_fast_math, fast_math;
};

struct instance {
    struct instance_key key;
    ir_id function;
};

struct walk {
    struct ir_builder builder;
    const struct polyfill *const *polyfills;
    const struct pass_device *device;
    struct polyfill_outcome *outcome;
    struct wgsl_diagnostics diagnostics;
    struct map compiled;
    struct polyfill_inputs inputs;
    struct polyfill_form forms[PLAN_POLYFILL_LIMIT];
    bool compiles[PLAN_POLYFILL_LIMIT]; /* for some variant */

    /* For each op, its polyfills from the last to the first, as index + 1. */
    uint8_t first[IR_OP_LIMIT], next[PLAN_POLYFILL_LIMIT];
};

/* --- Compiling --- */

static bool compiles_for_any(struct job *job, const struct polyfill *polyfill)
{
    polyfill_variant_list variants = polyfill_variants(job, polyfill);

    VECTOR_FOR_EACH(struct polyfill_variant, variant, &variants) {
        struct wgsl_source source = polyfill_source(job, polyfill, *variant);
        if (wgsl_try_polyfill(job, &source))
            return true;
    }
    return false;
}

/* A source may be meant for some variants only. One that compiles for none fails the job. */
static struct compiled *compile(struct walk *walk, uint32_t index, struct polyfill_variant variant)
{
    struct job *job = walk->builder.job;
    uint32_t bytes;

    memcpy(&bytes, &variant, sizeof bytes);
    union map_value *known = map_at(job, &walk->compiled, (uint64_t)index << 32 | bytes);
    if (known->pointer)
        return known->pointer;

    struct compiled *compiled = known->pointer = JOB_NEW(job, struct compiled);
    struct wgsl_source source = polyfill_source(job, walk->polyfills[index], variant);
    compiled->module = wgsl_try_polyfill(job, &source);
    if (!compiled->module && !walk->compiles[index] &&
        !compiles_for_any(job, walk->polyfills[index]))
        compiled->module = wgsl_check_polyfill(job, &source, &walk->diagnostics);
    walk->compiles[index] = true;
    if (compiled->module)
        compiled->signature = wgsl_polyfill_signature(compiled->module);
    return compiled;
}

static struct wgsl_host_handle key_of_handle(const struct ir_module *module,
                                             struct wgsl_host_handle handle)
{
    ir_id passed = handle.id ? wgsl_handle_argument(module, handle) : 0;

    if (passed)
        *(handle.index ? &handle.index : &handle.id) = ir_def(module, passed)->type;
    return handle;
}

static bool has_key(const void *instance, const void *key)
{
    return !memcmp(&((const struct instance *)instance)->key, key, sizeof(struct instance_key));
}

/* A subgroup instruction shows that its stage has subgroups, and that they take its types. */
static uint32_t known_features(const struct pass_device *device, const struct site *site)
{
    if (!polyfill_skipped_words(site->inst->op))
        return 0;
    return (uint32_t)device->has_subgroup_shuffle << IR_FEATURE_SUBGROUP_SHUFFLE |
           (uint32_t)device->has_subgroup_ballot << IR_FEATURE_SUBGROUP_BALLOT |
           (uint32_t)(site->variant.operand == IR_F16) << IR_FEATURE_SUBGROUP_EXTENDED_TYPES;
}

/* What the instruction forbids or allows the driver holds for all the arithmetic in its place. The
 * float controls of entry points reach a called function by themselves. */
static ir_id lower(const struct walk *walk, const struct site *site, struct compiled *compiled)
{
    struct ir_module *module = site->b->module;
    const struct ir_decoration *fast_math =
        ir_find_decoration(module, site->inst->result, SpvDecorationFPFastMathMode);
    struct instance wanted = {{
        {key_of_handle(module, site->handles.texture), key_of_handle(module, site->handles.sampler),
         site->handles.are_non_uniform},
        ir_find_decoration(module, site->inst->result, SpvDecorationNoContraction) != NULL,
        fast_math != NULL,
        fast_math ? ir_decoration_value(module, fast_math) : 0,
    }};
    union map_value *known =
        map_intern(module->job, &compiled->instances, hash_bytes(&wanted.key, sizeof wanted.key),
                   has_key, &wanted.key);

    if (known->pointer)
        return ((const struct instance *)known->pointer)->function;

    const struct ir_inst *end = &module->markers[IR_FUNCTIONS + 1], *above = end->previous;
    wanted.function = wgsl_lower_polyfill(compiled->module, module, &site->handles,
                                          known_features(walk->device, site));
    IR_FOR_EACH(inst, above, end) {
        if (!ir_is_float_arithmetic(site->b, inst))
            continue;
        if (wanted.key.is_precise)
            ir_forbid_contraction(module, inst->result);
        else if (fast_math && !ir_is_decorated(module, inst->result))
            ir_copy_decoration(module, fast_math, inst->result);
    }
    known->pointer = job_copy(module->job, &wanted, 1, sizeof wanted);
    return wanted.function;
}

/* --- Replacing --- */

static ir_id call(struct walk *walk, const struct site_kind *kind, const struct site *site,
                  ir_id function)
{
    struct ir_builder *b = site->b;
    const struct wgsl_signature *signature = site->signature;
    uint32_t total = signature->operand_count + signature->input_count, count = 0;
    ir_id *operands = JOB_NEW_ARRAY(b->job, ir_id, total);
    ir_id *arguments = JOB_NEW_ARRAY(b->job, ir_id, total);

    kind->pass_operands(site, operands);
    for (uint32_t i = 0, inputs = 0; i < total; i++) {
        if (inputs < signature->input_count && signature->inputs[inputs].position == i)
            arguments[count++] =
                polyfill_read_input(b, &walk->inputs, signature->inputs[inputs++].name);
        else if (operands[i - inputs])
            arguments[count++] = operands[i - inputs];
    }
    return kind->take_result(site, ir_call(b, function, ir_list(arguments, count)));
}

/* Returns why the polyfill cannot take the instruction's place, or NULL if it has. */
static const char *replace(struct walk *walk, uint32_t index, const struct site_kind *kind,
                           struct site *site)
{
    struct ir_builder *b = site->b;

    if (!(site->form.types & polyfill_type_of(site->variant.result)))
        return "WGSL has no type for the result";
    if (!(site->polyfill->types & polyfill_selecting_types(site->form, site->variant)))
        return "\"types\" does not name the instruction's type";

    struct compiled *compiled = compile(walk, index, site->variant);
    if (!compiled->module)
        return "it does not compile with that T";
    site->signature = &compiled->signature;
    const char *why = kind->match(site);
    if (why || (why = polyfill_input_obstacle(b->module, site->signature)))
        return why;
    if (ir_reach_of(b->module, site->inst).stages & ~polyfill_stages(b->job, site->signature))
        return "it uses a builtin of another stage";

    ir_id function = lower(walk, site, compiled);
    ir_place_before(b, site->inst);
    const struct ir_inst *above = b->cursor->previous;
    ir_id value = call(walk, kind, site, function);
    if (value)
        pass_replace(b, above, site->inst, value);
    else
        ir_remove(b->module, site->inst);
    return NULL;
}

static const struct site_kind *kind_of(const struct polyfill *polyfill)
{
    if (polyfill->input)
        return &site_of_read;
    return polyfill_is_for_images(polyfill->op) ? &site_of_image : &site_of_values;
}

static void offer(struct walk *walk, uint8_t first, const struct ir_inst *inst)
{
    struct polyfill_outcome *outcome = walk->outcome;
    const char *reasons[PLAN_POLYFILL_LIMIT];

    for (uint8_t link = first; link; link = walk->next[link - 1]) {
        uint32_t i = link - 1u;
        struct site site = {&walk->builder, walk->polyfills[i], inst, walk->forms[i]};
        const struct site_kind *kind = kind_of(site.polyfill);

        outcome->running = (int)i;
        reasons[i] = NULL;
        if (kind->describe(&site) && !(reasons[i] = replace(walk, i, kind, &site))) {
            outcome->changes[i]++;
            outcome->changed = true;
            return;
        }
    }
    for (uint8_t link = first; link; link = walk->next[link - 1]) {
        if (reasons[link - 1] && !outcome->refusals[link - 1]++)
            outcome->reasons[link - 1] = reasons[link - 1];
    }
}

/* It stops above the functions that it adds, so that a polyfill may use its own instruction. */
static void walk_functions(struct walk *walk)
{
    const struct ir_module *module = walk->builder.module;
    const struct ir_inst *start = &module->markers[IR_FUNCTIONS], *last = start[1].previous;

    if (last == start)
        return;
    IR_FOR_EACH(inst, start, last) {
        uint8_t first = walk->first[inst->op == IR_OP(CopyMemory) ? IR_OP(Load) : inst->op];

        if (first)
            offer(walk, first, inst);
    }
}

static const char *mark_of(struct job *job, const struct polyfill *polyfill)
{
    return job_format(job, "polyfill %s %s", polyfill->rule_id, polyfill_name(polyfill));
}

static bool may_apply(const struct ir_module *module, const struct polyfill *polyfill)
{
    return polyfill &&
           (module->held[polyfill->op] || (polyfill->input && module->held[IR_OP(CopyMemory)]));
}

void polyfill_walk(struct ir_module *module, const struct polyfill *const *polyfills,
                   uint32_t count, const struct pass_device *device,
                   struct polyfill_outcome *outcome)
{
    struct walk *walk = JOB_NEW(module->job, struct walk);

    walk->builder = ir_builder_for(module);
    walk->polyfills = polyfills;
    walk->device = device;
    walk->outcome = outcome;
    for (uint32_t i = 0; i < count; i++) {
        const struct polyfill *polyfill = polyfills[i];

        if (!may_apply(module, polyfill) || ir_has_mark(module, mark_of(module->job, polyfill)))
            continue;
        outcome->running = (int)i;
        if (polyfill_obstacle(polyfill))
            job_fail(module->job, FAILURE_UNSUPPORTED, "%s", polyfill_obstacle(polyfill));
        walk->forms[i] = polyfill_form_of(polyfill);
        walk->next[i] = walk->first[polyfill->op];
        walk->first[polyfill->op] = (uint8_t)(i + 1);
    }
    walk_functions(walk);
    polyfill_copy_inputs(&walk->builder, &walk->inputs);

    /* Also those whose instruction only another polyfill has brought in, or a replay would take
     * that one's body for the application's code. */
    for (uint32_t i = 0; outcome->changed && i < count; i++) {
        outcome->running = (int)i;
        if (may_apply(module, polyfills[i]))
            ir_add_mark(module, mark_of(module->job, polyfills[i]));
    }
    outcome->running = -1;
}
