/* What the uniformity of an expression depends on, and what its calls require. WGSL
 * #uniformity-expressions. */
#include "wgsl/check/uniformity/analysis.h"

static wgsl_node both(struct wgsl_analysis *analysis, wgsl_node a, wgsl_node b)
{
    return wgsl_both(&analysis->graph, a, b);
}

static wgsl_node non_uniform(struct wgsl_analysis *analysis, const struct wgsl_expression *cause)
{
    return wgsl_new_node(&analysis->graph, &cause->span);
}

/* --- Memory --- */

wgsl_node wgsl_walk_contents(struct wgsl_analysis *analysis, const struct wgsl_expression *view)
{
    if (wgsl_view_space(view) == WGSL_SPACE_FUNCTION)
        return wgsl_local(analysis, wgsl_root(view))->contents;
    return wgsl_view_access(view) & WGSL_WRITE ? non_uniform(analysis, view) : WGSL_UNIFORM;
}

/* Whether it is a partial reference, as in WGSL #func-var-value-analysis. */
bool wgsl_is_partial(const struct wgsl_analysis *analysis, const struct wgsl_expression *view)
{
    if (wgsl_is_swizzle_view(view) && view->type == view->operands[0]->type)
        view = view->operands[0];
    while (view->kind == WGSL_EXPRESSION_ADDRESS || view->kind == WGSL_EXPRESSION_INDIRECTION)
        view = view->operands[0];
    return view->kind != WGSL_EXPRESSION_IDENTIFIER ||
           (!view->declaration->global && wgsl_local(analysis, view->declaration)->is_partial);
}

void wgsl_walk_store(struct wgsl_analysis *analysis, const struct wgsl_expression *view,
                     wgsl_node address, wgsl_node value)
{
    if (wgsl_view_space(view) != WGSL_SPACE_FUNCTION)
        return;
    if (wgsl_is_partial(analysis, view))
        value = both(analysis, value, both(analysis, address, wgsl_walk_contents(analysis, view)));
    wgsl_set_contents(&analysis->graph, wgsl_local_index(analysis, wgsl_root(view)),
                      both(analysis, value, analysis->control));
}

/* --- Calls --- */

static void require_uniform(struct wgsl_analysis *analysis, wgsl_node node,
                            struct wgsl_requirement_source source,
                            const struct wgsl_expression *call)
{
    wgsl_node required = both(analysis, analysis->control, node);
    VECTOR_PUSH(analysis->graph.job, &analysis->requirements,
                (struct wgsl_requirement){required, source, call});
}

static bool has_non_uniform_result(const struct wgsl_analysis *analysis,
                                   const struct wgsl_expression *call)
{
    switch (call->overload->collective) {
    case WGSL_COLLECTIVE_NONE:
        /* Only a storage texture has an access mode, and only textureLoad reads one. */
        return call->overload->access && call->operands[0]->type->access == WGSL_READ_WRITE;
    case WGSL_COLLECTIVE_BARRIER:
        return false;
    case WGSL_COLLECTIVE_SUBGROUP:
        return analysis->scope != WGSL_SCOPE_SUBGROUP;
    default:
        return true;
    }
}

static wgsl_node walk_builtin(struct wgsl_analysis *analysis, const struct wgsl_expression *call)
{
    wgsl_node result = WGSL_UNIFORM, last = WGSL_UNIFORM;

    for (unsigned i = 0; i < call->count; i++) {
        last = wgsl_walk_value(analysis, call->operands[i]);
        result = both(analysis, result, last);
    }
    if (call->overload->collective && wgsl_uniformity_severity(call, analysis->scope) != WGSL_OFF) {
        require_uniform(analysis, WGSL_UNIFORM, (struct wgsl_requirement_source){call}, call);
        if (call->overload->uniform_argument)
            require_uniform(analysis, last,
                            (struct wgsl_requirement_source){call, .is_for_argument = true}, call);
    }
    return has_non_uniform_result(analysis, call) ? non_uniform(analysis, call) : result;
}

static wgsl_node output_of(struct wgsl_analysis *analysis, const struct wgsl_expression *call,
                           const struct wgsl_dependence *dependence, const wgsl_node *inputs)
{
    if (dependence->is_non_uniform)
        return non_uniform(analysis, call);

    wgsl_node output = wgsl_new_node(&analysis->graph, NULL);
    VECTOR_FOR_EACH(uint16_t, input, &dependence->inputs)
        wgsl_add_edge(&analysis->graph, output, inputs[*input]);
    return output;
}

