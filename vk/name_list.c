#include "vk/name_list.h"

#include <string.h>

bool name_list_has(const char *const *names, uint32_t count, const char *name)
{
    for (uint32_t i = 0; name && i < count; i++) {
        if (strcmp(names[i], name) == 0)
            return true;
    }
    return false;
}

static bool rewrite(struct arena *arena, const char *const **names, uint32_t *count,
                    const char *name, bool present)
{
    const char **copy = arena_allocate(arena, ((size_t)*count + 1) * sizeof *copy);
    uint32_t kept = 0;

    if (!copy)
        return false;
    for (uint32_t i = 0; i < *count; i++) {
        if (strcmp((*names)[i], name) != 0)
            copy[kept++] = (*names)[i];
    }
    if (present)
        copy[kept++] = name;
    *names = copy;
    *count = kept;
    return true;
}

bool name_list_add(struct arena *arena, const char *const **names, uint32_t *count,
                   const char *name)
{
    return rewrite(arena, names, count, name, true);
}

bool name_list_remove(struct arena *arena, const char *const **names, uint32_t *count,
                      const char *name)
{
    return rewrite(arena, names, count, name, false);
}
