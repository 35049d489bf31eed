/* What android/app.c is to Android, for Linux and Windows. */
#include "base/os.h"

const char *os_property(struct arena *arena, const char *name)
{
    (void)arena, (void)name;
    return NULL;
}

void os_write_system_log(enum log_level level, const char *message)
{
    (void)level, (void)message;
}

bool os_has_working_folder(void)
{
    return true;
}
