/* Emulates storageInputOutput16: 16-bit stage inputs and outputs become 32-bit ones, which take the
 * same locations and components (Vulkan, "Location and Component Assignment"). Values convert at
 * each access. A private copy of the variables would be simpler, but other invocations read and
 * write the outputs of tessellation control and mesh shaders. https://crbug.com/tint/2161 */
#include "ir/operands.h"
#include "ir/preamble.h"
#include "passes/interface/f16_io/widening.h"
#include "passes/replace.h"

/* A load or an interpolation. */
static void mend_read(struct widening *w, const struct ir_inst *read)
{
    struct ir_builder *b = w->b;
    const struct ir_inst *above = read->previous;

    if (read->op == IR_GLSL(InterpolateAtOffset) && ir_scalar_of(b, read->arguments[1]) == IR_F16)
        ir_set_argument(b->module, read, 1, ir_convert(b, IR_F32, read->arguments[1]));
    ir_id wide =
        ir_build(b, read->op, wide_type(&w->types, read->type), ir_arguments_from(read, 0));
    map_at(b->job, &w->wide_values, read->result)->number = wide;
    pass_replace(b, above, read, wide_convert(&w->types, read->type, wide));
}

static void mend_use(struct widening *w, const struct ir_inst *inst,
                     const struct ir_operand *pointer)
{
    switch (inst->op) {
    case IR_OP(Store):
        if (pointer->index == 0)
            ir_set_argument(w->b->module, inst, 1, wide_value(w, inst->arguments[1]));
        break;
    case IR_OP(CopyMemory):
        if (pointer->index < 2 && !former_pointee(w, inst->arguments[!pointer->index]))
            wide_pass_through_local(&w->types, inst, pointer->index, former_pointee(w, pointer->id),
                                    pointer->index == 0);
        break;
    case IR_GLSL(Modf):
    case IR_GLSL(Frexp):
        wide_pass_through_local(&w->types, inst, pointer->index, former_pointee(w, pointer->id),
                                true);
        break;
    default:
        if (!pointer->certain && inst->op == IR_UNKNOWN)
            ir_fail(w->b->module, inst, FAILURE_UNSUPPORTED, "may access a 16-bit input or output");
        /* Anything else that does not read the value only passes the pointer on. */
        if (inst->type == former_pointee(w, pointer->id) && inst->op != IR_OP(FunctionCall))
            mend_read(w, inst);
    }
}

static void mend_instruction(struct widening *w, const struct ir_inst *inst)
{
    IR_FOR_EACH_ID(operand, w->b->module, inst) {
        if (former_pointee(w, operand.id)) {
            ir_place_before(w->b, inst);
            mend_use(w, inst, &operand);
            return;
        }
    }
    ir_place_before(w->b, inst);
    if (inst->op == IR_OP(Store))
        store_by_columns(w, inst);
    else if (is_conversion(inst))
        bypass_narrow_operand(w, inst);
}

static bool widen_interface(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct ir_module *module = b->module;
    struct widening w = {
        .b = b,
        .types = {.b = b},
        .has_float16 = ir_has_capability(module, SpvCapabilityFloat16),
        .has_int16 = ir_has_capability(module, SpvCapabilityInt16),
    };

    if (!ir_has_capability(module, SpvCapabilityStorageInputOutput16) && !has_narrow_variable(b))
        return false;
    widen_pointer_types(&w);
    IR_FOR_EACH_IN(inst, module, IR_GLOBALS) {
        if (inst->op == IR_OP(Variable) && inst->argument_count > 1 &&
            former_pointee(&w, inst->result))
            ir_set_argument(module, inst, 1, wide_constant(&w.types, inst->arguments[1]));
    }
    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        if (inst->stamp != module->stamp)
            mend_instruction(&w, inst);
    }
    remove_narrow_leftovers(&w);
    ir_remove_capability(module, SpvCapabilityStorageInputOutput16);
    return true;
}

const struct pass pass_f16_io = {
    .name = "f16-io",
    .summary = "Passes 16-bit stage inputs and outputs as 32-bit ones.",
    .class = PASS_PRECISE,
    .capabilities = {SpvCapabilityStorageInputOutput16, SpvCapabilityFloat16, SpvCapabilityInt16},
    .only_16_bit_io = true,
    .changes_interface = true,
    .needs_both_sides = true,
    .run = widen_interface,
};
