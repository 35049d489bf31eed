#include "passes/memory/shared_store_barrier/indices.h"

#include "ir/analysis/functions.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/workgroup.h"
#include "ir/preamble.h"

/* Larger numbers are left unknown, since an index might then wrap around. */
enum { TERM_LIMIT = 1 << 20 };

/* Stands for a workgroup's extent that is specialized, or not the same in all entry points. */
enum { ANY_EXTENT = 1 << 16 };

static const struct linear unknown[IR_COMPONENT_LIMIT];

/* --- Arithmetic --- */

static int64_t magnitude(int64_t x)
{
    return x < 0 ? -x : x;
}

static int64_t gcd(int64_t x, int64_t y)
{
    while (y) {
        int64_t rest = x % y;
        x = y;
        y = rest;
    }
    return magnitude(x);
}

static struct linear number(int64_t value)
{
    return (struct linear){.is_known = magnitude(value) <= TERM_LIMIT, .constant = value};
}

static bool is_number(const struct linear *x)
{
    return x->is_known && !x->factor && !x->axes[0] && !x->axes[1] && !x->axes[2];
}

static bool have_same_axes(const struct linear *x, const struct linear *y)
{
    return x->is_known && y->is_known && !memcmp(x->axes, y->axes, sizeof x->axes);
}

static bool symbols_cancel(const struct linear *x, const struct linear *y, bool is_carried)
{
    return x->factor == y->factor &&
           (!x->factor || (x->symbol == y->symbol && (x->is_invariant || !is_carried)));
}

/* x + scale * y */
static struct linear add(struct linear x, int64_t scale, const struct linear *y)
{
    if (!x.is_known || !y->is_known || (x.factor && y->factor && x.symbol != y->symbol))
        return *unknown;
    if (y->factor) {
        x.symbol = y->symbol;
        x.is_invariant = y->is_invariant;
    }
    x.factor += scale * y->factor;
    x.constant += scale * y->constant;

    int64_t largest = MAX(magnitude(x.factor), magnitude(x.constant));
    for (unsigned i = 0; i < AXIS_COUNT; i++) {
        x.axes[i] += scale * y->axes[i];
        largest = MAX(largest, magnitude(x.axes[i]));
    }
    return largest <= TERM_LIMIT ? x : *unknown;
}

static struct linear compute(ir_op op, const struct linear *x, const struct linear *y)
{
    if (op == IR_OP(IAdd) || op == IR_OP(ISub))
        return add(*x, op == IR_OP(IAdd) ? 1 : -1, y);
    if (op == IR_OP(IMul) && (is_number(x) || is_number(y)))
        return is_number(x) ? add(number(0), x->constant, y) : add(number(0), y->constant, x);
    if (!is_number(y) || y->constant < 0 || y->constant > 20)
        return *unknown;
    if (op == IR_OP(ShiftLeftLogical))
        return add(number(0), INT64_C(1) << y->constant, x);

    /* Translators from Direct3D shift a byte offset back into an index. */
    int64_t unit = INT64_C(1) << y->constant;
    struct linear quotient = *x;

    if (op != IR_OP(ShiftRightLogical) || x->factor % unit || x->constant % unit)
        return *unknown;
    quotient.factor /= unit;
    quotient.constant /= unit;
    for (unsigned i = 0; i < AXIS_COUNT; i++) {
        quotient.is_known &= x->axes[i] % unit == 0;
        quotient.axes[i] /= unit;
    }
    return quotient;
}

/* The greatest value without the symbol's term, or with `sign` -1 the least. */
static int64_t extreme(const struct linear *x, const struct guard *guard, int64_t sign)
{
    int64_t sum = x->constant;

    for (unsigned i = 0; i < AXIS_COUNT; i++)
        sum += x->axes[i] * (x->axes[i] * sign > 0 ? guard->most[i] : guard->least[i]);
    return sum;
}

/* --- Values --- */

/* A variable or a parameter. */
struct variable {
    uint32_t write_count; /* two for any write but a store of the whole */
    uint32_t epoch;       /* in which it was last loaded; 0 after a write */
    const struct linear *loaded;
};

struct search {
    struct ir_builder *b;
    const struct ir_uniformity *uniformity;
    struct indices indices; /* a pointer has the value of what it points at */
    int64_t extents[AXIS_COUNT];
    struct map variables;
    uint32_t epoch; /* changes wherever a variable may, other than by a write in sight */
};

