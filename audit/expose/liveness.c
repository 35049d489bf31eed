#include "audit/expose/liveness.h"

#include "audit/reference/operations/operation.h"
#include "ir/analysis/calls.h"
#include "ir/analysis/pointers.h"

/* Whether no input could make an operand anything but this. */
static bool is_always(const struct step *step, const struct lane *lane, uint32_t operand,
                      bool is_zero)
{
    const struct scalar *scalars = lane_operand(lane, step, operand);

    for (uint32_t k = 0; k < step->operands[operand].type->count; k++) {
        struct bits bits = scalar_bits(&scalars[k], step_width(step, operand));
        bool holds = scalars[k].kind == SCALAR_INTERVAL
                         ? is_zero && !scalars[k].low && !scalars[k].high
                         : !bits.unknown && !bits.value == is_zero;

        if (scalars[k].source || !holds)
            return false;
    }
    return true;
}

void step_use_note(struct step_use *use, const struct step *step, const struct lane *lane)
{
    use->has_run = true;
    switch (step->inst->op) {
    case IR_OP(Select):
        use->needs[0] = true;
        use->needs[1] = use->needs[1] || !is_always(step, lane, 0, true);
        use->needs[2] = use->needs[2] || !is_always(step, lane, 0, false);
        break;
    case IR_GLSL(FMix):
        use->needs[0] = use->needs[2] = true;
        use->needs[1] = use->needs[1] || !is_always(step, lane, 2, true);
        break;
    case IR_OP(FMul):
    case IR_OP(IMul):
    case IR_OP(VectorTimesScalar):
    case IR_OP(BitwiseAnd):
    case IR_OP(LogicalAnd):
        use->needs[0] = use->needs[0] || !is_always(step, lane, 1, true);
        use->needs[1] = use->needs[1] || !is_always(step, lane, 0, true);
        break;
    default:
        use->needs[0] = use->needs[1] = use->needs[2] = true;
    }
}

/* A step that must be live if some id is: its definition, or a store to that variable. */
struct supplier {
    uint32_t step;
    const struct supplier *next;
};

struct liveness {
    struct job *job;
    const struct executable *exe;
    bool *is_live;
    struct map suppliers; /* by id, until it is found live */
    ir_id_list pending;   /* steps whose operands are not marked yet */
};

static void mark(struct liveness *liveness, uint32_t step)
{
    if (!liveness->is_live[step])
        VECTOR_PUSH(liveness->job, &liveness->pending, step);
    liveness->is_live[step] = true;
}

/* The id that only needs this step; 0 if it has an effect of its own. */
static ir_id supplied_by(const struct ir_builder *b, const struct step *step)
{
    SpvStorageClass storage = step->operands[0].type->storage;
    struct ir_access_path path;

    if (step->inst->op == IR_OP(Store) &&
        (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate))
        return ir_trace_pointer(b, step->literals[0], &path) ? path.root->result : 0;
    return step->inst->op == IR_OP(FunctionCall) || step->operation->uses & USE_WRITTEN
               ? 0
               : step->inst->result;
}

const bool *liveness_of(const struct executable *exe, const struct step_use *uses)
{
    struct ir_builder b = ir_builder_for(exe->module);
    struct liveness liveness = {b.job, exe, JOB_NEW_ARRAY(b.job, bool, exe->steps.count)};

    for (uint32_t i = 1; i < exe->steps.count; i++) {
        ir_id id = supplied_by(&b, &exe->steps.items[i]);

        if (uses && !uses[i].has_run)
            continue;
        if (id) {
            struct supplier *supplier = JOB_NEW(b.job, struct supplier);
            union map_value *first = map_at(b.job, &liveness.suppliers, id);

            *supplier = (struct supplier){i, first->pointer};
            first->pointer = supplier;
        } else {
            mark(&liveness, i);
        }
    }
    while (liveness.pending.count) {
        const struct step *step =
            &exe->steps.items[liveness.pending.items[--liveness.pending.count]];

        for (uint32_t i = 0; i < step->operand_count; i++) {
            bool is_needed = step->operands[i].type->count &&
                             (!uses || i >= COUNT_OF(uses->needs) || uses[step->number].needs[i]);
            const struct supplier *first =
                is_needed ? map_get(&liveness.suppliers, step->literals[i]).pointer : NULL;

            for (const struct supplier *supplier = first; supplier; supplier = supplier->next)
                mark(&liveness, supplier->step);
            if (first)
                map_at(b.job, &liveness.suppliers, step->literals[i])->pointer = NULL;
        }
    }
    return liveness.is_live;
}
