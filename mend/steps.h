/* What the steps of mend_shader() share. Other folders include mend/mend.h. */
#ifndef MEND_STEPS_H
#define MEND_STEPS_H

#include "mend/glsl/glsl.h"
#include "mend/mend.h"

/* One shader on its way through the steps. */
struct mend_state {
    const struct plan *plan;
    const struct mend_input *input;
    struct arena *arena; /* the caller's */
    struct selection selection;
    struct pass_pipeline pipeline;
    bool is_second_try; /* the first, with the watch's code, has lost a cure */

    struct mend_result result; /* so far */
    struct mend_event **next_event;
    bool is_changed; /* since `original` */

    /* What stands if a step fails: the input, or what its WGSL was compiled to. */
    struct code original;
    struct mend_entries original_entries;

    struct failure failure; /* why a step returned false */
    bool lacks_memory;      /* for an event */
};

uint64_t mend_hash(struct mend_state *state);

/* Fills in the selection, for the code as it now is. */
void mend_select(struct mend_state *state);

/* Sets state->pipeline. */
void mend_read_stage(struct mend_state *state);

/* Asks for another call with each stage, unless there is one already or there will be none. */
void mend_await_stage(struct mend_state *state);

/* Sets the workgroups of result.shader. */
void mend_find_workgroups(struct mend_state *state);

/* Runs `freeze-spec-constants` ahead of the other passes. `*lacks_pipeline` says that it could not.
 */
bool mend_freeze_early(struct mend_state *state, bool *lacks_pipeline);

/* A selected pass with its value. */
static inline struct pass_choice mend_pass_choice(const struct mend_state *state, unsigned index)
{
    return (struct pass_choice){index, state->selection.values[index]};
}

/* For work in GLSL on the code as it now is. */
static inline struct glsl_work mend_glsl_work(struct mend_state *state, struct failure *why)
{
    return (struct glsl_work){state->input->glsl, state->arena, why, state->result.code};
}

/* Copies the event and its reason. */
void mend_add_event(struct mend_state *state, struct mend_event event);

/* Start with the first two members. The results are in the caller's arena. */
struct compilation {
    struct wgsl_source source;
    bool is_checked; /* it has passed wgsl_check() before */

    struct code code;
    struct mend_entries entries;
    bool is_placeholder;
    struct wgsl_diagnostics diagnostics; /* also after a failure */
};

/* For the input's target and pipeline. On false, state->failure holds the error's headline. */
bool compile_wgsl(struct mend_state *state, struct compilation *compilation);

/* --- The steps, in their order. Those that return false have set state->failure. --- */

bool compile_original(struct mend_state *state); /* only for WGSL */
void replace_code(struct mend_state *state);
void choose_subgroups(struct mend_state *state);
void watch_code(struct mend_state *state);
bool optimise_code(struct mend_state *state);
void round_trip_code(struct mend_state *state);
bool apply_passes(struct mend_state *state);
bool validate_result(struct mend_state *state);

#endif