static const struct linear *value_of(const struct indices *indices, ir_id id)
{
    const struct linear *value = ir_table_get(&indices->values, id);
    return value ? value : unknown;
}

static void set_value(struct search *s, ir_id id, const struct linear *value)
{
    *ir_table_at(s->b->job, &s->indices.values, id) = (void *)value;
}

static struct linear *new_value(struct search *s, ir_id id)
{
    struct linear *value = JOB_NEW_ARRAY(s->b->job, struct linear, ir_components(s->b, id));

    set_value(s, id, value);
    return value;
}

static bool is_index(const struct ir_builder *b, ir_id id)
{
    return ir_scalar_of(b, id) == IR_U32 || ir_scalar_of(b, id) == IR_I32;
}

static struct linear component_of(const struct search *s, ir_id id, uint32_t index)
{
    return is_index(s->b, id) && index < ir_components(s->b, id) ? value_of(&s->indices, id)[index]
                                                                 : *unknown;
}

static struct linear symbol_for(const struct ir_inst *inst, uint32_t component)
{
    return (struct linear){.is_known = true,
                           .is_invariant = !inst->parent,
                           .factor = 1,
                           .symbol = (uint64_t)inst->result << 2 | component};
}

static struct variable *variable_of(struct search *s, ir_id pointer)
{
    struct ir_access_path path;

    ir_trace_pointer(s->b, pointer, &path);

    union map_value *slot = map_at(s->b->job, &s->variables, path.root->result);
    if (!slot->pointer)
        slot->pointer = JOB_NEW(s->b->job, struct variable);
    return slot->pointer;
}

/* Whether this is a whole variable of integers that only the invocation itself can write. */
static bool is_own_index(const struct ir_builder *b, ir_id pointer)
{
    ir_op op = ir_def(b->module, pointer)->op;

    return (op == IR_OP(Variable) || op == IR_OP(FunctionParameter)) &&
           (ir_storage_of(b, pointer) == SpvStorageClassFunction ||
            ir_storage_of(b, pointer) == SpvStorageClassPrivate) &&
           is_index(b, ir_pointee(b, pointer));
}

static void count_writes(struct search *s, const struct ir_inst *inst)
{
    ir_id written = ir_written_pointer(inst);
    uint32_t index = 1;

    if (written)
        variable_of(s, written)->write_count +=
            inst->op == IR_OP(Store) && is_own_index(s->b, written) ? 1 : 2;
    if (inst->op != IR_OP(FunctionCall) ||
        ir_def(s->b->module, inst->arguments[0])->op != IR_OP(Function))
        return;
    IR_FOR_EACH_PARAMETER(parameter, ir_def(s->b->module, inst->arguments[0])) {
        ir_id argument = ir_argument(s->b, inst, index++);

        if (variable_of(s, parameter->result)->write_count)
            variable_of(s, argument)->write_count += 2;
    }
}

static void read_built_in(struct search *s, const struct ir_inst *variable)
{
    uint32_t built_in = ir_decoration_or(s->b->module, variable->result, IR_WHOLE,
                                         SpvDecorationBuiltIn, SpvBuiltInMax);
    struct linear value[IR_COMPONENT_LIMIT] = {0};
    int64_t stride = 1;

    if (built_in == SpvBuiltInLocalInvocationIndex) {
        value[0] = number(0);
        for (unsigned i = 0; i < AXIS_COUNT; i++) {
            if (s->extents[i] > 1) {
                value[0].is_known &= stride < ANY_EXTENT;
                value[0].axes[i] = stride;
                stride *= s->extents[i];
            }
        }
    } else if (built_in == SpvBuiltInLocalInvocationId ||
               built_in == SpvBuiltInGlobalInvocationId) {
        for (unsigned i = 0; i < AXIS_COUNT; i++) {
            value[i] =
                built_in == SpvBuiltInLocalInvocationId ? number(0) : symbol_for(variable, i);
            value[i].axes[i] = s->extents[i] > 1;
        }
    } else {
        return;
    }
    set_value(s, variable->result, job_copy(s->b->job, value, COUNT_OF(value), sizeof *value));
}

static struct linear evaluate(const struct search *s, const struct ir_inst *inst, uint32_t i)
{
    const uint32_t *arguments = inst->arguments;
    uint64_t bits;

