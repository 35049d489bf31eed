#include "cli/common/assembly.h"
#include "cli/common/planning.h"

#include <stdio.h>

static enum exit_status print_diff(const char *path, struct code original,
                                   const struct shadermend_result *result, struct arena *arena)
{
    struct code mended = {result->words, result->size};
    const char *why;

    const char *diff =
        assembly_diff(arena, path, original, cli_format(arena, "%s (mended)", path), mended, &why);
    if (!diff)
        return cli_error("%s: %s", path, why);
    fputs(diff, stdout);
    if (!*diff && result->succeeded)
        fputs("The plan changes nothing in this module.\n", stderr);
    return result->succeeded ? EXIT_DONE : EXIT_FAILED;
}

static enum exit_status diff_file(struct planning *planning, const char *path, struct arena *arena)
{
    struct code original;
    const struct shadermend_result *result = planning_mend_file(planning, path, arena, &original);
    enum exit_status status =
        result && result->words ? print_diff(path, original, result, arena) : EXIT_FAILED;

    shadermend_result_free(result);
    return status;
}

static enum exit_status diff(struct invocation *call)
{
    struct planning planning;
    enum exit_status status = planning_open(&planning, call, NULL)
                                  ? diff_file(&planning, call->operands[0], call->arena)
                                  : EXIT_FAILED;

    return planning_close(&planning, status);
}

const struct command command_diff = {
    .name = "diff",
    .summary = "show what rewrite would change in a module, as assembly",
    .operands = "IN",
    .details = "No driver's rules apply unless --as-driver names one.",
    .example = "diff --passes float-negate-bits shader.spv",
    .least_operands = 1,
    .most_operands = 1,
    .shared_flags = FLAGS_PLAN | FLAGS_DEBUGGING | FLAGS_LOG,
    .run = diff,
};
