/* Changing a float's sign with integer operations. None needs Int16 or Int64, which the application
 * may not have enabled. */
#ifndef PASSES_FLOAT_SIGN_BIT_H
#define PASSES_FLOAT_SIGN_BIT_H

#include "passes/pass.h"

enum sign_change { SIGN_FLIP, SIGN_CLEAR };

/* A rewrite of `inst`, whose one operand is the float. */
ir_id pass_change_sign(struct pass_context *pass, const struct ir_inst *inst,
                       enum sign_change change);

#endif
