#include "passes/walk.h"

#include "ir/analysis/reach.h"
#include "ir/analysis/scan.h"
#include "ir/preamble.h"
#include "passes/pass.h"
#include "passes/replace.h"

const struct pass_device pass_offline_device = {
    .point_size_range = {1, 64},
    .has_subgroup_shuffle = true,
    .has_subgroup_ballot = true,
    .round_to_even_widths = PASS_WIDTH_16 | PASS_WIDTH_32 | PASS_WIDTH_64,
    .denorm_preserve_widths = PASS_WIDTH_16 | PASS_WIDTH_32 | PASS_WIDTH_64,
    .signed_zero_inf_nan_widths = PASS_WIDTH_16 | PASS_WIDTH_32 | PASS_WIDTH_64,
    .rounding_independence = PASS_INDEPENDENT_ALL,
    .denorm_independence = PASS_INDEPENDENT_ALL,
};

/* One of the passes that an op triggers. They are chained in registry order. */
struct link {
    uint16_t pass, next;
};

struct walk {
    struct ir_builder builder;
    const struct pass_request *request;
    struct pass_outcome *outcome;
    struct pass_context contexts[PASS_LIMIT]; /* of the eligible passes */

    uint16_t first_link[IR_OP_LIMIT]; /* link 0 ends a chain */
    struct link *links;
};

ir_id pass_refuse(struct pass_context *pass, const char *reason)
{
    if (!pass->tally->refusals++)
        pass->tally->refusal_reason = reason;
    return PASS_KEEP;
}

void *pass_state(struct pass_context *pass, size_t size)
{
    if (!pass->state)
        pass->state = job_allocate_zeros(pass->builder->job, 1, size);
    return pass->state;
}

static unsigned count_triggers(const struct pass *pass)
{
    unsigned count = 0;

    while (count < PASS_TRIGGER_LIMIT && pass->triggers[count])
        count++;
    return count;
}

void pass_watch_triggers(struct ir_watch *watch, const struct pass_set *passes)
{
    for (unsigned i = 0; i < pass_count; i++) {
        const struct pass *pass = pass_registry[i];

        if (!pass_set_has(passes, i))
            continue;
        if (pass->only_16_bit_io) {
            ir_watch_16_bit_io(watch);
        } else if (pass->capabilities[0]) {
            for (unsigned c = 0; c < PASS_CAPABILITY_LIMIT && pass->capabilities[c]; c++)
                ir_watch_capability(watch, pass->capabilities[c]);
        } else if (pass->stages) {
            ir_watch_stages(watch, pass->stages);
        } else {
            for (unsigned t = 0; t < count_triggers(pass); t++)
                ir_watch_op(watch, pass->triggers[t]);
        }
    }
}

void pass_watch_value(struct ir_watch *watch, unsigned index, const struct pass_value *value)
{
    const char *rest = pass_takes_instructions(pass_registry[index]) ? value->text : NULL;

    for (struct pass_instruction item; pass_next_instruction(&rest, &item);)
        ir_watch_op(watch, item.id ? IR_OP(Function) : item.op);
}

static bool is_triggered(const struct ir_module *module, const struct pass *pass)
{
    unsigned count = count_triggers(pass);

    for (unsigned t = 0; t < count; t++) {
        if (module->held[pass->triggers[t]])
            return true;
    }
    return !count;
}

static bool has_capability_for(const struct ir_module *module, const struct pass *pass)
{
    for (unsigned c = 0; c < PASS_CAPABILITY_LIMIT && pass->capabilities[c]; c++) {
        if (ir_has_capability(module, pass->capabilities[c]))
            return true;
    }
    return !pass->capabilities[0];
}

static bool is_eligible(const struct walk *walk, unsigned index)
{
    const struct ir_module *module = walk->builder.module;
    const struct pass *pass = pass_registry[index];

    return pass_set_has(&walk->request->passes, index) && has_capability_for(module, pass) &&
           (!pass->stages || ir_stages(module) & pass->stages) &&
           !(pass->class == PASS_ALTERING && ir_has_mark(module, pass->name));
}

static void begin(struct walk *walk, unsigned index)
{
    walk->outcome->running = (int)index;
    walk->builder.module->stamp = walk->contexts[index].is_run_for_ids ? 0 : (uint8_t)(index + 1);
    walk->builder.exact = false;
}

static void count_change(struct walk *walk, unsigned index)
{
    if (!walk->outcome->tallies[index].changes++ && pass_registry[index]->class == PASS_ALTERING)
        ir_add_mark(walk->builder.module, pass_registry[index]->name);
    pass_set_add(&walk->outcome->changed, index);
}

/* Offers an instruction to one pass. If that changes it, returns the instruction after which the
 * walk goes on, so that it meets what was built. */
