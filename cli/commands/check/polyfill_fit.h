#ifndef CLI_COMMANDS_CHECK_POLYFILL_FIT_H
#define CLI_COMMANDS_CHECK_POLYFILL_FIT_H

#include "mend/polyfill/variants.h"

/* Whether the instruction can have as many operands as the function has parameters for. */
bool polyfill_fits_count(const struct polyfill *polyfill, uint32_t count);

/* Whether a valid instruction of this variant has the signature. For one whose form is not known,
 * only the result and the number of operands count. */
bool polyfill_can_fit(const struct polyfill *polyfill, struct polyfill_variant variant,
                      const struct wgsl_signature *signature);

#endif
