#include "mend/glance.h"

#include "base/macros.h"

#include <string.h>

enum { HEADER_WORDS = 5, ENTRY_POINT_NAME_WORD = 3 };

uint32_t glance_version(struct code code)
{
    bool has_header = code.words && code.size >= HEADER_WORDS * sizeof *code.words;
    return has_header && code.words[0] == SpvMagicNumber ? code.words[1] : 0;
}

/* The next instruction with this opcode and `least` words or more, or NULL. */
static const uint32_t *find(struct code code, size_t *next, SpvOp opcode, uint32_t least)
{
    size_t end = glance_version(code) ? code.size / sizeof *code.words : 0;

    for (*next = MAX(*next, HEADER_WORDS); *next < end;) {
        const uint32_t *words = code.words + *next;
        uint32_t count = words[0] >> SpvWordCountShift, found = words[0] & SpvOpCodeMask;

        if (!count || count > end - *next || found == SpvOpFunction)
            break;
        *next += count;
        if (found == opcode && count >= least)
            return words;
    }
    return NULL;
}

bool glance_has_capability(struct code code, SpvCapability capability)
{
    const uint32_t *words;

    for (size_t next = 0; (words = find(code, &next, SpvOpCapability, 2));)
        if (words[1] == capability)
            return true;
    return false;
}

bool glance_next_entry_point(struct code code, struct entry_point *entry)
{
    const uint32_t *words = find(code, &entry->next, SpvOpEntryPoint, ENTRY_POINT_NAME_WORD + 1);

    if (!words)
        return false;
    entry->stage = ir_stage_of_model(words[1]);
    entry->name = (const char *)(words + ENTRY_POINT_NAME_WORD);
    return memchr(entry->name, '\0',
                  (size_t)((const char *)(code.words + entry->next) - entry->name));
}
