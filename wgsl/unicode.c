#include "wgsl/unicode.h"

#include "base/macros.h"

/* The first code point of each run, above two bits that hold the run's enum wgsl_xid. */
static const uint32_t xid_runs[] = {
#include "wgsl/xid.inc"
};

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
