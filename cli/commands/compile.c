#include "cli/common/batch.h"
#include "cli/common/files.h"
#include "cli/common/findings.h"
#include "cli/common/override_flag.h"
#include "cli/common/planning.h"
#include "cli/common/wgsl_files.h"

struct compiler {
    struct planning planning;
    struct shadermend_compile_options options;
};

static const struct shadermend_result *compile_file(void *data, const char *path,
                                                    struct arena *arena)
{
    struct compiler *compiler = data;
    struct shadermend_context context = planning_context(&compiler->planning);
    struct wgsl_source source;

    findings_set_file(cli_input_name(path));
    if (!wgsl_file_read(arena, path, &source))
        return NULL;

    struct shadermend_text text = {source.path, source.text, source.size};
    const struct shadermend_result *result = shadermend_compile(&context, text, &compiler->options);
    const struct mend_result *mended = library_result_mended(result);
    wgsl_file_report(source.path, &mended->diagnostics, mended->why);
    return result;
}

static enum exit_status compile(struct invocation *call)
{
    struct compiler compiler = {
        .options =
            {
                .size = sizeof compiler.options,
                .entry_point = cli_flag(call, "entry"),
                .debug_info = cli_flag(call, "debug-info"),
            },
    };
    const char *stated = cli_flag(call, "target");
    struct library_target target;
    struct output_format format;
    struct failure why;

    if (!override_flag_read(call, &compiler.options) || !output_format_read(call, &format))
        return EXIT_USAGE;
    if (stated && !library_target_read(&target, stated, &why))
        return cli_usage_error(call, "--target: %s", why.message);

    findings_open(call);
    enum exit_status status =
        planning_open_for_target(&compiler.planning, call, stated ? &target : NULL)
            ? batch_convert(call, format, compile_file, &compiler)
            : EXIT_FAILED;
    findings_set_file(NULL);
    status = planning_close(&compiler.planning, status);

    const char *out = cli_flag(call, "output");
    findings_close(out && cli_is_standard_stream(out) ? stderr : stdout);
    return status;
}

const struct command command_compile = {
    .name = "compile",
    .summary = "compile WGSL files to SPIR-V as the layer would",
    .operands = "IN... -o OUT",
    .details =
        "Without --target, it is for Vulkan 1.1 with every optional feature. The result is mended\n"
        "like any module, but no driver's rules apply unless --as-driver names one. An IN or OUT\n"
        "of - is standard input or output.",
    .example = "compile blur.wgsl --entry main --override radius=4 -o blur.spv",
    .least_operands = 1,
    .most_operands = OPERANDS_UNLIMITED,
    .shared_flags = FLAGS_PLAN | FLAGS_DEBUGGING | FLAGS_LOG,
    .flags =
        {
            BATCH_OUTPUT_FLAG,
            {"entry", "NAME", "the one entry point to keep, instead of all"},
            OVERRIDE_FLAG,
            KEEP_OVERRIDES_FLAG,
            {"target", "TARGET", "the Vulkan version and features: vulkan1.2,shaderFloat16"},
            {"debug-info", NULL, "add names, the source and lines, for debuggers", 'g'},
            {"format", "FORMAT", "spv, spvasm, or h for a C header; by default as OUT ends",
             .alias = "as"},
            {"variable", "NAME", "the array in a C header, instead of STEM_spv"},
            FINDINGS_JSON_FLAG,
        },
    .run = compile,
};
