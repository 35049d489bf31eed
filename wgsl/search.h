/* Which of some variables or overrides each entry point uses. Many entry points may call the same
 * long chain of functions, so a search takes only the steps that lead to such variables. */
#ifndef WGSL_SEARCH_H
#define WGSL_SEARCH_H

#include "wgsl/tree.h"

struct wgsl_search {
    struct job *job;
    struct wgsl_search_step *steps; /* by global index */
    struct wgsl_declarations pending, found;
};

/* The module's `ordered` must be complete. `is_wanted` is asked about each variable and override
 * in it. A search does not look into what it finds. */
struct wgsl_search wgsl_search_for(const struct wgsl_module *module,
                                   bool (*is_wanted)(const struct wgsl_declaration *, const void *),
                                   const void *data);

/* Once for an entry point. The result holds until the next call. */
const struct wgsl_declarations *wgsl_search_from(struct wgsl_search *search,
                                                 const struct wgsl_declaration *entry_point);

#endif
