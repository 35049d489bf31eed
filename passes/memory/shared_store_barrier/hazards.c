/* A forward data-flow analysis of the accesses since the last barrier. It plans each barrier as
 * late as it can, and sums up each function for its callers. */
#include "passes/memory/shared_store_barrier/hazards.h"

#include "ir/analysis/reach.h"

/* These keep the time linear. Further accesses count as touching all of their memory. A sweep
 * carries accesses over one more back edge. */
enum { PENDING_LIMIT = 48, SWEEP_LIMIT = 8 };

enum { ALL_MEMORIES = (1 << MEMORY_COUNT) - 1 };

enum need { NEED_NOTHING, NEED_MEMORY_BARRIER, NEED_CONTROL_BARRIER };

struct pending {
    const struct access *access;
    uint32_t time;    /* of the access, or of the call or loop header that has brought it */
    bool is_carried;  /* by one of those two */
    bool is_released; /* by a memory barrier */
};

struct state {
    VECTOR(struct pending) pending;
    unsigned unordered; /* the memories with no barrier since the function's start */
};

struct summary {
    struct state exposed; /* the accesses that a path reaches without a barrier */
    struct state exit;
    bool has_hazard;
};

struct block {
    struct state exit;
    struct state carried; /* what back edges bring */
    uint32_t start_time, end_time;
};

struct search {
    struct ir_builder *b;
    const struct accesses *accesses;
    const struct sites *sites;
    struct block *blocks;
    struct map needs, summaries;
    struct access anywhere[MEMORY_COUNT][ACCESS_KIND_COUNT];
    struct barriers *barriers;
    bool has_changed;

    /* Where the sweep stands. The time counts the function's instructions in structured order. */
    struct summary *summary;
    const struct ir_block *block;
    struct state *state;
    uint32_t time;
};

/* --- States --- */

static struct pending *find(const struct state *state, const struct access *access)
{
    VECTOR_FOR_EACH(struct pending, pending, &state->pending) {
        if (pending->access == access)
            return pending;
    }
    return NULL;
}

/* Says whether that is news. */
static bool add(struct search *s, struct state *state, struct pending pending)
{
    struct pending *known = find(state, pending.access);

    if (!known && state->pending.count >= PENDING_LIMIT) {
        pending.access = &s->anywhere[pending.access->memory][pending.access->kind];
        known = find(state, pending.access);
    }
    if (!known) {
        VECTOR_PUSH(s->b->job, &state->pending, pending);
        return true;
    }

    bool is_news = known->is_released && !pending.is_released;
    known->time = MAX(known->time, pending.time);
    known->is_carried |= pending.is_carried;
    known->is_released &= pending.is_released;
    return is_news;
}

/* For a control barrier at `time` that orders these memories. */
static void order(struct state *state, unsigned memories, uint32_t time)
{
    uint32_t count = 0;

    VECTOR_FOR_EACH(const struct pending, pending, &state->pending) {
        if (!(memories >> pending->access->memory & 1) || pending->time >= time)
            state->pending.items[count++] = *pending;
    }
    state->pending.count = count;
    state->unordered &= ~memories;
}

static void release(struct state *state, unsigned memories)
{
    VECTOR_FOR_EACH(struct pending, pending, &state->pending)
        pending->is_released |= memories >> pending->access->memory & 1;
}

/* --- Barriers --- */

static enum need need_at(const struct search *s, const struct ir_inst *inst)
{
    return (enum need)map_get(&s->needs, (uintptr_t)inst).number;
}

static void plan(struct search *s, const struct ir_inst *before, enum need need)
{
    if (need > need_at(s, before)) {
        map_at(s->b->job, &s->needs, (uintptr_t)before)->number = need;
        s->has_changed = true;
    }
}

/* Plans a control barrier in a block that dominates `inst`, if that comes after the access. */
static bool separate_in(struct search *s, const struct ir_block *block, const struct ir_inst *inst,
                        uint32_t access_time)
{
    if (!block)
        return false;

    uint32_t time = block == s->block ? s->time : s->blocks[block->index].end_time;
    if (access_time >= time)
        return false;
    plan(s, block == s->block ? inst : block->terminator, NEED_CONTROL_BARRIER);
    order(s->state, ALL_MEMORIES, time);
    order(&s->blocks[block->index].exit, ALL_MEMORIES, time);
    return true;
}

/* The latest access that conflicts, or NULL. */
static const struct pending *find_hazard(const struct state *state, const struct access *access,
                                         bool is_carried)
{
    const struct pending *latest = NULL;

    VECTOR_FOR_EACH(const struct pending, pending, &state->pending) {
        if ((!latest || pending->time > latest->time) &&
            accesses_conflict(pending->access, access, is_carried || pending->is_carried))
            latest = pending;
    }
    return latest;
}

