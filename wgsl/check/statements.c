/* Statements and their behaviors. WGSL #behaviors-rules. */
#include "wgsl/check/checker.h"

enum {
    NEXT = WGSL_BEHAVIOR_NEXT,
    RETURN = WGSL_BEHAVIOR_RETURN,
    BREAK = WGSL_BEHAVIOR_BREAK,
    CONTINUE = WGSL_BEHAVIOR_CONTINUE,
};

static unsigned sequence(unsigned first, unsigned second)
{
    return first & NEXT ? (first & ~(unsigned)NEXT) | second : first;
}

static void check_bool(struct wgsl_checker *checker, void *condition)
{
    wgsl_check_as(checker, condition, wgsl_scalar_type(WGSL_BOOL), "a condition");
}

static void check_condition(struct wgsl_checker *checker, struct wgsl_expression *condition)
{
    wgsl_check_part(checker, check_bool, condition);
}

/* --- Assignments and calls --- */

static _Noreturn void fail_target(struct wgsl_checker *checker,
                                  const struct wgsl_expression *target)
{
    const struct wgsl_expression *base = target;
    const char *reason = "it is a value, and only a 'var' can change";

    while (base->kind >= WGSL_EXPRESSION_INDEX && base->kind <= WGSL_EXPRESSION_SWIZZLE)
        base = base->operands[0];
    if (target->space)
        reason = "it is read-only";
    else if (target->type->kind == WGSL_TYPE_POINTER)
        reason = "it is a pointer; write '*' before it";

    wgsl_report(checker->reporter, WGSL_ERROR, target->span, "cannot assign to this: %s", reason);
    if (base->kind == WGSL_EXPRESSION_IDENTIFIER)
        wgsl_stop_at(checker, base->declaration);
    wgsl_stop(checker->reporter);
}

static bool repeats_component(const struct wgsl_expression *swizzle)
{
    for (unsigned i = 1; i < swizzle->type->rows; i++) {
        if (memchr(swizzle->components, swizzle->components[i], i))
            return true;
    }
    return false;
}

/* WGSL #simple-assignment-section. */
static void check_target(struct wgsl_checker *checker, struct wgsl_expression *target)
{
    wgsl_check_expression(checker, target);
    if (!(target->access & WGSL_WRITE))
        fail_target(checker, target);
    if (wgsl_is_swizzle_view(target) && repeats_component(target))
        wgsl_fail(checker->reporter, target->span,
                  "cannot assign to this: it names a component twice");
    if (!wgsl_is_constructible(target->type))
        wgsl_fail(checker->reporter, target->span, "'%s' cannot be assigned%s",
                  wgsl_type_text(checker, target->type),
                  target->type->kind == WGSL_TYPE_ATOMIC ? "; write it with 'atomicStore'" : "");
    wgsl_record_access(checker, target, WGSL_WRITE);
}

/* No message can point at this literal, so one serves every statement. */
static struct wgsl_expression *shared_one(struct wgsl_checker *checker,
                                          const struct wgsl_type *type)
{
    struct wgsl_expression **literal = &checker->ones[type->scalar];

    if (!*literal) {
        struct wgsl_constant *one = wgsl_constant_new(checker->job, type);

        one->parts[0].integer = 1;
        *literal = JOB_NEW(checker->job, struct wgsl_expression);
        **literal = (struct wgsl_expression){WGSL_EXPRESSION_LITERAL, .type = type, .value = one};
    }
    return *literal;
}

/* WGSL #compound-assignment-sec and #increment-decrement. */
static void check_update(struct wgsl_checker *checker, struct wgsl_statement *statement)
{
    struct wgsl_expression *binary = statement->expression, *target = binary->operands[0];

    check_target(checker, target);
    wgsl_load(checker, target);
    if (statement->kind == WGSL_STATEMENT_INCREMENT) {
        wgsl_unify_integers(checker, &target, 1, "what '++' or '--' changes");
        binary->operands[binary->count++] = shared_one(checker, target->type);
        statement->kind = WGSL_STATEMENT_UPDATE;
    }
    wgsl_check_value(checker, binary->operands[1]);
    wgsl_apply_operator(checker, binary);
    if (binary->type != target->type) {
        wgsl_report_mismatch(checker, binary, target->type, "the assigned value");
        wgsl_stop(checker->reporter);
    }
}

