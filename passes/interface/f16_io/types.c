#include "passes/interface/f16_io/widening.h"

#include "base/float_bits.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/preamble.h"

enum { DEPTH_LIMIT = 255 };
enum { HOLDS_NARROW = 1, MENTIONS_NARROW = 2 };

void descend(struct widening *w)
{
    if (++w->depth > DEPTH_LIMIT)
        job_fail(w->b->job, FAILURE_LIMIT, "a type is nested more than %d deep", DEPTH_LIMIT);
}

static bool is_vector_type(const struct ir_inst *inst)
{
    return inst->op == IR_OP(TypeVector) || inst->op == IR_OP(TypeVectorIdEXT);
}

static bool is_composite_type(const struct ir_inst *inst)
{
    return is_vector_type(inst) || inst->op == IR_OP(TypeMatrix) || inst->op == IR_OP(TypeArray) ||
           inst->op == IR_OP(TypeStruct);
}

static uintptr_t narrowness(const struct widening *w, const struct ir_inst *type)
{
    uintptr_t flags = 0;

    if (ir_width(ir_scalar_of(w->b, type->result)) == 16)
        return HOLDS_NARROW | MENTIONS_NARROW;
    IR_FOR_EACH_ID(part, w->b->module, type)
        flags |= map_get(&w->narrow, part.id).number;
    return is_composite_type(type) ? flags : flags & MENTIONS_NARROW;
}

static bool holds_narrow(const struct widening *w, ir_id type)
{
    return map_get(&w->narrow, type).number & HOLDS_NARROW;
}

static void note_narrowness(struct widening *w, const struct ir_inst *type)
{
    uintptr_t flags = narrowness(w, type);

    if (flags)
        map_at(w->b->job, &w->narrow, type->result)->number = flags;
}

static bool points_at_narrow_io(const struct widening *w, ir_id pointer)
{
    SpvStorageClass storage = ir_storage_of(w->b, pointer);

    return (storage == SpvStorageClassInput || storage == SpvStorageClassOutput) &&
           holds_narrow(w, ir_pointee(w->b, pointer));
}

bool has_narrow_variable(struct ir_builder *b)
{
    struct widening w = {.b = b};

    IR_FOR_EACH_IN(inst, b->module, IR_GLOBALS) {
        if (ir_shapes[inst->op].form == IR_FORM_DECLARATION)
            note_narrowness(&w, inst);
        else if (inst->op == IR_OP(Variable) && points_at_narrow_io(&w, inst->result))
            return true;
    }
    return false;
}

/* A buffer may share the structure, and its layout does not fit the wide members, so the wide
 * structure gets none of it. Under transform feedback an Offset belongs to the interface and stays:
 * only 32-bit and 64-bit members are captured (VUID-StandaloneSpirv-Offset-04692). */
static bool describes_buffer_layout(const struct widening *w, uint32_t kind)
{
    return kind == SpvDecorationMatrixStride || kind == SpvDecorationRowMajor ||
           kind == SpvDecorationColMajor ||
           (kind == SpvDecorationOffset &&
            !ir_has_capability(w->b->module, SpvCapabilityTransformFeedback));
}

static ir_id widen_structure(struct widening *w, const struct ir_inst *type)
{
    struct ir_module *module = w->b->module;
    ir_id *members = job_allocate(module->job, type->argument_count, sizeof *members);

    for (uint32_t i = 0; i < type->argument_count; i++)
        members[i] = wide_type(w, type->arguments[i]);
    ir_id wide =
        ir_append(module, IR_OP(TypeStruct), 0, ir_list(members, type->argument_count))->result;
    IR_FOR_EACH_DECORATION(decoration, module, type->result) {
        if (!describes_buffer_layout(w, decoration->kind))
            ir_copy_decoration(module, decoration, wide);
    }
    return wide;
}

static enum ir_scalar wide_scalar(enum ir_scalar scalar)
{
    return ir_is_float(scalar) ? IR_F32 : ir_integer(32, ir_is_signed(scalar));
}

