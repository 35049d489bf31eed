/* The process that has the device. It recovers from nothing: its parent starts another. */
#include "audit/device/executor/executor.h"
#include "audit/device/protocol.h"
#include "base/hash.h"
#include "vk/target.h"

struct child {
    struct os_channel parent;
    struct executor executor;
    struct digest pipeline;  /* of the executor's; zeros if it has none */
    double reported_seconds; /* of processor time */
};

static bool filters_linearly(const struct runner *runner, VkFormat format)
{
    VkFormatProperties properties;

    vkGetPhysicalDeviceFormatProperties(runner->physical_device, format, &properties);
    return properties.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
}

static uint32_t subgroup_size_of(const struct physical_device *physical)
{
    VkPhysicalDeviceSubgroupProperties subgroups = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, .subgroupSize = 1};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups};

    if (physical->api_version >= VK_API_VERSION_1_1)
        physical->get_properties2(physical->handle, &all);
    return subgroups.subgroupSize;
}

/* False if memory runs out. */
static bool gather_facts(const struct runner *runner, struct audit_device_facts *facts)
{
    const VkApplicationInfo application = {.apiVersion = runner->options.api_version};
    const VkPhysicalDeviceFeatures *features = &runner->features.core.features;
    struct device_request request = {{
        .pNext = &runner->features.core,
        .enabledExtensionCount = runner_count_names(runner->options.device_extensions),
        .ppEnabledExtensionNames = runner->options.device_extensions,
    }};
    struct physical_device physical;
    struct queries queries;

    queries_load(&queries, vkGetInstanceProcAddr, runner->instance,
                 &(VkInstanceCreateInfo){.pApplicationInfo = &application});
    bool gathered =
        physical_device_open(&physical, &queries, runner->physical_device, &request.arena) &&
        target_prepare(&facts->target, &physical, &request);
    if (gathered) {
        physical_device_describe(&physical, NULL, &facts->identity);
        facts->identity.for_passes.conditions = device_request_conditions(&request);
        facts->limits = runner->properties.limits;
        facts->subgroup_size = subgroup_size_of(&physical);
        facts->can_require_subgroup_size = facts->target.greatest_subgroup_size;
        facts->stores_in_vertex_stage = features->vertexPipelineStoresAndAtomics;
        facts->stores_in_fragment_stage = features->fragmentStoresAndAtomics;
        facts->filters_32_bit_floats = filters_linearly(runner, VK_FORMAT_R32G32B32A32_SFLOAT) &&
                                       filters_linearly(runner, VK_FORMAT_D32_SFLOAT);
    }
    device_request_free(&request);
    return gathered;
}

static bool greet(struct child *child, uint32_t device_index)
{
    const struct runner *runner = &child->executor.runner;
    struct device_greeting greeting = {executor_open(&child->executor, device_index)};

    if (!greeting.result.status) {
        greeting.support = spirv_support_of(runner);
        if (!gather_facts(runner, &greeting.facts))
            greeting.result = (struct device_result){DEVICE_UNAVAILABLE, .why = "out of memory"};
    }
    return !os_send(child->parent, &greeting, sizeof greeting, 0) && !greeting.result.status;
}

static void digest_attachment(struct digest *digest, const struct workload *workload,
                              uint32_t resource)
{
    uint32_t fields[3] = {resource};

    if (resource != WORKLOAD_NONE) {
        fields[1] = workload->resources[resource].format;
        fields[2] = workload->resources[resource].samples;
    }
    digest_add(digest, fields, sizeof fields);
}

/* Of all that goes into the pipeline, its layout and its render pass. */
static struct digest digest_pipeline(const struct workload *workload)
{
    const uint32_t fields[] = {workload->stage, workload->subgroup_size,
                               workload->push_constants.size, workload->vertices.size};
    struct digest digest = {0};

