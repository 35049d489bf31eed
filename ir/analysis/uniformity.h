/* Whether all the invocations of a group reach an instruction together, and have the same value
 * there. SPIR-V 2.2.5, "Control Flow", and Vulkan, "Scope".
 *
 * The analysis follows calls, and variables that no other invocation can write. What it cannot
 * prove uniform is not, and a parameter is only as uniform as the worst of its arguments. It is a
 * snapshot: later edits do not show in it, and an instruction that it has not seen is not uniform.
 *
 * Invocations reconverge at a merge block unless some may have left the construct another way, and
 * at a continue target unless some may have left the loop. */
#ifndef IR_ANALYSIS_UNIFORMITY_H
#define IR_ANALYSIS_UNIFORMITY_H

#include "ir/builder/builder.h"

enum ir_group {
    /* The four invocations of a derivative. Flat inputs are the same for all of them. A demotion
     * keeps an invocation in its quad, and OpKill and OpTerminateInvocation do not. */
    IR_QUAD,
    IR_WORKGROUP,
};

struct ir_uniformity;

/* Takes time and memory in proportion to the module. */
const struct ir_uniformity *ir_analyze_uniformity(struct ir_builder *b, enum ir_group group);

/* For an instruction in a block, or a label: on every path from every entry point. */
bool ir_is_in_uniform_flow(const struct ir_uniformity *uniformity, const struct ir_inst *inst);

/* The same, if the instruction's function is called in uniform flow. */
bool ir_is_in_locally_uniform_flow(const struct ir_uniformity *uniformity,
                                   const struct ir_inst *inst);

/* False for whatever is computed in divergent flow, even from uniform operands. */
bool ir_is_uniform_value(const struct ir_uniformity *uniformity, ir_id value);

#endif
