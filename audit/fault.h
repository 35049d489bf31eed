/* A driver's fault, with an input that shows it. */
#ifndef AUDIT_FAULT_H
#define AUDIT_FAULT_H

#include "audit/attempt/attempt.h"
#include "audit/audit.h"
#include "audit/expose/survey.h"
#include "audit/inputs/search.h"

/* A scalar that the device has got wrong. */
struct symptom {
    struct workload_check allowed;
    enum ir_scalar type;
    uint64_t observed;
    bool is_stray; /* the device has written where it was not to */
};

struct fault {
    const struct auditor *auditor;
    struct harness harness;
    struct search search; /* which owns the input */
    struct input input;
    ir_id
        exposed[SURVEY_VALUE_LIMIT]; /* for the subject, if no output of its own shows the fault */

    enum outcome outcome; /* it differs, or it fails */
    struct device_result result;
    struct symptom output;

    /* The first step that goes wrong, if that could be found. */
    const struct step *step;
    ir_op instruction; /* it is another than the step's for a loop that ends at the wrong turn */

    /* If a probe has shown it: in which invocation, from 1, and at which of its turns, from 0. */
    uint32_t invocation, turn;
    bool has_result;
    struct symptom result_of_step;
};

static inline bool fault_hangs(const struct fault *fault)
{
    return fault->result.status == DEVICE_HUNG;
}

struct symptom symptom_of(const struct attempt *attempt, const struct comparison *comparison);

/* Whether the device lets the subject's stage store to buffers and images. */
bool fault_can_store(const struct fault *fault);

/* A search with the limits of the auditor's device. */
struct search fault_search(const struct auditor *auditor, const struct harness *harness,
                           uint64_t seed);

/* Whether the device gets a variant of the module right, judged by the original: on the input that
 * shows the fault and, if asked, on fresh ones. */
bool fault_is_cured_by(const struct fault *fault, struct code variant, bool on_fresh_inputs);

/* `fault` may be NULL. */
void fault_free(struct fault *fault);

/* --- locate/ --- */

void fault_locate(struct fault *fault);

/* The least list of instructions, as the pass takes it, with which `opaque` or `expand` removes the
 * fault from its input; else NULL. */
const char *fault_narrow(const struct fault *fault, const struct pass *pass, struct arena *arena);

/* --- reproduction.c --- */

struct reproduction {
    struct code reduced;
    const char *reproducer; /* reproduce.c; NULL if the fault has not shown again */
    struct input input;     /* for that module; it lasts as long as the fault and the arena */
};

/* The reduction ends early on an interrupt, or once os_milliseconds() has reached the deadline.
 * `title` heads the reproducer; NULL asks for none. */
struct reproduction fault_reduce(const struct fault *fault, uint64_t deadline, const char *title,
                                 struct arena *arena);

#endif
