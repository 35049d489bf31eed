#include "mend/steps.h"

uint64_t mend_hash(struct mend_state *state)
{
    struct mend_bytes received = mend_input_bytes(state->input);

    if (!state->result.shader.hash)
        state->result.shader.hash = hash_bytes(received.bytes, received.size);
    return state->result.shader.hash;
}

void mend_select(struct mend_state *state)
{
    struct mend_result *result = &state->result;

    if (state->plan->needs_hash)
        mend_hash(state);
    result->shader.words = result->code.words;
    result->shader.size = result->code.size;
    if (state->is_changed) {
        result->shader.replaced_words = state->original.words;
        result->shader.replaced_size = state->original.size;
    }
    if (state->plan->selects_workgroups)
        mend_find_workgroups(state);
    plan_select(state->plan, &result->shader, &state->selection);
    state->lacks_memory |=
        !plan_join_instructions(state->plan, &result->shader, &state->selection, state->arena);
}

struct mend_event *mend_find_event(const struct mend_result *result, enum mend_event_kind kind)
{
    struct mend_event *event = result->events;

    while (event && event->kind != kind)
        event = event->next;
    return event;
}

void mend_add_event(struct mend_state *state, struct mend_event event)
{
    size_t reason_size = event.reason ? strlen(event.reason) + 1 : 0;
    struct mend_event *copy = arena_allocate(state->arena, sizeof *copy + reason_size);

    state->lacks_memory |= !copy;
    if (!copy)
        return;
    *copy = event;
    if (event.reason)
        copy->reason = memcpy(copy + 1, event.reason, reason_size);
    *state->next_event = copy;
    state->next_event = &copy->next;
}
