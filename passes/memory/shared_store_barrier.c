/* Some games pass data between the invocations of a workgroup without a barrier. That works where
 * those run in lockstep, or by luck. DXVK and vkd3d-proton add barriers for F1 and Far Cry 5. */
#include "ir/builder/guards.h"
#include "passes/memory/shared_store_barrier/hazards.h"
#include "passes/pass.h"

/* The scope Workgroup orders buffers too among those invocations, and no device forbids it. */
static void build_barriers(struct ir_builder *b, const struct barriers *barriers,
                           struct sites *sites, unsigned memories)
{
    ir_id scope = ir_u32(b, SpvScopeWorkgroup);
    ir_id semantics = ir_u32(b, ir_barrier_semantics(b->module, semantics_of(memories)));

    for (uint32_t i = barriers->list.count; i-- > 0;) {
        const struct barrier *barrier = &barriers->list.items[i];

        ir_place_before(b, barrier->before);
        if (barrier->is_control) {
            ir_build(b, IR_OP(ControlBarrier), 0, IR_LIST(scope, scope, semantics));
            sites_lift(b, sites, barrier->block, b->cursor->previous);
        } else {
            ir_build(b, IR_OP(MemoryBarrier), 0, IR_LIST(scope, semantics));
        }
    }
    sites_finish(b, sites);
}

static bool add_barriers(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct ir_cfg cfg = ir_cfg(b->module);
    struct accesses accesses = accesses_find(b, &cfg, pass->value->number);

    if (!accesses.all.count)
        return false;

    const struct ir_uniformity *uniformity = ir_analyze_uniformity(b, IR_WORKGROUP);
    struct indices indices = indices_find(b, &cfg, uniformity);
    struct sites sites = sites_find(b, &cfg, uniformity);

    accesses_locate(b, &accesses, &cfg, &indices);

    struct barriers barriers = hazards_resolve(b, &cfg, &accesses, &sites);
    if (barriers.leaves_hazards)
        pass_refuse(pass, "accesses may race in divergent flow, where no barrier can wait");
    if (!barriers.list.count)
        return false;
    accesses_make_coherent(b, &accesses);
    build_barriers(b, &barriers, &sites, accesses.memories);
    return true;
}

const struct pass pass_shared_store_barrier = {
    .name = "shared-store-barrier",
    .summary = "Adds the barriers that a compute shader lacks between its writes and reads.",
    .class = PASS_DEFINING,
    .not_in_safe = true,
    .stages = IR_STAGE_COMPUTE,
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary = "the memory to order",
            .fallback = "workgroup",
            .choices = {[MEMORY_WORKGROUP] = "workgroup",
                        [MEMORY_BUFFER] = "buffers",
                        [MEMORY_IMAGE] = "images"},
        },
    .run = add_barriers,
};
