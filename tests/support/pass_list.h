/* Running passes as tests name them, with no plan and nothing that fails open. */
#ifndef TESTS_SUPPORT_PASS_LIST_H
#define TESTS_SUPPORT_PASS_LIST_H

#include "base/job.h"
#include "mend/code.h"
#include "passes/walk.h"

struct pass_list {
    struct pass_set passes;
    struct pass_value values[PASS_LIMIT];
    const struct pass_device *device;     /* NULL for pass_offline_device */
    const struct pass_pipeline *pipeline; /* NULL for pass_default_pipeline */
};

/* Adds "NAME", "NAME=VALUE" or "safe", several joined by commas. Returns the complaint, or NULL.
 * A pass that takes instructions may have the value "*", for all that a module holds. The list
 * points into `arena`. */
const char *pass_list_add(struct arena *arena, struct pass_list *list, const char *names);

struct pass_list_result {
    struct code code; /* in the caller's arena; the input if the job failed */
    struct pass_outcome outcome;
    struct failure failure;
};

/* Lifts, runs the passes and emits, whether they changed anything or not, unless they only refused.
 */
struct pass_list_result pass_list_run(struct arena *arena, const struct pass_list *list,
                                      struct code code);

/* Whether the layer's scan would let these passes see the module. */
bool pass_list_is_triggered(const struct pass_list *list, struct code code);

#endif