static void note_hazard(struct search *s)
{
    s->summary->has_hazard = s->barriers->has_hazard[s->block->index] = true;
}

/* With no place for a control barrier, a memory barrier still serves invocations that run in
 * lockstep. It keeps the compiler from reading what it has read before another's write. */
static void settle_for_less(struct search *s, const struct ir_inst *inst,
                            const struct access *access, bool is_carried)
{
    const struct site *site = &s->sites->of_blocks[s->block->index];

    note_hazard(s);
    for (uint32_t i = 0; i < s->state->pending.count;) {
        struct pending pending = s->state->pending.items[i];

        if (!accesses_conflict(pending.access, access, is_carried || pending.is_carried)) {
            i++;
        } else if (separate_in(s, site->uniform, inst, pending.time) ||
                   separate_in(s, site->nearest, inst, pending.time)) {
            i = 0;
        } else {
            if (!pending.is_released && pending.access->kind != ACCESS_READ &&
                access->kind != ACCESS_WRITE) {
                plan(s, inst, NEED_MEMORY_BARRIER);
                release(s->state, ALL_MEMORIES);
            }
            i++;
        }
    }
}

static void protect(struct search *s, const struct ir_inst *inst, const struct access *access,
                    bool is_carried)
{
    const struct site *site = &s->sites->of_blocks[s->block->index];
    const struct pending *hazard = find_hazard(s->state, access, is_carried);

    if (hazard && !separate_in(s, site->uniform, inst, hazard->time) &&
        !separate_in(s, site->nearest, inst, hazard->time))
        settle_for_less(s, inst, access, is_carried);
    if (s->state->unordered >> access->memory & 1)
        add(s, &s->summary->exposed, (struct pending){access});
}

/* A specialized operand is taken to suffice. */
static bool spans_workgroup(const struct ir_builder *b, ir_id scope)
{
    uint64_t bits;
    return !ir_read_constant(b, scope, 0, &bits) ||
           (bits != SpvScopeSubgroup && bits != SpvScopeInvocation);
}

/* GLSL orders buffers with a memory barrier before a control barrier. A read needs only the latter.
 */
static void pass_barrier(struct search *s, const struct ir_inst *barrier)
{
    bool is_control = barrier->op == IR_OP(ControlBarrier);
    uint64_t semantics;
    unsigned memories = 0;
    uint32_t count = 0;

    if (!ir_read_constant(s->b, barrier->arguments[is_control + 1], 0, &semantics))
        semantics = UINT64_MAX;
    for (enum memory memory = 0; memory < MEMORY_COUNT; memory++) {
        if (semantics & semantics_of(1U << memory) &&
            spans_workgroup(s->b, barrier->arguments[is_control]))
            memories |= 1U << memory;
    }
    release(s->state, memories);
    if (!is_control || !spans_workgroup(s->b, barrier->arguments[0]))
        return;
    s->barriers->has_divergent_barrier |= s->sites->of_blocks[s->block->index].uniform != s->block;
    VECTOR_FOR_EACH(const struct pending, pending, &s->state->pending) {
        if (!pending->is_released && pending->access->kind != ACCESS_READ)
            s->state->pending.items[count++] = *pending;
    }
    s->state->pending.count = count;
    s->state->unordered &= ~memories;
}

/* --- The sweep --- */

static void pass_call(struct search *s, const struct ir_inst *call)
{
    const struct summary *callee = map_get(&s->summaries, call->arguments[0]).pointer;

    if (!callee)
        return;
    if (callee->has_hazard)
        note_hazard(s);
    VECTOR_FOR_EACH(const struct pending, first, &callee->exposed.pending)
        protect(s, call, first->access, true);
    order(s->state, ALL_MEMORIES & ~callee->exit.unordered, s->time);
    VECTOR_FOR_EACH(const struct pending, last, &callee->exit.pending)
        add(s, s->state, (struct pending){last->access, s->time, true, last->is_released});
}

static void pass_instruction(struct search *s, const struct ir_inst *inst)
{
    const struct access *accesses = accesses_of(s->accesses, inst);

    if (need_at(s, inst) == NEED_CONTROL_BARRIER)
        order(s->state, ALL_MEMORIES, s->time);
    else if (need_at(s, inst) == NEED_MEMORY_BARRIER)
        release(s->state, ALL_MEMORIES);
    if (inst->op == IR_OP(ControlBarrier) || inst->op == IR_OP(MemoryBarrier))
        pass_barrier(s, inst);
    if (inst->op == IR_OP(FunctionCall))
        pass_call(s, inst);
    for (const struct access *access = accesses; access; access = access->next)
        protect(s, inst, access, false);
    for (const struct access *access = accesses; access; access = access->next)
        add(s, s->state, (struct pending){access, s->time});
}