    digest_add(&digest, fields, sizeof fields);
    digest_add(&digest, workload->code.words, workload->code.size);
    digest_add(&digest, workload->partner.words, workload->partner.size);
    digest_add(&digest, workload->entry_point, strlen(workload->entry_point));
    digest_add(&digest, workload->constants,
               workload->constant_count * sizeof *workload->constants);
    digest_add(&digest, workload->data + workload->constant_values.offset,
               workload->constant_values.size);
    digest_add(&digest, workload->attributes,
               workload->attribute_count * sizeof *workload->attributes);
    for (uint32_t i = 0; i < workload->binding_count; i++) {
        const struct workload_binding *binding = &workload->bindings[i];
        const uint32_t layout[] = {binding->type, binding->count, binding->input_attachment_index};

        digest_add(&digest, layout, sizeof layout);
        if (binding->type != VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
            continue;
        for (uint32_t k = 0; k < binding->count; k++)
            digest_attachment(&digest, workload, executor_element(binding, k));
    }
    if (workload->stage == VK_SHADER_STAGE_FRAGMENT_BIT) {
        for (uint32_t i = 0; i < WORKLOAD_COLOR_LIMIT; i++)
            digest_attachment(&digest, workload, workload->colors[i]);
        digest_attachment(&digest, workload, workload->depth);
    }
    return digest;
}

static bool send_reply(struct child *child, struct device_reply reply)
{
    struct runner *runner = &child->executor.runner;
    struct os_usage usage = os_own_usage();

    reply.processor_seconds = usage.processor_seconds - child->reported_seconds;
    reply.peak_memory = usage.peak_memory;
    reply.validation_messages = runner->validation_messages;
    child->reported_seconds = usage.processor_seconds;
    runner->validation_messages = 0;
    return !os_send(child->parent, &reply, sizeof reply, 0);
}

/* Makes the workload's pipeline unless it is the last one. */
static struct device_reply prepare_pipeline(struct child *child, const struct workload *workload)
{
    struct digest wanted = digest_pipeline(workload);
    struct device_reply reply = {.is_new_pipeline =
                                     memcmp(&wanted, &child->pipeline, sizeof wanted) != 0};

    if (reply.is_new_pipeline) {
        /* To destroy the last pipeline is no part of compiling. */
        runner_release(&child->executor.runner);
        double before = os_own_usage().processor_seconds;
        reply.result = executor_compile(&child->executor, workload);
        reply.compile_seconds = os_own_usage().processor_seconds - before;
        child->pipeline = reply.result.status ? (struct digest){0} : wanted;
    }
    return reply;
}

/* False once the parent has gone. */
static bool answer(struct child *child, const struct workload *workload)
{
    struct device_reply reply = {executor_check(&child->executor, workload)};

    if (!reply.result.status)
        reply = prepare_pipeline(child, workload);
    if (!send_reply(child, reply))
        return false;
    if (reply.result.status)
        return true;

    bool is_first_run = reply.is_new_pipeline;
    reply = (struct device_reply){0};
    if (!workload->only_compiles)
        reply.result = executor_run(&child->executor, workload);
    if (is_first_run)
        reply.first_run_seconds = os_own_usage().processor_seconds - child->reported_seconds;
    return send_reply(child, reply) &&
           (reply.result.status || !os_send(child->parent, workload->data, workload->data_size, 0));
}

int audit_device_serve(void)
{
    struct child child = {0};
    uint32_t device_index;

    if (os_join_parent(&child.parent) ||
        os_receive(child.parent, &device_index, sizeof device_index, 0))
        return 1;
    os_keep_freed_memory();
    for (bool goes_on = greet(&child, device_index); goes_on;) {
        struct arena arena = {0};
        struct workload workload;

        goes_on = !protocol_receive_workload(child.parent, &arena, &workload) &&
                  answer(&child, &workload);
        arena_free(&arena);
    }
    runner_close(&child.executor.runner);
    return 0;
}
