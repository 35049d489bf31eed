#include "base/os.h"

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>

/* Only the pages that are used cost memory. */
static const size_t stack_size = (size_t)(sizeof(void *) > 4 ? 512 : 32) << 20;

struct call {
    void (*work)(void *);
    void *data;
    os_error error;
};

static void *run(void *data)
{
    struct call *call = data;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);

    if (!plain) {
        call->error = errno;
        return NULL;
    }
    locale_t global = uselocale(plain);
    fesetenv(FE_DFL_ENV);
    call->work(call->data);
    uselocale(global);
    freelocale(plain);
    return NULL;
}

os_error os_call_in_thread(void (*work)(void *), void *data)
{
    struct call call = {work, data};
    pthread_attr_t attributes;
    pthread_t thread;
    sigset_t all, callers;
    os_error error = pthread_attr_init(&attributes);

    if (error)
        return error;
    pthread_attr_setstacksize(&attributes, stack_size);

    /* The application's signals are for its own threads. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    error = pthread_create(&thread, &attributes, run, &call);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    pthread_attr_destroy(&attributes);
    if (error)
        return error;
    pthread_join(thread, NULL);
    return call.error;
}
