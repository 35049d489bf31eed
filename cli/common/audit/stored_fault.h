/* fault.json: what it takes to try a report's fault again, on another driver or version. Users keep
 * these files, so every later release must read them alike. */
#ifndef CLI_COMMON_AUDIT_STORED_FAULT_H
#define CLI_COMMON_AUDIT_STORED_FAULT_H

#include "audit/inputs/input.h"
#include "audit/subject.h"

struct stored_fault {
    uint64_t hash;          /* of the shader that it was found in */
    const char *module;     /* the name of a file in the same folder */
    struct subject subject; /* with that module's code, and the input as its first */
    bool is_failure;        /* a crash, a hang or a refusal, and not a wrong result */
    const char *why;
    ir_op instruction; /* or 0 */
    const char *cure;  /* as an item of a rule's passes, or NULL */
};

const char *stored_fault_text(struct arena *arena, const struct stored_fault *fault);

/* Reads the file and its module, which is valid, into `job`, which must not be running. On false an
 * error has been reported. */
bool stored_fault_read(struct job *job, const char *path, struct stored_fault *fault);

#endif
