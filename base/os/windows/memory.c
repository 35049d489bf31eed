#include "base/os/windows/system.h"

#include <string.h>

static bool is_writable(const void *address)
{
    enum {
        WRITABLE = PAGE_READWRITE | PAGE_WRITECOPY | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY
    };
    MEMORY_BASIC_INFORMATION page;

    return VirtualQuery(address, &page, sizeof page) && page.State == MEM_COMMIT &&
           page.Protect & WRITABLE && !(page.Protect & PAGE_GUARD);
}

/* Not WriteProcessMemory(), which would make a page of code writable, and which is what cheats use.
 */
os_error os_write_memory(void *target, const void *bytes, size_t size)
{
    if (size && !(is_writable(target) && is_writable((char *)target + size - 1)))
        return EFAULT;
    memcpy(target, bytes, size);
    return 0;
}

/* Windows lets nobody truncate a file that is mapped. */
void os_count(atomic_uint *counter)
{
    atomic_fetch_add(counter, 1);
}
