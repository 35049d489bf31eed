/* reloading_run RELOADS: leaves the record of a run in live mode, as the layer would. Under each
 * plan one shader is seen, and one more after the next plan has taken over. */
#include "logging/logger.h"

#include <stdlib.h>

static struct logger *new_logger(const struct database *database, const struct settings *settings)
{
    struct logger *logger = calloc(1, sizeof *logger);

    if (!logger || !(logger->plan = plan_make(database, settings, NULL, NULL)))
        abort();
    return logger;
}

static void free_logger(struct logger *logger)
{
    logger_close(logger);
    plan_free((struct plan *)logger->plan);
    free(logger);
}

int main(int count, char **arguments)
{
    struct database database = {0};
    struct settings settings;

    settings_from_environment(&settings);
    struct logger *logger = new_logger(&database, &settings);
    logger_start_record(logger);
    logger_count_fixed_pipeline(logger);
    for (long i = count > 1 ? strtol(arguments[1], NULL, 10) : 0; i > 0; i--) {
        struct logger *next = new_logger(&database, &settings);

        log_input(&(struct logged_shader){logger});
        logger_continue_record(next, logger);
        log_input(&(struct logged_shader){logger});
        logger_count_for_plan(logger, RECORD_STALE_COMMAND_BUFFERS);
        logger_count_for_plan(next, RECORD_STALE_COMMAND_BUFFERS);
        logger_count_for_plan(next, RECORD_STALE_COMMAND_BUFFERS);
        free_logger(logger);
        logger = next;
    }
    free_logger(logger);
    settings_free(&settings);
    return 0;
}
