#include "mend/steps.h"

#include "base/os.h"
#include "ir/raw.h"

#include <limits.h>

/* Whether it counts on a feature that we have reported and the driver lacks. */
static bool needs_emulation(const struct mend_state *state)
{
    struct code code = state->input->code;

    PASS_FOR_EACH(i, &state->plan->mandatory) {
        const struct pass *pass = pass_registry[i];

        if (pass->only_16_bit_io
                ? ir_raw_has_16_bit_io(code.words, code.size)
                : ir_raw_has_capability(code.words, code.size, pass->capabilities[0]))
            return true;
    }
    return false;
}

/* What is left when a step has failed. */
static enum mend_status fallback(const struct mend_state *state)
{
    if (state->input->wgsl.text)
        return state->original.words ? MEND_CHANGED : MEND_REFUSED;

    /* A malformed module is of no use either way, and goes on as it would without us. */
    return state->failure.kind == FAILURE_MALFORMED || !needs_emulation(state) ? MEND_GAVE_UP
                                                                               : MEND_REFUSED;
}

static void forget_changes(struct mend_result *result)
{
    for (struct mend_event **link = &result->events; *link;) {
        if ((*link)->kind <= MEND_POLYFILL_APPLIED)
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
}

static void give_up(struct mend_state *state)
{
    struct mend_result *result = &state->result;
    struct text why = {.arena = state->arena};

    text_append(&why, state->failure.message, strlen(state->failure.message));
    forget_changes(result);
    result->status = fallback(state);
    result->code = state->original;
    result->required = result->status == MEND_CHANGED;
    result->incomplete = true;
    result->why = why.failed ? "out of memory" : why.bytes;
    result->entries = state->original_entries;
    result->awaits_pipeline = false;
}

static void finish(struct mend_state *state)
{
    bool is_wgsl = state->input->wgsl.text;

    state->result.status = is_wgsl || state->is_changed ? MEND_CHANGED : MEND_UNCHANGED;
    state->result.required = is_wgsl || (state->is_changed && needs_emulation(state));
}

static bool follow_plan(struct mend_state *state)
{
    mend_select(state);
    replace_code(state);
    choose_subgroups(state);
    watch_code(state);
    if (!optimise_code(state))
        return false;
    round_trip_code(state);
    return apply_passes(state);
}

static bool mend_wgsl(struct mend_state *state)
{
    const struct mend_result *result = &state->result;

    if (!compile_original(state))
        return false;
    if (result->awaits_pipeline)
        return true;

    /* A rule may go by the source's hash, which a scan of the words cannot tell. */
    bool may_change = state->plan->replacements.count || state->plan->subgroup_rules.count ||
                      state->input->watch ||
                      plan_may_change(state->plan, result->code.words, result->code.size);
    return !may_change || follow_plan(state);
}

static struct mend_result take_steps(const struct plan *plan, const struct mend_input *input,
                                     struct arena *arena, bool is_second_try)
{
    struct mend_state state = {
        .plan = plan,
        .input = input,
        .arena = arena,
        .is_second_try = is_second_try,
        .result = {.code = input->code, .is_selected = true},
        .next_event = &state.result.events,
        .original = input->code,
    };

    mend_read_stage(&state);
    bool done = input->wgsl.text ? mend_wgsl(&state) : follow_plan(&state);

    done = done && validate_result(&state);
    if (done && state.lacks_memory)
        done = failure_set(&state.failure, FAILURE_MEMORY, "out of memory");
    if (done)
        finish(&state);
    else
        give_up(&state);
    if (state.result.entries.count)
        state.result.compiler = state.selection.compiler;
    return state.result;
}

static unsigned count_lost_cures(const struct mend_result *result)
{
    unsigned count = 0;

    MEND_FOR_EACH_EVENT(event, result)
        count += event->kind == MEND_OPTIMISER_FAILED || event->kind == MEND_PASS_FAILED ||
                 event->kind == MEND_POLYFILL_FAILED;
    return result->why ? UINT_MAX : count;
}

struct mend_result mend_shader(const struct plan *plan, const struct mend_input *input,
                               struct arena *arena)
{
    /* Offline every module is lifted, so a scan would save nothing. */
    bool is_selected = input->wgsl.text || input->watch || input->offline ||
                       plan_may_change(plan, input->code.words, input->code.size);
    struct os_float_mode callers_mode;

    if (!is_selected)
        return (struct mend_result){.status = MEND_UNCHANGED, .code = input->code};

    /* Games flush denormals, change the rounding and unmask traps. Constants must not notice. */
    os_float_mode_reset(&callers_mode);
    struct mend_result result = take_steps(plan, input, arena, false);
    if (input->watch && count_lost_cures(&result)) {
        /* The watch must not cost a shader any. */
        struct mend_result unwatched = take_steps(plan, input, arena, true);
        result = count_lost_cures(&unwatched) < count_lost_cures(&result) ? unwatched : result;
    }
    os_float_mode_restore(&callers_mode);
    return result;
}
