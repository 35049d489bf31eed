/* Values, the contents of variables and the flow at each place are the nodes of one graph. An edge
 * says that one is divergent if the other is, so the answer is what the divergent sources reach.
 * The flow within a function is taken as if it were called in uniform flow. */
#include "ir/analysis/uniformity.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/functions.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/resources.h"
#include "ir/operands.h"

/* A composite's first elements or members are told apart, as the bits of a mask: translators from
 * Direct3D keep unrelated values in one vector. The last bit stands for all the others. */
enum { LAST_PART = 1 << 7, ALL_PARTS = 0xFF };

/* How many blocks, for each instruction, variables with several writes are followed through. Any
 * other variable is as divergent as the worst that is ever written to it. */
enum { STEPS_PER_INSTRUCTION = 8 };

struct node {
    const struct edge *edges;
    uint8_t divergent; /* parts */
};

struct edge {
    const struct edge *next;
    struct node *target;
    uint8_t from, to; /* parts; with `to` 0, each leads to the same part */
};

/* A variable, or a parameter that points at one. */
struct variable {
    ir_id id;
    SpvStorageClass storage;
    uint32_t write_count;
    struct node initial;             /* what callers pass in */
    struct node written;             /* all that is ever written to it */
    struct node untracked;           /* changes that the analysis cannot follow */
    const struct ir_inst *last_call; /* that it was passed to */
};

struct value {
    struct node node;
    struct variable *variable; /* that it points into, or NULL */
    uint8_t parts;             /* of that variable */
    bool is_inside;            /* it does not point at the whole variable */
    bool fills_parts;
};

struct function {
    struct node callers; /* the flow at its calls */
    struct node result;
    bool is_analyzed, may_terminate;
    struct node termination; /* the flow in which it ends an invocation */
};

struct block {
    struct node arrival; /* the flow, back edges aside */
    struct node start, end;
    struct node departure; /* the flow at the end, and the branch's condition */
    uint32_t call_count;

    /* Of a header: the index of the last block that its construct branches to. */
    uint32_t farthest;
};

/* What a variable holds after a block's last write, which came after so many calls. */
struct content {
    struct node *node;
    uint32_t call_count;
};

struct ir_uniformity {
    struct ir_module *module;
    struct ir_table values, functions;
    struct map flows; /* by instruction */
};

struct analysis {
    struct ir_builder *b;
    enum ir_group group;
    struct ir_uniformity *result;
    struct ir_cfg cfg;
    struct block *blocks;
    struct node *source; /* divergent */
    struct map contents, bindings;

    /* What variables hold at the start of blocks, still to be linked to the predecessors. */
    VECTOR(struct inflow {
        struct node *node;
        struct variable *variable;
        const struct ir_block *block;
    })
    inflows;

    /* Where the walk stands. */
    struct function *function;
    const struct ir_block *block;
    struct node *flow;
    VECTOR(const struct ir_block *) headers;
};

/* --- The graph --- */

static struct node *new_node(struct analysis *a)
{
    return JOB_NEW(a->b->job, struct node);
}

static void link_parts(struct analysis *a, struct node *node, uint8_t from, struct node *target,
                       uint8_t to)
{
    node->edges =
        job_copy(a->b->job, &(struct edge){node->edges, target, from, to}, 1, sizeof(struct edge));
}

static void taint(struct analysis *a, struct node *node, struct node *target)
{
    link_parts(a, node, ALL_PARTS, target, ALL_PARTS);
}

static void copy(struct analysis *a, struct node *node, struct node *target)
{
    link_parts(a, node, ALL_PARTS, target, 0);
}

static void propagate(struct analysis *a)
{
    VECTOR(const struct node *) waiting = {0};

    a->source->divergent = ALL_PARTS;
    VECTOR_PUSH(a->b->job, &waiting, a->source);
    while (waiting.count) {
        const struct node *node = waiting.items[--waiting.count];

        for (const struct edge *edge = node->edges; edge; edge = edge->next) {
            uint8_t parts = node->divergent & edge->from;

            parts = parts && edge->to ? edge->to : parts;
            if (parts & ~edge->target->divergent) {
                edge->target->divergent |= parts;
                VECTOR_PUSH(a->b->job, &waiting, edge->target);
            }
        }
    }
}

static uint8_t part_at(uint64_t index)
{
    return index < 7 ? (uint8_t)(1 << index) : LAST_PART;
}

