/* MinGW-w64's fesetenv() takes FE_DFL_ENV for the x87 unit alone, and we compute with SSE. */
#include "base/os.h"

#include <xmmintrin.h>

void os_float_mode_reset(struct os_float_mode *callers)
{
    callers->sse = _mm_getcsr();
    fegetenv(&callers->environment);
    fesetenv(FE_DFL_ENV);
    _mm_setcsr(_MM_MASK_MASK);
}

void os_float_mode_restore(const struct os_float_mode *callers)
{
    fesetenv(&callers->environment);
    _mm_setcsr(callers->sse);
}
