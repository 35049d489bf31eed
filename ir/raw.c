#include "ir/raw.h"

#include <string.h>

enum { ENTRY_MODEL = 1, ENTRY_NAME = 3 };

const char *ir_raw_string(const struct ir_raw *raw, uint32_t word)
{
    if (word >= raw->count)
        return NULL;
    const char *string = (const char *)(raw->words + word);
    return memchr(string, '\0', (raw->count - word) * sizeof *raw->words) ? string : NULL;
}

static bool find_above_functions(struct ir_raw *raw, SpvOp opcode)
{
    while (ir_raw_next(raw) && raw->opcode != SpvOpFunction) {
        if (raw->opcode == opcode)
            return true;
    }
    return false;
}

bool ir_raw_has_capability(const uint32_t *words, size_t size, SpvCapability capability)
{
    for (struct ir_raw raw = ir_raw_start(words, size);
         find_above_functions(&raw, SpvOpCapability);) {
        if (raw.count > 1 && raw.words[1] == capability)
            return true;
    }
    return false;
}

bool ir_raw_next_entry(struct ir_raw *raw, struct ir_raw_entry *entry)
{
    entry->name =
        find_above_functions(raw, SpvOpEntryPoint) ? ir_raw_string(raw, ENTRY_NAME) : NULL;
    if (entry->name)
        entry->stage = ir_stage_of_model(raw->words[ENTRY_MODEL]);
    return entry->name;
}
