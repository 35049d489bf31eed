/* Packing, for a large module that is only built and emitted. Finished code stays as words alone,
 * and its nodes serve the instructions that are built next. A run of such words is one IR_UNKNOWN,
 * and the ids that it defines become opaque. */
#ifndef IR_PACK_H
#define IR_PACK_H

#include "ir/module.h"

/* From here on, instructions that are built in turn get their words side by side. */
void ir_begin_packing(struct ir_module *module);

/* Packs a function's instructions strictly between the two, to which nothing may point any more.
 * The last label stays, as does a terminator at the end, so a builder can go on at `end`. */
void ir_pack(struct ir_module *module, const struct ir_inst *start, const struct ir_inst *end);

/* For ir/edit.c, once packing has begun: a node of zeros, and room for an instruction's words. */
struct ir_inst *ir_packing_node(struct ir_module *module);
uint32_t *ir_packing_words(struct ir_module *module, size_t count);

#endif
