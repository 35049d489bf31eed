#include "wgsl/check/uniformity/graph.h"

void wgsl_graph_reset(struct wgsl_graph *graph, uint32_t local_count)
{
    graph->nodes.count = graph->edges.count = graph->phis.count = 0;
    graph->locals.count = graph->changes.count = graph->free_phi = 0;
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

/* Whether `b` plainly adds nothing to `a`. The last two edges are all of most nodes. */
static bool covers(const struct wgsl_graph *graph, wgsl_node a, wgsl_node b)
{
    const struct wgsl_edge *last = &graph->edges.items[graph->nodes.items[a].first_edge];

    return a == b || b == WGSL_UNIFORM || b == last->to || b == graph->edges.items[last->next].to;
}

static wgsl_node new_pair(struct wgsl_graph *graph, wgsl_node a, wgsl_node b)
{
    wgsl_node node = wgsl_new_node(graph, NULL);

    wgsl_add_edge(graph, node, a);
    wgsl_add_edge(graph, node, b);
    return node;
}

wgsl_node wgsl_both(struct wgsl_graph *graph, wgsl_node a, wgsl_node b)
{
    if (a == b || b == WGSL_UNIFORM || graph->nodes.items[a].cause)
        return a;
    if (a == WGSL_UNIFORM || graph->nodes.items[b].cause)
        return b;
    return covers(graph, a, b) ? a : new_pair(graph, a, b);
}

void wgsl_find_dependences(struct wgsl_graph *graph, wgsl_node start)
{
    struct wgsl_graph_node *nodes = graph->nodes.items;
    const struct wgsl_edge *edges = graph->edges.items;
    uint32_t search = graph->search_count;

    graph->found.count = 0;
    if (nodes[start].search == search)
        return;
    nodes[start].search = search;
    VECTOR_PUSH(graph->job, &graph->found, start);
    for (uint32_t i = 0; i < graph->found.count; i++) {
        for (uint32_t edge = nodes[graph->found.items[i]].first_edge; edge;
             edge = edges[edge].next) {
            wgsl_node node = edges[edge].to;

            if (nodes[node].search != search) {
                nodes[node].search = search;
                VECTOR_PUSH(graph->job, &graph->found, node);
            }
        }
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

void wgsl_merge_changes(struct wgsl_graph *graph, uint32_t position)
{
    uint32_t end = graph->changes.count;

    graph->pass_count++;
    for (graph->changes.count = position; position < end; position++) {
        if (is_first_change(graph, graph->changes.items[position].local))
            graph->changes.items[graph->changes.count++] = graph->changes.items[position];
    }
}

struct wgsl_join wgsl_open_join(struct wgsl_graph *graph)
{
    uint32_t position = graph->changes.count;
    return (struct wgsl_join){++graph->join_count, position, position};
}

/* The link to the local's phi in this join. If it has none, the link holds 0. */
static uint32_t *phi_link(struct wgsl_graph *graph, const struct wgsl_join *join, uint32_t local)
{
    uint32_t *link = &graph->locals.items[local].first_phi;

    while (*link && graph->phis.items[*link].join != join->id)
        link = &graph->phis.items[*link].next_of_local;
    return link;
}

static struct wgsl_phi *phi_for(struct wgsl_graph *graph, struct wgsl_join *join,
                                struct wgsl_change change)
{
    struct wgsl_local *local = &graph->locals.items[change.local];
    uint32_t index = *phi_link(graph, join, change.local);

    if (index)
        return &graph->phis.items[index];
    if (!graph->free_phi) {
        graph->free_phi = graph->phis.count;
        VECTOR_PUSH(graph->job, &graph->phis, (struct wgsl_phi){0});
    }
    index = graph->free_phi;
    graph->free_phi = graph->phis.items[index].next_of_join;

    /* The paths that came earlier had not changed the variable. */
    graph->phis.items[index] =
        (struct wgsl_phi){join->id, change.local, join->first_phi, local->first_phi,
                          join->is_reached ? change.previous : WGSL_UNIFORM};
    join->first_phi = local->first_phi = index;
    return &graph->phis.items[index];
}

/* A phi gets a node only if no path's contents cover the others'. So one node serves all the levels
 * of `if a { if b { x = 1; } }`. A cause never stands for a phi: a message names the nearest
 * cause, and one behind a join is further off. */
static void add_path(struct wgsl_graph *graph, struct wgsl_phi *phi, wgsl_node contents)
{
    if (phi->owns_node) {
        wgsl_add_edge(graph, phi->node, contents);
    } else if (!graph->nodes.items[contents].cause && covers(graph, contents, phi->node)) {
        phi->node = contents;
    } else if (!covers(graph, phi->node, contents)) {
        phi->node = new_pair(graph, phi->node, contents);
        phi->owns_node = true;
    }
}

void wgsl_reach_join(struct wgsl_graph *graph, struct wgsl_join *join)
{
    graph->pass_count++;
    for (; join->seen < graph->changes.count; join->seen++) {
        struct wgsl_change change = graph->changes.items[join->seen];

        if (is_first_change(graph, change.local))
            add_path(graph, phi_for(graph, join, change),
                     graph->locals.items[change.local].contents);
    }
    join->is_reached = true;
}

void wgsl_close_join(struct wgsl_graph *graph, const struct wgsl_join *join)
{
    /* Undo the changes made after the last path arrived, since they do not reach the join. */
    wgsl_rewind(graph, join->seen);
    for (uint32_t index = join->first_phi, next; index; index = next) {
        struct wgsl_phi *phi = &graph->phis.items[index];

        wgsl_set_contents(graph, phi->local, phi->node);
        *phi_link(graph, join, phi->local) = phi->next_of_local;
        next = phi->next_of_join;
        phi->next_of_join = graph->free_phi;
        graph->free_phi = index;
    }
}
