#include "audit/expose/liveness.h"

#include "audit/reference/operations/operation.h"
#include "ir/analysis/calls.h"
#include "ir/analysis/pointers.h"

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

const bool *liveness_of(const struct executable *exe)
{
    struct ir_builder b = ir_builder_for(exe->module);
    struct liveness liveness = {b.job, exe, JOB_NEW_ARRAY(b.job, bool, exe->steps.count)};

    for (uint32_t i = 1; i < exe->steps.count; i++) {
        ir_id id = supplied_by(&b, &exe->steps.items[i]);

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
            const struct supplier *first =
                step->operands[i].type->count
                    ? map_get(&liveness.suppliers, step->literals[i]).pointer
                    : NULL;

            for (const struct supplier *supplier = first; supplier; supplier = supplier->next)
                mark(&liveness, supplier->step);
            if (first)
                map_at(b.job, &liveness.suppliers, step->literals[i])->pointer = NULL;
        }
    }
    return liveness.is_live;
}
