/* Lists of names, as create-infos hold their extensions. */
#ifndef VK_NAME_LIST_H
#define VK_NAME_LIST_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* False for a NULL name. */
bool name_list_has(const char *const *names, uint32_t count, const char *name);

/* These two replace the list with a copy in `arena`. False, and no change, if memory runs out. */
bool name_list_add(struct arena *arena, const char *const **names, uint32_t *count,
                   const char *name);
bool name_list_remove(struct arena *arena, const char *const **names, uint32_t *count,
                      const char *name);

#endif
