/* Bisection asks one question again and again: does the program succeed with this rule added?
 *
 * The search is a plain function of the answers. For a command, a judge gets each answer by running
 * it. In a session, where the user launches the program, the search starts over at every step with
 * the answers so far, and stops at the first trial that has none. To take an answer back is to
 * start over with fewer. */
#ifndef CLI_COMMANDS_BISECT_BISECT_H
#define CLI_COMMANDS_BISECT_BISECT_H

#include "base/os.h"
#include "cli/common/cures.h"
#include "cli/common/dump_index.h"
#include "cli/common/planning.h"
#include "cli/common/trial.h"
#include "cli/frame/command.h"

#define BISECT_TRIAL_ID "bisect-trial"
#define BISECT_STATE_ID "bisect-state"

/* --- runs.c --- */

enum answer { ANSWER_NONE, ANSWER_BAD, ANSWER_GOOD, ANSWER_SKIP, ANSWER_COUNT };

extern const char *const answer_names[ANSWER_COUNT];

struct run {
    uint64_t hash; /* of its trial's rule */
    enum answer answer;
    unsigned number;           /* from 1 */
    const struct trial *trial; /* NULL until the search has come to this run */
    struct run *next;
};

struct bisect {
    const struct invocation *call;
    struct arena *arena;
    struct database database;
    const char *flatpak; /* the application's id, or NULL */
    bool has_hung;       /* the command has timed out as things are */
    bool which;          /* it seeks the shader that draws the glitch, and no cure */

    /* Every run dumps its shaders here. */
    const char *folder;
    struct run *runs, *last_run;

    /* Answers for `run`, which is the last. ANSWER_NONE stops the search. */
    enum answer (*judge)(struct bisect *bisect, const struct run *run);
    void *judge_data;
    bool stopped;   /* every further trial fails at once, and nothing more is said */
    bool replaying; /* the answers are old ones, so all has been said before */

    /* What the search has come to. Shaders may be found beside a failure to find a cure. */
    struct bisect_result {
        const char *rule_file, *failure;
        const char *file_name;     /* for the rule file among the user's, without its ending */
        const struct run *doubted; /* the earlier of two answers that contradict each other */
        const struct suspect *shaders;
    } result;
};

struct run *runs_add(struct bisect *bisect, uint64_t hash, enum answer answer);

/* Forgets the run with this number and all later ones. */
void runs_take_back(struct bisect *bisect, unsigned number);

/* The latest run of this trial, made now if there is none. NULL once the search has stopped. */
const struct run *runs_try(struct bisect *bisect, const struct trial *trial);
bool runs_succeed(struct bisect *bisect, const struct trial *trial);

/* A further run, even of a trial that has had one. If its answer contradicts an earlier one, the
 * search fails. */
const struct run *runs_try_again(struct bisect *bisect, const struct trial *trial);

/* The same for a trial that no other can stand in for, so that the answer is good or bad. */
const struct run *runs_insist(struct bisect *bisect, const struct trial *trial);

static inline bool run_is(const struct run *run, enum answer answer)
{
    return run && run->answer == answer;
}

/* Whether the trial has had its effect. Where shaders are painted or blanked, a skip means that the
 * whole picture is, and the glitch with it. */
bool run_has_worked(const struct run *run);

/* What the answers mean for this run. */
const char *run_question(const struct run *run);

/* A line of progress on standard error. */
void bisect_say(const struct bisect *bisect, const char *format, ...) PRINTF_LIKE(2, 3);

/* Stops the search with this error, unless it has stopped. */
void bisect_fail(struct bisect *bisect, const char *format, ...) PRINTF_LIKE(2, 3);

/* --- indexes.c: the dump's index, which is put aside after each run --- */

struct fresh_index {
    struct dump_index index;
    bool awaits_launch; /* a live program has taken the step, but for what it hides or emulates */
};

/* The lines since the last indexes_keep(). In a session, `state` is the `why` of the rule that asks
 * for the dump, and only lines that were made under it count; else it is NULL. */
struct fresh_index indexes_read_fresh(const struct bisect *bisect, const char *state,
                                      struct arena *arena);
size_t indexes_count_fresh(const struct bisect *bisect, const char *state);

/* Makes those the index of `run`. On false an error has been reported. */
bool indexes_keep(const struct bisect *bisect, const char *state, const struct run *run);
const char *indexes_path(const struct bisect *bisect, const struct run *run);

/* --- dumped_shaders.c --- */

/* The device and the program that a shader was seen in. What is not known is NULL. */
struct run_identity {
    const char *driver, *driver_version, *vendor_id, *device_id, *device_name, *driver_info, *os;
    const char *executable, *application;
    struct program program;
};

/* The plan of those rules for a run's device and program, as far as the index tells of them, and
 * without the trial in hand. NULL if memory has run out. `settings` gets what it is made with. */
struct plan *run_identity_plan(const struct bisect *bisect, const struct run_identity *identity,
                               const struct database *database, struct settings *settings);

struct dumped_shader {
    uint64_t hash;
    const char *hash_text;
    struct pass_set passes;              /* those that changed it */
    const struct run_identity *identity; /* shared by neighbours in the index that have the same */
    size_t position;                     /* of its first line in the index */
};

/* The shaders of one run, each once, in the order of their hashes. */
struct dumped_shaders {
    struct dumped_shader *items;
    size_t count;
};

