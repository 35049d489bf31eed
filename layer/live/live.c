#include "layer/live/state.h"

#include <stdlib.h>

struct live *live_start(const struct logical_device *device, const struct device *able,
                        const struct feature_set *enabled)
{
    struct live *live = calloc(1, sizeof *live);

    if (!live)
        return NULL;
    live->device = device;
    live->able = *able;
    live->has_advanced_blending = feature_set_has_named(enabled, "advancedBlendCoherentOperations");
    if (reload_start(live))
        return live;
    free(live);
    return NULL;
}

/* In this order, since each holds references to the next. */
void live_stop(struct live *live)
{
    if (!live)
        return;
    command_buffers_stop(live);
    originals_stop(live);
    retained_stop(live);
    replacements_stop(live);
    reload_stop(live);
    free(live);
}
