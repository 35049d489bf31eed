/* Windows's loader searches no folder for implicit layers: the registry names each manifest. The
 * loader's LoaderLayerInterface.md, "Windows Layer Discovery". Elsewhere there is nothing to do. */
#ifndef CLI_COMMON_REGISTRATION_H
#define CLI_COMMON_REGISTRATION_H

#include "base/os.h"
#include "cli/frame/command.h"

/* The loader's keys: the machine's for each width, and the user's, which both widths share. A
 * value's name is a manifest's path, and any number but 0 switches it off. */
enum { REGISTRATION_KEY_COUNT = 3 };

extern const struct os_key registration_keys[REGISTRATION_KEY_COUNT];

/* As regedit shows it. */
const char *registration_key_name(struct arena *arena, struct os_key key);

/* `width` is 0 for a manifest that serves both. On false an error has been reported. */
bool registration_add(struct arena *arena, bool is_for_all_users, unsigned width,
                      const char *manifest);

/* Removes the values that name this manifest, and those that name a missing file of its name. */
bool registration_remove(struct arena *arena, bool is_for_all_users, const char *manifest);

#endif
