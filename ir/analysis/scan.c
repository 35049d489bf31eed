#include "ir/analysis/scan.h"

#include "ir/module.h"

/* The entry of an op that is watched, and of one whose operands decide. */
enum { WATCHED = 1, LOOK_CLOSER = 2 };

void ir_watch_op(struct ir_watch *watch, ir_op op)
{
    watch->ops[op] |= WATCHED;
    if (ir_op_is_glsl(op)) {
        watch->ops[IR_OP(ExtInstImport)] |= LOOK_CLOSER;
        watch->ops[IR_OP(ExtInst)] |= LOOK_CLOSER;
    }
}

void ir_watch_capability(struct ir_watch *watch, uint32_t capability)
{
    watch->ops[IR_OP(Capability)] |= LOOK_CLOSER;
    capability %= IR_CAPABILITY_LIMIT;
    bits_add(watch->capabilities, capability);
}

void ir_watch_stages(struct ir_watch *watch, uint32_t stages)
{
    watch->ops[IR_OP(EntryPoint)] |= LOOK_CLOSER;
    watch->stages |= stages;
}

void ir_watch_16_bit_io(struct ir_watch *watch)
{
    watch->has_16_bit_io = true;
}

/* `*other_set` remembers an import that is not GLSL.std.450: debug information would otherwise look
 * like a module full of GLSL instructions. */
static bool is_watched(const struct ir_watch *watch, const struct ir_raw *raw, ir_id *other_set)
{
    static const char debug_set[] = "NonSemantic.Shader";
    const uint32_t *inst = raw->words;
    uint32_t opcode = raw->opcode % IR_WATCH_SIZE, count = raw->count;

    if (watch->ops[opcode] & WATCHED)
        return true;
    if (opcode == SpvOpCapability) {
        uint32_t capability = inst[count - 1] % IR_CAPABILITY_LIMIT;
        return bits_has(watch->capabilities, capability);
    }
    if (opcode == SpvOpEntryPoint)
        return count < 2 || watch->stages & ir_stage_of_model(inst[1]);
    if (opcode == SpvOpExtInst)
        return count < 5 || (inst[3] != *other_set && watch->ops[ir_op_of_glsl(inst[4])] & WATCHED);
    if (count * sizeof *inst > 8 + sizeof debug_set &&
        !memcmp(inst + 2, debug_set, sizeof debug_set - 1))
        *other_set = inst[1];
    return false;
}

enum outline { CUT_SHORT, ONLY_GRAPHS, HAS_FUNCTIONS };

/* For the few modules that do not end in OpFunctionEnd: graphs (SPV_ARM_graph), line numbers and
 * non-semantic instructions (SPIR-V 2.4) may follow the last function. */
static enum outline outline_of(struct ir_raw raw)
{
    bool is_open = false, has_function = false, has_graph = false, has_graph_entry = false;

    while (ir_raw_next(&raw)) {
        if (raw.opcode == SpvOpFunction || raw.opcode == SpvOpGraphARM)
            is_open = true;
        if (raw.opcode == SpvOpFunctionEnd || raw.opcode == SpvOpGraphEndARM)
            is_open = false;
        has_function |= raw.opcode == SpvOpFunction;
        has_graph |= raw.opcode == SpvOpGraphARM;
        has_graph_entry |= raw.opcode == SpvOpGraphEntryPointARM;
    }
    if (raw.next != raw.end || is_open || has_graph != has_graph_entry)
        return CUT_SHORT;
    return has_function ? HAS_FUNCTIONS : has_graph ? ONLY_GRAPHS : CUT_SHORT;
}

bool ir_scan(const struct ir_watch *watch, const uint32_t *words, size_t size)
{
    const uint32_t function_end = 1u << SpvWordCountShift | SpvOpFunctionEnd;
    struct ir_raw raw = ir_raw_start(words, size);
    ir_id other_set = 0;

    if (!raw.next || size % sizeof *words || words[3] > IR_BOUND_LIMIT)
        return true;

    bool ends_in_function = raw.end[-1] == function_end;
    enum outline outline = ends_in_function ? HAS_FUNCTIONS : outline_of(raw);
    if (outline != HAS_FUNCTIONS)
        return outline == CUT_SHORT;

    if (watch->has_16_bit_io && ir_raw_has_16_bit_io(words, size))
        return true;
    while (ir_raw_next(&raw)) {
        __builtin_prefetch(raw.next + 256);
        if (watch->ops[raw.opcode % IR_WATCH_SIZE] && is_watched(watch, &raw, &other_set))
            return true;
    }
    return raw.next != raw.end || (ends_in_function && raw.opcode != SpvOpFunctionEnd);
}
