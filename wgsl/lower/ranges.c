/* Upper bounds of integers, by which clamps that can have no effect are left out. */
#include "wgsl/lower/lowering.h"

/* How many instructions deep the search for a bound goes. */
enum { SEARCH_DEPTH = 6 };

static uint64_t component_key(ir_id value, uint32_t component)
{
    return (uint64_t)value << 2 | component;
}

void lower_note_limit(struct lowering *l, ir_id value, uint32_t component, uint32_t limit)
{
    map_at(l->job, &l->limits, component_key(value, component))->number = limit;
}

/* An absent limit reads as 0, and so gives UINT32_MAX. */
static uint32_t noted_bound(const struct lowering *l, ir_id value, uint32_t component)
{
    return (uint32_t)map_get(&l->limits, component_key(value, component)).number - 1;
}

/* The bound of a result whose operands are at most x and y. `is_exact` says that the second is
 * the constant y. */
static uint64_t combine(ir_op op, uint64_t x, uint64_t y, bool is_exact)
{
    bool are_non_negative = x <= INT32_MAX && y <= INT32_MAX;

    switch (op) {
    case IR_OP(IAdd):
        return x + y;
    case IR_OP(IMul):
        return x * y;
    case IR_OP(BitwiseAnd):
    case IR_GLSL(UMin):
        return MIN(x, y);
    case IR_GLSL(SMin):
        return are_non_negative ? MIN(x, y) : UINT32_MAX;
    case IR_OP(UMod):
    case IR_OP(SRem): /* which is built only for operands that are not negative */
        return MIN(x, y - 1);
    case IR_OP(SDiv):
        return are_non_negative && is_exact && y ? x / y : UINT32_MAX;
    case IR_OP(UDiv):
        return is_exact && y ? x / y : x;
    case IR_OP(ShiftRightLogical):
        return is_exact ? x >> y % 32 : x;
    default:
        return y < 32 ? x << y : UINT32_MAX;
    }
}

static uint32_t upper_bound(const struct lowering *l, ir_id value, unsigned depth)
{
    const struct ir_inst *inst = ir_def(l->ir, value);
    const uint32_t *arguments = inst->arguments;

    if (inst->op == IR_OP(Constant))
        return arguments[0];
    if (!depth--)
        return UINT32_MAX;
    switch (inst->op) {
    case IR_OP(Load):
    case IR_OP(FunctionParameter):
        return ir_components(&l->b, value) == 1 ? noted_bound(l, value, 0) : UINT32_MAX;
    case IR_OP(CompositeExtract):
        return ir_components(&l->b, arguments[0]) > 1 ? noted_bound(l, arguments[0], arguments[1])
                                                      : UINT32_MAX;
    case IR_OP(Bitcast):
        return upper_bound(l, arguments[0], depth);
    case IR_GLSL(UClamp):
    case IR_GLSL(SClamp): /* both are built only for constant bounds, which are in order */
        return upper_bound(l, arguments[1], depth) <= INT32_MAX
                   ? upper_bound(l, arguments[2], depth)
                   : UINT32_MAX;
    case IR_OP(IAdd):
    case IR_OP(IMul):
    case IR_OP(BitwiseAnd):
    case IR_GLSL(UMin):
    case IR_GLSL(SMin):
    case IR_OP(UMod):
    case IR_OP(SRem):
    case IR_OP(SDiv):
    case IR_OP(UDiv):
    case IR_OP(ShiftRightLogical):
    case IR_OP(ShiftLeftLogical): {
        uint64_t result = combine(inst->op, upper_bound(l, arguments[0], depth),
                                  upper_bound(l, arguments[1], depth),
                                  ir_def(l->ir, arguments[1])->op == IR_OP(Constant));
        return (uint32_t)MIN(result, UINT32_MAX);
    }
    default:
        return UINT32_MAX;
    }
}

uint32_t lower_upper_bound(const struct lowering *l, ir_id value)
{
    return upper_bound(l, value, SEARCH_DEPTH);
}

/* --- Counters: `for (var i = start; i < end; i += step)`, where nothing else writes `i` --- */

static bool names(const struct wgsl_expression *expression, const struct wgsl_declaration *variable)
{
    return expression->kind == WGSL_EXPRESSION_IDENTIFIER && expression->declaration == variable;
}

/* The constant by which the loop advances the counter, or 0. */
static int64_t step_of(const struct wgsl_loop *loop, const struct wgsl_declaration *counter)
{
    const struct wgsl_statement *update = loop->continuing;

    if (!update || update->kind != WGSL_STATEMENT_UPDATE)
        return 0;
    const struct wgsl_expression *sum = update->expression;
    return sum->op == WGSL_ADD && names(sum->operands[0], counter) && sum->operands[1]->value
               ? sum->operands[1]->value->parts[0].integer
               : 0;
}

static bool is_written_once(const struct wgsl_module *module, const struct wgsl_loop *loop,
                            const struct wgsl_declaration *counter)
{
    uint32_t writes = 0;

    for (uint32_t i = loop->first_write; i < loop->write_end; i++)
        writes += module->local_writes.items[i] == counter->id;
    return writes == 1;
}

static bool starts_non_negative(const struct wgsl_declaration *counter)
{
    const struct wgsl_expression *start = counter->initializer;

    return counter->type->scalar == WGSL_U32 || !start ||
           (start->value && start->value->parts[0].integer >= 0);
}

struct binding *lower_limit_counter(struct lowering *l, const struct wgsl_statement *previous,
                                    const struct wgsl_statement *loop, ir_id condition)
{
    const struct wgsl_expression *test = loop->expression;

    if (!previous || previous->kind != WGSL_STATEMENT_DECLARATION || test->value ||
        test->kind != WGSL_EXPRESSION_BINARY ||
        (test->op != WGSL_LESS && test->op != WGSL_LESS_EQUAL))
        return NULL;
    const struct wgsl_declaration *counter = previous->declaration;
    if (!names(test->operands[0], counter) || !wgsl_is_integer(counter->type->scalar))
        return NULL;

    int64_t step = step_of(loop->loop, counter);
    int64_t limit = lower_upper_bound(l, ir_def(l->ir, condition)->arguments[1]);
    limit += test->op == WGSL_LESS_EQUAL;
    if (step <= 0 || limit + step > INT32_MAX || !starts_non_negative(counter) ||
        !is_written_once(l->module, loop->loop, counter))
        return NULL;
    l->bindings[counter->id].limit = (uint32_t)limit;
    return &l->bindings[counter->id];
}