static void *record_of(struct analysis *a, struct ir_table *table, ir_id id, size_t size)
{
    /* A malformed module may name ids past its bound. */
    void **record = ir_table_at(a->b->job, table, id < a->b->module->bound ? id : 0);

    if (!*record)
        *record = job_allocate_zeros(a->b->job, 1, size);
    return *record;
}

static struct value *value_of(struct analysis *a, ir_id id)
{
    return record_of(a, &a->result->values, id, sizeof(struct value));
}

/* An instruction that the grammar lacks may define the id. */
static struct node *node_of(struct analysis *a, ir_id id)
{
    return ir_def(a->b->module, id) == &ir_opaque ? a->source : &value_of(a, id)->node;
}

static struct function *function_of(struct analysis *a, ir_id id)
{
    return record_of(a, &a->result->functions, id, sizeof(struct function));
}

static struct block *state_of(const struct analysis *a, const struct ir_block *block)
{
    return &a->blocks[block->index];
}

/* --- Memory --- */

static bool is_invocations_own(const struct variable *variable)
{
    return variable && (variable->storage == SpvStorageClassFunction ||
                        variable->storage == SpvStorageClassPrivate);
}

static void declare(struct analysis *a, const struct ir_inst *inst)
{
    struct variable *variable = JOB_NEW(a->b->job, struct variable);
    struct value *pointer = value_of(a, inst->result);
    struct ir_binding binding;

    variable->id = inst->result;
    variable->storage = ir_storage_of(a->b, inst->result);
    pointer->variable = variable;
    pointer->parts = ALL_PARTS;
    pointer->fills_parts = true;
    if (ir_find_decoration(a->b->module, inst->result, SpvDecorationAliased))
        taint(a, a->source, &variable->untracked);
    if (ir_binding_of(a->b->module, inst->result, &binding)) {
        union map_value *alias = map_at(a->b->job, &a->bindings, ir_binding_key(binding));

        if (alias->pointer) {
            taint(a, alias->pointer, &variable->untracked);
            taint(a, &variable->untracked, alias->pointer);
        }
        alias->pointer = &variable->untracked;
    }
}

static void lose_track(struct analysis *a, const struct value *pointer)
{
    if (pointer->variable) {
        pointer->variable->write_count++;
        link_parts(a, a->source, ALL_PARTS, &pointer->variable->untracked, pointer->parts);
    }
}

static void set_content(struct analysis *a, const struct variable *variable,
                        const struct ir_block *block, struct node *node)
{
    struct content content = {node, state_of(a, block)->call_count};

    map_at(a->b->job, &a->contents, (uint64_t)variable->id << 32 | block->index)->pointer =
        job_copy(a->b->job, &content, 1, sizeof content);
}

/* At the end of a block, or of as much of it as has been walked. */
static struct node *content_of(struct analysis *a, struct variable *variable,
                               const struct ir_block *block)
{
    const struct content *known =
        map_get(&a->contents, (uint64_t)variable->id << 32 | block->index).pointer;

    if (variable->storage == SpvStorageClassPrivate &&
        state_of(a, block)->call_count > (known ? known->call_count : 0))
        return &variable->written;
    if (known)
        return known->node;

    struct node *node = new_node(a);
    set_content(a, variable, block, node);
    VECTOR_PUSH(a->b->job, &a->inflows, (struct inflow){node, variable, block});
    return node;
}

/* An undefined value counts as uniform: no valid program branches on it. */
static void link_inflows(struct analysis *a)
{
    uint64_t steps = (uint64_t)a->result->flows.count * STEPS_PER_INSTRUCTION;

    for (uint32_t i = 0; i < a->inflows.count; i++) {
        struct inflow inflow = a->inflows.items[i];
        const ir_block_list *predecessors = &inflow.block->predecessors;
        bool is_followed =
            inflow.variable->write_count > 1 && predecessors->count && predecessors->count <= steps;

        if (is_followed) {
            steps -= predecessors->count;
            VECTOR_FOR_EACH(struct ir_block *const, from, predecessors)
                copy(a, content_of(a, inflow.variable, *from), inflow.node);
            continue;
        }
        copy(a, &inflow.variable->initial, inflow.node);
        if (predecessors->count || inflow.variable->storage == SpvStorageClassPrivate)
            copy(a, &inflow.variable->written, inflow.node);
    }
}

