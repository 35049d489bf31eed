#include "base/os.h"
#include "cli/common/flatpak.h"
#include "cli/common/installation.h"
#include "mend/companion.h"

#include <stdio.h>

struct removal {
    struct arena *arena;
    bool removed_any;
    enum exit_status status;
};

static void remove_path(struct removal *removal, const char *path)
{
    os_error error = os_remove(path);

    if (error && error != OS_MISSING)
        removal->status = cli_error("cannot remove %s: %s", path, os_error_text(error));
    removal->removed_any |= !error;
}

static void remove_manifests(struct removal *removal, const char *folder)
{
    for (size_t i = 0; i < INSTALLATION_WIDTH_COUNT; i++) {
        struct installed_manifest manifest =
            installation_read_manifest(removal->arena, folder, installation_manifest_names[i]);

        if (installation_owns(manifest))
            remove_path(removal, manifest.path);
        else if (manifest.text)
            printf("Kept %s, which 'shadermend install' did not write\n",
                   cli_printable(removal->arena, manifest.path));
    }
}

/* Removes only the files that `install` writes, and their folder once it is empty. */
static void remove_libraries(struct removal *removal, const char *top)
{
    /* Version 0.1.0 put a cJSON beside the layer in a Flatpak. */
    const char *const names[] = {SHADERMEND_LAYER_FILE, companion_files[COMPANION_SPIRV_TOOLS].name,
                                 companion_files[COMPANION_GLSL].name, "libcjson.so.1"};
    struct os_listing folders;

    os_list_folder(removal->arena, top, &folders);
    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = cli_path(removal->arena, top, "%s", folders.names[i]);

        if (os_path_kind(folder) != OS_PATH_FOLDER)
            continue;
        for (size_t j = 0; j < COUNT_OF(names); j++)
            remove_path(removal, cli_path(removal->arena, folder, "%s", names[j]));
        os_remove(folder);
    }
    os_remove(top);
}

static enum exit_status uninstall(struct invocation *call)
{
    struct installation place;
    struct removal removal = {call->arena, .status = installation_locate(call, &place)};

    if (removal.status != EXIT_DONE)
        return removal.status;
    remove_manifests(&removal, place.explicit_folder);
    remove_manifests(&removal, place.implicit_folder);

    /* A manifest that stays must keep its library. */
    if (removal.status == EXIT_DONE)
        remove_libraries(&removal,
                         cli_path(call->arena, place.implicit_folder, INSTALLATION_LIBRARIES));
    if (removal.status == EXIT_DONE)
        printf(removal.removed_any ? "Removed the layer from %s; your rules stay\n"
                                   : "Nothing to remove from %s\n",
               cli_printable(call->arena, place.implicit_folder));
    return removal.status;
}

const struct command command_uninstall = {
    .name = "uninstall",
    .summary = "remove what install has put there, and keep your rules",
    .example = "uninstall --flatpak " FLATPAK_STEAM,
    .flags = {{"flatpak", "ID", "remove it from this Flatpak application instead"}},
    .run = uninstall,
};
