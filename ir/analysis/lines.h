/* The source line of an instruction, by OpLine or by NonSemantic.Shader.DebugInfo.100. */
#ifndef IR_ANALYSIS_LINES_H
#define IR_ANALYSIS_LINES_H

#include "ir/module.h"

struct ir_line {
    const struct ir_inst *file; /* an OpString; NULL where no line is known */
    uint32_t number;
};

/* For a walk in the module's order: the line after `inst`, given the one before it. */
struct ir_line ir_line_after(const struct ir_module *module, const struct ir_inst *inst,
                             struct ir_line before);

#endif
