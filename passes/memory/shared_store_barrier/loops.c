/* The loop becomes code for one turn, with its test. A new loop around the selections repeats that,
 * by a copy of the counter, so the other invocations run nothing of the shader's own. */
#include "passes/memory/shared_store_barrier/loops.h"

#include "ir/analysis/stores.h"
#include "ir/builder/flow.h"
#include "passes/memory/shared_store_barrier/blocks.h"

/* How many variables a value is followed through. */
enum { COPY_LIMIT = 8 };

struct loop {
    const struct ir_block *header, *exit;
    ir_id start;
    const struct ir_inst *step, *test; /* each has a constant as its second operand */
    bool tests_next;                   /* the test takes the step's result */
};

struct search {
    struct ir_builder *b;
    const struct ir_inst **ends;
    struct ir_stores stores;
};

/* --- The counter --- */

/* A value that a loop carries from turn to turn. */
struct induction {
    const void *carrier; /* the phi, or the join of a variable's stores; NULL for other values */
    ir_id start, next;
};

static const struct ir_memory_access *write_read_by(const struct search *s, ir_id value)
{
    const struct ir_memory_access *load = ir_access_of_load(&s->stores, value);

    return load && !load->path.count ? load->previous : NULL;
}

static const struct ir_inst *source_of(const struct search *s, ir_id value)
{
    for (unsigned i = 0; i < COPY_LIMIT; i++) {
        const struct ir_memory_access *write = write_read_by(s, value);

        if (!write || !write->stored)
            break;
        value = write->stored;
    }
    return ir_def(s->b->module, value);
}

static struct induction induction_of(const struct search *s, const struct ir_block *header,
                                     ir_id value)
{
    const struct ir_inst *inst = source_of(s, value);
    const struct ir_memory_access *join = write_read_by(s, inst->result);

    if (inst->op == IR_OP(Phi) && inst->parent == header->label->result &&
        inst->argument_count == 4) {
        unsigned entry = inst->arguments[1] == header->predecessors.items[0]->label->result ? 0 : 2;

        return (struct induction){inst, inst->arguments[entry], inst->arguments[2 - entry]};
    }
    if (join && join->root && join->inst == header->label && join->incoming[0] && join->incoming[1])
        return (struct induction){join, join->incoming[0]->stored, join->incoming[1]->stored};
    return (struct induction){0};
}

static bool is_constant(const struct ir_inst *inst)
{
    return inst->op == IR_OP(Constant) || inst->op == IR_OP(SpecConstant) ||
           inst->op == IR_OP(SpecConstantOp);
}

static bool is_step(ir_op op)
{
    return op == IR_OP(IAdd) || op == IR_OP(ISub) || op == IR_OP(IMul) || op == IR_OP(UDiv) ||
           op == IR_OP(SDiv) || (op >= IR_OP(ShiftRightLogical) && op <= IR_OP(ShiftLeftLogical));
}

static bool takes_constant(const struct search *s, const struct ir_inst *binary)
{
    return is_constant(source_of(s, binary->arguments[1]));
}

static bool find_counter(const struct search *s, struct loop *loop)
{
    loop->test = source_of(s, loop->exit->terminator->arguments[0]);
    if (loop->test->op < IR_OP(IEqual) || loop->test->op > IR_OP(SLessThanEqual) ||
        !takes_constant(s, loop->test))
        return false;

    const struct ir_inst *tested = source_of(s, loop->test->arguments[0]);
    loop->tests_next = is_step(tested->op);

    struct induction counter =
        induction_of(s, loop->header, loop->tests_next ? tested->arguments[0] : tested->result);
    if (!counter.start || !counter.next)
        return false;
    loop->start = source_of(s, counter.start)->result;
    loop->step = source_of(s, counter.next);
    return is_constant(ir_def(s->b->module, loop->start)) && is_step(loop->step->op) &&
           takes_constant(s, loop->step) && (!loop->tests_next || tested == loop->step) &&
           induction_of(s, loop->header, loop->step->arguments[0]).carrier == counter.carrier;
}

/* --- The shape --- */

static bool is_entered_plainly(const struct ir_block *header)
{
    return !header->header && header->predecessors.count == 2 &&
           blocks_branch_to(header->predecessors.items[0]->terminator, header) &&
           header->predecessors.items[1] == header->continue_target;
}

/* The block with the loop's only test, if that is at its top or its end and there is no `continue`;
 * else NULL. */
static const struct ir_block *find_exit(const struct search *s, const struct ir_block *header)
{
    const struct ir_block *merge = header->merge, *latch = header->continue_target;

    if (!is_entered_plainly(header) || merge->header != header || merge->predecessors.count != 1)
        return NULL;

    const struct ir_block *exit = merge->predecessors.items[0],
                          *top = exit == latch ? header : exit;
    if (exit->terminator->op != IR_OP(BranchConditional) || exit->successors.count != 2 ||
        (exit != header && exit->merge))
        return NULL;
    if (latch == header)
        return exit;
    if ((exit != header && header->successors.count != 1) ||
        (top != header && header->successors.items[0] != top) ||
        (exit != latch && !blocks_branch_to(latch->terminator, header)))
        return NULL;

    const struct ir_block *body = top->successors.items[top->successors.items[0] == merge];
    return latch->predecessors.count == 1 &&
                   (body == latch || blocks_branch_to(s->ends[body->index], latch))
               ? exit
               : NULL;
}

