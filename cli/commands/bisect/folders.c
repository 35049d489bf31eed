/* Whose folders a bisection uses: the user's, or those of a Flatpak application. */
#include "base/path.h"
#include "cli/commands/bisect/bisect.h"
#include "cli/common/files.h"
#include "cli/common/flatpak.h"

#define FLATPAK_NOTE "bisect-flatpak"

enum { LONGEST_ID = 255 };

const struct os_assignment *folders_enter(const struct bisect *bisect)
{
    if (!bisect->flatpak)
        return NULL;
    struct os_assignment *variables = flatpak_variables(bisect->arena, bisect->flatpak);

    for (struct os_assignment *variable = variables; variable->name; variable++) {
        const char *former = os_variable(variable->name);

        former = former ? cli_format(bisect->arena, "%s", former) : NULL;
        os_set_variable(variable->name, variable->value);
        variable->value = former;
    }
    return variables;
}

const char *folders_state_path(struct arena *arena, const char *name)
{
    return path_join(arena, os_user_folder(arena, OS_USER_STATE), "shadermend/%s", name);
}

const char *folders_recall_flatpak(struct arena *arena)
{
    const char *path = folders_state_path(arena, FLATPAK_NOTE);
    struct os_file file;

    if (!path || os_read_regular_file(arena, path, LONGEST_ID, &file))
        return NULL;
    return flatpak_is_id(file.bytes) ? file.bytes : NULL;
}

bool folders_remember_flatpak(struct arena *arena, const char *flatpak)
{
    const char *path = folders_state_path(arena, FLATPAK_NOTE);

    if (!flatpak) {
        os_remove(path);
        return true;
    }
    os_make_folder(path_folder(arena, path));
    return cli_write_text(path, flatpak);
}
