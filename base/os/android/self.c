/* What os.h says of this process, where bionic differs from glibc. */
#include "base/os.h"

#include "base/text.h"

#include <dlfcn.h>
#include <stdlib.h>

const char *os_variable(const char *name)
{
    const char *value = os_is_set_user_id() ? NULL : getenv(name);
    return value && *value ? value : NULL;
}

bool os_has_variable(const char *name)
{
    return !os_is_set_user_id() && getenv(name);
}

/* The name may lead into an APK, as "base.apk!/lib/arm64-v8a/libVkLayer_shadermend.so" does.
 * realpath() would refuse that, but dlopen() takes the name of a companion beside it. */
const char *os_own_path(struct arena *arena)
{
    static const char anchor;
    struct text path = {.arena = arena};
    Dl_info info;

    if (dladdr(&anchor, &info))
        text_format(&path, "%s", info.dli_fname);
    return path.bytes;
}

/* bionic's allocators have no such thresholds. */
void os_keep_freed_memory(void)
{
}
