/* The program's pipelines and shader objects, from their creation until nothing needs them. */
#include "layer/hooks.h"
#include "layer/live/state.h"

#include <stdlib.h>

/* About a third of a usual graphics pipeline. */
enum { CHUNK_SIZE = 640 };

/* --- Shaders, of which pipelines share one copy --- */

static struct source *add_source(struct job *job, struct live *live, const struct mend_input *input,
                                 uint64_t hash)
{
    struct mend_bytes received = mend_input_bytes(input);
    size_t path_size = input->wgsl.path ? strlen(input->wgsl.path) + 1 : 0;
    struct source *source = malloc(sizeof *source + received.size + path_size);

    if (!source)
        job_fail_memory(job);
    *source = (struct source){{hash}};
    char *bytes = memcpy(source->words, received.bytes, received.size);
    const char *path =
        path_size ? memcpy(bytes + received.size, input->wgsl.path, path_size) : NULL;

    if (input->wgsl.text)
        source->input.wgsl = (struct wgsl_source){path, bytes, received.size};
    else
        source->input.code = (struct code){source->words, received.size};
    handle_table_add(&live->sources, &source->entry);
    return source;
}

static struct source *acquire_source(struct job *job, struct live *live,
                                     const struct mend_input *input)
{
    struct mend_bytes received = mend_input_bytes(input);
    uint64_t hash = hash_bytes(received.bytes, received.size);
    struct source *source = handle_table_find(&live->sources, hash);

    if (!source)
        source = add_source(job, live, input, hash);
    source->references++;
    return source;
}

static void release_source(void *context, void *structure)
{
    struct live *live = context;
    struct source *source = structure;

    if (--source->references)
        return;
    handle_table_remove(&live->sources, &source->entry);
    free(source);
}

/* --- Keeping --- */

/* One original on its way in. */
struct keeping {
    struct live *live;
    const struct batch *batch;
    const char *handles;
    bool has_shader_objects;

    uint32_t items[LIVE_STAGE_LIMIT], item_count; /* of the batch */
    struct original *original;
};

static const void *info_at(const struct batch *batch, uint32_t item)
{
    return (const char *)batch->originals + item * batch->item_size;
}

static uint64_t handle_at(const struct keeping *k, uint32_t item)
{
    uint64_t handle;

    memcpy(&handle, k->handles + item * sizeof handle, sizeof handle);
    return handle;
}

static struct handle_table *table_of(struct live *live, const struct original *original)
{
    return original->shaders ? &live->shaders : &live->pipelines;
}

/* The key is of its stages in their order, and then of its libraries, as for a twin. A module or a
 * library may be of an older plan than the call. */
static void keep_sources(struct job *job, const struct keeping *k, uint32_t expected)
{
    struct original *original = k->original;

    for (uint32_t i = 0; k->batch->stages && i < k->item_count; i++) {
        for (const struct mended_stage *stage = k->batch->stages[k->items[i]];
             stage && original->source_count < LIVE_STAGE_LIMIT; stage = stage->next) {
            struct source *source = acquire_source(job, k->live, &stage->input);

            original->broken_stages |= (uint32_t)stage->outcome.has_failed_polyfill
                                       << original->source_count;
            original->sources[original->source_count++] = source;
            original->key = hash_mix(original->key, stage->outcome.hash);
            original->generation = MIN(original->generation, stage->outcome.generation);
        }
    }
    if (original->source_count != expected)
        job_fail(job, FAILURE_UNSUPPORTED, "the layer has not seen its code");
    for (uint32_t i = 0; i < original->library_count; i++) {
        const struct original *library = original->libraries[i];

        original->key = hash_mix(original->key, library->key);
        original->generation =
            MIN(original->generation, library->current ? 0 : library->generation);
    }
}

static void copy_shader_infos(struct job *job, const struct keeping *k)
{
    struct original *original = k->original;

    original->shaders = JOB_NEW_ARRAY(job, VkShaderCreateInfoEXT, k->item_count);
    for (uint32_t i = 0; i < k->item_count; i++) {
        original->shaders[i] = *(const VkShaderCreateInfoEXT *)info_at(k->batch, k->items[i]);
        if (original->shaders[i].codeType == VK_SHADER_CODE_TYPE_BINARY_EXT)
            job_fail(job, FAILURE_UNSUPPORTED, "it comes as a binary");
        copy_shader_info(job, k->live, original, &original->shaders[i]);
    }
}

