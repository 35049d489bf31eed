/* From the flags to a plan, for the commands that mend files. */
#ifndef CLI_COMMON_PLANNING_H
#define CLI_COMMON_PLANNING_H

#include "cli/frame/command.h"
#include "library/context.h"
#include "library/target.h"

struct planning {
    struct database database;
    struct plan *plan;
    struct companion companion;
    struct logger logger;
    const struct library_target *target; /* or NULL */
};

/* `device` may be NULL. On false an error has been reported. Call planning_close() either way. */
bool planning_open(struct planning *planning, const struct invocation *call,
                   const struct device *device);

/* The same with no device. `target` may be NULL, and must outlive the planning. */
bool planning_open_for_target(struct planning *planning, const struct invocation *call,
                              const struct library_target *target);

/* Makes the plan anew, for a device and a program. On false an error has been reported. */
bool planning_aim(struct planning *planning, const struct settings *settings,
                  const struct device *device, const struct program *program);

/* Returns the status of the work, or a failure if that was done without a rule file or a folder of
 * replacements that the user has named. */
enum exit_status planning_close(struct planning *planning, enum exit_status status);

/* For the library's calls, while the plan lasts. */
struct shadermend_context planning_context(struct planning *planning);

/* library_mend() in that context. */
struct mend_result planning_mend(struct planning *planning, const char *path,
                                 struct mend_input input, struct arena *arena);

/* Reads a SPIR-V file into `arena`, mends it, and reports what goes wrong. The caller frees the
 * result, which is NULL if the file cannot be read. */
const struct shadermend_result *planning_mend_file(struct planning *planning, const char *path,
                                                   struct arena *arena, struct code *original);

/* The index in the registry of "name" or "name=value", or -1. */
int cli_find_pass(const char *item);

/* The companions, each NULL in a build without it. */
const struct spirv_tools *cli_spirv_tools(void);
const struct glsl_tools *cli_glsl_tools(void);

#endif