static const struct ir_inst *offer(struct walk *walk, unsigned index, const struct ir_inst *inst)
{
    struct ir_builder *b = &walk->builder;

    begin(walk, index);
    ir_place_before(b, inst);
    const struct ir_inst *above = b->cursor->previous;
    ir_id result = pass_registry[index]->rewrite(&walk->contexts[index], inst);

    if (result == PASS_KEEP)
        return NULL;
    while (above->removed)
        above = above->previous;
    if (result == PASS_EDITED) {
        ((struct ir_inst *)inst)->stamp = b->module->stamp;
    } else if (result == PASS_REMOVE) {
        ir_remove(b->module, inst);
    } else {
        ir_place_before(b, inst);
        pass_replace(b, above, inst, result);
    }
    count_change(walk, index);
    return above;
}

static void walk_instructions(struct walk *walk)
{
    const struct ir_inst *markers = walk->builder.module->markers;

    for (const struct ir_inst *inst = markers; inst != &markers[IR_GRAPHS]; inst = inst->next) {
        while (inst->run_goes_on && !walk->first_link[inst->op])
            inst++;
        for (uint16_t link = walk->first_link[inst->op]; link; link = walk->links[link].next) {
            unsigned index = walk->links[link].pass;
            const struct ir_inst *above = index >= inst->stamp ? offer(walk, index, inst) : NULL;

            if (above) {
                inst = above;
                break;
            }
        }
    }
}

/* Runs passes that have `rewrite` in one walk. */
static void run_together(struct walk *walk, const uint8_t *indices, unsigned count)
{
    unsigned link_count = 1;
    bool triggered = false;

    for (unsigned i = 0; i < count; i++) {
        triggered |= is_triggered(walk->builder.module, pass_registry[indices[i]]);
        link_count += count_triggers(pass_registry[indices[i]]);
    }
    if (!triggered)
        return;

    walk->links = job_allocate(walk->builder.job, link_count, sizeof *walk->links);
    memset(walk->first_link, 0, sizeof walk->first_link);
    for (unsigned i = count; i-- > 0;) {
        const struct pass *pass = pass_registry[indices[i]];

        for (unsigned t = count_triggers(pass); t-- > 0;) {
            walk->links[--link_count] =
                (struct link){indices[i], walk->first_link[pass->triggers[t]]};
            walk->first_link[pass->triggers[t]] = (uint16_t)link_count;
        }
    }
    walk_instructions(walk);
}

static void run_alone(struct walk *walk, unsigned index)
{
    struct ir_module *module = walk->builder.module;

    if (!is_triggered(module, pass_registry[index]))
        return;
    walk->builder = ir_builder_for(module);
    begin(walk, index);
    if (pass_registry[index]->run(&walk->contexts[index])) {
        count_change(walk, index);
        ir_forget_reach(module);
    }
}

static void prepare(struct walk *walk, unsigned index, bool is_run_for_ids)
{
    const struct pass_request *request = walk->request;

    walk->contexts[index] = (struct pass_context){
        .builder = &walk->builder,
        .value = request->values ? &request->values[index] : NULL,
        .device = request->device ? request->device : &pass_offline_device,
        .pipeline = request->pipeline,
        .tally = &walk->outcome->tallies[index],
        .is_run_for_ids = is_run_for_ids,
    };
}

/* What these runs build counts as the original's, so every pass is offered it. */
static void run_for_ids(struct walk *walk)
{
    for (unsigned i = 0; i < pass_count; i++) {
        if (pass_takes_instructions(pass_registry[i]) && is_eligible(walk, i) &&
            walk->request->values[i].number) {
            prepare(walk, i, true);
            run_alone(walk, i);
        }
    }
}

void pass_walk(struct ir_module *module, const struct pass_request *request,
               struct pass_outcome *outcome)
{
    *outcome = (struct pass_outcome){.running = -1};

    struct walk *walk = job_allocate(module->job, 1, sizeof *walk);
    uint8_t waiting[PASS_LIMIT];
    unsigned count = 0;

    walk->builder = ir_builder_for(module);
    walk->request = request;
    walk->outcome = outcome;
    run_for_ids(walk);
    for (unsigned i = 0; i < pass_count; i++) {
        if (!is_eligible(walk, i))
            continue;
        prepare(walk, i, false);
        if (pass_registry[i]->rewrite) {
            waiting[count++] = (uint8_t)i;
        } else if (pass_registry[i]->run) {
            run_together(walk, waiting, count);
            count = 0;
            run_alone(walk, i);
        }
    }
    run_together(walk, waiting, count);
    outcome->running = -1;
}

bool pass_walk_alone(struct ir_module *module, unsigned index, struct pass_value value,
                     const struct pass_device *device)
{
    struct pass_value *values = JOB_NEW_ARRAY(module->job, struct pass_value, PASS_LIMIT);
    struct pass_request request = {
        .values = values, .device = device, .pipeline = &pass_default_pipeline};
    struct pass_outcome *outcome = JOB_NEW(module->job, struct pass_outcome);

    values[index] = value;
    pass_set_add(&request.passes, index);
    pass_walk(module, &request, outcome);
    return !pass_set_is_empty(&outcome->changed);
}
