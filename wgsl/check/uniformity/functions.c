/* From a function's graph to its diagnostics and its summary. WGSL #uniformity-function. */
#include "wgsl/check/uniformity/analysis.h"

enum wgsl_severity wgsl_uniformity_severity(const struct wgsl_expression *call,
                                            enum wgsl_uniformity_scope scope)
{
    enum wgsl_collective collective = call->overload->collective;

    if (scope == WGSL_SCOPE_SUBGROUP)
        return collective >= WGSL_COLLECTIVE_SUBGROUP
                   ? wgsl_call_severity(call, WGSL_RULE_SUBGROUP_UNIFORMITY)
                   : WGSL_OFF;
    if (collective == WGSL_COLLECTIVE_DERIVATIVE)
        return wgsl_call_severity(call, WGSL_RULE_DERIVATIVE_UNIFORMITY);
    return collective == WGSL_COLLECTIVE_BARRIER ? WGSL_ERROR : WGSL_OFF;
}

/* --- Inputs --- */

/* The built-in values that WGSL #uniformity-expressions counts as uniform. */
static bool is_uniform_io(const struct wgsl_analysis *analysis, const struct wgsl_io *io)
{
    switch (io->builtin) {
    case WGSL_WORD_workgroup_id:
    case WGSL_WORD_num_workgroups:
    case WGSL_WORD_num_subgroups:
        return true;
    case WGSL_WORD_subgroup_size:
        return analysis->function->stage == WGSL_COMPUTE;
    case WGSL_WORD_subgroup_id:
        return analysis->scope == WGSL_SCOPE_SUBGROUP;
    default:
        return false;
    }
}

static bool is_uniform_input(const struct wgsl_analysis *analysis,
                             const struct wgsl_declaration *parameter)
{
    const struct wgsl_type *type = parameter->type;

    if (type->kind != WGSL_TYPE_STRUCT)
        return is_uniform_io(analysis, &parameter->io);
    for (uint32_t i = 0; i < type->count; i++) {
        if (!is_uniform_io(analysis, &type->members[i].io))
            return false;
    }
    return true;
}

static void build_graph(struct wgsl_analysis *analysis, const struct wgsl_function *function)
{
    struct wgsl_graph *graph = &analysis->graph;

    wgsl_graph_reset(graph, function->local_count);
    analysis->function = function;
    analysis->requirements.count = 0;
    analysis->control = wgsl_new_node(graph, NULL);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const struct wgsl_declaration *parameter = function->parameters[i];
        bool is_non_uniform = function->is_entry_point && !is_uniform_input(analysis, parameter);

        graph->locals.items[i].value =
            wgsl_new_node(graph, is_non_uniform ? &parameter->span : NULL);
        graph->locals.items[i].contents = wgsl_new_node(graph, NULL);
        graph->locals.items[i].is_in_scope = true;
    }
    analysis->result = wgsl_new_node(graph, NULL);
    analysis->on_return = wgsl_open_join(graph);

    wgsl_walk_statement(analysis, function->body);
    if (function->body->behaviors & WGSL_BEHAVIOR_NEXT)
        wgsl_reach_join(graph, &analysis->on_return);
    wgsl_close_join(graph, &analysis->on_return);
}

/* The result's node is the first after the inputs'. */
static bool is_input(const struct wgsl_analysis *analysis, wgsl_node node)
{
    return node != WGSL_UNIFORM && node < analysis->result;
}

/* --- Requirements --- */

static void report(struct wgsl_analysis *analysis, const struct wgsl_requirement *requirement,
                   enum wgsl_severity severity, struct wgsl_span cause)
{
    struct wgsl_reporter *reporter = analysis->checker->reporter;
    const struct wgsl_expression *builtin = requirement->source.builtin;
    const char *name = reporter->text + builtin->span.start;
    int length = 0;

    while (text_lower(name[length]) >= 'a' && text_lower(name[length]) <= 'z')
        length++;
    if (requirement->source.is_for_argument)
        wgsl_report(reporter, severity, builtin->operands[builtin->count - 1]->span,
                    "this argument of '%.*s' must be uniform", length, name);
    else
        wgsl_report(reporter, severity, builtin->span,
                    "'%.*s' must be called in uniform control flow", length, name);
    if (requirement->call != builtin)
        wgsl_note(reporter, requirement->call->span, "it is reached through this call");
    wgsl_note(reporter, cause, "that depends on this, which may differ between invocations");
    if (builtin->overload->collective != WGSL_COLLECTIVE_BARRIER)
        wgsl_remark(reporter, "to allow it, add 'diagnostic(off, %s);' at the top of the module",
                    wgsl_word_text(analysis->scope == WGSL_SCOPE_SUBGROUP
                                       ? WGSL_WORD_subgroup_uniformity
                                       : WGSL_WORD_derivative_uniformity));
    if (severity == WGSL_ERROR && !reporter->recovers)
        wgsl_stop(reporter);
}

