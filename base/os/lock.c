#include "base/os.h"

void os_lock_acquire(struct os_lock *lock)
{
    pthread_mutex_lock(&lock->mutex);
}

void os_lock_release(struct os_lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}

uintptr_t os_thread_id(void)
{
    return (uintptr_t)pthread_self();
}
