/* A look at a module's words that allocates nothing, to tell whether lifting it is worth while. */
#ifndef IR_ANALYSIS_SCAN_H
#define IR_ANALYSIS_SCAN_H

#include "base/bits.h"
#include "ir/grammar/op.h"

#include <stdbool.h>
#include <stddef.h>

enum { IR_CAPABILITY_LIMIT = 8192 };

/* A power of two, so that any opcode indexes the table after a mask. An unknown opcode may then
 * pass for a watched one, which only costs a lift. */
enum { IR_WATCH_SIZE = 8192 };
_Static_assert((int)IR_OP_LIMIT <= (int)IR_WATCH_SIZE, "every op needs an entry of its own");

/* The instructions, capabilities and stages to look for. All zeros looks for nothing. */
struct ir_watch {
    uint8_t ops[IR_WATCH_SIZE];
    uint64_t capabilities[BITS_WORDS(IR_CAPABILITY_LIMIT)];
    uint32_t stages;
    bool has_16_bit_io;
};

void ir_watch_op(struct ir_watch *watch, ir_op op);
void ir_watch_capability(struct ir_watch *watch, uint32_t capability);
void ir_watch_stages(struct ir_watch *watch, uint32_t stages);
void ir_watch_16_bit_io(struct ir_watch *watch);

/* False if the module holds nothing that is watched. True if it may, and also if it looks
 * malformed: ir_lift() then says what is wrong. `size` is in bytes. */
bool ir_scan(const struct ir_watch *watch, const uint32_t *words, size_t size);

#endif
