/* WGSL has no combined image samplers. Vulkan lets a variable be just the image or just the sampler
 * of one: "Descriptor Set Interface". */
#ifndef MEND_SAMPLERS_H
#define MEND_SAMPLERS_H

#include "base/job.h"
#include "mend/code.h"

/* A sampler that `original` has no descriptor for becomes, wherever it meets the image of a
 * combined image sampler, that descriptor's sampler. New code goes into `arena`. It runs a job of
 * its own. */
bool samplers_rebind(struct code original, struct code *replacement, struct arena *arena,
                     struct failure *why);

#endif
