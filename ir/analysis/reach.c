#include "ir/analysis/reach.h"

#include "base/vector.h"
#include "ir/preamble.h"

struct node {
    struct ir_reach reach;
    VECTOR(ir_id) callees;
};

struct worklist {
    struct ir_module *module;
    VECTOR(struct node *) nodes;
};

static struct ir_reach controls_of_mode(const struct ir_module *module, const struct ir_inst *mode)
{
    enum {
        SPECIAL_VALUE_ASSUMPTIONS =
            SpvFPFastMathModeNotNaNMask | SpvFPFastMathModeNotInfMask | SpvFPFastMathModeNSZMask
    };

    if (ir_shapes[mode->op].section != IR_EXECUTION_MODES || mode->argument_count < 3)
        return (struct ir_reach){0};
    uint8_t width = (uint8_t)mode->arguments[2];

    switch (mode->arguments[1]) {
    case SpvExecutionModeDenormFlushToZero:
        return (struct ir_reach){.flush_denormals = width};
    case SpvExecutionModeDenormPreserve:
        return (struct ir_reach){.preserve_denormals = width};
    case SpvExecutionModeSignedZeroInfNanPreserve:
        return (struct ir_reach){.preserve_special_values = width};
    case SpvExecutionModeRoundingModeRTE:
        return (struct ir_reach){.round_to_even = width};
    case SpvExecutionModeRoundingModeRTZ:
        return (struct ir_reach){.round_to_zero = width};
    case SpvExecutionModeFPFastMathDefault: {
        const struct ir_inst *type = ir_def(module, mode->arguments[2]);
        const struct ir_inst *mask = ir_def(module, mode->arguments[mode->argument_count - 1]);
        uint32_t withheld = mask->op == IR_OP(Constant) ? ~mask->arguments[0] : UINT32_MAX;

        width = type->op == IR_OP(TypeFloat) ? (uint8_t)type->arguments[0] : 0;
        return (struct ir_reach){
            .preserve_special_values = withheld & SPECIAL_VALUE_ASSUMPTIONS ? width : 0,
            .forbid_contraction = withheld & SpvFPFastMathModeAllowContractMask ? width : 0,
        };
    }
    default:
        return (struct ir_reach){0};
    }
}

/* Says whether `into` grew. */
static bool merge(struct ir_reach *into, struct ir_reach from)
{
    uint8_t *bytes = (uint8_t *)into, grown = 0;

    for (size_t i = 0; i <= offsetof(struct ir_reach, round_to_zero); i++) {
        uint8_t added = ((const uint8_t *)&from)[i];
        grown |= added & ~bytes[i];
        bytes[i] |= added;
    }
    return grown;
}

static void spread(struct worklist *work, ir_id function, struct ir_reach reach)
{
    struct node *node = ir_table_get(work->module->reach, function);

    if (node && merge(&node->reach, reach))
        VECTOR_PUSH(work->module->job, &work->nodes, node);
}

static void find_calls(struct ir_module *module)
{
    struct node *node = NULL;

    module->reach = JOB_NEW(module->job, struct ir_table);
    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(Function))
            *ir_table_at(module->job, module->reach, inst->result) = node =
                JOB_NEW(module->job, struct node);
        else if (inst->op == IR_OP(FunctionCall) && node)
            VECTOR_PUSH(module->job, &node->callees, inst->arguments[0]);
    }
}

/* A node returns to the list only when it gains a bit, so the work is linear in the calls. */
static void compute(struct ir_module *module)
{
    struct worklist work = {.module = module};

    find_calls(module);
    IR_FOR_EACH_ENTRY(entry, module)
        spread(&work, entry.function, (struct ir_reach){.stages = (uint16_t)entry.stage});
    IR_FOR_EACH_IN(mode, module, IR_EXECUTION_MODES) {
        if (mode->argument_count)
            spread(&work, mode->arguments[0], controls_of_mode(module, mode));
    }
    while (work.nodes.count) {
        const struct node *caller = work.nodes.items[--work.nodes.count];
        VECTOR_FOR_EACH(const ir_id, callee, &caller->callees)
            spread(&work, *callee, caller->reach);
    }
}

struct ir_reach ir_reach_of(struct ir_module *module, const struct ir_inst *inst)
{
    const struct ir_inst *function = ir_function_of(module, inst);

    if (!function)
        return (struct ir_reach){0};
    if (!module->reach || !ir_table_get(module->reach, function->result))
        compute(module);
    const struct node *node = ir_table_get(module->reach, function->result);
    return node ? node->reach : (struct ir_reach){0};
}

static bool has_float_controls(const struct ir_module *module)
{
    IR_FOR_EACH_IN(inst, module, IR_CAPABILITIES) {
        uint32_t capability = inst->op == IR_OP(Capability) ? inst->arguments[0] : 0;
        if (capability == SpvCapabilityFloatControls2 ||
            (capability >= SpvCapabilityDenormPreserve &&
             capability <= SpvCapabilityRoundingModeRTZ))
            return true;
    }
    return false;
}

struct ir_reach ir_float_controls_of(struct ir_module *module, const struct ir_inst *inst)
{
    return has_float_controls(module) ? ir_reach_of(module, inst) : (struct ir_reach){0};
}

void ir_forget_reach(struct ir_module *module)
{
    module->reach = NULL;
}
