#include "cli/commands/bisect/bisect.h"

#include "base/names.h"
#include "base/parse.h"
#include "cli/common/flatpak.h"

static const char *const verbs[] = {
    [BISECT_START] = "start", [BISECT_GOOD] = "good", [BISECT_BAD] = "bad",
    [BISECT_SKIP] = "skip",   [BISECT_UNDO] = "undo", [BISECT_STATUS] = "status",
    [BISECT_RESET] = "reset",
};

/* These flags reach a command that bisect runs, but not a game that the user launches. */
static bool has_flags_for_command(const struct invocation *call)
{
    const uint32_t harmless = 1u << SETTING_LOG | 1u << SETTING_LOG_FILE;

    return call->settings->given & ~harmless || cli_flag(call, "ask") || cli_flag(call, "repeat") ||
           cli_flag(call, "timeout");
}

static enum exit_status run_verb(struct bisect *bisect)
{
    const struct invocation *call = bisect->call;
    /* `bisect --which` alone is a released spelling of `bisect start --which`. */
    int verb = call->operand_count ? names_find(NAMES(verbs), call->operands[0]) : BISECT_START;
    uint32_t number = 0;

    if (verb < 0)
        return cli_usage_error(call,
                               "'%s' is not start, good, bad, skip, undo, status or reset; a "
                               "command follows --",
                               call->operands[0]);
    if (verb == BISECT_UNDO && call->operand_count == 2 &&
        !(parse_number(call->operands[1], &number) && number))
        return cli_usage_error(call, "'bisect undo' takes the number of a run, not '%s'",
                               call->operands[1]);
    if (call->operand_count > 1u + (verb == BISECT_UNDO) || has_flags_for_command(call))
        return cli_usage_error(call,
                               "'bisect %s' takes no such flags or operands: settings go into the "
                               "program's own variables",
                               verbs[verb]);
    return bisect_session(bisect, verb, number);
}

static enum exit_status run_bisect(struct invocation *call)
{
    struct bisect bisect = {call, call->arena, .which = cli_flag(call, "which")};

    if (!flatpak_flag(call, &bisect.flatpak))
        return EXIT_USAGE;
    const char *folder = bisect.flatpak ? flatpak_folder(call->arena, bisect.flatpak) : NULL;
    if (folder && os_path_kind(folder) != OS_PATH_FOLDER)
        return cli_error("no Flatpak application has made the folder %s; start it once, and see "
                         "'flatpak list --app' for its id",
                         folder);

    if (!call->operand_count && !bisect.which)
        return cli_usage_error(call, "bisect needs %s", call->command->operands);

    bool has_command = call->operand_count && !call->operands_before_dashes;
    enum exit_status status = has_command ? bisect_command(&bisect) : run_verb(&bisect);
    database_free(&bisect.database);
    return status;
}

const struct command command_bisect = {
    .name = "bisect",
    .summary = "find a cure by trial, running the program itself, and print it as a rule",
    .operands = "-- COMMAND... | start | good | bad | skip | undo [RUN] | status | reset",
    .details =
        "With a COMMAND, it runs that under different passes until it exits with 0. If a rule or\n"
        "a pass is what breaks it, the rule that is printed leaves that one out.\n"
        "For a game: 'start', then 'good' if the glitch is gone and 'bad' if it is there. With\n"
        "SHADERMEND_LIVE=1 each answer takes effect at once; otherwise relaunch after each.\n"
        "'skip' is for a step that you cannot judge, 'undo' takes an answer back, 'status' lists\n"
        "the answers, and 'reset' ends the search early.\n"
        "With --which, before a COMMAND or after 'start', good means that the glitch is painted\n"
        "magenta or gone.",
    .example = "bisect --timeout 60 -- ./render-test > fix.json",
    .most_operands = OPERANDS_UNLIMITED,
    .takes_command = true,
    .has_verbs = true,
    .shared_flags = FLAGS_PLAN | FLAGS_LOG,
    .flags =
        {
            {"which", NULL, "find the shader that draws a glitch, in place of a cure"},
            {"timeout", "SECONDS", "end a run that takes longer, and count it as failed"},
            {"repeat", "COUNT", "count a trial as good only after this many good runs"},
            {"ask", NULL, "ask after each run, whatever its exit status"},
            {"flatpak", "ID", "use the folders of this Flatpak application"},
        },
    .run = run_bisect,
};