/* Pushes the call's inputs onto `analysis->inputs`. */
static void push_inputs(struct wgsl_analysis *analysis, const struct wgsl_expression *call)
{
    uint32_t first = analysis->inputs.count;

    VECTOR_PUSH(analysis->graph.job, &analysis->inputs, analysis->control);
    for (unsigned i = 0; i < call->count; i++) {
        wgsl_node value = wgsl_walk_value(analysis, call->operands[i]);

        VECTOR_PUSH(analysis->graph.job, &analysis->inputs, value);
        VECTOR_PUSH(analysis->graph.job, &analysis->inputs, WGSL_UNIFORM);
    }
    /* The callee reads through its pointers only once every argument has been evaluated. */
    for (unsigned i = 0; i < call->count; i++) {
        if (call->operands[i]->type->space == WGSL_SPACE_FUNCTION)
            analysis->inputs.items[first + wgsl_contents_input(i)] =
                wgsl_walk_contents(analysis, call->operands[i]);
    }
}

/* WGSL #uniformity-function-calls. */
static wgsl_node walk_call(struct wgsl_analysis *analysis, const struct wgsl_expression *call)
{
    const struct wgsl_summary *summary = analysis->summaries[call->declaration->global->index];
    uint32_t first = analysis->inputs.count;

    push_inputs(analysis, call);
    const wgsl_node *inputs = analysis->inputs.items + first;
    for (uint32_t input = 0; input < analysis->inputs.count - first; input++) {
        if (summary->sources[input].builtin)
            require_uniform(analysis, inputs[input], summary->sources[input], call);
    }
    for (unsigned i = 0; i < call->count; i++) {
        if (call->operands[i]->type->space == WGSL_SPACE_FUNCTION)
            wgsl_walk_store(analysis, call->operands[i], inputs[wgsl_value_input(i)],
                            output_of(analysis, call, &summary->contents[i], inputs));
    }
    analysis->inputs.count = first;
    return output_of(analysis, call, &summary->result, inputs);
}

/* --- The rest --- */

static wgsl_node walk_chain(struct wgsl_analysis *analysis, const struct wgsl_expression *last)
{
    struct wgsl_expression *link = (struct wgsl_expression *)last;
    wgsl_node control = analysis->control;

    /* Unlike wgsl_chain_start(), this also descends into folded operands: the call in `false &&
     * f()` still has its requirements. */
    for (; link->operands[0]->kind == WGSL_EXPRESSION_BINARY; link = link->operands[0])
        VECTOR_PUSH(analysis->graph.job, &analysis->checker->links, link);
    wgsl_node result = wgsl_walk_value(analysis, link->operands[0]);

    for (; link; link = wgsl_chain_next(&analysis->checker->links, link, last)) {
        if (link->op == WGSL_SHORT_AND || link->op == WGSL_SHORT_OR)
            analysis->control = both(analysis, control, result);
        result = both(analysis, result, wgsl_walk_value(analysis, link->operands[1]));
        analysis->control = control;
    }
    return result;
}

wgsl_node wgsl_walk_address(struct wgsl_analysis *analysis,
                            const struct wgsl_expression *expression)
{
    if (expression->phase != WGSL_PHASE_RUNTIME)
        return WGSL_UNIFORM;

    switch (expression->kind) {
    case WGSL_EXPRESSION_IDENTIFIER:
        return expression->space ? WGSL_UNIFORM
                                 : wgsl_local(analysis, expression->declaration)->value;
    case WGSL_EXPRESSION_BINARY:
        return walk_chain(analysis, expression);
    case WGSL_EXPRESSION_CALL:
        return walk_call(analysis, expression);
    case WGSL_EXPRESSION_BUILTIN:
        return walk_builtin(analysis, expression);
    default:
        break;
    }

    bool keeps_reference = expression->space || expression->kind == WGSL_EXPRESSION_ADDRESS;
    wgsl_node result =
        keeps_reference ? wgsl_walk_address(analysis, expression->operands[0]) : WGSL_UNIFORM;
    for (unsigned i = keeps_reference; i < expression->count; i++)
        result = both(analysis, result, wgsl_walk_value(analysis, expression->operands[i]));
    return result;
}

wgsl_node wgsl_walk_value(struct wgsl_analysis *analysis, const struct wgsl_expression *expression)
{
    wgsl_node node = wgsl_walk_address(analysis, expression);
    return expression->space ? both(analysis, node, wgsl_walk_contents(analysis, expression))
                             : node;
}
