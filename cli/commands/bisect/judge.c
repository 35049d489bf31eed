/* Bisecting a command. The trial's rule lies in a temporary folder, and only the command's own
 * variables name it, so nothing is left active however this process ends. */
#include "base/names.h"
#include "base/os.h"
#include "cli/commands/bisect/bisect.h"
#include "cli/common/files.h"
#include "cli/common/flatpak.h"
#include "cli/common/layer_files.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_REPEATS = 10000, MOST_SECONDS = 1000000 };

struct judge {
    struct os_command command;
    const char *rule_path;
    unsigned repeats;
    bool asks;
    bool wants_undo; /* the person has stopped the search for that */
};

static const char *ending_phrase(struct arena *arena, const struct os_ending *ending)
{
    if (ending->kind == OS_EXITED)
        return cli_format(arena, "exit status %d", ending->code);
    return ending->kind == OS_SIGNALLED ? os_signal_text(ending->code) : "timed out";
}

/* By --timeout, or by timeout(1) around the program. */
static bool has_timed_out(const struct os_ending *ending)
{
    return ending->kind == OS_TIMED_OUT || (ending->kind == OS_EXITED && ending->code == 124);
}

/* `*again` is set where the person wants another look. Only a run that `counts` is good or bad. */
static enum answer ask_person(const struct bisect *bisect, const struct run *run, bool counts,
                              bool *again)
{
    static const struct reply {
        const char *word;
        enum answer answer;
        bool again, undoes;
    } replies[] = {
        {"good", ANSWER_GOOD},
        {"g", ANSWER_GOOD},
        {"yes", ANSWER_GOOD},
        {"y", ANSWER_GOOD},
        {"bad", ANSWER_BAD},
        {"b", ANSWER_BAD},
        {"no", ANSWER_BAD},
        {"n", ANSWER_BAD},
        {"skip", ANSWER_SKIP},
        {"s", ANSWER_SKIP},
        {"undo", .undoes = true},
        {"u", .undoes = true},
        {"again", .again = true},
        {"a", .again = true},
        {"quit"},
        {"q"},
    };
    struct judge *judge = bisect->judge_data;
    char line[256], word[16];

    bisect_say(bisect, "%s", run_question(run));
    for (;;) {
        fputs("bisect: did it work? good, bad, skip, undo, again or quit: ", stderr);
        if (!fgets(line, sizeof line, stdin) || os_interrupted()) {
            fputs("\n", stderr);
            return ANSWER_NONE;
        }
        int index =
            sscanf(line, "%15s", word) == 1 ? names_find(NAMES_OF(replies, word), word) : -1;
        const struct reply *reply = index < 0 ? NULL : &replies[index];

        if (!reply) {
            bisect_say(bisect, "that is none of the six answers");
        } else if ((reply->answer == ANSWER_GOOD || reply->answer == ANSWER_BAD) && !counts) {
            bisect_say(bisect, "no shader reached the layer in this run, so answer again or quit, "
                               "or skip it");
        } else if (reply->undoes && run->number == 1) {
            bisect_say(bisect, "there is no answer to take back");
        } else {
            *again = reply->again;
            judge->wants_undo = reply->undoes;
            return reply->answer;
        }
    }
}

/* A run in which no shader reached the layer says nothing about the trial: the program did not
 * start, found no device or ran without the layer. There are two exceptions. The search itself
 * explains an empty first run, and a program may turn down a device that has lost or regained a
 * feature. */
static bool run_counts(const struct bisect *bisect, const struct trial *trial,
                       size_t shaders_before)
{
    size_t shaders = indexes_count_fresh(bisect, NULL);

    return shaders > shaders_before || (!shaders && !trial->names.count) ||
           trial_changes_device(trial, &bisect->database);
}

static enum answer run_once(struct bisect *bisect, const struct judge *judge, const struct run *run)
{
    enum answer answer = ANSWER_NONE;

    for (bool again = true; again;) {
        size_t shaders_before = indexes_count_fresh(bisect, NULL);
        struct os_ending ending;
        os_error error = os_run(bisect->arena, &judge->command, &ending);

        if (error) {
            cli_error("cannot run '%s': %s", judge->command.arguments[0], os_error_text(error));
            return ANSWER_NONE;
        }
        bisect->has_hung |= !run->trial->names.count && has_timed_out(&ending);
        bool counts = run_counts(bisect, run->trial, shaders_before);
        if (!counts && !judge->asks && !os_interrupted()) {
            cli_error("run %u ended (%s) before any shader reached the layer, though earlier runs "
                      "got that far; it is neither good nor bad",
                      run->number, ending_phrase(bisect->arena, &ending));
            return ANSWER_NONE;
        }
        again = false;
        if (os_interrupted())
            answer = ANSWER_NONE;
        else if (judge->asks)
            answer = ask_person(bisect, run, counts, &again);
        else
            answer = ending.kind == OS_EXITED && !ending.code ? ANSWER_GOOD : ANSWER_BAD;

        if (answer != ANSWER_NONE)
            bisect_say(bisect, "run %u is %s (%s)", run->number,
                       answer == ANSWER_SKIP ? "skipped" : answer_names[answer],
                       ending_phrase(bisect->arena, &ending));
        else if (!again && !judge->wants_undo)
            cli_error("bisect was stopped; nothing of it is left active");
    }
    return answer;
}

