#include "cli/common/batch.h"
#include "cli/common/planning.h"

static const struct shadermend_result *rewrite_file(void *planning, const char *path,
                                                    struct arena *arena)
{
    struct code original;
    return planning_mend_file(planning, path, arena, &original);
}

static enum exit_status rewrite(struct invocation *call)
{
    struct planning planning;
    enum exit_status status =
        planning_open(&planning, call, NULL)
            ? batch_convert(call, (struct output_format){0}, rewrite_file, &planning)
            : EXIT_FAILED;

    return planning_close(&planning, status);
}

const struct command command_rewrite = {
    .name = "rewrite",
    .summary = "mend SPIR-V files as the layer would",
    .operands = "IN... -o OUT",
    .details = "No driver's rules apply unless --as-driver names one. With no pass, a module is\n"
               "still read and written, which tells whether it is well formed.",
    .example = "rewrite --as-driver driver=mesa_radv,version=25.2.8 shader.spv -o mended.spv",
    .least_operands = 1,
    .most_operands = OPERANDS_UNLIMITED,
    .shared_flags = FLAGS_PLAN | FLAGS_DEBUGGING | FLAGS_LOG,
    .flags = {BATCH_OUTPUT_FLAG},
    .run = rewrite,
};
