#include "mend/mender.h"

#include "base/os.h"
#include "mend/record.h"

#include <stdlib.h>

static bool selects_by_hash(const struct plan *plan)
{
    for (uint32_t i = 0; i < plan->rule_count; i++)
        if (plan_rule_applies(&plan->rules[i]) && plan->rules[i].selects)
            return true;
    return plan->replacements.count;
}

struct mender *mender_create(const struct mender_setup *setup)
{
    const struct settings *settings = setup->settings;
    struct mender *mender = calloc(1, sizeof *mender + sizeof *mender->state);

    if (!mender)
        return NULL;
    *mender = (struct mender){
        .plan = setup->plan,
        .settings = settings,
        .offline = setup->offline,
        .sees_all =
            setup->offline || setup->plan->dump_folder || log_enabled(&settings->log, LOG_DEBUG),
        .selects_by_hash = selects_by_hash(setup->plan),
        .tools = setup->tools,
        .optimiser = (unsigned)pass_find("spirv-opt"),
        .fingerprint = setup->plan->fingerprint,
        .state = (struct mender_state *)(mender + 1),
    };
    if (!mender->tools)
        companion_open(mender);
    return mender;
}

void mender_destroy(struct mender *mender)
{
    if (!mender)
        return;
    record_end(mender->state->record, mender->state->record_size);
    if (mender->companion)
        os_library_close(mender->companion);
    free(mender);
}

bool mender_is_idle(const struct mender *mender)
{
    const struct plan *plan = mender->plan;

    return pass_set_is_empty(&plan->passes) && !plan->polyfills.count &&
           !plan->replacements.count && !plan->has_compiler_options && !plan->dump_folder &&
           !mender->offline;
}

struct digest mender_fingerprint(const struct mender *mender)
{
    return mender->fingerprint;
}

void mender_start_record(const struct mender *mender)
{
    struct mender_state *state = mender->state;

    if (!atomic_exchange(&state->record_started, true))
        state->record = record_start(mender->plan, &state->record_size);
}