static enum answer judge_trial(struct bisect *bisect, const struct run *run)
{
    const struct judge *judge = bisect->judge_data;
    const char *file = trial_file(bisect->arena, run->trial, BISECT_TRIAL_ID, NULL);
    enum answer answer = ANSWER_GOOD;

    if (!cli_write_text(judge->rule_path, file))
        return ANSWER_NONE;
    bisect_say(bisect, "run %u: %s", run->number, trial_phrase(bisect->arena, run->trial));

    /* An intermittent fault is shown by one bad run, so only good runs are repeated. */
    for (unsigned i = 0; i < judge->repeats && answer == ANSWER_GOOD; i++)
        answer = run_once(bisect, judge, run);
    return indexes_keep(bisect, NULL, run) ? answer : ANSWER_NONE;
}

static void append_to_setting(struct arena *arena, enum setting_id id, const char *item)
{
    const struct setting *setting = &setting_table[id];
    const char *list = os_variable(setting->variable);

    os_set_variable(setting->variable,
                    list ? cli_format(arena, "%s%c%s", list, setting->separator, item) : item);
}

static bool read_timeout(const struct invocation *call, unsigned *milliseconds)
{
    const char *text = cli_flag(call, "timeout");
    char *end;
    double seconds = text ? strtod(text, &end) : 0;

    if (text && (*end || !(seconds >= 0.001 && seconds <= MOST_SECONDS))) {
        cli_usage_error(call, "--timeout takes a number of seconds from 0.001 to %d, not '%s'",
                        MOST_SECONDS, text);
        return false;
    }
    *milliseconds = (unsigned)(seconds * 1000);
    return true;
}

/* A Flatpak application has a /tmp of its own. */
static os_error make_folder(struct bisect *bisect)
{
    if (!bisect->flatpak)
        return os_make_temporary_folder(bisect->arena, &bisect->folder);
    bisect->folder = cli_path(bisect->arena, flatpak_folder(bisect->arena, bisect->flatpak),
                              "shadermend-bisect");
    cli_remove_folder(bisect->arena, bisect->folder);
    return os_make_folder(bisect->folder);
}

enum exit_status bisect_command(struct bisect *bisect)
{
    const struct invocation *call = bisect->call;
    struct judge judge = {
        .command = {call->operands, .output = OS_STREAM_TO_ERROR},
        .repeats = 1,
        .asks = cli_flag(call, "ask"),
    };

    if (!cli_number_flag(call, "repeat", 1, MOST_REPEATS, &judge.repeats) ||
        !read_timeout(call, &judge.command.timeout_milliseconds))
        return EXIT_USAGE;
    if (settings_layer_is_disabled())
        return cli_error("SHADERMEND_DISABLE is set, so the layer would stay off");
    if (!layer_enable(bisect->arena))
        return EXIT_FAILED;

    judge.command.environment = folders_enter(bisect);
    if (!database_load(&bisect->database, call->settings))
        return cli_error("out of memory");
    if (database_find(&bisect->database, BISECT_STATE_ID))
        return cli_error("another bisection is under way; 'shadermend bisect reset' ends it");

    os_catch_interrupts();
    os_error error = make_folder(bisect);
    if (error)
        return cli_error("cannot make a temporary folder: %s", os_error_text(error));

    judge.rule_path = cli_path(bisect->arena, bisect->folder, "trial.json");
    append_to_setting(bisect->arena, SETTING_DATABASE, judge.rule_path);
    if (call->settings->values[SETTING_ONLY])
        append_to_setting(bisect->arena, SETTING_ONLY, BISECT_TRIAL_ID);
    os_set_variable(setting_table[SETTING_DUMP].variable, bisect->folder);

    bisect->judge = judge_trial;
    bisect->judge_data = &judge;
    for (bisect_search(bisect); judge.wants_undo; bisect_search(bisect)) {
        judge.wants_undo = false;
        runs_take_back(bisect, bisect->last_run->number - 1);
    }
    enum exit_status status = bisect_print_result(bisect);
    cli_remove_folder(bisect->arena, bisect->folder);
    return status;
}
