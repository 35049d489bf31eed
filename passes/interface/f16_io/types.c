#include "passes/interface/f16_io/widening.h"

#include "ir/operands.h"

static bool points_at_narrow_io(const struct widening *w, ir_id pointer)
{
    SpvStorageClass storage = ir_storage_of(w->b, pointer);

    return (storage == SpvStorageClassInput || storage == SpvStorageClassOutput) &&
           wide_differs(&w->types, ir_pointee(w->b, pointer));
}

bool has_narrow_variable(struct ir_builder *b)
{
    struct widening w = {.b = b, .types = {.b = b}};

    IR_FOR_EACH_IN(inst, b->module, IR_GLOBALS) {
        if (ir_shapes[inst->op].form == IR_FORM_DECLARATION)
            wide_note_type(&w.types, inst);
        else if (inst->op == IR_OP(Variable) && points_at_narrow_io(&w, inst->result))
            return true;
    }
    return false;
}

/* Pointer types need not be unique (SPIR-V 2.8, "Types and Variables"), so each is edited in place.
 * That retypes every variable, access chain and copy that points into the interface. */
void widen_pointer_types(struct widening *w)
{
    struct ir_module *module = w->b->module;

    IR_FOR_EACH_IN(inst, module, IR_GLOBALS) {
        if (ir_shapes[inst->op].form != IR_FORM_DECLARATION)
            continue;
        ir_id pointee = ir_pointee(w->b, inst->result);

        if (points_at_narrow_io(w, inst->result)) {
            map_at(module->job, &w->pointees, inst->result)->number = pointee;
            ir_set_argument(module, inst, 1, wide_type(&w->types, pointee));
        }
        wide_note_type(&w->types, inst);
    }
}

ir_id former_pointee(const struct widening *w, ir_id pointer)
{
    return (ir_id)map_get(&w->pointees, ir_def(w->b->module, pointer)->type).number;
}

bool is_storage_only(const struct widening *w, ir_id id)
{
    enum ir_scalar scalar = ir_type_shape_of(w->b, id).scalar;

    return ir_width(scalar) == 16 && !(ir_is_float(scalar) ? w->has_float16 : w->has_int16);
}

static bool is_narrow_leftover(const struct widening *w, const struct ir_inst *inst)
{
    switch (inst->op) {
    case IR_OP(FConvert):
    case IR_OP(SConvert):
    case IR_OP(UConvert):
    case IR_OP(CopyObject):
    case IR_OP(CompositeConstruct):
    case IR_OP(ConstantNull):
    case IR_OP(Undef):
        return wide_differs(&w->types, inst->type);
    default:
        return wide_mentions_narrow(&w->types, inst->result);
    }
}

static void mark_operands(struct widening *w, struct map *used, const struct ir_inst *inst)
{
    if (wide_mentions_narrow(&w->types, inst->type))
        map_at(w->b->job, used, inst->type)->number = 1;
    IR_FOR_EACH_ID(operand, w->b->module, inst) {
        if (is_narrow_leftover(w, ir_def(w->b->module, operand.id)))
            map_at(w->b->job, used, operand.id)->number = 1;
    }
}

/* If only StorageInputOutput16 permitted the 16-bit types, they have to go with it. The walk runs
 * backwards, so that an instruction is removed before its operands are looked at. */
void remove_narrow_leftovers(struct widening *w)
{
    struct ir_module *module = w->b->module;
    const struct ir_inst *top = &module->markers[IR_EXECUTION_MODES],
                         *end = &module->markers[IR_SECTION_COUNT];
    struct map used = {0};

    IR_FOR_EACH(inst, top, end) {
        if (inst->op == IR_OP(Phi) || inst->op == IR_OP(TypeForwardPointer) ||
            inst->op == IR_OP(ExecutionModeId) || inst->op == IR_UNKNOWN)
            mark_operands(w, &used, inst);
    }
    for (const struct ir_inst *inst = end; inst != &module->markers[IR_GLOBALS];
         inst = inst->previous) {
        if (is_narrow_leftover(w, inst) && !map_get(&used, inst->result).number)
            ir_remove(module, inst);
        else
            mark_operands(w, &used, inst);
    }
}
