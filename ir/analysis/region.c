#include "ir/analysis/region.h"

#include "ir/operands.h"

static void enter(struct ir_module *module, struct ir_region *region, ir_id block)
{
    const struct ir_inst *label = ir_def(module, block);

    if (label->op == IR_OP(Label) && !ir_region_holds(region, block)) {
        map_at(module->job, &region->members, block)->number = 1;
        VECTOR_PUSH(module->job, &region->blocks, label);
    }
}

static void enter_targets(struct ir_module *module, struct ir_region *region,
                          const struct ir_inst *inst, struct ir_list ends)
{
    IR_FOR_EACH_ID(target, module, inst) {
        bool is_end = false;

        for (size_t i = 0; i < ends.count; i++)
            is_end |= ends.words[i] == target.id;
        if (!is_end)
            enter(module, region, target.id);
    }
}

struct ir_region ir_region(struct ir_module *module, ir_id first, struct ir_list ends)
{
    struct ir_region region = {0};

    enter(module, &region, first);
    for (uint32_t i = 0; i < region.blocks.count; i++) {
        const struct ir_inst *terminator = ir_terminator_of(region.blocks.items[i]);
        const struct ir_inst *merge = ir_merge_of(terminator);

        enter_targets(module, &region, terminator, ends);
        if (merge)
            enter_targets(module, &region, merge, ends);
    }
    return region;
}

struct ir_region ir_continue_construct(struct ir_module *module, const struct ir_inst *merge)
{
    return ir_region(module, merge->arguments[1], IR_LIST(merge->parent, merge->arguments[0]));
}
