#include "ir/analysis/contents.h"

#include "base/glob.h"
#include "ir/module.h"

/* The text of an instruction that is a result id and a string, or "". */
static const char *string_of(const struct ir_raw *raw)
{
    const char *string = ir_raw_string(raw, 2);
    return string ? string : "";
}

void ir_contents_gather(struct ir_contents *contents, const uint32_t *words, size_t size)
{
    ir_id glsl = 0;

    *contents = (struct ir_contents){0};
    for (struct ir_raw raw = ir_raw_start(words, size); ir_raw_next(&raw);) {
        const uint32_t *inst = raw.words;
        uint32_t opcode = raw.opcode;

        if (opcode < IR_GLSL_BASE)
            bits_add(contents->ops, opcode);

        if (opcode == SpvOpExtInst && raw.count > 4 && inst[3] == glsl) {
            bits_add(contents->ops, ir_op_of_glsl(inst[4]));
        } else if (opcode == SpvOpCapability && raw.count > 1 && inst[1] < IR_CAPABILITY_LIMIT) {
            bits_add(contents->capabilities, inst[1]);
        } else if (opcode == SpvOpEntryPoint && raw.count > 1) {
            contents->stages |= ir_stage_of_model(inst[1]);
        } else if (opcode == SpvOpExtInstImport && strcmp(string_of(&raw), "GLSL.std.450") == 0) {
            glsl = inst[1];
        } else if (opcode == SpvOpString) {
            contents->strings.next = contents->strings.next ? contents->strings.next : inst;
            contents->strings.end = raw.next;
        }
    }
}

bool ir_contents_has_capability(const struct ir_contents *contents, uint32_t capability)
{
    return bits_has(contents->capabilities, capability);
}

bool ir_contents_has_op(const struct ir_contents *contents, ir_op op)
{
    return bits_has(contents->ops, op);
}

const char *ir_contents_next_string(struct ir_raw *strings)
{
    while (ir_raw_next(strings)) {
        if (strings->opcode == SpvOpString)
            return string_of(strings);
    }
    return NULL;
}

bool ir_contents_has_string(const struct ir_contents *contents, const char *glob)
{
    struct ir_raw strings = contents->strings;

    for (const char *string; (string = ir_contents_next_string(&strings));) {
        if (glob_matches(glob, string))
            return true;
    }
    return false;
}

bool ir_contents_has_substring(const struct ir_contents *contents, const char *part)
{
    struct ir_raw strings = contents->strings;

    for (const char *string; (string = ir_contents_next_string(&strings));) {
        if (strstr(string, part))
            return true;
    }
    return false;
}
