#include "base/arena.h"

#include "base/macros.h"

#include <stdint.h>
#include <stdlib.h>

#ifdef ARENA_POISONED
#include <sanitizer/asan_interface.h>
enum { GAP = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { GAP = 0 };
#endif

enum { SMALLEST_CHUNK = 32 << 10, LARGEST_CHUNK = 512 << 10, LARGEST_EXPECTATION = 8 << 20 };

struct arena_chunk {
    struct arena_chunk *next;
    uint64_t pieces[];
};

static size_t room_under_cap(const struct arena *arena)
{
    size_t cap = arena->cap ? arena->cap : ARENA_DEFAULT_CAP;
    return cap > arena->reserved ? cap - arena->reserved : 0;
}

static char *add_chunk(struct arena *arena, size_t size)
{
    if (size > room_under_cap(arena))
        return NULL;
    struct arena_chunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk)
        return NULL;
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->reserved += size;
    ASAN_POISON_MEMORY_REGION(chunk->pieces, size);
    return (char *)chunk->pieces;
}

static bool open_chunk(struct arena *arena, size_t size)
{
    char *chunk = add_chunk(arena, size);

    if (chunk) {
        arena->next = chunk;
        arena->end = chunk + size;
    }
    return chunk;
}

bool arena_expect(struct arena *arena, size_t size)
{
    size = MIN(MIN(size, LARGEST_EXPECTATION), room_under_cap(arena) / 2);
    size = ROUND_UP(size, ARENA_ALIGNMENT);
    return size <= (size_t)(arena->end - arena->next) || open_chunk(arena, size);
}

static char *take(struct arena *arena, size_t size)
{
    if (!arena->next || size > (size_t)(arena->end - arena->next)) {
        size_t smallest = arena->smallest_chunk ? arena->smallest_chunk : SMALLEST_CHUNK;
        size_t chunk_size =
            ROUND_UP(MIN(MAX(arena->reserved / 4, smallest), LARGEST_CHUNK), ARENA_ALIGNMENT);

        /* A large piece gets a chunk of its own, so that the open chunk's room is not lost. */
        if (size > chunk_size / 2)
            return add_chunk(arena, size);
        if (!open_chunk(arena, chunk_size))
            return NULL;
    }
    arena->next += size;
    return arena->next - size;
}

void *arena_allocate_slowly(struct arena *arena, size_t size)
{
    char *piece = size < SIZE_MAX / 2 ? take(arena, ROUND_UP(size, ARENA_ALIGNMENT) + GAP) : NULL;
    if (piece)
        ASAN_UNPOISON_MEMORY_REGION(piece, size);
    return piece;
}

void arena_give_back(struct arena *arena, const void *rest, const void *end)
{
    size_t size = (size_t)((const char *)end - (const char *)rest) & ~(size_t)(ARENA_ALIGNMENT - 1);

    if (end == arena->next)
        arena->next -= size;
}

void arena_free(struct arena *arena)
{
    for (struct arena_chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = (struct arena){.cap = arena->cap};
}
