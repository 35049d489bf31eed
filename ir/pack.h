/* Packing, for a large module that is only built and emitted. Finished code stays as words alone,
 * and its nodes serve the instructions that are built next. A run of such words is one IR_UNKNOWN,
 * and the ids that it defines become opaque. */
#ifndef IR_PACK_H
#define IR_PACK_H

#include "ir/module.h"

/* Packs a function's instructions strictly between the two, to which nothing may point any more.
 * The last label stays, as does a terminator at the end, so a builder can go on at `end`. */
void ir_pack(struct ir_module *module, const struct ir_inst *start, const struct ir_inst *end);

#endif
