#include "base/os.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Neither a child of the process nor the process's terminal is ours to change. */
enum { AS_A_GUEST = O_CLOEXEC | O_NOCTTY };

const char *os_error_text(os_error error)
{
    if (error == OS_NO_WRITER)
        return "No program writes to this pipe";
    return error == OS_NOT_REGULAR ? "Not a regular file" : strerror(error);
}

static os_error read_all(int descriptor, size_t limit, struct text *text)
{
    for (;;) {
        char block[4096];
        size_t room = text->capacity - text->length - 1;
        ssize_t count = room ? read(descriptor, text->bytes + text->length, room)
                             : read(descriptor, block, sizeof block);

        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return count ? errno : 0;
        if (room)
            text->length += (size_t)count;
        else
            text_append(text, block, (size_t)count);
        if (text->failed)
            return ENOMEM;
        if (text->length > limit)
            return EFBIG;
    }
}

static os_error read_open_file(struct arena *arena, int descriptor, size_t limit,
                               bool must_be_regular, struct os_file *file)
{
    struct stat status;

    if (fstat(descriptor, &status))
        return errno;
    if (S_ISDIR(status.st_mode))
        return EISDIR;
    if (must_be_regular && !S_ISREG(status.st_mode))
        return OS_NOT_REGULAR;
    if ((uint64_t)status.st_size > limit)
        return EFBIG;

    /* The size is a first guess only: pipes and the kernel's own files report 0. */
    struct text text = {.arena = arena, .capacity = (size_t)status.st_size + 1};
    text.bytes = arena_allocate(arena, text.capacity);
    if (!text.bytes)
        return ENOMEM;
    os_error error = read_all(descriptor, limit, &text);
    text.bytes[text.length] = '\0';
    *file = (struct os_file){text.bytes, text.length};
    return error;
}

/* Gives a pipe's writer a moment to come. Reads then wait for as long as there is one. */
static bool await_input(int descriptor)
{
    enum { WRITER_MILLISECONDS = 2000, STEP_MILLISECONDS = 100 };
    uint64_t deadline = os_milliseconds() + WRITER_MILLISECONDS;
    bool is_ready = false;

    /* A signal ends a step early. */
    while (!is_ready && os_milliseconds() < deadline)
        is_ready = poll(&(struct pollfd){descriptor, POLLIN}, 1, STEP_MILLISECONDS) > 0;
    fcntl(descriptor, F_SETFL, 0);
    return is_ready;
}

enum pipe_policy { PIPE_AWAITED, PIPE_AWAITED_BRIEFLY, PIPE_REFUSED };

/* Without O_NONBLOCK, open() waits for a named pipe's writer. */
static os_error open_and_read(struct arena *arena, const char *path, size_t limit,
                              enum pipe_policy policy, struct os_file *file)
{
    int descriptor = open(path, O_RDONLY | AS_A_GUEST | (policy == PIPE_AWAITED ? 0 : O_NONBLOCK));

    if (descriptor < 0)
        return errno;
    bool is_silent = policy == PIPE_AWAITED_BRIEFLY && !await_input(descriptor);
    os_error error = read_open_file(arena, descriptor, limit, policy == PIPE_REFUSED, file);
    close(descriptor);
    return !error && is_silent && !file->size ? OS_NO_WRITER : error;
}

os_error os_read_file(struct arena *arena, const char *path, size_t limit, struct os_file *file)
{
    return open_and_read(arena, path, limit, PIPE_AWAITED, file);
}

os_error os_read_file_promptly(struct arena *arena, const char *path, size_t limit,
                               struct os_file *file)
{
    return open_and_read(arena, path, limit, PIPE_AWAITED_BRIEFLY, file);
}

os_error os_read_standard_input(struct arena *arena, size_t limit, struct os_file *file)
{
    return read_open_file(arena, STDIN_FILENO, limit, false, file);
}

os_error os_read_regular_file(struct arena *arena, const char *path, size_t limit,
                              struct os_file *file)
{
    return open_and_read(arena, path, limit, PIPE_REFUSED, file);
}

static os_error write_all(int descriptor, const char *bytes, size_t size)
{
    while (size) {
        ssize_t count = write(descriptor, bytes, size);
        if (count < 0 && errno != EINTR)
            return errno;
        if (count > 0)
            bytes += count, size -= (size_t)count;
    }
    return 0;
}

/* A pipe without a reader, and a file past `ulimit -f`, raise a signal that kills the process,
 * which is not ours to kill. It goes to the thread that wrote, so that thread can take it back. */
