/* What the watch knows of each shader. A shader keeps its slot for as long as the device lives, so
 * it gets the same words, and is reported once, however often it comes. */
#ifndef MEND_WATCH_SLOTS_H
#define MEND_WATCH_SLOTS_H

#include "base/os.h"
#include "mend/watch/sites.h"
#include "mend/watch/watch.h"

struct watched_shader {
    uint64_t hash; /* as it was received */
    bool is_replaced;
    struct watch_sites sites; /* none until it has been instrumented */
};

struct watch {
    struct watch_target target;
    atomic_uint records_read; /* changed under the lock */

    struct os_lock lock; /* guards what follows */
    struct job job;
    struct map slots;                      /* by key, each plus 1 */
    VECTOR(struct watched_shader) shaders; /* by slot */
};

/* `key` tells apart all that may come of one shader: its replacements, or WGSL's overrides. */
bool watch_take_slot(struct watch *watch, uint64_t key, uint32_t *slot, struct failure *failure);

/* Copies the shader, unless the slot has it already. */
bool watch_fill_slot(struct watch *watch, uint32_t slot, const struct watched_shader *shader,
                     struct failure *failure);

#endif