/* WGSL #phony-assignment-section. With a constant, which may be abstract, it becomes an empty
 * block. */
static void check_phony(struct wgsl_checker *checker, struct wgsl_statement *statement)
{
    wgsl_check_value(checker, statement->expression);
    if (statement->expression->phase == WGSL_PHASE_CONST)
        statement->kind = WGSL_STATEMENT_BLOCK;
}

/* WGSL #function-call-statement. */
static void check_call(struct wgsl_checker *checker, struct wgsl_expression *call)
{
    const struct wgsl_expression *callee = call->callee;

    wgsl_check_call(checker, call);
    bool must_use = call->kind == WGSL_EXPRESSION_CALL      ? call->declaration->function->must_use
                    : call->kind == WGSL_EXPRESSION_BUILTIN ? !call->overload->may_ignore
                                                            : true;
    if (must_use && call->type)
        wgsl_fail(checker->reporter, call->span,
                  "the result of '%s' must be used; write '_ = ' before it to drop it",
                  callee->name->text);
}

/* WGSL #return-statement. */
static void check_return(struct wgsl_checker *checker, struct wgsl_statement *statement)
{
    const struct wgsl_declaration *function = checker->global;

    if (!statement->expression != !function->type_expression) {
        wgsl_report(checker->reporter, WGSL_ERROR, statement->span,
                    function->type_expression ? "'%s' must return a value"
                                              : "'%s' returns no value",
                    function->name->text);
        wgsl_stop_at(checker, function);
    }
    if (function->type)
        wgsl_check_as(checker, statement->expression, function->type, "the returned value");
    else if (statement->expression) /* the return type has had an error */
        wgsl_check_value(checker, statement->expression);
}

/* --- Control flow --- */

static void check_statement(struct wgsl_checker *checker, void *statement)
{
    wgsl_check_statement(checker, statement);
}

/* A statement that fails has the behaviors that cause no further error. */
static unsigned recover_statement(struct wgsl_checker *checker, struct wgsl_statement *statement)
{
    if (wgsl_recover(checker, check_statement, statement))
        return statement->behaviors;
    if (statement->kind == WGSL_STATEMENT_DECLARATION)
        statement->declaration->kind = WGSL_DECLARATION_BROKEN;
    return statement->kind == WGSL_STATEMENT_RETURN || statement->kind == WGSL_STATEMENT_LOOP
               ? RETURN
               : NEXT;
}

static unsigned check_block(struct wgsl_checker *checker, struct wgsl_statement *block)
{
    unsigned behaviors = NEXT;

    for (struct wgsl_statement *statement = block->first; statement; statement = statement->next)
        behaviors = sequence(behaviors, checker->reporter->recovers
                                            ? recover_statement(checker, statement)
                                            : wgsl_check_statement(checker, statement));
    return behaviors;
}

static unsigned check_if(struct wgsl_checker *checker, struct wgsl_statement *link)
{
    unsigned behaviors = 0;

    for (; link && link->kind == WGSL_STATEMENT_IF; link = link->branch->otherwise) {
        check_condition(checker, link->expression);
        behaviors |= wgsl_check_statement(checker, link->branch->then);
    }
    return behaviors | (link ? wgsl_check_statement(checker, link) : NEXT);
}

/* WGSL #switch-statement. */
static void check_selectors(struct wgsl_checker *checker, void *data)
{
    struct wgsl_statement *statement = data;
    VECTOR(struct wgsl_expression *) all = {0};

    wgsl_check_value(checker, statement->expression);
    VECTOR_PUSH(checker->job, &all, statement->expression);
    for (struct wgsl_case *clause = statement->cases; clause; clause = clause->next) {
        for (uint32_t i = 0; i < clause->selector_count; i++) {
            wgsl_check_value(checker, clause->selectors[i]);
            wgsl_require_phase(checker, clause->selectors[i], WGSL_PHASE_CONST, "a case selector");
            VECTOR_PUSH(checker->job, &all, clause->selectors[i]);
        }
    }
    wgsl_unify_integers(checker, all.items, all.count, "a switch's value and selectors");
    for (uint32_t i = 1; i < all.count; i++)
        wgsl_check_unique(checker, statement->span.start,
                          (uint32_t)all.items[i]->value->parts[0].integer, &all.items[i]->span,
                          "case selector");
}

