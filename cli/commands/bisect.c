#include "cli/commands/bisect/bisect.h"

#include "base/names.h"

static const char *const verbs[] = {
    [BISECT_START] = "start",
    [BISECT_GOOD] = "good",
    [BISECT_BAD] = "bad",
    [BISECT_RESET] = "reset",
};

/* These flags reach a command that bisect runs, but not a game that the user launches. */
static bool has_flags_for_command(const struct invocation *call)
{
    const uint32_t harmless = 1u << SETTING_LOG | 1u << SETTING_LOG_FILE;

    return call->settings->given & ~harmless || cli_flag(call, "ask") || cli_flag(call, "repeat") ||
           cli_flag(call, "timeout");
}

static enum exit_status dispatch(struct bisect *bisect, int verb)
{
    struct settings settings = *bisect->call->settings;

    /* The layer reads a session's rule file before SHADERMEND_DATABASE, so a trial cannot skip the
     * rules of that variable. */
    if (verb >= 0)
        settings.values[SETTING_DATABASE] = settings.values[SETTING_PYROVEIL] = NULL;
    if (!database_load(&bisect->database, &settings))
        return cli_error("out of memory");
    if (verb >= 0)
        return bisect_session(bisect, verb);
    if (database_find(&bisect->database, BISECT_STATE_ID))
        return cli_error("another bisection is under way; 'shadermend bisect reset' ends it");
    return bisect_command(bisect);
}

static enum exit_status run_bisect(struct invocation *call)
{
    struct bisect bisect = {call, call->arena};
    int verb = call->operands_before_dashes ? names_find(NAMES(verbs), call->operands[0]) : -1;

    if (verb >= 0 && (call->operand_count > 1 || has_flags_for_command(call)))
        return cli_usage_error(call,
                               "'bisect %s' takes no flags or operands: settings go into the "
                               "program's own variables",
                               verbs[verb]);
    if (verb < 0 && call->operands_before_dashes)
        return cli_usage_error(call, "'%s' is not start, good, bad or reset; a command follows --",
                               call->operands[0]);

    enum exit_status status = dispatch(&bisect, verb);
    database_free(&bisect.database);
    return status;
}

const struct command command_bisect = {
    .name = "bisect",
    .summary = "find the passes and shaders that make a program succeed, and print them as a rule",
    .operands = "-- COMMAND... | start | good | bad | reset",
    .details =
        "A command succeeds if it exits with 0. Where one of our own rules or passes breaks\n"
        "it, the rule that is printed leaves that one out.\n"
        "For a game that Steam launches: `start`, then `good` or `bad` after each launch.\n"
        "`reset` ends it early.",
    .example = "bisect --timeout 60 -- ./render-test > fix.json",
    .least_operands = 1,
    .most_operands = OPERANDS_UNLIMITED,
    .takes_command = true,
    .shared_flags = FLAGS_PLAN | FLAGS_LOG,
    .flags =
        {
            {"timeout", "SECONDS", "end a run that takes longer, and count it as failed"},
            {"repeat", "COUNT", "count a trial as good only after this many good runs"},
            {"ask", NULL, "ask after each run, whatever its exit status"},
        },
    .run = run_bisect,
};
