#include "base/vector.h"

void *vector_grow(struct job *job, const void *items, uint32_t *capacity, size_t size)
{
    uint32_t count = *capacity;

    if (count > UINT32_MAX / 2)
        job_fail_memory(job);
    uint32_t room = count ? count * 2 : 4;
    void *grown = job_allocate(job, room, size);
    if (count)
        memcpy(grown, items, count * size);
    *capacity = room;
    return grown;
}
