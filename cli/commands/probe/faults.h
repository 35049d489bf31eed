/* The known faults of drivers' compute stages, each with a shader that shows it. */
#ifndef CLI_COMMANDS_PROBE_FAULTS_H
#define CLI_COMMANDS_PROBE_FAULTS_H

#include "base/text.h"

#include <stdint.h>

struct fault_words {
    const uint32_t *items;
    size_t count;
};

struct reproducer {
    const char *name, *summary;
    const char *cure;  /* as SHADERMEND_PASSES spells it, or NULL */
    bool is_permitted; /* by the specification, though other drivers differ */
    bool gives_floats;
    struct fault_words input, expected, code;
};

extern const struct reproducer faults[];
extern const size_t fault_count;

/* NULL if there is none of this name. */
const struct reproducer *fault_named(const char *name);

/* As many words as the fault expects, in its format. */
const char *fault_words_text(struct arena *arena, const struct reproducer *fault,
                             const uint32_t *words);

/* These are also the exit statuses of the process that runs a reproducer. A driver that gives up
 * calls exit(1) at times, so that is not among them. */
enum fault_result {
    FAULT_RIGHT = 0,
    FAULT_WRONG = 10,
    FAULT_UNTESTED = 11, /* the device lacks a feature */
    FAULT_ERROR = 12,    /* the run failed for a reason that has nothing to do with the shader */
};

/* On standard error, just before the driver gets the shader. Only a crash after this is the fault.
 */
#define FAULT_STARTED_LINE "shadermend: running the shader\n"

/* Runs the reproducer in this process, which a faulty driver may end. `*observed` gets the output,
 * or the reason why there is none. */
enum fault_result fault_reproduce(struct arena *arena, const struct reproducer *fault,
                                  uint32_t device_index, const char **observed);

#endif
