/* A named pipe, since only those carry both ways and can be waited for with a limit. */
#include "base/macros.h"
#include "base/os/windows/system.h"

#include <wchar.h>

#define PIPE_NAME L"\\shadermend-"

enum {
    POLL_MILLISECONDS = 100,
    BUFFER_SIZE = 1 << 16,
    LARGEST_TRANSFER = 1 << 24,
};

os_error windows_open_channel(HANDLE *parents_end, HANDLE *childs_end)
{
    static unsigned serial;
    wchar_t name[64];

    swprintf(name, COUNT_OF(name), L"\\\\.\\pipe" PIPE_NAME L"%lu-%u", GetCurrentProcessId(),
             serial++);
    *parents_end = CreateNamedPipeW(
        name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, BUFFER_SIZE, BUFFER_SIZE, 0, NULL);
    if (*parents_end == INVALID_HANDLE_VALUE)
        return windows_last_error();

    *childs_end = CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                              FILE_FLAG_OVERLAPPED, NULL);
    os_error error = *childs_end == INVALID_HANDLE_VALUE ? windows_last_error() : 0;
    if (error)
        CloseHandle(*parents_end);
    return error;
}

os_error os_join_parent(struct os_channel *channel)
{
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    union {
        FILE_NAME_INFO info;
        char room[256];
    } name = {0};

    if (GetFileType(input) != FILE_TYPE_PIPE ||
        !GetFileInformationByHandleEx(input, FileNameInfo, &name, sizeof name - sizeof(wchar_t)) ||
        wcsncmp(name.info.FileName, PIPE_NAME, wcslen(PIPE_NAME)) != 0)
        return EINVAL;

    /* A program that the driver starts must not hold the channel open. */
    SetHandleInformation(input, HANDLE_FLAG_INHERIT, 0);
    SetStdHandle(STD_INPUT_HANDLE, NULL);
    *channel = (struct os_channel){(intptr_t)input};
    return 0;
}

/* How much of the last poll counts against the child. `used` follows its processor time. Windows
 * does not say whether a child that has used none was asleep or was kept waiting. */
static unsigned time_spent(HANDLE child, uint64_t *used)
{
    uint64_t before = *used;

    *used = windows_processor_microseconds(child) / 1000;
    return *used == before ? POLL_MILLISECONDS : (unsigned)MIN(*used - before, POLL_MILLISECONDS);
}

/* It counts the polls and reads no wall clock, so that the time for which the machine was suspended
 * is not held against the child. */
static os_error await(struct os_channel channel, HANDLE event, unsigned timeout)
{
    uint64_t used = timeout ? windows_processor_microseconds((HANDLE)channel.child) / 1000 : 0;

    for (uint64_t waited = 0; !timeout || waited < timeout;) {
        if (os_interrupted())
            return OS_STOPPED;
        if (WaitForSingleObject(event, POLL_MILLISECONDS) != WAIT_TIMEOUT)
            return 0;
        if (timeout)
            waited += time_spent((HANDLE)channel.child, &used);
    }
    return OS_SILENT;
}

static os_error transfer(struct os_channel channel, bool receives, char *bytes, size_t size,
                         unsigned timeout)
{
    HANDLE pipe = (HANDLE)channel.handle, event = CreateEventW(NULL, TRUE, FALSE, NULL);
    os_error error = event ? 0 : windows_last_error();

    for (DWORD moved = 0; size && !error; bytes += moved, size -= moved) {
        OVERLAPPED request = {.hEvent = event};
        DWORD wanted = (DWORD)MIN(size, LARGEST_TRANSFER);
        bool is_done = receives ? ReadFile(pipe, bytes, wanted, NULL, &request)
                                : WriteFile(pipe, bytes, wanted, NULL, &request);

        if (!is_done && GetLastError() != ERROR_IO_PENDING) {
            error = windows_last_error();
            break;
        }
        if (!is_done && (error = await(channel, event, timeout)))
            CancelIoEx(pipe, &request);
        /* Even a cancelled request holds the bytes until it has ended. */
        if (!GetOverlappedResult(pipe, &request, &moved, TRUE) && !error)
            error = windows_last_error();
    }
    if (event)
        CloseHandle(event);
    return error;
}

os_error os_send(struct os_channel channel, const void *bytes, size_t size,
                 unsigned timeout_milliseconds)
{
    return transfer(channel, false, (char *)bytes, size, timeout_milliseconds);
}

os_error os_receive(struct os_channel channel, void *bytes, size_t size,
                    unsigned timeout_milliseconds)
{
    return transfer(channel, true, bytes, size, timeout_milliseconds);
}
