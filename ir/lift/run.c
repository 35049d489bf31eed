/* Most instructions are well formed and leave the lifter's state alone. This loop makes their
 * nodes, and leaves whatever else it meets to lift.c.
 *
 * Each word count must be loaded before the next can be found, which takes a processor six cycles.
 * The rest of the work nearly hides behind that wait, if it does not branch on an instruction's
 * form and writes a node's small fields eight bytes at a time. */
#include "ir/lift/lifter.h"

#include <stddef.h>

#define OFFSET_OF(field) (offsetof(struct ir_inst, field) - offsetof(struct ir_inst, type))
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && OFFSET_OF(result) == 4 &&
                   OFFSET_OF(parent) == 8 && OFFSET_OF(op) == 12 &&
                   OFFSET_OF(argument_count) == 14 && OFFSET_OF(prefix) == 16 &&
                   OFFSET_OF(run_goes_on) == 23,
               "lift_run() writes these fields together");

struct run_shape {
    uint64_t id_mask; /* makes the type and the result of the two words above the arguments */
    uint32_t slack; /* added to a first word, it carries if the word count is enough; or it is 0 */
    uint8_t prefix, section;
    int8_t result_mask;
};

/* Those of the low opcodes that lift_structure() must see. */
#define IS_STRUCTURAL(op)                                                                          \
    ((op) == SpvOpExtInstImport || (op) == SpvOpExtInst || (op) == SpvOpFunction ||                \
     (op) == SpvOpFunctionEnd || (op) == SpvOpLabel)

#define SHAPE(mask, words, opcode, least, first_section)                                           \
    {                                                                                              \
        .id_mask = (mask),                                                                         \
        .slack =                                                                                   \
            IS_STRUCTURAL(opcode) ? 0 : -((uint32_t)((words) + (least)) << SpvWordCountShift),     \
        .prefix = (words), .section = (first_section), .result_mask = -((words) > 1)               \
    }
#define SHAPE_STATEMENT(...) SHAPE(0, 1, __VA_ARGS__)
#define SHAPE_TERMINATOR(...) SHAPE(0, 1, __VA_ARGS__)
#define SHAPE_DECLARATION(...) SHAPE(UINT64_MAX << 32, 2, __VA_ARGS__)
#define SHAPE_VALUE(...) SHAPE(UINT64_MAX, 3, __VA_ARGS__)

/* The higher opcodes all fall on the last entry, which is never read. */
#pragma GCC diagnostic ignored "-Woverride-init"
static const struct run_shape shapes[IR_OWN_CHAIN_LIMIT + 1] = {
#define CORE(opcode, name, form, least, pattern, section)                                          \
    [MIN(opcode, IR_OWN_CHAIN_LIMIT)] = SHAPE_##form(opcode, least, IR_##section),
#include "ir/grammar/grammar.inc"
};

static inline uint64_t read_eight_bytes(const void *object, size_t offset)
{
    uint64_t bytes;

    memcpy(&bytes, (const char *)object + offset, sizeof bytes);
    return bytes;
}

static inline void write_eight_bytes(void *object, size_t offset, uint64_t bytes)
{
    memcpy((char *)object + offset, &bytes, sizeof bytes);
}

const uint32_t *lift_run(struct lifter *lifter, const uint32_t *words)
{
    struct ir_inst *inst = lifter->node;
    void **definitions = lifter->module->definitions.dense;
    uint32_t **chains = lifter->module->by_op->last_lifted, *step = lifter->step;
    const uint64_t rest = read_eight_bytes(&lifter->model, offsetof(struct ir_inst, prefix));
    ptrdiff_t room = lifter->end - words;

    if (!lifter->dense_bound || !room)
        return words;

    /* What has no result is stored here, and a result of 0 so counts as defined twice. */
    definitions[0] = inst;
    for (;; inst++, step++) {
        uint32_t word = words[0], count = word >> SpvWordCountShift, sum;
        size_t opcode = word % IR_OWN_CHAIN_LIMIT;
        const struct run_shape *shape = &shapes[opcode];

        /* The module's last instruction is left too, so there is always a next word. */
        room -= (ptrdiff_t)count;
        if (room <= 0 || word & (SpvOpCodeMask & -IR_OWN_CHAIN_LIMIT) ||
            !__builtin_add_overflow(word, shape->slack, &sum) ||
            shape->section > lifter->model.section)
            break;

        size_t prefix = shape->prefix;
        uint64_t ids = read_eight_bytes(words + prefix - 2, 0) & shape->id_mask;
        ir_id type = (ir_id)ids, result = (ir_id)(ids >> 32);
        if (type >= lifter->dense_bound || result >= lifter->dense_bound ||
            (intptr_t)definitions[result] & shape->result_mask)
            break;

        uint64_t op_and_count = word - (prefix << SpvWordCountShift);
        inst->previous = inst - 1;
        inst->next = inst + 1;
        inst->arguments = words + prefix;
        write_eight_bytes(inst, offsetof(struct ir_inst, type), ids);
        write_eight_bytes(inst, offsetof(struct ir_inst, parent),
                          op_and_count << 32 | lifter->model.parent);
        write_eight_bytes(inst, offsetof(struct ir_inst, prefix), rest | prefix);
        definitions[result] = inst;
        lift_into_chain(&chains[opcode], step);
        __builtin_prefetch((const char *)words + LIFT_PREFETCH_BYTES);
        words += count;
    }
    definitions[0] = NULL;
    lifter->last->next = lifter->node;
    lifter->last->run_goes_on = true;
    lifter->last = inst - 1;
    lifter->node = inst;
    lifter->step = step;
    return words;
}
