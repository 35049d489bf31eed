#include "base/os/windows/system.h"

/* SRWLOCK_INIT is all zeros. */
_Static_assert(sizeof(SRWLOCK) <= sizeof(struct os_lock), "a lock does not fit");

void os_lock_acquire(struct os_lock *lock)
{
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void os_lock_release(struct os_lock *lock)
{
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

uintptr_t os_thread_id(void)
{
    return GetCurrentThreadId();
}
