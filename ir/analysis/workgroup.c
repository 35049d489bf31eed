#include "ir/analysis/workgroup.h"

#include "ir/decorations.h"

enum { FUNCTION, MODE, SIZE };

struct ir_workgroup_sizes ir_workgroup_sizes_find(struct ir_builder *b)
{
    struct ir_workgroup_sizes sizes = {0};

    IR_FOR_EACH_IN(inst, b->module, IR_GLOBALS) {
        const struct ir_decoration *built_in =
            inst->op == IR_OP(Variable) || ir_components(b, inst->type) != 3
                ? NULL
                : ir_find_decoration(b->module, inst->result, SpvDecorationBuiltIn);

        if (built_in && ir_decoration_value(b->module, built_in) == SpvBuiltInWorkgroupSize)
            sizes.built_in = inst->result;
    }
    IR_FOR_EACH_IN(mode, b->module, IR_EXECUTION_MODES) {
        if (mode->argument_count == SIZE + 3 &&
            (mode->arguments[MODE] == SpvExecutionModeLocalSize ||
             mode->arguments[MODE] == SpvExecutionModeLocalSizeId))
            map_at(b->job, &sizes.modes, mode->arguments[FUNCTION])->pointer = (void *)mode;
    }
    return sizes;
}

bool ir_workgroup_read(const struct ir_builder *b, const struct ir_workgroup_sizes *sizes,
                       ir_id function, uint32_t size[3])
{
    const struct ir_inst *mode = map_get(&sizes->modes, function).pointer;
    const struct ir_inst *built_in = ir_def(b->module, sizes->built_in);

    for (uint32_t axis = 0; axis < 3; axis++) {
        uint64_t bits = mode ? mode->arguments[SIZE + axis] : 0;
        bool is_known = true;

        if (built_in->op == IR_OP(SpecConstantComposite))
            is_known = ir_read_constant(b, ir_argument(b, built_in, axis), 0, &bits);
        else if (sizes->built_in)
            is_known = ir_read_constant(b, sizes->built_in, axis, &bits);
        else if (mode && mode->op == IR_OP(ExecutionModeId))
            is_known = ir_read_constant(b, (ir_id)bits, 0, &bits);
        size[axis] = is_known ? (uint32_t)bits : 0;
    }
    return size[0] && size[1] && size[2];
}

ir_id ir_workgroup_extent(struct ir_builder *b, const struct ir_workgroup_sizes *sizes,
                          ir_id function, uint32_t axis)
{
    const struct ir_inst *mode = map_get(&sizes->modes, function).pointer;
    uint64_t bits;

    if (sizes->built_in && ir_read_constant(b, sizes->built_in, axis, &bits))
        return ir_u32(b, (uint32_t)bits);
    if (sizes->built_in)
        return ir_extract(b, sizes->built_in, axis);
    if (!mode)
        ir_fail(b->module, ir_def(b->module, function), FAILURE_MALFORMED, "has no workgroup size");
    uint32_t operand = mode->arguments[SIZE + axis];
    return mode->op == IR_OP(ExecutionModeId) ? operand : ir_u32(b, operand);
}

ir_id ir_workgroup_invocations(struct ir_builder *b, const struct ir_workgroup_sizes *sizes,
                               ir_id function)
{
    uint32_t known = 1;
    ir_id specialized = 0;

    for (uint32_t axis = 0; axis < 3; axis++) {
        ir_id factor = ir_workgroup_extent(b, sizes, function, axis);
        uint64_t bits;

        if (ir_read_constant(b, factor, 0, &bits)) {
            known *= (uint32_t)bits;
        } else {
            factor = ir_convert(b, IR_U32, factor);
            specialized = specialized ? ir_multiply(b, specialized, factor) : factor;
        }
    }
    if (!specialized)
        return ir_u32(b, known);
    return known == 1 ? specialized : ir_with_bits(b, IR_OP(IMul), specialized, known);
}
