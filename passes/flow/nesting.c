#include "passes/flow/nesting.h"

#include "base/vector.h"

enum { DEPTH_LIMIT = 1023 }; /* SPIR-V 2.17, "Universal Limits" */

struct block {
    struct construct *around;
    bool reached, repeats_or_stops;
};

struct search {
    struct ir_module *module;
    struct nesting nesting;
    VECTOR(const struct ir_inst *) waiting;
};

static struct construct *around(const struct nesting *nesting, ir_id label)
{
    const struct block *block = map_get(&nesting->blocks, label).pointer;
    return block ? block->around : NULL;
}

const struct construct *nesting_around(const struct nesting *nesting, ir_id block)
{
    return around(nesting, block);
}

const struct construct *nesting_around_both(const struct nesting *nesting, ir_id x, ir_id y)
{
    const struct construct *first = around(nesting, x), *second = around(nesting, y);

    while (first && second && first != second) {
        if (first->depth > second->depth)
            first = first->outer;
        else
            second = second->outer;
    }
    return first == second ? first : NULL;
}

ir_id nesting_block_of_use(const struct ir_operand *operand)
{
    const struct ir_inst *user = operand->inst;

    return user->op == IR_OP(Phi) && operand->index + 1 < user->argument_count
               ? user->arguments[operand->index + 1]
               : user->parent;
}

bool nesting_reaches(const struct nesting *nesting, ir_id block)
{
    const struct block *known = map_get(&nesting->blocks, block).pointer;
    return known && known->reached;
}

bool nesting_passes_once(const struct nesting *nesting, ir_id block)
{
    const struct block *known = map_get(&nesting->blocks, block).pointer;
    return !known || !known->repeats_or_stops;
}

/* Puts a block into a construct, unless it has one already. A header is visited before the branches
 * to its merge block, so that block gets the header's construct and not theirs. */
static struct block *claim(struct search *s, ir_id label, struct construct *construct)
{
    union map_value *slot = map_at(s->module->job, &s->nesting.blocks, label);

    if (!slot->pointer)
        slot->pointer =
            job_copy(s->module->job, &(struct block){.around = construct}, 1, sizeof(struct block));
    return slot->pointer;
}

static void reach(struct search *s, const struct ir_inst *label, struct construct *construct)
{
    struct block *block = claim(s, label->result, construct);

    if (!block->reached)
        VECTOR_PUSH(s->module->job, &s->waiting, label);
    block->reached = true;
}

static struct construct *open_construct(struct search *s, const struct ir_inst *merge,
                                        struct construct *outer)
{
    struct construct *construct = JOB_NEW(s->module->job, struct construct);

    *construct = (struct construct){
        .outer = outer,
        .loop = outer ? outer->loop : NULL,
        .switch_construct = outer ? outer->switch_construct : NULL,
        .merge = merge->arguments[0],
        .depth = outer ? outer->depth + 1 : 1,
    };
    if (construct->depth > DEPTH_LIMIT)
        ir_fail(s->module, merge, FAILURE_LIMIT, "is nested more than %d deep", DEPTH_LIMIT);
    claim(s, construct->merge, outer);
    if (ir_terminator_of(merge)->op == IR_OP(Switch))
        construct->switch_construct = construct;
    if (merge->op == IR_OP(LoopMerge)) {
        construct->loop = construct;
        claim(s, merge->arguments[1], construct);
    }
    return construct;
}

static void visit(struct search *s, const struct ir_inst *label)
{
    const struct ir_inst *terminator = ir_terminator_of(label), *merge = ir_merge_of(terminator);
    struct block *block = map_get(&s->nesting.blocks, label->result).pointer;
    struct construct *construct = merge ? open_construct(s, merge, block->around) : block->around;

    block->repeats_or_stops =
        (construct && construct->loop) || terminator->op == IR_OP(Unreachable);
    IR_FOR_EACH_ID(target, s->module, terminator) {
        if (ir_def(s->module, target.id)->op == IR_OP(Label))
            reach(s, ir_def(s->module, target.id), construct);
    }
}

/* Marks each construct that is around an operand's definition but not around its use. */
static void note_uses(struct search *s, const struct ir_inst *inst)
{
    IR_FOR_EACH_ID(operand, s->module, inst) {
        const struct ir_inst *value = ir_def(s->module, operand.id);
        ir_id block = nesting_block_of_use(&operand);

        if (!value->type || !value->parent || value->parent == block ||
            !nesting_reaches(&s->nesting, block))
            continue;
        const struct construct *both = nesting_around_both(&s->nesting, value->parent, block);
        for (struct construct *c = around(&s->nesting, value->parent); c != both; c = c->outer)
            c->leaks = true;
    }
}

struct nesting nesting_find(struct ir_module *module)
{
    struct search s = {.module = module};

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(Function) && ir_first_block(inst))
            reach(&s, ir_first_block(inst), NULL);
    }
    while (s.waiting.count)
        visit(&s, s.waiting.items[--s.waiting.count]);
    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS)
        note_uses(&s, inst);
    return s.nesting;
}
