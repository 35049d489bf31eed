/* Looks for the layer as the Vulkan loader does, which says nothing when it fails. */
#include "cli/commands/doctor/doctor.h"

#include "base/glob.h"
#include "base/json.h"
#include "base/os.h"
#include "base/path.h"
#include "cli/common/devices.h"
#include "cli/common/layer_files.h"
#include "mend/companion.h"

#include <stdlib.h>

enum { MANIFEST_LIMIT = 1 << 20, LIBRARY_LIMIT = 64 << 20, OWN_WIDTH = sizeof(void *) * 8 };

/* The first loader that reads VK_IMPLICIT_LAYER_PATH and VK_ADD_IMPLICIT_LAYER_PATH. */
#define FIRST_LOADER_WITH_IMPLICIT_PATHS VK_MAKE_API_VERSION(0, 1, 3, 296)

struct manifest {
    const char *path;
    const char *library;     /* NULL if the file does not parse or names none */
    unsigned declared_width; /* by `library_arch`, or 0 */
    unsigned width;          /* of the programs that it serves, once fault_of() has looked at it */
    struct manifest *next;
};

struct search {
    struct arena *arena;
    struct manifest *first, **end;
    struct text folders; /* all that were searched, for a message */
};

/* Why the loader does not search a folder, and what to do about a manifest there. */
struct obstacle {
    const char *cause, *advice;
};

static const struct obstacle old_loader = {
    "loaders before 1.3.296 ignore VK_IMPLICIT_LAYER_PATH and VK_ADD_IMPLICIT_LAYER_PATH",
    "Put it in " LAYER_MANIFEST_FOLDER " under a folder of XDG_DATA_DIRS",
};
static const struct obstacle implicit_override = {
    "VK_IMPLICIT_LAYER_PATH is set, and replaces every other folder",
    "Add its folder to that variable, or type: unset VK_IMPLICIT_LAYER_PATH",
};
static const struct obstacle explicit_override = {
    "VK_LAYER_PATH is set, and replaces VK_ADD_LAYER_PATH",
    "Add its folder to VK_LAYER_PATH",
};
static const struct obstacle not_named = {
    "a layer in VK_LAYER_PATH or VK_ADD_LAYER_PATH is explicit, so SHADERMEND=1 does not load it",
    "Type: export VK_INSTANCE_LAYERS=" LAYER_NAME,
};

struct search_path {
    const char *list;                /* of folders; may be NULL */
    bool is_xdg;                     /* manifests are in LAYER_MANIFEST_FOLDER under each */
    const struct obstacle *obstacle; /* NULL if the loader searches it */
};

enum { SEARCH_PATH_COUNT = 9 };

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

static void consider_file(struct search *search, const char *path)
{
    struct os_file file;

    if (!glob_matches("*.json", path) || os_read_file(search->arena, path, MANIFEST_LIMIT, &file) ||
        !strstr(file.bytes, "\"" LAYER_NAME "\"") || is_known(search, path))
        return;

    const struct json *root = json_parse_text(search->arena, file.bytes);
    const struct json *layer = json_member(root, "layer");
    const char *layer_name = json_string(layer, "name");
    const char *width = json_string(layer, "library_arch");

    /* Another layer's manifest may mention ours. */
    if (!root || (layer_name && !strcmp(layer_name, LAYER_NAME))) {
        struct manifest *manifest = cli_allocate(search->arena, 1, sizeof *manifest);

        manifest->path = path;
        manifest->library = library_path(search->arena, path, json_string(layer, "library_path"));
        manifest->declared_width = width ? (unsigned)strtoul(width, NULL, 10) : 0;
        *search->end = manifest;
        search->end = &manifest->next;
    }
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
            text_format(&search->folders, "%s%s", search->folders.length ? ", " : "", item);
            if (os_list_folder(search->arena, item, &listing))
                consider_file(search, item);
        }
        for (size_t i = 0; i < listing.count; i++)
            consider_file(search, cli_path(search->arena, item, "%s", listing.names[i]));
        rest += length + (rest[length] != '\0');
    }
}

static const char *variable_or(const char *name, const char *fallback)
{
    const char *value = os_variable(name);
    return value ? value : fallback;
}

/* The loader's LoaderLayerInterface.md, "Linux Layer Discovery". A VK_ variable replaces its
 * VK_ADD_ counterpart and the usual folders, even if it is empty, which os_variable() would not
 * show. */
