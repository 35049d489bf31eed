#include "base/os.h"
#include "cli/common/enabled_programs.h"
#include "cli/common/layer_files.h"

#include <stdio.h>
#include <string.h>

/* The loader would see its interpreter. */
static bool is_script(struct arena *arena, const char *program)
{
    enum { LARGEST_SCRIPT = 1 << 20 };
    struct os_file file;

    return text_ends_with(program, ".bat") || text_ends_with(program, ".cmd") ||
           (!os_read_regular_file(arena, program, LARGEST_SCRIPT, &file) &&
            text_after(file.bytes, "#!"));
}

static enum exit_status enable(struct invocation *call)
{
    struct arena *arena = call->arena;
    const char *program = call->operands[0];
    struct installation place;
    enum exit_status status = installation_locate(call, &place);

    if (status != EXIT_DONE)
        return status;
    if (os_path_kind(program) != OS_PATH_FILE || is_script(arena, program))
        return cli_error("%s is %s; give the path of the program that draws", program,
                         os_path_kind(program) == OS_PATH_FILE ? "a script" : "not a file");
    if (!OS_WINDOWS && text_ends_with(program, ".exe"))
        return cli_error("under Wine the loader cannot tell %s from other programs; start it with "
                         "SHADERMEND=1",
                         program);

    struct strings programs;
    const char *fault = enabled_programs_read(&place, &programs);
    if (fault)
        return cli_error("%s", fault);

    struct strings spellings = enabled_programs_spellings(arena, program);
    const char *path = spellings.items[0];
    if (text_valid_length(path, strlen(path)) < strlen(path))
        return cli_error(
            "the loader's list cannot hold %s, which is not UTF-8; start it with SHADERMEND=1",
            path);
    for (size_t i = 0; i < spellings.count; i++)
        strings_add_once(arena, &programs, spellings.items[i]);
    if (!enabled_programs_write(&place, programs))
        return EXIT_FAILED;

    printf("The layer is on for %s\n", cli_printable(arena, path));
    if (!layer_is_installed(arena))
        log_write(&call->settings->log, LOG_WARN,
                  "the loader does not find the layer yet; type: shadermend install%s",
                  place.is_for_all_users || os_is_elevated() ? " --all-users" : "");
    return EXIT_DONE;
}

const struct command command_enable = {
    .name = "enable",
    .summary = "switch the installed layer on for one program, however it is started",
    .operands = "PROGRAM",
    .details = "PROGRAM is the file that draws, and not its launcher. 'shadermend doctor' lists\n"
               "the programs that are enabled.",
    .example = "enable games/skyfall/skyfall",
    .least_operands = 1,
    .most_operands = 1,
    .flags = {{"all-users", NULL, "for every user, and for a program run as administrator"}},
    .run = enable,
};