/* Reports a requirement whose node may be non-uniform. Where the node depends on an input of the
 * function, records in `sources` that callers must make that input uniform. */
static void check_requirement(struct wgsl_analysis *analysis,
                              const struct wgsl_requirement *requirement,
                              enum wgsl_severity severity, struct wgsl_requirement_source *sources)
{
    const struct wgsl_span *cause = NULL;

    wgsl_find_dependences(&analysis->graph, requirement->node);
    VECTOR_FOR_EACH(wgsl_node, node, &analysis->graph.found) {
        cause = cause ? cause : analysis->graph.nodes.items[*node].cause;
        if (is_input(analysis, *node))
            sources[*node - 1] = requirement->source;
    }
    if (cause)
        report(analysis, requirement, severity, *cause);
}

static struct wgsl_requirement_source *check_requirements(struct wgsl_analysis *analysis)
{
    struct wgsl_requirement_source *sources =
        JOB_NEW_ARRAY(analysis->graph.job, struct wgsl_requirement_source, analysis->result - 1);

    /* A node is visited once, so the most severe requirements go first. */
    analysis->graph.search_count++;
    for (enum wgsl_severity severity = WGSL_ERROR; severity > WGSL_OFF; severity--) {
        VECTOR_FOR_EACH(struct wgsl_requirement, requirement, &analysis->requirements) {
            if (wgsl_uniformity_severity(requirement->source.builtin, analysis->scope) == severity)
                check_requirement(analysis, requirement, severity, sources);
        }
    }
    return sources;
}

/* --- Summaries --- */

static struct wgsl_dependence dependence_of(struct wgsl_analysis *analysis, wgsl_node output)
{
    struct wgsl_dependence dependence = {0};

    analysis->graph.search_count++;
    wgsl_find_dependences(&analysis->graph, output);
    VECTOR_FOR_EACH(wgsl_node, node, &analysis->graph.found) {
        dependence.is_non_uniform |= analysis->graph.nodes.items[*node].cause != NULL;
        if (is_input(analysis, *node))
            VECTOR_PUSH(analysis->graph.job, &dependence.inputs, (uint16_t)(*node - 1));
    }
    return dependence;
}

static void summarize(struct wgsl_analysis *analysis, const struct wgsl_function *function,
                      struct wgsl_summary *summary)
{
    build_graph(analysis, function);
    summary->sources = check_requirements(analysis);
    if (function->is_entry_point)
        return;
    summary->result = dependence_of(analysis, analysis->result);
    summary->contents =
        JOB_NEW_ARRAY(analysis->graph.job, struct wgsl_dependence, function->parameter_count);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (function->parameters[i]->type->space == WGSL_SPACE_FUNCTION)
            summary->contents[i] =
                dependence_of(analysis, analysis->graph.locals.items[i].contents);
    }
}

/* Gives an empty summary to each function that requires uniformity, and to all that those call.
 * The other functions are not analysed. */
static struct wgsl_summary **choose_functions(struct wgsl_checker *checker,
                                              enum wgsl_uniformity_scope scope)
{
    const struct wgsl_declarations *ordered = &checker->module->ordered;
    struct wgsl_summary **summaries =
        JOB_NEW_ARRAY(checker->job, struct wgsl_summary *, checker->module->globals.count);

    for (uint32_t i = ordered->count; i > 0; i--) {
        const struct wgsl_global *global = ordered->items[i - 1]->global;

        if (!summaries[global->index] && checker->usages[global->index].scopes >> scope & 1)
            summaries[global->index] = JOB_NEW(checker->job, struct wgsl_summary);
        for (uint32_t k = 0; summaries[global->index] && k < global->mention_count; k++) {
            const struct wgsl_declaration *used = global->mentions[k].name->global;

            if (used && used->kind == WGSL_DECLARATION_FUNCTION && !summaries[used->global->index])
                summaries[used->global->index] = JOB_NEW(checker->job, struct wgsl_summary);
        }
    }
    return summaries;
}

void wgsl_check_uniformity(struct wgsl_checker *checker)
{
    struct wgsl_analysis analysis = {checker, .graph.job = checker->job};

    for (; analysis.scope < WGSL_SCOPE_COUNT; analysis.scope++) {
        analysis.summaries = choose_functions(checker, analysis.scope);
        VECTOR_FOR_EACH(struct wgsl_declaration *, global, &checker->module->ordered) {
            struct wgsl_summary *summary = analysis.summaries[(*global)->global->index];

            if (summary)
                summarize(&analysis, (*global)->function, summary);
        }
    }
}
