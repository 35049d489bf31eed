/* A job object stands for a process group, and an exception for a signal. */
#include "base/macros.h"
#include "base/os/windows/system.h"

#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

enum { CAPTURE_LIMIT = 256 << 20, POLL_MILLISECONDS = 20 };

/* MinGW-w64 10 lacks ERROR_ELEVATION_REQUIRED. */
enum { ELEVATION_REQUIRED = 740 };

struct child {
    HANDLE process, job;
};

/* --- Exceptions --- */

static const struct {
    DWORD status;
    const char *text;
} exceptions[] = {
    {STATUS_ACCESS_VIOLATION, "Access violation"},
    {STATUS_BREAKPOINT, "Breakpoint"},
    {STATUS_CONTROL_C_EXIT, "Interrupt"},
    {STATUS_DLL_NOT_FOUND, "A DLL is missing"},
    {STATUS_ILLEGAL_INSTRUCTION, "Illegal instruction"},
    {STATUS_INTEGER_DIVIDE_BY_ZERO, "Division by zero"},
    {STATUS_NO_MEMORY, "Out of memory"},
    {STATUS_STACK_BUFFER_OVERRUN, "Aborted"}, /* abort() and __fastfail() */
    {STATUS_STACK_OVERFLOW, "Stack overflow"},
};

/* An exception that nobody handles becomes the exit status. That of exit(-1) looks like none. */
static bool is_exception(DWORD status)
{
    return status >> 28 == 0xC || status >> 28 == 0xE || status >> 16 == 0x8000;
}

const char *os_signal_text(int signal)
{
    wchar_t number[32];

    for (size_t i = 0; i < COUNT_OF(exceptions); i++) {
        if (exceptions[i].status == (DWORD)signal)
            return exceptions[i].text;
    }
    swprintf(number, COUNT_OF(number), L"Exception 0x%08X", (unsigned)signal);
    const char *text = windows_keep(number);
    return text ? text : "Exception";
}

bool os_signal_is_crash(int signal)
{
    return (DWORD)signal != STATUS_CONTROL_C_EXIT && (DWORD)signal != STATUS_NO_MEMORY;
}

/* --- Starting --- */

/* The child takes its variables from ours, which are the command's for the moment. */
static os_error create(const struct os_command *command, STARTUPINFOW *startup, DWORD flags,
                       PROCESS_INFORMATION *created)
{
    struct arena arena = {0};
    size_t count = 0;
    wchar_t *line;

    while (command->environment && command->environment[count].name)
        count++;
    struct os_assignment *ours = arena_allocate(&arena, (count + 1) * sizeof *ours);
    os_error error = ours ? windows_command_line(&arena, command->arguments, &line) : OS_NO_MEMORY;

    size_t changed = 0;
    for (; !error && changed < count; changed++) {
        struct os_assignment theirs = command->environment[changed];

        ours[changed] = (struct os_assignment){theirs.name, os_variable(theirs.name)};
        error = os_set_variable(theirs.name, theirs.value);
    }
    fflush(NULL);
    if (!error &&
        !CreateProcessW(NULL, line, NULL, NULL, TRUE, flags, NULL, NULL, startup, created))
        error = windows_last_error();
    while (changed--)
        os_set_variable(ours[changed].name, ours[changed].value);
    arena_free(&arena);
    return error;
}

static BOOL WINAPI leave_to_child(DWORD event)
{
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

/* Only the shell can ask the user for that. The program then has none of our variables. */
static os_error start_elevated(const char *const *arguments, HANDLE *process)
{
    static const char warning[] = "shadermend: warn: the program runs as administrator, and so "
                                  "without the layer; see 'shadermend enable --help'\n";
    struct arena arena = {0};
    SHELLEXECUTEINFOW request = {sizeof request, SEE_MASK_NOCLOSEPROCESS | SEE_MASK_NOASYNC,
                                 .nShow = SW_SHOWNORMAL};
    wchar_t *program, *line;
    os_error error = windows_command_line(&arena, (const char *[]){arguments[0], NULL}, &program);

    if (!error && !(error = windows_command_line(&arena, arguments, &line))) {
        request.lpFile = program;
        request.lpParameters = line + wcslen(program);
        os_write_standard_error(warning, sizeof warning - 1);
        error = ShellExecuteExW(&request) ? 0 : windows_last_error();
    }
    *process = request.hProcess;
    arena_free(&arena);
    return error;
}

os_error os_become(const char *const *arguments)
{
    STARTUPINFOW startup = {sizeof startup};
    PROCESS_INFORMATION created;
    DWORD status = 1, sharer;

    GetStartupInfoW(&startup);
    windows_restore_code_page();
    os_error error = create(&(struct os_command){arguments}, &startup, 0, &created);
    if (error == windows_error(ELEVATION_REQUIRED))
        error = start_elevated(arguments, &created.hProcess);
    if (error)
        return error;
    SetConsoleCtrlHandler(leave_to_child, TRUE);

    /* Started by Steam or a shortcut, we have a console of our own, which would stay open. */
    if (GetConsoleProcessList(&sharer, 1) == 1)
        FreeConsole();
    WaitForSingleObject(created.hProcess, INFINITE);
    GetExitCodeProcess(created.hProcess, &status);
    exit((int)status);
}

/* A capture goes to a file and not to a pipe, so that neither a full buffer nor a grandchild that
 * keeps it open can stall anyone. */
static os_error open_capture(HANDLE *file)
{
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];

    if (!GetTempPathW(COUNT_OF(folder), folder) || !GetTempFileNameW(folder, L"shm", 0, path))
        return windows_last_error();
    *file = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, NULL, OPEN_EXISTING,
                        FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    return *file == INVALID_HANDLE_VALUE ? windows_last_error() : 0;
}

