/* A Windows program gets one line, and splits it itself. Microsoft's "Parsing C command-line
 * arguments" has the rules that nearly all follow. */
#include "base/os/windows/system.h"
#include "base/text.h"

#include <string.h>

/* Backslashes are plain, except before a quotation mark. */
static void append_quoted(struct text *line, const char *argument)
{
    text_append(line, "\"", 1);
    for (const char *c = argument;; c++) {
        size_t backslashes = strspn(c, "\\");

        text_append(line, c, backslashes);
        if (c[backslashes] == '"' || !c[backslashes])
            text_append(line, c, backslashes);
        c += backslashes;
        if (!*c)
            break;
        text_format(line, *c == '"' ? "\\%c" : "%c", *c);
    }
    text_append(line, "\"", 1);
}

/* cmd.exe reads a batch file's line. Quotation marks tame all its special characters but these. */
static bool is_safe_for_batch_file(const char *argument)
{
    return !strpbrk(argument, "\"%\r\n");
}

/* Windows drops the spaces and dots at a name's end. */
static bool is_batch_file(const char *program)
{
    size_t length = strlen(program);

    while (length && strchr(". ", program[length - 1]))
        length--;
    return length >= 4 && (!_strnicmp(program + length - 4, ".bat", 4) ||
                           !_strnicmp(program + length - 4, ".cmd", 4));
}

os_error windows_command_line(struct arena *arena, const char *const *arguments, wchar_t **line)
{
    bool is_batch = is_batch_file(arguments[0]);
    const char *special = is_batch ? " \t&|<>^()=,;!" : " \t\n\v\"";
    struct text text = {.arena = arena};

    for (const char *const *each = arguments; *each; each++) {
        if ((is_batch && !is_safe_for_batch_file(*each)) || strchr(arguments[0], '"'))
            return windows_error(ERROR_BAD_ARGUMENTS);
        if (each > arguments)
            text_append(&text, " ", 1);
        if (**each && !strpbrk(*each, special))
            text_format(&text, "%s", *each);
        else if (is_batch || each == arguments)
            text_format(&text, "\"%s\"", *each);
        else
            append_quoted(&text, *each);

        /* To cmd.exe a slash starts a switch. */
        for (size_t i = 0; each == arguments && !text.failed && i < text.length; i++)
            text.bytes[i] = text.bytes[i] == '/' ? '\\' : text.bytes[i];
    }
    *line = text.failed ? NULL : windows_wide(arena, text.bytes);
    return *line ? 0 : OS_NO_MEMORY;
}
