#include "cli/common/installation.h"

#include "base/json.h"
#include "base/os.h"
#include "cli/common/flatpak.h"
#include "cli/common/layer_files.h"

#include <string.h>

enum { MANIFEST_LIMIT = 1 << 20 };

const char *const installation_manifest_names[] = {"VkLayer_shadermend_64.json",
                                                   "VkLayer_shadermend_32.json"};

enum exit_status installation_locate(const struct invocation *call, struct installation *place)
{
    struct arena *arena = call->arena;

    *place = (struct installation){arena};
    if (!flatpak_flag(call, &place->flatpak))
        return EXIT_USAGE;
    const char *data = place->flatpak ? flatpak_data_folder(arena, place->flatpak)
                                      : os_user_folder(arena, OS_USER_DATA);
    if (!data)
        return cli_error("neither XDG_DATA_HOME nor HOME is set, so this user has no data folder");
    place->implicit_folder = cli_path(arena, data, LAYER_MANIFEST_FOLDER);
    place->explicit_folder = cli_path(arena, data, "vulkan/explicit_layer.d");
    return EXIT_DONE;
}

struct installed_manifest installation_read_manifest(struct arena *arena, const char *folder,
                                                     const char *name)
{
    struct installed_manifest manifest = {cli_path(arena, folder, "%s", name)};
    struct os_file file;

    if (!os_read_file(arena, manifest.path, MANIFEST_LIMIT, &file)) {
        manifest.text = file.bytes;
        manifest.root = json_parse_text(arena, file.bytes);
        manifest.library = json_string(json_member(manifest.root, "layer"), "library_path");
    }
    return manifest;
}

bool installation_owns(struct installed_manifest manifest)
{
    return manifest.library && strstr(manifest.library, INSTALLATION_LIBRARIES);
}
