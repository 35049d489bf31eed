/* A Windows program that does as it is told, with none of our code:
 *
 *     puppet echo ARGUMENT...           prints each on a line, as the C library has split them
 *     puppet variable NAME              prints its value
 *     puppet exit STATUS | crash | sleep
 *     puppet lock FILE                  starts a child that sleeps with this file open
 *     puppet expect TEXT COMMAND...     fails unless the command prints this
 *     puppet debug COMMAND...           prints what a command without a console tells the debugger
 *     puppet prompt                     has cmd.exe run the variable LINE */
#include <fcntl.h>
#include <io.h>
#include <stdbool.h>
#include <stdio.h>
#include <windows.h>

enum { ROOM = 4096 };

static void print(const wchar_t *text)
{
    char line[ROOM];

    WideCharToMultiByte(CP_UTF8, 0, text, -1, line, sizeof line, NULL, NULL);
    puts(line);
}

/* None of the words holds a quotation mark, or ends in a backslash. */
static PROCESS_INFORMATION start(wchar_t **words, DWORD flags, HANDLE output)
{
    STARTUPINFOW startup = {sizeof startup, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = output};
    PROCESS_INFORMATION child;
    wchar_t line[ROOM] = L"";

    for (; *words; words++)
        swprintf(line + wcslen(line), ROOM - wcslen(line), L"\"%ls\" ", *words);
    if (!CreateProcessW(NULL, line, NULL, NULL, TRUE, flags, NULL, NULL, &startup, &child))
        exit(2);
    return child;
}

static int expect(const wchar_t *text, wchar_t **command)
{
    char output[ROOM] = "", wanted[ROOM];
    HANDLE reader, writer;
    DWORD count;

    CreatePipe(&reader, &writer, &(SECURITY_ATTRIBUTES){.bInheritHandle = TRUE}, ROOM);
    WaitForSingleObject(start(command, 0, writer).hProcess, INFINITE);
    CloseHandle(writer);
    snprintf(wanted, sizeof wanted, "%ls", text);
    return !ReadFile(reader, output, ROOM - 1, &count, NULL) || !strstr(output, wanted);
}

static int debug(wchar_t **command)
{
    HANDLE child = start(command, DEBUG_ONLY_THIS_PROCESS | DETACHED_PROCESS, NULL).hProcess;
    DEBUG_EVENT event;

    while (WaitForDebugEvent(&event, INFINITE) &&
           event.dwDebugEventCode != EXIT_PROCESS_DEBUG_EVENT) {
        const OUTPUT_DEBUG_STRING_INFO *string = &event.u.DebugString;
        bool is_exception = event.dwDebugEventCode == EXCEPTION_DEBUG_EVENT &&
                            event.u.Exception.ExceptionRecord.ExceptionCode != STATUS_BREAKPOINT;
        char text[ROOM] = "";

        if (event.dwDebugEventCode == OUTPUT_DEBUG_STRING_EVENT)
            ReadProcessMemory(child, string->lpDebugStringData, text,
                              min(string->nDebugStringLength, ROOM - 1), NULL);
        fputs(text, stdout);
        ContinueDebugEvent(event.dwProcessId, event.dwThreadId,
                           is_exception ? DBG_EXCEPTION_NOT_HANDLED : DBG_CONTINUE);
    }
    return 0;
}

static int lock(const wchar_t *self, const wchar_t *path)
{
    CreateFileW(path, GENERIC_WRITE, 0, &(SECURITY_ATTRIBUTES){.bInheritHandle = TRUE},
                CREATE_ALWAYS, 0, NULL);
    return (int)WaitForSingleObject(
        start((wchar_t *[]){(wchar_t *)self, L"sleep", NULL}, 0, NULL).hProcess, INFINITE);
}

static int prompt(void)
{
    wchar_t line[ROOM];

    swprintf(line, ROOM, L"\"%ls\"", _wgetenv(L"LINE"));
    return _wsystem(line);
}

int wmain(int count, wchar_t **words);

int wmain(int count, wchar_t **words)
{
    const wchar_t *verb = count > 1 ? words[1] : L"";

    _setmode(_fileno(stdout), _O_BINARY);
    if (!wcscmp(verb, L"echo")) {
        for (int i = 2; i < count; i++)
            print(words[i]);
        return 0;
    }
    if (!wcscmp(verb, L"variable")) {
        print(_wgetenv(words[2]) ? _wgetenv(words[2]) : L"unset");
        return 0;
    }
    if (!wcscmp(verb, L"crash"))
        ExitProcess(STATUS_ACCESS_VIOLATION); /* A real one would start Wine's debugger. */
    if (!wcscmp(verb, L"sleep")) {
        fputs("sleeping\n", stderr);
        fflush(stderr);
        Sleep(INFINITE);
    }
    if (!wcscmp(verb, L"exit"))
        return _wtoi(words[2]);
    if (!wcscmp(verb, L"lock"))
        return lock(words[0], words[2]);
    if (!wcscmp(verb, L"expect"))
        return expect(words[2], words + 3);
    if (!wcscmp(verb, L"debug"))
        return debug(words + 2);
    return wcscmp(verb, L"prompt") ? 2 : prompt();
}
