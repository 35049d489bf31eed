/* The audit's end: it starts the child, and tells how it has died. */
#include "audit/device/device.h"

#include "audit/device/protocol.h"
#include "ir/raw.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { START_MILLISECONDS = 60000, EXIT_MILLISECONDS = 10000 };

struct audit_device {
    const char *const *arguments;
    uint32_t index;
    unsigned timeout, usual_timeout;
    struct device_greeting greeting;

    struct os_channel channel;
    unsigned pipelines_of_child;

    double processor_seconds;
    struct audit_device_usage usage;
};

static struct device_result failed(enum device_status status, const char *format, ...)
    PRINTF_LIKE(2, 3);

static struct device_result failed(enum device_status status, const char *format, ...)
{
    struct device_result result = {status};
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(result.why, sizeof result.why, format, arguments);
    va_end(arguments);
    return result;
}

/* Ends the child after the channel has failed with `error`, and says what has happened. Before the
 * child has greeted us, it may not have reached the driver. */
static struct device_result bury_child(struct audit_device *device, os_error error,
                                       unsigned timeout, bool has_greeted)
{
    struct os_ending ending =
        os_child_stop(&device->channel, error == OS_CLOSED ? EXIT_MILLISECONDS : 1);
    const char *who = has_greeted ? "the driver" : "its process";

    if (os_interrupted())
        return failed(DEVICE_INTERRUPTED, "interrupted");
    if (error == OS_SILENT)
        return failed(DEVICE_HUNG, "%s hangs (no answer in %u seconds)", who,
                      (timeout + 999) / 1000);
    if (error != OS_CLOSED)
        return failed(DEVICE_UNAVAILABLE, "cannot reach the device's process: %s",
                      os_error_text(error));
    if (ending.kind == OS_SIGNALLED && !os_signal_is_crash(ending.code))
        return failed(
            DEVICE_UNSUPPORTED,
            "the device's process was ended from outside (%s), perhaps for lack of memory",
            os_signal_text(ending.code));
    if (ending.kind == OS_SIGNALLED)
        return failed(DEVICE_CRASHED, "%s crashes (%s)", who, os_signal_text(ending.code));
    if (ending.kind == OS_EXITED)
        return failed(DEVICE_CRASHED, "%s ends%s (exit status %d)", who,
                      has_greeted ? " the process" : "", ending.code);
    return failed(DEVICE_CRASHED, "%s crashes", who);
}

static struct device_result start_child(struct audit_device *device)
{
    /* A cache could hide the compiler's faults and its time, and the audit would flood it. */
    static const struct os_assignment environment[] = {
        {"SHADERMEND_DISABLE", "1"},
        {"MESA_SHADER_CACHE_DISABLE", "true"},
        {"__GL_SHADER_DISK_CACHE", "0"},
        {"AMD_VK_USE_PIPELINE_CACHE", "false"},
        {0},
    };
    /* What drivers print would garble the audit's output, but who asks for a layer wants to read
     * it. */
    enum os_stream stream = os_variable("VK_INSTANCE_LAYERS") || os_variable("VK_LOADER_DEBUG")
                                ? OS_STREAM_TO_ERROR
                                : OS_STREAM_DISCARD;
    struct os_command command = {device->arguments, environment, stream, stream};
    struct device_greeting greeting;
    os_error error = os_child_start(&command, &device->channel);

    if (error)
        return failed(DEVICE_UNAVAILABLE, "cannot start %s: %s", device->arguments[0],
                      os_error_text(error));
    device->usage.children++;
    device->pipelines_of_child = 0;

    error = os_send(device->channel, &device->index, sizeof device->index, START_MILLISECONDS);
    if (!error)
        error = os_receive(device->channel, &greeting, sizeof greeting, START_MILLISECONDS);
    if (!error && !greeting.result.status) {
        device->greeting = greeting;
        return greeting.result;
    }
    if (error)
        greeting.result = bury_child(device, error, START_MILLISECONDS, false);
    else
        os_child_stop(&device->channel, EXIT_MILLISECONDS);
    if (greeting.result.status == DEVICE_INTERRUPTED)
        return greeting.result;
    return failed(DEVICE_UNAVAILABLE, "cannot open device %u: %s", device->index,
                  greeting.result.why);
}

