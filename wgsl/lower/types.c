/* Types, both plain and with an explicit layout, and constants. */
#include "wgsl/lower/lowering.h"

#include "ir/decorations.h"

/* Without uniformBufferStandardLayout, composites in a uniform buffer are aligned to this. */
enum { EXTENDED_ALIGNMENT = 16 };

enum ir_scalar lower_scalar(enum wgsl_scalar scalar)
{
    static const uint8_t scalars[WGSL_SCALAR_COUNT + 1] = {
        [WGSL_I32] = IR_I32, [WGSL_U32] = IR_U32,   [WGSL_F32] = IR_F32,
        [WGSL_F16] = IR_F16, [WGSL_BOOL] = IR_BOOL,
    };
    return scalars[scalar];
}

static struct ir_list member_types(struct lowering *l, const struct wgsl_type *structure,
                                   ir_id (*form)(struct lowering *, const struct wgsl_type *))
{
    uint32_t base = l->words.count;

    for (uint32_t i = 0; i < structure->count; i++)
        lower_push_word(l, form(l, structure->members[i].type));
    return lower_pop_words(l, base);
}

static ir_id make_plain(struct lowering *l, const struct wgsl_type *type)
{
    struct ir_builder *b = &l->b;

    if (wgsl_is_handle(type))
        return lower_handle_type(l, type);
    if (type->kind == WGSL_TYPE_STRUCT) {
        struct ir_list members = member_types(l, type, lower_type);
        return l->debug ? lower_named_struct(l, type, members)
                        : ir_intern(b, IR_OP(TypeStruct), 0, members);
    }
    if (type->kind == WGSL_TYPE_SCALAR) {
        if (type->scalar == WGSL_F16)
            lower_require(l, IR_FEATURE_FLOAT16, "f16");
        return ir_type(b, lower_scalar(type->scalar), 1);
    }

    ir_id element = lower_type(l, type->element);
    if (type->kind == WGSL_TYPE_ATOMIC)
        return element;
    if (type->kind == WGSL_TYPE_ARRAY)
        return ir_intern(b, IR_OP(TypeArray), 0, IR_LIST(element, lower_count(l, type)));
    return ir_intern(b, type->kind == WGSL_TYPE_VECTOR ? IR_OP(TypeVector) : IR_OP(TypeMatrix), 0,
                     IR_LIST(element, type->count));
}

ir_id lower_type(struct lowering *l, const struct wgsl_type *type)
{
    ir_id *plain = &l->types[type->id].plain;
    return *plain ? *plain : (*plain = make_plain(l, type));
}

/* --- Layout --- */

/* `count` is 0 for a runtime-sized one. */
static ir_id strided_array(struct lowering *l, ir_id element, uint32_t count, uint32_t stride)
{
    const struct ir_inst *array =
        count ? ir_append(l->ir, IR_OP(TypeArray), 0, IR_LIST(element, ir_u32(&l->b, count)))
              : ir_append(l->ir, IR_OP(TypeRuntimeArray), 0, IR_LIST(element));

    ir_decorate(l->ir, array->result, SpvDecorationArrayStride, IR_LIST(stride));
    return array->result;
}

static void lay_out_member(struct lowering *l, ir_id structure, uint32_t index,
                           const struct wgsl_type *type, uint32_t offset)
{
    ir_decorate_member(l->ir, structure, index, SpvDecorationOffset, IR_LIST(offset));
    while (type->kind == WGSL_TYPE_ARRAY)
        type = type->element;
    if (type->kind == WGSL_TYPE_MATRIX) {
        ir_decorate_member(l->ir, structure, index, SpvDecorationColMajor, IR_NONE);
        ir_decorate_member(l->ir, structure, index, SpvDecorationMatrixStride,
                           IR_LIST(type->stride));
    }
}

/* The StorageBuffer class is missing before SPIR-V 1.3 (3.2.6, "Storage Class"), where a storage
 * buffer is a Uniform variable with BufferBlock. */
static void mark_block(struct lowering *l, ir_id structure, enum wgsl_space space)
{
    bool is_buffer_block = space == WGSL_SPACE_STORAGE && l->ir->version < IR_VERSION(1, 3);
    ir_decorate(l->ir, structure, is_buffer_block ? SpvDecorationBufferBlock : SpvDecorationBlock,
                IR_NONE);
}

static ir_id make_laid_out(struct lowering *l, const struct wgsl_type *type)
{
    if (type->kind == WGSL_TYPE_ARRAY)
        return strided_array(l, lower_laid_out_type(l, type->element), type->count, type->stride);
    if (type->kind != WGSL_TYPE_STRUCT)
        return lower_type(l, type);

    ir_id structure = lower_named_struct(l, type, member_types(l, type, lower_laid_out_type));
    for (uint32_t i = 0; i < type->count; i++)
        lay_out_member(l, structure, i, type->members[i].type, type->members[i].offset);
    if (lower_is_block(type))
        mark_block(l, structure, WGSL_SPACE_STORAGE);
    return structure;
}

