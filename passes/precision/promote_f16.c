/* Some programs compute in 16 bits what overflows or needs more digits, and were only tried where
 * that meant 32. vkd3d-proton makes min16float a 32-bit type for Resident Evil 4.
 *
 * An instruction is either promoted, and then takes and gives wide values, or it stays as it is: an
 * access to memory that others see, a bitcast, an atomic, an image instruction, and whatever this
 * file does not know. Values are converted where the two kinds meet. Workgroup memory stays, since
 * twice its size may exceed maxComputeSharedMemorySize. */
#include "ir/analysis/reach.h"
#include "ir/analysis/uses.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/preamble.h"
#include "passes/precision/float_controls.h"
#include "passes/replace.h"
#include "passes/shared/trinary.h"
#include "passes/shared/wide_types.h"

struct promotion {
    struct ir_builder *b;
    struct wide_types types;
    struct map former_types; /* by result, of those that have become wide */
    bool changed;
};

/* --- Which instructions are promoted --- */

/* The instructions that mean the same at every width, as ranges of opcodes. */
static const ir_op computations[][2] = {
    {IR_OP(VectorExtractDynamic), IR_OP(Transpose)},
    {IR_OP(ConvertFToU), IR_OP(FConvert)},
    {IR_OP(FNegate), IR_OP(FUnordGreaterThanEqual)},
    {IR_OP(DPdx), IR_OP(FwidthCoarse)},
    {IR_OP(GroupBroadcast), IR_OP(GroupFMax)},
    {IR_OP(GroupNonUniformAllEqual), IR_OP(GroupNonUniformQuadSwap)},
    {IR_OP(CopyLogical), IR_OP(CopyLogical)},
    {IR_OP(SubgroupFirstInvocationKHR), IR_OP(SubgroupFirstInvocationKHR)},
    {IR_OP(FmaKHR), IR_OP(SubgroupReadInvocationKHR)},
    {IR_OP(CompositeConstructReplicateEXT), IR_OP(CompositeConstructReplicateEXT)},
    {IR_OP(GroupFAddNonUniformAMD), IR_OP(GroupFMaxNonUniformAMD)},
    {IR_GLSL(Round), IR_GLSL(Refract)},
    {IR_GLSL(NMin), IR_GLSL(NClamp)},
};

static bool is_computation(const struct ir_builder *b, const struct ir_inst *inst)
{
    for (size_t i = 0; i < COUNT_OF(computations); i++) {
        if (inst->op >= computations[i][0] && inst->op <= computations[i][1])
            return true;
    }
    return pass_trinary_of(b, inst);
}

static ir_id former_type(const struct promotion *p, ir_id value)
{
    return (ir_id)map_get(&p->former_types, value).number;
}

static bool is_pointer(const struct ir_builder *b, ir_id id)
{
    return ir_storage_of(b, id) != SpvStorageClassMax;
}

static bool has_type_that_stays(const struct promotion *p, const struct ir_inst *inst)
{
    IR_FOR_EACH_ID(operand, p->b->module, inst) {
        if (wide_stays_narrow(&p->types, ir_def(p->b->module, operand.id)->type))
            return true;
    }
    return wide_stays_narrow(&p->types, inst->type);
}

/* The pointers that an instruction uses must have been retyped. */
static bool is_promoted(const struct promotion *p, const struct ir_inst *inst)
{
    switch (inst->op) {
    case IR_OP(Variable):
    case IR_OP(Undef):
    case IR_OP(Phi):
    case IR_OP(Function):
    case IR_OP(FunctionParameter):
    case IR_OP(FunctionCall):
    case IR_OP(ReturnValue):
        return true;
    case IR_OP(AccessChain):
    case IR_OP(InBoundsAccessChain):
    case IR_OP(Load):
    case IR_OP(Store):
        return former_type(p, inst->arguments[0]);
    case IR_OP(CopyObject):
        return !is_pointer(p->b, inst->type) || former_type(p, inst->arguments[0]);
    case IR_GLSL(Modf):
        return former_type(p, inst->arguments[1]);
    case IR_OP(FConvert):
        /* Only a store to 16-bit memory may take a conversion that has a rounding mode. */
        return !has_type_that_stays(p, inst) &&
               !ir_find_decoration(p->b->module, inst->result, SpvDecorationFPRoundingMode);
    default:
        return is_computation(p->b, inst) && !has_type_that_stays(p, inst);
    }
}

