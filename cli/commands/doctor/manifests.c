/* Looks for the layer as the Vulkan loader does, which says nothing when it fails. */
#include "cli/commands/doctor/doctor.h"

#include "base/glob.h"
#include "base/json.h"
#include "base/os.h"
#include "cli/common/layer_files.h"

#include <stdlib.h>

enum { MANIFEST_LIMIT = 1 << 20, LIBRARY_LIMIT = 64 << 20, OWN_WIDTH = sizeof(void *) * 8 };

struct manifest {
    const char *path;
    const char *library; /* NULL if the file does not parse or names none */
    unsigned width;      /* as declared, or 0 */
    struct manifest *next;
};

struct search {
    struct arena *arena;
    struct manifest *first, **end;
    struct text folders;
};

static const char *library_path(struct arena *arena, const char *folder, const char *written)
{
    bool is_relative = written && *written != '/' && strchr(written, '/');
    return is_relative ? cli_format(arena, "%s/%s", folder, written) : written;
}

static bool is_known(const struct search *search, const char *path)
{
    for (const struct manifest *known = search->first; known; known = known->next)
        if (os_file_identity(known->path) == os_file_identity(path))
            return true;
    return false;
}

static void consider_file(struct search *search, const char *folder, const char *name)
{
    const char *path = cli_format(search->arena, "%s/%s", folder, name);
    struct os_file file;

    if (!glob_matches("*.json", name) || os_read_file(search->arena, path, MANIFEST_LIMIT, &file) ||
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
        manifest->library = library_path(search->arena, folder, json_string(layer, "library_path"));
        manifest->width = width ? (unsigned)strtoul(width, NULL, 10) : 0;
        *search->end = manifest;
        search->end = &manifest->next;
    }
}

/* `folders` is a list, or NULL. */
static void search_folders(struct search *search, const char *folders, const char *suffix)
{
    while (folders && *folders) {
        size_t length = strcspn(folders, ":");
        const char *folder = cli_format(search->arena, "%.*s%s", (int)length, folders, suffix);
        struct os_listing listing = {0};

        if (length) {
            text_format(&search->folders, "%s%.*s", search->folders.length ? ", " : "", (int)length,
                        folders);
            os_list_folder(search->arena, folder, &listing);
        }
        for (size_t i = 0; i < listing.count; i++)
            consider_file(search, folder, listing.names[i]);
        folders += length + (folders[length] != '\0');
    }
}

static const char *variable_or(const char *name, const char *fallback)
{
    const char *value = os_variable(name);
    return value ? value : fallback;
}

static void search_as_the_loader(struct search *search)
{
    const char *const bases[] = {
        os_user_folder(search->arena, OS_USER_CONFIGURATION),
        variable_or("XDG_CONFIG_DIRS", "/etc/xdg"),
        "/etc",
        os_user_folder(search->arena, OS_USER_DATA),
        variable_or("XDG_DATA_DIRS", "/usr/local/share:/usr/share"),
    };

    search_folders(search,
                   variable_or("VK_IMPLICIT_LAYER_PATH", os_variable("VK_ADD_IMPLICIT_LAYER_PATH")),
                   "");
    for (size_t i = 0; i < COUNT_OF(bases); i++)
        search_folders(search, bases[i], "/" LAYER_MANIFEST_FOLDER);
}

const char *doctor_manifest_under(struct arena *arena, const char *base)
{
    struct search search = {arena, .end = &search.first, .folders.arena = arena};

    search_folders(&search, base, "/" LAYER_MANIFEST_FOLDER);
    return search.first ? search.first->path : NULL;
}

/* From the ELF header's class; 0 if the file is something else. */
static unsigned library_width(struct os_file file)
{
    bool is_elf = file.size > 4 && !memcmp(file.bytes, "\177ELF", 4);
    return is_elf ? 32u * (unsigned char)file.bytes[4] : 0;
}

/* Why the loader cannot use the manifest, or NULL. It fills in a width that is not declared. */
static const char *fault_of(struct arena *arena, struct manifest *manifest)
{
    const char *library = manifest->library, *why = NULL;
    struct os_file file;

    if (!library)
        return "it is damaged, and names no library";
    if (strchr(library, '/')) {
        os_error error = os_read_file(arena, library, LIBRARY_LIMIT, &file);
        if (error)
            return cli_format(arena, "missing library %s: %s", library, os_error_text(error));
        unsigned width = library_width(file);
        if (width && manifest->width && width != manifest->width)
            return cli_format(arena, "wrong width: it is for %u-bit programs, but %s is %u-bit",
                              manifest->width, library, width);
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

static void advise_installing(struct checkup *checkup)
{
    const char *sandbox = os_variable("FLATPAK_ID");

    if (sandbox)
        checkup_advise(checkup,
                       "This is a Flatpak. Outside it, type: shadermend install --flatpak %s",
                       cli_shell_word(checkup->arena, sandbox));
    else
        checkup_advise(checkup, "Type: shadermend install");
}

static void check_widths(struct checkup *checkup, const struct manifest *manifests)
{
    unsigned own = 0, narrow = 0;

    for (const struct manifest *manifest = manifests; manifest; manifest = manifest->next) {
        own += manifest->width == OWN_WIDTH || !manifest->width;
        narrow += manifest->width == 32;
    }
    if (!own) {
        checkup_find(checkup, FINDING_PROBLEM, "wrong width: no manifest is for %d-bit programs",
                     OWN_WIDTH);
        advise_installing(checkup);
    }
    if (own > 1)
        checkup_find(checkup, FINDING_NOTE,
                     "the layer is installed %u times, and loaders differ in which they take", own);
    if (!narrow)
        checkup_find(checkup, FINDING_NOTE,
                     "there is no 32-bit layer, so 32-bit programs run without it");
}

void doctor_check_manifests(struct checkup *checkup)
{
    struct search search = {checkup->arena, .end = &search.first, .folders.arena = checkup->arena};

    search_as_the_loader(&search);
    if (!search.first) {
        checkup_find(checkup, FINDING_PROBLEM,
                     "manifest not found in " LAYER_MANIFEST_FOLDER " under %s",
                     cli_string(&search.folders));
        advise_installing(checkup);
        checkup_advise(checkup, "Or, without installing: shadermend run -- COMMAND");
        return;
    }
    for (struct manifest *manifest = search.first; manifest; manifest = manifest->next) {
        const char *fault = fault_of(checkup->arena, manifest);

        if (fault) {
            checkup_find(checkup, FINDING_PROBLEM, "manifest %s: %s", manifest->path, fault);
            checkup_advise(checkup, "Remove it: rm %s",
                           cli_shell_word(checkup->arena, manifest->path));
            advise_installing(checkup);
        } else {
            checkup_find(checkup, FINDING_OK, "manifest %s, for %u-bit programs", manifest->path,
                         manifest->width);
        }
    }
    check_widths(checkup, search.first);
}
