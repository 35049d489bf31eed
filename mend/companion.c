/* Opening the library that holds SPIRV-Tools. It is large, and no ordinary run needs it. */
#include "mend/mender.h"

#include "base/os.h"
#include "base/text.h"

/* Those who cannot do without it, by the names that users know. */
static const char *who_needs_tools(const struct mender *mender)
{
    if (pass_set_has(&mender->plan->passes, mender->optimiser))
        return "spirv-opt";
    return mender->settings->validate ? setting_table[SETTING_VALIDATE].variable : NULL;
}

/* Returns why it could not, or NULL. */
static const char *open_beside_us(struct mender *mender, struct arena *arena)
{
    const char *own = os_own_path(arena), *name = own ? strrchr(own, '/') : NULL;
    struct text path = {.arena = arena};
    const char *why = NULL;

    if (!name)
        return "the layer cannot tell where it is";
    text_format(&path, "%.*s/%s", (int)(name - own), own, SHADERMEND_COMPANION);
    if (path.failed)
        return "out of memory";
    mender->companion = os_library_open(path.bytes, &why);
    if (!mender->companion)
        return why;

    const struct spirv_tools *tools =
        os_library_symbol(mender->companion, "shadermend_spirv_tools");
    if (!tools || strcmp(tools->build, SHADERMEND_VERSION) != 0)
        return SHADERMEND_COMPANION " belongs to another version of Shadermend";
    mender->tools = tools;
    return NULL;
}

void companion_open(struct mender *mender)
{
    const char *needed_by = who_needs_tools(mender);
    struct arena arena = {0};

    if (!needed_by && !mender->plan->replacements.count)
        return;
    const char *why = open_beside_us(mender, &arena);
    if (why)
        log_write(&mender->settings->log, needed_by ? LOG_WARN : LOG_INFO,
                  "the SPIRV-Tools companion is missing (%s); shaders go on without %s", why,
                  needed_by ? needed_by : "their replacements being validated");
    /* Both decide what the driver gets. */
    digest_add(&mender->fingerprint, (bool[]){mender->tools, mender->settings->validate},
               2 * sizeof(bool));
    arena_free(&arena);
}

void optimise_code(struct mending *mending)
{
    const struct mender *mender = mending->mender;
    struct selection *selection = &mending->selection;
    struct spirv_complaint why;
    struct code result;

    if (!pass_set_has(&selection->passes, mender->optimiser))
        return;
    pass_set_remove(&selection->passes, mender->optimiser);
    if (!mender->tools) {
        mending->incomplete = true;
    } else if (!mender->tools->optimise(mending->arena, mending->code,
                                        selection->values[mender->optimiser].text, &result, &why)) {
        mending_warn(mending, "spirv-opt failed: %s; the shader goes on without it", why.message);
    } else if (!code_equal(result, mending->code)) {
        mending->code = result;
        pass_set_add(&mending->applied, mender->optimiser);
    }
}

bool validate_result(struct mending *mending)
{
    const struct spirv_tools *tools = mending->mender->tools;
    struct spirv_complaint result, original;

    if (!mending->mender->settings->validate ||
        !(mending_changed(mending) || mending_is_wgsl(mending)))
        return true;
    if (!tools) {
        /* companion_open() has warned. The driver gets all its cures, but a check has not run. */
        mending->incomplete |= mending->mender->offline;
        return true;
    }
    if (tools->validate(mending->code, &result) == SPIRV_VALID)
        return true;

    enum spirv_validity validity = tools->validate(mending->original, &original);
    if (validity == SPIRV_VALID)
        return failure_set(&mending->failure, FAILURE_UNSUPPORTED, "the result is not valid: %s",
                           result.message);
    if (validity == SPIRV_INVALID && mending_is_wgsl(mending)) {
        mending->original = (struct code){0};
        return failure_set(&mending->failure, FAILURE_UNSUPPORTED,
                           "the compiler's result is not valid: %s", original.message);
    }
    mending_log(mending, LOG_WARN, "SPIRV-Tools %s %s (%s); the result goes on unchecked",
                tools->version(),
                validity == SPIRV_UNREADABLE ? "is too old to read the original"
                                             : "rejects the original too",
                original.message);
    return true;
}