static bool is_uniform_input(const struct analysis *a, const struct ir_access_path *path)
{
    const struct ir_decoration *built_in = ir_path_decoration(a->b, path, SpvDecorationBuiltIn);

    if (!built_in)
        return a->group == IR_QUAD && ir_path_decoration(a->b, path, SpvDecorationFlat);
    switch (ir_decoration_value(a->b->module, built_in)) {
    case SpvBuiltInNumWorkgroups:
    case SpvBuiltInWorkgroupSize:
    case SpvBuiltInWorkgroupId:
    case SpvBuiltInNumSubgroups:
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInDrawIndex:
    case SpvBuiltInDeviceIndex:
    case SpvBuiltInViewIndex:
        return true;
    case SpvBuiltInFrontFacing:
    case SpvBuiltInPrimitiveId:
    case SpvBuiltInLayer:
    case SpvBuiltInViewportIndex:
        return a->group == IR_QUAD;
    default:
        return false;
    }
}

/* For memory that is not the invocation's own: what may make one address give several values, or
 * NULL. A buffer that the module never writes is as good as a read-only one. */
static struct node *changes_of(struct analysis *a, ir_id pointer)
{
    struct ir_access_path path;
    bool is_variable = ir_trace_pointer(a->b, pointer, &path);
    struct variable *variable = value_of(a, pointer)->variable;

    switch (ir_storage_of(a->b, pointer)) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
        return NULL;
    case SpvStorageClassInput:
        return is_uniform_input(a, &path) ? NULL : a->source;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
        if (ir_path_decoration(a->b, &path, SpvDecorationVolatile))
            return a->source;
        if (ir_descriptor_of(a->b, path.root) == IR_DESCRIPTOR_UNIFORM_BUFFER ||
            ir_path_decoration(a->b, &path, SpvDecorationNonWritable))
            return NULL;
        return is_variable && variable ? &variable->untracked : a->source;
    default:
        return a->source;
    }
}

static void read_through(struct analysis *a, ir_id id, struct node *target)
{
    const struct value *pointer = value_of(a, id);
    uint8_t from = pointer->variable ? pointer->parts : ALL_PARTS;
    uint8_t to = pointer->is_inside ? ALL_PARTS : 0;
    bool is_own = is_invocations_own(pointer->variable);
    struct node *changes = is_own ? &pointer->variable->untracked : changes_of(a, id);

    taint(a, node_of(a, id), target);
    if (changes)
        link_parts(a, changes, from, target, to);
    if (is_own)
        link_parts(a, content_of(a, pointer->variable, a->block), from, target, to);
}

static void write_through(struct analysis *a, ir_id id, struct node *value, bool is_certain)
{
    const struct value *pointer = value_of(a, id);
    struct variable *variable = pointer->variable;

    if (!is_invocations_own(variable)) {
        lose_track(a, pointer);
        return;
    }

    struct node *change = new_node(a), *content = new_node(a);
    uint8_t kept = is_certain && pointer->fills_parts ? (uint8_t)~pointer->parts : ALL_PARTS;

    link_parts(a, value, ALL_PARTS, change, pointer->is_inside ? pointer->parts : 0);
    link_parts(a, node_of(a, id), ALL_PARTS, change, pointer->parts);
    link_parts(a, a->flow, ALL_PARTS, change, pointer->parts);
    copy(a, change, &variable->written);
    if (variable->storage == SpvStorageClassPrivate)
        link_parts(a, &a->function->callers, ALL_PARTS, &variable->written, pointer->parts);

    copy(a, change, content);
    if (kept)
        link_parts(a, content_of(a, variable, a->block), kept, content, 0);
    set_content(a, variable, a->block, content);
    variable->write_count++;
}

static void derive_pointer(struct analysis *a, const struct ir_inst *inst)
{
    const struct value *base = value_of(a, inst->arguments[0]);
    struct value *pointer = value_of(a, inst->result);
    uint32_t index_count = inst->argument_count - 1U;
    uint64_t first;

    pointer->variable = base->variable;
    pointer->parts = base->parts;
    pointer->is_inside = base->is_inside || index_count;
    pointer->fills_parts = base->fills_parts && !index_count;
    if (index_count && !base->is_inside && ir_read_constant(a->b, inst->arguments[1], 0, &first)) {
        pointer->parts = part_at(first);
        pointer->fills_parts = index_count == 1 && pointer->parts != LAST_PART;
    }
}

