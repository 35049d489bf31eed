#include "tests/benchmark/heap.h"

#include "base/macros.h"

#include <malloc.h>
#include <stddef.h>

static ptrdiff_t held, peak;

/* A sanitizer has an allocator of its own. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
void *__libc_malloc(size_t size), *__libc_calloc(size_t count, size_t size);
void __libc_free(void *block);

static void *taken(void *block)
{
    held += (ptrdiff_t)malloc_usable_size(block);
    peak = MAX(peak, held);
    return block;
}

EXPORTED void *malloc(size_t size)
{
    return taken(__libc_malloc(size));
}

EXPORTED void *calloc(size_t count, size_t size)
{
    return taken(__libc_calloc(count, size));
}

EXPORTED void free(void *block)
{
    held -= (ptrdiff_t)malloc_usable_size(block);
    __libc_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */

#endif

void heap_reset(void)
{
    held = peak = 0;
}

double heap_peak(void)
{
    return (double)peak;
}

double heap_held(void)
{
    return (double)held;
}