ir_id wide_type(struct widening *w, ir_id type)
{
    const struct ir_inst *inst = ir_def(w->b->module, type);
    enum ir_scalar scalar = ir_scalar_of(w->b, type);
    ir_id wide = (ir_id)map_get(&w->wide_types, type).number;

    if (!holds_narrow(w, type))
        return type;
    if (wide)
        return wide;
    if (scalar == IR_OTHER && is_vector_type(inst))
        ir_fail(w->b->module, inst, FAILURE_UNSUPPORTED, "is a long vector, which is not widened");
    descend(w);
    if (scalar != IR_OTHER)
        wide = ir_type_like(w->b, wide_scalar(scalar), type);
    else if (inst->op == IR_OP(TypeStruct))
        wide = widen_structure(w, inst);
    else
        wide = ir_intern(w->b, inst->op, 0,
                         IR_LIST(wide_type(w, inst->arguments[0]), inst->arguments[1]));
    w->depth--;
    map_at(w->b->job, &w->wide_types, type)->number = wide;
    return wide;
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
            ir_set_argument(module, inst, 1, wide_type(w, pointee));
        }
        note_narrowness(w, inst);
    }
}

ir_id former_pointee(const struct widening *w, ir_id pointer)
{
    return (ir_id)map_get(&w->pointees, ir_def(w->b->module, pointer)->type).number;
}

bool is_storage_only(const struct widening *w, ir_id id)
{
    const struct ir_inst *type = ir_type_of(w->b, id);
    enum ir_scalar scalar =
        ir_scalar_of(w->b, type->op == IR_OP(TypeMatrix) ? type->arguments[0] : id);

    return ir_width(scalar) == 16 && !(ir_is_float(scalar) ? w->has_float16 : w->has_int16);
}

static ir_id widen_scalar_constant(struct widening *w, const struct ir_inst *constant, ir_id type)
{
    enum ir_scalar scalar = ir_scalar_of(w->b, constant->type);
    uint64_t bits;

    if (!ir_read_constant(w->b, constant->result, 0, &bits)) {
        if (scalar == IR_OTHER)
            ir_fail(w->b->module, constant, FAILURE_UNSUPPORTED, "initializes a 16-bit output");
        /* OpSpecConstantOp has no UConvert before SPIR-V 1.4: extend the sign, then mask. */
        ir_op op = ir_is_float(scalar) ? IR_OP(FConvert) : IR_OP(SConvert);
        ir_id wide = ir_intern(w->b, IR_OP(SpecConstantOp), type, IR_LIST(op, constant->result));
        if (scalar != IR_U16)
            return wide;
        return ir_intern(w->b, IR_OP(SpecConstantOp), type,
                         IR_LIST(SpvOpBitwiseAnd, wide, ir_constant_like(w->b, type, UINT16_MAX)));
    }
    if (ir_is_float(scalar))
        return ir_number_like(w->b, type, float_from_bits(bits, 16));
    return ir_constant_like(w->b, type, ir_is_signed(scalar) ? (uint64_t)(int16_t)bits : bits);
}

ir_id wide_constant(struct widening *w, ir_id constant)
{
    const struct ir_inst *inst = ir_def(w->b->module, constant);
    ir_id type = wide_type(w, inst->type);

    if (type == inst->type)
        return constant;
    if (inst->op == IR_OP(ConstantNull) || inst->op == IR_OP(Undef))
        return ir_intern(w->b, inst->op, type, IR_NONE);
    if (inst->op != IR_OP(ConstantComposite) && inst->op != IR_OP(SpecConstantComposite) &&
        inst->op != IR_OP(ConstantCompositeReplicateEXT) &&
        inst->op != IR_OP(SpecConstantCompositeReplicateEXT))
        return widen_scalar_constant(w, inst, type);

    ir_id *parts = job_allocate(w->b->job, inst->argument_count, sizeof *parts);
    descend(w);
    for (uint32_t i = 0; i < inst->argument_count; i++)
        parts[i] = wide_constant(w, inst->arguments[i]);
    w->depth--;
    return ir_intern(w->b, inst->op, type, ir_list(parts, inst->argument_count));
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
        return holds_narrow(w, inst->type);
    default:
        return map_get(&w->narrow, inst->result).number;
    }
}

static void mark_operands(struct widening *w, struct map *used, const struct ir_inst *inst)
{
    if (map_get(&w->narrow, inst->type).number)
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