struct dumped_shaders dumped_shaders_of(const struct bisect *bisect, const struct run *run);
struct dumped_shaders dumped_shaders_of_all_runs(const struct bisect *bisect);
const struct dumped_shader *dumped_shaders_find(struct dumped_shaders dumped_shaders,
                                                uint64_t hash);
struct pass_set dumped_shaders_passes(struct dumped_shaders dumped_shaders);

/* The shader's words, as they were dumped; none if they cannot be read. */
struct shader dumped_shaders_read(const struct bisect *bisect, const struct dumped_shader *shader,
                                  struct arena *arena);

/* --- candidates.c --- */

struct strings candidates_of_set(struct arena *arena, const struct pass_set *passes);

/* The members of a group that are `among` these, each with the parameter that the group gives. */
struct strings candidates_in_group(struct arena *arena, const char *group,
                                   const struct pass_set *among);

/* Every pass that a rule or the settings may have asked for, and that a skip can stop. */
struct pass_set candidates_asked_for(const struct bisect *bisect);

/* The ids of the rules that may do something other than run passes. */
struct strings candidates_other_actions(const struct bisect *bisect, struct dumped_shaders seen);

/* The ids of the rules that name the program, and would apply if they were not switched off. */
struct strings candidates_switched_off(const struct bisect *bisect, struct dumped_shaders seen);

/* The passes and parameters outside `safe` that change one of the shaders, the mildest first. */
struct strings candidates_beyond_safe(const struct bisect *bisect, struct dumped_shaders seen);

/* --- instructions.c --- */

/* The instructions that the shaders hold, as items such as "opaque=OpFSub", in lists that can each
 * be tried at once. The rarest come first in a list, so that narrowing prefers the least change. */
struct instruction_lists {
    struct instruction_lists *next;
    struct strings items;
};

struct instruction_lists *instructions_to_try(const struct bisect *bisect,
                                              struct dumped_shaders seen);

/* --- narrow.c --- */

/* Shrinks `list`, which is a member of `trial`, to a part that makes the trial succeed and from
 * which nothing can be dropped. The trial is known to fail with none of them. False, with the list
 * as it was, if no such part has at most `most` items. */
bool bisect_narrow(struct bisect *bisect, struct trial *trial, struct strings *list, size_t most);

/* --- selector.c --- */

/* The most durable keys that choose the trial's shaders and no other of `seen`; none if only their
 * hashes do. */
struct match_keys selector_for(const struct bisect *bisect, const struct trial *trial,
                               struct dumped_shaders seen);

/* The first of a shader's OpStrings that looks like a file's name, or NULL. */
const char *selector_source_name(struct shader shader);

/* --- search.c, finding.c --- */

/* Runs the search from its start, with the answers so far, and sets bisect->result. */
void bisect_search(struct bisect *bisect);

/* Makes a rule file of the least trial that succeeds, and checks it. `seen` are the shaders of a
 * run that succeeded. */
void bisect_conclude(struct bisect *bisect, const struct trial *least, struct dumped_shaders seen);

/* The same for a trial that switches rules on, which have matches of their own. */
void bisect_conclude_switches(struct bisect *bisect, const struct trial *switches);

/* --- which.c --- */

/* A shader that the glitch goes with. */
struct suspect {
    const struct dumped_shader *shader;
    unsigned doubt; /* that it is the one which draws the glitch; 0 for none */
    struct suspect *next;
};

/* Those among `seen`, the likeliest first. NULL if there is none, or the search has stopped. */
const struct suspect *bisect_which(struct bisect *bisect, struct dumped_shaders seen);

/* --- result.c --- */

/* Prints bisect->result, and saves from the dump what outlives it. */
enum exit_status bisect_print_result(struct bisect *bisect);

/* --- live.c --- */

enum uptake { UPTAKE_NOT_LIVE, UPTAKE_TAKEN, UPTAKE_NOT_YET, UPTAKE_AWAITS_LAUNCH };

/* If a live program may be running, waits a few seconds for it to take the session's step. */
enum uptake live_await_step(const struct bisect *bisect, const char *state);

/* Gives a live program the time to drop the last trial, once the session's file is gone. */
void live_await_end(struct arena *arena);

/* --- The two ways to get answers: judge.c and session.c --- */

enum bisect_verb {
    BISECT_START,
    BISECT_GOOD,
    BISECT_BAD,
    BISECT_SKIP,
    BISECT_UNDO,
    BISECT_STATUS,
    BISECT_RESET,
};

/* The Flatpak application that has a session under way, or NULL. */
const char *bisect_flatpak_under_way(struct arena *arena);

enum exit_status bisect_command(struct bisect *bisect);

/* `number` is the run that `undo` goes back to, or 0 for the last. */
enum exit_status bisect_session(struct bisect *bisect, enum bisect_verb verb, unsigned number);

/* --- folders.c --- */

/* Makes this process find its user's folders where the Flatpak application does, if there is one.
 * Returns the variables as they were, for a child, or NULL. */
const struct os_assignment *folders_enter(const struct bisect *bisect);

/* The application of the latest session, which later verbs go on with; NULL for the host. */
const char *folders_recall_flatpak(struct arena *arena);
bool folders_remember_flatpak(struct arena *arena, const char *flatpak);

/* Under the user's folder of state. NULL without a home. */
const char *folders_state_path(struct arena *arena, const char *name);

#endif