    if (ir_read_constant(s->b, inst->result, i, &bits))
        return number((int32_t)(uint32_t)bits);
    switch (inst->op) {
    case IR_OP(Bitcast):
    case IR_OP(CopyObject):
        return component_of(s, arguments[0], i);
    case IR_OP(CompositeExtract):
        return component_of(s, arguments[0], ir_argument(s->b, inst, 1));
    case IR_OP(VectorShuffle):
        return component_of(s, arguments[0], ir_argument(s->b, inst, 2 + i));
    case IR_OP(CompositeConstruct):
        return inst->argument_count == ir_components(s->b, inst->type)
                   ? component_of(s, arguments[i], 0)
                   : *unknown;
    case IR_OP(IAdd):
    case IR_OP(ISub):
    case IR_OP(IMul):
    case IR_OP(ShiftLeftLogical):
    case IR_OP(ShiftRightLogical): {
        struct linear x = component_of(s, arguments[0], i), y = component_of(s, arguments[1], i);
        return compute(inst->op, &x, &y);
    }
    default:
        return *unknown;
    }
}

static void define(struct search *s, const struct ir_inst *inst)
{
    struct linear *value = new_value(s, inst->result);

    for (uint32_t i = 0; i < ir_components(s->b, inst->type); i++) {
        value[i] = evaluate(s, inst, i);
        if (!value[i].is_known && ir_is_uniform_value(s->uniformity, inst->result))
            value[i] = symbol_for(inst, i);
    }
}

/* Loads with no write between them share a symbol. */
static void visit_load(struct search *s, const struct ir_inst *load)
{
    ir_id pointer = load->arguments[0];
    struct variable *variable = is_own_index(s->b, pointer) ? variable_of(s, pointer) : NULL;
    const struct linear *content =
        variable && variable->epoch == s->epoch ? variable->loaded : value_of(&s->indices, pointer);

    if (content->is_known && load->type == ir_pointee(s->b, pointer))
        set_value(s, load->result, content);
    else
        define(s, load);
    if (variable && load->type == ir_pointee(s->b, pointer)) {
        variable->loaded = value_of(&s->indices, load->result);
        variable->epoch = s->epoch;
    }
}

static void visit_write(struct search *s, const struct ir_inst *inst, ir_id pointer)
{
    struct variable *variable = variable_of(s, pointer);
    const struct ir_inst *declaration = ir_def(s->b->module, pointer);
    bool has_no_other_value = declaration->op == IR_OP(Variable) &&
                              declaration->argument_count == 1 && variable->write_count == 1;

    variable->epoch = 0;
    if (has_no_other_value &&
        ir_def(s->b->module, inst->arguments[1])->type == ir_pointee(s->b, pointer))
        set_value(s, pointer, value_of(&s->indices, inst->arguments[1]));
}

/* A scalar parameter is known if all its arguments are the same. */
static void visit_call(struct search *s, const struct ir_inst *call)
{
    const struct ir_inst *callee = ir_def(s->b->module, call->arguments[0]);
    uint32_t index = 1;

    s->epoch++;
    if (callee->op != IR_OP(Function))
        return;
    IR_FOR_EACH_PARAMETER(parameter, callee) {
        ir_id argument = ir_argument(s->b, call, index++), pointee = ir_pointee(s->b, argument);
        const struct linear *value = value_of(&s->indices, argument);
        const struct linear *earlier = ir_table_get(&s->indices.values, parameter->result);
        bool agrees =
            !earlier || (ir_components(s->b, pointee ? pointee : argument) == 1 &&
                         have_same_axes(value, earlier) && symbols_cancel(value, earlier, true) &&
                         value->constant == earlier->constant);

        agrees &= ir_def(s->b->module, argument)->type == parameter->type &&
                  !variable_of(s, parameter->result)->write_count;
        set_value(s, parameter->result, agrees ? value : unknown);
    }
}

static void visit_access_chain(struct search *s, const struct ir_inst *chain)
{
    const struct linear *vector = value_of(&s->indices, chain->arguments[0]);
    uint64_t index;

    if (vector != unknown && chain->argument_count == 2 &&
        ir_components(s->b, ir_pointee(s->b, chain->type)) == 1 &&
        ir_read_constant(s->b, chain->arguments[1], 0, &index) &&
        index < MIN(IR_COMPONENT_LIMIT, ir_components(s->b, ir_pointee(s->b, chain->arguments[0]))))
        set_value(s, chain->result, vector + index);
}

