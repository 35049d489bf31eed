#include "cli/common/installation.h"

#include "base/json.h"
#include "base/os.h"
#include "base/path.h"
#include "cli/common/flatpak.h"
#include "cli/common/layer_files.h"
#include "cli/frame/shell.h"

#include <string.h>

enum { MANIFEST_LIMIT = 1 << 20 };

const struct installation_width installation_widths[] = {{64, "VkLayer_shadermend_64.json"},
                                                         {32, "VkLayer_shadermend_32.json"}};

static void place_in(struct installation *place, const char *data)
{
    place->implicit_folder = cli_path(place->arena, data, LAYER_MANIFEST_FOLDER);
    place->explicit_folder = cli_path(place->arena, data, "vulkan/explicit_layer.d");
}

bool installation_of(struct arena *arena, bool is_for_all_users, struct installation *place)
{
    const char *data =
        is_for_all_users ? os_system_data_folder() : os_user_folder(arena, OS_USER_DATA);

    *place = (struct installation){arena, .is_for_all_users = is_for_all_users};
    if (data)
        place_in(place, OS_WINDOWS ? cli_path(arena, data, "shadermend") : data);
    return data;
}

enum exit_status installation_locate(const struct invocation *call, struct installation *place)
{
    bool is_for_all_users = cli_flag(call, "all-users");

    *place = (struct installation){call->arena};
    if (!flatpak_flag(call, &place->flatpak))
        return EXIT_USAGE;
    if (place->flatpak && is_for_all_users)
        return cli_usage_error(call,
                               "a Flatpak's folders are one user's, so it takes no --all-users");
    if (place->flatpak)
        place_in(place, flatpak_data_folder(call->arena, place->flatpak));
    else if (!installation_of(call->arena, is_for_all_users, place))
        return cli_error("%s, so there is no data folder", is_for_all_users
                                                               ? "ProgramFiles is not set"
                                                               : SHELL_NO_HOME("XDG_DATA_HOME"));
    return EXIT_DONE;
}

static const char *hint(const struct installation *place, os_error error)
{
    if (error != EACCES)
        return "";
    if (!OS_WINDOWS)
        return place->is_for_all_users ? "; --all-users needs root" : "";
    return place->is_for_all_users && !os_is_elevated()
               ? "; --all-users needs a prompt that runs as administrator"
               : "; close any game that uses the layer, and try again";
}

/* By a rename, so a running game keeps the library that it has mapped. */
bool installation_write(const struct installation *place, const char *path, const void *bytes,
                        size_t size)
{
    os_error error = os_make_folder(cli_checked(path_folder(place->arena, path)));

    if (!error)
        error = os_write_file(path, bytes, size);
    if (error)
        cli_error("cannot write %s: %s%s", path, os_error_text(error), hint(place, error));
    return !error;
}

bool installation_remove(const struct installation *place, const char *path)
{
    os_error error = os_remove(path);

    if (!error || error == OS_MISSING)
        return true;
    cli_error("cannot remove %s: %s%s", path, os_error_text(error), hint(place, error));
    return false;
}

static const char *with_slashes(struct arena *arena, const char *path)
{
    struct text copy = {.arena = arena};

    for (const char *c = path; c && *c; c++)
        text_append(&copy, OS_WINDOWS && *c == '\\' ? "/" : c, 1);
    return path ? cli_string(&copy) : NULL;
}

struct installed_manifest installation_read_manifest(struct arena *arena, const char *folder,
                                                     const char *name)
{
    struct installed_manifest manifest = {cli_path(arena, folder, "%s", name)};
    struct os_file file;

    manifest.error = os_read_regular_file(arena, manifest.path, MANIFEST_LIMIT, &file);
    if (!manifest.error) {
        manifest.text = file.bytes;
        manifest.size = file.size;
        manifest.root = json_parse_text(arena, file.bytes);
        manifest.library =
            with_slashes(arena, json_string(json_member(manifest.root, "layer"), "library_path"));
    }
    return manifest;
}

bool installation_owns(struct installed_manifest manifest)
{
    return manifest.library && strstr(manifest.library, INSTALLATION_LIBRARIES);
}