static void make_original(struct job *job, void *data)
{
    struct keeping *k = data;
    struct original *original = k->original = JOB_NEW(job, struct original);

    original->references = 1;
    original->serial = ++k->live->serial;
    original->generation = k->batch->call.device_plan->generation;
    if (k->has_shader_objects) {
        copy_shader_infos(job, k);
        keep_sources(job, k, k->item_count);
    } else {
        copy_pipeline_info(job, k->live, original, info_at(k->batch, k->items[0]));
        keep_sources(job, k, pipeline_info_stage_count(&original->pipeline));
    }

    original->members = JOB_NEW_ARRAY(job, struct member, k->item_count);
    original->references += original->member_count = k->item_count;
    for (uint32_t i = 0; i < k->item_count; i++) {
        original->members[i] = (struct member){{handle_at(k, k->items[i])}, original};
        handle_table_add(table_of(k->live, original), &original->members[i].entry);
    }
}

static void keep(struct keeping k)
{
    struct job job = {.arena.smallest_chunk = CHUNK_SIZE};

    os_lock_acquire(&k.live->lock);
    bool is_kept = job_run(&job, make_original, &k);
    if (k.original) {
        k.original->arena = job.arena;
        original_release(k.live, k.original);
    }
    os_lock_release(&k.live->lock);

    if (!is_kept) {
        logger_count_fixed_pipeline(k.batch->call.device_plan->logger);
        log_write(&k.live->device->instance->settings.log, LOG_INFO,
                  "a %s cannot change while the program runs: %s",
                  k.has_shader_objects ? "shader object" : "pipeline", job.failure.message);
    }
}

void live_keep(const struct batch *batch, const void *handles)
{
    const VkBaseInStructure *first = batch->originals;
    const struct keeping none = {batch->call.device->live, batch, handles,
                                 batch->count &&
                                     first->sType == VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT};
    struct keeping linked = none;

    for (uint32_t i = 0; i < batch->count; i++) {
        const VkShaderCreateInfoEXT *shader = none.has_shader_objects ? info_at(batch, i) : NULL;
        struct keeping alone = none;

        if (!handle_at(&none, i))
            continue;
        bool is_linked = shader && shader->flags & VK_SHADER_CREATE_LINK_STAGE_BIT_EXT &&
                         linked.item_count < LIVE_STAGE_LIMIT;
        struct keeping *k = is_linked ? &linked : &alone;

        k->items[k->item_count++] = i;
        if (!is_linked)
            keep(alone);
    }
    if (linked.item_count)
        keep(linked);
}

/* --- Letting go --- */

void original_release(struct live *live, struct original *original)
{
    if (--original->references)
        return;
    twins_destroy(live, original);
    for (uint32_t i = 0; i < original->library_count; i++)
        original_release(live, original->libraries[i]);
    for (uint32_t i = 0; i < original->source_count; i++)
        release_source(live, original->sources[i]);
    VECTOR_FOR_EACH(struct retained *, retained, &original->retained)
        retained_release(live, *retained);

    struct arena arena = original->arena;
    arena_free(&arena);
}

static void remove_member(void *live, void *structure)
{
    struct member *member = structure;

    handle_table_remove(table_of(live, member->original), &member->entry);
    original_release(live, member->original);
}

void originals_stop(struct live *live)
{
    handle_table_free(&live->pipelines, remove_member, live);
    handle_table_free(&live->shaders, remove_member, live);
    handle_table_free(&live->sources, release_source, live);
}

/* Before the driver destroys it, since another thread may then be given the same handle. */
static void forget(struct live *live, struct handle_table *table, uint64_t handle)
{
    os_lock_acquire(&live->lock);
    struct member *member = handle_table_find(table, handle);
    if (member)
        remove_member(live, member);
    os_lock_release(&live->lock);
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyPipeline(VkDevice handle, VkPipeline pipeline,
                                                const VkAllocationCallbacks *allocator)
{
    struct live *live = live_of(handle);

    forget(live, &live->pipelines, (uint64_t)pipeline);
    live->device->next.DestroyPipeline(handle, pipeline, allocator);
}

VKAPI_ATTR void VKAPI_CALL hook_DestroyShaderEXT(VkDevice handle, VkShaderEXT shader,
                                                 const VkAllocationCallbacks *allocator)
{
    struct live *live = live_of(handle);

    forget(live, &live->shaders, (uint64_t)shader);
    live->device->next.DestroyShaderEXT(handle, shader, allocator);
}