/* --- Lifting --- */

static void reduce_to_one_turn(struct ir_builder *b, const struct loop *loop)
{
    const struct ir_block *latch = loop->header->continue_target;
    ir_id merge = loop->header->merge->label->result;

    blocks_demote_phis(b, loop->header->label);
    blocks_demote_phis(b, loop->header->merge->label);
    ir_remove(b->module, ir_merge_of(loop->header->terminator));
    if (loop->exit != latch)
        ir_insert(b->module, loop->exit->terminator, IR_OP(SelectionMerge), 0, 0,
                  IR_LIST(merge, SpvSelectionControlMaskNone));
    ir_set_operation(b->module, latch->terminator, IR_OP(Branch), IR_LIST(merge));
}

/* Returns a placeholder in uniform flow, for the place of the cursor in `block`. */
static const struct ir_inst *lift_cursor(struct ir_builder *b, struct sites *sites,
                                         const struct ir_block *block)
{
    const struct ir_inst *placeholder = ir_insert(b->module, b->cursor, IR_OP(Nop), 0, 0, IR_NONE);

    sites_lift(b, sites, block, placeholder);
    return placeholder;
}

static ir_id repeat_on(const struct search *s, const struct ir_inst *binary, ir_id counter)
{
    return ir_build(s->b, binary->op, binary->type,
                    IR_LIST(counter, source_of(s, binary->arguments[1])->result));
}

static void lift(const struct search *s, struct sites *sites, const struct loop *loop)
{
    struct ir_builder *b = s->b;
    const struct ir_block *entry = loop->header->predecessors.items[0];
    const struct ir_block *merge = loop->header->merge;
    bool leaves_if_true = loop->exit->terminator->arguments[1] == merge->label->result;
    struct ir_construct turns;

    reduce_to_one_turn(b, loop);
    ir_place_after(b, merge->label);
    const struct ir_inst *end = lift_cursor(b, sites, merge);
    ir_place_before(b, entry->terminator);
    const struct ir_inst *start = lift_cursor(b, sites, entry);

    ir_place_before(b, start);
    ir_id counter = ir_variable(b, loop->step->type, 0);
    ir_store(b, counter, loop->start);
    ir_loop(b, &turns);

    ir_place_before(b, end);
    ir_continuing(b, &turns);
    ir_id now = ir_load(b, counter), next = repeat_on(s, loop->step, now);
    ir_id condition = repeat_on(s, loop->test, loop->tests_next ? next : now);
    ir_store(b, counter, next);
    ir_end_loop(b, &turns, leaves_if_true ? condition : ir_not(b, condition));

    ir_remove(b->module, start);
    ir_remove(b->module, end);
}

/* Such a loop is in no other of its kind, so no block is looked at twice. */
static bool is_worth_lifting(const struct sites *sites, const struct ir_block *header,
                             const bool *has_hazard)
{
    if (!header->continue_target || !is_entered_plainly(header))
        return false;

    const struct site *before = &sites->of_blocks[header->predecessors.items[0]->index];
    const struct site *after = &sites->of_blocks[header->merge->index];
    if (!before->selection || before->selection != after->selection)
        return false;
    for (uint32_t i = header->index; i < header->merge->index; i++) {
        if (has_hazard[i])
            return true;
    }
    return false;
}

static bool lift_in(struct search *s, const struct ir_body *body, struct sites *sites,
                    const bool *has_hazard, const struct map *private_writers)
{
    VECTOR(struct loop) loops = {0};
    bool has_lifted = false;

    VECTOR_FOR_EACH(struct ir_block *const, block, &body->blocks) {
        struct loop loop = {*block};

        if (is_worth_lifting(sites, *block, has_hazard) && (loop.exit = find_exit(s, *block)))
            VECTOR_PUSH(s->b->job, &loops, loop);
    }
    if (!loops.count)
        return false;

    struct ir_dominance dominance = ir_dominance_of(s->b->job, body);
    s->stores = ir_stores_of(s->b, &dominance, private_writers);
    for (uint32_t i = loops.count; i-- > 0;) {
        if (find_counter(s, &loops.items[i])) {
            lift(s, sites, &loops.items[i]);
            has_lifted = true;
        }
    }
    return has_lifted;
}

bool loops_lift(struct ir_builder *b, const struct ir_cfg *cfg, struct sites *sites,
                const bool *has_hazard)
{
    struct search s = {b, blocks_find_ends(b->job, cfg)};
    struct map private_writers = ir_find_private_writers(b, cfg);
    bool has_lifted = false;

    VECTOR_FOR_EACH(const struct ir_body, body, &cfg->bodies)
        has_lifted |= lift_in(&s, body, sites, has_hazard, &private_writers);
    sites_finish(b, sites);
    return has_lifted;
}
