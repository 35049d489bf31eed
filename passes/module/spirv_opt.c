/* For faults with no known cause: a driver that fails on one form of a shader may take another.
 *
 * SPIRV-Tools cannot be called inside a job, so this pass has no function of its own. mend/
 * runs it before the module is lifted. */
#include "passes/pass.h"

static enum pass_question asks(const struct pass_value *value)
{
    return strstr(value->text, "freeze-spec-const") ? PASS_ASKS_CONSTANTS : PASS_ASKS_NOTHING;
}

const struct pass pass_spirv_opt = {
    .name = "spirv-opt",
    .summary = "Runs SPIRV-Tools' optimiser before the other passes.",
    .class = PASS_PRECISE,
    .triggers = {IR_OP(EntryPoint)},
    .parameter = {PASS_PARAMETER_TEXT,
                  "the optimiser's flags, such as -O, joined by '+' or spaces"},
    .asks = asks,
};
