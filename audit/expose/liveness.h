/* The steps on which an output may depend. */
#ifndef AUDIT_EXPOSE_LIVENESS_H
#define AUDIT_EXPOSE_LIVENESS_H

#include "audit/reference/executable/executable.h"

/* By step. It runs in the executable's job, and takes no notice of the order of loads and stores.
 */
const bool *liveness_of(const struct executable *exe);

#endif
