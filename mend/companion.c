#include "mend/companion.h"

#include "base/os.h"
#include "base/path.h"

static bool open_beside_us(struct companion *companion, struct arena *arena)
{
    const char *own = os_own_path(arena);
    const char *path = path_join(arena, path_folder(arena, own), SHADERMEND_COMPANION);
    struct failure *failure = &companion->failure;
    const char *why;

    if (!own)
        return failure_set(failure, FAILURE_UNSUPPORTED, "the layer cannot tell where it is");
    if (!path)
        return failure_set(failure, FAILURE_MEMORY, "out of memory");
    companion->library = os_library_open(path, &why);
    if (!companion->library)
        return failure_set(failure, FAILURE_UNSUPPORTED, "%s", why);

    const struct spirv_tools *tools =
        os_library_symbol(companion->library, "shadermend_spirv_tools");
    if (!tools || strcmp(tools->build, SHADERMEND_VERSION) != 0)
        return failure_set(failure, FAILURE_UNSUPPORTED,
                           SHADERMEND_COMPANION " belongs to another version of Shadermend");
    companion->tools = tools;
    return true;
}

void companion_open(struct companion *companion, const struct plan *plan)
{
    struct arena arena = {0};

    *companion = (struct companion){0};
    if (pass_set_has(&plan->passes, PASS_INDEX_SPIRV_OPT))
        companion->needed_by = pass_registry[PASS_INDEX_SPIRV_OPT]->name;
    else if (plan->settings->validate)
        companion->needed_by = setting_table[SETTING_VALIDATE].variable;
    companion->is_wanted = companion->needed_by || plan->replacements.count;
    if (companion->is_wanted)
        open_beside_us(companion, &arena);
    arena_free(&arena);
}

void companion_close(struct companion *companion)
{
    if (companion->library)
        os_library_close(companion->library);
}
