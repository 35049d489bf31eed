/* The step of the walk that follows a rewrite. */
#ifndef PASSES_REPLACE_H
#define PASSES_REPLACE_H

#include "ir/builder/builder.h"

/* Removes `inst` and gives its id to `value`. The builder's cursor is at `inst`, and what was built
 * for it stands between `above` and there. */
void pass_replace(struct ir_builder *b, const struct ir_inst *above, const struct ir_inst *inst,
                  ir_id value);

#endif
