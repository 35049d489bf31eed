/* The code that the watch adds to a module. An invocation checks each site without a branch, and
 * keeps its first finding in a private array. It reports that where it ends. */
#ifndef MEND_WATCH_INSTRUMENT_H
#define MEND_WATCH_INSTRUMENT_H

#include "mend/watch/sites.h"
#include "mend/watch/watch.h"

/* check.c. Returns the array, which holds the words of a record from WATCH_FINDING on. */
ir_id watch_add_checks(struct ir_builder *b, const struct watch_sites *sites);

/* exits.c */
void watch_add_reports(struct ir_builder *b, ir_id kept, const struct watch_target *target,
                       uint32_t slot);

#endif
