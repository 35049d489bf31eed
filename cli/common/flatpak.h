/* Where a Flatpak application keeps its files, as seen from outside it. */
#ifndef CLI_COMMON_FLATPAK_H
#define CLI_COMMON_FLATPAK_H

#include "base/os.h"
#include "cli/frame/command.h"

#define FLATPAK_STEAM "com.valvesoftware.Steam"

bool flatpak_is_id(const char *id);

/* Reads --flatpak, giving NULL without it. On false it has reported wrong usage. */
bool flatpak_flag(const struct invocation *call, const char **application);

/* The folder that is the application's own, and its XDG_DATA_HOME. Neither need exist. */
const char *flatpak_folder(struct arena *arena, const char *application);
const char *flatpak_data_folder(struct arena *arena, const char *application);

/* The variables by which the application finds its folders, with the values that they have as seen
 * from outside. The list ends in a NULL name. */
struct os_assignment *flatpak_variables(struct arena *arena, const char *application);

#endif