static void list_search_paths(struct arena *arena, struct search_path paths[SEARCH_PATH_COUNT])
{
    bool is_old = devices_loader_version() < FIRST_LOADER_WITH_IMPLICIT_PATHS;
    bool is_named = strstr(variable_or("VK_INSTANCE_LAYERS", ""), LAYER_NAME);
    const struct obstacle *usual =
        !is_old && getenv("VK_IMPLICIT_LAYER_PATH") ? &implicit_override : NULL;
    const struct obstacle *explicit = is_named ? NULL : &not_named;
    const struct search_path rows[SEARCH_PATH_COUNT] = {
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

    memcpy(paths, rows, sizeof rows);
}

const char *doctor_manifest_under(struct arena *arena, const char *base)
{
    struct search search = {arena, .end = &search.first, .folders.arena = arena};

    search_folders(&search, (struct search_path){base, .is_xdg = true});
    return search.first ? search.first->path : NULL;
}

/* From the ELF header's class; 0 if the file is something else. */
static unsigned library_width(struct os_file file)
{
    bool is_elf = file.size > 4 && !memcmp(file.bytes, "\177ELF", 4);
    return is_elf ? 32u * (unsigned char)file.bytes[4] : 0;
}

/* Why the loader cannot use the manifest, or NULL. It sets manifest->width. */
static const char *fault_of(struct arena *arena, struct manifest *manifest)
{
    const char *library = manifest->library, *why = NULL;
    struct os_file file;

    manifest->width = manifest->declared_width;
    if (!library)
        return "it is damaged, and names no library";
    if (path_has_folder(library)) {
        os_error error = os_read_file(arena, library, LIBRARY_LIMIT, &file);
        if (error)
            return cli_format(arena, "missing library %s: %s", library, os_error_text(error));
        unsigned width = library_width(file);
        if (width && manifest->declared_width && width != manifest->declared_width)
            return cli_format(arena, "wrong width: it is for %u-bit programs, but %s is %u-bit",
                              manifest->declared_width, library, width);
        manifest->width = width ? width : manifest->width;
    }
    if (!manifest->width)
        manifest->width = OWN_WIDTH;
    if (manifest->width != OWN_WIDTH)
        return NULL;

    void *opened = os_library_open(library, &why);
    if (!opened)
        return cli_format(arena, "its library does not load: %s", why);
    os_library_close(opened);
    return NULL;
}

static void advise_installing(struct doctor *doctor)
{
    const char *sandbox = os_variable("FLATPAK_ID");

    if (sandbox)
        doctor_advise(doctor,
                      "This is a Flatpak. Outside it, type: shadermend install --flatpak %s",
                      cli_shell_word(doctor->arena, sandbox));
    else
        doctor_advise(doctor, "Type: shadermend install");
}

static void check_widths(struct doctor *doctor, const struct manifest *manifests)
{
    unsigned own = 0, narrow = 0;

    for (const struct manifest *manifest = manifests; manifest; manifest = manifest->next) {
        own += manifest->width == OWN_WIDTH || !manifest->width;
        narrow += manifest->width == 32;
    }
    if (!own) {
        doctor_report(doctor, SEVERITY_PROBLEM, "wrong width: no manifest is for %d-bit programs",
                      OWN_WIDTH);
        advise_installing(doctor);
    }
    if (own > 1)
        doctor_report(doctor, SEVERITY_NOTE,
                      "the layer is installed %u times, and loaders differ in which they take",
                      own);
    if (!narrow)
        doctor_report(doctor, SEVERITY_NOTE,
                      "there is no 32-bit layer, so 32-bit programs run without it");
}

/* Names each manifest that the loader overlooks. False if there is none. */
static bool report_ignored(struct doctor *doctor, const struct search_path *paths)
{
    struct search search = {doctor->arena, .end = &search.first, .folders.arena = doctor->arena};

    for (const struct search_path *path = paths; path < paths + SEARCH_PATH_COUNT; path++) {
        struct manifest **found = search.end;

        if (!path->obstacle)
            continue;
        search_folders(&search, *path);
        for (const struct manifest *manifest = *found; manifest; manifest = manifest->next) {
            doctor_report(doctor, SEVERITY_NOTE, "the loader ignores %s: %s", manifest->path,
                          path->obstacle->cause);
            doctor_advise(doctor, "%s", path->obstacle->advice);
        }
    }
    return search.first;
}

static void check_companions(struct doctor *doctor, const char *library)
{
    for (size_t i = 0; path_has_folder(library) && i < COMPANION_COUNT; i++) {
        const struct companion_file *file = &companion_files[i];
        const char *folder = cli_checked(path_folder(doctor->arena, library));

        if (os_path_kind(cli_path(doctor->arena, folder, "%s", file->name)) != OS_PATH_FILE)
            doctor_report(doctor, SEVERITY_NOTE,
                          "%s is not beside that layer, so it goes without %s", file->name,
                          file->title);
    }
}

void doctor_check_manifests(struct doctor *doctor)
{
    struct search search = {doctor->arena, .end = &search.first, .folders.arena = doctor->arena};
    struct search_path paths[SEARCH_PATH_COUNT];

    list_search_paths(doctor->arena, paths);
    for (size_t i = 0; i < SEARCH_PATH_COUNT; i++) {
        if (!paths[i].obstacle)
            search_folders(&search, paths[i]);
    }
    if (!search.first) {
        doctor_report(doctor, SEVERITY_PROBLEM, "manifest not found in %s",
                      search.folders.length ? cli_string(&search.folders) : "any folder");
        if (!report_ignored(doctor, paths))
            advise_installing(doctor);
        doctor_advise(doctor, "Or, without installing: shadermend run -- COMMAND");
        return;
    }
    for (struct manifest *manifest = search.first; manifest; manifest = manifest->next) {
        const char *fault = fault_of(doctor->arena, manifest);

        if (fault) {
            doctor_report(doctor, SEVERITY_PROBLEM, "manifest %s: %s", manifest->path, fault);
            doctor_advise(doctor, "Remove it: rm %s",
                          cli_shell_word(doctor->arena, manifest->path));
            advise_installing(doctor);
        } else {
            doctor_report(doctor, SEVERITY_OK, "manifest %s, for %u-bit programs", manifest->path,
                          manifest->width);
            check_companions(doctor, manifest->library);
        }
    }
    check_widths(doctor, search.first);
}