/* --- Control flow --- */

static void note_exit(struct analysis *a, uint32_t target)
{
    if (a->headers.count) {
        struct block *header = state_of(a, a->headers.items[a->headers.count - 1]);
        header->farthest = MAX(header->farthest, target);
    }
}

static void note_termination(struct analysis *a)
{
    a->function->may_terminate = true;
    taint(a, a->flow, &a->function->termination);
    note_exit(a, UINT32_MAX);
}

static void link_arrival(struct analysis *a, const struct ir_block *block)
{
    const struct ir_block *header = block->header;
    struct block *state = state_of(a, block);
    bool reconverges = header && state_of(a, header)->farthest <= header->merge->index;

    VECTOR_FOR_EACH(struct ir_block *const, from, &block->predecessors) {
        if (ir_is_back_edge(*from, block))
            taint(a, &state_of(a, *from)->departure, &state->start);
        else if (!reconverges)
            taint(a, &state_of(a, *from)->departure, &state->arrival);
    }
    taint(a, &state->arrival, &state->start);
    if (!reconverges)
        return;

    struct block *opening = state_of(a, header);
    taint(a, header->continue_target ? &opening->arrival : &opening->end, &state->arrival);
    if (block == header->continue_target) {
        taint(a, &opening->end, &state->arrival);
        VECTOR_FOR_EACH(struct ir_block *const, from, &header->merge->predecessors)
            taint(a, &state_of(a, *from)->departure, &state->arrival);
    }
}

static void walk_terminator(struct analysis *a, const struct ir_inst *terminator)
{
    struct block *state = state_of(a, a->block);

    taint(a, a->flow, &state->end);
    taint(a, a->flow, &state->departure);
    VECTOR_FOR_EACH(struct ir_block *const, successor, &a->block->successors)
        note_exit(a, (*successor)->index);
    switch (terminator->op) {
    case IR_OP(BranchConditional):
    case IR_OP(Switch):
        taint(a, node_of(a, terminator->arguments[0]), &state->departure);
        break;
    case IR_OP(ReturnValue):
        copy(a, node_of(a, terminator->arguments[0]), &a->function->result);
        taint(a, a->flow, &a->function->result);
        note_exit(a, UINT32_MAX);
        break;
    case IR_OP(Return):
        note_exit(a, UINT32_MAX);
        break;
    case IR_OP(Branch):
    case IR_OP(Unreachable):
        break;
    default:
        /* An opcode that the grammar lacks may branch on anything. */
        if (terminator->op == IR_UNKNOWN)
            taint(a, a->source, &state->departure);
        note_termination(a);
    }
}

/* --- Instructions --- */

static void lose_track_of_operands(struct analysis *a, const struct ir_inst *inst)
{
    IR_FOR_EACH_ID(operand, a->b->module, inst) {
        const struct value *value = ir_table_get(&a->result->values, operand.id);

        if (value)
            lose_track(a, value);
    }
}

static void pass_argument(struct analysis *a, const struct ir_inst *call, ir_id argument,
                          struct value *parameter)
{
    struct variable *outer = value_of(a, argument)->variable, *inner = parameter->variable;

    copy(a, node_of(a, argument), &parameter->node);
    if (!inner)
        return;
    read_through(a, argument, &inner->initial);
    if (!outer)
        return;

    /* The callee may know the variable by another name too. */
    if (outer->last_call == call || outer->storage == SpvStorageClassPrivate) {
        lose_track(a, value_of(a, argument));
        taint(a, a->source, &inner->untracked);
    }
    outer->last_call = call;
    if (inner->write_count) {
        copy(a, &inner->untracked, &inner->written);
        write_through(a, argument, &inner->written, false);
    }
}

static void walk_call(struct analysis *a, const struct ir_inst *call, struct node *result)
{
    struct function *callee = function_of(a, call->arguments[0]);
    uint32_t index = 1;

    state_of(a, a->block)->call_count++;
    taint(a, a->flow, &callee->callers);
    taint(a, &a->function->callers, &callee->callers);
    copy(a, callee->is_analyzed ? &callee->result : a->source, result);
    if (!callee->is_analyzed) {
        lose_track_of_operands(a, call);
        return;
    }
    IR_FOR_EACH_PARAMETER(parameter, ir_def(a->b->module, call->arguments[0]))
        pass_argument(a, call, ir_argument(a->b, call, index++), value_of(a, parameter->result));
    if (callee->may_terminate) {
        struct node *before = a->flow;

        a->flow = new_node(a);
        taint(a, before, a->flow);
        taint(a, &callee->termination, a->flow);
        note_termination(a);
    }
}

