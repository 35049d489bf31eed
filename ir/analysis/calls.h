/* The call graph, and searches along it. Both are snapshots: later edits do not show in them. */
#ifndef IR_ANALYSIS_CALLS_H
#define IR_ANALYSIS_CALLS_H

#include "base/vector.h"
#include "ir/builder/builder.h"

typedef VECTOR(const struct ir_inst *) ir_inst_list;
typedef VECTOR(ir_id) ir_id_list;

struct ir_call_node {
    const struct ir_inst *function;
    uint32_t index;     /* in the graph's `nodes` */
    ir_id_list callees; /* one for each call, in order */
};

struct ir_call_graph {
    VECTOR(struct ir_call_node *) nodes; /* in the module's order */
    struct ir_table by_function;
};

struct ir_call_graph ir_call_graph(const struct ir_module *module);

/* NULL for an id that is no function. */
static inline const struct ir_call_node *ir_call_node(const struct ir_call_graph *graph,
                                                      ir_id function)
{
    return ir_table_get(&graph->by_function, function);
}

/* The instructions of some kind that a function reaches through its calls. The module is read once;
 * each query then costs only as much as the calls and the matches that it meets. */
struct ir_search {
    struct ir_call_graph graph;
    struct ir_search_node *nodes; /* indexed like the graph's */
    uint32_t query_count;
};

struct ir_search ir_search_make(struct ir_builder *b,
                                bool (*matches)(struct ir_builder *b, const struct ir_inst *inst,
                                                const void *context),
                                const void *context);

/* The matches in `function` and in all that it calls, each instruction once. */
ir_inst_list ir_search_from(struct job *job, struct ir_search *search, ir_id function);

#endif
