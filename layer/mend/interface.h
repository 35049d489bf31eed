#ifndef LAYER_MEND_INTERFACE_H
#define LAYER_MEND_INTERFACE_H

#include "base/job.h"
#include "layer/mend/code.h"

/* Whether a pipeline that was made for `original` can take `replacement`: it is well formed, has
 * every entry point of the original, and asks for no resource that the original does not. It runs a
 * job of its own. */
bool interface_fits(struct code original, struct code replacement, struct failure *why);

#endif
