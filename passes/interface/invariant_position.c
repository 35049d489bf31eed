/* Some games draw the same geometry with two shaders and need the depths to be equal, but do not
 * ask for invariance. Their surfaces flicker where the driver optimises the two differently. */
#include "ir/analysis/type_traits.h"
#include "ir/decorations.h"
#include "passes/pass.h"

enum { POSITION = 1 << 0, POINT_SIZE = 1 << 1, DISTANCES = 1 << 2, TESSELLATION_LEVELS = 1 << 3 };

static uint32_t choice_of(uint32_t built_in)
{
    switch (built_in) {
    case SpvBuiltInPosition:
        return POSITION;
    case SpvBuiltInPointSize:
        return POINT_SIZE;
    case SpvBuiltInClipDistance:
    case SpvBuiltInCullDistance:
        return DISTANCES;
    case SpvBuiltInTessLevelOuter:
    case SpvBuiltInTessLevelInner:
        return TESSELLATION_LEVELS;
    default:
        return 0;
    }
}

/* `target` is a variable or a block. */
static bool decorate_built_ins(struct pass_context *pass, ir_id target)
{
    struct ir_builder *b = pass->builder;
    bool changed = false;

    IR_FOR_EACH_DECORATION(decoration, b->module, target) {
        uint32_t member = decoration->member;

        if (decoration->kind != SpvDecorationBuiltIn ||
            !(choice_of(ir_decoration_value(b->module, decoration)) & pass->value->number) ||
            ir_find_member_decoration(b->module, target, member, SpvDecorationInvariant))
            continue;
        if (member == IR_WHOLE)
            ir_decorate(b->module, target, SpvDecorationInvariant, IR_NONE);
        else
            ir_decorate_member(b->module, target, member, SpvDecorationInvariant, IR_NONE);
        changed = true;
    }
    return changed;
}

static bool make_invariant(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    bool changed = false;

    IR_FOR_EACH_IN(inst, b->module, IR_GLOBALS) {
        if (inst->op != IR_OP(Variable) || inst->arguments[0] != SpvStorageClassOutput ||
            ir_find_decoration(b->module, inst->result, SpvDecorationInvariant))
            continue;
        changed |= decorate_built_ins(pass, inst->result);
        changed |=
            decorate_built_ins(pass, ir_type_under_arrays(b, ir_pointee(b, inst->result))->result);
    }
    return changed;
}

const struct pass pass_invariant_position = {
    .name = "invariant-position",
    .summary = "Decorates the position Invariant.",
    .class = PASS_PRECISE,
    .stages = IR_STAGES_BEFORE_RASTERIZATION,
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary = "the outputs",
            .fallback = "position",
            .choices = {"position", "point-size", "distances", "tessellation-levels"},
        },
    .run = make_invariant,
};
