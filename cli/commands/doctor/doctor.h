/* The checks of `shadermend doctor`, and their output. */
#ifndef CLI_COMMANDS_DOCTOR_DOCTOR_H
#define CLI_COMMANDS_DOCTOR_DOCTOR_H

#include "cli/frame/command.h"

struct doctor {
    struct arena *arena;
    unsigned problems;
    bool serves_administrators; /* Windows's registry names the layer for all users */
};

enum severity { SEVERITY_OK, SEVERITY_NOTE, SEVERITY_PROBLEM };

/* Each prints one line and flushes it, so that it is not lost if a driver crashes in the next
 * check. */
void doctor_report(struct doctor *doctor, enum severity severity, const char *format, ...)
    PRINTF_LIKE(3, 4);
void doctor_advise(struct doctor *doctor, const char *format, ...) PRINTF_LIKE(2, 3);

/* The manifests that the loader would find, and their libraries. */
void doctor_check_manifests(struct doctor *doctor);

/* The first manifest of ours in `base`/vulkan/implicit_layer.d, or NULL. */
const char *doctor_manifest_under(struct arena *arena, const char *base);

/* Whether the layer is installed inside one Flatpak application, or in the known game launchers. */
void doctor_check_flatpak(struct doctor *doctor, const char *application);
void doctor_check_launchers(struct doctor *doctor);

/* The loader's version and, if nothing is wrong so far, whether it really loads the layer. */
void doctor_check_loader(struct doctor *doctor);

/* `flatpak` is NULL, or the application whose record is meant. */
enum exit_status doctor_print_last_run(struct arena *arena, const char *flatpak);

#endif
