#include "base/log.h"

#include "base/os.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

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
    if (log->divert) {
        log->divert(log->divert_data, level, message);
        return;
    }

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
