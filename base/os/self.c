#include "base/os.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

const char *os_variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

const char *os_own_path(struct arena *arena)
{
    static const char anchor;
    struct link_map *object;
    Dl_info info;

    if (!dladdr1(&anchor, &info, (void **)&object, RTLD_DL_LINKMAP))
        return NULL;
    /* The program itself is the object without a name. */
    return os_real_path(arena, *object->l_name ? object->l_name : "/proc/self/exe");
}

void *os_library_open(const char *path, const char **why)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);

    if (!library)
        *why = dlerror();
    return library;
}

void *os_library_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

void os_library_close(void *library)
{
    dlclose(library);
}
