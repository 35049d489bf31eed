/* What a caller hands in. Its header may be older or newer than ours. */
#ifndef LIBRARY_OPTIONS_H
#define LIBRARY_OPTIONS_H

#include "library/result.h"

/* A new member must not fall into an old structure's padding, which may hold anything. */
#define LIBRARY_OPTIONS_END_WITH(type, member)                                                     \
    _Static_assert(sizeof(type) == offsetof(type, member) + sizeof((type *)0)->member,             \
                   "options end with this member, and without padding")

/* Fills the `size` bytes of `options` from `given`, which starts with its own size or is NULL. What
 * it lacks is zeros. On false the result has an error. */
bool library_options_read(struct library_result *result, const void *given, void *options,
                          size_t size);

/* A text with its true size. It is empty if it is NULL. */
struct wgsl_source library_text_bytes(struct shadermend_text text);

#endif
