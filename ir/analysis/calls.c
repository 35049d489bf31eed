#include "ir/analysis/calls.h"

#include "ir/by_op.h"

/* Takes the next instruction, and returns the node of its function; `node` is the last one's. */
static inline struct ir_call_node *add_to_graph(struct job *job, struct ir_call_graph *graph,
                                                struct ir_call_node *node,
                                                const struct ir_inst *inst)
{
    if (inst->op == IR_OP(Function)) {
        node = JOB_NEW(job, struct ir_call_node);
        node->index = graph->count++;
        map_at(job, &graph->nodes, inst->result)->pointer = node;
    } else if (inst->op == IR_OP(FunctionCall) && node) {
        VECTOR_PUSH(job, &node->callees, inst->arguments[0]);
    }
    return node;
}

static struct ir_call_graph empty_graph(struct ir_module *module)
{
    struct ir_call_graph graph = {0};

    map_reserve(job_scratch(module->job), &graph.nodes, ir_count_op(module, IR_OP(Function)));
    return graph;
}

struct ir_call_graph ir_call_graph(struct ir_module *module)
{
    struct ir_call_graph graph = empty_graph(module);
    struct job *scratch = job_scratch(module->job);
    struct ir_call_node *node = NULL;

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS)
        node = add_to_graph(scratch, &graph, node, inst);
    return graph;
}

struct ir_search ir_search_make(struct ir_builder *b,
                                bool (*matches)(struct ir_builder *b, const struct ir_inst *inst,
                                                const void *context),
                                const void *context)
{
    struct ir_search search = {empty_graph(b->module)};
    struct job *scratch = job_scratch(b->job);
    struct ir_call_node *node = NULL;

    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        node = add_to_graph(scratch, &search.graph, node, inst);

        /* A malformed module may have instructions outside its blocks. */
        if (node && ir_def(b->module, inst->parent)->op == IR_OP(Label) &&
            matches(b, inst, context))
            VECTOR_PUSH(scratch, &node->matches, inst);
    }
    return search;
}

ir_inst_list ir_search_from(struct job *job, struct ir_search *search, ir_id function)
{
    struct job *scratch = job_scratch(job);
    ir_inst_list found = {0};
    ir_id_list *waiting = &search->waiting;

    search->query_count++;
    VECTOR_PUSH(scratch, waiting, function);
    while (waiting->count) {
        struct ir_call_node *node =
            map_get(&search->graph.nodes, waiting->items[--waiting->count]).pointer;

        if (!node || node->last_query == search->query_count)
            continue;
        node->last_query = search->query_count;
        VECTOR_FOR_EACH(const struct ir_inst *const, match, &node->matches)
            VECTOR_PUSH(scratch, &found, *match);
        VECTOR_FOR_EACH(const ir_id, callee, &node->callees)
            VECTOR_PUSH(scratch, waiting, *callee);
    }
    return found;
}
