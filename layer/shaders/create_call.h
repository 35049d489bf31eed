/* One call through which shaders reach the driver. Whichever call it is, each of its shaders goes
 * through door_mend(). */
#ifndef LAYER_SHADERS_CREATE_CALL_H
#define LAYER_SHADERS_CREATE_CALL_H

#include "layer/device/logical_device.h"

/* What became of a shader, or of a structure that holds some, in rising order of weight. */
enum fate {
    FATE_KEPT,
    FATE_CHANGED,
    FATE_REFUSED, /* nothing that the driver could be given stands for it */
};

static inline enum fate fate_of_both(enum fate a, enum fate b)
{
    return a > b ? a : b;
}

/* Start with the first two members. What the door holds lasts until door_close(). */
struct door {
    const struct logical_device *device;
    bool is_query; /* the driver will only compute a key from the shaders */

    bool starved;       /* something that was mended could not be put in its place */
    bool needs_changes; /* the call must not go down as the application made it */
    struct stand_in *stand_ins;
    struct arena arena;
};

/* Takes a create-info's code and its chain, in either of which there may be WGSL. It replaces them
 * if the fate is FATE_CHANGED, and sets `origin` in any case. */
enum fate door_mend(struct door *door, const void **chain, struct code *code,
                    struct origin *origin);

/* The same for a shader that is out of its create-info. */
enum fate door_mend_input(struct door *door, struct mend_input input, struct code *code,
                          struct origin *origin);

/* Sets `*module` to one that lasts for this call, or else starves the door. */
void door_make_stand_in(struct door *door, VkShaderModuleCreateFlags flags, struct code code,
                        VkShaderModule *module);

/* NULL if memory runs out, which starves the door. */
void *door_allocate(struct door *door, size_t count, size_t size);
void *door_copy(struct door *door, const void *items, size_t count, size_t size);

/* For a starved door: logs it, and says whether the application's own structures may go down. If
 * not, the call fails with VK_ERROR_OUT_OF_HOST_MEMORY. */
bool door_fall_back(const struct door *door);

void door_close(struct door *door);

#endif
