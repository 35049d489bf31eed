/* Bisecting a program that somebody else launches. All state is one file among the user's rules:
 * the trial in hand, and a rule that has the shaders dumped and lists the answers in its `why`.
 * When the search ends, that file and the dump are put aside, so that `undo` can take it up again.
 */
#include "base/names.h"
#include "base/parse.h"
#include "base/path.h"
#include "cli/commands/bisect/bisect.h"
#include "cli/common/files.h"
#include "cli/common/layer_files.h"
#include "cli/frame/shell.h"

#include <inttypes.h>
#include <stdio.h>

/* It sorts after the user's other files, so that it can skip their rules. */
#define SESSION_FILE "~bisect.json"
#define DUMP_NAME "bisect"
#define WHICH_MARK "which "

enum { SESSION_FILE_LIMIT = 64 << 20 };

struct session {
    const char *rules_folder, *path;
    const char *ended_folder, *ended_path;
    const char *state; /* the `why`, as it was read */
    bool has_ended;
};

/* --- The file --- */

/* "bad:HASH good:HASH open:HASH" */
static const char *format_state(const struct bisect *bisect)
{
    struct text state = {.arena = bisect->arena};

    text_format(&state, "%s", bisect->which ? WHICH_MARK : "");
    for (const struct run *run = bisect->runs; run; run = run->next)
        text_format(&state, "%s:%016" PRIx64 "%s", answer_names[run->answer], run->hash,
                    run->next ? " " : "");
    return cli_string(&state);
}

static bool parse_state(struct bisect *bisect, const char *rest)
{
    char word[8], digits[20];
    int length;

    bisect->which = !strncmp(rest, WHICH_MARK, strlen(WHICH_MARK));
    rest += bisect->which ? strlen(WHICH_MARK) : 0;
    for (; sscanf(rest, " %7[a-z]:%19s%n", word, digits, &length) == 2; rest += length) {
        int answer = names_find(NAMES(answer_names), word);
        uint64_t hash;

        if (answer < 0 || !parse_hash(digits, &hash) || run_is(bisect->last_run, ANSWER_NONE))
            return false;
        runs_add(bisect, hash, answer);
    }
    return !*rest && bisect->last_run;
}

static bool write_session(const struct bisect *bisect, const char *path, const struct trial *trial)
{
    struct json_writer json = {bisect->arena};

    rule_file_open(&json, NULL);
    json_open_object(&json, NULL);
    json_put_string(&json, "id", BISECT_STATE_ID);
    json_put_string(&json, "why", format_state(bisect));
    json_put_string(&json, "dump", DUMP_NAME);
    json_close(&json);
    trial_put_rule(&json, trial, BISECT_TRIAL_ID, NULL);

    os_make_folder(path_folder(bisect->arena, path));
    return cli_write_text(path, cli_json(&json));
}

static bool exists(const char *path)
{
    return os_path_kind(path) != OS_PATH_MISSING;
}

/* On false an error has been reported. */
static bool read_session(struct bisect *bisect, struct session *session, bool may_have_ended)
{
    session->has_ended = !exists(session->path);
    const char *path = session->has_ended ? session->ended_path : session->path;
    struct os_file file;

    if (session->has_ended && !(may_have_ended && exists(path))) {
        cli_error("no bisection is under way; 'shadermend bisect start' begins one");
        return false;
    }
    if (!os_read_regular_file(bisect->arena, path, SESSION_FILE_LIMIT, &file))
        session->state =
            json_string(json_first(json_parse_text(bisect->arena, file.bytes), "rules"), "why");
    if (session->state && parse_state(bisect, session->state) &&
        run_is(bisect->last_run, ANSWER_NONE) != session->has_ended)
        return true;
    cli_error("%s is damaged; 'shadermend bisect reset' removes it", path);
    return false;
}

/* --- Steps --- */

static const char *const invitations[] = {
    [UPTAKE_NOT_LIVE] = "launch the program",
    [UPTAKE_TAKEN] = "look at the running program",
    [UPTAKE_NOT_YET] = "no running program has taken this step yet: go back to it, or launch it",
    [UPTAKE_AWAITS_LAUNCH] = ("this step changes what a rule hides or emulates, which a running "
                              "program cannot take: quit it and launch it again"),
};

static void invite(const struct bisect *bisect, const struct run *run)
{
    bisect_say(bisect, "%s", run_question(run));
    bisect_say(bisect, "%s, then type 'shadermend bisect good' or 'shadermend bisect bad'",
               invitations[live_await_step(bisect, format_state(bisect))]);
}

static enum answer leave_trial(struct bisect *bisect, const struct run *run)
{
    const struct session *session = bisect->judge_data;

    if (!write_session(bisect, session->path, run->trial)) {
        bisect_fail(bisect, "the bisection stays at the step before");
        return ANSWER_NONE;
    }
    bisect_say(bisect, "run %u: %s", run->number, trial_phrase(bisect->arena, run->trial));
    invite(bisect, run);
    return ANSWER_NONE;
}

