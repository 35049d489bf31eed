/* The built-in inputs whose reads a polyfill can replace, or that it can ask for. */
#ifndef CONFIG_RULES_BUILT_IN_INPUTS_H
#define CONFIG_RULES_BUILT_IN_INPUTS_H

#include "base/names.h"
#include "ir/builder/types.h"

struct built_in_input {
    const char *name; /* SPIR-V's */
    SpvBuiltIn built_in;
    enum ir_scalar scalar; /* IR_U32 stands for either signedness */
    uint32_t components;   /* of its value, or of each element if it is an array */
    const char *wgsl_name; /* or NULL */
    uint32_t stages;       /* enum ir_stage: where WGSL's name can be read */
};

extern const struct built_in_input built_in_inputs[];

/* The index of the input with this name of SPIR-V or WGSL. Fails the job if there is none. */
uint32_t built_in_input_named(struct job *job, const char *name);

#endif
