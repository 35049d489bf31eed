/* Arrays that grow in a job's arena. All zeros is an empty vector. Growth moves the items. */
#ifndef BASE_VECTOR_H
#define BASE_VECTOR_H

#include "base/job.h"

#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

/* `vector` is a pointer and is evaluated more than once. `item` must not change the vector. */
#define VECTOR_PUSH(job, vector, ...)                                                              \
    do {                                                                                           \
        if ((vector)->count == (vector)->capacity)                                                 \
            (vector)->items =                                                                      \
                vector_grow(job, (vector)->items, &(vector)->capacity, sizeof *(vector)->items);   \
        (vector)->items[(vector)->count] = __VA_ARGS__;                                            \
        (vector)->count++;                                                                         \
    } while (0)

/* `name` points at each item in turn. The body must not push. */
#define VECTOR_FOR_EACH(type, name, vector)                                                        \
    for (type *name = (vector)->items; name && name < (vector)->items + (vector)->count; name++)

/* A copy of the full array `items` with more room. */
void *vector_grow(struct job *job, const void *items, uint32_t *capacity, size_t size);

#endif
