/* Twins: an original's create-infos with the code of another plan. */
#include "layer/live/state.h"

#include "layer/shaders/stage.h"

#include <stdlib.h>

/* So many of an original's twins are kept for a change back. Any other goes once no command buffer
 * holds it. */
enum { TWIN_LIMIT = 3 };

/* --- Destroying --- */

static void destroy_objects(const struct live *live, struct twin *twin)
{
    const struct logical_device *device = live->device;

    if (twin->pipeline)
        device->next.DestroyPipeline(device->handle, twin->pipeline, NULL);
    twin->pipeline = VK_NULL_HANDLE;
    for (size_t i = 0; i < LIVE_STAGE_LIMIT; i++) {
        if (twin->shaders[i])
            device->next.DestroyShaderEXT(device->handle, twin->shaders[i], NULL);
        twin->shaders[i] = VK_NULL_HANDLE;
    }
}

void twin_release(struct live *live, struct twin *twin)
{
    if (!twin || --twin->references)
        return;
    destroy_objects(live, twin);
    for (size_t i = 0; i < LIVE_LIBRARY_LIMIT; i++)
        twin_release(live, twin->libraries[i]);
    free(twin);
}

/* A command buffer that still holds one has become invalid with the original. */
void twins_destroy(struct live *live, struct original *original)
{
    for (struct twin *twin = original->twins, *next; twin; twin = next) {
        next = twin->next;
        destroy_objects(live, twin);
        twin_release(live, twin);
    }
}

/* --- Mending --- */

/* An original's create-infos under one plan. */
struct build {
    struct live *live;
    struct original *original;
    struct create_call call;

    union {
        VkPipelineShaderStageCreateInfo stages[LIVE_STAGE_LIMIT];
        VkShaderCreateInfoEXT shaders[LIVE_STAGE_LIMIT];
    };
    struct code codes[LIVE_STAGE_LIMIT];
    uint64_t key;
    uint32_t broken_stages;
};

static struct stage stage_at(struct build *build, uint32_t index)
{
    const struct original *original = build->original;

    if (original->shaders) {
        build->shaders[index] = original->shaders[index];
        return stage_of_shader_object(&build->shaders[index]);
    }
    build->stages[index] = pipeline_info_stages(&original->pipeline)[index];
    return stage_of_pipeline(&build->stages[index], pipeline_info_layout(&original->pipeline));
}

/* False if there is no code for some stage, which has been logged. Libraries are up to date. */
static bool mend(struct build *build)
{
    const struct original *original = build->original;
    struct create_call *call = &build->call;

    for (uint32_t i = 0; i < original->source_count; i++) {
        struct mend_input input = original->sources[i]->input;
        struct stage stage = stage_at(build, i);
        struct mended_stage *mended = NULL;
        struct shader_info shader;

        build->codes[i] = input.code;
        call->next_stage = &mended;
        if (create_call_mend_input(call, input, &build->codes[i], &shader) == CHANGE_REFUSED ||
            stage_specialize(call, &stage, &shader, &build->codes[i]) == CHANGE_REFUSED || !mended)
            return false;
        build->key = hash_mix(build->key, mended->outcome.hash);
        build->broken_stages |= (uint32_t)mended->outcome.has_failed_polyfill << i;
    }
    for (uint32_t i = 0; i < original->library_count; i++) {
        const struct original *library = original->libraries[i];

        build->key = hash_mix(build->key, library->current ? library->current->key : library->key);
    }
    return !call->out_of_memory;
}

/* --- Creating --- */

static struct twin *twin_of_library(const struct build *linked, struct original *library);

static VkResult create_shaders(struct build *build, struct twin *twin)
{
    const struct logical_device *device = build->call.device;
    uint32_t count = build->original->source_count;

    for (uint32_t i = 0; i < count; i++) {
        build->shaders[i].pCode = build->codes[i].words;
        build->shaders[i].codeSize = build->codes[i].size;
    }
    return device->next.CreateShadersEXT(device->handle, count, build->shaders, NULL,
                                         twin->shaders);
}

static VkResult create_graphics_pipeline(struct build *build, struct twin *twin)
{
    const struct logical_device *device = build->call.device;
    const struct original *original = build->original;
    VkGraphicsPipelineCreateInfo info = original->pipeline.graphics;
    VkPipeline libraries[LIVE_LIBRARY_LIMIT];
    VkPipelineLibraryCreateInfoKHR linked = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                             info.pNext, original->library_count, libraries};

    for (uint32_t i = 0; i < original->library_count; i++) {
        twin->libraries[i] = twin_of_library(build, original->libraries[i]);
        if (!twin->libraries[i])
            return VK_ERROR_UNKNOWN;
        libraries[i] = twin->libraries[i]->pipeline;
    }
    if (original->library_count)
        info.pNext = &linked;
    if (info.stageCount)
        info.pStages = build->stages;
    return device->next.CreateGraphicsPipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                                                &twin->pipeline);
}

