/* A polyfill's @builtin parameters. Entry points that share a function may each have their own
 * variable for an input, so each copies it at its start into a private one, which the calls read.
 */
#ifndef MEND_POLYFILL_INPUTS_H
#define MEND_POLYFILL_INPUTS_H

#include "ir/builder/builder.h"
#include "wgsl/polyfill.h"

/* All zeros is none. */
struct polyfill_inputs {
    struct map variables; /* by the address of the input's name */
    struct map names;     /* the reverse */
};

/* The stages, as enum ir_stage, that have the function's inputs and all that its body uses. */
uint32_t polyfill_stages(struct job *job, const struct wgsl_signature *signature);

/* Why the module cannot have one of them, as a phrase; NULL if it can have all. */
const char *polyfill_input_obstacle(const struct ir_module *module,
                                    const struct wgsl_signature *signature);

/* The input's value, at the cursor. */
ir_id polyfill_read_input(struct ir_builder *b, struct polyfill_inputs *inputs, const char *name);

/* After the last read: gives each entry point the inputs that it reaches. */
void polyfill_copy_inputs(struct ir_builder *b, const struct polyfill_inputs *inputs);

#endif
