/* The analysis of WGSL #uniformity, for one scope. Each function is walked once, after those
 * that it calls, and leaves a summary for its callers.
 *
 * The specification makes every expression depend on the control flow around it. Here that edge
 * is added once, where a value is stored, tested, passed or returned. */
#ifndef WGSL_CHECK_UNIFORMITY_ANALYSIS_H
#define WGSL_CHECK_UNIFORMITY_ANALYSIS_H

#include "wgsl/check/checker.h"
#include "wgsl/check/uniformity/graph.h"

/* What a call gives a function: its control flow, and each parameter's value and contents. In the
 * function's graph, input i is node i + 1. */
static inline uint32_t wgsl_value_input(uint32_t parameter)
{
    return 1 + 2 * parameter;
}

static inline uint32_t wgsl_contents_input(uint32_t parameter)
{
    return 2 + 2 * parameter;
}

/* The builtin call that requires something to be uniform. */
struct wgsl_requirement_source {
    const struct wgsl_expression *builtin; /* NULL if nothing requires it */
    bool is_for_argument;                  /* and not for its control flow */
};

/* The inputs on which the uniformity of a function's output depends. */
struct wgsl_dependence {
    bool is_non_uniform; /* whatever the inputs are */
    VECTOR(uint16_t) inputs;
};

/* The tags of WGSL #uniformity-function. */
struct wgsl_summary {
    struct wgsl_requirement_source *sources; /* by input */
    struct wgsl_dependence result;
    struct wgsl_dependence *contents; /* by parameter, if it points into function memory */
};

/* A node of the current function that must be uniform. The specification gives it an edge from
 * RequiredToBeUniform. */
struct wgsl_requirement {
    wgsl_node node;
    struct wgsl_requirement_source source;
    const struct wgsl_expression *call; /* in this function: the builtin, or one that leads to it */
};

/* The contents of a variable at the start of an iteration. */
struct wgsl_loop_head {
    uint32_t local;
    wgsl_node node;
};

struct wgsl_analysis {
    struct wgsl_checker *checker;
    enum wgsl_uniformity_scope scope;
    struct wgsl_summary **summaries; /* by global index */

    struct wgsl_graph graph;
    const struct wgsl_function *function;
    wgsl_node control, result;
    struct wgsl_join *on_break, *on_continue, on_return;
    VECTOR(struct wgsl_requirement) requirements;
    VECTOR(wgsl_node) inputs;                 /* of the calls that are being walked */
    VECTOR(struct wgsl_loop_head) loop_heads; /* of the loops that are being walked */
};

static inline uint32_t wgsl_local_index(const struct wgsl_analysis *analysis,
                                        const struct wgsl_declaration *local)
{
    return local->id - analysis->function->first_local;
}

static inline struct wgsl_local *wgsl_local(const struct wgsl_analysis *analysis,
                                            const struct wgsl_declaration *local)
{
    return &analysis->graph.locals.items[wgsl_local_index(analysis, local)];
}

/* --- expressions.c --- */

/* For a pointer or a reference, this is where it points. */
wgsl_node wgsl_walk_address(struct wgsl_analysis *analysis,
                            const struct wgsl_expression *expression);

/* The same, but a reference is loaded. */
wgsl_node wgsl_walk_value(struct wgsl_analysis *analysis, const struct wgsl_expression *expression);

/* What the variable behind a pointer or reference holds now. */
wgsl_node wgsl_walk_contents(struct wgsl_analysis *analysis, const struct wgsl_expression *view);

bool wgsl_is_partial(const struct wgsl_analysis *analysis, const struct wgsl_expression *view);

/* A write through a pointer or reference, which has been walked and gave `address`. */
void wgsl_walk_store(struct wgsl_analysis *analysis, const struct wgsl_expression *view,
                     wgsl_node address, wgsl_node value);

/* --- statements.c --- */

void wgsl_walk_statement(struct wgsl_analysis *analysis, const struct wgsl_statement *statement);

#endif
