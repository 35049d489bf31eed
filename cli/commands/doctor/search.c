/* Looks for the layer as the Vulkan loader does, which says nothing when it fails. */
#include "cli/commands/doctor/search.h"

#include "base/glob.h"
#include "base/path.h"
#include "cli/common/devices.h"
#include "cli/common/layer_files.h"
#include "cli/common/registration.h"
#include "cli/frame/shell.h"

#include <stdlib.h>

enum { MANIFEST_LIMIT = 1 << 20 };

static const struct obstacle old_loader = {
    "loaders before 1.3.296 ignore VK_IMPLICIT_LAYER_PATH and VK_ADD_IMPLICIT_LAYER_PATH",
    OS_WINDOWS ? "Type: shadermend install"
               : "Put it in " LAYER_MANIFEST_FOLDER " under a folder of XDG_DATA_DIRS",
};
static const struct obstacle implicit_override = {
    "VK_IMPLICIT_LAYER_PATH is set, and replaces every other folder",
    "Add its folder to that variable, or unset VK_IMPLICIT_LAYER_PATH",
};
static const struct obstacle explicit_override = {
    "VK_LAYER_PATH is set, and replaces VK_ADD_LAYER_PATH",
    "Add its folder to VK_LAYER_PATH",
};
static const struct obstacle not_named = {
    "a layer in VK_LAYER_PATH or VK_ADD_LAYER_PATH is explicit, so SHADERMEND=1 does not load it",
    OS_WINDOWS ? "Type: set VK_INSTANCE_LAYERS=" SHADERMEND_LAYER_NAME
               : "Type: export VK_INSTANCE_LAYERS=" SHADERMEND_LAYER_NAME,
};
static const struct obstacle switched_off = {
    "its value in the registry is not 0",
    "Type: shadermend install",
};

struct search_path {
    const char *list;                /* of folders; may be NULL */
    bool is_xdg;                     /* manifests are in LAYER_MANIFEST_FOLDER under each */
    const struct obstacle *obstacle; /* NULL if the loader searches it */
    const struct os_key *key;
};

static const char *library_path(struct arena *arena, const char *manifest, const char *written)
{
    bool is_relative = written && !path_is_absolute(written) && path_has_folder(written);
    return is_relative ? cli_path(arena, path_folder(arena, manifest), "%s", written) : written;
}

static bool is_known(const struct search *search, const char *path)
{
    for (const struct manifest *known = search->first; known; known = known->next)
        if (os_file_identity(known->path) == os_file_identity(path))
            return true;
    return false;
}

static void consider_file(struct search *search, const char *path, struct search_path source)
{
    struct os_file file;

    if (!glob_matches("*.json", path) ||
        os_read_regular_file(search->arena, path, MANIFEST_LIMIT, &file) ||
        !strstr(file.bytes, "\"" SHADERMEND_LAYER_NAME "\"") || is_known(search, path))
        return;

    const struct json *root = json_parse_text(search->arena, file.bytes);
    const struct json *layer = json_member(root, "layer");
    const char *layer_name = json_string(layer, "name");
    const char *width = json_string(layer, "library_arch");

    /* Another layer's manifest may mention ours. */
    if (!root || (layer_name && !strcmp(layer_name, SHADERMEND_LAYER_NAME))) {
        struct manifest *manifest = cli_allocate(search->arena, 1, sizeof *manifest);

        manifest->path = path;
        manifest->library = library_path(search->arena, path, json_string(layer, "library_path"));
        manifest->declared_width = width ? (unsigned)strtoul(width, NULL, 10) : 0;
        manifest->obstacle = source.obstacle;
        manifest->key = source.key;
        *search->end = manifest;
        search->end = &manifest->next;
    }
}

static void note_place(struct search *search, const char *place)
{
    text_format(&search->places, "%s%s", search->places.length ? ", " : "", place);
}

