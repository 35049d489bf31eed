#include "mend/watch/slots.h"

#include "mend/watch/buffer.h"

#include <stdlib.h>

const size_t watch_buffer_size = sizeof(struct watch_buffer);

struct watch *watch_create(struct watch_target target)
{
    struct watch *watch = calloc(1, sizeof *watch);

    if (watch)
        watch->target = target;
    return watch;
}

void watch_destroy(struct watch *watch)
{
    if (watch)
        job_free(&watch->job);
    free(watch);
}

struct request {
    struct watch *watch;
    uint64_t key;
    uint32_t slot;
    const struct watched_shader *shader;
};

static bool run_locked(void (*work)(struct job *, void *), struct request *request,
                       struct failure *failure)
{
    struct watch *watch = request->watch;

    os_lock_acquire(&watch->lock);
    bool done = job_run(&watch->job, work, request);
    if (!done)
        *failure = watch->job.failure;
    os_lock_release(&watch->lock);
    return done;
}

static void take(struct job *job, void *data)
{
    struct request *request = data;
    struct watch *watch = request->watch;

    if (!map_get(&watch->slots, request->key).number) {
        if (watch->shaders.count == WATCH_SLOT_LIMIT)
            job_fail(job, FAILURE_LIMIT, "the device has had %d shaders", WATCH_SLOT_LIMIT);
        VECTOR_PUSH(job, &watch->shaders, (struct watched_shader){0});
        map_at(job, &watch->slots, request->key)->number = watch->shaders.count;
    }
    request->slot = (uint32_t)map_get(&watch->slots, request->key).number - 1;
}

bool watch_take_slot(struct watch *watch, uint64_t key, uint32_t *slot, struct failure *failure)
{
    struct request request = {watch, key};
    bool done = run_locked(take, &request, failure);

    *slot = request.slot;
    return done;
}

static void fill(struct job *job, void *data)
{
    const struct request *request = data;
    struct watched_shader *kept = &request->watch->shaders.items[request->slot];
    struct watched_shader copy = *request->shader;
    struct watch_sites *sites = &copy.sites;

    if (kept->sites.list.count)
        return;
    sites->list.items =
        job_copy(job, sites->list.items, sites->list.count, sizeof *sites->list.items);
    sites->files.items = job_copy(job, sites->files.items, sites->files.count, 1);
    *kept = copy;
}

bool watch_fill_slot(struct watch *watch, uint32_t slot, const struct watched_shader *shader,
                     struct failure *failure)
{
    return run_locked(fill, &(struct request){watch, .slot = slot, .shader = shader}, failure);
}