static VkResult create_pipeline(struct build *build, struct twin *twin)
{
    const struct logical_device *device = build->call.device;
    const union pipeline_info *pipeline = &build->original->pipeline;

    for (uint32_t i = 0; i < build->original->source_count; i++)
        create_call_make_temporary_module(&build->call, 0, build->codes[i],
                                          &build->stages[i].module);
    if (build->call.out_of_memory)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    if (pipeline->common.sType == VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO)
        return create_graphics_pipeline(build, twin);

    VkComputePipelineCreateInfo info = pipeline->compute;
    info.stage = build->stages[0];
    return device->next.CreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                                               &twin->pipeline);
}

static struct twin *create(struct build *build)
{
    struct live *live = build->live;
    struct twin *twin = calloc(1, sizeof *twin);
    VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;

    if (twin) {
        *twin = (struct twin){.references = 1, .key = build->key};
        result =
            build->original->shaders ? create_shaders(build, twin) : create_pipeline(build, twin);
    }
    if (result == VK_SUCCESS)
        return twin;
    log_write(&live->device->instance->settings.log, LOG_WARN,
              "cannot build a pipeline under the new plan (VkResult %d); it stays as it is",
              result);
    os_lock_acquire(&live->lock);
    twin_release(live, twin);
    os_lock_release(&live->lock);
    return NULL;
}

/* --- Choosing --- */

static struct twin **link_to(struct original *original, uint64_t key)
{
    struct twin **link = &original->twins;

    while (*link && (*link)->key != key)
        link = &(*link)->next;
    return link;
}

/* Makes it the first of the original's twins. NULL if it cannot be built. */
static struct twin *find_or_create(struct build *build)
{
    struct original *original = build->original;
    struct twin **link = link_to(original, build->key), *twin = *link ? *link : create(build);

    if (!twin)
        return NULL;
    os_lock_acquire(&build->live->lock);
    *link = twin->next;
    twin->next = original->twins;
    original->twins = twin;

    link = &original->twins;
    for (unsigned kept = 0; *link && kept < TWIN_LIMIT; kept++)
        link = &(*link)->next;
    twin_release(build->live, *link);
    *link = NULL;
    os_lock_release(&build->live->lock);
    return twin;
}

/* With a reference. Even a library that has not changed is built again, since the program may
 * destroy its own at any time. */
static struct twin *twin_of_library(const struct build *linked, struct original *library)
{
    struct twin *twin = library->current ? library->current : *link_to(library, library->key);

    if (!twin) {
        struct build build = {linked->live,
                              library,
                              {linked->call.device, linked->call.device_plan, .is_query = true}};

        twin = mend(&build) && build.key == library->key ? find_or_create(&build) : NULL;
        create_call_close(&build.call);
    }
    os_lock_acquire(&linked->live->lock);
    if (twin)
        twin->references++;
    os_lock_release(&linked->live->lock);
    return twin;
}

static void update(struct live *live, struct original *original, const struct device_plan *plan)
{
    struct build build = {live, original, {live->device, plan, .is_twin = true}};
    struct twin *twin = NULL;
    bool is_taken = true;

    if (original->generation == plan->generation)
        return;
    for (uint32_t i = 0; i < original->library_count; i++) {
        update(live, original->libraries[i], plan);
        is_taken &= !original->libraries[i]->is_held;
    }

    /* A polyfill that has broken since leaves the pipeline as it was under the last good one. */
    is_taken = is_taken && mend(&build) && !(build.broken_stages & ~original->broken_stages);
    if (is_taken && build.key != original->key)
        is_taken = (twin = find_or_create(&build));
    create_call_close(&build.call);

    os_lock_acquire(&live->lock);
    original->generation = plan->generation;
    original->is_held = !is_taken;
    if (is_taken) {
        original->current = twin;
        original->broken_stages = build.broken_stages;
    }
    os_lock_release(&live->lock);
}

void twins_update(struct live *live, struct original *original)
{
    os_lock_acquire(&live->building);
    struct live_plan *plan = live_plan_acquire(live);
    update(live, original, plan->device_plan);
    os_lock_release(&live->building);
    live_plan_release(plan);
    messengers_deliver(live->device->messengers, live->device->handle);
}
