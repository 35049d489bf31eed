/* Memory that is handed out piece by piece and freed all at once. Pieces never move. An arena
 * belongs to one thread at a time. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/macros.h"

#include <stdbool.h>
#include <stddef.h>

#if defined(__SANITIZE_ADDRESS__)
#define ARENA_POISONED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ARENA_POISONED 1
#endif
#endif

enum { ARENA_ALIGNMENT = 8 };

/* With the largest input beside it, this stays under 1 GiB. */
#define ARENA_DEFAULT_CAP ((size_t)704 << 20)

/* All zeros is an empty arena, which has allocated nothing. */
struct arena {
    char *next, *end;
    struct arena_chunk *chunks;
    size_t reserved;       /* bytes taken from the system */
    size_t smallest_chunk; /* for an arena that holds little for long; 0 means 32 KiB */
    size_t cap;            /* the most that `reserved` may reach; 0 means ARENA_DEFAULT_CAP */
};

/* The path of arena_allocate() that may take a new chunk. */
void *arena_allocate_slowly(struct arena *arena, size_t size);

/* Uninitialised memory, or NULL when the system or the cap refuses. */
static inline void *arena_allocate(struct arena *arena, size_t size)
{
#ifndef ARENA_POISONED
    /* The room is a multiple of the alignment, so the rounded size fits too. */
    if (LIKELY(size < (size_t)(arena->end - arena->next))) {
        void *piece = arena->next;
        arena->next += ROUND_UP(size, ARENA_ALIGNMENT);
        return piece;
    }
#endif
    return arena_allocate_slowly(arena, size);
}

/* Takes room for about `size` bytes of pieces at once; false when the system or the cap refuses.
 * glibc keeps the pages of one large block for the next job, but hands those of many small ones
 * back, and to fault them in again costs more than most jobs do. */
bool arena_expect(struct arena *arena, size_t size);

/* Takes back the rest of a piece that ends at `end`, if no other piece has followed it. */
void arena_give_back(struct arena *arena, const void *rest, const void *end);

/* Frees every piece. The arena keeps its cap and can be used again. */
void arena_free(struct arena *arena);

#endif
