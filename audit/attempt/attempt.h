/* One run of the reference, laid out for the device, run there and compared. */
#ifndef AUDIT_ATTEMPT_ATTEMPT_H
#define AUDIT_ATTEMPT_ATTEMPT_H

#include "audit/device/device.h"
#include "audit/harness/harness.h"
#include "audit/inputs/input.h"

enum outcome {
    OUTCOME_NOTHING, /* there was nothing to compare, or a crash that may be the shader's own */
    OUTCOME_AGREES,
    OUTCOME_DIFFERS,
    OUTCOME_FAILS,       /* the driver crashes, hangs or rejects the shader */
    OUTCOME_UNSUPPORTED, /* by the device */
    OUTCOME_STOPPED,     /* by an interrupt, or for lack of a device */
};

struct comparison {
    struct workload_check check;
    uint32_t region;
    const struct cell *cell; /* NULL for bytes that were to stay as they were */
};

/* The caller sets the first three or four, and calls attempt_free() in the end. */
struct attempt {
    struct audit_device *device;
    const struct harness *harness;
    const struct input *input;

    /* Optional: the device gets this one's code, which must meet the other's expectations. */
    const struct harness *instead;

    const struct run *run;
    struct workload workload;
    struct workload_range *ranges; /* by region */
    VECTOR(struct comparison) comparisons;

    enum outcome outcome;
    struct device_result result;
    uint8_t *results;
    const struct comparison *failed; /* the first, for OUTCOME_DIFFERS */

    struct job job, run_job;
};

/* With a run that the caller has made and keeps. One that is not complete only has the pipeline
 * made. */
enum outcome attempt_with_run(struct attempt *attempt, const struct run *run);

/* Runs the reference first. */
enum outcome attempt_run(struct attempt *attempt, struct observer observer);

void attempt_free(struct attempt *attempt);

static inline struct workload_code workload_code_of(struct code code)
{
    return (struct workload_code){code.words, (uint32_t)code.size};
}

/* --- layout.c --- */

void attempt_lay_out(struct attempt *attempt);

#endif
