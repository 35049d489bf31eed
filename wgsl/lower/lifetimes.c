/* Which structures, arrays and matrices have to be copied when they are loaded.
 *
 * One walk in program order keeps a clock, which each write advances. A value is overwritten if, at
 * one of its uses, its variable was written after the load. A use in a loop counts again at the
 * loop's end.
 *
 * A variable is known by its root identifier, since WGSL #alias-analysis forbids writing through a
 * second one. But any two storage buffers may be bound to the same memory, and other invocations
 * may have written workgroup or storage memory by the time of a barrier or an atomic operation. */
#include "wgsl/lower/lowering.h"

/* What a call writes is a set of 64 groups of variables. */
enum { STORAGE_GROUP = 0, FIRST_WORKGROUP_GROUP = 1, FIRST_PRIVATE_GROUP = 32, GROUP_COUNT = 64 };

#define SHARED_GROUPS ((UINT64_C(1) << FIRST_PRIVATE_GROUP) - 1)

/* Where a reference, a pointer or a value lies. */
struct origin {
    const struct wgsl_declaration *root; /* NULL if nothing can write it */
    struct load *load;                   /* the value that it is a part of, if any */
};

/* A value that an initializer, an argument or a call gives, or a parameter. */
struct load {
    struct origin origin;
    uint32_t time, loop_depth;
    bool is_overwritten;
    bool is_argument; /* it is a parameter or a part of one, and may lie in the caller's variable */
    /* It is used whole, or the same part in each turn of a loop. That is best left to registers. */
    bool is_reused;
};

struct walk {
    struct lowering *l;
    struct local {
        struct load *load; /* of a let, a parameter, or a var that is never written */
        uint32_t write_time;
    } * locals; /* by the declaration's id */
    /* By global index: the groups that a function writes, and those that it may have written by
     * the last use of a parameter that is a structure, array or matrix. */
    struct effects {
        uint64_t all, early;
    } * effects;
    uint32_t write_times[GROUP_COUNT];
    uint32_t time, loop_depth;
    const struct wgsl_declaration *function;
    VECTOR(struct load *) looped, arguments;
    struct wgsl_links returned;
};

/* --- Writes --- */

static enum wgsl_space space_of(const struct wgsl_declaration *root)
{
    return root->kind == WGSL_DECLARATION_VAR ? root->space : root->type->space;
}

static unsigned group_of(const struct wgsl_declaration *root)
{
    if (space_of(root) == WGSL_SPACE_STORAGE)
        return STORAGE_GROUP;
    if (space_of(root) == WGSL_SPACE_WORKGROUP)
        return FIRST_WORKGROUP_GROUP + root->id % (FIRST_PRIVATE_GROUP - FIRST_WORKGROUP_GROUP);
    return FIRST_PRIVATE_GROUP + root->id % (GROUP_COUNT - FIRST_PRIVATE_GROUP);
}

static struct effects *effects_of(const struct walk *w, const struct wgsl_declaration *function)
{
    return &w->effects[function->global->index];
}

static void write_groups(struct walk *w, uint64_t groups)
{
    effects_of(w, w->function)->all |= groups;
    w->time++;
    for (unsigned group = 0; groups; group++, groups >>= 1) {
        if (groups & 1)
            w->write_times[group] = w->time;
    }
}

static void write_through(struct walk *w, const struct wgsl_expression *view)
{
    const struct wgsl_declaration *root = wgsl_root(view);

    w->locals[root->id].write_time = ++w->time;
    if (space_of(root) == WGSL_SPACE_STORAGE)
        w->write_times[STORAGE_GROUP] = w->time;
    if (root->global)
        effects_of(w, w->function)->all |= UINT64_C(1) << group_of(root);
}

static uint32_t last_write(const struct walk *w, const struct wgsl_declaration *root)
{
    uint32_t own = w->locals[root->id].write_time;

    return space_of(root) == WGSL_SPACE_FUNCTION ? own : MAX(own, w->write_times[group_of(root)]);
}

/* --- Loads and their uses --- */

