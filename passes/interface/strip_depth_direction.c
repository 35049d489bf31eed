/* Some games promise that their shaders move the depth one way only, and then move it the other.
 * A driver that believes them culls fragments too early. */
#include "base/map.h"
#include "passes/pass.h"

static bool is_mode(const struct ir_inst *inst, SpvExecutionMode mode)
{
    return inst->op == IR_OP(ExecutionMode) && inst->arguments[1] == mode;
}

static bool strip_directions(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct map needs_direction = {0}; /* by entry point's function */
    bool changed = false;

    /* SPV_AMD_shader_early_and_late_fragment_tests demands a direction beside DepthReplacing. */
    IR_FOR_EACH_IN(mode, b->module, IR_EXECUTION_MODES) {
        if (is_mode(mode, SpvExecutionModeEarlyAndLateFragmentTestsAMD))
            map_at(b->job, &needs_direction, mode->arguments[0])->number = 1;
    }
    IR_FOR_EACH_IN(mode, b->module, IR_EXECUTION_MODES) {
        if (!is_mode(mode, SpvExecutionModeDepthGreater) &&
            !is_mode(mode, SpvExecutionModeDepthLess))
            continue;
        if (map_get(&needs_direction, mode->arguments[0]).number) {
            pass_refuse(pass, "early and late fragment tests need the direction");
        } else {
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
