/* Writes are linked as Cytron et al. build SSA form, with a join where they would put a phi. */
#include "ir/analysis/stores.h"

#include "ir/analysis/pointers.h"
#include "ir/analysis/resources.h"
#include "ir/analysis/uses.h"
#include "ir/operands.h"

/* The steps of one query. It keeps the work for all of a function's loads linear. */
enum { STEP_LIMIT = 64 };

const struct ir_memory_access ir_unknown_write = {&ir_opaque};

#define NO_ROOT UINT32_MAX

struct variable {
    ir_dominator_list writers;
    const struct event *latest;
};

struct event {
    struct ir_memory_access access;
    struct variable *variable;
    const struct ir_dominator *block;
    const struct event *shadowed; /* the variable's latest write before this one */
    uint32_t time;
};

struct block_events {
    VECTOR(struct event *) joins, others;
    const struct variable *last_joined;
};

struct analysis {
    struct ir_builder *b;
    struct ir_stores stores;
    struct block_events *blocks;
    struct map by_root;
    VECTOR(struct variable *) variables;
    struct variable *calls; /* stands for every Private variable, which any call may write */
    bool has_stray_write;   /* through a pointer that may lead to any variable */
    uint32_t time;
};

static bool is_own_memory(const struct ir_builder *b, ir_id pointer)
{
    SpvStorageClass storage = ir_storage_of(b, pointer);
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate;
}

/* SPIR-V 2.18.2, "Aliasing". */
static bool is_unaliased(const struct ir_builder *b, const struct ir_inst *root)
{
    bool is_parameter = root->op == IR_OP(FunctionParameter) &&
                        ir_storage_of(b, root->result) == SpvStorageClassFunction;

    return (root->op == IR_OP(Variable) || is_parameter) &&
           !ir_find_decoration(b->module, root->result, SpvDecorationAliased);
}

static bool is_read_only(const struct ir_builder *b, const struct ir_access_path *path)
{
    if (path->root->op != IR_OP(Variable) || ir_path_decoration(b, path, SpvDecorationVolatile))
        return false;
    switch (path->root->arguments[0]) {
    case SpvStorageClassInput:
        /* A demotion changes it. */
        return ir_decoration_or(b->module, path->root->result, IR_WHOLE, SpvDecorationBuiltIn, 0) !=
               SpvBuiltInHelperInvocation;
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
        return true;
    default:
        return ir_descriptor_of(b, path->root) == IR_DESCRIPTOR_UNIFORM_BUFFER;
    }
}

static bool read_indices(struct ir_builder *b, const struct ir_access_path *path,
                         struct ir_list *numbers)
{
    uint32_t *words = job_allocate(b->job, path->count, sizeof *words);

    for (uint32_t i = 0; i < path->count; i++) {
        uint64_t index;

        if (!ir_read_constant(b, path->indices[i], 0, &index) || index > INT32_MAX)
            return false;
        words[i] = (uint32_t)index;
    }
    *numbers = ir_list(words, path->count);
    return true;
}

static struct variable *variable_of(struct analysis *a, ir_id root)
{
    union map_value *slot = map_at(a->b->job, &a->by_root, root);

    if (!slot->pointer) {
        slot->pointer = JOB_NEW(a->b->job, struct variable);
        VECTOR_PUSH(a->b->job, &a->variables, slot->pointer);
    }
    return slot->pointer;
}

static void add_event(struct analysis *a, struct ir_dominator *block, struct variable *variable,
                      struct ir_memory_access access)
{
    struct event *event = JOB_NEW(a->b->job, struct event);

    *event = (struct event){access, variable, block};
    VECTOR_PUSH(a->b->job, &a->blocks[block->index].others, event);
    if (access.inst->op != IR_OP(Load))
        VECTOR_PUSH(a->b->job, &variable->writers, block);
}

static void note_load(struct analysis *a, struct ir_dominator *block, const struct ir_inst *load)
{
    struct ir_builder *b = a->b;
    struct ir_memory_access access = {load};
    struct ir_access_path path;

    if (load->argument_count > 1 && load->arguments[1] & SpvMemoryAccessVolatileMask)
        return;
    ir_trace_pointer(b, load->arguments[0], &path);
    access.root = path.root;
    if ((is_own_memory(b, path.root->result) ? is_unaliased(b, path.root)
                                             : is_read_only(b, &path)) &&
        read_indices(b, &path, &access.path))
        add_event(a, block, variable_of(a, path.root->result), access);
}

