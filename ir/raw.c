#include "ir/raw.h"

#include "base/bits.h"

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

/* A set of ids that needs no allocation. Ids that differ by ID_SET_SIZE share a bit. */
enum { ID_SET_SIZE = 1 << 16 };
struct id_set {
    uint64_t bits[BITS_WORDS(ID_SET_SIZE)];
};

static bool id_set_has(const struct id_set *set, ir_id id)
{
    return bits_has(set->bits, id % ID_SET_SIZE);
}

static bool is_stage_io(uint32_t storage)
{
    return storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
}

/* `narrow` holds the types so far that are or contain a 16-bit scalar, and the input and output
 * pointers to those. */
static bool is_narrow_type(const struct ir_raw *type, const struct id_set *narrow)
{
    switch (type->opcode) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return type->count > 2 && type->words[2] == 16;
    case SpvOpTypeVector:
    case SpvOpTypeVectorIdEXT:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
        return type->count > 2 && id_set_has(narrow, type->words[2]);
    case SpvOpTypePointer:
        return type->count > 3 && is_stage_io(type->words[2]) && id_set_has(narrow, type->words[3]);
    case SpvOpTypeStruct:
        for (uint32_t i = 2; i < type->count; i++) {
            if (id_set_has(narrow, type->words[i]))
                return true;
        }
        return false;
    default:
        return false;
    }
}

static bool has_narrow_io_variable(struct ir_raw raw)
{
    struct id_set narrow = {0};

    while (ir_raw_next(&raw) && raw.opcode != SpvOpFunction) {
        if (is_narrow_type(&raw, &narrow))
            bits_add(narrow.bits, raw.words[1] % ID_SET_SIZE);
        if (raw.opcode == SpvOpVariable && raw.count > 1 && id_set_has(&narrow, raw.words[1]))
            return true;
    }
    return false;
}

bool ir_raw_has_16_bit_io(const uint32_t *words, size_t size)
{
    struct ir_raw raw = ir_raw_start(words, size);
    bool has_arithmetic = false;

    /* Capabilities come first (SPIR-V 2.4, "Logical Layout of a Module"). */
    while (ir_raw_next(&raw) && raw.opcode == SpvOpCapability && raw.count > 1) {
        if (raw.words[1] == SpvCapabilityStorageInputOutput16)
            return true;
        has_arithmetic |=
            raw.words[1] == SpvCapabilityFloat16 || raw.words[1] == SpvCapabilityInt16;
    }
    return has_arithmetic && has_narrow_io_variable(raw);
}

bool ir_raw_next_entry(struct ir_raw *raw, struct ir_raw_entry *entry)
{
    entry->name =
        find_above_functions(raw, SpvOpEntryPoint) ? ir_raw_string(raw, ENTRY_NAME) : NULL;
    if (entry->name)
        entry->stage = ir_stage_of_model(raw->words[ENTRY_MODEL]);
    return entry->name;
}
