#include "base/log.h"

#include "base/os.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LINE_SIZE = 2048 };

const char *const log_level_names[LOG_LEVEL_COUNT] = {"off", "error", "warn", "info", "debug"};

void log_write(const struct log *log, enum log_level level, const char *format, ...)
{
    char message[LINE_SIZE], line[LINE_SIZE];
    va_list arguments;

    if (!log_enabled(log, level))
        return;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (log->listener.take)
        log->listener.take(log->listener.context, level, false, message);
    if (log->listener.is_alone)
        return;

    size_t start = (size_t)snprintf(line, sizeof line, "shadermend: %s: ", log_level_names[level]);
    size_t length = start;
    for (const char *c = message; *c && length + sizeof "\\x00" < sizeof line;) {
        unsigned printable = text_printable_length(c, SIZE_MAX);

        if (!printable)
            length += (size_t)snprintf(line + length, sizeof line - length, "\\x%02x",
                                       (unsigned char)*c++);
        while (printable--)
            line[length++] = *c++;
    }
    line[length] = '\0';
    os_write_system_log(level, line + start);

    line[length++] = '\n';
    if (!log->path || os_append_lines(log->path, line, length))
        os_write_standard_error(line, length);
}

void log_diagnostics(const struct log *log, enum log_level level, const char *text)
{
    const struct log without_listener = {log->level, log->path};

    for (const char *line = text; *line && !log->listener.is_alone;) {
        size_t length = strcspn(line, "\n");

        log_write(&without_listener, level, "%.*s", (int)length, line);
        line += length + (line[length] == '\n');
    }
    if (log->listener.take)
        log->listener.take(log->listener.context, level, true, text);
}
