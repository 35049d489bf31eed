/* Whether a module is valid, by a validator that may be older than it. */
#ifndef MEND_VALIDITY_H
#define MEND_VALIDITY_H

#include "mend/spirv_tools.h"

/* As validate(), but a complaint by a rule that has since been relaxed counts as
 * SPIRV_UNREADABLE: such a module may well be valid. */
enum spirv_validity validity_of(spirv_validator *validate, struct code code,
                                struct spirv_complaint *why);

#endif
