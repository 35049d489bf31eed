#include "ir/analysis/contents.h"

#include "base/glob.h"
#include "ir/module.h"

static void set_bit(uint8_t *bits, uint32_t index)
{
    bits[index / 8] |= (uint8_t)(1u << index % 8);
}

static bool has_bit(const uint8_t *bits, uint32_t index)
{
    return bits[index / 8] >> index % 8 & 1;
}

static uint32_t length_of(const uint32_t *inst)
{
    return *inst >> SpvWordCountShift;
}

/* The text of an instruction that is a result id and a string, or "". */
static const char *string_of(const uint32_t *inst)
{
    bool ends = length_of(inst) > 2 && ((const char *)(inst + length_of(inst)))[-1] == '\0';
    return ends ? (const char *)(inst + 2) : "";
}

void contents_gather(struct contents *contents, const uint32_t *words, size_t size)
{
    size_t count = words ? size / sizeof *words : 0;
    ir_id glsl = 0;

    *contents = (struct contents){0};
    if (!count || words[0] != SpvMagicNumber)
        return;
    for (size_t at = IR_HEADER_WORDS; at < count; at += length_of(words + at)) {
        const uint32_t *inst = words + at;
        uint32_t opcode = *inst & SpvOpCodeMask, length = length_of(inst);

        if (!length || length > count - at)
            return;
        if (opcode < IR_GLSL_BASE)
            set_bit(contents->ops, opcode);

        if (opcode == SpvOpExtInst && length > 4 && inst[3] == glsl) {
            set_bit(contents->ops, ir_op_of_glsl(inst[4]));
        } else if (opcode == SpvOpCapability && length > 1 && inst[1] < IR_CAPABILITY_LIMIT) {
            set_bit(contents->capabilities, inst[1]);
        } else if (opcode == SpvOpEntryPoint && length > 1) {
            contents->stages |= ir_stage_of_model(inst[1]);
        } else if (opcode == SpvOpExtInstImport && strcmp(string_of(inst), "GLSL.std.450") == 0) {
            glsl = inst[1];
        } else if (opcode == SpvOpString) {
            contents->strings = contents->strings ? contents->strings : inst;
            contents->strings_end = inst + length;
        }
    }
}

bool contents_has_capability(const struct contents *contents, uint32_t capability)
{
    return has_bit(contents->capabilities, capability);
}

bool contents_has_op(const struct contents *contents, ir_op op)
{
    return has_bit(contents->ops, op);
}

const char *contents_next_string(const struct contents *contents, const uint32_t **at)
{
    while (*at != contents->strings_end) {
        const uint32_t *inst = *at;

        *at += length_of(inst);
        if ((*inst & SpvOpCodeMask) == SpvOpString)
            return string_of(inst);
    }
    return NULL;
}

bool contents_has_string(const struct contents *contents, const char *glob)
{
    const uint32_t *at = contents->strings;

    for (const char *string; (string = contents_next_string(contents, &at));) {
        if (glob_matches(glob, string))
            return true;
    }
    return false;
}
