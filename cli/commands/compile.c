#include "cli/common/batch.h"
#include "cli/common/planning.h"
#include "cli/common/wgsl_files.h"

#include <math.h>
#include <stdlib.h>

struct compiler {
    struct planning planning;
    struct wgsl_pipeline pipeline;
};

/* As WGSL writes a literal, with or without its suffix. */
static bool read_number(const char *text, double *number)
{
    char *end;

    if (!strcmp(text, "true") || !strcmp(text, "false")) {
        *number = *text == 't';
        return true;
    }
    *number = strtod(text, &end);
    return end > text && isfinite(*number) && (!*end || (strchr("iufh", *end) && !end[1]));
}

/* On false it has reported wrong usage. */
static bool read_overrides(const struct invocation *call, struct wgsl_pipeline *pipeline)
{
    struct flag_values given = cli_flag_values(call, "override");
    struct wgsl_override_value *values = cli_allocate(call->arena, given.count, sizeof *values);

    for (size_t i = 0; i < given.count; i++) {
        const char *item = given.items[i], *equals = strchr(item, '=');

        if (!equals || equals == item || !read_number(equals + 1, &values[i].number)) {
            cli_usage_error(call,
                            "--override takes NAME=VALUE, with a finite number, true or "
                            "false as the value, not '%s'",
                            item);
            return false;
        }
        values[i].name = cli_format(call->arena, "%.*s", (int)(equals - item), item);
    }
    pipeline->values = values;
    pipeline->value_count = given.count;
    return true;
}

static bool compile_file(void *data, const char *path, struct arena *arena, struct code *code)
{
    struct compiler *compiler = data;
    struct mend_input input = {.pipeline = &compiler->pipeline};

    if (!wgsl_file_read(arena, path, &input.wgsl))
        return false;

    struct mend_result result = planning_mend(&compiler->planning, path, input, arena);
    wgsl_file_report(path, &result.diagnostics, result.why);
    if (!result.why)
        *code = result.code;
    return !result.incomplete;
}

static enum exit_status compile(struct invocation *call)
{
    struct compiler compiler = {.pipeline.entry_point = cli_flag(call, "entry")};

    if (!read_overrides(call, &compiler.pipeline))
        return EXIT_USAGE;

    enum exit_status status = planning_open(&compiler.planning, call, NULL)
                                  ? batch_convert(call, compile_file, &compiler)
                                  : EXIT_FAILED;
    return planning_close(&compiler.planning, status);
}

const struct command command_compile = {
    .name = "compile",
    .summary = "compile WGSL files to SPIR-V as the layer would",
    .operands = "IN... -o OUT",
    .details =
        "The target is Vulkan 1.1 with every optional feature. The result is mended like any\n"
        "module, but no driver's rules apply unless --as-driver names one.",
    .example = "compile blur.wgsl --entry main --override radius=4 -o blur.spv",
    .least_operands = 1,
    .most_operands = OPERANDS_UNLIMITED,
    .shared_flags = FLAGS_PLAN | FLAGS_DEBUGGING | FLAGS_LOG,
    .flags =
        {
            BATCH_OUTPUT_FLAG,
            {"entry", "NAME", "the one entry point to keep, instead of all"},
            {"override", "NAME=VALUE", "a value for the override with this name or id"},
        },
    .run = compile,
};