/* The behaviors of a loop or switch, from those of what it holds. */
static unsigned catch_breaks(unsigned behaviors)
{
    return behaviors & BREAK ? (behaviors & ~(unsigned)BREAK) | NEXT : behaviors;
}

static unsigned check_switch(struct wgsl_checker *checker, struct wgsl_statement *statement)
{
    unsigned behaviors = 0;

    wgsl_check_part(checker, check_selectors, statement);
    for (struct wgsl_case *clause = statement->cases; clause; clause = clause->next)
        behaviors |= wgsl_check_statement(checker, clause->body);
    return catch_breaks(behaviors);
}

static unsigned check_loop(struct wgsl_checker *checker, struct wgsl_statement *statement)
{
    struct wgsl_loop *loop = statement->loop;

    loop->first_write = checker->module->local_writes.count;
    if (statement->expression)
        check_condition(checker, statement->expression);
    unsigned body = (statement->expression ? BREAK : 0) | wgsl_check_statement(checker, loop->body);
    /* Only a broken statement returns from `continuing`, and it may have been the `break if`. */
    if (loop->continuing)
        body |= wgsl_check_statement(checker, loop->continuing) & RETURN;
    if (loop->break_if)
        check_condition(checker, loop->break_if);
    loop->write_end = checker->module->local_writes.count;

    unsigned exits = (body & (RETURN | BREAK)) | (loop->break_if && body != RETURN ? BREAK : 0);
    if (!exits)
        wgsl_fail(checker->reporter, statement->span,
                  "this loop never ends: it has no 'break' or 'return' that it can reach");
    return catch_breaks(exits);
}

static unsigned behaviors_of(struct wgsl_checker *checker, struct wgsl_statement *statement)
{
    switch (statement->kind) {
    case WGSL_STATEMENT_BLOCK:
        return check_block(checker, statement);
    case WGSL_STATEMENT_DECLARATION:
        wgsl_check_declaration(checker, statement->declaration);
        return NEXT;
    case WGSL_STATEMENT_ASSIGN:
        check_target(checker, statement->target);
        wgsl_check_as(checker, statement->expression, statement->target->type,
                      "the assigned value");
        return NEXT;
    case WGSL_STATEMENT_UPDATE:
    case WGSL_STATEMENT_INCREMENT:
        check_update(checker, statement);
        return NEXT;
    case WGSL_STATEMENT_PHONY:
        check_phony(checker, statement);
        return NEXT;
    case WGSL_STATEMENT_CALL:
        check_call(checker, statement->expression);
        return NEXT;
    case WGSL_STATEMENT_IF:
        return check_if(checker, statement);
    case WGSL_STATEMENT_SWITCH:
        return check_switch(checker, statement);
    case WGSL_STATEMENT_LOOP:
        return check_loop(checker, statement);
    case WGSL_STATEMENT_BREAK:
        return BREAK;
    case WGSL_STATEMENT_CONTINUE:
        return CONTINUE;
    case WGSL_STATEMENT_RETURN:
        check_return(checker, statement);
        return RETURN;
    case WGSL_STATEMENT_BROKEN:
        return RETURN; /* it may have ended the function or a loop */
    default:
        checker->global->function->discards = true;
        wgsl_restrict_stages(checker, 1 << WGSL_FRAGMENT, statement->span, "discard");
        return NEXT;
    }
}

unsigned wgsl_check_statement(struct wgsl_checker *checker, struct wgsl_statement *statement)
{
    return statement->behaviors = (uint8_t)behaviors_of(checker, statement);
}
