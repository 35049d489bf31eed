#include "cli/commands/reflect/json.h"
#include "cli/common/override_flag.h"
#include "cli/common/wgsl_files.h"
#include "library/result.h"

#include <stdio.h>

static enum exit_status reflect_file(const struct invocation *call,
                                     const struct shadermend_context *context,
                                     const struct shadermend_compile_options *options)
{
    struct wgsl_source source;

    if (!wgsl_file_read(call->arena, call->operands[0], &source))
        return EXIT_FAILED;

    struct shadermend_text text = {source.path, source.text, source.size};
    const struct shadermend_result *result = shadermend_reflect(context, text, options);
    const struct mend_result *mended = library_result_mended(result);
    enum exit_status status = result->succeeded ? EXIT_DONE : EXIT_FAILED;

    wgsl_file_report(source.path, &mended->diagnostics, mended->why);
    if (result->succeeded)
        fputs(reflection_json(call->arena, result->reflection), stdout);
    shadermend_result_free(result);
    return status;
}

static enum exit_status reflect(struct invocation *call)
{
    struct shadermend_context_options stated = {sizeof stated, cli_flag(call, "target")};
    struct shadermend_compile_options options = {sizeof options, cli_flag(call, "entry")};
    struct shadermend_context *context;

    if (!override_flag_read(call, &options))
        return EXIT_USAGE;

    const struct shadermend_result *made = shadermend_context_create(&stated, &context);
    enum exit_status status = context ? reflect_file(call, context, &options)
                                      : cli_usage_error(call, "%s", made->diagnostics->message);
    shadermend_result_free(made);
    shadermend_context_free(context);
    return status;
}

const struct command command_reflect = {
    .name = "reflect",
    .summary = "print a WGSL file's entry points, bindings and layouts as JSON",
    .operands = "IN",
    .details = "It describes what 'compile' makes with the same flags, but no override needs a\n"
               "value. An IN of - is standard input.",
    .example = "reflect blur.wgsl --entry main",
    .least_operands = 1,
    .most_operands = 1,
    .flags =
        {
            {"entry", "NAME", "the one entry point to describe, instead of all"},
            OVERRIDE_FLAG,
            KEEP_OVERRIDES_FLAG,
            {"target", "TARGET", "the Vulkan version and features: vulkan1.2,shaderFloat16"},
        },
    .run = reflect,
};
