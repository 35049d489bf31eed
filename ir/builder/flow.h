/* The builder's functions, and its constructs for SPIR-V 2.11, "Structured Control Flow".
 *
 * Constructs open and close in pairs, around a structure on the caller's stack. One may open in
 * the middle of any block. The code that was below the cursor then follows the construct, and
 * phis, loop headers and sampled images are repaired. */
#ifndef IR_BUILDER_FLOW_H
#define IR_BUILDER_FLOW_H

#include "base/vector.h"
#include "ir/builder/builder.h"

/* --- if --- */

struct ir_if {
    const struct ir_inst *branch;
    ir_id merge;
    ir_id exits[2]; /* the blocks from which each arm reaches the merge; 0 if it does not */
    bool has_else;
};

struct ir_if ir_if(struct ir_builder *b, ir_id condition);
void ir_else(struct ir_builder *b, struct ir_if *construct);
void ir_end_if(struct ir_builder *b, struct ir_if *construct);

/* Right after ir_end_if(): the value from the arm that was taken. */
ir_id ir_if_phi(struct ir_builder *b, const struct ir_if *construct, ir_id if_true, ir_id if_false);

/* --- loop and switch --- */

struct ir_construct {
    struct ir_construct *outer;
    const struct ir_inst *branch; /* a switch's OpSwitch; NULL in a loop */
    ir_id header, merge, continuing;
    bool merge_reached, continuing_reached, in_continuing, has_default;
    VECTOR(uint32_t) cases;
};

/* A loop runs until something breaks out of it. State that it carries lives in variables. */
void ir_loop(struct ir_builder *b, struct ir_construct *loop);

/* Optional: starts the part that ir_continue() and the end of the body lead to. */
void ir_continuing(struct ir_builder *b, struct ir_construct *loop);

/* `break_if` is a condition that ends the loop instead of repeating it, or 0. */
void ir_end_loop(struct ir_builder *b, struct ir_construct *loop, ir_id break_if);

/* On a 32-bit selector. Cases do not fall through. */
void ir_switch(struct ir_builder *b, struct ir_construct *construct, ir_id selector);
void ir_case(struct ir_builder *b, struct ir_construct *construct, struct ir_list literals,
             bool is_default);
void ir_end_switch(struct ir_builder *b, struct ir_construct *construct);

/* Out of the innermost loop or switch. */
void ir_break(struct ir_builder *b);
void ir_break_unless(struct ir_builder *b, ir_id condition);
void ir_continue(struct ir_builder *b);

/* --- functions --- */

/* Adds a function at the end of the module, and places the builder in it. To make a helper in the
 * middle of other code, use a second builder. `parameters` gets an id for each type. */
ir_id ir_function(struct ir_builder *b, ir_id return_type, struct ir_list parameter_types,
                  ir_id *parameters);

/* A function without a value returns by itself here. */
void ir_end_function(struct ir_builder *b);

/* The first place in a function at which a construct may open. */
void ir_place_after_prologue(struct ir_builder *b, const struct ir_inst *function);

/* SPIR-V 2.17, "Universal Limits". */
enum { IR_PARAMETER_LIMIT = 255 };

/* Appends a parameter of each type, with these unused ids. The calls are left as they are. */
void ir_add_parameters(struct ir_builder *b, const struct ir_inst *function, struct ir_list types,
                       const ir_id *parameters);

/* `value` is 0 in a function without one. */
void ir_return(struct ir_builder *b, ir_id value);
ir_id ir_call(struct ir_builder *b, ir_id function, struct ir_list arguments);

/* --- blocks, for shapes that the constructs cannot make --- */

/* The label of the block that the cursor is in. */
ir_id ir_current_block(const struct ir_builder *b);

/* Makes it safe to end the current block at the cursor. The constructs call this themselves. */
void ir_prepare_split(struct ir_builder *b);

/* Ends the block with a terminator. What follows is unreachable. */
void ir_terminate(struct ir_builder *b, ir_op op, struct ir_list arguments);

/* Starts a reachable block below a terminator. The rest of the former block moves into it, and the
 * phis of that block's successors follow. */
void ir_start_block(struct ir_builder *b, ir_id label);

/* Where the phis of `block` name `from` as a parent, makes them name `to`. */
void ir_rename_parent(struct ir_module *module, ir_id block, ir_id from, ir_id to);

#endif
