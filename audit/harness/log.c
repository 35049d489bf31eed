#include "audit/harness/log.h"

#include "ir/builder/flow.h"
#include "ir/decorations.h"
#include "passes/shared/built_ins.h"

enum {
    PART_LIMIT = 16,       /* of one array or structure */
    COMPOSITE_LIMIT = 256, /* within one value, whose type may be vast or contain itself */
};

const struct log_entry *log_entry_at(const struct log_layout *layout, uint32_t offset)
{
    const struct log_entry *entry = layout->entries.items,
                           *last = entry + layout->entries.count - 1;

    while (entry < last && entry[1].offset <= offset % layout->record_size)
        entry++;
    return entry;
}

static void remove_other_entries(struct ir_module *module, struct ir_entry entry)
{
    IR_FOR_EACH_IN(other, module, IR_ENTRY_POINTS) {
        if (other != entry.inst)
            ir_remove(module, other);
    }
    IR_FOR_EACH_IN(mode, module, IR_EXECUTION_MODES) {
        if (mode->arguments[0] != entry.function)
            ir_remove(module, mode);
    }
}

struct log_writer log_begin(struct ir_builder *b, struct ir_entry entry, uint32_t lane_count)
{
    const bool *held = b->module->held;

    remove_other_entries(b->module, entry);

    /* What the shader lacks cannot be the instruction that goes wrong in it. */
    return (struct log_writer){b,
                               entry,
                               lane_count,
                               {ir_new_id(b->module)},
                               !held[IR_OP(ConvertFToU)]   ? IR_OP(ConvertFToU)
                               : !held[IR_OP(ConvertFToS)] ? IR_OP(ConvertFToS)
                                                           : IR_OP(Select)};
}

static ir_id load_built_in(struct log_writer *log, SpvBuiltIn built_in, enum ir_scalar scalar,
                           uint32_t components)
{
    struct ir_builder *b = log->b;
    ir_id type = ir_type(b, scalar, components);

    return ir_load(b, stage_io_pointer(b, built_in_require(b, &log->entry, SpvStorageClassInput,
                                                           built_in, type)));
}

static ir_id define_branching_function(struct ir_module *module)
{
    struct ir_builder b = ir_builder_for(module);
    ir_id word = ir_type(&b, IR_U32, 1), condition;
    ir_id function = ir_function(&b, word, IR_LIST(ir_type(&b, IR_BOOL, 1)), &condition);
    struct ir_if construct = ir_if(&b, condition);

    ir_return(&b, ir_u32(&b, 1));
    ir_end_if(&b, &construct);
    ir_return(&b, ir_u32(&b, 0));
    ir_end_function(&b);
    return function;
}

static ir_id ones_and_zeros(struct log_writer *log, ir_id booleans)
{
    struct ir_builder *b = log->b;
    uint32_t count = ir_components(b, booleans);
    ir_id type = ir_type(b, IR_U32, count), words[IR_COMPONENT_LIMIT];

    if (!log->avoids_select) {
        ir_id one = ir_constant_like(b, type, 1), zero = ir_constant_like(b, type, 0);

        return ir_select(b, booleans, one, zero);
    }
    if (!log->branching_function)
        log->branching_function = define_branching_function(b->module);
    for (uint32_t i = 0; i < count; i++)
        words[i] = ir_call(b, log->branching_function, IR_LIST(ir_extract(b, booleans, i)));
    return ir_vector(b, ir_list(words, count));
}

static ir_id pixel_index(struct log_writer *log, ir_id coordinate)
{
    struct ir_builder *b = log->b;

    if (log->pixel_conversion != IR_OP(Select))
        return ir_build(b, log->pixel_conversion, ir_type(b, IR_U32, 1), IR_LIST(coordinate));
    return ones_and_zeros(log, ir_with_number(b, IR_OP(FUnordGreaterThan), coordinate, 1));
}

/* Records are in rows: a quad's, or a workgroup's. */
static void find_record(struct log_writer *log, ir_id *row, ir_id *column)
{
    struct ir_builder *b = log->b;

    if (log->entry.stage == IR_STAGE_FRAGMENT) {
        ir_id position = load_built_in(log, SpvBuiltInFragCoord, IR_F32, 4);

        *row = pixel_index(log, ir_extract(b, position, 1));
        *column = pixel_index(log, ir_extract(b, position, 0));
    } else if (log->entry.stage == IR_STAGE_COMPUTE) {
        *row = ir_extract(b, load_built_in(log, SpvBuiltInWorkgroupId, IR_U32, 3), 0);
        *column = load_built_in(log, SpvBuiltInLocalInvocationIndex, IR_U32, 1);
    } else {
        *row = ir_u32(b, 0);
        *column = load_built_in(log, SpvBuiltInVertexIndex, IR_I32, 1);
    }
}

static ir_id storable(struct log_writer *log, ir_id value)
{
    struct ir_builder *b = log->b;
    enum ir_scalar scalar = ir_scalar_of(b, value);

    if (scalar == IR_BOOL)
        return ones_and_zeros(log, value);
    if (ir_width(scalar) >= 32)
        return value;
    return ir_convert(b, ir_is_float(scalar) ? IR_F32 : ir_integer(32, ir_is_signed(scalar)),
                      value);
}

