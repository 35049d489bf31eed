/* The Vulkan devices of this machine, as the layer would see them. */
#ifndef CLI_COMMON_DEVICES_H
#define CLI_COMMON_DEVICES_H

#include "cli/frame/command.h"
#include "config/identity/device.h"

struct device_list {
    struct device *items; /* in the loader's order */
    uint32_t count;
    const char *why_none; /* a phrase, if there are none */
};

/* Asks the drivers themselves: our own layer stays off meanwhile. */
struct device_list devices_list(struct arena *arena);

/* The error for a --device that the list lacks; NULL if it has it. */
const char *devices_why_missing(struct arena *arena, struct device_list devices, unsigned index);

/* One line, without its end: the name, driver, version, ids and platform. */
void devices_describe(struct text *text, const struct device *device);

/* Their names, or their numbers where they have none. */
const char *devices_vendor(struct arena *arena, const struct device *device);
const char *devices_driver(struct arena *arena, const struct device *device);

/* The Vulkan loader's own version, packed as an API version. */
uint32_t devices_loader_version(void);

#endif