ir_id lower_laid_out_type(struct lowering *l, const struct wgsl_type *type)
{
    ir_id *laid_out = &l->types[type->id].laid_out;
    return *laid_out ? *laid_out : (*laid_out = make_laid_out(l, type));
}

static ir_id wrap(struct lowering *l, ir_id member, const struct wgsl_type *type,
                  enum wgsl_space space)
{
    ir_id block = ir_append(l->ir, IR_OP(TypeStruct), 0, IR_LIST(member))->result;

    lay_out_member(l, block, 0, type, 0);
    mark_block(l, block, space);
    return block;
}

ir_id lower_block_type(struct lowering *l, const struct wgsl_type *type, enum wgsl_space space)
{
    ir_id laid_out = lower_laid_out_type(l, type);
    return lower_is_block(type) ? laid_out : wrap(l, laid_out, type, space);
}

ir_id lower_word_block_type(struct lowering *l, const struct memory *memory)
{
    uint32_t words = memory->space == WGSL_SPACE_UNIFORM ? EXTENDED_ALIGNMENT / 4 : 1;
    const struct wgsl_type *element = wgsl_shaped_type(WGSL_U32, 1, words);
    ir_id array = strided_array(l, lower_type(l, element), (memory->word_count + words - 1) / words,
                                element->size);

    return wrap(l, array, element, memory->space);
}

/* Vulkan, "Offset and Stride Assignment". */
static bool is_extended_aligned(struct lowering *l, const struct wgsl_type *type)
{
    if (type->kind != WGSL_TYPE_STRUCT)
        return type->stride % EXTENDED_ALIGNMENT == 0 &&
               lower_allows_uniform_layout(l, type->element);

    /* Both a composite and the member after it must start on the alignment. */
    uint64_t free_from = 0;
    for (const struct wgsl_member *member = type->members; member < type->members + type->count;
         member++) {
        if (member->offset < free_from || !lower_allows_uniform_layout(l, member->type))
            return false;
        if (member->type->kind <= WGSL_TYPE_VECTOR)
            continue;
        if (member->offset % EXTENDED_ALIGNMENT)
            return false;
        free_from = ((uint64_t)member->offset + member->type->size + EXTENDED_ALIGNMENT - 1) /
                    EXTENDED_ALIGNMENT * EXTENDED_ALIGNMENT;
    }
    return true;
}

bool lower_allows_uniform_layout(struct lowering *l, const struct wgsl_type *type)
{
    enum { UNKNOWN, ALLOWED, FORBIDDEN };
    uint8_t *cached = &l->types[type->id].uniform_layout;

    if (type->kind <= WGSL_TYPE_VECTOR)
        return true;
    if (*cached == UNKNOWN)
        *cached = is_extended_aligned(l, type) ? ALLOWED : FORBIDDEN;
    if (*cached == FORBIDDEN && ir_target_has(l->target, IR_FEATURE_UNIFORM_STANDARD_LAYOUT)) {
        lower_require(l, IR_FEATURE_UNIFORM_STANDARD_LAYOUT, "this layout");
        *cached = ALLOWED;
    }
    return *cached == ALLOWED;
}

/* --- Constants --- */

static ir_id shaped_constant(struct lowering *l, const struct wgsl_type *type,
                             const union wgsl_part *numbers)
{
    ir_id id = lower_type(l, type), parts[4];

    if (type->kind == WGSL_TYPE_SCALAR) {
        uint32_t bits = wgsl_number_bits(type->scalar, *numbers);
        return type->scalar == WGSL_BOOL ? ir_bool(&l->b, bits)
                                         : ir_intern(&l->b, IR_OP(Constant), id, IR_LIST(bits));
    }
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = shaped_constant(l, type->element, numbers + (size_t)i * type->element->rows);
    return ir_intern(&l->b, IR_OP(ConstantComposite), id, ir_list(parts, type->count));
}

static ir_id aggregate_constant(struct lowering *l, const struct wgsl_constant *constant)
{
    ir_id type = lower_type(l, constant->type);
    uint32_t base = l->words.count;

    if (wgsl_constant_is_null(constant))
        return ir_null(&l->b, type);
    for (uint32_t i = 0; i < constant->type->count; i++)
        lower_push_word(l, lower_constant(l, constant->parts[i].element));
    return ir_intern(&l->b, IR_OP(ConstantComposite), type, lower_pop_words(l, base));
}

ir_id lower_constant(struct lowering *l, const struct wgsl_constant *constant)
{
    if (wgsl_is_shaped(constant->type))
        return shaped_constant(l, constant->type, constant->parts);

    ir_id id = (ir_id)map_get(&l->constants, (uintptr_t)constant).number;
    if (!id) {
        id = aggregate_constant(l, constant);
        map_at(l->job, &l->constants, (uintptr_t)constant)->number = id;
    }
    return id;
}