static bool remove_file(struct arena *arena, const struct session *session)
{
    os_error error = os_remove(session->path);

    if (!error)
        live_await_end(arena);
    else if (error != OS_MISSING)
        cli_error("cannot remove %s: %s", session->path, os_error_text(error));
    return !error || error == OS_MISSING;
}

static void remove_folders(const struct bisect *bisect, const struct session *session)
{
    cli_remove_folder(bisect->arena, bisect->folder);
    cli_remove_folder(bisect->arena, session->ended_folder);
}

/* Saves the result. The user cannot know which answer is the last, and so may not have redirected
 * its output. */
static void keep_copy(const struct bisect *bisect, const struct session *session, const char *found)
{
    const char *path = folders_state_path(bisect->arena, "bisect-result.json");
    /* Under its own name, so that the next game's cure does not take this one's place. */
    const char *home =
        cli_path(bisect->arena, session->rules_folder, "%s.json", bisect->result.file_name);

    if (!os_write_file(path, found, strlen(found)))
        bisect_say(bisect, "to keep the cure, type: %s %s %s", SHELL_MOVE,
                   shell_word(bisect->arena, path), shell_word(bisect->arena, home));
}

static enum exit_status end(struct bisect *bisect, const struct session *session)
{
    const struct bisect_result *result = &bisect->result;
    bool is_inactive = remove_file(bisect->arena, session);
    enum exit_status status = bisect_print_result(bisect);

    if (result->rule_file)
        keep_copy(bisect, session, result->rule_file);
    if (result->doubted)
        bisect_say(bisect,
                   "'shadermend bisect undo' takes back the later answer, and 'shadermend bisect "
                   "undo %u' goes back to the earlier",
                   result->doubted->number);
    if (result->shaders && !result->shaders->doubt)
        bisect_say(bisect, "if that is not the one, 'shadermend bisect skip' seeks the next");

    os_error error = os_rename(bisect->folder, session->ended_folder);
    if (error)
        bisect_say(bisect, "no answer can be taken back, since %s cannot be moved: %s",
                   bisect->folder, os_error_text(error));
    else
        write_session(bisect, session->ended_path, &(struct trial){0});
    return is_inactive ? status : EXIT_FAILED;
}

static enum exit_status step(struct bisect *bisect, struct session *session)
{
    bisect->judge = leave_trial;
    bisect->judge_data = session;
    bisect_search(bisect);
    if (!run_is(bisect->last_run, ANSWER_NONE))
        return end(bisect, session);
    return bisect->result.failure ? cli_error("%s", bisect->result.failure) : EXIT_DONE;
}

static void reopen(const struct bisect *bisect, const struct session *session)
{
    if (!session->has_ended)
        return;
    os_remove(session->ended_path);
    cli_remove_folder(bisect->arena, bisect->folder);
    os_rename(session->ended_folder, bisect->folder);
}

/* --- The verbs --- */

static enum exit_status start(struct bisect *bisect, struct session *session)
{
    os_error error = os_make_folder(session->rules_folder);

    if (error)
        return cli_error("cannot make %s: %s", session->rules_folder, os_error_text(error));
    remove_folders(bisect, session);
    bisect_say(bisect,
               "the layer must be on for the program, and in live mode one launch is "
               "enough; in Steam, set its launch options to %s",
               layer_launch_option(bisect->arena, true));
    return step(bisect, session);
}

/* An answer about a run that never met the trial would send the whole search astray. */
static bool has_met_trial(const struct bisect *bisect, const struct session *session)
{
    if (indexes_count_fresh(bisect, session->state) ||
        exists(indexes_path(bisect, bisect->last_run)))
        return true;

    enum uptake uptake = live_await_step(bisect, session->state);
    if (uptake == UPTAKE_AWAITS_LAUNCH)
        cli_error("%s", invitations[uptake]);
    else if (uptake != UPTAKE_TAKEN)
        cli_error("no shader has reached the layer since the last step. %s with %s, and "
                  "without SHADERMEND_DUMP or SHADERMEND_ONLY; 'shadermend doctor' says whether "
                  "the layer loads",
                  uptake == UPTAKE_NOT_LIVE
                      ? "Launch the program"
                      : "Let the running program draw the scene anew, or launch it",
                  OS_WINDOWS ? "the layer on" : "SHADERMEND=1");
    return uptake == UPTAKE_TAKEN;
}

static enum exit_status take_answer(struct bisect *bisect, struct session *session,
                                    enum answer answer)
{
    if (!read_session(bisect, session, answer == ANSWER_SKIP) ||
        (answer != ANSWER_SKIP && !has_met_trial(bisect, session)))
        return EXIT_FAILED;
    reopen(bisect, session);
    if (!indexes_keep(bisect, session->state, bisect->last_run))
        return EXIT_FAILED;
    bisect->last_run->answer = answer;
    return step(bisect, session);
}

