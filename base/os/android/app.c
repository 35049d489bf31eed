/* What an app has in place of variables, a terminal and a working folder. */
#include "base/os.h"

#include "base/text.h"

#include <android/log.h>
#include <sys/system_properties.h>

const char *os_property(struct arena *arena, const char *name)
{
    struct text copy = {.arena = arena};
    char value[PROP_VALUE_MAX];

    if (__system_property_get(name, value) > 0)
        text_format(&copy, "%s", value);
    return copy.bytes;
}

void os_write_system_log(enum log_level level, const char *message)
{
    static const int priorities[LOG_LEVEL_COUNT] = {
        [LOG_ERROR] = ANDROID_LOG_ERROR,
        [LOG_WARN] = ANDROID_LOG_WARN,
        [LOG_INFO] = ANDROID_LOG_INFO,
        [LOG_DEBUG] = ANDROID_LOG_DEBUG,
    };

    __android_log_write(priorities[level], "shadermend", message);
}

bool os_has_working_folder(void)
{
    return os_file_identity(".") != os_file_identity("/");
}
