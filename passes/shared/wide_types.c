#include "passes/shared/wide_types.h"

#include "base/float_bits.h"
#include "ir/builder/flow.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/preamble.h"

enum { DEPTH_LIMIT = 255 };
enum { HOLDS_NARROW = 1, MENTIONS_NARROW = 2, STAYS_NARROW = 4 };

static void descend(struct wide_types *w)
{
    if (++w->depth > DEPTH_LIMIT)
        job_fail(w->b->job, FAILURE_LIMIT, "a type is nested more than %d deep", DEPTH_LIMIT);
}

static bool is_vector_type(const struct ir_inst *inst)
{
    return inst->op == IR_OP(TypeVector) || inst->op == IR_OP(TypeVectorIdEXT);
}

static bool is_cooperative_matrix(const struct ir_inst *inst)
{
    return inst->op == IR_OP(TypeCooperativeMatrixKHR) ||
           inst->op == IR_OP(TypeCooperativeMatrixNV);
}

static bool is_composite_type(const struct ir_inst *inst)
{
    return is_vector_type(inst) || inst->op == IR_OP(TypeMatrix) || inst->op == IR_OP(TypeArray) ||
           inst->op == IR_OP(TypeStruct);
}

static uintptr_t narrowness(const struct wide_types *w, const struct ir_inst *type)
{
    enum ir_scalar scalar = ir_scalar_of(w->b, type->result);
    uintptr_t flags = 0;

    if (w->is_for_arithmetic ? scalar == IR_F16 : ir_width(scalar) == 16)
        return HOLDS_NARROW | MENTIONS_NARROW;
    IR_FOR_EACH_ID(part, w->b->module, type)
        flags |= map_get(&w->narrow, part.id).number;
    if (flags && w->is_for_arithmetic && (is_vector_type(type) || is_cooperative_matrix(type)))
        return MENTIONS_NARROW | STAYS_NARROW;
    return is_composite_type(type) ? flags : flags & MENTIONS_NARROW;
}

bool wide_differs(const struct wide_types *w, ir_id type)
{
    return (map_get(&w->narrow, type).number & (HOLDS_NARROW | STAYS_NARROW)) == HOLDS_NARROW;
}

bool wide_mentions_narrow(const struct wide_types *w, ir_id type)
{
    return map_get(&w->narrow, type).number;
}

bool wide_stays_narrow(const struct wide_types *w, ir_id type)
{
    return map_get(&w->narrow, type).number & STAYS_NARROW;
}

void wide_note_type(struct wide_types *w, const struct ir_inst *type)
{
    uintptr_t flags = narrowness(w, type);

    if (flags)
        map_at(w->b->job, &w->narrow, type->result)->number = flags;
}

/* A buffer may share the structure, and its layout does not fit the wide members, so the wide
 * structure gets none of it. Under transform feedback an Offset belongs to the interface and stays:
 * only 32-bit and 64-bit members are captured (VUID-StandaloneSpirv-Offset-04692). */
static bool describes_buffer_layout(const struct wide_types *w, uint32_t kind)
{
    return kind == SpvDecorationMatrixStride || kind == SpvDecorationRowMajor ||
           kind == SpvDecorationColMajor ||
           (kind == SpvDecorationOffset &&
            !ir_has_capability(w->b->module, SpvCapabilityTransformFeedback));
}

static ir_id widen_structure(struct wide_types *w, const struct ir_inst *type)
{
    struct ir_module *module = w->b->module;
    ir_id *members = job_allocate(module->job, type->argument_count, sizeof *members);

    for (uint32_t i = 0; i < type->argument_count; i++)
        members[i] = wide_type(w, type->arguments[i]);
    ir_id wide =
        ir_append(module, IR_OP(TypeStruct), 0, ir_list(members, type->argument_count))->result;
    IR_FOR_EACH_DECORATION(decoration, module, type->result) {
        if (w->is_for_arithmetic ? decoration->kind == IR_NAME
                                 : !describes_buffer_layout(w, decoration->kind))
            ir_copy_decoration(module, decoration, wide);
    }
    return wide;
}

static enum ir_scalar wide_scalar(enum ir_scalar scalar)
{
    return ir_is_float(scalar) ? IR_F32 : ir_integer(32, ir_is_signed(scalar));
}

ir_id wide_type(struct wide_types *w, ir_id type)
{
    const struct ir_inst *inst = ir_def(w->b->module, type);
    enum ir_scalar scalar = ir_scalar_of(w->b, type);
    ir_id wide = (ir_id)map_get(&w->types, type).number;

    if (!wide_differs(w, type))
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
    map_at(w->b->job, &w->types, type)->number = wide;
    return wide;
}

