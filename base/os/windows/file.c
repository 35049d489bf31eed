#include "base/macros.h"
#include "base/os/windows/system.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum { LARGEST_TRANSFER = 1 << 24 };

os_error windows_open(const char *path, DWORD access, DWORD disposition, DWORD flags, HANDLE *file)
{
    struct windows_path wide;
    os_error error = windows_path_from(path, &wide);

    if (error)
        return error;
    *file = CreateFileW(wide.text, access, SHARE_ALL, NULL, disposition, flags, NULL);
    if (*file != INVALID_HANDLE_VALUE)
        return 0;

    error = windows_last_error();
    DWORD attributes = GetFileAttributesW(wide.text);
    if (error != EACCES || attributes == INVALID_FILE_ATTRIBUTES)
        return error;
    if (disposition == CREATE_NEW)
        return OS_EXISTS;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? EISDIR : error;
}

/* --- Reading --- */

os_error windows_read_all(struct arena *arena, HANDLE handle, size_t limit, struct os_file *file)
{
    LARGE_INTEGER size = {0};

    if (GetFileType(handle) == FILE_TYPE_DISK && !GetFileSizeEx(handle, &size))
        return windows_last_error();
    if ((uint64_t)size.QuadPart > limit)
        return EFBIG;

    /* The size is a first guess only: a file may grow, and a pipe has none. */
    struct text text = {.arena = arena, .capacity = (size_t)size.QuadPart + 1};
    text.bytes = arena_allocate(arena, text.capacity);
    for (DWORD count = 1; text.bytes && count;) {
        char block[4096];
        DWORD room = (DWORD)MIN(text.capacity - text.length - 1, LARGEST_TRANSFER);

        if (!ReadFile(handle, room ? text.bytes + text.length : block, room ? room : sizeof block,
                      &count, NULL) &&
            GetLastError() != ERROR_BROKEN_PIPE)
            return windows_last_error();
        if (room)
            text.length += count;
        else if (count)
            text_append(&text, block, count);
        if (text.failed)
            return OS_NO_MEMORY;
        if (text.length > limit)
            return EFBIG;
    }
    if (!text.bytes)
        return OS_NO_MEMORY;
    text.bytes[text.length] = '\0';
    *file = (struct os_file){text.bytes, text.length};
    return 0;
}

static os_error open_and_read(struct arena *arena, const char *path, size_t limit,
                              bool must_be_regular, struct os_file *file)
{
    HANDLE handle;
    os_error error = windows_open(path, GENERIC_READ, OPEN_EXISTING, 0, &handle);

    if (error)
        return error;
    error = must_be_regular && GetFileType(handle) != FILE_TYPE_DISK
                ? OS_NOT_REGULAR
                : windows_read_all(arena, handle, limit, file);
    CloseHandle(handle);
    return error;
}

os_error os_read_file(struct arena *arena, const char *path, size_t limit, struct os_file *file)
{
    return open_and_read(arena, path, limit, false, file);
}

/* Here a pipe without its other end cannot be opened at all. */
os_error os_read_file_promptly(struct arena *arena, const char *path, size_t limit,
                               struct os_file *file)
{
    return os_read_file(arena, path, limit, file);
}

os_error os_read_standard_input(struct arena *arena, size_t limit, struct os_file *file)
{
    return windows_read_all(arena, GetStdHandle(STD_INPUT_HANDLE), limit, file);
}

os_error os_read_regular_file(struct arena *arena, const char *path, size_t limit,
                              struct os_file *file)
{
    return open_and_read(arena, path, limit, true, file);
}

/* --- Writing --- */

static os_error write_all(HANDLE handle, const char *bytes, size_t size)
{
    for (DWORD count; size; bytes += count, size -= count) {
        if (!WriteFile(handle, bytes, (DWORD)MIN(size, LARGEST_TRANSFER), &count, NULL))
            return windows_last_error();
    }
    return 0;
}

static os_error map(HANDLE file, void **mapping)
{
    HANDLE section = CreateFileMappingW(file, NULL, PAGE_READWRITE, 0, 0, NULL);

    *mapping = section ? MapViewOfFile(section, FILE_MAP_WRITE, 0, 0, 0) : NULL;
    os_error error = *mapping ? 0 : windows_last_error();
    if (section)
        CloseHandle(section);
    return error;
}

/* A file that it was to create is whole or gone. It maps the file if there is a `mapping`. */
static os_error open_and_write(const char *path, DWORD disposition, const void *bytes, size_t size,
                               void **mapping)
{
    HANDLE handle;
    os_error error =
        windows_open(path, GENERIC_WRITE | (mapping ? GENERIC_READ : 0), disposition, 0, &handle);

    if (error)
        return error;
    error = write_all(handle, bytes, size);
    if (!error && mapping)
        error = map(handle, mapping);
    CloseHandle(handle);
    if (error && disposition == CREATE_NEW)
        os_remove(path);
    return error;
}

os_error os_create_file(const char *path, const void *bytes, size_t size)
{
    return open_and_write(path, CREATE_NEW, bytes, size, NULL);
}

os_error os_create_mapped_file(const char *path, const void *bytes, size_t size, void **mapping)
{
    *mapping = NULL;
    return open_and_write(path, CREATE_NEW, bytes, size, mapping);
}

void os_unmap(void *mapping, size_t size)
{
    (void)size;
    UnmapViewOfFile(mapping);
}

/* A new name beside `path` at each call. */
static os_error name_temporary(const char *path, char name[WINDOWS_PATH_LIMIT])
{
    static atomic_uint serial;
    int length = snprintf(name, WINDOWS_PATH_LIMIT, "%s.%lu-%u.tmp", path, GetCurrentProcessId(),
                          atomic_fetch_add(&serial, 1));

    return length < 0 || length >= WINDOWS_PATH_LIMIT ? ENAMETOOLONG : 0;
}