static void visit(struct search *s, const struct ir_inst *inst)
{
    if (ir_written_pointer(inst))
        visit_write(s, inst, ir_written_pointer(inst));
    if (inst->op == IR_OP(FunctionCall))
        visit_call(s, inst);
    if (ir_is_access_chain(inst))
        visit_access_chain(s, inst);
    if (inst->op == IR_OP(Variable) && inst->arguments[0] == SpvStorageClassInput)
        read_built_in(s, inst);
    if (!inst->type || !is_index(s->b, inst->type))
        return;
    if (inst->op == IR_OP(Load))
        visit_load(s, inst);
    else
        define(s, inst);
}

/* --- Guards --- */

static void require_at_most_zero(struct guard *guard, struct linear x)
{
    unsigned rising = 0, falling = 0;

    for (unsigned i = 0; i < AXIS_COUNT; i++) {
        rising += x.axes[i] > 0;
        falling += x.axes[i] < 0;
    }
    if (x.is_known && rising && !falling && (x.factor || rising > 1))
        guard->limit = x;
    for (unsigned i = 0; x.is_known && !x.factor && i < AXIS_COUNT; i++) {
        if (x.axes[i] > 0 && !falling)
            guard->most[i] = MIN(guard->most[i], -x.constant / x.axes[i]);
        else if (x.axes[i] < 0 && !rising && falling == 1)
            guard->least[i] = MAX(guard->least[i], (x.constant - x.axes[i] - 1) / -x.axes[i]);
    }
}

static void require(const struct search *s, struct guard *guard, ir_id condition, bool holds)
{
    enum { LESS = 1, EQUAL = 2, GREATER = 4 };
    static const struct {
        ir_op op;
        uint8_t outcomes;
    } comparisons[] = {
        {IR_OP(IEqual), EQUAL},
        {IR_OP(INotEqual), LESS | GREATER},
        {IR_OP(ULessThan), LESS},
        {IR_OP(SLessThan), LESS},
        {IR_OP(ULessThanEqual), LESS | EQUAL},
        {IR_OP(SLessThanEqual), LESS | EQUAL},
        {IR_OP(UGreaterThan), GREATER},
        {IR_OP(SGreaterThan), GREATER},
        {IR_OP(UGreaterThanEqual), GREATER | EQUAL},
        {IR_OP(SGreaterThanEqual), GREATER | EQUAL},
    };
    const struct ir_inst *test = ir_def(s->b->module, condition);

    for (size_t i = 0; i < COUNT_OF(comparisons); i++) {
        if (comparisons[i].op != test->op)
            continue;

        unsigned outcomes = holds ? comparisons[i].outcomes : ~(unsigned)comparisons[i].outcomes;
        struct linear x = component_of(s, test->arguments[0], 0);
        struct linear y = component_of(s, test->arguments[1], 0);
        struct linear margin = number(!(outcomes & EQUAL));

        /* An unsigned comparison takes a negative number for a large one. */
        if (extreme(&x, guard, -1) < 0 || extreme(&y, guard, -1) < 0 || x.factor < 0 ||
            y.factor < 0)
            return;
        if (!(outcomes & GREATER))
            require_at_most_zero(guard, add(add(x, -1, &y), 1, &margin));
        if (!(outcomes & LESS))
            require_at_most_zero(guard, add(add(y, -1, &x), 1, &margin));
    }
}

static void find_guard(struct search *s, const struct ir_block *block)
{
    struct guard *guard = &s->indices.guards[block->index];
    const struct ir_block *parent = ir_block_parent(block);

    if (!parent) {
        for (unsigned i = 0; i < AXIS_COUNT; i++)
            guard->most[i] = s->extents[i] - 1;
        return;
    }
    *guard = s->indices.guards[parent->index];
    if (block->predecessors.count == 1) {
        const struct ir_inst *branch = block->predecessors.items[0]->terminator;

        if (branch->op == IR_OP(BranchConditional))
            require(s, guard, branch->arguments[0], branch->arguments[1] == block->label->result);
    }
}

/* --- The search --- */

static void find_extents(struct search *s)
{
    struct ir_workgroup_sizes sizes = ir_workgroup_sizes_find(s->b);

    IR_FOR_EACH_ENTRY(entry, s->b->module) {
        uint32_t size[AXIS_COUNT];

        ir_workgroup_read(s->b, &sizes, entry.function, size);
        for (uint32_t i = 0; entry.stage == IR_STAGE_COMPUTE && i < AXIS_COUNT; i++) {
            int64_t extent = size[i];

            s->extents[i] =
                extent && extent < ANY_EXTENT && (!s->extents[i] || s->extents[i] == extent)
                    ? extent
                    : ANY_EXTENT;
        }
    }
}

