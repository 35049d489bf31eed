/* A way out of each loop that every turn comes past. */
#ifndef PASSES_FLOW_BOUND_LOOPS_EXITS_H
#define PASSES_FLOW_BOUND_LOOPS_EXITS_H

#include "base/vector.h"
#include "passes/pass.h"

struct loop_exit {
    const struct ir_inst *merge;  /* the loop's OpLoopMerge */
    const struct ir_inst *branch; /* an OpBranchConditional */
    bool leaves_if_true;
    bool ends_turn; /* the other way is the back edge */
};

typedef VECTOR(struct loop_exit) loop_exits;

/* A loop that has no such exit gets one at its top, whose condition is false. Whatever the
 * conditions then become, the module is valid and reaches no OpUnreachable. A loop that can get no
 * exit is refused. */
loop_exits loop_exits_make(struct pass_context *pass);

#endif
