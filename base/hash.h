#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* XXH3-64, as `xxhsum -H3` prints it. Users' dumps and rules name shaders by it. */
uint64_t hash_bytes(const void *bytes, size_t size);

/* The hash by which Fossilize and Pyroveil name a shader module. */
uint64_t hash_as_fossilize(const uint32_t *words, size_t size);

/* A running 128-bit digest of a sequence of fields. All zeros is the empty sequence. */
struct digest {
    uint8_t bytes[16];
};

void digest_add(struct digest *digest, const void *bytes, size_t size);

/* One step of a quick hash for in-memory tables. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0xFF51AFD7ED558CCD);
    return hash ^ (hash >> 32);
}

#endif
