/* A part of base/os.h that C++ can include too. */
#ifndef BASE_THREAD_H
#define BASE_THREAD_H

/* Calls `work` on a new thread and waits for it. That thread has a very large stack, the C locale
 * and the default floating-point mode, whatever the application has set. Returns an os_error. */
int os_call_in_thread(void (*work)(void *data), void *data);

#endif
