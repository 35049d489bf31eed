#include "base/os.h"

#include "base/macros.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CAPTURE_LIMIT = 256 << 20, LONGEST_NAP_MILLISECONDS = 20 };

static volatile sig_atomic_t interrupted;

os_error os_set_variable(const char *name, const char *value)
{
    return (value ? setenv(name, value, 1) : unsetenv(name)) ? errno : 0;
}

os_error os_become(const char *const *arguments)
{
    fflush(NULL);
    execvp(arguments[0], (char *const *)arguments);
    return errno;
}

static void note_interrupt(int signal)
{
    interrupted = signal;
}

void os_catch_interrupts(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    const struct sigaction action = {.sa_handler = note_interrupt};

    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, NULL);
}

bool os_interrupted(void)
{
    return interrupted;
}

const char *os_signal_text(int signal)
{
    return strsignal(signal);
}

/* What the child gets in place of `ours`. A capture goes to a file in memory and not to a pipe, so
 * that neither a full buffer nor a grandchild that keeps it open can stall anyone. */
static int open_stream(enum os_stream stream, int ours)
{
    if (stream == OS_STREAM_CAPTURE)
        return memfd_create("capture", MFD_CLOEXEC);
    if (stream == OS_STREAM_DISCARD)
        return open("/dev/null", O_RDWR | O_CLOEXEC);
    return fcntl(stream == OS_STREAM_TO_ERROR ? STDERR_FILENO : ours, F_DUPFD_CLOEXEC, 3);
}

static os_error become_command(const struct os_command *command, const int streams[3])
{
    setpgid(0, 0);
    /* The group is in the terminal's background, where writing may stop it. */
    signal(SIGTTOU, SIG_IGN);
    for (int i = 0; i < 3; i++)
        if (dup2(streams[i], i) < 0)
            return errno;
    for (const struct os_assignment *each = command->environment; each && each->name; each++)
        if (os_set_variable(each->name, each->value))
            return errno;
    return os_become(command->arguments);
}

static os_error start(const struct os_command *command, const int streams[3], pid_t *child)
{
    int report[2];
    os_error error = 0;

    if (pipe2(report, O_CLOEXEC))
        return errno;
    fflush(NULL);
    *child = fork();
    if (*child == 0) {
        error = become_command(command, streams);
        _exit(write(report[1], &error, sizeof error) < 0);
    }
    if (*child < 0)
        error = errno;
    close(report[1]);
    /* A successful exec closes the pipe with nothing in it. */
    if (TEMP_FAILURE_RETRY(read(report[0], &error, sizeof error)) > 0)
        waitpid(*child, NULL, 0);
    close(report[0]);
    return error;
}

static uint64_t milliseconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

/* It polls, because a driver's threads in this process could take a SIGCHLD that we waited for. */
static os_error finish(pid_t child, unsigned timeout, struct os_ending *ending)
{
    uint64_t deadline = timeout ? milliseconds_now() + timeout : UINT64_MAX;
    int status;

    for (long nap = 1;; nap = MIN(nap + 1, LONGEST_NAP_MILLISECONDS)) {
        pid_t ended = waitpid(child, &status, WNOHANG);
        if (ended < 0)
            return errno;
        if (ended)
            break;
        if (interrupted || milliseconds_now() >= deadline) {
            kill(-child, SIGKILL);
            kill(child, SIGKILL); /* It may have left its group. */
            TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
            ending->kind = interrupted ? OS_INTERRUPTED : OS_TIMED_OUT;
            return 0;
        }
        nanosleep(&(struct timespec){.tv_nsec = nap * 1000000}, NULL);
    }
    ending->kind = WIFEXITED(status) ? OS_EXITED : OS_SIGNALLED;
    ending->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    return 0;
}

static os_error read_capture(struct arena *arena, int descriptor, struct os_file *file)
{
    char path[32];

    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    return os_read_file(arena, path, CAPTURE_LIMIT, file);
}

os_error os_run(struct arena *arena, const struct os_command *command, struct os_ending *ending)
{
    const enum os_stream wanted[3] = {OS_STREAM_DISCARD, command->output, command->error};
    struct os_file *const captures[3] = {NULL, &ending->output, &ending->error};
    int streams[3];
    os_error error = 0;
    pid_t child = 0;

    *ending = (struct os_ending){0};
    /* Whoever started us may have left it ignored, and then no child can be waited for. */
    signal(SIGCHLD, SIG_DFL);
    for (int i = 0; i < 3; i++) {
        streams[i] = open_stream(wanted[i], i);
        error = streams[i] < 0 ? errno : error;
    }
    if (!error)
        error = start(command, streams, &child);
    if (!error)
        error = finish(child, command->timeout_milliseconds, ending);
    for (int i = 0; i < 3; i++) {
        if (!error && wanted[i] == OS_STREAM_CAPTURE)
            error = read_capture(arena, streams[i], captures[i]);
        if (streams[i] >= 0)
            close(streams[i]);
    }
    return error;
}
