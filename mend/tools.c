/* The steps that the companions take. */
#include "mend/steps.h"

#include "ir/raw.h"

static void optimise(struct mend_state *state, struct pass_choice pass)
{
    const struct spirv_tools *tools = state->input->tools;
    struct mend_result *result = &state->result;
    struct spirv_complaint why;
    struct code optimised;

    if (!tools) {
        result->incomplete = true;
    } else if (!tools->optimise(state->arena, result->code, pass.value.text, &optimised, &why)) {
        mend_add_event(state,
                       (struct mend_event){MEND_OPTIMISER_FAILED, pass, .reason = why.message});
        result->incomplete = true;
    } else if (!code_equal(optimised, result->code)) {
        mend_add_event(state, (struct mend_event){MEND_PASS_APPLIED, pass});
        result->code = optimised;
        state->is_changed = true;
    }
}

/* The optimiser knows only the defaults of specialization constants, so we freeze them for it. */
/* Takes out of the selection one of the passes that run before the walk, and says whether it is to
 * run. Their trigger is an entry point, which a data graph or a library lacks. */
static bool take_pass(struct mend_state *state, unsigned index)
{
    struct ir_raw raw = ir_raw_start(state->result.code.words, state->result.code.size);
    bool is_selected = pass_set_has(&state->selection.passes, index);

    pass_set_remove(&state->selection.passes, index);
    return is_selected && ir_raw_next_entry(&raw, &(struct ir_raw_entry){0});
}

bool optimise_code(struct mend_state *state)
{
    struct pass_set *passes = &state->selection.passes;
    bool lacks_pipeline = false;

    if (!take_pass(state, PASS_INDEX_SPIRV_OPT))
        return true;
    struct pass_choice pass = mend_pass_choice(state, PASS_INDEX_SPIRV_OPT);
    bool freezes = pass_registry[pass.index]->asks(&pass.value) == PASS_ASKS_CONSTANTS;

    if ((freezes || pass_set_has(passes, pass_index_of_freeze())) &&
        !mend_freeze_early(state, &lacks_pipeline))
        return false;
    if (freezes && lacks_pipeline) {
        if (!state->input->offline)
            return true;
        mend_add_event(state, (struct mend_event){
                                  MEND_LACKS_PIPELINE, pass,
                                  .reason = "the specialization constants get their defaults"});
    }
    optimise(state, pass);
    return true;
}

/* A module that cannot make the trip is no failure of the plan: the pass is defined to leave it. */
void round_trip_code(struct mend_state *state)
{
    struct mend_result *result = &state->result;
    struct failure why;
    struct glsl_work work = mend_glsl_work(state, &why);

    if (!take_pass(state, PASS_INDEX_GLSL_ROUNDTRIP))
        return;
    struct pass_choice pass = mend_pass_choice(state, PASS_INDEX_GLSL_ROUNDTRIP);
    if (!work.glsl) {
        result->incomplete = true;
    } else if (!glsl_round_trip(&work, &result->code)) {
        mend_add_event(state, (struct mend_event){MEND_PASS_FAILED, pass, .reason = why.message});
    } else if (!code_equal(result->code, work.original)) {
        mend_add_event(state, (struct mend_event){MEND_PASS_APPLIED, pass});
        state->is_changed = true;
    }
}

bool validate_result(struct mend_state *state)
{
    const struct mend_input *input = state->input;
    struct spirv_complaint result, original;

    if (!state->plan->settings->validate || !(state->is_changed || input->wgsl.text))
        return true;
    if (!input->tools) {
        /* The driver gets all its cures, but a check has not run. */
        state->result.incomplete |= input->offline;
        return true;
    }
    if (input->tools->validate(state->result.code, &result) == SPIRV_VALID)
        return true;

    enum spirv_validity validity = input->tools->validate(state->original, &original);
    if (validity == SPIRV_VALID)
        return failure_set(&state->failure, FAILURE_UNSUPPORTED, "the result is not valid: %s",
                           result.message);
    if (validity == SPIRV_INVALID && input->wgsl.text) {
        state->original = (struct code){0};
        return failure_set(&state->failure, FAILURE_UNSUPPORTED,
                           "the compiler's result is not valid: %s", original.message);
    }
    mend_add_event(state, (struct mend_event){validity == SPIRV_INVALID ? MEND_ORIGINAL_INVALID
                                                                        : MEND_ORIGINAL_UNREADABLE,
                                              .reason = original.message});
    return true;
}
