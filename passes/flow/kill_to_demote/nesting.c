#include "passes/flow/kill_to_demote/nesting.h"

#include "base/vector.h"
#include "ir/operands.h"

enum { DEPTH_LIMIT = 1023 };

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

/* The first claim holds. A header claims its merge block before any branch can lead there. */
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
        .merge = merge->arguments[0],
        .depth = outer ? outer->depth + 1 : 1,
    };
    if (construct->depth > DEPTH_LIMIT)
        ir_fail(s->module, merge, FAILURE_LIMIT, "is nested more than %d deep", DEPTH_LIMIT);
    claim(s, construct->merge, outer);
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

/* Marks each construct that is around a value's definition but not around its use. */
static void note_use(struct construct *definition, const struct construct *use)
{
    while (definition && definition != use) {
        if (use && use->depth >= definition->depth) {
            use = use->outer;
        } else {
            definition->leaks = true;
            definition = definition->outer;
        }
    }
}

static void note_uses(struct search *s, const struct ir_inst *inst)
{
    IR_FOR_EACH_ID(operand, s->module, inst) {
        const struct ir_inst *value = ir_def(s->module, operand.id);
        /* A phi uses its operand at the end of the parent block. */
        ir_id block = inst->op == IR_OP(Phi) && operand.index + 1 < inst->argument_count
                          ? inst->arguments[operand.index + 1]
                          : inst->parent;

        if (value->type && value->parent && value->parent != block &&
            nesting_reaches(&s->nesting, block))
            note_use(around(&s->nesting, value->parent), around(&s->nesting, block));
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