/* An item of a VK_ variable may also be a manifest itself. */
static void search_folders(struct search *search, struct search_path path)
{
    static const char separator[] = {OS_PATH_LIST_SEPARATOR, '\0'};

    for (const char *rest = path.list; rest && *rest;) {
        size_t length = strcspn(rest, separator);
        const char *item = cli_format(search->arena, "%.*s", (int)length, rest);
        struct os_listing listing = {0};

        if (path.is_xdg)
            item = cli_path(search->arena, item, LAYER_MANIFEST_FOLDER);
        if (length) {
            note_place(search, item);
            if (os_list_folder(search->arena, item, &listing))
                consider_file(search, item, path);
        }
        for (size_t i = 0; i < listing.count; i++)
            consider_file(search, cli_path(search->arena, item, "%s", listing.names[i]), path);
        rest += length + (rest[length] != '\0');
    }
}

static void search_registry(struct search *search, const struct obstacle *usual,
                            bool wants_overlooked)
{
    for (const struct os_key *key = registration_keys;
         key < registration_keys + REGISTRATION_KEY_COUNT; key++) {
        struct os_values values;

        os_registry_list(search->arena, *key, &values);
        if (!usual)
            note_place(search, registration_key_name(search->arena, *key));
        for (const struct os_value *value = values.items; value < values.items + values.count;
             value++) {
            struct search_path source = {.obstacle = value->number ? &switched_off : usual,
                                         .key = key};

            if ((source.obstacle != NULL) == wants_overlooked)
                consider_file(search, value->name, source);
        }
    }
}

static const char *variable_or(const char *name, const char *fallback)
{
    const char *value = os_variable(name);
    return value ? value : fallback;
}

/* The loader's LoaderLayerInterface.md, "Layer Discovery". A VK_ variable replaces its
 * VK_ADD_ counterpart and the usual folders, even if it is empty, which os_variable() would not
 * show. */
void search_for_manifests(struct search *search, struct arena *arena, bool wants_overlooked)
{
    bool is_old = devices_loader_version() < FIRST_LOADER_WITH_IMPLICIT_PATHS;
    bool is_named = strstr(variable_or("VK_INSTANCE_LAYERS", ""), SHADERMEND_LAYER_NAME);
    const struct obstacle *usual =
        !is_old && getenv("VK_IMPLICIT_LAYER_PATH") ? &implicit_override : NULL;
    const struct obstacle *explicit = is_named ? NULL : &not_named;
    const struct search_path rows[] = {
        {os_variable("VK_IMPLICIT_LAYER_PATH"), false, is_old ? &old_loader : NULL},
        {os_variable("VK_ADD_IMPLICIT_LAYER_PATH"), false, is_old ? &old_loader : usual},
        {os_user_folder(arena, OS_USER_CONFIGURATION), true, usual},
        {variable_or("XDG_CONFIG_DIRS", "/etc/xdg"), true, usual},
        {"/etc", true, usual},
        {os_user_folder(arena, OS_USER_DATA), true, usual},
        {variable_or("XDG_DATA_DIRS", "/usr/local/share:/usr/share"), true, usual},
        {os_variable("VK_LAYER_PATH"), false, explicit},
        {os_variable("VK_ADD_LAYER_PATH"), false,
         getenv("VK_LAYER_PATH") ? &explicit_override : explicit},
    };

    *search = (struct search){arena, .end = &search->first, .places.arena = arena};
    for (const struct search_path *row = rows; row < rows + COUNT_OF(rows); row++) {
        if ((row->obstacle != NULL) == wants_overlooked && !(OS_WINDOWS && row->is_xdg))
            search_folders(search, *row);
    }
    if (OS_WINDOWS)
        search_registry(search, usual, wants_overlooked);
}

const char *doctor_manifest_under(struct arena *arena, const char *base)
{
    struct search search = {arena, .end = &search.first, .places.arena = arena};

    search_folders(&search, (struct search_path){base, .is_xdg = true});
    return search.first ? search.first->path : NULL;
}
