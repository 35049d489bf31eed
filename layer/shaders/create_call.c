#include "layer/shaders/create_call.h"

#include "layer/live/live.h"
#include "layer/shaders/attached.h"

struct temporary_module {
    VkShaderModule module;
    struct temporary_module *next;
};

struct create_call create_call_open(VkDevice handle, bool is_query)
{
    const struct logical_device *device = logical_device_of(handle);
    struct live_plan *plan = device->live ? live_plan_acquire(device->live) : NULL;

    return (struct create_call){device, plan ? live_device_plan(plan) : device->device_plan,
                                is_query, .live_plan = plan};
}

enum change create_call_mend_input(struct create_call *call, struct mend_input input,
                                   struct code *code, struct shader_info *shader)
{
    const struct device_plan *device_plan = call->device_plan;
    struct logged_shader logged = {device_plan->logger, &input, &call->arena,
                                   .is_repeated = call->is_twin};
    struct live *live = call->device->live;
    atomic_uint totals = 0;

    logged.totals = input.is_checked ? shader->totals : &totals;
    input.tools = device_plan->companion.tools;
    input.glsl = device_plan->companion.glsl;
    input.target = &call->device->target;
    input.watch = call->device->watch.watch;
    if (!call->is_query)
        log_input(&logged);
    struct mend_result result = live ? live_mend(live, device_plan->plan, input, &call->arena)
                                     : mend_shader(device_plan->plan, &input, &call->arena);
    if (!call->is_query)
        log_result(&logged, &result);

    *shader = (struct shader_info){input.wgsl.text, result.entries, result.awaits_pipeline, input};
    if (!call->is_query)
        shader->dumped = dumped_constants_of(&logged, &result);
    if (result.awaits_pipeline && (shader->totals = arena_allocate(&call->arena, sizeof totals)))
        atomic_init(shader->totals, totals);
    shader->is_live = live;
    shader->has_failed = result.why;
    shader->subgroups = result.subgroups;
    shader->hash = result.shader.hash;
    if (live || result.awaits_pipeline || input.stage)
        shader->outcome = (struct outcome){device_plan->generation,
                                           hash_bytes(result.code.words, result.code.size),
                                           mend_find_event(&result, MEND_POLYFILL_FAILED)};

    switch (result.status) {
    case MEND_CHANGED:
        call->needs_changes |= result.required;
        *code = result.code;
        return CHANGE_MADE;
    case MEND_REFUSED:
        call->needs_changes = true;
        return CHANGE_REFUSED;
    default:
        return CHANGE_NONE;
    }
}

enum change create_call_mend(struct create_call *call, const void **chain, struct code *code,
                             struct shader_info *shader)
{
    struct mend_input input = {.code = *code};
    bool is_taken = attached_take(call, chain, &input);

    *shader = (struct shader_info){.is_wgsl = input.wgsl.text, .input = input};
    if (!is_taken)
        return CHANGE_REFUSED;
    if (!shader->is_wgsl && !logical_device_sees_shaders(call->device))
        return CHANGE_NONE;
    return create_call_mend_input(call, input, code, shader);
}

void create_call_make_temporary_module(struct create_call *call, VkShaderModuleCreateFlags flags,
                                       struct code code, VkShaderModule *module)
{
    const struct logical_device *device = call->device;
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, flags,
                                     code.size, code.words};
    struct temporary_module *temporary = create_call_allocate(call, 1, sizeof *temporary);

    if (!temporary || device->next.CreateShaderModule(device->handle, &info, NULL,
                                                      &temporary->module) != VK_SUCCESS) {
        call->out_of_memory = true;
        return;
    }
    temporary->next = call->temporary_modules;
    call->temporary_modules = temporary;
    *module = temporary->module;
}

void *create_call_allocate(struct create_call *call, size_t count, size_t size)
{
    void *items = count <= SIZE_MAX / size ? arena_allocate(&call->arena, count * size) : NULL;

    call->out_of_memory |= !items;
    return items;
}

void *create_call_copy(struct create_call *call, const void *items, size_t count, size_t size)
{
    void *copy = create_call_allocate(call, count, size);
    return copy ? memcpy(copy, items, count * size) : NULL;
}

bool create_call_fall_back(const struct create_call *call)
{
    log_write(&call->device->instance->settings.log, LOG_ERROR,
              "no memory to pass mended shaders on; %s",
              call->needs_changes ? "the call fails" : "the driver gets the originals");
    return !call->needs_changes;
}

void create_call_close(struct create_call *call)
{
    const struct logical_device *device = call->device;

    for (struct temporary_module *temporary = call->temporary_modules; temporary;
         temporary = temporary->next)
        device->next.DestroyShaderModule(device->handle, temporary->module, NULL);
    arena_free(&call->arena);
    live_plan_release(call->live_plan);

    /* Twins are built under a lock. */
    if (!call->is_twin && !call->is_query)
        messengers_deliver(device->messengers, device->handle);
}
