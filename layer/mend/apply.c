/* Lift, passes and emit: the part of mending that runs inside a job. */
#include "layer/mend/mender.h"

#include "ir/module.h"

struct attempt {
    struct mending *mending;
    struct pass_request request;
    struct pass_outcome outcome;
    struct code result; /* in the job's arena; no words if nothing was emitted */
};

static void lift_walk_emit(struct job *job, void *data)
{
    struct attempt *attempt = data;
    const struct mending *mending = attempt->mending;
    struct ir_module *module = ir_lift(job, mending->code.words, mending->code.size);

    pass_walk(module, &attempt->request, &attempt->outcome);
    if (!pass_set_is_empty(&attempt->outcome.changed) || mending->mender->offline) {
        struct ir_words words = ir_emit(module);
        attempt->result = (struct code){words.words, words.count * sizeof *words.words};
    }
}

/* The job's arena holds several times the result, and the caller may keep a whole batch. */
static bool keep_result(struct mending *mending, const struct attempt *attempt)
{
    if (attempt->result.words) {
        void *words = arena_allocate(mending->arena, attempt->result.size);
        if (!words)
            return mending_fail(mending, FAILURE_MEMORY, "out of memory");
        mending->code.words = memcpy(words, attempt->result.words, attempt->result.size);
        mending->code.size = attempt->result.size;
    }
    for (size_t i = 0; i < COUNT_OF(mending->applied.bits); i++)
        mending->applied.bits[i] |= attempt->outcome.changed.bits[i];
    return true;
}

static void log_places(struct mending *mending, const struct pass_outcome *outcome)
{
    for (unsigned i = 0; i < pass_count; i++) {
        const char *name = pass_registry[i]->name;

        if (outcome->changes[i] && pass_registry[i]->rewrite)
            mending_log(mending, LOG_DEBUG, "%s rewrote %u place%s", name, outcome->changes[i],
                        outcome->changes[i] == 1 ? "" : "s");
        if (outcome->refusals[i])
            mending_log(mending, LOG_INFO, "%s left %u place%s alone: %s", name,
                        outcome->refusals[i], outcome->refusals[i] == 1 ? "" : "s",
                        outcome->refusal_reasons[i]);
    }
}

/* A pass that gives up must not take the other cures with it. A malformed module, or a lack of
 * memory, is not the pass's doing. */
static bool drop_culprit(struct attempt *attempt, const struct failure *failure)
{
    struct mending *mending = attempt->mending;

    if (attempt->outcome.running < 0)
        return mending_fail(mending, failure->kind, "%s", failure->message);

    unsigned culprit = (unsigned)attempt->outcome.running;
    const char *name = pass_registry[culprit]->name;
    if (failure->kind == FAILURE_MALFORMED || failure->kind == FAILURE_MEMORY ||
        pass_set_has(&mending->mender->plan->mandatory, culprit))
        return mending_fail(mending, failure->kind, "%s (in %s)", failure->message, name);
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
    };
    struct job job = {0};
    bool may_go_on = true;

    while (may_go_on && (!pass_set_is_empty(&attempt.request.passes) || mending->mender->offline)) {
        attempt.outcome = (struct pass_outcome){.running = -1};
        if (job_run(&job, lift_walk_emit, &attempt)) {
            may_go_on = keep_result(mending, &attempt);
            if (may_go_on && log_enabled(mending->log, LOG_INFO))
                log_places(mending, &attempt.outcome);
            break;
        }
        may_go_on = drop_culprit(&attempt, &job.failure);
        job_free(&job);
    }
    job_free(&job);
    return may_go_on;
}