/* --- Results --- */

static ir_id promoted_type(struct promotion *p, ir_id type)
{
    SpvStorageClass storage = ir_storage_of(p->b, type);
    ir_id pointee = ir_pointee(p->b, type);

    if ((storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate) &&
        wide_differs(&p->types, pointee))
        return ir_pointer_type(p->b, storage, wide_type(&p->types, pointee));
    return wide_type(&p->types, type);
}

static void retype_function(struct promotion *p, const struct ir_inst *function)
{
    const struct ir_inst *type = ir_def(p->b->module, function->arguments[1]);

    if (!wide_mentions_narrow(&p->types, type->result))
        return;
    ir_id *parts = job_allocate(p->b->job, type->argument_count, sizeof *parts);
    for (uint32_t i = 0; i < type->argument_count; i++)
        parts[i] = promoted_type(p, type->arguments[i]);
    ir_id wide = ir_intern(p->b, IR_OP(TypeFunction), 0, ir_list(parts, type->argument_count));
    if (wide == type->result)
        return;
    /* As where a cooperative matrix is decoded or reduced. */
    IR_FOR_EACH_USE(use, p->b->module, function->result) {
        if (use->inst->op != IR_OP(FunctionCall) && !ir_only_describes(p->b->module, use->inst))
            ir_fail(p->b->module, use->inst, FAILURE_UNSUPPORTED, "needs a 16-bit function");
    }
    ir_set_argument(p->b->module, function, 1, wide);
}

static void retype(struct promotion *p, const struct ir_inst *inst)
{
    if (inst->op == IR_OP(Function))
        retype_function(p, inst);
    if (!wide_mentions_narrow(&p->types, inst->type) || !is_promoted(p, inst))
        return;
    ir_id wide = promoted_type(p, inst->type);
    if (wide == inst->type)
        return;
    map_at(p->b->job, &p->former_types, inst->result)->number = inst->type;
    ir_set_type(p->b->module, inst, wide);
    /* On a 32-bit float it would allow 16 bits again. */
    ir_undecorate(p->b->module, inst->result, SpvDecorationRelaxedPrecision);
    p->changed = true;
}

/* A specialization constant keeps its size, which the application knows. What is computed from
 * constants gets a wide twin, so that a conversion among them does not round. */
static void widen_specialized(struct promotion *p, const struct ir_inst *inst)
{
    struct ir_builder *b = p->b;
    ir_id type = wide_type(&p->types, inst->type);
    uint32_t *words = job_copy(b->job, inst->arguments, inst->argument_count, sizeof *words);

    IR_FOR_EACH_ID(operand, b->module, inst) {
        if (wide_stays_narrow(&p->types, ir_def(b->module, operand.id)->type))
            return;
        words[operand.index] = wide_constant(&p->types, operand.id);
    }
    ir_id wide = words[0] == SpvOpFConvert ? ir_argument(b, inst, 1) : 0;
    if (ir_def(b->module, wide)->type != type)
        wide = ir_intern(b, inst->op, type, ir_list(words, inst->argument_count));
    map_at(b->job, &p->types.values, inst->result)->number = wide;
}

/* --- Operands --- */

/* A constant, or the result of an instruction that stays, which is converted once. */
static ir_id wide_operand(struct promotion *p, const struct ir_inst *value)
{
    if (!value->parent)
        return wide_constant(&p->types, value->result);
    ir_id wide = (ir_id)map_get(&p->types.values, value->result).number;

    if (!wide) {
        ir_place_after(p->b, value);
        wide = wide_convert(&p->types, wide_type(&p->types, value->type), value->result);
        map_at(p->b->job, &p->types.values, value->result)->number = wide;
    }
    return wide;
}

