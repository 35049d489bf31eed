#include "ir/analysis/calls.h"

struct ir_search_node {
    ir_inst_list matches;
    uint32_t last_query;
};

struct ir_call_graph ir_call_graph(const struct ir_module *module)
{
    struct ir_call_graph graph = {0};
    struct ir_call_node *node = NULL;

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(Function)) {
            node = JOB_NEW(module->job, struct ir_call_node);
            *node = (struct ir_call_node){inst, graph.nodes.count};
            VECTOR_PUSH(module->job, &graph.nodes, node);
            *ir_table_at(module->job, &graph.by_function, inst->result) = node;
        } else if (inst->op == IR_OP(FunctionCall) && node) {
            VECTOR_PUSH(module->job, &node->callees, inst->arguments[0]);
        }
    }
    return graph;
}

struct ir_search ir_search_make(struct ir_builder *b,
                                bool (*matches)(struct ir_builder *b, const struct ir_inst *inst,
                                                const void *context),
                                const void *context)
{
    struct ir_search search = {ir_call_graph(b->module)};
    struct ir_search_node *node = NULL;

    search.nodes = JOB_NEW_ARRAY(b->job, struct ir_search_node, search.graph.nodes.count);
    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(Function))
            node = &search.nodes[ir_call_node(&search.graph, inst->result)->index];
        /* A malformed module may have instructions outside its blocks. */
        if (node && ir_def(b->module, inst->parent)->op == IR_OP(Label) &&
            matches(b, inst, context))
            VECTOR_PUSH(b->job, &node->matches, inst);
    }
    return search;
}

ir_inst_list ir_search_from(struct job *job, struct ir_search *search, ir_id function)
{
    ir_inst_list found = {0};
    ir_id_list waiting = {0};

    search->query_count++;
    VECTOR_PUSH(job, &waiting, function);
    while (waiting.count) {
        const struct ir_call_node *caller =
            ir_call_node(&search->graph, waiting.items[--waiting.count]);
        struct ir_search_node *node = caller ? &search->nodes[caller->index] : NULL;

        if (!node || node->last_query == search->query_count)
            continue;
        node->last_query = search->query_count;
        VECTOR_FOR_EACH(const struct ir_inst *const, match, &node->matches)
            VECTOR_PUSH(job, &found, *match);
        VECTOR_FOR_EACH(const ir_id, callee, &caller->callees)
            VECTOR_PUSH(job, &waiting, *callee);
    }
    return found;
}
