/* The log. Each message is one line, appended with one write, so threads and processes can share a
 * file. Logging allocates nothing and holds nothing open. On Android every message
 * also goes to logcat. */
#ifndef BASE_LOG_H
#define BASE_LOG_H

#include "base/macros.h"

#include <stdbool.h>

enum log_level { LOG_OFF, LOG_ERROR, LOG_WARN, LOG_INFO, LOG_DEBUG, LOG_LEVEL_COUNT };

/* As SHADERMEND_LOG spells them. */
extern const char *const log_level_names[LOG_LEVEL_COUNT];

/* Gets each message as it is. It may be called under any lock, so it must only take note. */
struct log_listener {
    void (*take)(void *context, enum log_level level, bool is_diagnostic, const char *message);
    void *context;
    bool is_alone; /* nothing is written */
};

struct log {
    enum log_level level;
    const char *path; /* NULL for standard error, which also takes what the file refuses */
    struct log_listener listener;
};

static inline bool log_enabled(const struct log *log, enum log_level level)
{
    return level <= log->level;
}

/* Control characters are written as \xNN, so a name from the application cannot forge a line or
 * steer the terminal. A message of more than about 2,000 bytes is cut. */
void log_write(const struct log *log, enum log_level level, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* What the compiler says of the application's own WGSL. The log gets it line by line. The listener
 * gets it whole and at any level of the log, since it is the application's result. */
void log_diagnostics(const struct log *log, enum log_level level, const char *text);

#endif
