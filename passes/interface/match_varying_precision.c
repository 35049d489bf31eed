/* PowerVR's and Samsung's drivers mishandle a varying that is relaxed in one stage and not in the
 * next. A module shows one side only, so both sides get full precision.
 * https://anglebug.com/42265957 */
#include "base/vector.h"
#include "ir/analysis/type_traits.h"
#include "ir/decorations.h"
#include "ir/preamble.h"
#include "passes/pass.h"

/* Varyings, and the structures in them. */
struct targets {
    VECTOR(ir_id) list;
    struct map listed;
};

static void add_target(struct ir_builder *b, struct targets *targets, ir_id id)
{
    if (!map_at(b->job, &targets->listed, id)->number++)
        VECTOR_PUSH(b->job, &targets->list, id);
}

static void add_type(struct ir_builder *b, struct targets *targets, ir_id type)
{
    const struct ir_inst *element = ir_type_under_arrays(b, type);

    if (element->op == IR_OP(TypeStruct))
        add_target(b, targets, element->result);
}

static bool is_varying(const struct ir_builder *b, enum ir_stage stage, ir_id variable)
{
    SpvStorageClass storage = ir_storage_of(b, variable);

    return (storage == SpvStorageClassInput && stage != IR_STAGE_VERTEX) ||
           (storage == SpvStorageClassOutput && stage != IR_STAGE_FRAGMENT);
}

static struct targets find_targets(struct ir_builder *b)
{
    struct targets targets = {0};

    IR_FOR_EACH_ENTRY(entry, b->module) {
        for (uint32_t i = entry.first_variable; i < entry.inst->argument_count; i++) {
            if (is_varying(b, entry.stage, entry.inst->arguments[i]))
                add_target(b, &targets, entry.inst->arguments[i]);
        }
    }
    for (uint32_t i = 0; i < targets.list.count; i++) {
        const struct ir_inst *target = ir_def(b->module, targets.list.items[i]);

        add_type(b, &targets, ir_pointee(b, target->result));
        for (uint32_t m = 0; target->op == IR_OP(TypeStruct) && m < target->argument_count; m++)
            add_type(b, &targets, target->arguments[m]);
    }
    return targets;
}

static bool raise_varyings(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct targets targets = find_targets(b);
    bool changed = false;

    VECTOR_FOR_EACH(const ir_id, target, &targets.list) {
        IR_FOR_EACH_DECORATION(decoration, b->module, *target) {
            if (decoration->kind == SpvDecorationRelaxedPrecision) {
                ir_remove(b->module, decoration->inst);
                changed = true;
            }
        }
    }
    return changed;
}

const struct pass pass_match_varying_precision = {
    .name = "match-varying-precision",
    .summary = "Removes RelaxedPrecision from what passes between stages.",
    .class = PASS_PRECISE,
    .stages = IR_STAGES_BEFORE_RASTERIZATION | IR_STAGE_FRAGMENT,
    .changes_interface = true,
    .needs_both_sides = true,
    .run = raise_varyings,
};
