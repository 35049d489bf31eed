/* Following one component of a vector back to where it was computed. */
#ifndef IR_ANALYSIS_COMPONENTS_H
#define IR_ANALYSIS_COMPONENTS_H

#include "ir/analysis/stores.h"

/* A scalar, or one component of a vector. */
struct ir_component {
    ir_id value;
    uint32_t index;
};

/* Looks through copies, composites and variables. */
struct ir_component ir_trace_component(struct ir_builder *b, const struct ir_stores *stores,
                                       struct ir_component component);

/* For two results of ir_trace_component(): whether they are equal wherever both are defined. */
bool ir_is_same_component(struct ir_builder *b, const struct ir_stores *stores,
                          struct ir_component x, struct ir_component y);

#endif
