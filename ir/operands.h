/* The ids among an instruction's arguments. Its result and result type are not arguments. */
#ifndef IR_OPERANDS_H
#define IR_OPERANDS_H

#include "ir/module.h"

struct ir_operand {
    const struct ir_inst *inst;
    ir_id id;
    uint32_t index; /* in inst->arguments */
    bool certain;   /* false for a word that the grammar does not explain, which may be an id */

    /* Where the reading goes on. */
    const struct ir_module *module;
    const char *pattern, *repeat;
    uint32_t next, pending_ids;
};

struct ir_operand ir_operands(const struct ir_module *module, const struct ir_inst *inst);
bool ir_next_id(struct ir_operand *operand);

/* The body may set the current argument. */
#define IR_FOR_EACH_ID(name, module, inst)                                                         \
    for (struct ir_operand name = ir_operands(module, inst); ir_next_id(&name);)

/* The words that each case literal of an OpSwitch takes; 0 if the selector's type is unknown. */
uint32_t ir_case_literal_words(const struct ir_module *module, const struct ir_inst *branch);

#endif
