/* How control flow and the contents of variables pass through statements. WGSL
 * #uniformity-statements and #func-var-value-analysis. */
#include "wgsl/check/uniformity/analysis.h"

/* A node that is uniform if both the value and the current control flow are. */
static wgsl_node walk_used(struct wgsl_analysis *analysis, const struct wgsl_expression *value)
{
    wgsl_node node = value ? wgsl_walk_value(analysis, value) : WGSL_UNIFORM;
    return wgsl_both(&analysis->graph, analysis->control, node);
}

static void walk_declaration(struct wgsl_analysis *analysis, const struct wgsl_declaration *local)
{
    const struct wgsl_expression *initializer = local->initializer;
    uint32_t index = wgsl_local_index(analysis, local);

    if (local->kind == WGSL_DECLARATION_VAR) {
        wgsl_local(analysis, local)->is_in_scope = true;
        wgsl_set_contents(&analysis->graph, index, walk_used(analysis, initializer));
    } else if (local->kind == WGSL_DECLARATION_LET) {
        wgsl_local(analysis, local)->value = wgsl_walk_value(analysis, initializer);
        wgsl_local(analysis, local)->is_partial =
            local->type->kind == WGSL_TYPE_POINTER && wgsl_is_partial(analysis, initializer);
    }
}

static void walk_assignment(struct wgsl_analysis *analysis, const struct wgsl_statement *statement)
{
    bool is_update = statement->kind == WGSL_STATEMENT_UPDATE;
    const struct wgsl_expression *source = statement->expression;
    const struct wgsl_expression *target = is_update ? source->operands[0] : statement->target;
    wgsl_node address = wgsl_walk_address(analysis, target);
    wgsl_node old = is_update ? wgsl_walk_contents(analysis, target) : WGSL_UNIFORM;
    wgsl_node value = wgsl_walk_value(analysis, is_update ? source->operands[1] : source);

    wgsl_walk_store(analysis, target, address, wgsl_both(&analysis->graph, old, value));
}

static void walk_block(struct wgsl_analysis *analysis, const struct wgsl_statement *block)
{
    for (const struct wgsl_statement *statement = block->first; statement;
         statement = statement->next) {
        wgsl_walk_statement(analysis, statement);
        if (!(statement->behaviors & WGSL_BEHAVIOR_NEXT))
            break;
    }
}

static void end_scope(struct wgsl_analysis *analysis, const struct wgsl_statement *block)
{
    for (const struct wgsl_statement *statement = block->first; statement;
         statement = statement->next) {
        if (statement->kind == WGSL_STATEMENT_DECLARATION)
            wgsl_local(analysis, statement->declaration)->is_in_scope = false;
    }
}

static uint32_t seen_by(const struct wgsl_join *join)
{
    return join ? join->seen : 0;
}

/* Of the joins that stay open, only the targets of jumps can have been reached from within this
 * one. */
static void close_join(struct wgsl_analysis *analysis, const struct wgsl_join *join)
{
    uint32_t last_exit = MAX(seen_by(analysis->on_break), seen_by(analysis->on_continue));

    last_exit = MAX(last_exit, analysis->on_return.seen);
    wgsl_close_join(&analysis->graph, join);
    wgsl_merge_changes(&analysis->graph, MAX(join->start, last_exit));
}

/* Walks one arm of an `if` or a switch, and restores the state from before it. If the arm can
 * jump out, the code after the statement depends on the arm's control flow, which is then added
 * to `*after`. */
static void walk_arm(struct wgsl_analysis *analysis, const struct wgsl_statement *arm,
                     struct wgsl_join *join, wgsl_node *after)
{
    wgsl_node control = analysis->control;
    uint32_t position = analysis->graph.changes.count;

    wgsl_walk_statement(analysis, arm);
    if (arm->behaviors & WGSL_BEHAVIOR_NEXT)
        wgsl_reach_join(&analysis->graph, join);
    if (arm->behaviors != WGSL_BEHAVIOR_NEXT)
        *after = wgsl_both(&analysis->graph, *after, analysis->control);
    wgsl_rewind(&analysis->graph, position);
    analysis->control = control;
}

static void walk_if(struct wgsl_analysis *analysis, const struct wgsl_statement *link)
{
    struct wgsl_join join = wgsl_open_join(&analysis->graph);
    wgsl_node after = analysis->control;

    for (; link && link->kind == WGSL_STATEMENT_IF; link = link->branch->otherwise) {
        analysis->control = walk_used(analysis, link->expression);
        walk_arm(analysis, link->branch->then, &join, &after);
    }
    if (link)
        walk_arm(analysis, link, &join, &after);
    else
        wgsl_reach_join(&analysis->graph, &join);
    close_join(analysis, &join);
    analysis->control = after;
}

static void walk_switch(struct wgsl_analysis *analysis, const struct wgsl_statement *statement)
{
    struct wgsl_join join = wgsl_open_join(&analysis->graph);
    struct wgsl_join *outer = analysis->on_break;
    wgsl_node before = analysis->control, after = before;

    analysis->control = walk_used(analysis, statement->expression);
    analysis->on_break = &join;
    for (const struct wgsl_case *clause = statement->cases; clause; clause = clause->next)
        walk_arm(analysis, clause->body, &join, &after);
    analysis->on_break = outer;
    close_join(analysis, &join);
    analysis->control = statement->behaviors == WGSL_BEHAVIOR_NEXT ? before : after;
}

