#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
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
