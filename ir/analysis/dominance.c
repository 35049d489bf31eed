/* After Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". In structured order, one
 * round is enough. */
#include "ir/analysis/dominance.h"

struct node {
    struct ir_dominator dominator;
    const struct ir_block *climbed_for;
    uint32_t numbered; /* of the nodes below it */
};

static struct node *node_at(const struct ir_dominance *dominance, const struct ir_inst *inst)
{
    return map_get(&dominance->by_label, inst->op == IR_OP(Label) ? inst->result : inst->parent)
        .pointer;
}

/* The nearest common ancestor of the predecessors that have a node so far. A climb stops where an
 * earlier one has been, or a loop with many breaks would take quadratic time. */
static struct node *find_parent(const struct ir_dominance *dominance, const struct ir_block *block)
{
    struct node *parent = NULL;

    VECTOR_FOR_EACH(struct ir_block *const, from, &block->predecessors) {
        struct node *node = node_at(dominance, (*from)->label);

        parent = parent ? parent : node;
        while (node && node != parent && node->climbed_for != block) {
            struct node **lower =
                node->dominator.block->index > parent->dominator.block->index ? &node : &parent;

            (*lower)->climbed_for = block;
            *lower = node_at(dominance, (*lower)->dominator.parent->block->label);
        }
    }
    return parent;
}

static void join_frontiers(struct job *job, const struct ir_dominance *dominance,
                           struct ir_dominator *join)
{
    VECTOR_FOR_EACH(struct ir_block *const, from, &join->block->predecessors) {
        struct node *node = node_at(dominance, (*from)->label);

        for (struct ir_dominator *above = node ? &node->dominator : NULL;
             above && above != join->parent; above = above->parent) {
            if (above->frontier.count && above->frontier.items[above->frontier.count - 1] == join)
                break;
            VECTOR_PUSH(job, &above->frontier, join);
        }
    }
}

static void sort_in_preorder(struct job *job, struct ir_dominance *dominance)
{
    ir_dominator_list *nodes = &dominance->nodes;
    struct ir_dominator **sorted = JOB_NEW_ARRAY(job, struct ir_dominator *, nodes->capacity);

    for (uint32_t i = nodes->count; i-- > 1;)
        nodes->items[i]->parent->size += nodes->items[i]->size;
    VECTOR_FOR_EACH(struct ir_dominator *, node, nodes) {
        if ((*node)->parent) {
            struct node *parent = node_at(dominance, (*node)->parent->block->label);

            (*node)->index = parent->dominator.index + 1 + parent->numbered;
            parent->numbered += (*node)->size;
        }
        sorted[(*node)->index] = *node;
    }
    nodes->items = sorted;
}

struct ir_dominance ir_dominance_of(struct job *job, const struct ir_body *body)
{
    struct ir_dominance dominance = {0};
    uintptr_t position = 0;

    VECTOR_FOR_EACH(struct ir_block *const, block, &body->blocks) {
        struct node *parent = find_parent(&dominance, *block);

        if (!parent && dominance.nodes.count)
            continue;
        struct node *node = JOB_NEW(job, struct node);
        node->dominator =
            (struct ir_dominator){*block, parent ? &parent->dominator : NULL, .size = 1};
        map_at(job, &dominance.by_label, (*block)->label->result)->pointer = node;
        VECTOR_PUSH(job, &dominance.nodes, &node->dominator);
        IR_FOR_EACH(inst, (*block)->label->previous, ir_next((*block)->terminator))
            map_at(job, &dominance.positions, (uintptr_t)inst)->number = ++position;
    }
    VECTOR_FOR_EACH(struct ir_dominator *, node, &dominance.nodes)
        join_frontiers(job, &dominance, *node);
    sort_in_preorder(job, &dominance);
    return dominance;
}

const struct ir_dominator *ir_dominator_at(const struct ir_dominance *dominance, ir_id label)
{
    const struct node *node = map_get(&dominance->by_label, label).pointer;
    return node ? &node->dominator : NULL;
}

bool ir_strictly_dominates(const struct ir_dominance *dominance, const struct ir_inst *x,
                           const struct ir_inst *y)
{
    uintptr_t position = map_get(&dominance->positions, (uintptr_t)x).number;

    return position && position < map_get(&dominance->positions, (uintptr_t)y).number &&
           ir_dominates(&node_at(dominance, x)->dominator, &node_at(dominance, y)->dominator);
}
