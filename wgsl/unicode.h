/* UTF-8, and the Unicode properties that WGSL's grammar names. */
#ifndef WGSL_UNICODE_H
#define WGSL_UNICODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool wgsl_is_line_break(uint32_t code_point);
bool wgsl_is_blank(uint32_t code_point);

enum wgsl_xid { WGSL_XID_NONE, WGSL_XID_CONTINUE, WGSL_XID_START };

enum wgsl_xid wgsl_xid_of(uint32_t code_point);

#endif
