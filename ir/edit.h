/* Changing a module, one instruction at a time. The builder is more pleasant for making code; these
 * are for the places that it does not reach. Every index stays up to date, and globals may be added
 * and edited in any order: ir_emit() puts each above its users. */
#ifndef IR_EDIT_H
#define IR_EDIT_H

#include "ir/module.h"

/* A list of words. A function that takes one copies what it needs. */
struct ir_list {
    const uint32_t *words;
    size_t count;
};

/* At most one item may be a call that builds: C leaves their order open. */
#define IR_LIST(...)                                                                               \
    ((struct ir_list){(const uint32_t[]){__VA_ARGS__},                                             \
                      sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)})
#define IR_NONE ((struct ir_list){NULL, 0})

static inline struct ir_list ir_list(const uint32_t *words, size_t count)
{
    return (struct ir_list){words, count};
}

/* An instruction's arguments from `first` on. */
static inline struct ir_list ir_arguments_from(const struct ir_inst *inst, uint32_t first)
{
    return first < inst->argument_count
               ? ir_list(inst->arguments + first, inst->argument_count - first)
               : IR_NONE;
}

/* Two lists as one, and a string as SPIR-V's literal; both in the arena. */
struct ir_list ir_join(struct ir_module *module, struct ir_list head, struct ir_list tail);
struct ir_list ir_literal_string(struct ir_module *module, const char *string);

ir_id ir_new_id(struct ir_module *module);

/* A new instruction above `place`. `type` is 0 for an op without one. An op with a result gets
 * `result`, or a new id if that is 0. */
const struct ir_inst *ir_insert(struct ir_module *module, const struct ir_inst *place, ir_op op,
                                ir_id type, ir_id result, struct ir_list arguments);

/* The same, more quickly, for a core op that has a type, inside a function. */
const struct ir_inst *ir_insert_value(struct ir_module *module, const struct ir_inst *place,
                                      ir_op op, ir_id type, struct ir_list arguments);

/* A new instruction at the end of the section that `op` belongs in; values count as globals. */
const struct ir_inst *ir_append(struct ir_module *module, ir_op op, ir_id type,
                                struct ir_list arguments);

void ir_set_argument(struct ir_module *module, const struct ir_inst *inst, uint32_t index,
                     uint32_t word);
void ir_set_type(struct ir_module *module, const struct ir_inst *inst, ir_id type);

/* Gives the instruction another id, which nothing defines. Uses and decorations stay with the ids.
 */
void ir_set_result(struct ir_module *module, const struct ir_inst *inst, ir_id result);

/* Changes the op and the arguments, and keeps the place, the type and the result. */
void ir_set_operation(struct ir_module *module, const struct ir_inst *inst, ir_op op,
                      struct ir_list arguments);

/* Within its section; not for labels, or what opens and closes a function. */
void ir_move_before(struct ir_module *module, const struct ir_inst *inst,
                    const struct ir_inst *place);

/* Takes the instruction out, and leaves its id, with its decorations, free for another. */
void ir_detach(struct ir_module *module, const struct ir_inst *inst);

/* Takes the instruction out, with the names and decorations of its result. */
void ir_remove(struct ir_module *module, const struct ir_inst *inst);

#endif
