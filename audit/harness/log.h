/* A storage buffer in which each invocation has a record of its own. The code that writes it uses
 * few kinds of instruction, since the driver is under suspicion. */
#ifndef AUDIT_HARNESS_LOG_H
#define AUDIT_HARNESS_LOG_H

#include "base/vector.h"
#include "ir/builder/builder.h"
#include "ir/preamble.h"

/* The workgroups that have room in it. */
enum { LOG_GROUPS = 2 };

/* An array in each record, with an element for each turn. */
struct log_entry {
    enum log_kind {
        LOG_VALUE,
        LOG_OUTPUT,  /* of a vertex shader */
        LOG_CONTROL, /* a constant, which shows whether the log itself works */
        LOG_MARKER,  /* of a branch's target: element t + 1 is written if turn t leads there */
    } kind;
    ir_id type;
    uint32_t offset, stride, turns;
    uint32_t probe; /* its index among the probes, or among the exposed values */
};

struct log_layout {
    ir_id variable;
    VECTOR(struct log_entry) entries;
    uint32_t record_size;
};

/* The entry that holds this byte of the buffer. */
const struct log_entry *log_entry_at(const struct log_layout *layout, uint32_t offset);

struct log_writer {
    struct ir_builder *b;
    struct ir_entry entry;
    uint32_t lane_count;
    struct log_layout layout;
    ir_op pixel_conversion;

    bool avoids_select; /* the caller may set it, and booleans then become numbers by a branch */
    ir_id branching_function;
};

/* It removes the other entry points, which could not run what the log adds to their functions. */
struct log_writer log_begin(struct ir_builder *b, struct ir_entry entry, uint32_t lane_count);

/* These build at the cursor. `like` gives the kind, turns and probe of the entries that they add.
 */
void log_value(struct log_writer *log, ir_id value, ir_id turn, struct log_entry like);

/* The index of this turn, from a counter of its own that stops at the last. */
ir_id log_next_turn(struct log_writer *log, uint32_t turns);

/* A private variable that starts at 0. */
ir_id log_counter(struct log_writer *log);

/* Declares the buffer, unless nothing has been logged. */
struct log_layout log_end(struct log_writer *log);

#endif