static void visit_function(struct search *s, const struct ir_body *body)
{
    s->epoch++;
    IR_FOR_EACH_PARAMETER(parameter, body->function) {
        if (is_index(s->b, parameter->type) && !value_of(&s->indices, parameter->result)->is_known)
            define(s, parameter);
    }
    VECTOR_FOR_EACH(struct ir_block *const, block, &body->blocks) {
        s->epoch += (*block)->continue_target != NULL;
        find_guard(s, *block);
        IR_FOR_EACH_IN_BLOCK(inst, *block)
        visit(s, inst);
    }
}

struct indices indices_find(struct ir_builder *b, const struct ir_cfg *cfg,
                            const struct ir_uniformity *uniformity)
{
    struct search s = {b, uniformity, .epoch = 1};

    s.indices.guards = JOB_NEW_ARRAY(b->job, struct guard, cfg->block_count + 1);
    find_extents(&s);
    VECTOR_FOR_EACH(const struct ir_body, body, &cfg->bodies) {
        IR_FOR_EACH(inst, body->function, ir_function_end(body->function))
            count_writes(&s, inst);
    }
    IR_FOR_EACH_IN(global, b->module, IR_GLOBALS)
        visit(&s, global);
    for (uint32_t i = cfg->bodies.count; i-- > 0;)
        visit_function(&s, &cfg->bodies.items[i]);
    return s.indices;
}

/* --- Addresses --- */

void address_extend(struct address *address, const struct ir_builder *b,
                    const struct indices *indices, ir_id index)
{
    for (uint32_t i = 0; i < ir_components(b, index) && address->count < LEVEL_LIMIT; i++)
        address->levels[address->count++] =
            is_index(b, index) ? &value_of(indices, index)[i] : unknown;
}

static bool is_below(const struct address *x, const struct address *y, uint32_t level,
                     bool is_carried)
{
    const struct linear *high = y->levels[level];
    const struct linear bounds[] = {*x->levels[level],
                                    add(*x->levels[level], -1, &x->guard->limit)};

    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        if (bounds[i].is_known && symbols_cancel(&bounds[i], high, is_carried) &&
            extreme(&bounds[i], x->guard, 1) < extreme(high, y->guard, -1))
            return true;
    }
    return false;
}

/* The axes in which two invocations must agree for the indices to be equal. Beside the axes' terms,
 * those differ by a multiple of `period`. The terms are then digits, if each outweighs all smaller
 * ones together. */
static unsigned fixed_axes(const struct linear *index, const int64_t *spans, int64_t period)
{
    unsigned axes = 0;
    int64_t total = 0;

    for (unsigned i = 0; i < AXIS_COUNT; i++) {
        int64_t weight = magnitude(index->axes[i]), smaller = 0;

        for (unsigned k = 0; k < AXIS_COUNT; k++) {
            if (k != i && magnitude(index->axes[k]) <= weight)
                smaller += magnitude(index->axes[k]) * spans[k];
        }
        if (weight && spans[i] && weight <= smaller)
            return 0;
        axes |= weight ? 1U << i : 0;
        total += weight * spans[i];
    }
    return !period || total < period ? axes : 0;
}

bool addresses_may_meet(const struct address *x, const struct address *y, bool is_carried)
{
    int64_t spans[AXIS_COUNT];
    unsigned free_axes = 0;

    for (unsigned i = 0; i < AXIS_COUNT; i++) {
        spans[i] =
            MAX(x->guard->most[i], y->guard->most[i]) - MIN(x->guard->least[i], y->guard->least[i]);
        free_axes |= spans[i] > 0 ? 1U << i : 0;
    }
    for (uint32_t level = 0; level < MIN(x->count, y->count); level++) {
        const struct linear *first = x->levels[level], *second = y->levels[level];

        if (!first->is_known || !second->is_known)
            continue;

        int64_t distance = first->constant - second->constant;
        int64_t period =
            symbols_cancel(first, second, is_carried) ? 0 : gcd(first->factor, second->factor);
        int64_t stride = period;

        for (unsigned i = 0; i < AXIS_COUNT; i++)
            stride = gcd(stride, gcd(first->axes[i], second->axes[i]));
        if ((stride && distance % stride) || is_below(x, y, level, is_carried) ||
            is_below(y, x, level, is_carried))
            return false;
        if (have_same_axes(first, second))
            free_axes &= ~fixed_axes(first, spans, gcd(period, distance));
    }
    return free_axes;
}
