/* The checks of `shadermend doctor`, and how they speak. */
#ifndef CLI_COMMANDS_DOCTOR_DOCTOR_H
#define CLI_COMMANDS_DOCTOR_DOCTOR_H

#include "cli/frame/command.h"

struct checkup {
    struct arena *arena;
    unsigned problems;
};

enum finding { FINDING_OK, FINDING_NOTE, FINDING_PROBLEM };

/* Each prints one line at once, so that it stands should a driver crash the next check. */
void checkup_find(struct checkup *checkup, enum finding finding, const char *format, ...)
    PRINTF_LIKE(3, 4);
void checkup_advise(struct checkup *checkup, const char *format, ...) PRINTF_LIKE(2, 3);

/* The manifests that the loader would find, and their libraries. */
void doctor_check_manifests(struct checkup *checkup);

/* The first manifest of ours in `base`/vulkan/implicit_layer.d, or NULL. */
const char *doctor_manifest_under(struct arena *arena, const char *base);

/* Whether the layer is installed inside one Flatpak application, or in the known game launchers. */
void doctor_check_flatpak(struct checkup *checkup, const char *application);
void doctor_check_launchers(struct checkup *checkup);

/* The loader's version and, if nothing is wrong so far, whether it really loads the layer. */
void doctor_check_loader(struct checkup *checkup);

/* `flatpak` is NULL, or the application whose record is meant. */
enum exit_status doctor_print_last_run(struct arena *arena, const char *flatpak);

#endif