static enum exit_status undo(struct bisect *bisect, struct session *session, unsigned number)
{
    if (!read_session(bisect, session, true))
        return EXIT_FAILED;
    unsigned answers = bisect->last_run->number - !session->has_ended;

    if (!answers)
        return cli_error("there is no answer to take back");
    if (number > answers)
        return cli_error("run %u has no answer; the last that has is run %u", number, answers);
    reopen(bisect, session);
    /* The lines of the step in hand go with it. */
    indexes_keep(bisect, session->state, bisect->last_run);
    runs_take_back(bisect, number ? number : answers);
    return step(bisect, session);
}

static enum exit_status print_status(struct bisect *bisect, struct session *session)
{
    if (!read_session(bisect, session, true))
        return EXIT_FAILED;
    const struct run *last = bisect->last_run;

    bisect->folder = session->has_ended ? session->ended_folder : bisect->folder;
    bisect_search(bisect);
    printf("A search for %s%s%s %s.\n", bisect->which ? "a shader" : "a cure",
           bisect->flatpak ? " in " : "", bisect->flatpak ? bisect->flatpak : "",
           session->has_ended ? "has ended" : "is under way");
    for (const struct run *run = bisect->runs; run != last->next; run = run->next)
        printf("run %-3u %-4s  %s\n", run->number, answer_names[run->answer],
               run->trial ? cli_printable(bisect->arena, trial_phrase(bisect->arena, run->trial))
                          : "a trial that the search no longer needs");
    fflush(stdout);

    bisect->stopped = bisect->replaying = false;
    if (!session->has_ended && last == bisect->last_run && last->trial)
        invite(bisect, last);
    return EXIT_DONE;
}

/* --- Whose session --- */

static struct session locate(struct bisect *bisect)
{
    struct arena *arena = bisect->arena;
    struct session session = {database_user_folder(arena)};

    bisect->folder = rule_dump_folder(arena, DUMP_NAME);
    session.path = cli_path(arena, session.rules_folder, SESSION_FILE);
    session.ended_folder = folders_state_path(arena, "bisect-ended");
    session.ended_path = cli_path(arena, session.ended_folder, SESSION_FILE);
    return session;
}

/* There is one session at a time, so that the later verbs need no flag. With `clears`, this ends
 * the latest one for good, unless it is under way. */
static bool is_latest_over(struct arena *arena, bool clears)
{
    struct bisect latest = {.arena = arena, .flatpak = folders_recall_flatpak(arena)};
    const struct os_assignment *former = folders_enter(&latest);
    struct session session = locate(&latest);
    bool is_free = !exists(session.path);

    if (is_free && clears)
        remove_folders(&latest, &session);
    for (; former && former->name; former++)
        os_set_variable(former->name, former->value);
    return is_free;
}

const char *bisect_flatpak_under_way(struct arena *arena)
{
    const char *flatpak = folders_recall_flatpak(arena);
    return flatpak && !is_latest_over(arena, false) ? flatpak : NULL;
}

enum exit_status bisect_session(struct bisect *bisect, enum bisect_verb verb, unsigned number)
{
    static const char under_way[] = "a bisection is under way; 'shadermend bisect reset' ends it";
    struct arena *arena = bisect->arena;

    if (!database_user_folder(arena) || !rule_dump_folder(arena, DUMP_NAME))
        return cli_error("a bisection is kept in the home folder, but %s",
                         SHELL_NO_HOME("XDG_STATE_HOME"));
    if (verb == BISECT_START && !is_latest_over(arena, true))
        return cli_error(under_way);
    if (verb == BISECT_START && !folders_remember_flatpak(arena, bisect->flatpak))
        return EXIT_FAILED;
    if (verb != BISECT_START && !bisect->flatpak) {
        bisect->flatpak = folders_recall_flatpak(arena);
        if (verb == BISECT_RESET)
            folders_remember_flatpak(arena, NULL);
    }
    folders_enter(bisect);

    /* The layer reads a session's rule file before SHADERMEND_DATABASE, so a trial cannot skip the
     * rules of that variable. */
    struct settings settings = *bisect->call->settings;
    settings.values[SETTING_DATABASE] = settings.values[SETTING_PYROVEIL] = NULL;
    if (!database_load(&bisect->database, &settings))
        return cli_error("out of memory");

    struct session session = locate(bisect);
    switch (verb) {
    case BISECT_START:
        return exists(session.path) ? cli_error(under_way) : start(bisect, &session);
    case BISECT_GOOD:
        return take_answer(bisect, &session, ANSWER_GOOD);
    case BISECT_BAD:
        return take_answer(bisect, &session, ANSWER_BAD);
    case BISECT_SKIP:
        return take_answer(bisect, &session, ANSWER_SKIP);
    case BISECT_UNDO:
        return undo(bisect, &session, number);
    case BISECT_STATUS:
        return print_status(bisect, &session);
    default:
        break;
    }
    bool is_inactive = remove_file(arena, &session);
    remove_folders(bisect, &session);
    return is_inactive ? EXIT_DONE : EXIT_FAILED;
}