static os_error write_without_signals(int descriptor, const void *bytes, size_t size)
{
    sigset_t fatal, before;

    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &before);

    os_error error = write_all(descriptor, bytes, size);
    int raised = error == EPIPE ? SIGPIPE : SIGXFSZ;

    /* Where the program itself blocks the signal, one that is pending may be its own. */
    if ((error == EPIPE || error == EFBIG) && !sigismember(&before, raised)) {
        sigemptyset(&fatal);
        sigaddset(&fatal, raised);
        sigtimedwait(&fatal, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

/* The system would write the part that fits, and leave half a line. */
static bool exceeds_size_limit(int descriptor, size_t size)
{
    struct rlimit limit;
    struct stat status;

    return !getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur != RLIM_INFINITY &&
           !fstat(descriptor, &status) && S_ISREG(status.st_mode) &&
           (uint64_t)status.st_size + size > limit.rlim_cur;
}

/* The wait has a limit, because the holder may be a process that a debugger has stopped. */
static void lock_briefly(int descriptor)
{
    enum { ATTEMPTS = 200, NAP_NANOSECONDS = 100000 };

    for (int i = 0; i < ATTEMPTS && flock(descriptor, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK;
         i++)
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
}

/* It opens the file anew, since a descriptor that can read would change how a pipe behaves. */
static bool ends_inside_line(const char *path, int descriptor)
{
    struct stat status;
    char last = '\n';

    if (fstat(descriptor, &status) || !S_ISREG(status.st_mode) || !status.st_size)
        return false;
    int reader = open(path, O_RDONLY | O_NONBLOCK | AS_A_GUEST);
    if (reader < 0)
        return false;
    bool is_inside = pread(reader, &last, 1, status.st_size - 1) == 1 && last != '\n';
    close(reader);
    return is_inside;
}

/* Without the lock, a line that another process is still writing could look torn. */
static os_error append_line(const char *path, int descriptor, const void *line, size_t size)
{
    lock_briefly(descriptor);

    bool is_torn = ends_inside_line(path, descriptor);
    os_error error = exceeds_size_limit(descriptor, size + is_torn) ? EFBIG : 0;

    if (!error && is_torn)
        error = write_without_signals(descriptor, "\n", 1);
    if (!error)
        error = write_without_signals(descriptor, line, size);

    /* close() is not enough if another thread has forked meanwhile. */
    flock(descriptor, LOCK_UN);
    return error;
}

/* A file that it was to create is whole or gone. It maps the file if there is a `mapping`. */
static os_error open_and_write(const char *path, int flags, const void *bytes, size_t size,
                               void **mapping)
{
    int descriptor = open(path, (mapping ? O_RDWR : O_WRONLY) | O_CREAT | AS_A_GUEST | flags, 0666);

    if (descriptor < 0)
        return errno;
    os_error error = flags & O_APPEND ? append_line(path, descriptor, bytes, size)
                                      : write_without_signals(descriptor, bytes, size);
    if (!error && mapping) {
        void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
        error = pages == MAP_FAILED ? errno : 0;
        *mapping = error ? NULL : pages;
    }
    if (close(descriptor) && !error)
        error = errno;
    if (error && flags & O_EXCL)
        unlink(path);
    return error;
}

os_error os_replace_file(const char *path, const void *bytes, size_t size)
{
    static atomic_uint serial;
    char temporary[PATH_MAX];
    os_error error;

    /* Processes in different containers share ids, and one that crashed may have left its file. */
    do {
        int length = snprintf(temporary, sizeof temporary, "%s.%ld-%u.tmp", path, (long)getpid(),
                              atomic_fetch_add(&serial, 1));
        if (length < 0 || (size_t)length >= sizeof temporary)
            return ENAMETOOLONG;
        error = os_create_file(temporary, bytes, size);
    } while (error == EEXIST);

    if (!error && rename(temporary, path)) {
        error = errno;
        unlink(temporary);
    }
    return error;
}

os_error os_write_file(const char *path, const void *bytes, size_t size)
{
    struct stat status;

    /* A rename would put a file in place of the link, and /dev/stdout is one. */
    if (!lstat(path, &status) && !S_ISREG(status.st_mode))
        return open_and_write(path, O_TRUNC, bytes, size, NULL);
    return os_replace_file(path, bytes, size);
}

os_error os_create_file(const char *path, const void *bytes, size_t size)
{
    return open_and_write(path, O_EXCL, bytes, size, NULL);
}

os_error os_create_mapped_file(const char *path, const void *bytes, size_t size, void **mapping)
{
    *mapping = NULL;

    os_error error = open_and_write(path, O_EXCL, bytes, size, mapping);
    if (error && *mapping) {
        os_unmap(*mapping, size);
        *mapping = NULL;
    }
    return error;
}

void os_unmap(void *mapping, size_t size)
{
    munmap(mapping, size);
}

os_error os_append_lines(const char *path, const void *bytes, size_t size)
{
    return open_and_write(path, O_APPEND | O_NONBLOCK, bytes, size, NULL);
}

void os_write_standard_error(const void *bytes, size_t size)
{
    write_without_signals(STDERR_FILENO, bytes, size);
}

os_error os_rename(const char *from, const char *to)
{
    return rename(from, to) ? errno : 0;
}

os_error os_replace_link(const char *path, const char *target)
{
    unlink(path);
    return symlink(target, path) ? errno : 0;
}

os_error os_remove(const char *path)
{
    return remove(path) ? errno : 0;
}
