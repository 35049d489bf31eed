#include "ir/analysis/lines.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

/* The arguments of an OpExtInst, and those that DebugLine and DebugSource begin with. */
enum { SET, INSTRUCTION, SOURCE, LINE_START };

static bool is_debug_info(const struct ir_module *module, const struct ir_inst *inst,
                          uint32_t instruction)
{
    if (inst->op != IR_OP(ExtInst) || inst->arguments[INSTRUCTION] != instruction)
        return false;
    const struct ir_inst *set = ir_def(module, inst->arguments[SET]);
    return set->op == IR_OP(ExtInstImport) &&
           !strcmp(ir_string(module, set, 0), "NonSemantic.Shader.DebugInfo.100");
}

static const struct ir_inst *operand_of(const struct ir_module *module, const struct ir_inst *inst,
                                        uint32_t index)
{
    return index < inst->argument_count ? ir_def(module, inst->arguments[index]) : &ir_opaque;
}

static struct ir_line line_in(const struct ir_inst *file, uint32_t number)
{
    return file->op == IR_OP(String) ? (struct ir_line){file, number} : (struct ir_line){0};
}

static struct ir_line read_debug_line(const struct ir_module *module, const struct ir_inst *line)
{
    const struct ir_inst *source = operand_of(module, line, SOURCE);
    const struct ir_inst *start = operand_of(module, line, LINE_START);

    if (!is_debug_info(module, source, NonSemanticShaderDebugInfo100DebugSource) ||
        start->op != IR_OP(Constant))
        return (struct ir_line){0};
    return line_in(operand_of(module, source, SOURCE), start->arguments[0]);
}

struct ir_line ir_line_after(const struct ir_module *module, const struct ir_inst *inst,
                             struct ir_line before)
{
    if (inst->op == IR_OP(Line))
        return line_in(operand_of(module, inst, 0), inst->arguments[1]);
    if (is_debug_info(module, inst, NonSemanticShaderDebugInfo100DebugLine))
        return read_debug_line(module, inst);

    bool ends = inst->op == IR_OP(NoLine) || ir_is_terminator(inst) ||
                is_debug_info(module, inst, NonSemanticShaderDebugInfo100DebugNoLine);
    return ends ? (struct ir_line){0} : before;
}
