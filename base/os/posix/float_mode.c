#include "base/os.h"

void os_float_mode_reset(struct os_float_mode *callers)
{
    fegetenv(&callers->environment);
    fesetenv(FE_DFL_ENV);
}

void os_float_mode_restore(const struct os_float_mode *callers)
{
    fesetenv(&callers->environment);
}
