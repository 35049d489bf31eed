/* An order of a function's blocks in which lanes that have parted meet again as early as they can:
 * those furthest behind always go on first. */
#ifndef AUDIT_REFERENCE_EXECUTABLE_BLOCK_ORDER_H
#define AUDIT_REFERENCE_EXECUTABLE_BLOCK_ORDER_H

#include "ir/analysis/calls.h"

/* The labels in reverse postorder, with a loop's continue construct after its body and every
 * construct before its merge block. Blocks that nothing leads to or names are left out. */
ir_inst_list block_order_of(struct ir_module *module, const struct ir_inst *function);

#endif