static void walk_phi(struct analysis *a, const struct ir_inst *phi, struct node *result)
{
    for (uint32_t i = 0; i + 1 < phi->argument_count; i += 2) {
        const struct ir_block *from = ir_block_of(&a->cfg, phi->arguments[i + 1]);

        if (from) {
            copy(a, node_of(a, phi->arguments[i]), result);
            taint(a, &state_of(a, from)->departure, result);
        }
    }
    lose_track_of_operands(a, phi);
}

/* False for an instruction that does more than move parts about. */
static bool move_parts(struct analysis *a, const struct ir_inst *inst, struct node *result)
{
    const uint32_t *arguments = inst->arguments;
    uint32_t count = inst->argument_count;

    if (inst->op == IR_OP(CompositeExtract) && count > 1) {
        link_parts(a, node_of(a, arguments[0]), part_at(arguments[1]), result, ALL_PARTS);
    } else if (inst->op == IR_OP(CompositeInsert) && count > 2) {
        uint8_t part = part_at(arguments[2]);

        link_parts(a, node_of(a, arguments[0]), ALL_PARTS, result, part);
        link_parts(a, node_of(a, arguments[1]),
                   count == 3 && part != LAST_PART ? (uint8_t)~part : ALL_PARTS, result, 0);
    } else if (inst->op == IR_OP(CompositeConstruct) &&
               count == ir_element_count(a->b, inst->type)) {
        for (uint32_t i = 0; i < count; i++)
            link_parts(a, node_of(a, arguments[i]), ALL_PARTS, result, part_at(i));
    } else if (inst->op == IR_OP(VectorShuffle) && ir_scalar_of(a->b, arguments[0]) != IR_OTHER) {
        uint32_t first = ir_components(a->b, arguments[0]);

        for (uint32_t i = 2; i < count; i++) {
            bool is_second = arguments[i] >= first;

            link_parts(a, node_of(a, arguments[is_second]),
                       part_at(arguments[i] - (is_second ? first : 0)), result, part_at(i - 2));
        }
    } else if (inst->op == IR_OP(Bitcast) && ir_components(a->b, inst->type) > 1 &&
               ir_components(a->b, inst->type) == ir_components(a->b, arguments[0])) {
        copy(a, node_of(a, arguments[0]), result);
    } else {
        return false;
    }
    return true;
}

/* Whether the result depends on nothing but the operands' values. */
static bool is_pure(ir_op op)
{
    static const ir_op ranges[][2] = {
        {IR_OP(Undef), IR_OP(Undef)},
        {IR_OP(PtrAccessChain), IR_OP(ArrayLength)},
        {IR_OP(VectorExtractDynamic), IR_OP(ImageDrefGather)},
        {IR_OP(Image), IR_OP(FwidthCoarse)},
        {IR_OP(GroupNonUniformBroadcastFirst), IR_OP(GroupNonUniformBroadcastFirst)},
        {IR_OP(CopyLogical), IR_OP(CopyLogical)},
        {IR_GLSL(Round), IR_GLSL(FindUMsb)},
        {IR_GLSL(NMin), IR_GLSL(NClamp)},
    };

    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (op >= ranges[i][0] && op <= ranges[i][1])
            return true;
    }
    return false;
}

static void taint_by_operands(struct analysis *a, const struct ir_inst *inst, struct node *result)
{
    IR_FOR_EACH_ID(operand, a->b->module, inst)
        taint(a, operand.certain ? node_of(a, operand.id) : a->source, result);
}

