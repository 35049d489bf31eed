/* What Windows's files share. Only the wide functions take text in any script, so all of it passes
 * through the conversions here. */
#ifndef BASE_OS_WINDOWS_SYSTEM_H
#define BASE_OS_WINDOWS_SYSTEM_H

#include "base/os.h"

#include <windows.h>

/* A handle of ours must never keep another program from saving or removing a file. */
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

os_error windows_error(DWORD code);

static inline os_error windows_last_error(void)
{
    return windows_error(GetLastError());
}

/* Both give NULL without memory. */
wchar_t *windows_wide(struct arena *arena, const char *text);
char *windows_narrow(struct arena *arena, const wchar_t *text);

/* A copy that lasts as long as the process, and is made once for each text. NULL without memory. */
const char *windows_keep(const wchar_t *text);

/* An absolute path, with the prefix that lifts the limit of MAX_PATH if it needs that. It takes no
 * memory, so that the log can tell of its lack. */
enum { WINDOWS_PATH_LIMIT = 4096 };

struct windows_path {
    wchar_t text[WINDOWS_PATH_LIMIT];
};

os_error windows_path_from(const char *path, struct windows_path *wide);

/* The other way, and without that prefix. */
const char *windows_path_text(struct arena *arena, const wchar_t *path);

os_error windows_open(const char *path, DWORD access, DWORD disposition, DWORD flags, HANDLE *file);

/* From the handle's position to the end. */
os_error windows_read_all(struct arena *arena, HANDLE handle, size_t limit, struct os_file *file);

/* The line from which the program that it names gets these arguments back. */
os_error windows_command_line(struct arena *arena, const char *const *arguments, wchar_t **line);

/* Takes back the UTF-8 of os_start_program(), since the console is shared and outlives us. */
void windows_restore_code_page(void);

/* What a process has used, in user and kernel mode. */
uint64_t windows_processor_microseconds(HANDLE process);

/* The two ends of a new pipe for os_child_start(). */
os_error windows_open_channel(HANDLE *parents_end, HANDLE *childs_end);

/* The linker is told to take this into each library, and it runs when that is loaded. */
void windows_stay_loaded(void);

#endif
