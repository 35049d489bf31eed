#include "base/os.h"

#include <pthread.h>

/* In glibc, bionic and musl, PTHREAD_MUTEX_INITIALIZER is all zeros. */
_Static_assert(sizeof(pthread_mutex_t) <= sizeof(struct os_lock), "a mutex does not fit");
_Static_assert(_Alignof(pthread_mutex_t) <= _Alignof(struct os_lock), "a mutex is misaligned");

void os_lock_acquire(struct os_lock *lock)
{
    pthread_mutex_lock((pthread_mutex_t *)lock);
}

void os_lock_release(struct os_lock *lock)
{
    pthread_mutex_unlock((pthread_mutex_t *)lock);
}

uintptr_t os_thread_id(void)
{
    return (uintptr_t)pthread_self();
}
