/* What the audit and its child say to each other. Both are one program, so structures travel as
 * they lie in memory.
 *
 *     parent                child
 *     the device's index
 *                           a greeting
 *     a workload
 *                           a reply, when it has the pipeline or has given up
 *                           with a pipeline, a reply when it has run
 *                           if that went well, the data
 *     a workload…
 */
#ifndef AUDIT_DEVICE_PROTOCOL_H
#define AUDIT_DEVICE_PROTOCOL_H

#include "audit/device/device.h"
#include "audit/device/spirv_support.h"
#include "base/os.h"

struct device_greeting {
    struct device_result result;
    struct audit_device_facts facts;
    struct spirv_support support;
};

struct device_reply {
    struct device_result result;
    bool is_new_pipeline;

    /* Since the reply before. */
    double processor_seconds, compile_seconds, first_run_seconds;
    unsigned validation_messages;

    uint64_t peak_memory;
};

os_error protocol_send_workload(struct os_channel channel, const struct workload *workload,
                                unsigned timeout_milliseconds);

/* The workload's parts are allocated in `arena`. */
os_error protocol_receive_workload(struct os_channel channel, struct arena *arena,
                                   struct workload *workload);

#endif
