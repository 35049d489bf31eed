/* From the flags to a plan, for the commands that mend files. */
#ifndef CLI_COMMON_PLANNING_H
#define CLI_COMMON_PLANNING_H

#include "cli/frame/command.h"
#include "config/plan/plan.h"
#include "logging/logger.h"

struct planning {
    struct database database;
    struct plan *plan;
    struct companion companion;
    struct logger logger;
};

/* `device` may be NULL. On false an error has been reported. Call planning_close() either way. */
bool planning_open(struct planning *planning, const struct invocation *call,
                   const struct device *device);

/* Makes the plan anew, for a device and a program. On false an error has been reported. */
bool planning_aim(struct planning *planning, const struct settings *settings,
                  const struct device *device, const struct program *program);

/* Returns the status of the work, or a failure if that was done without a rule file or a folder of
 * replacements that the user has named. */
enum exit_status planning_close(struct planning *planning, enum exit_status status);

/* mend_shader(), with the log and the dump. The caller reports `why` and the diagnostics. */
struct mend_result planning_mend(struct planning *planning, const char *path,
                                 struct mend_input input, struct arena *arena);

/* Reads a SPIR-V file and mends it, into `arena`. On false the cause has been reported; `mended` is
 * set all the same if only a part of the plan failed. */
bool planning_mend_file(struct planning *planning, const char *path, struct arena *arena,
                        struct code *original, struct code *mended);

/* The index in the registry of "name" or "name=value", or -1. */
int cli_find_pass(const char *item);

/* The companions, each NULL in a build without it. */
const struct spirv_tools *cli_spirv_tools(void);
const struct glsl_tools *cli_glsl_tools(void);

/* On false an error has been reported. */
bool cli_read_code(struct arena *arena, const char *path, struct code *code);

#endif
