/* Findings in words. Each appends to a text; what comes from a module stays printable. */
#ifndef AUDIT_DESCRIBE_H
#define AUDIT_DESCRIBE_H

#include "audit/fault.h"
#include "base/text.h"

/* "OpFMul %12", with the source line if the module has one. */
void describe_instruction(struct text *text, const struct ir_module *module,
                          const struct ir_inst *inst);

/* "'sum' (%7)", or "%7". */
void describe_variable(struct text *text, const struct ir_module *module, ir_id variable);

/* One phrase: "GLSL.std.450.Log2 %31 gives 0.5, where only 1 is allowed". */
void describe_fault(struct text *text, const struct fault *fault);

/* Lines that give the instruction, its operands, and the allowed and the observed result. */
void describe_fault_in_full(struct text *text, const struct fault *fault);

#endif
