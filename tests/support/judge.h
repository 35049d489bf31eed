/* SPIRV-Tools as the tests' judge. On the current stack it is that stack's library, and otherwise
 * the system's. Unlike the companion, it holds a module to one environment and its layout rules. */
#ifndef TESTS_SUPPORT_JUDGE_H
#define TESTS_SUPPORT_JUDGE_H

#include "base/arena.h"
#include "mend/code.h"

/* An `environment` is a --target-env of spirv-val, such as "vulkan1.1". Results and complaints are
 * allocated in `arena`. Each function returns the complaint, or NULL if there is none. */

/* Ids that are numbers keep them. */
const char *judge_assemble(struct arena *arena, const char *environment, const char *text,
                           struct code *code);

/* `flags` holds options of spirv-val, such as "--scalar-block-layout". */
const char *judge_validate(struct arena *arena, const char *environment, const char *flags,
                           struct code code);

/* One line an instruction, with ids as numbers and no header. */
const char *judge_disassemble(struct arena *arena, struct code code, const char **text);

#endif
