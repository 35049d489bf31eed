/* The copy of the layer that `install` makes and `uninstall` removes. In a data folder, it is:
 *
 *     vulkan/implicit_layer.d/VkLayer_shadermend_WIDTH.json
 *     vulkan/explicit_layer.d/VkLayer_shadermend_WIDTH.json    for a loader that needs it
 *     vulkan/shadermend/lib/, lib32/                           the libraries
 *
 * On Windows all that lies in the data folder's shadermend/, the libraries are in bin/ and bin32/,
 * and the registry names the manifests. The user's rules are in shadermend/, outside vulkan/, so
 * neither command comes near them. */
#ifndef CLI_COMMON_INSTALLATION_H
#define CLI_COMMON_INSTALLATION_H

#include "base/os.h"
#include "cli/frame/command.h"

/* From each folder of manifests to the libraries' folders. The first may be a link to elsewhere. */
#define INSTALLATION_LIBRARIES "../shadermend/"
#define INSTALLATION_EXPLICIT_LIBRARIES "../implicit_layer.d/" INSTALLATION_LIBRARIES

enum { INSTALLATION_WIDTH_COUNT = 2 };

extern const struct installation_width {
    unsigned bits;
    const char *manifest;
} installation_widths[INSTALLATION_WIDTH_COUNT];

struct installation {
    struct arena *arena;
    const char *flatpak; /* the application, or NULL */
    bool is_for_all_users;
    const char *implicit_folder, *explicit_folder;
};

/* This user's or everybody's. False if there is no folder for it. */
bool installation_of(struct arena *arena, bool is_for_all_users, struct installation *place);

/* By --flatpak, --all-users and the variables. Anything but EXIT_DONE has been reported. */
enum exit_status installation_locate(const struct invocation *call, struct installation *place);

/* The first makes the file's folder, and the second takes a missing file for removed. On false an
 * error has been reported. */
bool installation_write(const struct installation *place, const char *path, const void *bytes,
                        size_t size);
bool installation_remove(const struct installation *place, const char *path);

struct installed_manifest {
    const char *path;
    const char *text; /* NULL if it cannot be read */
    size_t size;
    os_error error;          /* why not */
    const struct json *root; /* NULL if it cannot be parsed */
    const char *library;     /* as written, but with slashes; NULL if it names none */
};

struct installed_manifest installation_read_manifest(struct arena *arena, const char *folder,
                                                     const char *name);

/* Whether `install` wrote it, and not a package or the user. */
bool installation_owns(struct installed_manifest manifest);

#endif
