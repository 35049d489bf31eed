/* The watch's step. It comes before the cures, while ids and lines are still the program's own. A
 * cure hands an instruction's id to what it builds, so the check then sees the cured result. */
#include "mend/steps.h"

#include "mend/watch/instrument.h"
#include "mend/watch/slots.h"

struct instrumentation {
    const struct mend_state *state;
    uint32_t slot;
    struct watched_shader shader;
    struct code result; /* in the caller's arena; no words if there is no site */
};

static void instrument(struct job *job, void *data)
{
    struct instrumentation *work = data;
    const struct mend_state *state = work->state;
    const struct watch_target *target = &state->input->watch->target;
    struct ir_builder b = ir_builder_for(code_lift(job, state->result.code));

    work->shader.sites = watch_find_sites(&b, target->stages);
    if (!work->shader.sites.list.count)
        return;

    watch_add_reports(&b, watch_add_checks(&b, &work->shader.sites), target, work->slot);

    work->result = code_emit(b.module, state->arena);
}

void watch_code(struct mend_state *state)
{
    struct watch *watch = state->input->watch;
    struct code code = state->result.code;

    if (watch && state->is_second_try)
        mend_add_event(state,
                       (struct mend_event){MEND_WATCH_FAILED, .reason = "a cure would fail"});
    if (!watch || state->is_second_try)
        return;

    struct instrumentation work = {state, .shader = {mend_hash(state), state->is_changed}};
    uint64_t key = hash_mix(hash_mix(0, work.shader.hash), hash_bytes(code.words, code.size));
    struct job job = {0};
    bool done =
        watch_take_slot(watch, key, &work.slot, &job.failure) && job_run(&job, instrument, &work) &&
        (!work.result.words || watch_fill_slot(watch, work.slot, &work.shader, &job.failure));

    if (!done) {
        mend_add_event(state,
                       (struct mend_event){MEND_WATCH_FAILED, .reason = job.failure.message});
    } else if (work.result.words) {
        mend_add_event(state, (struct mend_event){MEND_WATCHED});
        state->result.code = work.result;
        state->is_changed = true;
    }
    job_free(&job);
}
