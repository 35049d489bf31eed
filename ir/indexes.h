/* How ir/edit.c keeps the lazy indexes up to date. Nothing outside ir/ includes this. */
#ifndef IR_INDEXES_H
#define IR_INDEXES_H

#include "ir/edit.h"

/* Records a name or decoration that is new or has new words. */
void ir_index_annotation(struct ir_module *module, const struct ir_inst *inst);

/* Records the uses of an instruction, except those that its `former` arguments held too. */
void ir_index_uses(struct ir_module *module, const struct ir_inst *inst, struct ir_list former);

/* Records the use, if it is one, that an argument has just become. */
void ir_index_use(struct ir_module *module, const struct ir_inst *inst, uint32_t index);

#endif
