#include "base/os.h"
#include "cli/common/layer_files.h"
#include "cli/frame/command.h"

static enum exit_status run(struct invocation *call)
{
    if (!layer_enable(call->arena))
        return EXIT_FAILED;
    if (settings_layer_is_disabled())
        log_write(&call->settings->log, LOG_WARN,
                  "SHADERMEND_DISABLE is set, so the layer stays off");
    os_error error = os_become(call->operands);
    return cli_error("cannot run '%s': %s", call->operands[0], os_error_text(error));
}

const struct command command_run = {
    .name = "run",
    .summary = "run a program under the layer, installed or not",
    .operands = "-- COMMAND...",
    .details =
        "The built-in rules and yours apply, and flags add to them or leave some out. It uses the\n"
        "layer that came with this program, even if another is installed. The exit status is the\n"
        "command's own.",
    .example = "run --passes safe --log info -- vkcube",
    .least_operands = 1,
    .most_operands = OPERANDS_UNLIMITED,
    .takes_command = true,
    .shared_flags = FLAGS_PLAN | FLAGS_DEBUGGING | FLAGS_RUNNING | FLAGS_LOG,
    .run = run,
};
