#include "base/os.h"

#include "base/macros.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum {
    POLL_MILLISECONDS = 100,
    LEAST_SPENT_MILLISECONDS = 5, /* so that a child that is stuck in the kernel times out too */
};

os_error os_join_parent(struct os_channel *channel)
{
    int type;

    if (getsockopt(STDIN_FILENO, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}))
        return errno;
    /* A program that the driver starts must not hold the channel open. */
    *channel = (struct os_channel){fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)};
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    os_error error =
        channel->handle < 0 || nothing < 0 || dup2(nothing, STDIN_FILENO) < 0 ? errno : 0;
    if (nothing >= 0)
        close(nothing);
    return error;
}

static uint64_t processor_milliseconds(pid_t process)
{
    struct timespec used = {0};
    clockid_t clock;

    if (!clock_getcpuclockid(process, &clock))
        clock_gettime(clock, &used);
    return (uint64_t)used.tv_sec * 1000 + (uint64_t)used.tv_nsec / 1000000;
}

/* proc(5): the state follows the name, which is in brackets and may hold any character. */
static bool is_thread_asleep(struct arena *arena, const char *threads, const char *thread)
{
    struct os_file status;
    char path[64];

    snprintf(path, sizeof path, "%s/%s/stat", threads, thread);
    const char *name_end =
        os_read_file(arena, path, 1 << 16, &status) ? NULL : strrchr(status.bytes, ')');
    return name_end && !strncmp(name_end, ") S", 3);
}

static bool is_asleep(pid_t process)
{
    struct arena arena = {0};
    struct os_listing threads;
    char folder[32];

    snprintf(folder, sizeof folder, "/proc/%d/task", (int)process);
    bool asleep = !os_list_folder(&arena, folder, &threads);
    for (size_t i = 0; asleep && i < threads.count; i++)
        asleep = is_thread_asleep(&arena, folder, threads.names[i]);
    arena_free(&arena);
    return asleep;
}

/* How much of the last poll counts against the child. `used` follows its processor time. */
static unsigned time_spent(pid_t child, uint64_t *used)
{
    uint64_t before = *used;

    *used = processor_milliseconds(child);
    if (is_asleep(child))
        return POLL_MILLISECONDS;
    return (unsigned)MIN(MAX(*used - before, LEAST_SPENT_MILLISECONDS), POLL_MILLISECONDS);
}

/* It counts the polls and reads no wall clock, so that the time for which this process or the
 * machine was suspended is not held against the child. */
static os_error await(struct os_channel channel, short event, unsigned timeout)
{
    struct pollfd wanted = {.fd = (int)channel.handle, .events = event};
    uint64_t used = timeout ? processor_milliseconds((pid_t)channel.child) : 0;

    for (uint64_t waited = 0; !timeout || waited < timeout;) {
        if (os_interrupted())
            return OS_STOPPED;
        int ready = poll(&wanted, 1, POLL_MILLISECONDS);
        if (ready > 0)
            return 0;
        if (ready < 0 && errno != EINTR)
            return errno;
        if (!ready && timeout)
            waited += time_spent((pid_t)channel.child, &used);
    }
    return OS_SILENT;
}

static os_error transfer(struct os_channel channel, short event, char *bytes, size_t size,
                         unsigned timeout)
{
    int socket = (int)channel.handle;
    os_error error = 0;

    while (size && !error) {
        ssize_t moved = event == POLLIN ? recv(socket, bytes, size, MSG_DONTWAIT)
                                        : send(socket, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (moved > 0) {
            bytes += moved;
            size -= (size_t)moved;
        } else if (moved == 0 || errno == ECONNRESET) {
            error = OS_CLOSED;
        } else {
            error = errno == EAGAIN ? await(channel, event, timeout) : errno;
        }
    }
    return error;
}

os_error os_send(struct os_channel channel, const void *bytes, size_t size,
                 unsigned timeout_milliseconds)
{
    return transfer(channel, POLLOUT, (char *)bytes, size, timeout_milliseconds);
}

os_error os_receive(struct os_channel channel, void *bytes, size_t size,
                    unsigned timeout_milliseconds)
{
    return transfer(channel, POLLIN, bytes, size, timeout_milliseconds);
}
