/* Some games tessellate far more finely than the eye can tell, at great cost. Any invocation may
 * write a patch's levels, so each write is mended where it stands. */
#include "ir/analysis/pointers.h"
#include "passes/interface/outputs.h"
#include "passes/pass.h"

/* A NaN culls the patch and has to stay, which FMin does not promise. */
static ir_id limit_level(struct pass_context *pass, ir_id level)
{
    struct ir_builder *b = pass->builder;
    ir_id limit = ir_number_like(b, level, pass->value->number);
    return ir_select(b, ir_binary(b, IR_OP(FOrdGreaterThan), level, limit), limit, level);
}

static bool mend_write(struct pass_context *pass, const struct ir_inst *write, SpvBuiltIn built_in)
{
    struct ir_builder *b = pass->builder;
    struct stage_io levels = output_written_by(b, write, built_in);
    ir_id pointer = ir_written_pointer(write);

    if (!levels.variable)
        return false;
    if (write->op == IR_OP(Store) && ir_scalar_of(b, write->arguments[1]) == IR_F32) {
        ir_set_argument(b->module, write, 1, limit_level(pass, write->arguments[1]));
        return true;
    }
    bool is_whole = ir_pointee(b, pointer) == ir_pointee(b, levels.variable);
    ir_place_after(b, write);
    return output_transform_in_place(pass, is_whole ? stage_io_pointer(b, levels) : pointer,
                                     limit_level);
}

static ir_id rewrite_write(struct pass_context *pass, const struct ir_inst *write)
{
    bool changed = mend_write(pass, write, SpvBuiltInTessLevelOuter);

    changed |= mend_write(pass, write, SpvBuiltInTessLevelInner);
    return changed ? PASS_EDITED : PASS_KEEP;
}

const struct pass pass_clamp_tess_factors = {
    .name = "clamp-tess-factors",
    .summary = "Limits the tessellation levels.",
    .class = PASS_ALTERING,
    .triggers = {IR_OUTPUT_WRITES},
    .stages = IR_STAGE_TESSELLATION_CONTROL,
    .parameter =
        {
            .kind = PASS_PARAMETER_NUMBER,
            .summary = "the highest level",
            .fallback = "16",
            .least = 1,
            .most = 64,
        },
    .rewrite = rewrite_write,
};
