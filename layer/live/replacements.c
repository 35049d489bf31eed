/* The last good replacement of each shader, which stands in while its file is broken. */
#include "layer/live/state.h"

#include <stdlib.h>

struct kept_replacement {
    struct handle_entry entry; /* by the shader's hash */
    struct replacement replacement;
    size_t size;
    char bytes[]; /* the file, a NUL, and the path */
};

static size_t size_of(const struct kept_replacement *kept)
{
    return sizeof *kept + kept->size + 1 + strlen(kept->bytes + kept->size + 1) + 1;
}

static void forget(void *live, void *kept)
{
    handle_table_remove(&((struct live *)live)->replacements, kept);
    free(kept);
}

void replacements_stop(struct live *live)
{
    handle_table_free(&live->replacements, forget, live);
}

/* `event` is NULL for a shader that has none. If memory runs out, none is kept. */
static void keep(struct live *live, uint64_t hash, const struct mend_event *event)
{
    size_t path_size = event ? strlen(event->replacement->path) + 1 : 0;
    struct kept_replacement *kept =
        event ? malloc(sizeof *kept + event->file.size + 1 + path_size) : NULL;

    if (kept) {
        *kept = (struct kept_replacement){{hash}, *event->replacement, event->file.size};
        memcpy(kept->bytes, event->file.bytes, kept->size + 1);
        memcpy(kept->bytes + kept->size + 1, event->replacement->path, path_size);
    }
    os_lock_acquire(&live->lock);
    struct kept_replacement *earlier = handle_table_find(&live->replacements, hash);
    if (earlier)
        forget(live, earlier);
    if (kept)
        handle_table_add(&live->replacements, &kept->entry);
    os_lock_release(&live->lock);
}

/* A copy, since another thread may replace it. */
static struct kept_replacement *recall(struct live *live, uint64_t hash, struct arena *arena)
{
    os_lock_acquire(&live->lock);
    const struct kept_replacement *kept = handle_table_find(&live->replacements, hash);
    struct kept_replacement *copy = kept ? arena_allocate(arena, size_of(kept)) : NULL;
    if (copy) {
        memcpy(copy, kept, size_of(kept));
        copy->replacement.path = copy->bytes + copy->size + 1;
    }
    os_lock_release(&live->lock);
    return copy;
}

struct mend_result live_mend(struct live *live, const struct plan *plan, struct mend_input input,
                             struct arena *arena)
{
    struct mend_bytes received = mend_input_bytes(&input);
    uint64_t hash = hash_bytes(received.bytes, received.size);
    struct mend_result result = mend_shader(plan, &input, arena);
    struct mend_event *failure = mend_find_event(&result, MEND_REPLACEMENT_FAILED);

    /* A file that is gone is not broken, but removed. */
    if (!failure || os_path_kind(failure->replacement->path) == OS_PATH_MISSING) {
        if (!result.awaits_pipeline)
            keep(live, hash, mend_find_event(&result, MEND_REPLACED));
        return result;
    }
    struct kept_replacement *kept = recall(live, hash, arena);
    if (!kept)
        return result;

    input.replacement = &kept->replacement;
    input.replacement_file = (struct os_file){kept->bytes, kept->size};
    result = mend_shader(plan, &input, arena);
    failure->next = result.events;
    result.events = failure;
    return result;
}
