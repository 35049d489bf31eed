/* Some games pass data between the invocations of a workgroup without a barrier. That works where
 * those run in lockstep, or by luck. DXVK and vkd3d-proton add barriers for F1 and Far Cry 5.
 *
 * A write is separated from a later read or write, and a read from a later write. Where uniform
 * flow lies between the two, a control barrier goes at the last uniform place before the second. A
 * divergent `if` that holds both is split around the barrier. To get there, the code after a
 * divergent return or continue becomes the `else`, and an `if` around a call, or around a loop that
 * counts with constants, moves inside it.
 *
 * In any other divergent loop or switch, and after an exit that skips one of the shader's own
 * barriers, a read gets only a memory barrier, which serves invocations in lockstep.
 *
 * Accesses need no barrier if their indices, as linear functions of the invocation's id, show
 * that two invocations never meet. Where a barrier is added, the chosen resources become
 * Coherent, or under the Vulkan memory model their accesses become non-private. */
#include "ir/analysis/pointers.h"
#include "ir/builder/guards.h"
#include "passes/memory/shared_store_barrier/calls.h"
#include "passes/memory/shared_store_barrier/early_exits.h"
#include "passes/memory/shared_store_barrier/hazards.h"
#include "passes/memory/shared_store_barrier/loops.h"
#include "passes/pass.h"

/* A round merges the early exits, or lifts one level of loops or of calls. */
enum { ROUND_LIMIT = 8 };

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

struct plan {
    struct ir_cfg cfg;
    struct accesses accesses;
    struct sites sites;
    struct barriers barriers;
};

static struct plan make_plan(struct ir_builder *b, unsigned memories)
{
    struct plan plan = {ir_cfg(b->module)};

    plan.accesses = accesses_find(b, &plan.cfg, memories);
    if (!plan.accesses.all.count)
        return plan;

    const struct ir_uniformity *uniformity = ir_analyze_uniformity(b, IR_WORKGROUP);
    struct indices indices = indices_find(b, &plan.cfg, uniformity);

    plan.sites = sites_find(b, &plan.cfg, uniformity);
    accesses_locate(b, &plan.accesses, &plan.cfg, &indices);
    plan.barriers = hazards_resolve(b, &plan.cfg, &plan.accesses, &plan.sites);
    return plan;
}

/* Says whether it has changed the flow so that more of it can take a control barrier. A barrier of
 * the shader's own after a return waits only for those that stay, and would then miss ours. */
static bool make_room(struct ir_builder *b, struct plan *plan)
{
    const struct barriers *barriers = &plan->barriers;

    return barriers->leaves_hazards && !barriers->has_divergent_barrier &&
           (early_exits_merge(b, &plan->cfg, &plan->sites, barriers->has_hazard) ||
            loops_lift(b, &plan->cfg, &plan->sites, barriers->has_hazard) ||
            calls_lift(b, &plan->cfg, &plan->sites, barriers->has_hazard));
}

static bool has_workgroup_variable(struct ir_module *module)
{
    IR_FOR_EACH_IN(inst, module, IR_GLOBALS) {
        if (ir_is_workgroup_variable(inst))
            return true;
    }
    return false;
}

static bool add_barriers(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;

    if (pass->value->number == 1u << MEMORY_WORKGROUP && !has_workgroup_variable(b->module))
        return false;

    struct plan plan = make_plan(b, pass->value->number);
    unsigned rounds = 0;

    for (; rounds < ROUND_LIMIT && make_room(b, &plan); rounds++)
        plan = make_plan(b, pass->value->number);
    if (plan.barriers.leaves_hazards)
        pass_refuse(pass, "accesses may race in divergent flow, where no barrier can wait");
    if (!plan.barriers.list.count)
        return rounds > 0;
    accesses_make_coherent(b, &plan.accesses);
    build_barriers(b, &plan.barriers, &plan.sites, plan.accesses.memories);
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