static void walk_instruction(struct analysis *a, const struct ir_inst *inst)
{
    struct node *result = inst->result ? &value_of(a, inst->result)->node : new_node(a);

    /* This also covers a value that leaves a loop in different iterations. */
    taint(a, a->flow, result);
    switch (inst->op) {
    case IR_OP(Variable):
        declare(a, inst);
        break;
    case IR_OP(AccessChain):
    case IR_OP(InBoundsAccessChain):
    case IR_OP(CopyObject):
        derive_pointer(a, inst);
        taint_by_operands(a, inst, result);
        break;
    case IR_OP(Load):
        read_through(a, inst->arguments[0], result);
        if (inst->argument_count > 1 && inst->arguments[1] & SpvMemoryAccessVolatileMask)
            taint(a, a->source, result);
        break;
    case IR_OP(Store):
        write_through(a, inst->arguments[0], node_of(a, inst->arguments[1]), true);
        break;
    case IR_OP(CopyMemory):
        read_through(a, inst->arguments[1], result);
        write_through(a, inst->arguments[0], result, true);
        break;
    case IR_OP(FunctionCall):
        walk_call(a, inst, result);
        break;
    case IR_OP(Phi):
        walk_phi(a, inst, result);
        break;
    default:
        if (!is_pure(inst->op))
            taint(a, a->source, result);
        else if (!move_parts(a, inst, result))
            taint_by_operands(a, inst, result);
        if (inst->op != IR_OP(ArrayLength) && !ir_is_non_semantic(a->b->module, inst))
            lose_track_of_operands(a, inst);
    }
}

static void note_flow(struct analysis *a, const struct ir_inst *inst)
{
    map_at(a->b->job, &a->result->flows, (uintptr_t)inst)->pointer = a->flow;
}

static void walk_block(struct analysis *a, const struct ir_block *block)
{
    while (a->headers.count && a->headers.items[a->headers.count - 1]->merge->index <= block->index)
        note_exit(a, state_of(a, a->headers.items[--a->headers.count])->farthest);
    link_arrival(a, block);
    if (block->merge)
        VECTOR_PUSH(a->b->job, &a->headers, block);

    a->block = block;
    a->flow = &state_of(a, block)->start;
    note_flow(a, block->label);
    IR_FOR_EACH_IN_BLOCK(inst, block)
    {
        note_flow(a, inst);
        if (!ir_is_terminator(inst))
            walk_instruction(a, inst);
    }
    walk_terminator(a, block->terminator);
}

static void walk_function(struct analysis *a, const struct ir_body *body)
{
    a->function = function_of(a, body->function->result);
    a->headers.count = 0;
    IR_FOR_EACH_PARAMETER(parameter, body->function) {
        if (ir_storage_of(a->b, parameter->result) != SpvStorageClassMax)
            declare(a, parameter);
    }
    VECTOR_FOR_EACH(struct ir_block *const, block, &body->blocks)
        walk_block(a, *block);
    a->function->is_analyzed = true;
}

const struct ir_uniformity *ir_analyze_uniformity(struct ir_builder *b, enum ir_group group)
{
    struct analysis a = {b, group, JOB_NEW(b->job, struct ir_uniformity), ir_cfg(b->module)};

    a.result->module = b->module;
    a.blocks = JOB_NEW_ARRAY(b->job, struct block, a.cfg.block_count + 1);
    a.source = new_node(&a);
    IR_FOR_EACH_IN(global, b->module, IR_GLOBALS) {
        if (global->op == IR_OP(Variable) || global->op == IR_OP(UntypedVariableKHR))
            declare(&a, global);
        else if (global->result)
            value_of(&a, global->result);
    }
    VECTOR_FOR_EACH(const struct ir_body, body, &a.cfg.bodies)
        walk_function(&a, body);
    link_inflows(&a);
    propagate(&a);
    return a.result;
}

/* --- Answers --- */

static bool is_called_in_uniform_flow(const struct ir_uniformity *uniformity,
                                      const struct ir_inst *inst)
{
    const struct ir_inst *around = ir_function_of(uniformity->module, inst);
    const struct function *function =
        around ? ir_table_get(&uniformity->functions, around->result) : NULL;

    return !function || !function->callers.divergent;
}

bool ir_is_in_locally_uniform_flow(const struct ir_uniformity *uniformity,
                                   const struct ir_inst *inst)
{
    const struct node *flow = map_get(&uniformity->flows, (uintptr_t)inst).pointer;
    return flow && !flow->divergent;
}

bool ir_is_in_uniform_flow(const struct ir_uniformity *uniformity, const struct ir_inst *inst)
{
    return ir_is_in_locally_uniform_flow(uniformity, inst) &&
           is_called_in_uniform_flow(uniformity, inst);
}

bool ir_is_uniform_value(const struct ir_uniformity *uniformity, ir_id value)
{
    const struct value *known = ir_table_get(&uniformity->values, value);

    return known && !known->node.divergent &&
           is_called_in_uniform_flow(uniformity, ir_def(uniformity->module, value));
}
