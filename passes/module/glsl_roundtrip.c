/* For faults with no known cause: a driver that fails on what a translator writes may take the same
 * shader in the form that glslang gives it. The cure is Pyroveil's.
 *
 * As with spirv-opt, mend/ runs it before the module is lifted. */
#include "passes/pass.h"

const struct pass pass_glsl_roundtrip = {
    .name = "glsl-roundtrip",
    .summary = "Turns the shader into GLSL with SPIRV-Cross, and compiles that with glslang.",
    .class = PASS_PRECISE,
    .triggers = {IR_OP(EntryPoint)},
};
