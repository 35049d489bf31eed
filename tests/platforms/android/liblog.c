/* Stands in for liblog and for bionic's properties. The log goes to the file that LOGCAT names, as
 * "W/tag: text". A property is the variable "property:NAME". */
#include <android/log.h>
#include <sys/system_properties.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int __android_log_write(int priority, const char *tag, const char *text)
{
    const char *path = getenv("LOGCAT");
    FILE *file = path ? fopen(path, "a") : NULL;

    if (!file)
        return -1;
    fprintf(file, "%c/%s: %s\n", "??VDIWEF"[priority], tag, text);
    fclose(file);
    return 1;
}

int __android_log_print(int priority, const char *tag, const char *format, ...)
{
    char text[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return __android_log_write(priority, tag, text);
}

int __system_property_get(const char *name, char *value)
{
    char variable[256];

    snprintf(variable, sizeof variable, "property:%s", name);
    const char *set = getenv(variable);

    /* setprop refuses a longer one, so no test may count on it. */
    if (set && strlen(set) >= PROP_VALUE_MAX)
        abort();
    return snprintf(value, PROP_VALUE_MAX, "%s", set ? set : "");
}