struct audit_device *audit_device_open(const char *const *arguments, uint32_t index,
                                       struct failure *why)
{
    struct audit_device *device = malloc(sizeof *device);

    if (!device) {
        failure_set(why, FAILURE_MEMORY, "out of memory");
        return NULL;
    }
    *device = (struct audit_device){arguments, index, AUDIT_DEVICE_TIMEOUT, AUDIT_DEVICE_TIMEOUT};
    struct device_result result = start_child(device);
    if (!result.status)
        return device;
    failure_set(why, FAILURE_UNSUPPORTED, "%s", result.why);
    free(device);
    return NULL;
}

void audit_device_close(struct audit_device *device)
{
    if (device && device->channel.child)
        os_child_stop(&device->channel, EXIT_MILLISECONDS);
    free(device);
}

void audit_device_set_timeout(struct audit_device *device, unsigned milliseconds)
{
    device->timeout = device->usual_timeout = milliseconds;
}

void audit_device_hurry(struct audit_device *device, unsigned milliseconds)
{
    device->timeout = MIN(device->usual_timeout, milliseconds ? milliseconds : UINT32_MAX);
}

const struct audit_device_facts *audit_device_facts(const struct audit_device *device)
{
    return &device->greeting.facts;
}

const char *audit_device_lacks(const struct audit_device *device, struct workload_code code)
{
    const char *name = spirv_support_lacks(&device->greeting.support, code);

    if (!name && ir_raw_version(code.words, code.size) > device->greeting.facts.target.version)
        return "this version of SPIR-V";
    return name;
}

static os_error receive_reply(struct audit_device *device, struct device_result *result)
{
    struct device_reply reply;
    os_error error = os_receive(device->channel, &reply, sizeof reply, device->timeout);

    if (error)
        return error;
    *result = reply.result;
    device->pipelines_of_child += reply.is_new_pipeline;
    device->processor_seconds += reply.processor_seconds;
    device->usage.pipelines += reply.is_new_pipeline;
    device->usage.compile_seconds += reply.compile_seconds;
    device->usage.first_run_seconds += reply.first_run_seconds;
    device->usage.validation_messages += reply.validation_messages;
    device->usage.peak_memory = MAX(device->usage.peak_memory, reply.peak_memory);
    return 0;
}

static struct device_result run_once(struct audit_device *device, const struct workload *workload,
                                     uint8_t *results)
{
    struct device_result result = {DEVICE_DONE};

    if (os_interrupted())
        return failed(DEVICE_INTERRUPTED, "interrupted");
    if (!device->channel.child)
        result = start_child(device);
    if (result.status)
        return result;

    os_error error = protocol_send_workload(device->channel, workload, device->timeout);
    if (!error)
        error = receive_reply(device, &result);
    bool is_compiled = !error && !result.status;
    if (is_compiled)
        error = receive_reply(device, &result);
    if (!error && !result.status)
        error = os_receive(device->channel, results, workload->data_size, device->timeout);

    if (error)
        result = bury_child(device, error, device->timeout, true);
    else if (result.status == DEVICE_CRASHED) /* A lost device stays lost. */
        os_child_stop(&device->channel, 1);
    result.is_compiled = is_compiled;
    return result;
}

struct device_result audit_device_run(struct audit_device *device, const struct workload *workload,
                                      uint8_t *results)
{
    bool is_fresh = !device->channel.child || !device->pipelines_of_child;
    struct device_result result = run_once(device, workload, results);

    /* An earlier shader may have done the damage. */
    if (result.status == DEVICE_CRASHED && !is_fresh)
        result = run_once(device, workload, results);
    return result;
}

double audit_device_seconds(const struct audit_device *device)
{
    return device->processor_seconds;
}

struct audit_device_usage audit_device_usage(const struct audit_device *device)
{
    return device->usage;
}
