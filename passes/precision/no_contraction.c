/* Some games rely on two shaders computing the same bits, or on the rounding of each step, without
 * saying so. They break where the driver fuses or reorders their arithmetic. */
#include "ir/analysis/reach.h"
#include "ir/decorations.h"
#include "passes/pass.h"

enum { ALL = 1 << 0, VERTEX = 1 << 1, FMA = 1 << 2 };

static ir_id rewrite_arithmetic(struct pass_context *pass, const struct ir_inst *inst)
{
    struct ir_builder *b = pass->builder;
    uint32_t choices = pass->value->number;
    bool is_chosen =
        choices & ALL || (choices & FMA && inst->op == IR_GLSL(Fma)) ||
        (choices & VERTEX && ir_reach_of(b->module, inst).stages & IR_STAGES_BEFORE_RASTERIZATION);

    return is_chosen && ir_is_float_arithmetic(b, inst) &&
                   ir_forbid_contraction(b->module, inst->result)
               ? PASS_EDITED
               : PASS_KEEP;
}

const struct pass pass_no_contraction = {
    .name = "no-contraction",
    .summary = "Forbids the driver to fuse or reorder float arithmetic.",
    .class = PASS_PRECISE,
    .triggers =
        {
            IR_OP(FNegate),
            IR_OP(FAdd),
            IR_OP(FSub),
            IR_OP(FMul),
            IR_OP(FDiv),
            IR_OP(FRem),
            IR_OP(FMod),
            IR_OP(VectorTimesScalar),
            IR_OP(MatrixTimesScalar),
            IR_OP(VectorTimesMatrix),
            IR_OP(MatrixTimesVector),
            IR_OP(MatrixTimesMatrix),
            IR_OP(OuterProduct),
            IR_OP(Dot),
            /* Drivers expand these into sums of products. */
            IR_GLSL(Fma),
            IR_GLSL(FMix),
            IR_GLSL(SmoothStep),
            IR_GLSL(Cross),
            IR_GLSL(Length),
            IR_GLSL(Distance),
            IR_GLSL(Normalize),
            IR_GLSL(FaceForward),
            IR_GLSL(Reflect),
            IR_GLSL(Refract),
            IR_GLSL(Determinant),
            IR_GLSL(MatrixInverse),
        },
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary = "the arithmetic: all, that of the stages before rasterization, or Fma",
            .fallback = "all",
            .choices = {"all", "vertex", "fma"},
        },
    .rewrite = rewrite_arithmetic,
};
