#include "wgsl/unicode.h"

#include "base/text.h"

#include <string.h>

/* The first code point of each run, above two bits that hold the run's enum wgsl_xid. */
static const uint32_t xid_runs[] = {
#include "wgsl/xid.inc"
};

enum { BLOCK = 32 };

static bool is_ascii_block(const char *text)
{
    uint64_t words[BLOCK / sizeof(uint64_t)];

    memcpy(words, text, sizeof words);
    return !((words[0] | words[1] | words[2] | words[3]) & UINT64_C(0x8080808080808080));
}

size_t wgsl_valid_length(const char *text, size_t size)
{
    size_t at = 0;

    while (at < size) {
        uint32_t code_point;
        unsigned length = size - at >= BLOCK && is_ascii_block(text + at)
                              ? BLOCK
                              : text_decode(text + at, size - at, &code_point);
        if (!length)
            break;
        at += length;
    }
    return at;
}

/* This and the next: WGSL #blankspace-and-line-breaks. */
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
