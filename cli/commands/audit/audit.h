/* `shadermend audit`: from files to verdicts, cures and evidence. */
#ifndef CLI_COMMANDS_AUDIT_AUDIT_H
#define CLI_COMMANDS_AUDIT_AUDIT_H

#include "audit/audit.h"
#include "cli/common/dump_specializations.h"
#include "cli/common/planning.h"
#include "cli/common/trial.h"

/* --- sources.c --- */

/* A shader's file, with what its dump knows of it. */
struct audit_source {
    const char *path;
    const struct program *program;                      /* or NULL */
    const struct dump_specializations *specializations; /* of all shaders, or NULL */
    struct audit_source *next;
};

/* The files, and the shaders in the folders. On false an error has been reported for a folder, and
 * the rest are found all the same. */
bool audit_sources_find(struct arena *arena, const char *const *paths, size_t count,
                        struct audit_source **first, size_t *found);

/* --- session.c --- */

/* The verdict on one entry point. */
struct audit_result {
    const struct audit_source *source;
    uint64_t hash;
    const char *entry_point; /* NULL if the file shows none */
    enum ir_stage stage;
    struct finding finding; /* without its fault */

    const char *cure;   /* as an item of a rule's passes, or NULL */
    const char *folder; /* of its evidence, or NULL */
    struct audit_result *next;
};

struct audit_session {
    const struct invocation *call;
    struct auditor auditor;
    struct planning planning;
    const struct program *program; /* that the plan is for */

    const char *folder; /* for cures and evidence, or NULL */
    bool has_rule_file;
    bool is_quiet; /* about each verdict */

    struct audit_result *results, **end;
    bool has_failed; /* to read or write a file, which has been reported */
    bool is_stopped;
};

/* On false an error has been reported. Call audit_session_close() either way. */
bool audit_session_open(struct audit_session *session, const struct invocation *call,
                        unsigned device, unsigned seed);
enum exit_status audit_session_close(struct audit_session *session, enum exit_status status);

/* A line on standard error. */
void audit_say(const char *format, ...) PRINTF_LIKE(1, 2);

/* --- shader.c --- */

/* Adds a result for each entry point, with its cure and evidence if there is a folder. */
void audit_shader(struct audit_session *session, const struct audit_source *source);

/* --- cure.c --- */

/* The least change that cures a fault, or NULL. `input` is what the plan has made its module from.
 */
const char *audit_find_cure(struct audit_session *session, const struct audit_result *result,
                            const struct fault *fault, struct mend_input input);

const char *audit_rule_file_path(struct arena *arena, const struct audit_session *session);

/* Writes a rule for each cure so far. */
void audit_write_rules(struct audit_session *session);

/* Audits the cured shaders again with that file, and takes back each cure that does not hold. */
void audit_check_rules(struct audit_session *session);

/* --- evidence.c --- */

/* Fills the result's own folder. `fault` is NULL for a program's mistake. */
void audit_write_evidence(struct audit_session *session, struct audit_result *result,
                          const struct fault *fault);

/* --- summary.c --- */

/* "dump/9f3a51c07be2d648.spv (fragment)", in `arena`. */
const char *audit_name_of(struct arena *arena, const struct audit_result *result);

void audit_print_summary(const struct audit_session *session);
void audit_print_json(const struct audit_session *session);

#endif
