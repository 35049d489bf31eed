/* The edits that the reducer tries. An edit need neither keep the module's meaning nor keep it
 * valid: the validator and the test judge the result. */
#ifndef AUDIT_REDUCE_STEPS_H
#define AUDIT_REDUCE_STEPS_H

#include "audit/reduce/reduce.h"
#include "ir/analysis/calls.h"

struct known_value {
    bool is_known;
    uint64_t bits[IR_COMPONENT_LIMIT];
};

/* The making of one candidate. */
struct reduce_edit {
    struct ir_builder *b;
    const struct reduction *reduction;
    const struct ir_table *values; /* a struct known_value for each id that may have one */
    uint32_t variant;

    /* What was dead before the edit. It stays until a step takes it out of this set, because a
     * fault may depend on dead code too. */
    struct map dead;
};

struct reduce_step {
    bool (*is_site)(struct reduce_edit *edit, const struct ir_inst *inst);
    void (*apply)(struct reduce_edit *edit, const struct ir_inst *site);
    uint32_t variants; /* 0 counts as 1 */
    bool alone;        /* edits at two sites would undo each other */
    bool changes_flow;
};

/* declarations.c */
extern const struct reduce_step reduce_entry_points, reduce_debug, reduce_declarations,
    reduce_members;

/* sweep.c */
extern const struct reduce_step reduce_dead_code;

/* flow.c */
extern const struct reduce_step reduce_constructs, reduce_loops, reduce_arms, reduce_blocks,
    reduce_calls;

/* effects.c */
extern const struct reduce_step reduce_effects, reduce_local_stores, reduce_after_culprit,
    reduce_after_value;

/* values.c */
extern const struct reduce_step reduce_to_known, reduce_to_number, reduce_to_input,
    reduce_to_stored, reduce_to_operand;

/* --- What the steps share --- */

/* Fills in edit->dead; and removes what has died since. */
void reduce_note_dead(struct reduce_edit *edit);
void reduce_sweep(struct reduce_edit *edit);

/* Removes the blocks that no branch leads to, and fits each phi to its block's predecessors. */
void reduce_repair_flow(struct ir_builder *b);

/* Whether an instruction in a block does more than give a result or steer control. */
bool reduce_has_effect(const struct ir_builder *b, const struct ir_inst *inst);

/* For a store to a variable that only the shader itself can read, that variable; else NULL. */
const struct ir_inst *reduce_local_target(const struct ir_builder *b, const struct ir_inst *inst);

/* Whether a function computes it, and it is a scalar or a vector. */
bool reduce_is_plain_value(const struct ir_builder *b, const struct ir_inst *inst);

/* Gives `value` to the users of `inst`, and removes that. */
void reduce_replace(struct ir_builder *b, const struct ir_inst *inst, ir_id value);

/* OpUndef for a type that has no zero. */
ir_id reduce_zero(struct ir_builder *b, ir_id type);

/* A scalar or vector as one of another type. Components are cut off, or the last is repeated. */
ir_id reduce_convert(struct ir_builder *b, ir_id type, ir_id value);

#endif