/* Whatever else takes a pointer counts as a write through it. */
static void note_writes(struct analysis *a, struct ir_dominator *block, const struct ir_inst *inst)
{
    struct ir_builder *b = a->b;

    if (inst->op == IR_OP(FunctionCall))
        add_event(a, block, a->calls, (struct ir_memory_access){inst});
    if (ir_is_access_chain(inst) || inst->op == IR_OP(CopyObject) ||
        ir_only_describes(b->module, inst))
        return;
    IR_FOR_EACH_ID(operand, b->module, inst) {
        struct ir_memory_access access = {inst};
        struct ir_access_path path;

        if (!is_own_memory(b, operand.id) || (inst->op == IR_OP(CopyMemory) && operand.index))
            continue;
        ir_trace_pointer(b, operand.id, &path);
        access.root = path.root;
        if (inst->op == IR_OP(Store) && !operand.index && read_indices(b, &path, &access.path))
            access.stored = inst->arguments[1];
        a->has_stray_write |= !is_unaliased(b, path.root);
        add_event(a, block, variable_of(a, path.root->result), access);
    }
}

static void place_joins(struct analysis *a, struct variable *variable)
{
    struct job *job = a->b->job;

    while (variable->writers.count) {
        const struct ir_dominator *writer = variable->writers.items[--variable->writers.count];

        VECTOR_FOR_EACH(struct ir_dominator *const, block, &writer->frontier) {
            struct block_events *events = &a->blocks[(*block)->index];
            const struct event join = {{(*block)->block->label}, variable, *block};

            if (events->last_joined == variable)
                continue;
            events->last_joined = variable;
            VECTOR_PUSH(job, &events->joins, job_copy(job, &join, 1, sizeof join));
            VECTOR_PUSH(job, &variable->writers, *block);
        }
    }
}

/* Blocks come in preorder, so a write that has ceased to dominate never does so again. */
static const struct event *latest_write(struct variable *variable, const struct ir_dominator *block)
{
    while (variable->latest && !ir_dominates(variable->latest->block, block))
        variable->latest = variable->latest->shadowed;
    return variable->latest;
}

static void link_event(struct analysis *a, struct event *event)
{
    const struct ir_inst *inst = event->access.inst, *root = event->access.root;
    const struct event *previous = event->shadowed = latest_write(event->variable, event->block);

    if (root && ir_storage_of(a->b, root->result) == SpvStorageClassPrivate) {
        const struct event *call = latest_write(a->calls, event->block);

        if (call && (!previous || call->time > previous->time))
            previous = call;
    }
    event->access.previous = previous ? &previous->access : NULL;
    event->time = a->time++;
    if (inst->op != IR_OP(Load))
        event->variable->latest = event;
    else if (root && !(a->has_stray_write && is_own_memory(a->b, root->result)))
        map_at(a->b->job, &a->stores.loads, inst->result)->pointer = &event->access;
}

struct ir_stores ir_stores_of(struct ir_builder *b, const struct ir_dominance *dominance)
{
    uint32_t count = dominance->nodes.count;
    struct analysis a = {b, .blocks = JOB_NEW_ARRAY(b->job, struct block_events, count)};

    a.calls = variable_of(&a, NO_ROOT);
    VECTOR_FOR_EACH(struct ir_dominator *const, block, &dominance->nodes) {
        IR_FOR_EACH_IN_BLOCK(inst, (*block)->block)
        {
            if (inst->op == IR_OP(Load))
                note_load(&a, *block, inst);
            else
                note_writes(&a, *block, inst);
        }
    }
    VECTOR_FOR_EACH(struct variable *, variable, &a.variables)
        place_joins(&a, *variable);
    for (uint32_t i = 0; i < count; i++) {
        VECTOR_FOR_EACH(struct event *, event, &a.blocks[i].joins)
            link_event(&a, *event);
        VECTOR_FOR_EACH(struct event *, event, &a.blocks[i].others)
            link_event(&a, *event);
    }
    return a.stores;
}

bool ir_paths_overlap(struct ir_list x, struct ir_list y)
{
    for (size_t i = 0; i < x.count && i < y.count; i++) {
        if (x.words[i] != y.words[i])
            return false;
    }
    return true;
}

const struct ir_memory_access *ir_write_to(const struct ir_memory_access *write,
                                           struct ir_list path)
{
    for (unsigned step = 0; write && write->stored && !ir_paths_overlap(write->path, path);
         step++) {
        if (step == STEP_LIMIT)
            return &ir_unknown_write;
        write = write->previous;
    }
    return write;
}
