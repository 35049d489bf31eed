/* The parts of log_input() and log_result(). Other folders include logging/logger.h. */
#ifndef LOGGING_WRITERS_H
#define LOGGING_WRITERS_H

#include "logging/logger.h"

uint64_t logged_hash(struct logged_shader *shader);

/* A line in the log, after the shader's name. */
void log_about(struct logged_shader *shader, enum log_level level, const char *format, ...)
    PRINTF_LIKE(3, 4);

void write_messages(struct logged_shader *shader, const struct mend_result *result);

/* Only for a plan with a dump folder. */
void dump_check(struct logged_shader *shader, os_error error); /* reports a failure to write */
void dump_original(struct logged_shader *shader);
void dump_result(struct logged_shader *shader, const struct mend_result *result);

#endif