/* A parameter has no expression. */
static struct load *add_load(struct walk *w, const struct wgsl_expression *expression,
                             struct origin origin)
{
    struct load *load = JOB_NEW(w->l->job, struct load);

    *load = (struct load){origin, w->time, w->loop_depth};
    load->is_argument = !expression || (origin.load && origin.load->is_argument);
    if (expression)
        map_at(w->l->job, &w->l->loads, (uintptr_t)expression)->pointer = load;
    return load;
}

static void use(struct walk *w, struct load *load)
{
    if (!load || !(load->origin.root || load->is_argument))
        return;
    if (load->is_argument)
        effects_of(w, w->function)->early = effects_of(w, w->function)->all;
    else
        load->is_overwritten |= last_write(w, load->origin.root) > load->time;
    if (load->loop_depth < w->loop_depth)
        VECTOR_PUSH(w->l->job, &w->looped, load);
}

/* Whether the value that this one was taken from is a copy, which no write reaches. */
static bool lies_in_copy(const struct load *load)
{
    enum { SEARCH_DEPTH = 16 };

    for (unsigned depth = 0; depth < SEARCH_DEPTH && (load = load->origin.load); depth++) {
        if (load->is_overwritten)
            return true;
    }
    return false;
}

bool lower_needs_copy(const struct lowering *l, const struct wgsl_expression *expression)
{
    const struct load *load = map_get(&l->loads, (uintptr_t)expression).pointer;

    return load && ((load->is_overwritten && !lies_in_copy(load)) ||
                    (load->is_reused && !(expression->type->flags & WGSL_HAS_ARRAY)));
}

bool lower_is_overwritten(const struct lowering *l, const struct wgsl_expression *expression)
{
    const struct load *load = map_get(&l->loads, (uintptr_t)expression).pointer;

    return load && load->is_overwritten;
}

/* --- Expressions --- */

static struct origin locate(struct walk *w, const struct wgsl_expression *expression,
                            bool is_indexed);

/* Most expressions are constants, or name a scalar or a vector. */
static inline bool is_plain(const struct wgsl_expression *expression)
{
    return expression->value || (expression->kind == WGSL_EXPRESSION_IDENTIFIER &&
                                 expression->type->kind <= WGSL_TYPE_VECTOR);
}

static inline void visit(struct walk *w, const struct wgsl_expression *expression)
{
    if (!expression || is_plain(expression))
        return;
    struct load *load = locate(w, expression, false).load;

    use(w, load);
    if (load && expression->kind == WGSL_EXPRESSION_IDENTIFIER)
        load->is_reused = true;
}

static void visit_operands(struct walk *w, const struct wgsl_expression *expression, uint32_t first)
{
    for (uint32_t i = first; i < expression->count; i++)
        visit(w, expression->operands[i]);
}

static void visit_chain(struct walk *w, const struct wgsl_expression *last)
{
    const struct wgsl_expression *link = wgsl_chain_start(w->l->job, &w->l->links, last);

    visit(w, link->operands[0]);
    for (; link; link = wgsl_chain_next(&w->l->links, link, last))
        visit(w, link->operands[1]);
}

/* Visits an initializer or an argument, and gives the value that has to last from here on. */
static struct load *take(struct walk *w, const struct wgsl_expression *expression)
{
    struct origin origin = locate(w, expression, false);

    use(w, origin.load);
    if (lower_is_composite(expression->type))
        return add_load(w, expression, origin);
    return expression->type->kind == WGSL_TYPE_POINTER ? origin.load : NULL;
}

static struct origin origin_of(const struct walk *w, const struct wgsl_declaration *declaration)
{
    if (declaration->kind == WGSL_DECLARATION_LET && declaration->type->kind == WGSL_TYPE_POINTER)
        declaration = declaration->root;

    struct load *load = w->locals[declaration->id].load;
    if (load)
        return (struct origin){load->origin.root, load};
    unsigned access = declaration->kind == WGSL_DECLARATION_VAR      ? declaration->access
                      : declaration->type->kind == WGSL_TYPE_POINTER ? declaration->type->access
                                                                     : WGSL_READ;
    return (struct origin){access & WGSL_WRITE ? declaration : NULL};
}

