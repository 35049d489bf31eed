#include "wgsl/lower/lowering.h"

#include "ir/pack.h"

/* Drivers mishandle deep nesting long before SPIR-V's limit, so a longer chain of `else if` is
 * flattened. */
enum { NESTED_IFS = 32 };

/* --- discard --- */

/* The invocation goes on as a helper. WGSL #discard-statement. */
static void lower_discard(struct lowering *l)
{
    /* OpKill would end the invocation, and spoil its neighbours' derivatives. */
    if (l->discarded) {
        ir_store(&l->b, l->discarded, ir_bool(&l->b, true));
        return;
    }
    lower_require(l, IR_FEATURE_DEMOTE, "discard");
    ir_build(&l->b, IR_OP(DemoteToHelperInvocationEXT), 0, IR_NONE);
}

struct ir_if lower_begin_write(struct lowering *l)
{
    if (!l->discarded || l->stage != IR_STAGE_FRAGMENT)
        return (struct ir_if){0};
    return ir_if(&l->b, ir_not(&l->b, ir_load(&l->b, l->discarded)));
}

void lower_end_write(struct lowering *l, struct ir_if *guard)
{
    if (guard->branch)
        ir_end_if(&l->b, guard);
}

/* --- Declarations and assignments --- */

static void lower_declaration(struct lowering *l, const struct wgsl_declaration *declaration)
{
    const struct wgsl_expression *initializer = declaration->initializer;
    struct binding *binding = &l->bindings[declaration->id];

    if (declaration->kind == WGSL_DECLARATION_VAR) {
        ir_id type = lower_type(l, declaration->type);
        ir_id value = initializer ? lower_bind_in_place(l, declaration) : ir_null(&l->b, type);

        if (!value)
            return;
        binding->id = ir_variable(&l->b, type, 0);
        lower_name_local(l, declaration, binding->id);
        ir_store(&l->b, binding->id, value);
    } else if (declaration->kind != WGSL_DECLARATION_LET) {
        return;
    } else if (declaration->type->kind == WGSL_TYPE_POINTER ||
               lower_is_host_handle(l, declaration->type)) {
        struct place place = lower_place(l, initializer);
        binding->place = job_copy(l->job, &place, 1, sizeof place);
    } else {
        binding->id = lower_bind_in_place(l, declaration);
        if (binding->id)
            lower_name_local(l, declaration, binding->id);
    }
}

/* The vector with new values for the components that the swizzle names. */
static ir_id scattered(struct lowering *l, const struct wgsl_expression *swizzle, ir_id vector,
                       ir_id values)
{
    const struct wgsl_type *type = swizzle->operands[0]->type;
    uint32_t arguments[] = {vector, values, 0, 1, 2, 3};

    for (uint32_t i = 0; i < swizzle->type->rows; i++)
        arguments[2 + swizzle->components[i]] = type->rows + i;
    return ir_build(&l->b, IR_OP(VectorShuffle), lower_type(l, type),
                    ir_list(arguments, 2 + (size_t)type->rows));
}

/* The order of evaluation is that of WGSL #simple-assignment-section and
 * #compound-assignment-sec. */
static void lower_assignment(struct lowering *l, const struct wgsl_statement *statement)
{
    const struct wgsl_expression *expression = statement->expression;
    bool is_update = statement->kind == WGSL_STATEMENT_UPDATE;
    const struct wgsl_expression *target = is_update ? expression->operands[0] : statement->target;
    bool is_swizzled = wgsl_is_swizzle_view(target);
    struct place place = lower_place(l, is_swizzled ? target->operands[0] : target);
    ir_id value;

    if (is_update) {
        ir_id old = lower_load(l, &place);
        value = lower_binary(l, expression, is_swizzled ? lower_shuffle(l, target, old) : old);
    } else {
        value = lower_value(l, expression);
    }
    /* The other components are read only now, since the right side may have changed them. */
    if (is_swizzled)
        value = scattered(l, target, lower_load(l, &place), value);

    struct ir_if guard = {0};
    if (place.memory->space == WGSL_SPACE_STORAGE)
        guard = lower_begin_write(l);
    lower_store(l, &place, value);
    lower_end_write(l, &guard);
}

/* --- Control flow --- */

static void open_if(struct lowering *l, ir_id condition)
{
    struct ir_if construct = ir_if(&l->b, condition);
    VECTOR_PUSH(l->job, &l->open_ifs, construct);
}

static void close_ifs(struct lowering *l, uint32_t base)
{
    while (l->open_ifs.count > base)
        ir_end_if(&l->b, &l->open_ifs.items[--l->open_ifs.count]);
}

/* Called in the innermost `else` of a chain. Closes the chain's open ifs, and opens a single one
 * whose condition is that this `else` was reached. */