static void log_numbers(struct log_writer *log, ir_id value, ir_id turn, struct log_entry like)
{
    struct ir_builder *b = log->b;
    struct log_layout *layout = &log->layout;
    ir_id row, column;

    value = storable(log, value);
    like.type = ir_def(b->module, value)->type;
    like.stride = IR_COMPONENT_LIMIT * ir_width(ir_scalar_of(b, value)) / 8;
    like.offset = ROUND_UP(layout->record_size, like.stride);
    layout->record_size = like.offset + like.turns * like.stride;
    find_record(log, &row, &column);

    ir_id zero = ir_u32(b, 0), member = ir_u32(b, layout->entries.count);
    ir_id pointer = ir_pointer_type(b, SpvStorageClassStorageBuffer, like.type);
    ir_store(b,
             ir_build(b, IR_OP(AccessChain), pointer,
                      IR_LIST(layout->variable, zero, row, column, member, turn)),
             value);
    VECTOR_PUSH(b->job, &layout->entries, like);
}

static void log_parts(struct log_writer *log, ir_id value, ir_id turn, struct log_entry like,
                      uint32_t *composites)
{
    if (ir_scalar_of(log->b, value)) {
        log_numbers(log, value, turn, like);
    } else if (++*composites <= COMPOSITE_LIMIT) {
        for (uint32_t i = 0; i < MIN(ir_element_count(log->b, value), PART_LIMIT); i++)
            log_parts(log, ir_extract(log->b, value, i), turn, like, composites);
    }
}

void log_value(struct log_writer *log, ir_id value, ir_id turn, struct log_entry like)
{
    uint32_t composites = 0;

    log_parts(log, value, turn, like, &composites);
}

ir_id log_counter(struct log_writer *log)
{
    struct ir_builder *b = log->b;
    ir_id zero = ir_u32(b, 0);
    ir_id counter = ir_global_variable(b, SpvStorageClassPrivate, ir_type(b, IR_U32, 1), zero);

    ir_entry_list(b->module, &log->entry, counter);
    return counter;
}

ir_id log_next_turn(struct log_writer *log, uint32_t turns)
{
    struct ir_builder *b = log->b;

    if (turns == 1)
        return ir_u32(b, 0);

    ir_id counter = log_counter(log), turn = ir_load(b, counter);
    ir_id next = ir_with_bits(b, IR_OP(IAdd), turn, 1);
    ir_store(b, counter, ir_with_bits(b, IR_GLSL(UMin), next, turns - 1));
    return turn;
}

static ir_id array_of(struct ir_builder *b, ir_id element, uint32_t length, uint32_t stride)
{
    ir_id count = ir_u32(b, length);
    ir_id array = ir_append(b->module, IR_OP(TypeArray), 0, IR_LIST(element, count))->result;

    ir_decorate(b->module, array, SpvDecorationArrayStride, IR_LIST(stride));
    return array;
}

struct log_layout log_end(struct log_writer *log)
{
    enum { ALIGNMENT = 32 };
    struct ir_builder *b = log->b;
    struct ir_module *module = b->module;
    struct log_layout *layout = &log->layout;
    uint32_t count = layout->entries.count;
    ir_id *members = JOB_NEW_ARRAY(b->job, ir_id, count + 1);

    if (!count)
        return (struct log_layout){0};
    for (uint32_t i = 0; i < count; i++) {
        const struct log_entry *entry = &layout->entries.items[i];

        members[i] = array_of(b, entry->type, entry->turns, entry->stride);
    }
    ir_id record = ir_append(module, IR_OP(TypeStruct), 0, ir_list(members, count))->result;
    for (uint32_t i = 0; i < count; i++)
        ir_decorate_member(module, record, i, SpvDecorationOffset,
                           IR_LIST(layout->entries.items[i].offset));
    layout->record_size = (layout->record_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;

    uint32_t columns = log->entry.stage == IR_STAGE_FRAGMENT ? 2 : log->lane_count;
    ir_id row = array_of(b, record, columns, layout->record_size);
    ir_id rows = array_of(b, row, LOG_GROUPS, columns * layout->record_size);
    ir_id block = ir_append(module, IR_OP(TypeStruct), 0, IR_LIST(rows))->result;
    ir_decorate(module, block, SpvDecorationBlock, IR_NONE);
    ir_decorate_member(module, block, 0, SpvDecorationOffset, IR_LIST(0));

    ir_id pointer = ir_pointer_type(b, SpvStorageClassStorageBuffer, block);
    ir_insert(module, &module->markers[IR_FUNCTIONS], IR_OP(Variable), pointer, layout->variable,
              IR_LIST(SpvStorageClassStorageBuffer));
    ir_decorate(module, layout->variable, SpvDecorationDescriptorSet, IR_LIST(0));
    ir_decorate(module, layout->variable, SpvDecorationBinding, IR_LIST(0));
    ir_add_extension(module, "SPV_KHR_storage_buffer_storage_class", IR_VERSION(1, 3));
    ir_entry_list(module, &log->entry, layout->variable);
    return *layout;
}
