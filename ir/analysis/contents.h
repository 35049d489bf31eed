/* What selectors ask of a module, read from its words in place. */
#ifndef IR_ANALYSIS_CONTENTS_H
#define IR_ANALYSIS_CONTENTS_H

#include "ir/analysis/scan.h"

struct contents {
    uint32_t stages; /* a mask of enum ir_stage */
    uint8_t capabilities[IR_CAPABILITY_LIMIT / 8];
    uint8_t ops[IR_OP_LIMIT / 8 + 1];
    const uint32_t *strings, *strings_end; /* the stretch of the module that holds its OpStrings */
};

/* `words` may be NULL, and `size` is in bytes. It stops where the module is malformed, which
 * lifting it will report. */
void contents_gather(struct contents *contents, const uint32_t *words, size_t size);

bool contents_has_capability(const struct contents *contents, uint32_t capability);
bool contents_has_op(const struct contents *contents, ir_op op);
bool contents_has_string(const struct contents *contents, const char *glob);

/* The text of the next OpString, or NULL. `*at` starts as contents->strings. */
const char *contents_next_string(const struct contents *contents, const uint32_t **at);

#endif
