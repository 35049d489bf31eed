/* Checks the manifests that the loader finds, and their libraries. */
#include "base/os.h"
#include "base/path.h"
#include "cli/commands/doctor/search.h"
#include "cli/frame/shell.h"
#include "mend/companion.h"

enum { LIBRARY_LIMIT = 64 << 20, OWN_WIDTH = sizeof(void *) * 8 };

/* From the ELF header's class, or the magic number of PE's optional header. 0 for any other file.
 */
static unsigned library_width(struct os_file file)
{
    enum { PE_POINTER = 0x3C, PE_MAGIC = 24 };
    uint32_t pe;

    if (file.size < PE_POINTER + sizeof pe)
        return 0;
    if (!memcmp(file.bytes, "\177ELF", 4))
        return 32u * (unsigned char)file.bytes[4];
    memcpy(&pe, file.bytes + PE_POINTER, sizeof pe);
    if (memcmp(file.bytes, "MZ", 2) != 0 || pe >= file.size - PE_MAGIC - 1)
        return 0;
    return 32u * (unsigned char)file.bytes[pe + PE_MAGIC + 1]; /* 0x10B or 0x20B */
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
                      shell_word(doctor->arena, sandbox));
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
static bool report_overlooked(struct doctor *doctor)
{
    struct search search;

    search_for_manifests(&search, doctor->arena, true);
    for (const struct manifest *manifest = search.first; manifest; manifest = manifest->next) {
        doctor_report(doctor, SEVERITY_NOTE, "the loader ignores %s: %s", manifest->path,
                      manifest->obstacle->cause);
        doctor_advise(doctor, "%s", manifest->obstacle->advice);
    }
    return search.first;
}

/* For an elevated process the loader reads neither the user's key nor the variables. */
static void check_administrators(struct doctor *doctor, const struct manifest *manifests)
{
    for (const struct manifest *manifest = manifests; manifest; manifest = manifest->next)
        doctor->serves_administrators |= manifest->key && manifest->key->is_for_all_users;
    if (doctor->serves_administrators)
        return;
    doctor_report(doctor, SEVERITY_NOTE,
                  "a game that runs as administrator ignores an installation for one user");
    doctor_advise(doctor, "For such a game, type as administrator: shadermend install --all-users");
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
    struct search search;

    search_for_manifests(&search, doctor->arena, false);
    if (!search.first) {
        doctor_report(doctor, SEVERITY_PROBLEM, "manifest not found in %s",
                      search.places.length ? cli_string(&search.places) : "any folder");
        if (!report_overlooked(doctor))
            advise_installing(doctor);
        doctor_advise(doctor, "Or, without installing: shadermend run -- COMMAND");
        return;
    }
    for (struct manifest *manifest = search.first; manifest; manifest = manifest->next) {
        const char *fault = fault_of(doctor->arena, manifest);

        if (fault) {
            doctor_report(doctor, SEVERITY_PROBLEM, "manifest %s: %s", manifest->path, fault);
            doctor_advise(doctor, "Remove it: %s %s", SHELL_REMOVE,
                          shell_word(doctor->arena, manifest->path));
            advise_installing(doctor);
        } else {
            doctor_report(doctor, SEVERITY_OK, "manifest %s, for %u-bit programs", manifest->path,
                          manifest->width);
            check_companions(doctor, manifest->library);
        }
    }
    check_widths(doctor, search.first);
    if (OS_WINDOWS)
        check_administrators(doctor, search.first);
}
