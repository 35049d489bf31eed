/* Copies of a module's types and names that outlast its job. */
#ifndef LIBRARY_REFLECTION_TYPES_H
#define LIBRARY_REFLECTION_TYPES_H

#include "wgsl/types/type.h"

#include <shadermend/shadermend.h>

struct reflection_store {
    struct job *job;
    struct arena *arena;
    struct map types; /* by id */
    const struct shadermend_type **next_type;
};

/* Zeros in the store's arena. */
void *reflection_allocate(const struct reflection_store *store, size_t size);

/* Declares `name` as a new item of a list, at `*link`, and moves `link` on to its `next`. */
#define REFLECTION_APPEND(store, type, name, link)                                                 \
    type *name = reflection_allocate(store, sizeof(type));                                         \
    *(link) = name;                                                                                \
    (link) = &name->next

const char *reflection_string(const struct reflection_store *store, const char *string);

/* Each type is copied once, so types that share their parts take room in proportion to the source.
 */
const struct shadermend_type *reflection_type(struct reflection_store *store,
                                              const struct wgsl_type *type);

#endif
