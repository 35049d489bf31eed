/* Which stages, capabilities, instructions and strings a module holds, without a lift. */
#ifndef IR_ANALYSIS_CONTENTS_H
#define IR_ANALYSIS_CONTENTS_H

#include "base/bits.h"
#include "ir/analysis/scan.h"
#include "ir/raw.h"

struct ir_contents {
    uint32_t stages; /* a mask of enum ir_stage */
    uint64_t capabilities[BITS_WORDS(IR_CAPABILITY_LIMIT)];
    uint64_t ops[BITS_WORDS(IR_OP_LIMIT + 1)];
    struct ir_raw strings; /* the stretch of the module that holds its OpStrings */
};

/* `words` may be NULL, and `size` is in bytes. It stops where the module is malformed, which
 * lifting it will report. */
void ir_contents_gather(struct ir_contents *contents, const uint32_t *words, size_t size);

bool ir_contents_has_capability(const struct ir_contents *contents, uint32_t capability);
bool ir_contents_has_op(const struct ir_contents *contents, ir_op op);
bool ir_contents_has_string(const struct ir_contents *contents, const char *glob);
bool ir_contents_has_substring(const struct ir_contents *contents, const char *part);

/* The text of the next OpString, or NULL. `strings` starts as a copy of contents->strings. */
const char *ir_contents_next_string(struct ir_raw *strings);

#endif
