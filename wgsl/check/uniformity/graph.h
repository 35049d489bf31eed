/* One function's uniformity graph. A node stands for a value or a point of control flow, and is
 * uniform if every node that it has an edge to is. */
#ifndef WGSL_CHECK_UNIFORMITY_GRAPH_H
#define WGSL_CHECK_UNIFORMITY_GRAPH_H

#include "wgsl/tree.h"

typedef uint32_t wgsl_node;

enum { WGSL_UNIFORM = 0 }; /* the node that depends on nothing */

/* Edges and phis are linked by index, and index 0 is unused. */
struct wgsl_graph_node {
    uint32_t first_edge;
    uint32_t search;               /* the last search that visited it */
    const struct wgsl_span *cause; /* set if it is a source of non-uniformity */
};

struct wgsl_edge {
    wgsl_node to;
    uint32_t next;
};

/* A parameter or a local declaration, at the current point of the walk. */
struct wgsl_local {
    wgsl_node value;    /* of a let or a parameter; of a pointer, where it points */
    wgsl_node contents; /* of a var, or behind a parameter that points into function memory */
    bool is_partial;    /* a pointer to only a part of its variable */
    bool is_in_scope;   /* only then are its contents followed */
    uint32_t pass;      /* the last scan of `changes` that met it */
    uint32_t first_phi; /* of those that it has in open joins */
};

struct wgsl_change {
    uint32_t local;
    wgsl_node previous;
};

/* What a variable holds on the paths that have reached an open join. */
struct wgsl_phi {
    uint32_t join, local;
    uint32_t next_of_join, next_of_local;
    wgsl_node node;
    bool owns_node; /* the node was made for it, and so can take more edges */
};

/* A point where paths of control flow merge. It has phis only for the variables that changed
 * since it was opened. */
struct wgsl_join {
    uint32_t id;
    uint32_t start, seen; /* positions in the graph's changes */
    uint32_t first_phi;
    bool is_reached;
};

/* All zeros but for `job` is ready for wgsl_graph_reset(). */
struct wgsl_graph {
    struct job *job;
    VECTOR(struct wgsl_graph_node) nodes;
    VECTOR(struct wgsl_edge) edges;
    VECTOR(struct wgsl_local) locals;
    VECTOR(struct wgsl_change) changes; /* to `contents`, in the order of the walk */
    VECTOR(struct wgsl_phi) phis;
    VECTOR(wgsl_node) found;
    uint32_t free_phi; /* those of closed joins, linked by `next_of_join` */
    uint32_t join_count, pass_count, search_count;
};

void wgsl_graph_reset(struct wgsl_graph *graph, uint32_t local_count);

/* `cause` may be NULL. */
wgsl_node wgsl_new_node(struct wgsl_graph *graph, const struct wgsl_span *cause);
void wgsl_add_edge(struct wgsl_graph *graph, wgsl_node from, wgsl_node to);

/* A node that is uniform if both are. */
wgsl_node wgsl_both(struct wgsl_graph *graph, wgsl_node a, wgsl_node b);

/* Sets `found` to the node and all that it depends on. Nodes that were found since
 * `search_count` was last increased are left out. */
void wgsl_find_dependences(struct wgsl_graph *graph, wgsl_node start);

/* --- The contents of variables --- */

void wgsl_set_contents(struct wgsl_graph *graph, uint32_t local, wgsl_node contents);

/* Gives every variable the contents that it had at this position of `changes`. */
void wgsl_rewind(struct wgsl_graph *graph, uint32_t position);

/* Leaves one change for each variable from this position on, so that `changes` does not grow with
 * the depth of nesting. Nothing may hold a later position. */
void wgsl_merge_changes(struct wgsl_graph *graph, uint32_t position);

struct wgsl_join wgsl_open_join(struct wgsl_graph *graph);

/* The current path leads to the join. */
void wgsl_reach_join(struct wgsl_graph *graph, struct wgsl_join *join);

/* The walk goes on from the join. */
void wgsl_close_join(struct wgsl_graph *graph, const struct wgsl_join *join);

#endif
