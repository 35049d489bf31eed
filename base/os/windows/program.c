/* What a program does for itself, and a library must not. */
#include "base/os/windows/system.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>

static UINT consoles_code_page;
static atomic_bool interrupted;

void windows_restore_code_page(void)
{
    if (consoles_code_page)
        SetConsoleOutputCP(consoles_code_page);
}

static void end_output(void)
{
    fflush(NULL);
    windows_restore_code_page();
}

/* The next handler ends the process, and calls no function of atexit(). */
static BOOL WINAPI restore_before_interrupt(DWORD event)
{
    (void)event;
    windows_restore_code_page();
    return FALSE;
}

static void prepare_streams(void)
{
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    /* The C library would hold back what goes to a pipe, and the log would overtake it. */
    setvbuf(stderr, NULL, _IONBF, 0);

    consoles_code_page = GetConsoleOutputCP();
    if (consoles_code_page && SetConsoleOutputCP(CP_UTF8)) {
        atexit(end_output);
        SetConsoleCtrlHandler(restore_before_interrupt, TRUE);
    }
}

/* Wine would start its debugger whatever the error mode, and a driver's crash would look like a
 * hang. */
static LONG WINAPI end_with_exception(EXCEPTION_POINTERS *exception)
{
    (void)exception;
    windows_restore_code_page();
    return EXCEPTION_EXECUTE_HANDLER;
}

/* main() gets its arguments in the ANSI code page, with a question mark for each other letter. */
os_error os_start_program(int *argc, char ***argv)
{
    static struct arena arena;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), argc);

    prepare_streams();
    SetUnhandledExceptionFilter(end_with_exception);
    *argv = wide ? arena_allocate(&arena, ((size_t)*argc + 1) * sizeof **argv) : NULL;
    bool is_whole = *argv;
    for (int i = 0; is_whole && i < *argc; i++)
        is_whole = ((*argv)[i] = windows_narrow(&arena, wide[i]));
    if (is_whole)
        (*argv)[*argc] = NULL;
    LocalFree(wide);
    return is_whole ? 0 : OS_NO_MEMORY;
}

/* By the integrity level, as the Vulkan loader tells it. */
bool os_is_elevated(void)
{
    union {
        TOKEN_MANDATORY_LABEL label;
        char room[sizeof(TOKEN_MANDATORY_LABEL) + SECURITY_MAX_SID_SIZE];
    } level;
    HANDLE token;
    DWORD size;

    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return false;
    bool is_known = GetTokenInformation(token, TokenIntegrityLevel, &level, sizeof level, &size);
    CloseHandle(token);
    if (!is_known)
        return false;

    PSID sid = level.label.Label.Sid;
    return *GetSidSubAuthority(sid, *GetSidSubAuthorityCount(sid) - 1u) >=
           SECURITY_MANDATORY_HIGH_RID;
}

os_error os_set_variable(const char *name, const char *value)
{
    struct arena arena = {0};
    const wchar_t *wide_name = windows_wide(&arena, name);
    const wchar_t *wide_value = value ? windows_wide(&arena, value) : NULL;
    os_error error = 0;

    if (!wide_name || (value && !wide_value))
        error = OS_NO_MEMORY;
    else if (!SetEnvironmentVariableW(wide_name, wide_value) && value)
        error = windows_last_error();
    arena_free(&arena);
    return error;
}

/* It runs on a thread of its own. */
static BOOL WINAPI note_interrupt(DWORD event)
{
    interrupted = true;
    CancelIoEx(GetStdHandle(STD_INPUT_HANDLE), NULL);

    /* When the console closes, Windows ends the process once this returns, or after five seconds.
     */
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

void os_catch_interrupts(void)
{
    SetConsoleCtrlHandler(note_interrupt, TRUE);
}

bool os_interrupted(void)
{
    return interrupted;
}
