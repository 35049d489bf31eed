#include "mend/companion.h"

#include "base/os.h"
#include "base/path.h"

const struct companion_file companion_files[COMPANION_COUNT] = {
    [COMPANION_SPIRV_TOOLS] = {"SPIRV-Tools", SHADERMEND_COMPANION("spirv-tools"),
                               "shadermend_spirv_tools"},
    [COMPANION_GLSL] = {"GLSL", SHADERMEND_COMPANION("glsl"), "shadermend_glsl_tools"},
};

static const char *name_if_planned(const struct plan *plan, unsigned pass)
{
    return pass_set_has(&plan->passes, pass) ? pass_registry[pass]->name : NULL;
}

/* The first use is the one that a warning names. */
static void want(struct companion_library *library, const char *use, bool is_needed)
{
    if (use && !library->wanted_for)
        *library = (struct companion_library){use, is_needed};
}

static void find_uses(struct companion *companion, const struct plan *plan)
{
    struct companion_library *tools = &companion->libraries[COMPANION_SPIRV_TOOLS];
    struct companion_library *glsl = &companion->libraries[COMPANION_GLSL];

    *companion = (struct companion){0};
    want(glsl, name_if_planned(plan, PASS_INDEX_GLSL_ROUNDTRIP), true);
    VECTOR_FOR_EACH(const struct replacement *const, replacement, &plan->replacements) {
        /* The shader that meets it gives the warning. */
        if ((*replacement)->format == REPLACEMENT_GLSL)
            want(glsl, "their replacements in GLSL", false);
    }

    want(tools, name_if_planned(plan, PASS_INDEX_SPIRV_OPT), true);
    if (plan->settings->validate)
        want(tools, settings_name(plan->settings, SETTING_VALIDATE), true);
    if (plan->replacements.count)
        want(tools, "their replacements being validated", false);
}

static bool open_beside_us(struct companion_library *library, const char *name)
{
    struct arena arena = {0};
    const char *own = os_own_path(&arena);
    const char *path = path_join(&arena, path_folder(&arena, own), "%s", name);
    const char *why = own ? "out of memory" : "the layer cannot tell where it is";

    library->handle = path ? os_library_open(path, &why) : NULL;
    arena_free(&arena);
    return library->handle || failure_set(&library->failure, FAILURE_UNSUPPORTED, "%s", why);
}

/* The library's table of functions, whose first member is the version of its build. */
static const void *open_if_wanted(struct companion *companion, enum companion_kind kind)
{
    struct companion_library *library = &companion->libraries[kind];
    const struct companion_file *file = &companion_files[kind];

    if (!library->wanted_for || !open_beside_us(library, file->name))
        return NULL;

    const char *const *build = os_library_symbol(library->handle, file->symbol);
    if (build && !strcmp(*build, SHADERMEND_VERSION))
        return build;
    failure_set(&library->failure, FAILURE_UNSUPPORTED,
                "%s belongs to another version of Shadermend", file->name);
    return NULL;
}

void companion_open(struct companion *companion, const struct plan *plan)
{
    find_uses(companion, plan);
    companion->tools = open_if_wanted(companion, COMPANION_SPIRV_TOOLS);
    companion->glsl = open_if_wanted(companion, COMPANION_GLSL);
}

void companion_close(struct companion *companion)
{
    for (unsigned i = 0; i < COMPANION_COUNT; i++) {
        if (companion->libraries[i].handle)
            os_library_close(companion->libraries[i].handle);
    }
}

void companion_link(struct companion *companion, const struct plan *plan,
                    const struct spirv_tools *tools, const struct glsl_tools *glsl)
{
    const bool is_linked[] = {[COMPANION_SPIRV_TOOLS] = tools, [COMPANION_GLSL] = glsl};

    find_uses(companion, plan);
    companion->tools = tools;
    companion->glsl = glsl;
    for (unsigned i = 0; i < COMPANION_COUNT; i++) {
        if (companion->libraries[i].wanted_for && !is_linked[i])
            failure_set(&companion->libraries[i].failure, FAILURE_UNSUPPORTED,
                        "this shadermend was built without it");
    }
}

void companion_add_to_fingerprint(const struct companion *companion, const struct plan *plan,
                                  struct digest *fingerprint)
{
    const char *versions[] = {
        [COMPANION_SPIRV_TOOLS] = companion->tools ? companion->tools->version() : "",
        [COMPANION_GLSL] = companion->glsl ? companion->glsl->version() : "",
    };

    for (unsigned i = 0; i < COMPANION_COUNT; i++) {
        if (companion->libraries[i].wanted_for)
            digest_add(fingerprint, versions[i], strlen(versions[i]) + 1);
    }
    if (plan->settings->validate)
        digest_add(fingerprint, &plan->settings->validate, sizeof plan->settings->validate);
}
