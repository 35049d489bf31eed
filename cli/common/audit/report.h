/* A folder about one shader: what a driver's vendor, or the program's maker, needs. A file that
 * cannot be written is reported, and sets the session's has_failed. */
#ifndef CLI_COMMON_AUDIT_REPORT_H
#define CLI_COMMON_AUDIT_REPORT_H

#include "cli/common/audit/session.h"

/* Each may be empty. */
struct report_modules {
    struct wgsl_source wgsl;
    struct code original; /* for WGSL, its compilation */
    struct code mended;
    bool is_mended_audited; /* and not the original */
};

/* In the invocation's arena. */
struct report {
    const char *folder;
    uint64_t hash;
    const struct json *record;   /* of the dump's index, or NULL */
    struct text facts, contents; /* lines for README.txt */
    unsigned fault_count;
    struct report *next;
};

/* "reduced.spv" for a shader's first fault, then "reduced-2.spv". */
const char *report_file_name(struct arena *arena, const char *stem, unsigned number,
                             const char *extension);

/* The number in such a name; 0 for any other. */
unsigned report_file_number(const char *name, const char *stem, const char *extension);

/* Whether `folder` holds a report on this shader. */
bool report_is_in(const char *folder, const struct report_modules *modules);

/* Writes all that needs no device, in place of any earlier report there. */
struct report *report_open(struct audit_session *session, const char *folder,
                           const struct audit_source *source, uint64_t hash,
                           const struct report_modules *modules);

/* NULL if the session has opened none for this shader. */
struct report *report_find(const struct audit_session *session, uint64_t hash);

/* Removes its folder, if the session has opened one. */
void report_discard(struct audit_session *session, uint64_t hash);

/* Reduces the result's fault, and writes its reproducer and fault.json. */
void report_add_fault(struct audit_session *session, struct report *report,
                      struct audit_result *result, const struct fault *fault);

/* Appends whose fault it is, and the verdict on each entry point so far. */
void report_conclude(struct text *text, const struct audit_session *session,
                     const struct report *report);

void report_write_readme(struct audit_session *session, const struct report *report);

#endif
