/* What os.h says of this process, where it takes glibc's own functions. */
#include "base/os.h"

#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <stdlib.h>

const char *os_variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

bool os_has_variable(const char *name)
{
    return secure_getenv(name);
}

const char *os_own_path(struct arena *arena)
{
    static const char anchor;
    struct link_map *object;
    Dl_info info;

    if (!dladdr1(&anchor, &info, (void **)&object, RTLD_DL_LINKMAP))
        return NULL;
    /* The program itself is the object without a name. */
    return *object->l_name ? os_real_path(arena, object->l_name) : os_program_path(arena);
}

void os_keep_freed_memory(void)
{
    enum { LARGEST_THRESHOLD = (4 << 20) * sizeof(long) };

    mallopt(M_MMAP_THRESHOLD, LARGEST_THRESHOLD);
    mallopt(M_TRIM_THRESHOLD, 4 * LARGEST_THRESHOLD);
}
