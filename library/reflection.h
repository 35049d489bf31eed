/* The public reflection of a lowered WGSL module. */
#ifndef LIBRARY_REFLECTION_H
#define LIBRARY_REFLECTION_H

#include "wgsl/wgsl.h"

#include <shadermend/shadermend.h>

struct reflection_request {
    struct arena *arena; /* gets all of the answer */
    const struct shadermend_reflection *answer;
};

/* The `inspect` of a mend_input, whose `inspect_data` is a request. Without memory it fails the
 * module's job. */
void reflection_inspect(void *request, const struct wgsl_module *module,
                        const struct wgsl_output *output);

#endif
