/* What the runner's files share. */
#ifndef VK_RUNNER_INTERNAL_H
#define VK_RUNNER_INTERNAL_H

#include "base/macros.h"
#include "vk/runner/runner.h"

/* Creates an object with a vkCreate function of the usual shape, and owns it. */
#define RUNNER_CREATE(runner, function, type, info, handle)                                        \
    do {                                                                                           \
        if (RUNNER_CALL(runner, function, (runner)->device, info, NULL, handle))                   \
            runner_own(runner, VK_OBJECT_TYPE_##type, (uint64_t) * (handle));                      \
    } while (0)

/* A count that the caller left out is 1. */
static inline uint32_t runner_at_least_one(uint32_t count)
{
    return count ? count : 1;
}

/* Fails the runner unless `within`. Returns whether all is well so far. */
bool runner_check_limit(struct runner *runner, bool within, const char *limit);

struct runner_layout runner_create_layout(struct runner *runner,
                                          const struct runner_resources *resources);
void runner_record_resources(struct runner *runner, VkPipelineBindPoint point,
                             const struct runner_resources *resources,
                             const struct runner_layout *layout);

void runner_record_download(struct runner *runner, const struct runner_image *image,
                            VkBuffer buffer);

#endif
