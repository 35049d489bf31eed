/* A module's words, read in place: no lift, no allocation. The module may be malformed, and reading
 * then stops early. Every `size` is in bytes, and `words` may be NULL. */
#ifndef IR_RAW_H
#define IR_RAW_H

#include "ir/grammar/op.h"

#include <stdbool.h>
#include <stddef.h>

/* SPIR-V 2.3, "Physical Layout of a SPIR-V Module and Instruction". */
enum { IR_HEADER_WORDS = 5 };

/* An iterator over instructions. */
struct ir_raw {
    const uint32_t *words; /* the current instruction, from its first word */
    uint32_t opcode, count;
    const uint32_t *next, *end; /* they differ after the last step if the module is malformed */
};

/* An IR_VERSION(), or 0 if the words are not SPIR-V. */
static inline uint32_t ir_raw_version(const uint32_t *words, size_t size)
{
    bool has_header = words && size >= IR_HEADER_WORDS * sizeof *words;
    return has_header && words[0] == SpvMagicNumber ? words[1] : 0;
}

/* Stands before the first instruction. */
static inline struct ir_raw ir_raw_start(const uint32_t *words, size_t size)
{
    if (!ir_raw_version(words, size))
        return (struct ir_raw){0};
    return (struct ir_raw){.next = words + IR_HEADER_WORDS, .end = words + size / sizeof *words};
}

/* False at the end, and at an instruction whose word count is 0 or leads past the end. */
static inline bool ir_raw_next(struct ir_raw *raw)
{
    if (raw->next == raw->end)
        return false;
    size_t count = *raw->next >> SpvWordCountShift;
    if (count - 1 >= (size_t)(raw->end - raw->next))
        return false;

    raw->words = raw->next;
    raw->opcode = *raw->words & SpvOpCodeMask;
    raw->count = (uint32_t)count;
    raw->next += count;
    return true;
}

/* The literal string that starts at this word of the instruction, or NULL if it has no end. */
const char *ir_raw_string(const struct ir_raw *raw, uint32_t word);

bool ir_raw_has_capability(const uint32_t *words, size_t size, SpvCapability capability);

/* Whether it declares StorageInputOutput16, or has 16-bit stage inputs or outputs under Float16 or
 * Int16 alone, which spirv-val accepts too. With ids past 65,535 it may err towards true. */
bool ir_raw_has_16_bit_io(const uint32_t *words, size_t size);

struct ir_raw_entry {
    enum ir_stage stage;
    const char *name; /* in the module's own words */
};

/* Steps to the next entry point. False after the last. */
bool ir_raw_next_entry(struct ir_raw *raw, struct ir_raw_entry *entry);

#endif
