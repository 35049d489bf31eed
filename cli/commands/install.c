#include "base/os.h"
#include "base/path.h"
#include "cli/common/devices.h"
#include "cli/common/flatpak.h"
#include "cli/common/installation.h"
#include "cli/common/layer_files.h"
#include "cli/common/registration.h"
#include "mend/companion.h"

#include <stdio.h>
#include <string.h>
#include <vulkan/vulkan.h>

/* From a prefix's manifests to the prefix. */
#define TO_PREFIX "../../../"

enum { LIBRARY_LIMIT = 1 << 30 };

static bool copy_into(const struct installation *place, const char *folder, const char *name,
                      const char *source)
{
    struct arena *arena = place->arena;
    struct os_file file;
    os_error error = os_read_file(arena, source, LIBRARY_LIMIT, &file);

    if (error)
        cli_error("cannot read %s: %s", source, os_error_text(error));
    return !error &&
           installation_write(place, cli_path(arena, folder, "%s", name), file.bytes, file.size);
}

/* `library` is the layer's path within `prefix`, and keeps that path in the copy. */
static bool copy_libraries(const struct installation *place, const char *prefix,
                           const char *library)
{
    struct arena *arena = place->arena;
    const char *name = path_base_name(library);
    const char *within = cli_checked(path_folder(arena, library));
    const char *to = cli_path(arena, place->implicit_folder, INSTALLATION_LIBRARIES "%s", within);

    for (unsigned i = 0; i < COMPANION_COUNT; i++) {
        const char *companion = companion_files[i].name;
        const char *from = cli_path(arena, prefix, "%s/%s", within, companion);

        if (os_path_kind(from) == OS_PATH_FILE && !copy_into(place, to, companion, from))
            return false;
    }
    return copy_into(place, to, name, cli_path(arena, prefix, "%s", library));
}

/* A Flatpak's loader is its runtime's, and those that are still maintained are new enough. On
 * Windows a second manifest would need a second key, for loaders that drivers have long replaced.
 */
static bool needs_explicit_manifest(const struct installation *place)
{
    static const uint32_t first[] = {SHADERMEND_FIRST_LOADER_WITHOUT_EXPLICIT_MANIFEST};

    return !place->flatpak && !OS_WINDOWS &&
           devices_loader_version() < VK_MAKE_API_VERSION(0, first[0], first[1], first[2]);
}

static void put_layer(struct json_writer *json, const struct json *layer, const char *library)
{
    json_open_object(json, layer->key);
    for (const struct json *member = layer->first; member; member = member->next) {
        if (member == json_member(layer, "library_path"))
            json_put_string(json, member->key, library);
        else
            json_put_copy(json, member);
    }
    json_close(json);
}

/* Writes the source manifest with `route` in place of TO_PREFIX in its library path. */
static bool write_manifest(const struct installation *place, const char *folder, const char *name,
                           struct installed_manifest source, const char *route)
{
    struct arena *arena = place->arena;
    const char *library = cli_path(arena, route, "%s", source.library + strlen(TO_PREFIX));
    const struct json *root = source.root;
    struct json_writer json = {arena};

    json_open_object(&json, NULL);
    for (const struct json *member = root->first; member; member = member->next) {
        if (member == json_member(root, "layer"))
            put_layer(&json, member, library);
        else
            json_put_copy(&json, member);
    }
    const char *text = cli_json(&json);
    return installation_write(place, cli_path(arena, folder, "%s", name), text, strlen(text));
}

static bool write_manifests(const struct installation *place, const char *name,
                            struct installed_manifest source)
{
    struct arena *arena = place->arena;

    if (!write_manifest(place, place->implicit_folder, name, source, INSTALLATION_LIBRARIES))
        return false;
    if (needs_explicit_manifest(place))
        return write_manifest(place, place->explicit_folder, name, source,
                              INSTALLATION_EXPLICIT_LIBRARIES);

    /* An earlier installation may have left an explicit manifest, which a newer loader reports as a
     * duplicate. */
    struct installed_manifest explicit =
        installation_read_manifest(arena, place->explicit_folder, name);
    if (installation_owns(explicit))
        os_remove(explicit.path);
    return true;
}

static bool install_width(const struct installation *place, const char *prefix,
                          struct installation_width width, struct installed_manifest source)
{
    struct arena *arena = place->arena;
    const char *target = cli_path(arena, place->implicit_folder, "%s", width.manifest);

    if (os_file_identity(target) == os_file_identity(source.path)) {
        printf("The loader already finds %s\n", cli_printable(arena, target));
        return true;
    }
    if (!source.library || strncmp(source.library, TO_PREFIX, strlen(TO_PREFIX)) != 0 ||
        !path_has_folder(source.library + strlen(TO_PREFIX))) {
        cli_error("%s is unreadable or damaged: it names no library in %s", source.path, prefix);
        return false;
    }

    /* The manifests come last, so that the loader never finds half an installation. */
    if (!copy_libraries(place, prefix, source.library + strlen(TO_PREFIX)) ||
        !write_manifests(place, width.manifest, source) ||
        !registration_add(arena, place->is_for_all_users, width.bits, target))
        return false;
    printf("Installed %s\n", cli_printable(arena, target));
    return true;
}

static enum exit_status install_widths(const struct installation *place, const char *prefix)
{
    const char *folder = cli_path(place->arena, prefix, "share/" LAYER_MANIFEST_FOLDER);
    bool found = false;

    for (size_t i = 0; i < INSTALLATION_WIDTH_COUNT; i++) {
        struct installation_width width = installation_widths[i];
        struct installed_manifest source =
            installation_read_manifest(place->arena, folder, width.manifest);

        if (os_path_kind(source.path) == OS_PATH_MISSING)
            continue;
        if (!install_width(place, prefix, width, source))
            return EXIT_FAILED;
        found = true;
    }
    return found ? EXIT_DONE : cli_error("the layer's manifest is missing from %s", folder);
}

static enum exit_status install(struct invocation *call)
{
    struct installation place;
    enum exit_status status = installation_locate(call, &place);

    if (status != EXIT_DONE)
        return status;
    const char *prefix = layer_prefix(call->arena);
    if (!prefix)
        return EXIT_FAILED;
    if (place.flatpak && os_path_kind(flatpak_folder(call->arena, place.flatpak)) != OS_PATH_FOLDER)
        log_write(&call->settings->log, LOG_WARN,
                  "%s has never run for this user; to check the id, type: flatpak list --app",
                  place.flatpak);

    status = install_widths(&place, prefix);
    if (status == EXIT_DONE)
        printf("%s. In Steam: %s\n",
               OS_WINDOWS ? "'shadermend enable GAME.exe' switches the layer on for a game"
                          : "SHADERMEND=1 switches the layer on",
               layer_launch_option(call->arena, false));
    return status;
}

const struct command command_install = {
    .name = "install",
    .summary = "install the layer for this user, for all, or for a Flatpak application",
    .details = "Copies the layer that came with this program to where the Vulkan loader looks.\n"
               "For one user it needs no root. Run it again after an update.\n"
               "The layer stays off until SHADERMEND=1 or 'shadermend enable' switches it on.",
    .example = "install --flatpak " FLATPAK_STEAM,
    .flags = {{"all-users", NULL, "install for every user, as root or administrator"},
              {"flatpak", "ID", "install inside this Flatpak application instead"}},
    .run = install,
};
