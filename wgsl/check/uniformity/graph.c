#include "wgsl/check/uniformity/graph.h"

void wgsl_graph_reset(struct wgsl_graph *graph, uint32_t local_count)
{
    graph->nodes.count = graph->edges.count = graph->phis.count = 0;
    graph->locals.count = graph->changes.count = 0;
    wgsl_new_node(graph, NULL);
    VECTOR_PUSH(graph->job, &graph->edges, (struct wgsl_edge){0});
    VECTOR_PUSH(graph->job, &graph->phis, (struct wgsl_phi){0});
    while (graph->locals.count < local_count)
        VECTOR_PUSH(graph->job, &graph->locals, (struct wgsl_local){0});
}

wgsl_node wgsl_new_node(struct wgsl_graph *graph, const struct wgsl_span *cause)
{
    VECTOR_PUSH(graph->job, &graph->nodes, (struct wgsl_graph_node){.cause = cause});
    return graph->nodes.count - 1;
}

void wgsl_add_edge(struct wgsl_graph *graph, wgsl_node from, wgsl_node to)
{
    uint32_t *first = &graph->nodes.items[from].first_edge;

    if (to == WGSL_UNIFORM || to == graph->edges.items[*first].to)
        return;
    VECTOR_PUSH(graph->job, &graph->edges, (struct wgsl_edge){to, *first});
    *first = graph->edges.count - 1;
}

wgsl_node wgsl_both(struct wgsl_graph *graph, wgsl_node a, wgsl_node b)
{
    if (a == b || b == WGSL_UNIFORM || graph->nodes.items[a].cause)
        return a;
    if (a == WGSL_UNIFORM || graph->nodes.items[b].cause)
        return b;
    wgsl_node node = wgsl_new_node(graph, NULL);
    wgsl_add_edge(graph, node, a);
    wgsl_add_edge(graph, node, b);
    return node;
}

static void find(struct wgsl_graph *graph, wgsl_node node)
{
    if (graph->nodes.items[node].search == graph->search_count)
        return;
    graph->nodes.items[node].search = graph->search_count;
    VECTOR_PUSH(graph->job, &graph->found, node);
}

void wgsl_search(struct wgsl_graph *graph, wgsl_node start)
{
    graph->found.count = 0;
    find(graph, start);
    for (uint32_t i = 0; i < graph->found.count; i++) {
        for (uint32_t edge = graph->nodes.items[graph->found.items[i]].first_edge; edge;
             edge = graph->edges.items[edge].next)
            find(graph, graph->edges.items[edge].to);
    }
}

void wgsl_set_contents(struct wgsl_graph *graph, uint32_t local, wgsl_node contents)
{
    wgsl_node *current = &graph->locals.items[local].contents;

    if (*current == contents || !graph->locals.items[local].is_in_scope)
        return;
    VECTOR_PUSH(graph->job, &graph->changes, (struct wgsl_change){local, *current});
    *current = contents;
}

/* Whether the local is in scope, and the current scan of `changes` has not met it before. */
static bool is_first_change(struct wgsl_graph *graph, uint32_t local)
{
    struct wgsl_local *changed = &graph->locals.items[local];
    bool is_first = changed->pass != graph->pass_count;

    changed->pass = graph->pass_count;
    return is_first && changed->is_in_scope;
}

void wgsl_rewind(struct wgsl_graph *graph, uint32_t position)
{
    graph->pass_count++;
    for (uint32_t end = graph->changes.count; position < end; position++) {
        struct wgsl_change change = graph->changes.items[position];

        if (is_first_change(graph, change.local))
            wgsl_set_contents(graph, change.local, change.previous);
    }
}

struct wgsl_join wgsl_open_join(struct wgsl_graph *graph)
{
    uint32_t position = graph->changes.count;
    return (struct wgsl_join){++graph->join_count, position, position};
}

static wgsl_node phi_for(struct wgsl_graph *graph, struct wgsl_join *join,
                         struct wgsl_change change)
{
    union map_value *slot =
        map_at(graph->job, &graph->phi_nodes, (uint64_t)join->id << 32 | change.local);

    if (slot->number)
        return (wgsl_node)slot->number;
    wgsl_node node = wgsl_new_node(graph, NULL);
    slot->number = node;
    VECTOR_PUSH(graph->job, &graph->phis, (struct wgsl_phi){change.local, join->first_phi, node});
    join->first_phi = graph->phis.count - 1;

    /* The paths that came earlier had not changed the variable. */
    if (join->is_reached)
        wgsl_add_edge(graph, node, change.previous);
    return node;
}

void wgsl_reach_join(struct wgsl_graph *graph, struct wgsl_join *join)
{
    graph->pass_count++;
    for (; join->seen < graph->changes.count; join->seen++) {
        struct wgsl_change change = graph->changes.items[join->seen];

        if (is_first_change(graph, change.local))
            wgsl_add_edge(graph, phi_for(graph, join, change),
                          graph->locals.items[change.local].contents);
    }
    join->is_reached = true;
}

void wgsl_close_join(struct wgsl_graph *graph, const struct wgsl_join *join)
{
    /* Undo the changes made after the last path arrived, since they do not reach the join. */
    wgsl_rewind(graph, join->seen);
    for (uint32_t phi = join->first_phi; phi; phi = graph->phis.items[phi].next)
        wgsl_set_contents(graph, graph->phis.items[phi].local, graph->phis.items[phi].node);
}