os_error os_replace_file(const char *path, const void *bytes, size_t size)
{
    char temporary[WINDOWS_PATH_LIMIT];
    os_error error;

    /* A process that crashed may have left its file. */
    do {
        error = name_temporary(path, temporary);
        if (!error)
            error = os_create_file(temporary, bytes, size);
    } while (error == OS_EXISTS);

    if (!error && (error = os_rename(temporary, path)))
        os_remove(temporary);
    return error;
}

static bool is_link(const char *path)
{
    struct windows_path wide;
    DWORD attributes =
        windows_path_from(path, &wide) ? INVALID_FILE_ATTRIBUTES : GetFileAttributesW(wide.text);

    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT;
}

os_error os_write_file(const char *path, const void *bytes, size_t size)
{
    if (os_path_kind(path) == OS_PATH_OTHER)
        return open_and_write(path, OPEN_EXISTING, bytes, size, NULL);
    return is_link(path) ? open_and_write(path, CREATE_ALWAYS, bytes, size, NULL)
                         : os_replace_file(path, bytes, size);
}

/* --- Appending --- */

/* A lock keeps others from reading what it covers, so this one lies far past the end. */
#define LOCKED_BYTE (&(OVERLAPPED){.OffsetHigh = 1 << 30})

/* The wait has a limit, because the holder may be a process that a debugger has stopped. */
static bool lock_briefly(HANDLE file)
{
    enum { ATTEMPTS = 20, AT_ONCE = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY };

    for (int i = 0; !LockFileEx(file, AT_ONCE, 0, 1, 0, LOCKED_BYTE); i++) {
        if (i == ATTEMPTS || GetLastError() != ERROR_LOCK_VIOLATION)
            return false;
        Sleep(1);
    }
    return true;
}

static bool ends_inside_line(HANDLE file)
{
    char last;
    DWORD count;

    return SetFilePointerEx(file, (LARGE_INTEGER){.QuadPart = -1}, NULL, FILE_END) &&
           ReadFile(file, &last, 1, &count, NULL) && count && last != '\n';
}

/* Without the lock, a line that another process is still writing could look torn. */
static os_error append_to_disk(HANDLE file, const void *bytes, size_t size)
{
    bool is_locked = lock_briefly(file);
    os_error error = ends_inside_line(file) ? write_all(file, "\n", 1) : 0;

    if (!error)
        error = write_all(file, bytes, size);
    if (is_locked)
        UnlockFileEx(file, 0, 1, 0, LOCKED_BYTE);
    return error;
}

os_error os_append_lines(const char *path, const void *bytes, size_t size)
{
    HANDLE file;
    os_error error = windows_open(path, GENERIC_READ | FILE_APPEND_DATA, OPEN_ALWAYS, 0, &file);

    if (error)
        return error;
    switch (GetFileType(file)) {
    case FILE_TYPE_DISK:
        error = append_to_disk(file, bytes, size);
        break;
    case FILE_TYPE_CHAR:
        error = write_all(file, bytes, size);
        break;
    default:
        error = OS_NOT_REGULAR;
    }
    CloseHandle(file);
    return error;
}

void os_write_standard_error(const void *bytes, size_t size)
{
    enum { LINE_LIMIT = 2048 };
    wchar_t line[LINE_LIMIT + 1];
    int length =
        MultiByteToWideChar(CP_UTF8, 0, bytes, (int)MIN(size, LINE_LIMIT), line, LINE_LIMIT);

    line[length] = L'\0';
    OutputDebugStringW(line);
    write_all(GetStdHandle(STD_ERROR_HANDLE), bytes, size);
}

/* --- Names --- */

static os_error move(const char *from, const char *to)
{
    struct windows_path wide_from, wide_to;
    os_error error = windows_path_from(from, &wide_from);

    if (!error)
        error = windows_path_from(to, &wide_to);
    if (!error && !MoveFileExW(wide_from.text, wide_to.text, MOVEFILE_REPLACE_EXISTING))
        error = windows_last_error();
    return error;
}

/* A file that is open or mapped cannot be replaced, but it can be moved aside. The name is then
 * without a file for a moment, and a DLL that a process has loaded stays under its new one. */
static os_error move_over(const char *from, const char *to)
{
    char aside[WINDOWS_PATH_LIMIT];
    os_error error = move(from, to);

    if (!error || error == OS_MISSING || os_path_kind(to) != OS_PATH_FILE ||
        name_temporary(to, aside) || move(to, aside))
        return error;
    error = move(from, to);
    if (error)
        move(aside, to);
    else
        os_remove(aside);
    return error;
}

/* A virus scanner or the indexer may hold a new file for a moment, and lets nobody move it. */
os_error os_rename(const char *from, const char *to)
{
    enum { ATTEMPTS = 10, NAP_MILLISECONDS = 20 };
    os_error error = move_over(from, to);

    for (int i = 0;
         i < ATTEMPTS && (error == EACCES || error == windows_error(ERROR_SHARING_VIOLATION));
         i++) {
        Sleep(NAP_MILLISECONDS);
        error = move_over(from, to);
    }
    return error;
}

os_error os_replace_link(const char *path, const char *target)
{
    (void)path, (void)target;
    return ENOSYS;
}

/* DeleteFile() would refuse a file that is mapped. */
os_error os_remove(const char *path)
{
    struct windows_path wide;
    HANDLE file;
    os_error error = windows_open(path, DELETE, OPEN_EXISTING,
                                  FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT, &file);

    if (!error)
        CloseHandle(file);
    if (error == EISDIR && !(error = windows_path_from(path, &wide)) &&
        !RemoveDirectoryW(wide.text))
        error = windows_last_error();
    return error;
}
