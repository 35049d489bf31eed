/* Modules as text. Where these return NULL, `*why` says why, in `arena`. */
#ifndef CLI_COMMON_ASSEMBLY_H
#define CLI_COMMON_ASSEMBLY_H

#include "base/arena.h"
#include "mend/code.h"

/* As spirv-dis prints it. */
const char *assembly_of(struct arena *arena, struct code code, const char **why);

/* A unified diff; empty if the modules are the same. */
const char *assembly_diff(struct arena *arena, const char *before_name, struct code before,
                          const char *after_name, struct code after, const char **why);

#endif