/* --- Constants --- */

static ir_id widen_scalar_constant(struct wide_types *w, const struct ir_inst *constant, ir_id type)
{
    enum ir_scalar scalar = ir_scalar_of(w->b, constant->type);
    uint64_t bits;

    if (!ir_read_constant(w->b, constant->result, 0, &bits)) {
        if (scalar == IR_OTHER)
            ir_fail(w->b->module, constant, FAILURE_UNSUPPORTED, "gives a 16-bit composite");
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

static ir_id widen_constant(struct wide_types *w, const struct ir_inst *inst, ir_id type)
{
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

ir_id wide_constant(struct wide_types *w, ir_id constant)
{
    const struct ir_inst *inst = ir_def(w->b->module, constant);
    ir_id type = wide_type(w, inst->type), wide = (ir_id)map_get(&w->values, constant).number;

    if (type == inst->type)
        return constant;
    if (!wide) {
        wide = widen_constant(w, inst, type);
        map_at(w->b->job, &w->values, constant)->number = wide;
    }
    return wide;
}

/* --- Values --- */

/* For an array whose length is a specialization constant. */
static ir_id convert_in_loop(struct wide_types *w, ir_id type, ir_id array)
{
    struct ir_builder *b = w->b;
    ir_id length = ir_def(b->module, type)->arguments[1];
    ir_id source = ir_variable(b, ir_type_of(b, array)->result, 0);
    ir_id target = ir_variable(b, type, 0);
    ir_id counter = ir_variable(b, ir_type_of(b, length)->result, 0);
    struct ir_construct loop;

    ir_store(b, source, array);
    ir_store(b, counter, ir_constant_like(b, length, 0));
    ir_loop(b, &loop);
    ir_id index = ir_load(b, counter);
    ir_break_unless(b, ir_binary(b, IR_OP(ULessThan), index, length));
    ir_id element = ir_load(b, ir_access(b, source, IR_LIST(index)));
    element = wide_convert(w, ir_element_type(b, type, 0), element);
    ir_store(b, ir_access(b, target, IR_LIST(index)), element);
    ir_store(b, counter, ir_with_bits(b, IR_OP(IAdd), index, 1));
    ir_end_loop(b, &loop, 0);
    return ir_load(b, target);
}

/* VUID-StandaloneSpirv-None-10684 */
static bool forbids_local(struct wide_types *w, ir_id id)
{
    return w->b->module->version > IR_VERSION(1, 4) &&
           ir_type_traits_of(w->b, &w->traits, id) & IR_TYPE_HAS_LAYOUT;
}

static ir_id convert_elements(struct wide_types *w, ir_id type, ir_id composite)
{
    struct ir_builder *b = w->b;
    uint32_t count = ir_element_count(b, type);

    if (ir_def(b->module, type)->op == IR_OP(TypeArray) && (!count || count > UINT8_MAX)) {
        if (!forbids_local(w, type) && !forbids_local(w, composite))
            return convert_in_loop(w, type, composite);
        if (!count || count > IR_INSTRUCTION_WORD_LIMIT)
            job_fail(b->job, FAILURE_UNSUPPORTED,
                     "a buffer's 16-bit array is accessed as a whole, and its length is "
                     "specialized or too great");
    }
    ir_id *elements = job_allocate(b->job, count, sizeof *elements);
    for (uint32_t i = 0; i < count; i++)
        elements[i] = wide_convert(w, ir_element_type(b, type, i), ir_extract(b, composite, i));
    return ir_build(b, IR_OP(CompositeConstruct), type, ir_list(elements, count));
}

ir_id wide_convert(struct wide_types *w, ir_id type, ir_id value)
{
    enum ir_scalar scalar = ir_scalar_of(w->b, type);

    if (ir_type_of(w->b, value)->result == type)
        return value;
    if (scalar != IR_OTHER)
        return ir_convert(w->b, scalar, value);
    descend(w);
    value = convert_elements(w, type, value);
    w->depth--;
    return value;
}

void wide_pass_through_local(struct wide_types *w, const struct ir_inst *inst, uint32_t index,
                             ir_id narrow, bool writes)
{
    struct ir_builder *b = w->b;
    ir_id pointer = inst->arguments[index], local = ir_variable(b, narrow, 0);

    ir_set_argument(b->module, inst, index, local);
    if (writes) {
        ir_place_after(b, inst);
        ir_id wide = wide_type(w, narrow);
        ir_store(b, pointer, wide_convert(w, wide, ir_load(b, local)));
    } else {
        ir_store(b, local, wide_convert(w, narrow, ir_load(b, pointer)));
    }
}