static void join(struct search *s, struct state *state, const struct state *other)
{
    VECTOR_FOR_EACH(const struct pending, pending, &other->pending)
        add(s, state, *pending);
    state->unordered |= other->unordered;
}

/* Barriers may have been planned above a block since the sweep has passed it. */
static const struct state *exit_of(struct search *s, const struct ir_block *block)
{
    const struct site *site = &s->sites->of_blocks[block->index];
    const struct ir_block *above[] = {site->uniform, site->nearest};
    struct state *exit = &s->blocks[block->index].exit;

    for (size_t i = 0; i < COUNT_OF(above); i++) {
        if (above[i] && need_at(s, above[i]->terminator) == NEED_CONTROL_BARRIER)
            order(exit, ALL_MEMORIES, s->blocks[above[i]->index].end_time);
    }
    return exit;
}

static void sweep_block(struct search *s, const struct ir_block *block, bool is_first)
{
    struct block *record = &s->blocks[block->index];

    s->block = block;
    s->state = &record->exit;
    s->state->pending.count = 0;
    s->state->unordered = is_first ? ALL_MEMORIES : 0;
    record->start_time = ++s->time;
    VECTOR_FOR_EACH(struct ir_block *const, from, &block->predecessors) {
        if (!ir_is_back_edge(*from, block))
            join(s, s->state, exit_of(s, *from));
    }
    join(s, s->state, &record->carried);
    IR_FOR_EACH_IN_BLOCK(inst, block)
    {
        record->end_time = ++s->time;
        pass_instruction(s, inst);
    }

    if (block->terminator->op == IR_OP(Return) || block->terminator->op == IR_OP(ReturnValue))
        join(s, &s->summary->exit, s->state);
    VECTOR_FOR_EACH(struct ir_block *const, to, &block->successors) {
        struct block *header = &s->blocks[(*to)->index];

        for (uint32_t i = 0; ir_is_back_edge(block, *to) && i < s->state->pending.count; i++) {
            struct pending pending = s->state->pending.items[i];

            /* One from above the loop has come in by the header already. */
            if (pending.time >= header->start_time)
                s->has_changed |= add(s, &header->carried,
                                      (struct pending){pending.access, header->start_time, true,
                                                       pending.is_released});
        }
    }
}

static void resolve_function(struct search *s, const struct ir_body *body)
{
    s->summary = JOB_NEW(s->b->job, struct summary);
    s->has_changed = true;
    for (unsigned sweep = 0; s->has_changed && sweep < SWEEP_LIMIT; sweep++) {
        *s->summary = (struct summary){0};
        s->has_changed = false;
        s->time = 0;
        for (uint32_t i = 0; i < body->blocks.count; i++)
            sweep_block(s, body->blocks.items[i], !i);
    }
    s->barriers->leaves_hazards |= s->summary->has_hazard || s->has_changed;
    map_at(s->b->job, &s->summaries, body->function->result)->pointer = s->summary;
}

static void list_barriers(const struct search *s, const struct ir_body *body)
{
    VECTOR_FOR_EACH(struct ir_block *const, block, &body->blocks) {
        IR_FOR_EACH_IN_BLOCK(inst, *block)
        {
            if (need_at(s, inst))
                VECTOR_PUSH(
                    s->b->job, &s->barriers->list,
                    (struct barrier){*block, inst, need_at(s, inst) == NEED_CONTROL_BARRIER});
        }
    }
}

struct barriers hazards_resolve(struct ir_builder *b, const struct ir_cfg *cfg,
                                const struct accesses *accesses, const struct sites *sites)
{
    struct search s = {b, accesses, sites, JOB_NEW_ARRAY(b->job, struct block, cfg->block_count)};
    struct barriers barriers = {.has_hazard = JOB_NEW_ARRAY(b->job, bool, cfg->block_count)};

    s.barriers = &barriers;
    for (enum memory memory = 0; memory < MEMORY_COUNT; memory++) {
        for (enum access_kind kind = 0; kind < ACCESS_KIND_COUNT; kind++)
            s.anywhere[memory][kind] = (struct access){memory, kind};
    }
    VECTOR_FOR_EACH(const struct ir_body, body, &cfg->bodies) {
        if (ir_reach_of(b->module, body->function).stages == IR_STAGE_COMPUTE) {
            resolve_function(&s, body);
            list_barriers(&s, body);
        }
    }
    return barriers;
}
