#include "base/os.h"

void os_lock_acquire(struct os_lock *lock)
{
    pthread_mutex_lock(&lock->mutex);
}

void os_lock_release(struct os_lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}
