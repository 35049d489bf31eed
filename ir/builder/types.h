/* Querying and creating types and constants.
 *
 * A function that creates one returns the module's own definition if it has one without
 * decorations, and otherwise adds one. It adds no capability. A query takes a type, or a value
 * in place of its type. */
#ifndef IR_BUILDER_TYPES_H
#define IR_BUILDER_TYPES_H

#include "ir/builder/state.h"
#include "ir/edit.h"

enum ir_scalar {
    IR_OTHER, /* matrices, aggregates, bfloat16, long vectors, and whatever is unknown */
    IR_BOOL,
    IR_U8,
    IR_U16,
    IR_U32,
    IR_U64,
    IR_I8,
    IR_I16,
    IR_I32,
    IR_I64,
    IR_F16,
    IR_F32,
    IR_F64,
};

enum { IR_SCALAR_LIMIT = 16, IR_COMPONENT_LIMIT = 4 };

static inline bool ir_is_integer(enum ir_scalar scalar)
{
    return scalar >= IR_U8 && scalar <= IR_I64;
}

static inline bool ir_is_signed(enum ir_scalar scalar)
{
    return scalar >= IR_I8 && scalar <= IR_I64;
}

static inline bool ir_is_float(enum ir_scalar scalar)
{
    return scalar >= IR_F16;
}

extern const uint8_t ir_widths[];

/* In bits; 0 for IR_OTHER and IR_BOOL. */
static inline unsigned ir_width(enum ir_scalar scalar)
{
    return ir_widths[scalar];
}

/* The bits that a scalar has, as a mask. */
static inline uint64_t ir_all_bits(enum ir_scalar scalar)
{
    return ir_width(scalar) ? UINT64_MAX >> (64 - ir_width(scalar)) : 1;
}

/* IR_OTHER for a width that has no such scalar. */
enum ir_scalar ir_integer(unsigned width, bool is_signed);
enum ir_scalar ir_float(unsigned width);

/* --- Queries --- */

/* The declaration of a value's type, or of a type itself. */
static inline const struct ir_inst *ir_type_of(const struct ir_builder *b, ir_id id)
{
    const struct ir_inst *inst = ir_def(b->module, id);
    return inst->type ? ir_def(b->module, inst->type) : inst;
}

/* A type's scalar and components as one number, which its `plain_type` then keeps. */
unsigned ir_classify_type(const struct ir_module *module, const struct ir_inst *type);

static inline unsigned ir_plain_type(const struct ir_module *module, const struct ir_inst *type)
{
    return LIKELY(type->plain_type) ? type->plain_type : ir_classify_type(module, type);
}

/* The scalar of a scalar or vector. */
static inline enum ir_scalar ir_scalar_of(const struct ir_builder *b, ir_id id)
{
    return (enum ir_scalar)(ir_plain_type(b->module, ir_type_of(b, id)) % IR_SCALAR_LIMIT);
}

/* A vector's size; 1 for everything else. */
static inline uint32_t ir_components(const struct ir_builder *b, ir_id id)
{
    return ir_plain_type(b->module, ir_type_of(b, id)) / IR_SCALAR_LIMIT;
}

struct ir_type_shape {
    enum ir_scalar scalar;
    uint32_t columns, rows;
};

/* Of a scalar, a vector, which is one column, or a matrix. */
struct ir_type_shape ir_type_shape_of(const struct ir_builder *b, ir_id id);

/* The members of a structure, or the elements of a vector, matrix or array. 0 for other types, and
 * for an array whose length is not a plain constant. */
uint32_t ir_element_count(const struct ir_builder *b, ir_id id);

/* The type of a composite's element or member, or 0 if there is none. */
ir_id ir_element_type(const struct ir_builder *b, ir_id id, uint32_t index);

/* The same for an access chain's index, which is an id. */
ir_id ir_indexed_type(const struct ir_builder *b, ir_id type, ir_id index);

/* For a typed pointer; else 0. */
static inline ir_id ir_pointee(const struct ir_builder *b, ir_id id)
{
    const struct ir_inst *type = ir_type_of(b, id);
    return type->op == IR_OP(TypePointer) ? type->arguments[1] : 0;
}

/* For any pointer; else SpvStorageClassMax. */
static inline SpvStorageClass ir_storage_of(const struct ir_builder *b, ir_id id)
{
    const struct ir_inst *type = ir_type_of(b, id);
    bool is_pointer = type->op == IR_OP(TypePointer) || type->op == IR_OP(TypeUntypedPointerKHR);

    return is_pointer ? (SpvStorageClass)type->arguments[0] : SpvStorageClassMax;
}

/* One component of a scalar or vector constant, without sign extension. False for whatever is not
 * constant, which includes specialization constants. */
bool ir_read_constant(const struct ir_builder *b, ir_id value, uint32_t component, uint64_t *bits);

/* The same, for a constant whose components are all equal. */
bool ir_read_splat(const struct ir_builder *b, ir_id value, uint64_t *bits);

/* --- Types --- */

/* Any type or constant. One that will be decorated or edited must come from ir_append() instead. */
ir_id ir_intern(struct ir_builder *b, ir_op op, ir_id type, struct ir_list arguments);

/* A scalar type if `components` is 1, else a vector type. */
ir_id ir_type(struct ir_builder *b, enum ir_scalar scalar, uint32_t components);

/* With as many components as `like`. */
ir_id ir_type_like(struct ir_builder *b, enum ir_scalar scalar, ir_id like);

ir_id ir_void_type(struct ir_builder *b);
ir_id ir_pointer_type(struct ir_builder *b, SpvStorageClass storage, ir_id pointee);

/* --- Constants --- */

/* A constant of the scalar or vector type of `like`, with these bits in each component. */
ir_id ir_constant_like(struct ir_builder *b, ir_id like, uint64_t bits);

/* The same for a number, which is rounded to a float type and truncated to an integer type. */
ir_id ir_number_like(struct ir_builder *b, ir_id like, double number);

ir_id ir_constant(struct ir_builder *b, enum ir_scalar scalar, uint64_t bits);
ir_id ir_u32(struct ir_builder *b, uint32_t value);
ir_id ir_u32_vector(struct ir_builder *b, struct ir_list values); /* of two to four numbers */
ir_id ir_f32(struct ir_builder *b, float value);
ir_id ir_bool(struct ir_builder *b, bool value);
ir_id ir_null(struct ir_builder *b, ir_id type);

#endif
