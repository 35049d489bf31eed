#include "wgsl/unicode.h"

#include "base/macros.h"

#include <string.h>

/* The first code point of each run, above two bits that hold the run's enum wgsl_xid. */
static const uint32_t xid_runs[] = {
#include "wgsl/xid.inc"
};

unsigned wgsl_decode(const char *text, size_t size, uint32_t *code_point)
{
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;

    *code_point = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    unsigned length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > size)
        return 0;

    uint32_t value = bytes[0] & 0x7Fu >> length;
    for (unsigned i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3F);
    }
    bool is_surrogate = value >= 0xD800 && value <= 0xDFFF;
    if (value < lowest[length] || value > 0x10FFFF || is_surrogate)
        return 0;
    *code_point = value;
    return length;
}

static bool is_ascii_word(const char *text)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return !(word & UINT64_C(0x8080808080808080));
}

size_t wgsl_valid_length(const char *text, size_t size)
{
    size_t at = 0;

    while (at < size) {
        uint32_t code_point;
        unsigned length = size - at >= 8 && is_ascii_word(text + at)
                              ? 8
                              : wgsl_decode(text + at, size - at, &code_point);
        if (!length)
            break;
        at += length;
    }
    return at;
}

bool wgsl_is_line_break(uint32_t code_point)
{
    return (code_point >= '\n' && code_point <= '\r') || code_point == 0x85 ||
           code_point == 0x2028 || code_point == 0x2029;
}

bool wgsl_is_blank(uint32_t code_point)
{
    return code_point == ' ' || code_point == '\t' || wgsl_is_line_break(code_point) ||
           code_point == 0x200E || code_point == 0x200F;
}

enum wgsl_xid wgsl_xid_of(uint32_t code_point)
{
    size_t low = 0, high = COUNT_OF(xid_runs);

    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (xid_runs[middle] >> 2 <= code_point)
            low = middle;
        else
            high = middle;
    }
    return xid_runs[low] & 3;
}
