#include "base/os.h"

#include "base/macros.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/memfd.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CAPTURE_LIMIT = 256 << 20, LONGEST_NAP_MILLISECONDS = 20 };

static volatile sig_atomic_t interrupted;

os_error os_start_program(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    return 0;
}

bool os_is_elevated(void)
{
    return false;
}

os_error os_set_variable(const char *name, const char *value)
{
    return (value ? setenv(name, value, 1) : unsetenv(name)) ? errno : 0;
}

static bool is_elf_file(const char *path)
{
    char start[SELFMAG];
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_elf = read(file, start, SELFMAG) == SELFMAG && !memcmp(start, ELFMAG, SELFMAG);

    close(file);
    return is_elf;
}

os_error os_become(const char *const *arguments)
{
    fflush(NULL);
    /* execvp() would give a program for another processor to the shell, as a script. */
    if (strchr(arguments[0], '/') && is_elf_file(arguments[0]))
        execv(arguments[0], (char *const *)arguments);
    else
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

bool os_signal_is_crash(int signal)
{
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
           signal == SIGABRT || signal == SIGTRAP;
}

/* What the child gets in place of `ours`. A capture goes to a file in memory and not to a pipe, so
 * that neither a full buffer nor a grandchild that keeps it open can stall anyone. bionic declares
 * memfd_create() only from API level 30. */
static int open_stream(enum os_stream stream, int ours)
{
    if (stream == OS_STREAM_CAPTURE)
        return (int)syscall(SYS_memfd_create, "capture", MFD_CLOEXEC);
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

/* Both settings outlast exec. */
static void become_server_of(pid_t parent)
{
    /* Linux pipes a core to its handler even under a limit of 0, but not under one of 1. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){1, 1});
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
}

static os_error start(const struct os_command *command, const int streams[3], bool serves,
                      pid_t *child)
{
    pid_t parent = getpid();
    int report[2];
    os_error error = 0;

    if (pipe2(report, O_CLOEXEC))
        return errno;
    /* Whoever started us may have left it ignored, and then no child can be waited for. */
    signal(SIGCHLD, SIG_DFL);
    fflush(NULL);
    *child = fork();
    if (*child == 0) {
        if (serves)
            become_server_of(parent);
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

/* It polls, because a driver's threads in this process could take a SIGCHLD that we waited for. */
static os_error finish(pid_t child, unsigned timeout, struct os_ending *ending)
{
    uint64_t deadline = timeout ? os_milliseconds() + timeout : UINT64_MAX;
    int status;

    for (long nap = 1;; nap = MIN(nap + 1, LONGEST_NAP_MILLISECONDS)) {
        pid_t ended = waitpid(child, &status, WNOHANG);
        if (ended < 0)
            return errno;
        if (ended)
            break;
        if (interrupted || os_milliseconds() >= deadline) {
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

/* Opens the child's output and error beside its input, which is open. */
static os_error open_streams(const struct os_command *command, int streams[3])
{
    os_error error = streams[0] < 0 ? errno : 0;

    for (int i = STDOUT_FILENO; i <= STDERR_FILENO; i++) {
        streams[i] = open_stream(i == STDOUT_FILENO ? command->output : command->error, i);
        error = streams[i] < 0 ? errno : error;
    }
    return error;
}

static void close_streams(const int streams[3])
{
    for (int i = 0; i < 3; i++) {
        if (streams[i] >= 0)
            close(streams[i]);
    }
}

os_error os_run(struct arena *arena, const struct os_command *command, struct os_ending *ending)
{
    int streams[3] = {open_stream(OS_STREAM_DISCARD, STDIN_FILENO)};
    os_error error = open_streams(command, streams);
    pid_t child = 0;

    *ending = (struct os_ending){0};
    if (!error)
        error = start(command, streams, false, &child);
    if (!error)
        error = finish(child, command->timeout_milliseconds, ending);
    if (!error && command->output == OS_STREAM_CAPTURE)
        error = read_capture(arena, streams[STDOUT_FILENO], &ending->output);
    if (!error && command->error == OS_STREAM_CAPTURE)
        error = read_capture(arena, streams[STDERR_FILENO], &ending->error);
    close_streams(streams);
    return error;
}

/* The channel is a socket, which can be written without the risk of SIGPIPE. It reaches the child
 * as its standard input. */
os_error os_child_start(const struct os_command *command, struct os_channel *channel)
{
    int ends[2];
    pid_t process = 0;

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return errno;
    int streams[3] = {ends[1]};
    os_error error = open_streams(command, streams);
    if (!error)
        error = start(command, streams, true, &process);
    close_streams(streams);
    if (error)
        close(ends[0]);
    else
        *channel = (struct os_channel){ends[0], process};
    return error;
}

struct os_ending os_child_stop(struct os_channel *channel, unsigned timeout_milliseconds)
{
    struct os_ending ending = {0};

    close((int)channel->handle);
    finish((pid_t)channel->child, timeout_milliseconds, &ending);
    *channel = (struct os_channel){0};
    return ending;
}
