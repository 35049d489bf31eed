/* msvcrt.dll has no locale for one thread. A game that Visual C++ has built sets that of another
 * C library. */
#include "base/os/windows/system.h"

#include <process.h>

/* Only the pages that are used cost memory. */
static const unsigned stack_size = (sizeof(void *) > 4 ? 512 : 32) << 20;

struct call {
    void (*work)(void *);
    void *data;
};

static unsigned __stdcall run(void *data)
{
    const struct call *call = data;
    struct os_float_mode inherited;

    os_float_mode_reset(&inherited);
    call->work(call->data);
    return 0;
}

os_error os_call_in_thread(void (*work)(void *), void *data)
{
    struct call call = {work, data};
    HANDLE thread = (HANDLE)_beginthreadex(NULL, stack_size, run, &call,
                                           STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);

    if (!thread)
        return errno;
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
    return 0;
}