/* --- Loops --- */

/* A node for the start of an iteration, to which the end of the last one will add an edge. */
static wgsl_node loop_head(struct wgsl_graph *graph, wgsl_node before)
{
    wgsl_node head = wgsl_new_node(graph, NULL);

    wgsl_add_edge(graph, head, before);
    return head;
}

static void push_loop_heads(struct wgsl_analysis *analysis, const struct wgsl_loop *loop)
{
    struct wgsl_graph *graph = &analysis->graph;
    wgsl_node first_head = graph->nodes.count;

    for (uint32_t i = loop->first_write; i < loop->write_end; i++) {
        uint32_t local =
            analysis->checker->module->local_writes.items[i] - analysis->function->first_local;
        wgsl_node contents = graph->locals.items[local].contents;

        if (!graph->locals.items[local].is_in_scope || contents >= first_head)
            continue;
        wgsl_node head = loop_head(graph, contents);
        wgsl_set_contents(graph, local, head);
        VECTOR_PUSH(graph->job, &analysis->loop_heads, (struct wgsl_loop_head){local, head});
    }
}

/* A loop's condition, or its `break if`. */
static void walk_exit_test(struct wgsl_analysis *analysis, const struct wgsl_expression *test)
{
    if (!test)
        return;
    analysis->control = walk_used(analysis, test);
    wgsl_reach_join(&analysis->graph, analysis->on_break);
}

/* Returns whether another iteration can follow. */
static bool walk_iteration(struct wgsl_analysis *analysis, const struct wgsl_statement *statement)
{
    const struct wgsl_loop *loop = statement->loop;
    struct wgsl_join *outer = analysis->on_continue;

    walk_exit_test(analysis, statement->expression);
    struct wgsl_join continuing = wgsl_open_join(&analysis->graph);
    analysis->on_continue = &continuing;
    walk_block(analysis, loop->body);
    analysis->on_continue = outer;
    if (loop->body->behaviors & WGSL_BEHAVIOR_NEXT)
        wgsl_reach_join(&analysis->graph, &continuing);
    if (!continuing.is_reached)
        return false;

    close_join(analysis, &continuing);
    if (loop->break_if) {
        walk_block(analysis, loop->continuing);
        walk_exit_test(analysis, loop->break_if);
        end_scope(analysis, loop->continuing);
    } else if (loop->continuing) {
        wgsl_walk_statement(analysis, loop->continuing);
    }
    return true;
}

static void walk_loop(struct wgsl_analysis *analysis, const struct wgsl_statement *statement)
{
    struct wgsl_graph *graph = &analysis->graph;
    struct wgsl_join *outer = analysis->on_break;
    uint32_t first_head = analysis->loop_heads.count;
    wgsl_node before = analysis->control, control_head = loop_head(graph, before);

    push_loop_heads(analysis, statement->loop);
    struct wgsl_join exit = wgsl_open_join(graph);
    analysis->control = control_head;
    analysis->on_break = &exit;
    if (walk_iteration(analysis, statement)) {
        wgsl_add_edge(graph, control_head, analysis->control);
        for (uint32_t i = first_head; i < analysis->loop_heads.count; i++) {
            struct wgsl_loop_head head = analysis->loop_heads.items[i];
            wgsl_add_edge(graph, head.node, graph->locals.items[head.local].contents);
        }
    }
    end_scope(analysis, statement->loop->body);
    analysis->loop_heads.count = first_head;
    analysis->on_break = outer;
    close_join(analysis, &exit);
    if (!(statement->behaviors & WGSL_BEHAVIOR_RETURN))
        analysis->control = before;
}

void wgsl_walk_statement(struct wgsl_analysis *analysis, const struct wgsl_statement *statement)
{
    switch (statement->kind) {
    case WGSL_STATEMENT_BLOCK:
        walk_block(analysis, statement);
        end_scope(analysis, statement);
        break;
    case WGSL_STATEMENT_DECLARATION:
        walk_declaration(analysis, statement->declaration);
        break;
    case WGSL_STATEMENT_ASSIGN:
    case WGSL_STATEMENT_UPDATE:
        walk_assignment(analysis, statement);
        break;
    case WGSL_STATEMENT_PHONY:
    case WGSL_STATEMENT_CALL:
        wgsl_walk_value(analysis, statement->expression);
        break;
    case WGSL_STATEMENT_IF:
        walk_if(analysis, statement);
        break;
    case WGSL_STATEMENT_SWITCH:
        walk_switch(analysis, statement);
        break;
    case WGSL_STATEMENT_LOOP:
        walk_loop(analysis, statement);
        break;
    case WGSL_STATEMENT_BREAK:
        wgsl_reach_join(&analysis->graph, analysis->on_break);
        break;
    case WGSL_STATEMENT_CONTINUE:
        wgsl_reach_join(&analysis->graph, analysis->on_continue);
        break;
    case WGSL_STATEMENT_RETURN:
        wgsl_add_edge(&analysis->graph, analysis->result,
                      walk_used(analysis, statement->expression));
        wgsl_reach_join(&analysis->graph, &analysis->on_return);
        break;
    default: /* after `discard`, an invocation goes on as a helper */
        break;
    }
}
