/* Memory that is addressed by bytes and stored as words, and the views of buffers.
 *
 * A view may reach past its buffer. WGSL then allows any part of the buffer to be accessed, so
 * the one guard is on the index of each word. WGSL #out-of-bounds-access-sec. */
#include "wgsl/lower/lowering.h"

#include "ir/builder/guards.h"

static uint32_t evaluate(ir_op op, uint32_t x, uint32_t y)
{
    switch (op) {
    case IR_OP(IAdd):
        return x + y;
    case IR_OP(ISub):
        return x - y;
    case IR_OP(IMul):
        return x * y;
    case IR_OP(UDiv):
        return x / y;
    case IR_OP(ShiftRightLogical):
        return x >> y;
    case IR_OP(BitwiseAnd):
        return x & y;
    default:
        return MIN(x, y);
    }
}

ir_id lower_fold(struct lowering *l, ir_op op, ir_id x, ir_id y)
{
    uint64_t x_bits, y_bits;

    if (!ir_read_constant(&l->b, y, 0, &y_bits))
        return ir_binary(&l->b, op, x, y);
    if (ir_read_constant(&l->b, x, 0, &x_bits))
        return ir_u32(&l->b, evaluate(op, (uint32_t)x_bits, (uint32_t)y_bits));
    return op == IR_OP(IAdd) && !y_bits ? x : ir_binary(&l->b, op, x, y);
}

static ir_id fold_with(struct lowering *l, ir_op op, ir_id x, uint32_t number)
{
    return lower_fold(l, op, x, ir_u32(&l->b, number));
}

ir_id lower_unsigned(struct lowering *l, ir_id value)
{
    const struct ir_inst *definition = ir_def(l->ir, value);

    return definition->op == IR_OP(Constant) ? ir_u32(&l->b, definition->arguments[0])
                                             : ir_bitcast(&l->b, IR_U32, value);
}

static ir_id first_word(struct lowering *l, const struct place *place)
{
    return fold_with(l, IR_OP(ShiftRightLogical), place->offset, 2);
}

static ir_id word_pointer(struct lowering *l, const struct place *place, ir_id index)
{
    struct ir_builder *b = &l->b;

    if (place->memory->specialized_words)
        index = ir_clamp_index(b, index, place->memory->specialized_words);
    else if (!place->memory->word_count)
        index = lower_clamp_to_binding(l, place, index);
    else if (place->memory->is_buffer)
        index = ir_clamp_index(b, index, ir_u32(b, place->memory->word_count));
    if (place->memory->space == WGSL_SPACE_WORKGROUP)
        return ir_access(b, place->id, IR_LIST(index));
    if (place->memory->space == WGSL_SPACE_STORAGE)
        return ir_access(b, place->id, IR_LIST(place->last->index, index));

    ir_id vector = fold_with(l, IR_OP(ShiftRightLogical), index, 2);
    ir_id component = fold_with(l, IR_OP(BitwiseAnd), index, 3);
    return ir_access(b, place->id, IR_LIST(place->last->index, vector, component));
}

/* Where in its word an f16 lies, in bits. */
static ir_id half_shift(struct lowering *l, const struct place *place)
{
    return fold_with(l, IR_OP(IMul), fold_with(l, IR_OP(BitwiseAnd), place->offset, 2), 8);
}

ir_id lower_load_bytes(struct lowering *l, const struct place *place)
{
    struct ir_builder *b = &l->b;
    uint32_t count = (place->type->size + 3) / 4;
    ir_id first = first_word(l, place), words[4] = {0};

    lower_type(l, place->type);
    for (uint32_t i = 0; i < count; i++)
        words[i] = ir_load(b, word_pointer(l, place, fold_with(l, IR_OP(IAdd), first, i)));
    if (place->type->size % 4 == 0)
        return ir_bitcast(b, lower_scalar(place->type->scalar),
                          ir_vector(b, ir_list(words, count)));

    ir_id low = ir_binary(b, IR_OP(ShiftRightLogical), words[0], half_shift(l, place));
    return ir_extract(b, ir_bitcast(b, IR_F16, low), 0);
}

/* Another invocation may be writing the word's other half, so the word is changed with atomics. */
static void store_half(struct lowering *l, const struct place *place, ir_id value)
{
    struct ir_builder *b = &l->b;
    ir_id pointer = word_pointer(l, place, first_word(l, place)), shift = half_shift(l, place);
    ir_id pair = ir_vector(b, IR_LIST(value, ir_constant_like(b, value, 0)));
    ir_id bits = ir_binary(b, IR_OP(ShiftLeftLogical), ir_bitcast(b, IR_U32, pair), shift);
    ir_id kept = ir_not(b, ir_binary(b, IR_OP(ShiftLeftLogical), ir_u32(b, 0xFFFF), shift));
    ir_id scope = lower_atomic_scope(l, place), relaxed = ir_u32(b, SpvMemorySemanticsMaskNone);
    ir_id word = ir_type(b, IR_U32, 1);

    ir_build(b, IR_OP(AtomicAnd), word, IR_LIST(pointer, scope, relaxed, kept));
    ir_build(b, IR_OP(AtomicOr), word, IR_LIST(pointer, scope, relaxed, bits));
}

void lower_store_bytes(struct lowering *l, const struct place *place, ir_id value)
{
    if (place->type->size % 4) {
        store_half(l, place, value);
        return;
    }
    ir_id first = first_word(l, place), words = ir_bitcast(&l->b, IR_U32, value);
    for (uint32_t i = 0; i < place->type->size / 4; i++) {
        ir_id pointer = word_pointer(l, place, fold_with(l, IR_OP(IAdd), first, i));
        ir_store(&l->b, pointer, ir_extract(&l->b, words, i));
    }
}

/* WGSL #bufferview-builtin and #bufferarrayview-builtin. */
struct place lower_view(struct lowering *l, const struct wgsl_expression *call)
{
    struct place view = lower_place(l, call->operands[0]);
    ir_id offset = lower_unsigned(l, lower_value(l, call->operands[1]));

    view.type = call->type->element;
    view.offset = fold_with(l, IR_OP(BitwiseAnd), offset, ~(view.type->alignment - 1));
    if (call->count > 2) {
        ir_id size = lower_unsigned(l, lower_value(l, call->operands[2]));
        view.end =
            lower_fold(l, IR_GLSL(UMin), lower_fold(l, IR_OP(IAdd), size, view.offset), view.end);
    }
    return view;
}
