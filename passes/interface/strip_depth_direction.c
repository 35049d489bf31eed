/* Some games promise that their shaders move the depth one way only, and then move it the other.
 * A driver that believes them culls fragments too early. */
#include "passes/pass.h"

static bool strip_directions(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    bool changed = false;

    IR_FOR_EACH_IN(mode, b->module, IR_EXECUTION_MODES) {
        if (mode->op == IR_OP(ExecutionMode) &&
            (mode->arguments[1] == SpvExecutionModeDepthGreater ||
             mode->arguments[1] == SpvExecutionModeDepthLess)) {
            ir_remove(b->module, mode);
            changed = true;
        }
    }
    return changed;
}

const struct pass pass_strip_depth_direction = {
    .name = "strip-depth-direction",
    .summary = "Removes the execution modes DepthGreater and DepthLess.",
    .class = PASS_DEFINING,
    .stages = IR_STAGE_FRAGMENT,
    .run = strip_directions,
};