static void widen_operands(struct promotion *p, const struct ir_inst *inst)
{
    struct ir_builder *b = p->b;

    /* One that reads 16-bit memory for wider arithmetic is right as it is. */
    if (inst->op == IR_OP(FConvert) && !former_type(p, inst->result) &&
        !former_type(p, inst->arguments[0]) && ir_def(b->module, inst->arguments[0])->parent)
        return;
    IR_FOR_EACH_ID(operand, b->module, inst) {
        const struct ir_inst *value = ir_def(b->module, operand.id);

        if (wide_differs(&p->types, value->type)) {
            ir_set_argument(b->module, inst, operand.index, wide_operand(p, value));
            p->changed = true;
        }
    }
    /* Both need types that differ. */
    if ((inst->op == IR_OP(FConvert) || inst->op == IR_OP(CopyLogical)) &&
        ir_def(b->module, inst->arguments[0])->type == inst->type) {
        ir_place_before(b, inst);
        pass_replace(b, inst->previous, inst, inst->arguments[0]);
    }
}

static void narrow_operands(struct promotion *p, const struct ir_inst *inst)
{
    struct ir_builder *b = p->b;

    IR_FOR_EACH_ID(operand, b->module, inst) {
        ir_id narrow = former_type(p, operand.id);

        if (!narrow)
            continue;
        ir_place_before(b, inst);
        if (inst->op == IR_OP(CopyMemory) && operand.index < 2)
            wide_pass_through_local(&p->types, inst, operand.index, ir_pointee(b, narrow),
                                    operand.index == 0);
        else if (operand.certain && !is_pointer(b, narrow))
            ir_set_argument(b->module, inst, operand.index,
                            wide_convert(&p->types, narrow, operand.id));
        else
            ir_fail(b->module, inst, FAILURE_UNSUPPORTED, "may need %%%u in 16 bits", operand.id);
    }
}

static void mend_operands(struct promotion *p, const struct ir_inst *inst)
{
    bool copies_wide_memory = inst->op == IR_OP(CopyMemory) && former_type(p, inst->arguments[0]) &&
                              former_type(p, inst->arguments[1]);

    if (is_promoted(p, inst))
        widen_operands(p, inst);
    else if (!copies_wide_memory && !ir_only_describes(p->b->module, inst))
        narrow_operands(p, inst);
}

/* --- The module --- */

/* What an entry point asks of its 16-bit arithmetic must now hold for 32 bits. Rounding and
 * denormals need nothing: they still apply to the conversions, and no half is a 32-bit denormal. */
static void carry_float_controls(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct map visits = {0};

    if (!(pass->device->signed_zero_inf_nan_widths & PASS_WIDTH_32))
        return;
    IR_FOR_EACH_IN(mode, b->module, IR_EXECUTION_MODES) {
        ir_id function = ir_argument(b, mode, 0);
        struct ir_reach modes = ir_float_controls_of(b->module, ir_def(b->module, function));

        if (modes.has_fast_math_default)
            float_controls_limit_default(b, mode, PASS_WIDTH_32, modes.withheld_fast_math[0]);
        else if (modes.preserve_special_values & PASS_WIDTH_16 &&
                 !map_at(b->job, &visits, function)->number++)
            float_controls_preserve(pass, function, PASS_WIDTH_32);
    }
}

static bool promote(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct ir_module *module = b->module;
    struct promotion p = {.b = b, .types = {.b = b, .is_for_arithmetic = true}};
    const struct ir_inst *top = &module->markers[IR_GLOBALS], *end = &module->markers[IR_GRAPHS];

    if (module->held[IR_UNKNOWN])
        return pass_refuse(pass, "an unknown instruction may take or give a 16-bit float");
    IR_FOR_EACH(inst, top, end) {
        if (ir_shapes[inst->op].form == IR_FORM_DECLARATION && !inst->parent)
            wide_note_type(&p.types, inst);
        else if (inst->op == IR_OP(SpecConstantOp) && wide_differs(&p.types, inst->type))
            widen_specialized(&p, inst);
        else if (inst->op != IR_OP(Undef) || inst->parent)
            retype(&p, inst);
    }
    IR_FOR_EACH(inst, top, end) {
        if (inst->stamp != module->stamp && (inst->parent || former_type(&p, inst->result)))
            mend_operands(&p, inst);
    }
    if (p.changed)
        carry_float_controls(pass);
    return p.changed;
}

const struct pass pass_promote_f16 = {
    .name = "promote-f16",
    .summary = "Computes with 16-bit floats in 32 bits; buffers and interfaces keep their layout.",
    .class = PASS_ALTERING,
    .capabilities = {SpvCapabilityFloat16},
    .run = promote,
};