static void unnest(struct lowering *l, uint32_t base)
{
    struct ir_builder *b = &l->b;
    ir_id yes = ir_bool(b, true), no = ir_bool(b, false), is_reached = yes;

    while (l->open_ifs.count > base) {
        struct ir_if *construct = &l->open_ifs.items[--l->open_ifs.count];
        bool is_else = construct->has_else;

        ir_end_if(b, construct);
        is_reached = ir_if_phi(b, construct, is_else ? no : is_reached, is_else ? is_reached : no);
    }
    open_if(l, is_reached);
}

static void lower_if(struct lowering *l, const struct wgsl_statement *statement)
{
    uint32_t base = l->open_ifs.count;

    for (;;) {
        lower_line(l, statement->span);
        open_if(l, lower_value(l, statement->expression));
        lower_statement(l, statement->branch->then);
        statement = statement->branch->otherwise;
        if (!statement)
            break;
        ir_else(&l->b, &l->open_ifs.items[l->open_ifs.count - 1]);
        if (statement->kind != WGSL_STATEMENT_IF) {
            lower_statement(l, statement);
            break;
        }
        if (l->open_ifs.count >= NESTED_IFS)
            unnest(l, base);
    }
    close_ifs(l, base);
}

static void lower_switch(struct lowering *l, const struct wgsl_statement *statement)
{
    struct ir_construct construct;

    ir_switch(&l->b, &construct, lower_value(l, statement->expression));
    for (const struct wgsl_case *clause = statement->cases; clause; clause = clause->next) {
        uint32_t base = l->words.count;

        for (uint32_t i = 0; i < clause->selector_count; i++)
            lower_push_word(l, (uint32_t)clause->selectors[i]->value->parts[0].integer);
        ir_case(&l->b, &construct, lower_pop_words(l, base), clause->is_default);
        lower_statement(l, clause->body);
    }
    ir_end_switch(&l->b, &construct);
}

static void lower_loop(struct lowering *l, const struct wgsl_statement *statement,
                       const struct wgsl_statement *previous)
{
    const struct wgsl_loop *loop = statement->loop;
    struct ir_builder *b = &l->b;
    struct ir_construct construct;
    struct binding *counter = NULL;

    lower_line(l, statement->span);
    ir_loop(b, &construct);
    if (statement->expression) {
        ir_id condition = lower_value(l, statement->expression);
        ir_break_unless(b, condition);
        counter = lower_limit_counter(l, previous, statement, condition);
    }
    lower_statement(l, loop->body);
    if (counter)
        counter->limit = 0;

    ir_continuing(b, &construct);
    if (loop->continuing && b->reachable)
        lower_statement(l, loop->continuing);
    ir_end_loop(b, &construct, loop->break_if && b->reachable ? lower_value(l, loop->break_if) : 0);
}

/* Nothing looks at the code of a finished statement again, unless it is a declaration. But what the
 * whole function shares goes to its top, and so lands among the code of its first statement. */
static void pack_statement(struct lowering *l, const struct wgsl_statement *statement,
                           const struct ir_inst *above)
{
    if (statement->kind != WGSL_STATEMENT_DECLARATION && above->op != IR_OP(Variable) &&
        above != ir_first_block(l->function))
        ir_pack(l->ir, above, l->b.cursor);
}

static void lower_block(struct lowering *l, const struct wgsl_statement *block)
{
    for (const struct wgsl_statement *previous = NULL, *statement = block->first;
         statement && l->b.reachable; previous = statement, statement = statement->next) {
        const struct ir_inst *above = l->b.cursor->previous;

        if (statement->kind == WGSL_STATEMENT_LOOP)
            lower_loop(l, statement, previous);
        else
            lower_statement(l, statement);
        if (l->packs)
            pack_statement(l, statement, above);
    }
    lower_line(l, block->span);
}

void lower_statement(struct lowering *l, const struct wgsl_statement *statement)
{
    const struct wgsl_expression *expression = statement->expression;

    l->span = statement->span;
    lower_line(l, statement->span);
    switch (statement->kind) {
    case WGSL_STATEMENT_BLOCK:
        lower_block(l, statement);
        break;
    case WGSL_STATEMENT_DECLARATION:
        lower_declaration(l, statement->declaration);
        break;
    case WGSL_STATEMENT_ASSIGN:
    case WGSL_STATEMENT_UPDATE:
        lower_assignment(l, statement);
        break;
    case WGSL_STATEMENT_PHONY:
    case WGSL_STATEMENT_CALL:
        if (!expression->value)
            lower_place(l, expression);
        break;
    case WGSL_STATEMENT_IF:
        lower_if(l, statement);
        break;
    case WGSL_STATEMENT_SWITCH:
        lower_switch(l, statement);
        break;
    case WGSL_STATEMENT_LOOP:
        lower_loop(l, statement, NULL);
        break;
    case WGSL_STATEMENT_BREAK:
        ir_break(&l->b);
        break;
    case WGSL_STATEMENT_CONTINUE:
        ir_continue(&l->b);
        break;
    case WGSL_STATEMENT_RETURN:
        ir_return(&l->b, expression ? lower_result(l, expression) : 0);
        break;
    default:
        lower_discard(l);
    }
}