static struct origin result_origin(const struct walk *w, const struct wgsl_expression *call,
                                   const struct result_path *path, uint32_t first_argument)
{
    if (path->base)
        return path->base->value ? (struct origin){0} : origin_of(w, path->base->declaration);
    if (call->operands[path->parameter]->type->kind == WGSL_TYPE_POINTER)
        return origin_of(w, wgsl_root(call->operands[path->parameter]));

    struct load *argument = w->arguments.items[first_argument + path->parameter];
    return (struct origin){argument->origin.root, argument};
}

/* An argument lasts until the callee's last use of any, so that the callee can take its parameters
 * as unchanging. One that is pointed to or returned lasts to the end of the call. */
static void run_callee(struct walk *w, const struct wgsl_expression *call,
                       const struct result_path *path, uint32_t base)
{
    struct wgsl_declaration *const *parameters = call->declaration->function->parameters;
    const struct effects *effects = effects_of(w, call->declaration);

    write_groups(w, effects->early);
    for (uint32_t i = 0; i < call->count; i++) {
        if (lower_is_written(w->l, parameters[i]))
            write_through(w, call->operands[i]);
    }
    for (uint32_t i = 0; i < call->count; i++)
        use(w, w->arguments.items[base + i]);
    write_groups(w, effects->all);
    for (uint32_t i = 0; i < call->count; i++) {
        if (parameters[i]->type->kind == WGSL_TYPE_POINTER ||
            (path && !path->base && path->parameter == i))
            use(w, w->arguments.items[base + i]);
    }
}

static struct origin visit_call(struct walk *w, const struct wgsl_expression *call)
{
    struct wgsl_declaration *const *parameters = call->declaration->function->parameters;
    const struct result_path *path = lower_result_path(w->l, call->declaration);
    uint32_t base = w->arguments.count;
    struct origin result = {0};

    for (uint32_t i = 0; i < call->count; i++) {
        struct load *argument = take(w, call->operands[i]);
        const struct load *parameter = w->locals[parameters[i]->id].load;

        if (parameter)
            argument->is_reused = parameter->is_reused;
        VECTOR_PUSH(w->l->job, &w->arguments, argument);
    }
    run_callee(w, call, path, base);
    if (path) {
        result = result_origin(w, call, path, base);
        result.load = add_load(w, call, result);
    }
    w->arguments.count = base;
    return result;
}

/* Visits an expression short of loading it. `is_indexed` says that the access path around it has an
 * index which is known only at run time. */
static struct origin locate(struct walk *w, const struct wgsl_expression *expression,
                            bool is_indexed)
{
    struct origin origin = {0};

    if (is_plain(expression))
        return origin;
    switch (expression->kind) {
    case WGSL_EXPRESSION_IDENTIFIER:
        origin = origin_of(w, expression->declaration);
        if (origin.load && !is_indexed && origin.load->loop_depth < w->loop_depth)
            origin.load->is_reused = true;
        break;
    case WGSL_EXPRESSION_INDEX:
        origin = locate(w, expression->operands[0], is_indexed || !expression->operands[1]->value);
        visit(w, expression->operands[1]);
        break;
    case WGSL_EXPRESSION_ADDRESS:
    case WGSL_EXPRESSION_INDIRECTION:
    case WGSL_EXPRESSION_MEMBER:
    case WGSL_EXPRESSION_SWIZZLE:
        return locate(w, expression->operands[0], is_indexed);
    case WGSL_EXPRESSION_BINARY:
        visit_chain(w, expression);
        break;
    case WGSL_EXPRESSION_CALL:
        return visit_call(w, expression);
    case WGSL_EXPRESSION_BUILTIN:
        if (expression->overload->lowering == WGSL_LOWER_BUFFER_VIEW)
            origin = locate(w, expression->operands[0], is_indexed);
        visit_operands(w, expression, expression->overload->lowering == WGSL_LOWER_BUFFER_VIEW);
        if (expression->overload->collective == WGSL_COLLECTIVE_ATOMIC ||
            expression->overload->collective == WGSL_COLLECTIVE_BARRIER)
            write_groups(w, SHARED_GROUPS);
        break;
    default:
        visit_operands(w, expression, 0);
    }
    return origin;
}

