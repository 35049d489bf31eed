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

/* The lowest number in the set from `index` on. There must be one. */
static inline uint32_t bits_next(const uint64_t *bits, uint32_t index)
{
    uint32_t word = index / 64;
    uint64_t rest = bits[word] & UINT64_MAX << index % 64;

    while (!rest)
        rest = bits[++word];
    return word * 64 + (uint32_t)__builtin_ctzll(rest);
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