/* What the child gets in place of `ours`, which a program without a console lacks. */
static os_error open_stream(enum os_stream stream, DWORD ours, HANDLE *theirs)
{
    HANDLE self = GetCurrentProcess();
    HANDLE shared = GetStdHandle(stream == OS_STREAM_TO_ERROR ? STD_ERROR_HANDLE : ours);

    if (stream == OS_STREAM_CAPTURE)
        return open_capture(theirs);
    if (stream != OS_STREAM_DISCARD && shared != INVALID_HANDLE_VALUE &&
        DuplicateHandle(self, shared, self, theirs, 0, FALSE, DUPLICATE_SAME_ACCESS))
        return 0;
    return windows_open("NUL", GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, 0, theirs);
}

static void close_streams(const HANDLE streams[3])
{
    for (int i = 0; i < 3; i++) {
        if (streams[i] && streams[i] != INVALID_HANDLE_VALUE)
            CloseHandle(streams[i]);
    }
}

/* Opens the child's output and error beside its input, which is open. It is suspended until it is
 * in its job, so that its own children are too. Ctrl+C does not reach a new group. */
static os_error start(const struct os_command *command, HANDLE streams[3], DWORD job_limits,
                      struct child *child)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       job_limits | JOB_OBJECT_LIMIT_BREAKAWAY_OK |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    PROCESS_INFORMATION created;
    os_error error = open_stream(command->output, STD_OUTPUT_HANDLE, &streams[1]);

    if (error || (error = open_stream(command->error, STD_ERROR_HANDLE, &streams[2])))
        return error;
    for (int i = 0; i < 3; i++)
        SetHandleInformation(streams[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    STARTUPINFOW startup = {sizeof startup, .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = streams[0], .hStdOutput = streams[1],
                            .hStdError = streams[2]};

    /* The child inherits this mode, in which a crash waits for no dialogue. */
    UINT mode = SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    error = create(command, &startup, CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP, &created);
    SetErrorMode(mode);
    if (error)
        return error;

    *child = (struct child){created.hProcess, CreateJobObjectW(NULL, NULL)};
    SetInformationJobObject(child->job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(child->job, child->process);
    ResumeThread(created.hThread);
    CloseHandle(created.hThread);
    return 0;
}

/* --- Waiting --- */

static struct os_ending finish(struct child child, unsigned timeout)
{
    uint64_t deadline = timeout ? os_milliseconds() + timeout : UINT64_MAX;
    struct os_ending ending = {OS_EXITED};
    DWORD status = 1;

    while (ending.kind == OS_EXITED &&
           WaitForSingleObject(child.process, POLL_MILLISECONDS) == WAIT_TIMEOUT) {
        if (os_interrupted() || os_milliseconds() >= deadline)
            ending.kind = os_interrupted() ? OS_INTERRUPTED : OS_TIMED_OUT;
    }
    if (ending.kind == OS_EXITED) {
        GetExitCodeProcess(child.process, &status);
        ending = (struct os_ending){is_exception(status) ? OS_SIGNALLED : OS_EXITED, (int)status};
    } else {
        TerminateJobObject(child.job, 1);
        TerminateProcess(child.process, 1); /* A sandbox may have kept it out of the job. */
        WaitForSingleObject(child.process, INFINITE);
    }
    CloseHandle(child.process);
    CloseHandle(child.job);
    return ending;
}

static os_error read_capture(struct arena *arena, HANDLE capture, struct os_file *file)
{
    SetFilePointer(capture, 0, NULL, FILE_BEGIN);
    return windows_read_all(arena, capture, CAPTURE_LIMIT, file);
}

os_error os_run(struct arena *arena, const struct os_command *command, struct os_ending *ending)
{
    HANDLE streams[3] = {0};
    struct child child;
    os_error error = open_stream(OS_STREAM_DISCARD, STD_INPUT_HANDLE, &streams[0]);

    *ending = (struct os_ending){0};
    if (!error)
        error = start(command, streams, 0, &child);
    if (!error)
        *ending = finish(child, command->timeout_milliseconds);
    if (!error && command->output == OS_STREAM_CAPTURE)
        error = read_capture(arena, streams[1], &ending->output);
    if (!error && command->error == OS_STREAM_CAPTURE)
        error = read_capture(arena, streams[2], &ending->error);
    close_streams(streams);
    return error;
}

/* The channel reaches the child as its standard input. */
os_error os_child_start(const struct os_command *command, struct os_channel *channel)
{
    HANDLE ours, streams[3] = {0};
    struct child child;
    os_error error = windows_open_channel(&ours, &streams[0]);

    if (error)
        return error;
    error = start(command, streams, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, &child);
    close_streams(streams);
    if (error)
        CloseHandle(ours);
    else
        *channel =
            (struct os_channel){(intptr_t)ours, (intptr_t)child.process, (intptr_t)child.job};
    return error;
}

struct os_ending os_child_stop(struct os_channel *channel, unsigned timeout_milliseconds)
{
    struct child child = {(HANDLE)channel->child, (HANDLE)channel->group};

    CloseHandle((HANDLE)channel->handle);
    *channel = (struct os_channel){0};
    return finish(child, timeout_milliseconds);
}
