/* The buffer that watched shaders write and the host reads. It starts as zeros, and only the device
 * writes to it. */
#ifndef MEND_WATCH_BUFFER_H
#define MEND_WATCH_BUFFER_H

#include <stdatomic.h>
#include <stdint.h>

enum {
    WATCH_SLOT_LIMIT = 1 << 19,
    WATCH_RECORD_LIMIT = 1 << 12,
    WATCH_OPERAND_WORDS = 64, /* two dmat4 */
};

/* The words of a record. */
enum {
    /* The number of bits that are set in the others. Nothing orders the device's stores for a host
     * that has not waited, but one that is still missing can only lower that number. */
    WATCH_BIT_COUNT,
    WATCH_SLOT,
    WATCH_FINDING,  /* see watch_finding() */
    WATCH_OPERANDS, /* each scalar as one word, or as two if it has 64 bits */
    WATCH_RECORD_WORDS = WATCH_OPERANDS + WATCH_OPERAND_WORDS,
};

/* A finding is never 0. It names a site by its index, and has this bit unless what the site has
 * made is an infinity. */
enum { WATCH_IS_NAN = 1 };

static inline uint32_t watch_finding(uint32_t site)
{
    return (site + 1) << 1;
}

static inline uint32_t watch_site_of(uint32_t finding)
{
    return (finding >> 1) - 1;
}

struct watch_buffer {
    atomic_uint record_count; /* it goes on counting past the limit */
    atomic_uint records[WATCH_RECORD_LIMIT][WATCH_RECORD_WORDS];

    /* One for each shader. The invocation that sets it takes the next record. */
    atomic_uint slots[WATCH_SLOT_LIMIT];
};

#endif
