/* Facts from the first instructions of a module, read without lifting it. The module may be
 * malformed: reading then stops early. */
#ifndef MEND_GLANCE_H
#define MEND_GLANCE_H

#include "ir/grammar/op.h"
#include "mend/code.h"

#include <stdbool.h>

/* An IR_VERSION(), or 0 if the code is not SPIR-V. */
uint32_t glance_version(struct code code);

bool glance_has_capability(struct code code, SpvCapability capability);

struct entry_point {
    enum ir_stage stage;
    const char *name; /* in the module's own words */
    size_t next;      /* the word at which the search goes on */
};

/* Steps `entry`, which starts as all zeros, to the next entry point. False after the last. */
bool glance_next_entry_point(struct code code, struct entry_point *entry);

#endif
