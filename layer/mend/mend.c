#include "layer/mend/mender.h"

#include "layer/mend/glance.h"
#include "layer/mend/record.h"

#include <fenv.h>

/* Whether it counts on a feature that we have reported and the driver lacks. */
static bool needs_emulation(const struct mending *mending)
{
    for (unsigned i = 0; i < pass_count; i++)
        if (pass_set_has(&mending->mender->plan->mandatory, i) &&
            glance_has_capability(mending->input->code, pass_registry[i]->capabilities[0]))
            return true;
    return false;
}

static struct mend_result give_up(struct mending *mending)
{
    const char *message = mending->failure.message;
    struct text why = {.arena = mending->arena};
    /* A malformed module is of no use either way, and goes on as it would without us. */
    bool usable = mending->failure.kind == FAILURE_MALFORMED || !needs_emulation(mending);

    mending->replacement = NULL;
    mending->applied = (struct pass_set){0};
    if (!mending->mender->offline)
        mending_log(mending, usable ? LOG_WARN : LOG_ERROR, "%s; %s", message,
                    usable ? "the driver gets the original"
                           : "the original needs an emulated feature, so the call fails");
    text_append(&why, message, strlen(message));
    return (struct mend_result){
        .status = usable ? MEND_GAVE_UP : MEND_REFUSED,
        .code = mending->input->code,
        .incomplete = true,
        .why = why.failed ? "out of memory" : why.bytes,
    };
}

static void log_changes(struct mending *mending)
{
    struct text means = {.arena = mending->arena};

    if (mending->replacement)
        text_format(&means, "replaced by %s%s", mending->replacement->path,
                    pass_set_is_empty(&mending->applied) ? "" : ", then ");
    for (unsigned i = 0, listed = 0; i < pass_count; i++) {
        if (pass_set_has(&mending->applied, i)) {
            text_format(&means, "%s", listed++ ? ", " : "mended by ");
            mending_append_pass(mending, i, &means);
        }
    }
    mending_log(mending, LOG_INFO, "%s", text_string(&means));
}

static struct mend_result finish(struct mending *mending)
{
    bool changed = mending_changed(mending);

    if (!changed && !mending->incomplete)
        mending_log(mending, LOG_DEBUG, "nothing to mend");
    if (changed && log_enabled(mending->log, LOG_INFO))
        log_changes(mending);
    return (struct mend_result){
        .status = changed ? MEND_CHANGED : MEND_UNCHANGED,
        .code = mending->code,
        .required = changed && needs_emulation(mending),
        .incomplete = mending->incomplete,
    };
}

static void count(struct mending *mending, const struct mend_result *result)
{
    struct record *record = mending->mender->state->record;

    if (!record || mending->input->is_query)
        return;
    if (result->status == MEND_CHANGED)
        atomic_fetch_add_explicit(&record->changed, 1, memory_order_relaxed);
    if (result->incomplete)
        atomic_fetch_add_explicit(&record->given_up, 1, memory_order_relaxed);
    mending->selection.passes = mending->applied;
    mending->selection.replacement = mending->replacement;
    plan_count_hits(mending->mender->plan, &mending->shader, &mending->selection, record->hits);
}

/* `is_wanted` says whether the plan may change the shader. */
static struct mend_result take_steps(const struct mender *mender, const struct mend_input *input,
                                     struct arena *arena, bool is_wanted)
{
    struct mending mending = {
        .mender = mender,
        .input = input,
        .arena = arena,
        .log = &mender->settings->log,
        .code = input->code,
    };

    dump_original(&mending);
    if (is_wanted) {
        mending_select(&mending);
        replace_code(&mending);
        optimise_code(&mending);
    }
    bool done = apply_passes(&mending) && validate_result(&mending);

    struct mend_result result = done ? finish(&mending) : give_up(&mending);
    dump_result(&mending, &result);
    if (is_wanted)
        count(&mending, &result);
    return result;
}

struct mend_result mend_shader(const struct mender *mender, const struct mend_input *input,
                               struct arena *arena)
{
    bool is_wanted = plan_may_change(mender->plan, input->code.words, input->code.size);
    fenv_t callers_mode;

    if (!is_wanted && !mender->sees_all)
        return (struct mend_result){.status = MEND_UNCHANGED, .code = input->code};

    /* Games flush denormals, change the rounding and unmask traps. Constants must not notice. */
    fegetenv(&callers_mode);
    fesetenv(FE_DFL_ENV);
    struct mend_result result = take_steps(mender, input, arena, is_wanted);
    fesetenv(&callers_mode);
    return result;
}
