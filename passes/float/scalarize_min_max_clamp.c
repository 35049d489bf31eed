/* Qualcomm's compiler mishandles min, max and clamp on vectors. https://crbug.com/407109052 */
#include "passes/pass.h"

const struct pass pass_scalarize_min_max_clamp = {
    .name = "scalarize-min-max-clamp",
    .summary = "Computes a vector's min, max and clamp one component at a time.",
    .class = PASS_EXACT,
    .triggers = {IR_GLSL(FMin), IR_GLSL(FMax), IR_GLSL(FClamp), IR_GLSL(NMin), IR_GLSL(NMax),
                 IR_GLSL(NClamp), IR_GLSL(SMin), IR_GLSL(SMax), IR_GLSL(SClamp), IR_GLSL(UMin),
                 IR_GLSL(UMax), IR_GLSL(UClamp)},
    .rewrite = pass_scalarize,
};
