/* The passes that are worth trying as a cure, as items of a rule's list: "name" or "name=value". */
#ifndef CLI_COMMON_CURES_H
#define CLI_COMMON_CURES_H

#include "base/job.h"
#include "cli/common/strings.h"
#include "mend/code.h"
#include "passes/registry.h"

/* `value` is NULL for none. */
const char *cure_item(struct arena *arena, unsigned index, const char *value);

/* Each pass, and each further choice of a parameter, that changes the shader; the mildest first.
 * Passes whose value cannot be guessed, such as opaque and expand, are not among them. */
struct strings cures_for(struct arena *arena, struct code shader);

/* Those of the items that end loops. They come early for a hang, where each try takes long. */
struct strings cures_for_hang(struct arena *arena, struct strings items);

/* The shader after one pass, for a device that has everything. `changes` may be NULL. */
struct ir_module *cure_apply(struct job *job, struct code shader, unsigned index,
                             struct pass_value value, bool *changes);

/* --- The same for many shaders, which need not be in memory together --- */

enum cure_scope { CURES_ALL, CURES_BEYOND_SAFE };

struct cure *cures_list(struct arena *arena, enum cure_scope scope);

/* A shader without words could not be read, so any pass may change it. */
void cures_test_on(struct cure *cures, struct code shader);

struct strings cures_that_change(struct arena *arena, const struct cure *cures);

#endif
