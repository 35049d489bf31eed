/* Sets of small numbers, as arrays of bits. All zeros is the empty set. */
#ifndef BASE_BITS_H
#define BASE_BITS_H

#include <stdbool.h>
#include <stdint.h>

/* The length of an array for the numbers below `limit`. */
#define BITS_WORDS(limit) (((limit) + 63) / 64)

static inline bool bits_has(const uint64_t *bits, uint32_t index)
{
    return bits[index / 64] >> index % 64 & 1;
}

static inline void bits_add(uint64_t *bits, uint32_t index)
{
    bits[index / 64] |= UINT64_C(1) << index % 64;
}

static inline void bits_remove(uint64_t *bits, uint32_t index)
{
    bits[index / 64] &= ~(UINT64_C(1) << index % 64);
}

#endif
