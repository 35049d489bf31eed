/* The call graph, and searches along it. Both are snapshots: later edits do not show in them.
 * They are the job's scratch memory, which lasts until a pass with `run` ends, on any module. */
#ifndef IR_ANALYSIS_CALLS_H
#define IR_ANALYSIS_CALLS_H

#include "base/vector.h"
#include "ir/builder/builder.h"

typedef VECTOR(const struct ir_inst *) ir_inst_list;
typedef VECTOR(ir_id) ir_id_list;

struct ir_call_node {
    uint32_t index;       /* the function's place among the module's functions */
    uint32_t last_query;  /* of an ir_search */
    ir_id_list callees;   /* one for each call, in order */
    ir_inst_list matches; /* of an ir_search */
};

struct ir_call_graph {
    struct map nodes; /* by function */
    uint32_t count;
};

struct ir_call_graph ir_call_graph(struct ir_module *module);

/* NULL for an id that is no function. */
static inline const struct ir_call_node *ir_call_node(const struct ir_call_graph *graph,
                                                      ir_id function)
{
    return map_get(&graph->nodes, function).pointer;
}

/* The instructions of some kind that a function reaches through its calls. The module is read once;
 * each query then costs only as much as the calls and the matches that it meets. */
struct ir_search {
    struct ir_call_graph graph;
    uint32_t query_count;
    ir_id_list waiting; /* empty between queries */
};

struct ir_search ir_search_make(struct ir_builder *b,
                                bool (*matches)(struct ir_builder *b, const struct ir_inst *inst,
                                                const void *context),
                                const void *context);

/* The matches in `function` and in all that it calls, each instruction once. */
ir_inst_list ir_search_from(struct job *job, struct ir_search *search, ir_id function);

#endif
