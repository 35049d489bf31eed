/* A copy of a function in which handle parameters may have given way to globals. */
#ifndef PASSES_SHARED_CLONE_H
#define PASSES_SHARED_CLONE_H

#include "ir/builder/builder.h"

/* What a copy does with one parameter. It has no padding, and is compared as bytes. */
struct binding {
    ir_id global; /* 0 if the parameter stays */
    /* For one element of an array: a constant, or else the type of the parameter that brings the
     * index. Vulkan has no arrays of arrays of descriptors. */
    ir_id index, index_type;
    uint32_t non_uniform;
};

/* `bindings` has one entry for each parameter. Returns the new OpFunction. */
const struct ir_inst *clone_function(struct ir_module *module, const struct ir_inst *function,
                                     const struct binding *bindings);

#endif
