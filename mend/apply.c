/* Lift, passes, polyfills and emit: the part of mending that runs inside a job. */
#include "mend/mender.h"

#include "ir/module.h"
#include "mend/polyfill.h"

struct attempt {
    struct mending *mending;
    struct pass_request request;
    struct pass_outcome outcome;
    struct polyfill_outcome polyfilled;
    uint32_t polyfills_left;
    struct code result; /* in the caller's arena; no words if nothing was emitted */
};

/* Offline, lifting is also the check of a module's structure. Our own compiler needs none. */
static bool always_lifts(const struct mending *mending)
{
    return mending->mender->offline && !mending_is_wgsl(mending);
}

static bool has_work(const struct attempt *attempt)
{
    return !pass_set_is_empty(&attempt->request.passes) || attempt->polyfills_left;
}

static void lift_walk_emit(struct job *job, void *data)
{
    struct attempt *attempt = data;
    const struct mending *mending = attempt->mending;
    struct ir_module *module = ir_lift(job, mending->code.words, mending->code.size);

    pass_walk(module, &attempt->request, &attempt->outcome);
    if (attempt->polyfills_left)
        polyfill_walk(module, mending->selection.polyfills, mending->selection.polyfill_count,
                      &attempt->polyfilled);

    /* What only looked may have left traces, such as a function that nothing calls. */
    if (!pass_set_is_empty(&attempt->outcome.changed) || attempt->polyfilled.changed ||
        !has_work(attempt)) {
        struct ir_words words = ir_emit_into(module, mending->arena);
        attempt->result = (struct code){words.words, words.count * sizeof *words.words};
    }
}

static void keep_result(struct mending *mending, const struct attempt *attempt)
{
    if (attempt->result.words)
        mending->code = attempt->result;
    pass_set_add_all(&mending->applied, &attempt->outcome.changed);
    for (uint32_t i = 0; i < mending->selection.polyfill_count; i++)
        if (attempt->polyfilled.changes[i])
            mending->polyfills[mending->polyfill_count++] = mending->selection.polyfills[i];
}

static void log_places(struct mending *mending, const struct pass_outcome *outcome)
{
    for (unsigned i = 0; i < pass_count; i++) {
        const char *name = pass_registry[i]->name;

        if (outcome->tallies[i].changes && pass_registry[i]->rewrite)
            mending_log(mending, LOG_DEBUG, "%s rewrote %u place%s", name,
                        outcome->tallies[i].changes, outcome->tallies[i].changes == 1 ? "" : "s");
        if (outcome->tallies[i].refusals)
            mending_log(mending, LOG_INFO, "%s left %u place%s alone: %s", name,
                        outcome->tallies[i].refusals, outcome->tallies[i].refusals == 1 ? "" : "s",
                        outcome->tallies[i].refusal_reason);
    }
}

static void log_polyfilled_places(struct mending *mending, const struct polyfill_outcome *outcome)
{
    for (uint32_t i = 0; i < mending->selection.polyfill_count; i++) {
        const struct polyfill *polyfill = mending->selection.polyfills[i];

        if (outcome->changes[i])
            mending_log(mending, LOG_DEBUG, "the %s of %s took %u place%s",
                        ir_op_name(polyfill->op), polyfill->rule_id, outcome->changes[i],
                        outcome->changes[i] == 1 ? "" : "s");
        if (outcome->refusals[i])
            mending_log(mending, LOG_INFO,
                        "the %s of %s left %u place%s alone: it uses a builtin of another stage",
                        ir_op_name(polyfill->op), polyfill->rule_id, outcome->refusals[i],
                        outcome->refusals[i] == 1 ? "" : "s");
    }
}

/* A broken polyfill would otherwise cost a warning for each of a game's shaders. */
static bool is_first_failure(const struct mending *mending, const struct polyfill *polyfill)
{
    const struct mender *mender = mending->mender;
    uint32_t index = 0;

    if (mender->offline || mending->input->is_query)
        return true;
    while (mender->plan->polyfills.items[index] != polyfill)
        index++;
    return !atomic_exchange(&mender->state->polyfill_failed[index], true);
}

static void drop_polyfill(struct attempt *attempt, const struct failure *failure)
{
    struct mending *mending = attempt->mending;
    const struct polyfill **culprit = &mending->selection.polyfills[attempt->polyfilled.running];

    mending_log(mending, is_first_failure(mending, *culprit) ? LOG_WARN : LOG_INFO,
                "the %s of %s failed: %s; the shader goes on without that polyfill",
                ir_op_name((*culprit)->op), (*culprit)->rule_id, failure->message);
    mending->incomplete = true;
    *culprit = NULL;
    attempt->polyfills_left--;
}

/* A pass or polyfill that gives up must not take the other cures with it. A malformed module, or a
 * lack of memory, is not the pass's doing. */
static bool drop_culprit(struct attempt *attempt, const struct failure *failure)
{
    struct mending *mending = attempt->mending;

    if (attempt->polyfilled.running >= 0 && failure->kind != FAILURE_MEMORY) {
        drop_polyfill(attempt, failure);
        return true;
    }
    if (attempt->outcome.running < 0)
        return failure_set(&mending->failure, failure->kind, "%s", failure->message);

    unsigned culprit = (unsigned)attempt->outcome.running;
    const char *name = pass_registry[culprit]->name;
    if (failure->kind == FAILURE_MALFORMED || failure->kind == FAILURE_MEMORY ||
        pass_set_has(&mending->mender->plan->mandatory, culprit))
        return failure_set(&mending->failure, failure->kind, "%s (in %s)", failure->message, name);
    mending_warn(mending, "%s gave up: %s; the shader goes on without that pass", name,
                 failure->message);
    pass_set_remove(&attempt->request.passes, culprit);
    return true;
}

bool apply_passes(struct mending *mending)
{
    const struct plan *plan = mending->mender->plan;
    struct selection *selection = &mending->selection;
    struct attempt attempt = {
        .mending = mending,
        .request = {selection->passes, selection->values, &plan->device.for_passes},
        .polyfills_left = selection->polyfill_count,
    };
    struct job job = {0};
    bool may_go_on = true;

    while (may_go_on && (has_work(&attempt) || always_lifts(mending))) {
        attempt.outcome = (struct pass_outcome){.running = -1};
        attempt.polyfilled = (struct polyfill_outcome){.running = -1};
        if (job_run(&job, lift_walk_emit, &attempt)) {
            keep_result(mending, &attempt);
            if (log_enabled(mending->log, LOG_INFO)) {
                log_places(mending, &attempt.outcome);
                log_polyfilled_places(mending, &attempt.polyfilled);
            }
            break;
        }
        may_go_on = drop_culprit(&attempt, &job.failure);
        job_free(&job);
    }
    job_free(&job);
    return may_go_on;
}
