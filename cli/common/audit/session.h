/* From shaders' files to verdicts, cures and reports, for `audit`, `hunt`, `probe` and `report`. */
#ifndef CLI_COMMON_AUDIT_SESSION_H
#define CLI_COMMON_AUDIT_SESSION_H

#include "audit/audit.h"
#include "cli/common/dump_specializations.h"
#include "cli/common/planning.h"
#include "cli/common/trial.h"

/* --- sources.c --- */

/* A shader's file, with what its dump knows of it. */
struct audit_source {
    const char *path;
    uint64_t hash;                 /* that it is named after, as in a dump; or 0 */
    const struct program *program; /* or NULL */
    const struct dump_specializations *specializations; /* of all shaders, or NULL */
    struct code code;                                   /* if it has words, the file is not read */
    const struct input *input;                          /* to try first, or NULL */
    const char *cure;                                   /* that a hunt has found, or NULL */
    struct audit_source *next;
};

/* The files, and the shaders in the folders. On false an error has been reported for a folder, and
 * the rest are found all the same. */
bool audit_sources_find(struct arena *arena, const char *const *paths, size_t count,
                        struct audit_source **first, size_t *found);

/* Its line of the dump's index, or NULL. A dump may hold several runs: the line that made `mended`
 * counts, or else the last. */
const char *audit_source_record(struct arena *arena, const struct audit_source *source,
                                struct code mended);

/* --- session.c --- */

/* The verdict on one entry point. */
struct audit_result {
    const struct audit_source *source;
    uint64_t hash;
    const char *entry_point; /* NULL if the file shows none */
    enum ir_stage stage;
    struct finding finding; /* without its fault */

    const char *cure;    /* as an item of a rule's passes, or NULL */
    const char *folder;  /* of its report, or NULL */
    const char *details; /* lines about its fault, for that folder; or NULL */
    struct audit_result *next;
};

struct audit_session {
    const struct invocation *call;
    struct auditor auditor;
    struct planning planning;
    const struct program *program; /* that the plan is for */
    const char *dumps_device;      /* in words, if it is not the audit's; else NULL */

    const char *folder; /* for cures and reports, or NULL */
    struct report *reports;
    bool has_rule_file;
    bool is_quiet; /* about each verdict */
    bool is_hunt;  /* no program has its shaders, so a cure has to suit all shaders */

    struct audit_result *results, **end;
    bool has_failed; /* to read or write a file, which has been reported */
    bool is_stopped;
    const char *why_not_audited; /* a phrase, or NULL */
};

#define AUDIT_DEVICE_FLAG                                                                          \
    {                                                                                              \
        "device", "NUMBER", "which of this machine's devices, from 0 (default: the dump's)"        \
    }
#define AUDIT_SEED_FLAG                                                                            \
    {                                                                                              \
        "seed", "NUMBER", "choose other inputs (default 0)"                                        \
    }

/* What those two flags say, and -o. */
struct audit_options {
    unsigned device, seed;
    const char *folder;
};

/* On false, wrong usage has been reported. */
bool audit_options_read(const struct invocation *call, struct audit_options *options);

/* No rule, pass or replacement then applies. */
void audit_leave_driver_bare(struct settings *settings);

/* Without --device it takes the device on which `first` was dumped, if there is such a source and
 * this machine has it. On false, why_not_audited is set. Call audit_session_close() either way. */
bool audit_session_open(struct audit_session *session, const struct invocation *call,
                        struct audit_options options, const struct audit_source *first);

/* Makes the folder for cures and reports, unless it is NULL. On false, why_not_audited is set. */
bool audit_session_write_to(struct audit_session *session, const char *folder);

/* Takes a result back, with the folder of its report. */
void audit_session_discard(struct audit_session *session, const struct audit_result *result);

/* After the last shader: checks the cures together, and brings the reports up to date. */
void audit_session_finish(struct audit_session *session);

enum exit_status audit_session_close(struct audit_session *session, enum exit_status status);

/* "dump/9f3a51c07be2d648.spv (fragment)", in `arena`. */
const char *audit_name_of(struct arena *arena, const struct audit_result *result);

/* A line on standard error. */
void audit_say(const char *format, ...) PRINTF_LIKE(1, 2);

/* --- shader.c --- */

/* Adds a result for each entry point, with its cure and report if there is a folder. */
void audit_shader(struct audit_session *session, const struct audit_source *source);

/* The module, or for WGSL its compilation, in `arena`. If it has no words, the cause has been
 * reported. */
struct code audit_read_module(struct audit_session *session, const struct audit_source *source,
                              struct arena *arena);

/* --- cure.c --- */

/* The rule that gives a pass to one shader on the session's driver. */
struct trial audit_cure_rule(struct arena *arena, const struct audit_session *session,
                             const char *item, uint64_t hash);

/* Whether it names result ids, which mean nothing in another shader. */
bool audit_cure_names_ids(const char *item);

/* Whether a pass, as an item of a rule, removes the fault from the input that has shown it. */
bool audit_cure_holds(const struct audit_session *session, const struct fault *fault,
                      const char *item);

/* Whether a rule may give it to all shaders: it names no id, and keeps their meaning. */
bool audit_cure_suits_every_shader(const char *item);

/* Whether the instruction is among the pass's triggers. */
bool audit_cure_is_written_for(const char *item, ir_op op);

/* The least change that cures a fault, in `arena`; or NULL. `input` is what the plan has made the
 * fault's module from, and `id` is the result there that goes wrong, or 0. */
const char *audit_find_cure(const struct audit_session *session, const struct fault *fault,
                            ir_id id, struct mend_input input, struct arena *arena);

/* --- rule_file.c --- */

const char *audit_rule_file_path(struct arena *arena, const struct audit_session *session);

/* Writes a rule for each cure so far. */
void audit_write_rules(struct audit_session *session);

/* Audits the cured shaders again with that file, and takes back each cure that does not hold. */
void audit_check_rules(struct audit_session *session);

#endif
