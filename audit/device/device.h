/* The device, in a child process that serves one workload after another. Drivers crash and hang;
 * the child is then started again for the next. Our own layer is off in it. */
#ifndef AUDIT_DEVICE_DEVICE_H
#define AUDIT_DEVICE_DEVICE_H

#include "audit/device/result.h"
#include "audit/device/workload.h"
#include "base/job.h"
#include "config/identity/device.h"
#include "ir/builder/target.h"

struct audit_device_facts {
    struct device identity; /* for the plan; for_passes is that of the child's logical device */
    struct ir_target target;
    VkPhysicalDeviceLimits limits;
    uint32_t subgroup_size;
    bool can_require_subgroup_size; /* in a compute stage */
    bool stores_in_vertex_stage, stores_in_fragment_stage;
    bool filters_32_bit_floats; /* linearly, in R32G32B32A32_SFLOAT and D32_SFLOAT */
};

struct audit_device;

/* The first argument with which the command calls audit_device_serve(). */
#define AUDIT_DEVICE_ARGUMENT "--serve-device"

/* `arguments` start this program so that it calls audit_device_serve(), and must last. NULL with
 * the cause in `why`. */
struct audit_device *audit_device_open(const char *const *arguments, uint32_t index,
                                       struct failure *why);
void audit_device_close(struct audit_device *device);

enum { AUDIT_DEVICE_TIMEOUT = 20000 };

/* How long one compilation or one run may take before it is a hang; at first the above. Time that
 * the child spends waiting for a processor hardly counts. */
void audit_device_set_timeout(struct audit_device *device, unsigned milliseconds);

/* Shortens the timeout to this, until it is given 0 or the timeout is set again. */
void audit_device_hurry(struct audit_device *device, unsigned milliseconds);

const struct audit_device_facts *audit_device_facts(const struct audit_device *device);

/* The name of a capability or extension of the module that the child's device has not enabled, or
 * else a phrase for a version of SPIR-V that is too new for it; NULL if it may have the module. */
const char *audit_device_lacks(const struct audit_device *device, struct workload_code code);

/* Runs the workload. `results` has workload->data_size bytes, and gets the data with what was read
 * back, and with the addresses filled in. Consecutive workloads that differ only in their resources
 * and data share one pipeline. A crash counts only if a fresh child has it too. */
struct device_result audit_device_run(struct audit_device *device, const struct workload *workload,
                                      uint8_t *results);

/* The processor time that the children have spent so far in all, for the benchmark. */
double audit_device_seconds(const struct audit_device *device);

struct audit_device_usage {
    /* Parts of audit_device_seconds(): making modules and pipelines, and each pipeline's first
     * run, which is when lavapipe generates its code. */
    double compile_seconds, first_run_seconds;

    uint64_t peak_memory; /* of any child, in bytes */
    unsigned children, pipelines;
    unsigned validation_messages; /* if the environment enables a validation layer */
};

struct audit_device_usage audit_device_usage(const struct audit_device *device);

/* The child's whole life. Returns its exit status. */
int audit_device_serve(void);

#endif
