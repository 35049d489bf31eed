/* The programs for which the installed layer is on without a variable.
 *
 * They are the `app_keys` of an override layer, which has ours as its one component. The loader
 * drops it for every other program, so our library never enters those. LoaderLayerInterface.md,
 * "Override Meta-Layer". */
#ifndef CLI_COMMON_ENABLED_PROGRAMS_H
#define CLI_COMMON_ENABLED_PROGRAMS_H

#include "cli/common/installation.h"
#include "cli/common/strings.h"

#define ENABLED_PROGRAMS_MANIFEST "VkLayer_shadermend_programs.json"

/* Returns what is wrong with the manifest, or NULL. A missing one lists no program. */
const char *enabled_programs_read(const struct installation *place, struct strings *programs);

/* With none, it removes the manifest. On false an error has been reported. */
bool enabled_programs_write(const struct installation *place, struct strings programs);

/* The paths by which the loader may know a program. */
struct strings enabled_programs_spellings(struct arena *arena, const char *program);

#endif
