#include "audit/reference/executable/loader.h"

enum { DEPTH_LIMIT = 64, WIDEST_SCALAR = 8 };

const struct type type_other = {.element = &type_other};

const struct type *loader_type(const struct loader *loader, ir_id id)
{
    const struct type *type = ir_table_get(&loader->types, id);
    return type ? type : &type_other;
}

static uint32_t saturated(uint64_t size)
{
    return (uint32_t)MIN(size, TYPE_SIZE_LIMIT);
}

static uint32_t aligned(uint32_t size)
{
    return (size + WIDEST_SCALAR - 1) / WIDEST_SCALAR * WIDEST_SCALAR;
}

static struct type sequence(enum type_kind kind, const struct type *element, uint32_t length,
                            uint32_t stride)
{
    if (element->kind <= TYPE_VOID)
        return type_other;
    return (struct type){
        kind,
        .scalar = kind <= TYPE_MATRIX ? element->scalar : IR_OTHER,
        .length = length,
        .count = saturated((uint64_t)length * element->count),
        .depth = element->depth + 1,
        .size = length ? saturated((uint64_t)(length - 1) * stride + element->size) : 0,
        .stride = stride,
        .element = element,
        .has_relaxed = element->has_relaxed,
    };
}

/* What a member's or a variable's decorations say of the numbers under its arrays. */
struct qualifiers {
    uint32_t matrix_stride;
    bool is_row_major, is_relaxed;
    uint32_t component_stride; /* in a column of a row-major matrix */
};

static const struct type *qualified(struct loader *loader, const struct type *type,
                                    struct qualifiers qualifiers)
{
    uint32_t stride = type->stride;

    if (type->kind < TYPE_SCALAR || type->kind > TYPE_RUNTIME_ARRAY ||
        !(qualifiers.matrix_stride || qualifiers.is_relaxed))
        return type;

    struct type *copy = job_copy(loader->job, type, 1, sizeof *type);
    if (type->kind == TYPE_SCALAR) {
        copy->has_relaxed = qualifiers.is_relaxed;
        return copy;
    }
    if (type->kind == TYPE_MATRIX && qualifiers.matrix_stride) {
        stride = qualifiers.is_row_major ? type->element->stride : qualifiers.matrix_stride;
        qualifiers.component_stride = qualifiers.is_row_major ? qualifiers.matrix_stride : 0;
    } else if (type->kind == TYPE_VECTOR && qualifiers.component_stride) {
        stride = qualifiers.component_stride;
    }
    *copy =
        sequence(type->kind, qualified(loader, type->element, qualifiers), type->length, stride);
    copy->id = type->id;
    return copy;
}

const struct type *loader_relaxed_type(struct loader *loader, const struct type *type)
{
    return qualified(loader, type, (struct qualifiers){.is_relaxed = true});
}

static struct type structure(struct loader *loader, const struct ir_inst *inst)
{
    uint32_t length = inst->argument_count;
    struct member *members = JOB_NEW_ARRAY(loader->job, struct member, length + 1);
    struct qualifiers *qualifiers = JOB_NEW_ARRAY(loader->job, struct qualifiers, length + 1);
    struct type type = {TYPE_STRUCT, .length = length, .element = &type_other, .members = members};
    bool has_offsets = false;

    IR_FOR_EACH_DECORATION(decoration, loader->module, inst->result) {
        uint32_t i = MIN(decoration->member, length);

        if (decoration->kind == SpvDecorationOffset)
            members[i].offset = saturated(ir_decoration_value(loader->module, decoration));
        if (decoration->kind == SpvDecorationMatrixStride)
            qualifiers[i].matrix_stride = ir_decoration_value(loader->module, decoration);
        has_offsets |= decoration->kind == SpvDecorationOffset;
        qualifiers[i].is_row_major |= decoration->kind == SpvDecorationRowMajor;
        qualifiers[i].is_relaxed |= decoration->kind == SpvDecorationRelaxedPrecision;
    }
    for (uint32_t i = 0; i < length; i++) {
        const struct type *part =
            qualified(loader, loader_type(loader, inst->arguments[i]), qualifiers[i]);

        if (part->kind <= TYPE_VOID)
            return type_other;
        members[i] =
            (struct member){part, type.count, has_offsets ? members[i].offset : aligned(type.size)};
        type.count = saturated((uint64_t)type.count + part->count);
        type.size = MAX(type.size, saturated((uint64_t)members[i].offset + part->size));
        type.depth = MAX(type.depth, part->depth + 1);
        type.has_relaxed |= part->has_relaxed;
    }
    return type;
}

