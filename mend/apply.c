/* Lift, passes, polyfills and emit: the step that runs inside a job. */
#include "mend/steps.h"

#include "ir/module.h"
#include "mend/polyfill/walk.h"

struct attempt {
    struct mend_state *state;
    struct pass_request request;
    struct pass_outcome outcome;
    struct polyfill_outcome polyfilled;
    uint32_t polyfills_left;
    struct code result; /* in the caller's arena; no words if nothing was emitted */
};

/* Offline, lifting is also the check of a module's structure. Our own compiler needs none. */
static bool always_lifts(const struct mend_state *state)
{
    return state->input->offline && !state->input->wgsl.text;
}

static bool has_work(const struct attempt *attempt)
{
    return !pass_set_is_empty(&attempt->request.passes) || attempt->polyfills_left;
}

static bool has_changed(const struct attempt *attempt)
{
    return !pass_set_is_empty(&attempt->outcome.changed) || attempt->polyfilled.changed;
}

static void lift_walk_emit(struct job *job, void *data)
{
    struct attempt *attempt = data;
    const struct mend_state *state = attempt->state;
    struct ir_module *module = ir_lift(job, state->result.code.words, state->result.code.size);

    pass_walk(module, &attempt->request, &attempt->outcome);
    if (attempt->polyfills_left)
        polyfill_walk(module, state->selection.polyfills, state->selection.polyfill_count,
                      attempt->request.device, &attempt->polyfilled);

    /* What only looked may have left traces, such as a function that nothing calls. */
    if (has_changed(attempt) || !has_work(attempt)) {
        struct ir_words words = ir_emit_into(module, state->arena);
        attempt->result = (struct code){words.words, words.count * sizeof *words.words};
    }
}

static void add_pass_events(struct mend_state *state, const struct attempt *attempt)
{
    PASS_FOR_EACH(i, &attempt->request.passes) {
        const struct pass_tally *tally = &attempt->outcome.tallies[i];

        if (tally->lacks_pipeline)
            mend_await_stage(state);
        if (tally->changes)
            mend_add_event(state, (struct mend_event){
                                      MEND_PASS_APPLIED, mend_pass_choice(state, i),
                                      .count = pass_registry[i]->rewrite ? tally->changes : 0});
        if (tally->refusals)
            mend_add_event(state, (struct mend_event){MEND_PASS_REFUSED, mend_pass_choice(state, i),
                                                      .count = tally->refusals,
                                                      .reason = tally->refusal_reason});
    }
}

static void add_polyfill_events(struct mend_state *state, const struct polyfill_outcome *outcome)
{
    for (uint32_t i = 0; i < state->selection.polyfill_count; i++) {
        const struct polyfill *polyfill = state->selection.polyfills[i];

        if (outcome->changes[i])
            mend_add_event(state, (struct mend_event){MEND_POLYFILL_APPLIED, .polyfill = polyfill,
                                                      .count = outcome->changes[i]});
        if (outcome->refusals[i])
            mend_add_event(state, (struct mend_event){MEND_POLYFILL_REFUSED, .polyfill = polyfill,
                                                      .count = outcome->refusals[i],
                                                      .reason = outcome->reasons[i]});
    }
}

static void keep_result(struct mend_state *state, const struct attempt *attempt)
{
    if (attempt->result.words)
        state->result.code = attempt->result;
    state->is_changed |= has_changed(attempt);
    add_pass_events(state, attempt);
    add_polyfill_events(state, &attempt->polyfilled);
}

static void drop_polyfill(struct attempt *attempt, const struct failure *failure)
{
    struct mend_state *state = attempt->state;
    const struct polyfill **culprit = &state->selection.polyfills[attempt->polyfilled.running];

    mend_add_event(state, (struct mend_event){MEND_POLYFILL_FAILED, .polyfill = *culprit,
                                              .reason = failure->message});
    state->result.incomplete = true;
    *culprit = NULL;
    attempt->polyfills_left--;
}

/* A pass or polyfill that gives up must not take the other cures with it. A malformed module, or a
 * lack of memory, is not the pass's doing. */
static bool drop_culprit(struct attempt *attempt, const struct failure *failure)
{
    struct mend_state *state = attempt->state;

    if (attempt->polyfilled.running >= 0 && failure->kind != FAILURE_MEMORY) {
        drop_polyfill(attempt, failure);
        return true;
    }
    if (attempt->outcome.running < 0)
        return failure_set(&state->failure, failure->kind, "%s", failure->message);

    unsigned culprit = (unsigned)attempt->outcome.running;
    const char *name = pass_registry[culprit]->name;
    if (failure->kind == FAILURE_MALFORMED || failure->kind == FAILURE_MEMORY ||
        pass_set_has(&state->plan->mandatory, culprit))
        return failure_set(&state->failure, failure->kind, "%s (in %s)", failure->message, name);
    mend_add_event(state, (struct mend_event){MEND_PASS_FAILED, mend_pass_choice(state, culprit),
                                              .reason = failure->message});
    state->result.incomplete = true;
    pass_set_remove(&attempt->request.passes, culprit);
    return true;
}

static struct attempt start_attempt(struct mend_state *state, struct pass_set passes,
                                    uint32_t polyfill_count)
{
    return (struct attempt){
        .state = state,
        .request = {passes, state->selection.values, &state->plan->device.for_passes,
                    &state->pipeline},
        .polyfills_left = polyfill_count,
    };
}

static bool run_attempt(struct attempt *attempt)
{
    struct job job = {0};
    bool may_go_on = true;

    while (may_go_on && (has_work(attempt) || always_lifts(attempt->state))) {
        attempt->outcome.running = -1;
        attempt->polyfilled = (struct polyfill_outcome){.running = -1};
        if (job_run(&job, lift_walk_emit, attempt)) {
            keep_result(attempt->state, attempt);
            break;
        }
        may_go_on = drop_culprit(attempt, &job.failure);
        job_free(&job);
    }
    job_free(&job);
    return may_go_on;
}

bool mend_freeze_early(struct mend_state *state, bool *lacks_pipeline)
{
    unsigned freeze = pass_index_of_freeze();
    struct attempt attempt = start_attempt(state, (struct pass_set){0}, 0);

    pass_set_add(&attempt.request.passes, freeze);
    bool may_go_on = run_attempt(&attempt);

    *lacks_pipeline = attempt.outcome.tallies[freeze].lacks_pipeline;
    return may_go_on;
}

bool apply_passes(struct mend_state *state)
{
    unsigned freeze = pass_index_of_freeze();
    struct attempt attempt =
        start_attempt(state, state->selection.passes, state->selection.polyfill_count);

    if (!run_attempt(&attempt))
        return false;
    if (state->input->offline && attempt.outcome.tallies[freeze].lacks_pipeline)
        mend_add_event(
            state, (struct mend_event){MEND_LACKS_PIPELINE, mend_pass_choice(state, freeze),
                                       .reason = "the specialization constants stay as they are"});
    return true;
}
