#include "base/glob.h"
#include "base/path.h"
#include "cli/commands/bisect/bisect.h"
#include "cli/common/enabled_programs.h"
#include "cli/common/flatpak.h"
#include "cli/common/registration.h"
#include "logging/record_folder.h"
#include "mend/companion.h"

#include <stdio.h>

struct removal {
    const struct installation *place;
    struct arena *arena;
    bool removed_any, has_failed;
};

static void remove_path(struct removal *removal, const char *path)
{
    removal->removed_any |= os_path_kind(path) != OS_PATH_MISSING;
    removal->has_failed |= !installation_remove(removal->place, path);
}

static void remove_manifests(struct removal *removal, const char *folder)
{
    struct arena *arena = removal->arena;

    for (size_t i = 0; i < INSTALLATION_WIDTH_COUNT; i++) {
        struct installed_manifest manifest =
            installation_read_manifest(arena, folder, installation_widths[i].manifest);

        if (manifest.text && !installation_owns(manifest))
            printf("Kept %s, which 'shadermend install' did not write\n",
                   cli_printable(arena, manifest.path));
        else if (!registration_remove(arena, removal->place->is_for_all_users, manifest.path))
            removal->has_failed = true;
        else if (manifest.text)
            remove_path(removal, manifest.path);
    }
}

static bool is_ours(struct arena *arena, const char *file)
{
    /* Version 0.1.0 put a cJSON beside the layer in a Flatpak. */
    const char *const names[] = {SHADERMEND_LAYER_FILE, companion_files[COMPANION_SPIRV_TOOLS].name,
                                 companion_files[COMPANION_GLSL].name, "libcjson.so.1"};

    /* On Windows an update leaves a library that a game had loaded under a temporary name. */
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (glob_matches(names[i], file) ||
            glob_matches(cli_format(arena, "%s.*.tmp", names[i]), file))
            return true;
    }
    return false;
}

/* Removes only the files that `install` writes, and their folder once it is empty. */
static void remove_libraries(struct removal *removal, const char *top)
{
    struct arena *arena = removal->arena;
    struct os_listing folders, files;

    os_list_folder(arena, top, &folders);
    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = cli_path(arena, top, "%s", folders.names[i]);

        if (os_list_folder(arena, folder, &files))
            continue;
        for (size_t k = 0; k < files.count; k++) {
            if (is_ours(arena, files.names[k]))
                remove_path(removal, cli_path(arena, folder, "%s", files.names[k]));
        }
        os_remove(folder);
    }
    os_remove(top);
}

/* Removes a folder and those above it, up to ours, as far as they are empty. */
static void remove_empty_folders(struct arena *arena, const char *folder)
{
    while (folder && !os_remove(folder) && path_compare(path_base_name(folder), "shadermend"))
        folder = path_folder(arena, folder);
}

/* The records of the last runs and a bisection. A dump stays. */
static void remove_state(struct invocation *call)
{
    struct arena *arena = call->arena;
    struct bisect bisect = {call, arena};
    const char *state = os_user_folder(arena, OS_USER_STATE);
    struct os_listing records;

    if (!state)
        return;
    bisect_session(&bisect, BISECT_RESET, 0);
    database_free(&bisect.database);
    record_folder_list(arena, state, &records);
    for (size_t i = 0; i < records.count; i++)
        os_remove(records.names[i]);
    remove_empty_folders(arena, cli_path(arena, state, RECORD_FOLDER));
    remove_empty_folders(arena, path_folder(arena, rule_dump_folder(arena, "any")));
    remove_empty_folders(arena, database_user_folder(arena));
}

static bool is_installed(struct arena *arena, bool is_for_all_users)
{
    struct installation place;

    return installation_of(arena, is_for_all_users, &place) &&
           installation_owns(installation_read_manifest(arena, place.implicit_folder,
                                                        installation_widths[0].manifest));
}

static enum exit_status uninstall(struct invocation *call)
{
    struct installation place;
    struct removal removal = {&place, call->arena};
    enum exit_status status = installation_locate(call, &place);

    if (status != EXIT_DONE)
        return status;

    struct strings programs;
    removal.removed_any = enabled_programs_read(&place, &programs) || programs.count;
    removal.has_failed = !enabled_programs_write(&place, (struct strings){0});
    remove_manifests(&removal, place.explicit_folder);
    remove_manifests(&removal, place.implicit_folder);

    /* A manifest that stays must keep its library. */
    if (!removal.has_failed)
        remove_libraries(&removal,
                         cli_path(call->arena, place.implicit_folder, INSTALLATION_LIBRARIES));
    if (removal.has_failed)
        return EXIT_FAILED;

    /* On Windows the folders are ours alone, and an uninstaller is expected to leave none. */
    bool has_other = !place.flatpak && is_installed(call->arena, !place.is_for_all_users);
    if (OS_WINDOWS)
        remove_empty_folders(call->arena, place.implicit_folder);
    if (OS_WINDOWS && !has_other)
        remove_state(call);
    printf(removal.removed_any ? "Removed the layer from %s; your rules stay\n"
                               : "Nothing to remove from %s\n",
           cli_printable(call->arena, place.implicit_folder));
    if (has_other)
        printf("It is still installed for %s; to remove that, type: shadermend uninstall%s\n",
               place.is_for_all_users ? "this user" : "all users",
               place.is_for_all_users ? "" : " --all-users");
    return EXIT_DONE;
}

const struct command command_uninstall = {
    .name = "uninstall",
    .summary = "remove the installed layer, and keep your rules",
    .example = "uninstall --flatpak " FLATPAK_STEAM,
    .flags = {{"all-users", NULL, "remove the installation for every user instead"},
              {"flatpak", "ID", "remove it from this Flatpak application instead"}},
    .run = uninstall,
};
