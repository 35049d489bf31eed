/* The audit of one shader: the reference and the device run it on the same inputs, and where they
 * differ, the first instruction that goes wrong is sought. Nothing here may be called inside a job.
 */
#ifndef AUDIT_AUDIT_H
#define AUDIT_AUDIT_H

#include "audit/device/device.h"
#include "audit/subject.h"
#include "mend/spirv_tools.h"

struct auditor {
    struct audit_device *device;
    const struct spirv_tools *tools;
    uint64_t seed;
    /* Of this device; see audit/expose/survey.h. With NULL, only outputs are compared. */
    struct experience *experience;
    bool skips_locating_failures; /* which takes a crash or a hang for each step */

    /* Optional: the milliseconds after which a variant of a module with a fault is given up. */
    unsigned variant_timeout;
};

/* The gravest last. */
enum verdict {
    VERDICT_AGREES,
    VERDICT_UNSUPPORTED,
    VERDICT_UNDECIDED,
    VERDICT_PROGRAM,
    VERDICT_DRIVER,
    VERDICT_COUNT,
};

extern const char *const verdict_names[VERDICT_COUNT];

/* How much of a shader the verdict rests on. */
struct coverage {
    uint32_t inputs; /* that the device has run */
    uint32_t blocks, visited_blocks;
    uint32_t outputs, compared_outputs; /* scalars, on the input with the most of the latter */
};

struct finding {
    enum verdict verdict;
    const char *why;   /* a phrase; NULL if it agrees */
    ir_op instruction; /* 0 if there is none to name */
    ir_id id;          /* its result, or 0 */
    struct coverage coverage;

    const char *cover;   /* the pass that covers up the program's mistake, or NULL */
    struct fault *fault; /* the driver's; see audit/fault.h */

    bool is_accepted; /* the device has made its pipeline, and has never failed on it */
    bool is_stopped;  /* by an interrupt or for lack of a device, before there was a verdict */
};

/* False for a module that is known to be invalid, and `finding` then says why. */
bool audit_validate(const struct auditor *auditor, struct code code, struct arena *arena,
                    struct finding *finding);

/* For any other module. The strings are in `arena`. The subject and the auditor must
 * last until fault_free(). */
struct finding audit_subject(const struct auditor *auditor, struct subject subject,
                             struct arena *arena);

#endif
