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

void pass_watch_triggers(struct ir_watch *watch, const struct pass_set *passes)
{
    PASS_FOR_EACH(i, passes) {
        const struct pass *pass = pass_registry[i];

        if (pass->only_16_bit_io) {
            ir_watch_16_bit_io(watch);
        } else if (pass->capabilities[0]) {
            for (unsigned c = 0; c < PASS_CAPABILITY_LIMIT && pass->capabilities[c]; c++)
                ir_watch_capability(watch, pass->capabilities[c]);
        } else if (pass->stages) {
            ir_watch_stages(watch, pass->stages);
        } else {
            for (unsigned t = 0; t < PASS_TRIGGER_LIMIT && pass->triggers[t]; t++)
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

/* An early exit would cost more in missed predictions than it saves. */
static bool is_triggered(const struct ir_module *module, const struct pass *pass)
{
    bool is_held = !pass->triggers[0];

    for (unsigned t = 0; t < PASS_TRIGGER_LIMIT && pass->triggers[t]; t++)
        is_held |= module->held[pass->triggers[t]];
    return is_held;
}

static bool has_capability_for(const struct ir_module *module, const struct pass *pass)
{
    for (unsigned c = 0; c < PASS_CAPABILITY_LIMIT && pass->capabilities[c]; c++) {
        if (ir_has_capability(module, pass->capabilities[c]))
            return true;
    }
    return !pass->capabilities[0];
}

static bool is_eligible(const struct ir_module *module, const struct pass *pass)
{
    return is_triggered(module, pass) && has_capability_for(module, pass) &&
           (!pass->stages || ir_stages(module) & pass->stages) &&
           !(pass->class == PASS_ALTERING && ir_has_mark(module, pass->name));
}

/* What `rewrite` has built stands below `above`. */
NOINLINE static void replace(struct ir_builder *b, const struct ir_inst *above,
                             const struct ir_inst *inst, ir_id result)
{
    while (above->removed)
        above = above->previous;
    ir_place_before(b, inst);
    pass_replace(b, above, inst, result);
}

/* The stamp keeps a pass from being offered its own work. */
NOINLINE static void offer_each(const struct pass *pass, struct pass_context *context, ir_op op)
{
    struct ir_builder *b = context->builder;
    const uint8_t stamp = b->module->stamp;
    struct ir_op_search search = ir_search_op(b->module, op);

    for (const struct ir_inst *inst;
         (inst = pass->find ? pass->find(b->module, &search) : ir_next_found(&search));) {
        if (inst->stamp == stamp || inst->section == IR_GRAPHS)
            continue;
        b->exact = false;
        ir_place_before(b, inst);

        const struct ir_inst *above = b->cursor->previous;
        ir_id result = pass->rewrite(context, inst);
        if (result == PASS_KEEP)
            continue;
        if (result == PASS_EDITED)
            ((struct ir_inst *)inst)->stamp = stamp;
        else if (result == PASS_REMOVE)
            ir_remove(b->module, inst);
        else
            replace(b, above, inst, result);
        context->tally->changes++;
    }
}

static void run_pass(struct ir_module *module, const struct pass_request *request,
                     struct pass_outcome *outcome, unsigned index, bool is_run_for_ids)
{
    const struct pass *pass = pass_registry[index];
    struct pass_tally *tally = &outcome->tallies[index];
    struct ir_builder builder = ir_builder_for(module);
    struct pass_context context = {
        .builder = &builder,
        .value = request->values ? &request->values[index] : NULL,
        .device = request->device ? request->device : &pass_offline_device,
        .pipeline = request->pipeline,
        .tally = tally,
        .is_run_for_ids = is_run_for_ids,
    };

    outcome->running = (int)index;
    /* What a run for ids builds counts as the original's, so every pass is offered it. */
    module->stamp = is_run_for_ids ? 0 : (uint8_t)(index + 1);
    if (pass->rewrite) {
        for (unsigned t = 0; t < PASS_TRIGGER_LIMIT && pass->triggers[t]; t++) {
            if (module->held[pass->triggers[t]])
                offer_each(pass, &context, pass->triggers[t]);
        }
    } else if (pass->run) {
        tally->changes += pass->run(&context);
        ir_forget_reach(module);
        job_free_scratch(module->job);
    }
    if (tally->changes && pass->class == PASS_ALTERING)
        ir_add_mark(module, pass->name);
    if (tally->changes)
        pass_set_add(&outcome->changed, index);
    outcome->running = -1;
}

void pass_walk(struct ir_module *module, const struct pass_request *request,
               struct pass_outcome *outcome)
{
    *outcome = (struct pass_outcome){.running = -1};
    PASS_FOR_EACH(i, &request->passes) {
        if (request->values && request->values[i].number &&
            pass_takes_instructions(pass_registry[i]) && is_eligible(module, pass_registry[i]))
            run_pass(module, request, outcome, i, true);
    }
    PASS_FOR_EACH(i, &request->passes) {
        if (is_eligible(module, pass_registry[i]))
            run_pass(module, request, outcome, i, false);
    }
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
