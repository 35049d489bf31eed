#include "base/os/windows/system.h"

#include <psapi.h>

/* The linker's name for the start of the program or library that holds this code. */
extern const char __ImageBase[]; // NOLINT(bugprone-reserved-identifier)

bool os_is_set_user_id(void)
{
    return false;
}

/* A game that runs as administrator has the variables of whoever started it, so they count. */
const char *os_variable(const char *name)
{
    struct arena arena = {0};
    const wchar_t *wide = windows_wide(&arena, name);
    DWORD room = wide ? GetEnvironmentVariableW(wide, NULL, 0) : 0;
    wchar_t *value = room > 1 ? arena_allocate(&arena, room * sizeof *value) : NULL;
    DWORD length = value ? GetEnvironmentVariableW(wide, value, room) : 0;
    const char *kept = length && length < room ? windows_keep(value) : NULL;

    arena_free(&arena);
    return kept;
}

/* Here an empty value unsets a variable. */
bool os_has_variable(const char *name)
{
    return os_variable(name);
}

static const char *path_of(struct arena *arena, HMODULE module)
{
    struct windows_path path;
    DWORD length = GetModuleFileNameW(module, path.text, WINDOWS_PATH_LIMIT);
    const char *text =
        length && length < WINDOWS_PATH_LIMIT ? windows_path_text(arena, path.text) : NULL;

    return text ? os_real_path(arena, text) : NULL;
}

const char *os_own_path(struct arena *arena)
{
    return path_of(arena, (HMODULE)__ImageBase);
}

const char *os_program_path(struct arena *arena)
{
    return path_of(arena, NULL);
}

struct os_listing os_command_line(struct arena *arena)
{
    (void)arena;
    return (struct os_listing){0};
}

/* The linker's --build-id goes into a CodeView record of the debug directory. */
const void *os_build_id(size_t *size)
{
    const char *base = __ImageBase;
    const IMAGE_NT_HEADERS *headers =
        (const void *)(base + ((const IMAGE_DOS_HEADER *)base)->e_lfanew);
    IMAGE_DATA_DIRECTORY debug = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_DEBUG];
    const IMAGE_DEBUG_DIRECTORY *entries = (const void *)(base + debug.VirtualAddress);

    for (size_t i = 0; i < debug.Size / sizeof *entries; i++) {
        if (entries[i].Type == IMAGE_DEBUG_TYPE_CODEVIEW && entries[i].AddressOfRawData) {
            *size = entries[i].SizeOfData;
            return base + entries[i].AddressOfRawData;
        }
    }
    *size = 0;
    return base;
}

uint64_t os_milliseconds(void)
{
    return GetTickCount64();
}

void os_sleep(unsigned milliseconds)
{
    Sleep(milliseconds);
}

static uint64_t microseconds_in(FILETIME time)
{
    return ((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / 10;
}

uint64_t windows_processor_microseconds(HANDLE process)
{
    FILETIME started, ended, kernel, user;

    return GetProcessTimes(process, &started, &ended, &kernel, &user)
               ? microseconds_in(kernel) + microseconds_in(user)
               : 0;
}

struct os_usage os_own_usage(void)
{
    PROCESS_MEMORY_COUNTERS memory = {0};

    GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory);
    return (struct os_usage){(double)windows_processor_microseconds(GetCurrentProcess()) / 1e6,
                             memory.PeakWorkingSetSize};
}

/* Windows's heap has no such setting. */
void os_keep_freed_memory(void)
{
}
