#include "ir/builder/types.h"

#include "ir/builder/builder.h"

const uint8_t ir_widths[] = {
    [IR_U8] = 8,   [IR_U16] = 16, [IR_U32] = 32, [IR_U64] = 64, [IR_I8] = 8,   [IR_I16] = 16,
    [IR_I32] = 32, [IR_I64] = 64, [IR_F16] = 16, [IR_F32] = 32, [IR_F64] = 64,
};

/* The scalars of one kind follow each other, from 8 bits or else from 16. */
static enum ir_scalar with_width(enum ir_scalar of_16_bits, unsigned width)
{
    switch (width) {
    case 8:
        return ir_is_float(of_16_bits) ? IR_OTHER : of_16_bits - 1;
    case 16:
        return of_16_bits;
    case 32:
        return of_16_bits + 1;
    case 64:
        return of_16_bits + 2;
    default:
        return IR_OTHER;
    }
}

enum ir_scalar ir_integer(unsigned width, bool is_signed)
{
    return with_width(is_signed ? IR_I16 : IR_U16, width);
}

enum ir_scalar ir_float(unsigned width)
{
    return with_width(IR_F16, width);
}

static bool is_short_vector(const struct ir_inst *type)
{
    return type->op == IR_OP(TypeVector) && type->arguments[1] >= 2 &&
           type->arguments[1] <= IR_COMPONENT_LIMIT;
}

static enum ir_scalar scalar_of_type(const struct ir_inst *type)
{
    switch (type->op) {
    case IR_OP(TypeBool):
        return IR_BOOL;
    case IR_OP(TypeInt):
        /* The validator accepts any other signedness, as a type of its own. */
        return type->arguments[1] <= 1 ? ir_integer(type->arguments[0], type->arguments[1])
                                       : IR_OTHER;
    case IR_OP(TypeFloat):
        /* A second operand names another encoding than IEEE 754's. */
        return type->argument_count == 1 ? ir_float(type->arguments[0]) : IR_OTHER;
    default:
        return IR_OTHER;
    }
}

unsigned ir_classify_type(const struct ir_module *module, const struct ir_inst *type)
{
    /* A result of this type and the type itself would get different answers. */
    if (type->type)
        ir_fail(module, type, FAILURE_MALFORMED, "is a value, but is used as a type");

    bool is_vector = is_short_vector(type);
    enum ir_scalar scalar = scalar_of_type(is_vector ? ir_def(module, type->arguments[0]) : type);
    unsigned plain = (is_vector ? type->arguments[1] : 1) * IR_SCALAR_LIMIT + scalar;

    if (scalar != IR_OTHER && type->section == IR_GLOBALS && !module->plain_types_edited)
        ((struct ir_inst *)type)->plain_type = (uint8_t)plain;
    return plain;
}

struct ir_type_shape ir_type_shape_of(const struct ir_builder *b, ir_id id)
{
    const struct ir_inst *type = ir_type_of(b, id);
    bool is_matrix = type->op == IR_OP(TypeMatrix);
    ir_id column = is_matrix ? type->arguments[0] : id;

    return (struct ir_type_shape){ir_scalar_of(b, column), is_matrix ? type->arguments[1] : 1,
                                  ir_components(b, column)};
}

uint32_t ir_element_count(const struct ir_builder *b, ir_id id)
{
    const struct ir_inst *type = ir_type_of(b, id);
    uint64_t length;

    switch (type->op) {
    case IR_OP(TypeStruct):
        return type->argument_count;
    case IR_OP(TypeVector):
    case IR_OP(TypeMatrix):
        return type->arguments[1];
    case IR_OP(TypeArray):
        return ir_read_constant(b, type->arguments[1], 0, &length) && length <= UINT32_MAX
                   ? (uint32_t)length
                   : 0;
    default:
        return 0;
    }
}

static inline ir_id element_of(const struct ir_inst *type, uint32_t index)
{
    switch (type->op) {
    case IR_OP(TypeStruct):
        return index < type->argument_count ? type->arguments[index] : 0;
    case IR_OP(TypeVector):
    case IR_OP(TypeMatrix):
    case IR_OP(TypeArray):
    case IR_OP(TypeRuntimeArray):
        return type->arguments[0];
    default:
        return 0;
    }
}

ir_id ir_element_type(const struct ir_builder *b, ir_id id, uint32_t index)
{
    return element_of(ir_type_of(b, id), index);
}

ir_id ir_indexed_type(const struct ir_builder *b, ir_id type, ir_id index)
{
    const struct ir_inst *composite = ir_def(b->module, type);
    uint64_t member = 0;

    if (composite->op == IR_OP(TypeStruct))
        ir_read_constant(b, index, 0, &member);
    return element_of(composite, (uint32_t)member);
}

static ir_id intern_type(struct ir_builder *b, enum ir_scalar scalar, uint32_t components)
{
    ir_id type;

    if (scalar == IR_OTHER)
        job_fail(b->job, FAILURE_UNSUPPORTED,
                 "an operand is not the scalar or vector that it should be");
    if (scalar == IR_BOOL)
        type = ir_intern(b, IR_OP(TypeBool), 0, IR_NONE);
    else if (ir_is_float(scalar))
        type = ir_intern(b, IR_OP(TypeFloat), 0, IR_LIST(ir_width(scalar)));
    else
        type = ir_intern(b, IR_OP(TypeInt), 0, IR_LIST(ir_width(scalar), ir_is_signed(scalar)));
    return components == 1 ? type : ir_intern(b, IR_OP(TypeVector), 0, IR_LIST(type, components));
}

ir_id ir_type(struct ir_builder *b, enum ir_scalar scalar, uint32_t components)
{
    if (scalar >= COUNT_OF(b->module->plain_types) || components - 1 >= IR_COMPONENT_LIMIT)
        return intern_type(b, scalar, components);

    ir_id *known = &b->module->plain_types[scalar][components - 1];
    return *known ? *known : (*known = intern_type(b, scalar, components));
}

ir_id ir_type_like(struct ir_builder *b, enum ir_scalar scalar, ir_id like)
{
    return ir_type(b, scalar, ir_components(b, like));
}

ir_id ir_void_type(struct ir_builder *b)
{
    return ir_intern(b, IR_OP(TypeVoid), 0, IR_NONE);
}

ir_id ir_pointer_type(struct ir_builder *b, SpvStorageClass storage, ir_id pointee)
{
    return ir_intern(b, IR_OP(TypePointer), 0, IR_LIST(storage, pointee));
}
