#include "ir/analysis/reach.h"

#include "ir/analysis/calls.h"
#include "ir/preamble.h"

struct ir_reach_index {
    struct ir_call_graph graph;
    struct ir_reach *reaches;                    /* indexed like the graph's nodes */
    VECTOR(const struct ir_call_node *) changed; /* whose callees have yet to hear of it */
};

static struct ir_reach controls_of_mode(const struct ir_inst *mode)
{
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
    default:
        return (struct ir_reach){0};
    }
}

/* Says whether `into` grew. Every member is a mask, and the structure has no padding. */
static bool merge(struct ir_reach *into, struct ir_reach from)
{
    _Static_assert(sizeof from == 20, "struct ir_reach has padding");
    uint8_t *bytes = (uint8_t *)into, grown = 0;

    for (size_t i = 0; i < sizeof from; i++) {
        uint8_t added = ((const uint8_t *)&from)[i];
        grown |= added & ~bytes[i];
        bytes[i] |= added;
    }
    return grown;
}

static void spread(struct ir_module *module, ir_id function, struct ir_reach reach)
{
    struct ir_reach_index *index = module->reach;
    const struct ir_call_node *node = ir_call_node(&index->graph, function);

    if (node && merge(&index->reaches[node->index], reach))
        VECTOR_PUSH(job_scratch(module->job), &index->changed, node);
}

static bool is_fast_math_default(const struct ir_inst *mode)
{
    return mode->op == IR_OP(ExecutionModeId) && mode->argument_count == 4 &&
           mode->arguments[1] == SpvExecutionModeFPFastMathDefault;
}

/* Once an entry point sets any FPFastMathDefault, a type without one has no flag at all
 * (SPV_KHR_float_controls2, "FP Fast Math Mode"). */
static void spread_fast_math_defaults(struct ir_module *module)
{
    enum { FUNCTION, MODE, TYPE, FLAGS };
    static const struct ir_reach no_flags = {
        .has_fast_math_default = true,
        .withheld_fast_math = {UINT32_MAX, UINT32_MAX, UINT32_MAX},
    };
    struct map by_function = {0};

    IR_FOR_EACH_IN(mode, module, IR_EXECUTION_MODES) {
        if (!is_fast_math_default(mode))
            continue;
        union map_value *slot = map_at(module->job, &by_function, mode->arguments[FUNCTION]);
        if (!slot->pointer)
            slot->pointer = job_copy(module->job, &no_flags, 1, sizeof no_flags);

        struct ir_reach *reach = slot->pointer;
        const struct ir_inst *type = ir_def(module, mode->arguments[TYPE]);
        const struct ir_inst *flags = ir_def(module, mode->arguments[FLAGS]);
        bool is_ieee = type->op == IR_OP(TypeFloat) && type->argument_count == 1;
        for (unsigned i = 0; i < COUNT_OF(reach->withheld_fast_math); i++) {
            if (is_ieee && type->arguments[0] == 16u << i && flags->op == IR_OP(Constant))
                reach->withheld_fast_math[i] = ~flags->arguments[0];
        }
    }
    IR_FOR_EACH_IN(mode, module, IR_EXECUTION_MODES) {
        if (!is_fast_math_default(mode))
            continue;
        const struct ir_reach *reach = map_get(&by_function, mode->arguments[FUNCTION]).pointer;
        spread(module, mode->arguments[FUNCTION], *reach);
    }
}

/* A node returns to the list only when it gains a bit, so the work is linear in the calls. */
static void compute(struct ir_module *module)
{
    struct ir_reach_index *index = module->reach = JOB_NEW(module->job, struct ir_reach_index);

    index->graph = ir_call_graph(module);
    index->reaches = JOB_NEW_ARRAY(job_scratch(module->job), struct ir_reach, index->graph.count);
    IR_FOR_EACH_ENTRY(entry, module)
        spread(module, entry.function, (struct ir_reach){.stages = (uint16_t)entry.stage});
    IR_FOR_EACH_IN(mode, module, IR_EXECUTION_MODES) {
        if (mode->argument_count)
            spread(module, mode->arguments[0], controls_of_mode(mode));
    }
    spread_fast_math_defaults(module);
    while (index->changed.count) {
        const struct ir_call_node *caller = index->changed.items[--index->changed.count];
        VECTOR_FOR_EACH(const ir_id, callee, &caller->callees)
            spread(module, *callee, index->reaches[caller->index]);
    }
}

struct ir_reach ir_reach_of(struct ir_module *module, const struct ir_inst *inst)
{
    const struct ir_inst *function = ir_function_of(module, inst);

    if (!function)
        return (struct ir_reach){0};
    if (!module->reach || !ir_call_node(&module->reach->graph, function->result))
        compute(module);
    const struct ir_call_node *node = ir_call_node(&module->reach->graph, function->result);
    return node ? module->reach->reaches[node->index] : (struct ir_reach){0};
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