static struct type array(struct loader *loader, const struct ir_inst *inst)
{
    const struct type *element = loader_type(loader, inst->arguments[0]);
    uint32_t stride = ir_decoration_or(loader->module, inst->result, IR_WHOLE,
                                       SpvDecorationArrayStride, aligned(element->size));
    uint64_t length;

    if (inst->op == IR_OP(TypeRuntimeArray))
        return sequence(TYPE_RUNTIME_ARRAY, element, 0, MAX(stride, 1));
    if (!loader_read_constant(loader, inst->arguments[1], 0, &length) || !length ||
        length > TYPE_SIZE_LIMIT)
        return type_other;
    return sequence(TYPE_ARRAY, element, (uint32_t)length, stride);
}

static struct type vector_or_matrix(struct loader *loader, const struct ir_inst *inst,
                                    enum type_kind kind)
{
    const struct type *element = loader_type(loader, inst->arguments[0]);
    uint32_t length = inst->arguments[1];

    if (element->kind != kind - 1 || length < 2 || length > IR_COMPONENT_LIMIT)
        return type_other;
    return sequence(kind, element, length, element->size);
}

static struct type handle(enum type_kind kind, struct image_type image)
{
    return (struct type){kind, .count = 1, .element = &type_other, .image = image};
}

static struct type image(struct loader *loader, const uint32_t *arguments)
{
    struct image_type image = {arguments[1], arguments[6],
                               loader_type(loader, arguments[0])->scalar, arguments[3],
                               arguments[4]};
    bool is_known =
        image.dim <= SpvDimSubpassData && image.dim != SpvDimRect &&
        (ir_width(image.sampled) == 32 || image.sampled == IR_U64 || image.sampled == IR_I64);

    return is_known ? handle(TYPE_IMAGE, image) : type_other;
}

static struct type pointer(SpvStorageClass storage, const struct type *pointee, uint32_t stride)
{
    return (struct type){TYPE_POINTER,     .count = 1,         .size = sizeof(uint64_t),
                         .stride = stride, .element = pointee, .storage = storage};
}

static struct type describe(struct loader *loader, const struct ir_inst *inst)
{
    const uint32_t *arguments = inst->arguments;

    switch (inst->op) {
    case IR_OP(TypeVoid):
        return (struct type){TYPE_VOID, .element = &type_other};
    case IR_OP(TypeBool):
    case IR_OP(TypeInt):
    case IR_OP(TypeFloat): {
        enum ir_scalar scalar = ir_scalar_of(loader->b, inst->result);

        return (struct type){scalar ? TYPE_SCALAR : TYPE_OTHER, .scalar = scalar, .count = 1,
                             .size = MAX(ir_width(scalar) / 8, 1), .element = &type_other};
    }
    case IR_OP(TypeVector):
        return vector_or_matrix(loader, inst, TYPE_VECTOR);
    case IR_OP(TypeMatrix):
        return vector_or_matrix(loader, inst, TYPE_MATRIX);
    case IR_OP(TypeArray):
    case IR_OP(TypeRuntimeArray):
        return array(loader, inst);
    case IR_OP(TypeStruct):
        return structure(loader, inst);
    case IR_OP(TypePointer):
        return pointer(
            arguments[0], loader_type(loader, arguments[1]),
            ir_decoration_or(loader->module, inst->result, IR_WHOLE, SpvDecorationArrayStride, 0));
    case IR_OP(TypeImage):
        return image(loader, arguments);
    case IR_OP(TypeSampler):
        return handle(TYPE_SAMPLER, (struct image_type){0});
    case IR_OP(TypeSampledImage): {
        const struct type *sampled = loader_type(loader, arguments[0]);

        return sampled->kind == TYPE_IMAGE ? handle(TYPE_SAMPLED_IMAGE, sampled->image)
                                           : type_other;
    }
    default:
        return type_other;
    }
}

void load_type(struct loader *loader, const struct ir_inst *inst)
{
    bool is_forward = inst->op == IR_OP(TypeForwardPointer);
    ir_id id = is_forward ? inst->arguments[0] : inst->result;

    if (!id || (is_forward && ir_def(loader->module, id)->op != IR_OP(TypePointer)))
        return;

    /* Structures already hold a pointer type that was declared ahead. */
    struct type described =
        is_forward ? pointer(inst->arguments[1], &type_other, 0) : describe(loader, inst);
    void **type = ir_table_at(loader->job, &loader->types, id);
    if (!*type)
        *type = JOB_NEW(loader->job, struct type);
    described = described.depth > DEPTH_LIMIT ? type_other : described;
    described.id = id;
    *(struct type *)*type = described;
}
