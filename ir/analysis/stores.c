/* Writes are linked as Cytron et al. build SSA form, with a join where they would put a phi. */
#include "ir/analysis/stores.h"

#include "ir/analysis/pointers.h"
#include "ir/analysis/resources.h"
#include "ir/analysis/uses.h"
#include "ir/operands.h"

/* The steps of one query. It keeps the work for all of a function's loads linear. */
enum { STEP_LIMIT = 64 };

const struct ir_memory_access ir_unknown_write = {&ir_opaque};

struct variable {
    const struct ir_inst *root;
    ir_dominator_list writers;
    const struct event *latest;
};

struct event {
    struct ir_memory_access access;
    struct variable *variable;
    const struct ir_dominator *block;
    const struct event *shadowed; /* the variable's latest write before this one */
};

struct block_events {
    VECTOR(struct event *) joins, others;
    const struct variable *last_joined;
};

struct analysis {
    struct ir_builder *b;
    const struct map *private_writers;
    struct ir_stores stores;
    struct block_events *blocks;
    struct map by_root;
    VECTOR(struct variable *) variables;
    struct variable *calls; /* stands for every Private variable, which a call may write */
    bool has_stray_write;   /* through a pointer that may lead to any variable */
    uint32_t count;         /* of the accesses so far */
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

static struct variable *variable_of(struct analysis *a, const struct ir_inst *root)
{
    union map_value *slot = map_at(a->b->job, &a->by_root, (uintptr_t)root);

    if (!slot->pointer) {
        slot->pointer = job_copy(a->b->job, &(struct variable){root}, 1, sizeof(struct variable));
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
    if ((is_own_memory(b, path.root->result) ? is_unaliased(b, path.root)
                                             : is_read_only(b, &path)) &&
        read_indices(b, &path, &access.path))
        add_event(a, block, variable_of(a, path.root), access);
}

/* Whatever takes a pointer counts as a write, unless it is known to be none. */
static bool writes_own_memory(const struct ir_builder *b, const struct ir_operand *operand)
{
    const struct ir_inst *inst = operand->inst;

    return is_own_memory(b, operand->id) && inst->op != IR_OP(Load) && !ir_is_access_chain(inst) &&
           inst->op != IR_OP(CopyObject) && !(inst->op == IR_OP(CopyMemory) && operand->index) &&
           !ir_only_describes(b->module, inst);
}

static bool calls_one_of(const struct ir_inst *inst, const struct map *functions)
{
    return inst->op == IR_OP(FunctionCall) && map_get(functions, inst->arguments[0]).number;
}

struct map ir_find_private_writers(struct ir_builder *b, const struct ir_cfg *cfg)
{
    struct map writers = {0};

    VECTOR_FOR_EACH(const struct ir_body, body, &cfg->bodies) {
        bool writes = false;

        IR_FOR_EACH(inst, body->function, ir_function_end(body->function)) {
            writes |= calls_one_of(inst, &writers);
            IR_FOR_EACH_ID(operand, b->module, inst)
                writes |= ir_storage_of(b, operand.id) == SpvStorageClassPrivate &&
                          writes_own_memory(b, &operand);
        }
        map_at(b->job, &writers, body->function->result)->number = writes;
    }
    return writers;
}

static void note_writes(struct analysis *a, struct ir_dominator *block, const struct ir_inst *inst)
{
    struct ir_builder *b = a->b;

    if (calls_one_of(inst, a->private_writers))
        add_event(a, block, a->calls, (struct ir_memory_access){inst});
    IR_FOR_EACH_ID(operand, b->module, inst) {
        struct ir_memory_access access = {inst};
        struct ir_access_path path;

        if (!writes_own_memory(b, &operand))
            continue;
        ir_trace_pointer(b, operand.id, &path);
        if (inst->op == IR_OP(Store) && !operand.index && read_indices(b, &path, &access.path))
            access.stored = inst->arguments[1];
        a->has_stray_write |= !is_unaliased(b, path.root);
        add_event(a, block, variable_of(a, path.root), access);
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

static const struct ir_memory_access *last_change(struct analysis *a, struct variable *variable,
                                                  const struct ir_dominator *block)
{
    const struct event *write = latest_write(variable, block),
                       *call = latest_write(a->calls, block);

    if (variable->root && ir_storage_of(a->b, variable->root->result) == SpvStorageClassPrivate &&
        call && (!write || call->access.number > write->access.number))
        write = call;
    return write ? &write->access : NULL;
}

static void link_event(struct analysis *a, struct event *event)
{
    struct ir_memory_access *access = &event->access;
    const struct ir_inst *inst = access->inst, *root = access->root = event->variable->root;

    access->previous = last_change(a, event->variable, event->block);
    access->number = ++a->count;
    if (inst->op != IR_OP(Load)) {
        event->shadowed = event->variable->latest;
        event->variable->latest = event;
    }
    if (!root || (a->has_stray_write && is_own_memory(a->b, root->result)))
        return;
    if (inst->op == IR_OP(Load))
        map_at(a->b->job, &a->stores.loads, inst->result)->pointer = access;
    if (inst->op == IR_OP(FunctionCall))
        map_at(a->b->job, &a->stores.arguments, (uint64_t)inst->result << 32 | root->result)
            ->pointer = access;
}

static void link_block(struct analysis *a, const struct ir_dominance *dominance,
                       const struct ir_dominator *node)
{
    VECTOR_FOR_EACH(struct event *, event, &a->blocks[node->index].joins)
        link_event(a, *event);
    VECTOR_FOR_EACH(struct event *, event, &a->blocks[node->index].others)
        link_event(a, *event);
    VECTOR_FOR_EACH(struct ir_block *const, successor, &node->block->successors) {
        const ir_block_list *predecessors = &(*successor)->predecessors;
        const struct ir_dominator *next = ir_dominator_at(dominance, (*successor)->label->result);

        if (!next || predecessors->count != 2)
            continue;
        VECTOR_FOR_EACH(struct event *, join, &a->blocks[next->index].joins)
            (*join)->access.incoming[predecessors->items[1] == node->block] =
                last_change(a, (*join)->variable, node);
    }
}

struct ir_stores ir_stores_of(struct ir_builder *b, const struct ir_dominance *dominance,
                              const struct map *private_writers)
{
    uint32_t count = dominance->nodes.count;
    struct analysis a = {b, private_writers,
                         .blocks = JOB_NEW_ARRAY(b->job, struct block_events, count)};

    a.calls = variable_of(&a, NULL);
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
    for (uint32_t i = 0; i < count; i++)
        link_block(&a, dominance, dominance->nodes.items[i]);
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
