#ifndef MEND_INTERFACE_H
#define MEND_INTERFACE_H

#include "base/job.h"
#include "mend/code.h"

/* Whether a pipeline that was made for `original` can take `replacement`: it is well formed, has
 * every entry point of the original, and asks for no resource that the original does not. Where
 * `entry_point` is not NULL, only that one is needed. It runs a job of its own. */
bool interface_fits(struct code original, struct code replacement, const char *entry_point,
                    struct failure *why);

#endif
