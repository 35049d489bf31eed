/* Bisection asks one question again and again: does the program succeed with this rule added?
 *
 * The search is a plain function of the answers. For a command, a judge gets each answer by running
 * it. In a session, where the user launches the program, the search starts over at every step with
 * the answers so far, and stops at the first trial that has none. */
#ifndef CLI_COMMANDS_BISECT_BISECT_H
#define CLI_COMMANDS_BISECT_BISECT_H

#include "cli/common/cures.h"
#include "cli/common/planning.h"
#include "cli/common/trial.h"
#include "cli/frame/command.h"

#define BISECT_TRIAL_ID "bisect-trial"
#define BISECT_STATE_ID "bisect-state"

/* --- runs.c --- */

enum answer { ANSWER_NONE, ANSWER_BAD, ANSWER_GOOD };

struct run {
    uint64_t trial; /* a hash of its rule */
    enum answer answer;
    unsigned number; /* from 1 */
    struct run *next;
};

struct bisect {
    const struct invocation *call;
    struct arena *arena;
    struct database database;

    /* Every run dumps its shaders here. */
    const char *folder;
    struct run *runs, *last_run;

    /* Answers for `run`, which is the last. ANSWER_NONE stops the search. */
    enum answer (*judge)(struct bisect *bisect, const struct trial *trial, const struct run *run);
    void *judge_data;
    bool stopped; /* every further trial fails at once, and nothing more is said */
};

struct run *runs_add(struct bisect *bisect, uint64_t trial, enum answer answer);

/* The run of this trial, made now unless it has been before. NULL once the search has stopped. */
const struct run *runs_try(struct bisect *bisect, const struct trial *trial);
bool runs_succeed(struct bisect *bisect, const struct trial *trial);

/* How often a shader has reached the layer since the last runs_keep_index(). */
size_t runs_count_shaders(const struct bisect *bisect);

/* Renames the dump's index after the run that has just ended. On false an error has been
 * reported. */
bool runs_keep_index(const struct bisect *bisect, const struct run *run);
const char *runs_index_path(const struct bisect *bisect, const struct run *run);

void runs_remove_folder(const struct bisect *bisect);

/* A line of progress on standard error. */
void bisect_say(const struct bisect *bisect, const char *format, ...) PRINTF_LIKE(2, 3);

/* --- dumped_shaders.c --- */

/* The device and the program that a shader was seen in. What is not known is NULL. */
struct run_identity {
    const char *driver, *driver_version, *vendor_id, *device_id, *os;
    const char *executable, *application, *engine;
};

struct dumped_shader {
    uint64_t hash;
    const char *hash_text;
    struct pass_set passes; /* those that changed it */
    const struct run_identity *identity;
};

/* The shaders of one run, each once, in the order of their hashes. */
struct dumped_shaders {
    struct dumped_shader *items;
    size_t count;
};

struct dumped_shaders dumped_shaders_of(const struct bisect *bisect, const struct run *run);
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

/* --- search.c, finding.c --- */

/* The finished rule file. NULL if the search has stopped, or has reported that there is none. */
const char *bisect_search(struct bisect *bisect);

/* The same, from the least trial that succeeds. `seen` are the shaders of a run that succeeded. */
const char *bisect_conclude(struct bisect *bisect, const struct trial *least,
                            struct dumped_shaders seen);

/* --- The two ways to get answers: judge.c and session.c --- */

enum bisect_verb { BISECT_START, BISECT_GOOD, BISECT_BAD, BISECT_RESET };

enum exit_status bisect_command(struct bisect *bisect);
enum exit_status bisect_session(struct bisect *bisect, enum bisect_verb verb);

#endif
