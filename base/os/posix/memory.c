#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel does the writing, out of a pipe: sandboxes forbid process_vm_writev(), but not this.
 */
os_error os_write_memory(void *target, const void *bytes, size_t size)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return errno;
    os_error error = write(ends[1], bytes, size) < 0 || read(ends[0], target, size) < 0 ? errno : 0;
    close(ends[0]);
    close(ends[1]);
    return error;
}

/* The one system call that does arithmetic on our memory. There is nobody for it to wake. */
void os_count(atomic_uint *counter)
{
    syscall(SYS_futex, counter, FUTEX_WAKE_OP_PRIVATE, 0, NULL, counter,
            FUTEX_OP(FUTEX_OP_ADD, 1, FUTEX_OP_CMP_EQ, 0));
}
