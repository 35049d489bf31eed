#include "mend/mender.h"

#include "base/os.h"
#include "ir/raw.h"
#include "mend/record.h"

#include <fenv.h>

/* Whether it counts on a feature that we have reported and the driver lacks. */
static bool needs_emulation(const struct mending *mending)
{
    for (unsigned i = 0; i < pass_count; i++)
        if (pass_set_has(&mending->mender->plan->mandatory, i) &&
            ir_raw_has_capability(mending->input->code.words, mending->input->code.size,
                                  pass_registry[i]->capabilities[0]))
            return true;
    return false;
}

/* What is left when a step has failed. */
static enum mend_status fallback(const struct mending *mending)
{
    if (mending_is_wgsl(mending))
        return mending->original.words ? MEND_CHANGED : MEND_REFUSED;

    /* A malformed module is of no use either way, and goes on as it would without us. */
    return mending->failure.kind == FAILURE_MALFORMED || !needs_emulation(mending) ? MEND_GAVE_UP
                                                                                   : MEND_REFUSED;
}

static const char *consequence(const struct mending *mending, enum mend_status status)
{
    if (status != MEND_REFUSED)
        return status == MEND_CHANGED ? "the driver gets it compiled but not mended"
                                      : "the driver gets the original";
    return mending_is_wgsl(mending) ? "the call fails"
                                    : "the original needs an emulated feature, so the call fails";
}

static struct mend_result give_up(struct mending *mending)
{
    const char *message = mending->failure.message;
    struct text why = {.arena = mending->arena};
    enum mend_status status = fallback(mending);
    bool is_logged = mending->diagnostics && strstr(mending->diagnostics, message);

    mending->replacement = NULL;
    mending->applied = (struct pass_set){0};
    mending->polyfill_count = 0;
    if (!mending->mender->offline && !is_logged)
        mending_log(mending, status == MEND_REFUSED ? LOG_ERROR : LOG_WARN, "%s; %s", message,
                    consequence(mending, status));
    text_append(&why, message, strlen(message));
    return (struct mend_result){
        .status = status,
        .code = mending->original,
        .required = status == MEND_CHANGED,
        .incomplete = true,
        .why = why.failed ? "out of memory" : why.bytes,
        .diagnostics = mending->diagnostics,
        .entries = mending->original_entries,
    };
}

static void log_changes(struct mending *mending)
{
    struct text means = {.arena = mending->arena};
    unsigned listed = 0;

    if (mending_is_wgsl(mending))
        text_format(&means, "%s from WGSL", mending->awaits_pipeline ? "checked" : "compiled");
    if (mending->replacement)
        text_format(&means, "%sreplaced by %s", means.length ? ", then " : "",
                    mending->replacement->path);

    const char *opening = means.length ? ", then mended by " : "mended by ";
    for (unsigned i = 0; i < pass_count; i++) {
        if (pass_set_has(&mending->applied, i)) {
            text_format(&means, "%s", listed++ ? ", " : opening);
            mending_append_pass(mending, i, &means);
        }
    }
    for (uint32_t i = 0; i < mending->polyfill_count; i++)
        text_format(&means, "%sthe %s of %s", listed++ ? ", " : opening,
                    ir_op_name(mending->polyfills[i]->op), mending->polyfills[i]->rule_id);
    mending_log(mending, LOG_INFO, "%s", text_string(&means));
}

static struct mend_result finish(struct mending *mending)
{
    bool changed = mending_is_wgsl(mending) || mending_changed(mending);

    if (!changed && !mending->incomplete)
        mending_log(mending, LOG_DEBUG, "nothing to mend");
    if (changed && log_enabled(mending->log, LOG_INFO))
        log_changes(mending);
    return (struct mend_result){
        .status = changed ? MEND_CHANGED : MEND_UNCHANGED,
        .code = mending->code,
        .required = changed && (mending_is_wgsl(mending) || needs_emulation(mending)),
        .incomplete = mending->incomplete,
        .diagnostics = mending->diagnostics,
        .entries = mending->entries,
        .awaits_pipeline = mending->awaits_pipeline,
    };
}

static void count(struct mending *mending, const struct mend_result *result)
{
    struct record *record = mending->mender->state->record;
    struct selection *done = &mending->selection;

    if (!record || mending->input->is_query)
        return;
    if (result->status == MEND_CHANGED)
        os_count(&record->changed);
    if (result->incomplete)
        os_count(&record->given_up);
    done->passes = mending->applied;
    done->replacement = mending->replacement;
    done->polyfill_count = mending->polyfill_count;
    memcpy(done->polyfills, mending->polyfills, sizeof done->polyfills);
    if (!result->entries.count)
        done->compiler = (struct compiler_options){0};
    plan_count_hits(mending->mender->plan, &mending->shader, done, record->hits);
}

static bool follow_plan(struct mending *mending)
{
    mending_select(mending);
    replace_code(mending);
    optimise_code(mending);
    return apply_passes(mending);
}

static bool mend_wgsl(struct mending *mending)
{
    const struct plan *plan = mending->mender->plan;

    if (!compile_original(mending))
        return false;
    if (mending->awaits_pipeline)
        return true;

    /* A replacement goes by the source's hash, which a look at the words cannot tell. */
    bool is_wanted =
        plan->replacements.count || plan_may_change(plan, mending->code.words, mending->code.size);
    return !is_wanted || follow_plan(mending);
}

/* `is_wanted` says whether the shader may change. */
static struct mend_result take_steps(const struct mender *mender, const struct mend_input *input,
                                     struct arena *arena, bool is_wanted)
{
    struct mending mending = {
        .mender = mender,
        .input = input,
        .arena = arena,
        .log = &mender->settings->log,
        .original = input->code,
        .code = input->code,
    };
    bool done;

    dump_original(&mending);
    if (mending_is_wgsl(&mending))
        done = mend_wgsl(&mending);
    else
        done = is_wanted ? follow_plan(&mending) : apply_passes(&mending);
    done = done && validate_result(&mending);

    struct mend_result result = done ? finish(&mending) : give_up(&mending);
    dump_result(&mending, &result);
    if (is_wanted)
        count(&mending, &result);
    return result;
}

struct mend_result mend_shader(const struct mender *mender, const struct mend_input *input,
                               struct arena *arena)
{
    bool is_wanted =
        input->wgsl.text || plan_may_change(mender->plan, input->code.words, input->code.size);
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