/* --- Statements --- */

static void visit_statement(struct walk *w, const struct wgsl_statement *statement);

static void visit_declaration(struct walk *w, const struct wgsl_declaration *declaration)
{
    if ((declaration->kind != WGSL_DECLARATION_LET && declaration->kind != WGSL_DECLARATION_VAR) ||
        !declaration->initializer)
        return;
    if (lower_is_composite(declaration->type) && !lower_is_written(w->l, declaration))
        w->locals[declaration->id].load = take(w, declaration->initializer);
    else
        visit(w, declaration->initializer);
}

static void visit_loop(struct walk *w, const struct wgsl_statement *statement)
{
    uint32_t base = w->looped.count;

    w->loop_depth++;
    visit(w, statement->expression);
    visit_statement(w, statement->loop->body);
    visit_statement(w, statement->loop->continuing);
    visit(w, statement->loop->break_if);
    w->loop_depth--;

    /* use() puts back, at or before its old position, what an outer loop has to see too. */
    uint32_t end = w->looped.count;
    w->looped.count = base;
    for (uint32_t i = base; i < end; i++)
        use(w, w->looped.items[i]);
}

static void visit_statement(struct walk *w, const struct wgsl_statement *statement)
{
    for (; statement && statement->kind == WGSL_STATEMENT_IF;
         statement = statement->branch->otherwise) {
        visit(w, statement->expression);
        visit_statement(w, statement->branch->then);
    }
    if (!statement)
        return;
    switch (statement->kind) {
    case WGSL_STATEMENT_BLOCK:
        for (const struct wgsl_statement *inner = statement->first; inner; inner = inner->next)
            visit_statement(w, inner);
        break;
    case WGSL_STATEMENT_DECLARATION:
        visit_declaration(w, statement->declaration);
        break;
    case WGSL_STATEMENT_ASSIGN:
        visit(w, statement->target);
        visit(w, statement->expression);
        write_through(w, statement->target);
        break;
    case WGSL_STATEMENT_UPDATE:
        visit(w, statement->expression);
        write_through(w, statement->expression->operands[0]);
        break;
    case WGSL_STATEMENT_SWITCH:
        visit(w, statement->expression);
        for (const struct wgsl_case *clause = statement->cases; clause; clause = clause->next)
            visit_statement(w, clause->body);
        break;
    case WGSL_STATEMENT_LOOP:
        visit_loop(w, statement);
        break;
    case WGSL_STATEMENT_RETURN:
        visit(w, statement->expression);
        if (statement->expression)
            VECTOR_PUSH(w->l->job, &w->returned, statement->expression);
        break;
    default:
        visit(w, statement->expression);
    }
}

static void visit_function(struct walk *w, const struct wgsl_declaration *declaration)
{
    const struct wgsl_function *function = declaration->function;

    w->function = declaration;
    w->returned.count = 0;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (lower_is_composite(function->parameters[i]->type))
            w->locals[function->parameters[i]->id].load = add_load(w, NULL, (struct origin){0});
    }
    visit_statement(w, function->body);
    lower_find_result_path(w->l, declaration, w->returned.items, w->returned.count);
}

void lower_analyze_lifetimes(struct lowering *l)
{
    const struct wgsl_module *module = l->module;
    struct walk w = {l, JOB_NEW_ARRAY(l->job, struct local, module->declaration_count),
                     JOB_NEW_ARRAY(l->job, struct effects, module->globals.count)};

    for (uint32_t i = 0; i < module->ordered.count; i++) {
        if (module->ordered.items[i]->kind == WGSL_DECLARATION_FUNCTION)
            visit_function(&w, module->ordered.items[i]);
    }
}
