/* Copies of the structures that describe a pipeline, with all that they point to. */
#ifndef VK_DEEP_COPY_H
#define VK_DEEP_COPY_H

#include "base/job.h"
#include "vk/vulkan.h"

/* Vulkan lets a pointer dangle where the driver ignores it, and only the caller knows where. */
enum copy_choice {
    COPY_FOLLOW,     /* the pointers that are always valid; one that may dangle fails the job */
    COPY_FOLLOW_ALL, /* those that are ignored have been made NULL */
    COPY_DONE,       /* the pointers and handles have been seen to */
    COPY_OMIT,       /* the structure is left out of the chain */
};

struct deep_copy {
    struct job *job;

    /* Sees the copy of each structure's own bytes, and may change it. */
    enum copy_choice (*choose)(void *context, void *structure);
    void *context;
};

/* Copies a structure and its chain; `chain` may be NULL. A structure that is unknown, or that
 * refers to something of an unknown size, fails the job. */
void *deep_copy_chain(const struct deep_copy *copy, const void *chain);

/* NULL for NULL, and for no items. */
void *deep_copy_array(struct job *job, const void *items, size_t count, size_t size);

const VkSpecializationInfo *deep_copy_specialization(struct job *job,
                                                     const VkSpecializationInfo *info);

#endif
