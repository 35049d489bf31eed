/* A look at a module's words that allocates nothing, to tell whether lifting it is worth while. */
#ifndef IR_ANALYSIS_SCAN_H
#define IR_ANALYSIS_SCAN_H

#include "ir/grammar/op.h"

#include <stdbool.h>
#include <stddef.h>

enum { IR_CAPABILITY_LIMIT = 8192 };

/* The instructions, capabilities and stages to look for. All zeros looks for nothing. */
struct ir_watch {
    uint8_t ops[IR_OP_LIMIT];
    uint8_t capabilities[IR_CAPABILITY_LIMIT / 8];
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
