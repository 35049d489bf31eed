/* Bisecting a program that somebody else launches. All state is one file among the user's rules:
 * the trial in hand, and a rule that has the shaders dumped and lists the answers in its `why`. */
#include "base/json.h"
#include "base/names.h"
#include "base/os.h"
#include "base/parse.h"
#include "cli/commands/bisect/bisect.h"

#include <inttypes.h>
#include <stdio.h>

/* It sorts after the user's other files, so that it can skip their rules. */
#define SESSION_FILE "~bisect.json"
#define DUMP_NAME "bisect"

static const char *const answer_names[] = {
    [ANSWER_NONE] = "open",
    [ANSWER_BAD] = "bad",
    [ANSWER_GOOD] = "good",
};

struct session {
    const char *rules_folder, *path;
    bool is_waiting; /* for the user to try the program */
};

/* From "bad:HASH good:HASH open:HASH". */
static bool read_answers(struct bisect *bisect)
{
    const struct rule *state = database_find(&bisect->database, BISECT_STATE_ID);
    const char *rest = state && state->why ? state->why : "";
    char word[8], digits[20];
    int length;

    for (; sscanf(rest, " %7[a-z]:%19s%n", word, digits, &length) == 2; rest += length) {
        int answer = names_find(NAMES(answer_names), word);
        uint64_t trial;

        if (answer < 0 || !parse_hash(digits, &trial))
            return false;
        runs_add(bisect, trial, answer);
    }
    return !*rest && bisect->last_run && bisect->last_run->answer == ANSWER_NONE;
}

static enum answer leave_trial(struct bisect *bisect, const struct trial *trial,
                               const struct run *run)
{
    struct session *session = bisect->judge_data;
    struct text answers = {.arena = bisect->arena};
    struct json_writer json = {bisect->arena};

    for (const struct run *each = bisect->runs; each; each = each->next)
        text_format(&answers, "%s:%016" PRIx64 "%s", answer_names[each->answer], each->trial,
                    each->next ? " " : "");
    rule_file_open(&json, NULL);
    json_open_object(&json, NULL);
    json_put_string(&json, "id", BISECT_STATE_ID);
    json_put_text(&json, "why", &answers);
    json_put_string(&json, "dump", DUMP_NAME);
    json_close(&json);
    trial_put_rule(&json, trial, BISECT_TRIAL_ID, NULL);

    session->is_waiting = trial_write_file(session->path, cli_json(&json));
    if (session->is_waiting) {
        bisect_say(bisect, "run %u: %s", run->number, trial_phrase(bisect->arena, trial));
        bisect_say(bisect, "launch the program, then type 'shadermend bisect good' or "
                           "'shadermend bisect bad'");
    }
    return ANSWER_NONE;
}

static enum exit_status end_session(struct bisect *bisect, const struct session *session)
{
    os_error error = os_remove(session->path);

    runs_remove_folder(bisect);
    if (error && error != OS_MISSING)
        return cli_error("cannot remove %s: %s", session->path, os_error_text(error));
    return EXIT_DONE;
}

/* Saves the result. The user cannot know which answer is the last, and so may not have redirected
 * its output. */
static void keep_copy(const struct bisect *bisect, const struct session *session, const char *found)
{
    const char *state = os_user_folder(bisect->arena, OS_USER_STATE);
    const char *path = cli_path(bisect->arena, state, "shadermend/bisect-result.json");
    /* Under its id, so that the next game's cure does not take this one's place. */
    const char *id = json_string(json_first(json_parse_text(bisect->arena, found), "rules"), "id");
    const char *home = cli_path(bisect->arena, session->rules_folder, "%s.json", id);

    if (!os_write_file(path, found, strlen(found)))
        bisect_say(bisect, "to keep the cure, type: mv %s %s", cli_shell_word(bisect->arena, path),
                   cli_shell_word(bisect->arena, home));
}

static enum exit_status step(struct bisect *bisect, struct session *session)
{
    bisect->judge = leave_trial;
    bisect->judge_data = session;

    const char *found = bisect_search(bisect);
    if (session->is_waiting)
        return EXIT_DONE;
    /* The file could not be written, so it holds the step before; the answer can be given again. */
    if (bisect->last_run->answer == ANSWER_NONE)
        return EXIT_FAILED;
    if (found) {
        fputs(found, stdout);
        keep_copy(bisect, session, found);
    }
    return end_session(bisect, session) == EXIT_DONE && found ? EXIT_DONE : EXIT_FAILED;
}

static enum exit_status start(struct bisect *bisect, struct session *session)
{
    if (os_path_kind(session->path) != OS_PATH_MISSING)
        return cli_error("a bisection is under way; 'shadermend bisect reset' ends it");
    runs_remove_folder(bisect);

    os_error error = os_make_folder(session->rules_folder);
    if (error)
        return cli_error("cannot make %s: %s", session->rules_folder, os_error_text(error));
    bisect_say(bisect, "the layer must be on for the program; in Steam, set its launch options to "
                       "SHADERMEND=1 %%command%%");
    return step(bisect, session);
}

static enum exit_status take_answer(struct bisect *bisect, struct session *session,
                                    enum answer answer)
{
    if (os_path_kind(session->path) == OS_PATH_MISSING)
        return cli_error("no bisection is under way; 'shadermend bisect start' begins one");
    if (!read_answers(bisect))
        return cli_error("%s is damaged; 'shadermend bisect reset' removes it", session->path);

    /* An answer about a run that never met the trial would send the whole search astray. */
    if (!runs_count_shaders(bisect) &&
        os_path_kind(runs_index_path(bisect, bisect->last_run)) == OS_PATH_MISSING)
        return cli_error("no shader has reached the layer since the last step. Launch the program "
                         "with SHADERMEND=1, and without SHADERMEND_DUMP or SHADERMEND_ONLY; "
                         "'shadermend doctor' says whether the layer loads");
    if (!runs_keep_index(bisect, bisect->last_run))
        return EXIT_FAILED;
    bisect->last_run->answer = answer;
    return step(bisect, session);
}

enum exit_status bisect_session(struct bisect *bisect, enum bisect_verb verb)
{
    struct session session = {database_user_folder(bisect->arena)};

    bisect->folder = rule_dump_folder(bisect->arena, DUMP_NAME);
    if (!session.rules_folder || !bisect->folder)
        return cli_error("a bisection is kept in the home folder, but HOME is not set");
    session.path = cli_path(bisect->arena, session.rules_folder, SESSION_FILE);

    if (verb == BISECT_START)
        return start(bisect, &session);
    if (verb == BISECT_RESET)
        return end_session(bisect, &session);
    return take_answer(bisect, &session, verb == BISECT_GOOD ? ANSWER_GOOD : ANSWER_BAD);
}
