/* What the layer and the command line write about each shader: the log, the dump folder, and the
 * counts in the record of the run. */
#ifndef LOGGING_LOGGER_H
#define LOGGING_LOGGER_H

#include "logging/record.h"
#include "logging/specializations.h"
#include "mend/companion.h"
#include "mend/mend.h"

/* For one plan. Start with the first two members. Any number of threads may share it. */
struct logger {
    const struct plan *plan;
    bool offline; /* the caller reports mend_result.why and the diagnostics itself */

    /* A failure that would recur for each of a game's shaders is a warning only once. */
    atomic_bool dump_failed;
    atomic_bool polyfill_failed[PLAN_POLYFILL_LIMIT]; /* indexed like the plan's */

    atomic_bool record_started;
    _Atomic(struct record *) record;

    struct known_specializations specializations;
};

/* Makes this a run that `shadermend doctor --last` tells of. A second call does nothing. */
void logger_start_record(struct logger *logger);

/* For live mode: the same run under a new plan, which counts as a reload. The totals go on, also
 * with what `earlier` still counts, and the hits start anew. The run ends when the last of its
 * loggers is closed. If `earlier` has started no record, this does nothing. */
void logger_continue_record(struct logger *logger, const struct logger *earlier);

void logger_count_for_plan(struct logger *logger, enum record_plan_count count);

/* Once in the run for each pipeline or shader object that live mode cannot rebuild. */
void logger_count_fixed_pipeline(struct logger *logger);

/* Live mode meets a broken file again with each pipeline, plan and device, and warns only once of
 * each state that it is saved in. This is true the first time that the process asks about a hash of
 * that state, and always without live mode. */
bool logger_is_news(const struct logger *logger, uint64_t state);

void logger_close(struct logger *logger);

/* Says what the shaders go without if the companion is wanted and missing. */
void logger_check_companion(const struct logger *logger, const struct companion *companion);

/* One shader. Start with the first six members. */
struct logged_shader {
    struct logger *logger;
    const struct mend_input *input;
    struct arena *arena;
    const char *name;      /* NULL for "shader HASH" */
    bool is_repeated;      /* the run's totals have it already */
    const struct log *log; /* NULL for the plan's */

    /* For a shader that is mended several times: the totals that have it so far, as bits. */
    atomic_uint *totals;

    uint64_t hash; /* 0 until it is needed */
    bool dump_failed;
};

/* Before mend_shader(), so that the dump has the original even if the process then dies. It counts
 * the shader as seen. */
void log_input(struct logged_shader *shader);

/* After it. Where there is nothing to write, neither allocates or hashes, and only live mode locks.
 */
void log_result(struct logged_shader *shader, const struct mend_result *result);

#endif
