#include "audit/reference/operations/operation.h"

static const struct operation *const families[] = {
    access_operations,     composite_operations, float_operations,      integer_operations,
    comparison_operations, flow_operations,      conversion_operations, geometry_operations,
    packing_operations,    sampling_operations,  image_operations,      derivative_operations,
    atomic_operations,     subgroup_operations,
};

const struct operation *operation_find(ir_op op)
{
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        for (const struct operation *row = families[i]; row->op; row++) {
            if (row->op == op)
                return row;
        }
    }
    return NULL;
}

/* --- What a result inherits --- */

struct heritage {
    const struct scalar *gravest; /* of the operands that are undefined */
    uint32_t source, rank;
    bool is_address;
};

/* An address is a base from the input plus whatever else. */
static inline void heritage_add(struct heritage *heritage, const struct step *step,
                                const struct lane *lane, const struct scalar *operand)
{
    uint32_t source = scalar_source(operand);
    uint32_t rank = operand->is_input && step->operation->op == IR_OP(IAdd)
                        ? UINT32_MAX
                        : lane_rank(lane, step, operand);

    if (operand->cause && (!heritage->gravest || operand->cause > heritage->gravest->cause))
        heritage->gravest = operand;
    if (rank > heritage->rank) {
        heritage->rank = rank;
        heritage->source = source;
    }
    heritage->is_address |= operand->is_address;
}

static inline void heritage_give(const struct heritage *heritage, const struct step *step,
                                 struct scalar *result)
{
    const struct scalar *gravest = heritage->gravest;

    result->is_input = false;
    result->is_address = heritage->is_address;
    if (gravest && !scalar_is_exact(result)) {
        result->cause = gravest->cause;
        result->origin = gravest->origin;
        result->source = gravest->source;
    } else {
        result->origin = step->number;
        result->source = heritage->source;
    }
}

static bool is_unknown_float(const struct scalar *scalar, enum ir_scalar type)
{
    return ir_is_float(type) && !real_is_known(real_of_scalar(scalar, ir_width(type)));
}

void operation_inherit(const struct step *step, const struct lane *lane)
{
    struct scalar *result = lane_result(lane, step);
    struct heritage heritage = {0};
    bool may_go_unseen = false; /* an undefined operand, in a result that has bounds */

    for (uint32_t i = 0; i < step->operand_count; i++) {
        const struct scalar *operand = lane_operand(lane, step, i);
        const struct type *type = step->operands[i].type;

        for (uint32_t k = 0; k < type->count; k++) {
            heritage_add(&heritage, step, lane, &operand[k]);
            may_go_unseen |= operand[k].cause && !is_unknown_float(&operand[k], type->scalar);
        }
    }

    /* All that an unknown float enters is unknown. So a component that has bounds owes nothing to
     * it, as in the product with a matrix whose last column is unwritten. */
    struct heritage of_the_rest = {NULL, heritage.source, heritage.rank, heritage.is_address};
    for (uint32_t k = 0; k < step->result.type->count; k++) {
        bool is_spared = !may_go_unseen && result[k].kind == SCALAR_INTERVAL && !result[k].cause;

        heritage_give(is_spared ? &of_the_rest : &heritage, step, &result[k]);
    }
}

/* --- Running --- */

static void run_components(const struct step *step, const struct lane *lane)
{
    uint32_t count = MIN(step->operand_count, COMPONENT_OPERAND_LIMIT);
    struct scalar *result = lane_result(lane, step);
    struct component c = {step, lane};

    for (uint32_t i = 0; i < count; i++)
        c.x[i] = lane_operand(lane, step, i);
    for (uint32_t k = 0; k < step->result.type->count; k++) {
        struct scalar value = step->operation->component(&c);
        struct heritage heritage = {0};

        for (uint32_t i = 0; i < count; i++) {
            heritage_add(&heritage, step, lane, c.x[i]);
            c.x[i] += step->operands[i].type->count > 1;
        }
        heritage_give(&heritage, step, &value);
        result[k] = value;
    }
}

void operation_relax(const struct step *step, const struct lane *lane)
{
    const struct type *type = step->result.type;

    for (uint32_t k = 0; step->is_relaxed && type->scalar && k < type->count; k++)
        scalar_relax(&lane_result(lane, step)[k], type->scalar);
}

static void run_pure(const struct step *step, const struct lane *lane)
{
    if (step->operation->component) {
        run_components(step, lane);
    } else if (step->operation->compute) {
        step->operation->compute(step, lane);
        operation_inherit(step, lane);
    } else {
        step->operation->move(step, lane);
    }
}

void operation_run(const struct step *step, struct lanes lanes)
{
    const struct operation *operation = step->operation;

    if (operation->traits & TAKES_AGGREGATES && step->result.type->count > OPERAND_SCALAR_LIMIT)
        machine_spend(lanes.items[0]->machine,
                      (uint64_t)lanes.count * step->result.type->count / OPERAND_SCALAR_LIMIT);
    if (operation->execute_together)
        operation->execute_together(step, lanes);
    FOR_EACH_LANE(lane, lanes)
    {
        if (operation->execute)
            operation->execute(step, lane);
        else if (!operation->execute_together)
            run_pure(step, lane);
        if (step->is_relaxed && operation->op != IR_OP(Variable))
            operation_relax(step, lane);
    }
}

void operation_fold(const struct step *step, struct scalar *constants)
{
    struct lane lane = {.own = constants, .constants = constants};

    run_pure(step, &lane);
    operation_relax(step, &lane);
}

struct scalar operation_apply(ir_op op, const struct step *step, const struct lane *lane,
                              const struct type *type, const struct scalar *x,
                              const struct scalar *y)
{
    struct operand operands[] = {{type}, {type}};
    struct step applied = {
        operation_find(op),     step->inst,       .operands = operands,        .operand_count = 2,
        .number = step->number, .result = {type}, .precision = step->precision};
    struct scalar result =
        applied.operation->component(&(struct component){&applied, lane, {x, y}});
    struct heritage heritage = {0};

    heritage_add(&heritage, &applied, lane, x);
    heritage_add(&heritage, &applied, lane, y);
    heritage_give(&heritage, step, &result);
    return result;
}

void operation_fill(const struct step *step, const struct lane *lane, struct scalar value)
{
    struct scalar *result = lane_result(lane, step);

    if (!value.origin && value.cause != CAUSE_UNWRITTEN)
        value.origin = step->number;
    for (uint32_t k = 0; k < step->result.type->count; k++)
        result[k] = value;
}
