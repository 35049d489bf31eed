/* Statements. WGSL #statements-summary. */
#include "wgsl/parse/parser.h"

/* NULL for an empty statement and for `break if`, which add nothing to the block. */
static struct wgsl_statement *parse_statement(struct wgsl_parser *parser, struct wgsl_loop *loop);

static struct wgsl_statement *new_statement(struct wgsl_parser *parser,
                                            enum wgsl_statement_kind kind)
{
    struct wgsl_statement *statement = job_allocate(parser->job, 1, sizeof *statement);

    *statement = (struct wgsl_statement){.kind = kind, .span = parser->token->span};
    return statement;
}

static struct wgsl_statement *take_keyword(struct wgsl_parser *parser,
                                           enum wgsl_statement_kind kind)
{
    struct wgsl_statement *statement = new_statement(parser, kind);

    wgsl_advance(parser);
    return statement;
}

/* --- Braces --- */

/* Takes any filters and the brace, and returns what close_brace() restores. */
static uint8_t open_brace(struct wgsl_parser *parser)
{
    uint8_t severities = parser->severities;

    if (parser->token->kind == WGSL_TOKEN_AT)
        wgsl_place_attributes(parser, wgsl_parse_attributes(parser), WGSL_PLACE_STATEMENT);
    if (++parser->brace_depth > WGSL_MAX_BRACE_DEPTH)
        wgsl_fail_limit(parser->reporter, parser->token->span, "the nesting of these braces",
                        WGSL_MAX_BRACE_DEPTH);
    wgsl_expect(parser, WGSL_TOKEN_OPEN_BRACE);
    return severities;
}

static void close_brace(struct wgsl_parser *parser, uint8_t severities)
{
    wgsl_expect(parser, WGSL_TOKEN_CLOSE_BRACE);
    parser->brace_depth--;
    parser->severities = severities;
}

struct request {
    struct wgsl_loop *continued;
    struct wgsl_statement *statement;
};

static void parse_request(struct wgsl_parser *parser, void *data)
{
    struct request *request = data;
    request->statement = parse_statement(parser, request->continued);
}

static struct wgsl_statement *recover_statement(struct wgsl_parser *parser,
                                                struct wgsl_loop *continued)
{
    struct request request = {continued};

    if (wgsl_starts_global(parser, *parser->token))
        wgsl_fail_expected_token(parser, WGSL_TOKEN_CLOSE_BRACE);
    if (wgsl_recover_part(parser, WGSL_PART_STATEMENT, parse_request, &request))
        return request.statement;

    /* The names in it no longer count as dependencies, so no part of it may stay in the tree. */
    if (continued)
        continued->break_if = NULL;
    return new_statement(parser, WGSL_STATEMENT_BROKEN);
}

/* `continued` is the loop whose continuing statement this is, or NULL. */
static struct wgsl_statement *parse_statements(struct wgsl_parser *parser,
                                               struct wgsl_loop *continued)
{
    struct wgsl_statement *block = new_statement(parser, WGSL_STATEMENT_BLOCK);
    struct wgsl_statement **end = &block->first;

    while (parser->token->kind != WGSL_TOKEN_CLOSE_BRACE && parser->token->kind != WGSL_TOKEN_END &&
           parser->token->kind != WGSL_WORD_continuing && !(continued && continued->break_if)) {
        *end = parser->reporter->recovers ? recover_statement(parser, continued)
                                          : parse_statement(parser, continued);
        if (*end)
            end = &(*end)->next;
    }
    return block;
}

static struct wgsl_statement *parse_block(struct wgsl_parser *parser, struct wgsl_loop *continued)
{
    uint8_t severities = open_brace(parser);
    struct wgsl_scope outer = wgsl_open_scope(parser);
    struct wgsl_statement *block = parse_statements(parser, continued);

    wgsl_close_scope(parser, outer);
    close_brace(parser, severities);
    return block;
}

struct wgsl_statement *wgsl_parse_function_body(struct wgsl_parser *parser)
{
    uint8_t severities = open_brace(parser);
    struct wgsl_statement *body = parse_statements(parser, NULL);

    body->span = parser->token->span; /* where a missing `return` is reported */
    close_brace(parser, severities);
    return body;
}

/* --- Statements that end in a semicolon --- */

static struct wgsl_statement *parse_declaration(struct wgsl_parser *parser)
{
    struct wgsl_statement *statement = new_statement(parser, WGSL_STATEMENT_DECLARATION);

    statement->declaration = wgsl_parse_value_declaration(parser);
    wgsl_declare(parser, statement->declaration);
    return statement;
}

static struct wgsl_statement *parse_assignment_or_call(struct wgsl_parser *parser)
{
    struct wgsl_statement *statement = new_statement(parser, WGSL_STATEMENT_PHONY);
    uint32_t first = parser->token->kind, start = statement->span.start;

    if (wgsl_accept(parser, WGSL_TOKEN_UNDERSCORE)) {
        wgsl_expect(parser, WGSL_TOKEN_ASSIGN);
        statement->expression = wgsl_parse_expression(parser);
        return statement;
    }
    if (first != WGSL_TOKEN_IDENTIFIER && first != WGSL_TOKEN_OPEN_PARENTHESIS &&
        first != WGSL_TOKEN_OPERATOR + WGSL_MULTIPLY && first != WGSL_TOKEN_OPERATOR + WGSL_AND)
        wgsl_fail_expected(parser, "a statement");

    struct wgsl_expression *left = wgsl_parse_unary(parser);
    uint32_t kind = parser->token->kind;
    if (wgsl_accept(parser, WGSL_TOKEN_ASSIGN)) {
        statement->kind = WGSL_STATEMENT_ASSIGN;
        statement->target = left;
        statement->expression = wgsl_parse_expression(parser);
    } else if (kind >= WGSL_TOKEN_UPDATE) {
        wgsl_advance(parser);
        statement->kind = WGSL_STATEMENT_UPDATE;
        statement->expression = wgsl_new_binary(parser, start, kind - WGSL_TOKEN_UPDATE, left,
                                                wgsl_parse_expression(parser));
    } else if (kind == WGSL_TOKEN_INCREMENT || kind == WGSL_TOKEN_DECREMENT) {
        statement->kind = WGSL_STATEMENT_INCREMENT;
        statement->expression = wgsl_parse_increment(parser, start, left);
    } else if (first == WGSL_TOKEN_IDENTIFIER && left->kind == WGSL_EXPRESSION_INVOKE) {
        statement->kind = WGSL_STATEMENT_CALL;
        statement->expression = left;
    } else {
        wgsl_fail_expected(parser, "an assignment");
    }
    return statement;
}

static struct wgsl_statement *parse_simple(struct wgsl_parser *parser)
{
    uint32_t kind = parser->token->kind;

    if (kind == WGSL_WORD_let || kind == WGSL_WORD_var || kind == WGSL_WORD_const)
        return parse_declaration(parser);
    return parse_assignment_or_call(parser);
}

/* NULL for `break if`, which becomes part of its loop. WGSL #break-statement and
 * #break-if-statement. */
static struct wgsl_statement *parse_break(struct wgsl_parser *parser, struct wgsl_loop *continued)
{
    struct wgsl_statement *statement = take_keyword(parser, WGSL_STATEMENT_BREAK);

    if (wgsl_accept(parser, WGSL_WORD_if)) {
        if (!continued)
            wgsl_fail(parser->reporter, statement->span,
                      "'break if' can only be the last statement of 'continuing'");
        continued->break_if = wgsl_parse_expression(parser);
        return NULL;
    }
    if (!parser->jumps.can_break)
        wgsl_fail(parser->reporter, statement->span,
                  parser->jumps.in_continuing ? "'break' cannot leave 'continuing'; use 'break if'"
                                              : "'break' must be in a loop or a switch");
    return statement;
}

/* WGSL #continue-statement. */
static struct wgsl_statement *parse_continue(struct wgsl_parser *parser)
{
    struct wgsl_statement *statement = take_keyword(parser, WGSL_STATEMENT_CONTINUE);
    uint32_t *first = parser->jumps.first_continue;

    if (!first)
        wgsl_fail(parser->reporter, statement->span,
                  parser->jumps.in_continuing ? "'continue' cannot leave 'continuing'"
                                              : "'continue' must be in a loop");
    *first = MIN(*first, statement->span.start);
    return statement;
}

static struct wgsl_statement *parse_return(struct wgsl_parser *parser)
{
    struct wgsl_statement *statement = take_keyword(parser, WGSL_STATEMENT_RETURN);

    if (parser->jumps.in_continuing)
        wgsl_fail(parser->reporter, statement->span, "'return' cannot leave 'continuing'");
    if (parser->token->kind != WGSL_TOKEN_SEMICOLON)
        statement->expression = wgsl_parse_expression(parser);
    return statement;
}

/* --- Statements with braces --- */

static struct wgsl_statement *parse_if(struct wgsl_parser *parser)
{
    struct wgsl_statement *first, **end = &first;

    do {
        struct wgsl_statement *link = *end = take_keyword(parser, WGSL_STATEMENT_IF);

        link->expression = wgsl_parse_expression(parser);
        link->branch = JOB_NEW(parser->job, struct wgsl_branch);
        link->branch->then = parse_block(parser, NULL);
        if (!wgsl_accept(parser, WGSL_WORD_else))
            return first;
        end = &link->branch->otherwise;
    } while (parser->token->kind == WGSL_WORD_if);
    *end = parse_block(parser, NULL);
    return first;
}

static void parse_default(struct wgsl_parser *parser, struct wgsl_case *clause, bool *has_default)
{
    if (*has_default)
        wgsl_fail(parser->reporter, parser->token->span, "this switch already has a 'default'");
    *has_default = clause->is_default = true;
    wgsl_advance(parser);
}

static bool selector_follows(struct wgsl_parser *parser)
{
    return wgsl_accept(parser, WGSL_TOKEN_COMMA) && parser->token->kind != WGSL_TOKEN_COLON &&
           parser->token->kind != WGSL_TOKEN_OPEN_BRACE && parser->token->kind != WGSL_TOKEN_AT;
}

static struct wgsl_case *parse_case(struct wgsl_parser *parser, bool *has_default)
{
    struct wgsl_case *clause = JOB_NEW(parser->job, struct wgsl_case);
    uint32_t first = parser->stack.count;

    if (parser->token->kind == WGSL_WORD_default) {
        parse_default(parser, clause, has_default);
    } else if (wgsl_accept(parser, WGSL_WORD_case)) {
        do {
            if (parser->token->kind == WGSL_WORD_default) {
                parse_default(parser, clause, has_default);
            } else {
                struct wgsl_expression *selector = wgsl_parse_expression(parser);
                VECTOR_PUSH(parser->job, &parser->stack, selector);
            }
        } while (selector_follows(parser));
    } else {
        wgsl_fail_expected(parser, "'case' or 'default'");
    }
    clause->selector_count = parser->stack.count - first;
    clause->selectors = wgsl_pop_list(parser, first);
    wgsl_accept(parser, WGSL_TOKEN_COLON);
    clause->body = parse_block(parser, NULL);
    return clause;
}

/* WGSL #switch-statement. */
static struct wgsl_statement *parse_switch(struct wgsl_parser *parser)
{
    struct wgsl_statement *statement = take_keyword(parser, WGSL_STATEMENT_SWITCH);
    struct wgsl_jumps outer = parser->jumps;
    uint32_t selector_count = 0;
    bool has_default = false;

    statement->expression = wgsl_parse_expression(parser);
    uint8_t severities = open_brace(parser);
    parser->jumps.can_break = true;
    for (struct wgsl_case **end = &statement->cases; parser->token->kind != WGSL_TOKEN_CLOSE_BRACE;
         end = &(*end)->next) {
        *end = parse_case(parser, &has_default);
        selector_count += (*end)->selector_count;
    }
    parser->jumps = outer;
    close_brace(parser, severities);

    if (!has_default)
        wgsl_fail(parser->reporter, statement->span, "a switch needs a 'default'");
    if (selector_count > WGSL_MAX_CASE_SELECTORS)
        wgsl_fail_limit(parser->reporter, statement->span, "the number of case selectors",
                        WGSL_MAX_CASE_SELECTORS);
    return statement;
}

static struct wgsl_statement *take_loop_keyword(struct wgsl_parser *parser)
{
    struct wgsl_statement *statement = take_keyword(parser, WGSL_STATEMENT_LOOP);

    statement->loop = JOB_NEW(parser->job, struct wgsl_loop);
    return statement;
}

/* It must not use a declaration that a `continue` skips. WGSL #continue-statement and
 * #continuing-statement. */
static void parse_continuing(struct wgsl_parser *parser, struct wgsl_loop *loop,
                             uint32_t first_continue)
{
    for (struct wgsl_statement *statement = loop->body->first; statement;
         statement = statement->next) {
        if (statement->kind == WGSL_STATEMENT_DECLARATION)
            statement->declaration->is_bypassed = statement->span.start > first_continue;
    }
    parser->jumps = (struct wgsl_jumps){.in_continuing = true};
    loop->continuing = parse_block(parser, loop);
}

static void parse_loop_body(struct wgsl_parser *parser, struct wgsl_loop *loop,
                            bool may_have_continuing)
{
    struct wgsl_jumps outer_jumps = parser->jumps;
    uint32_t first_continue = UINT32_MAX;
    uint8_t severities = open_brace(parser);
    struct wgsl_scope outer = wgsl_open_scope(parser);

    parser->jumps.can_break = true;
    parser->jumps.first_continue = &first_continue;
    loop->body = parse_statements(parser, NULL);
    if (may_have_continuing && wgsl_accept(parser, WGSL_WORD_continuing))
        parse_continuing(parser, loop, first_continue);
    parser->jumps = outer_jumps;
    wgsl_close_scope(parser, outer);
    close_brace(parser, severities);
}

static struct wgsl_statement *parse_loop(struct wgsl_parser *parser)
{
    bool is_while = parser->token->kind == WGSL_WORD_while;
    struct wgsl_statement *statement = take_loop_keyword(parser);

    if (is_while)
        statement->expression = wgsl_parse_expression(parser);
    parse_loop_body(parser, statement->loop, !is_while);
    return statement;
}

/* WGSL #for-statement. */
static struct wgsl_statement *parse_for(struct wgsl_parser *parser)
{
    struct wgsl_statement *statement = take_loop_keyword(parser), *whole = statement;
    struct wgsl_scope outer = wgsl_open_scope(parser);

    wgsl_expect(parser, WGSL_TOKEN_OPEN_PARENTHESIS);
    if (parser->token->kind != WGSL_TOKEN_SEMICOLON) {
        whole = new_statement(parser, WGSL_STATEMENT_BLOCK);
        whole->first = parse_simple(parser);
        whole->first->next = statement;
    }
    wgsl_expect(parser, WGSL_TOKEN_SEMICOLON);
    if (parser->token->kind != WGSL_TOKEN_SEMICOLON)
        statement->expression = wgsl_parse_expression(parser);
    wgsl_expect(parser, WGSL_TOKEN_SEMICOLON);
    if (parser->token->kind != WGSL_TOKEN_CLOSE_PARENTHESIS)
        statement->loop->continuing = parse_assignment_or_call(parser);
    wgsl_expect(parser, WGSL_TOKEN_CLOSE_PARENTHESIS);
    parse_loop_body(parser, statement->loop, false);
    wgsl_close_scope(parser, outer);
    return whole;
}

/* NULL if the next statement has no braces. */
static struct wgsl_statement *parse_braced(struct wgsl_parser *parser)
{
    switch (parser->token->kind) {
    case WGSL_TOKEN_OPEN_BRACE:
        return parse_block(parser, NULL);
    case WGSL_WORD_if:
        return parse_if(parser);
    case WGSL_WORD_switch:
        return parse_switch(parser);
    case WGSL_WORD_loop:
    case WGSL_WORD_while:
        return parse_loop(parser);
    case WGSL_WORD_for:
        return parse_for(parser);
    default:
        return NULL;
    }
}

static struct wgsl_statement *parse_attributed(struct wgsl_parser *parser)
{
    uint8_t severities = parser->severities;
    const struct wgsl_attribute *attributes = wgsl_parse_attributes(parser);
    struct wgsl_statement *statement = parse_braced(parser);

    wgsl_place_attributes(parser, attributes,
                          statement ? WGSL_PLACE_STATEMENT : WGSL_PLACE_NOWHERE);
    parser->severities = severities;
    return statement;
}

static struct wgsl_statement *parse_statement(struct wgsl_parser *parser, struct wgsl_loop *loop)
{
    struct wgsl_statement *statement = NULL;

    switch (parser->token->kind) {
    case WGSL_TOKEN_AT:
        return parse_attributed(parser);
    case WGSL_TOKEN_SEMICOLON:
        break;
    case WGSL_WORD_const_assert:
        statement = parse_declaration(parser);
        break;
    case WGSL_WORD_break:
        statement = parse_break(parser, loop);
        break;
    case WGSL_WORD_continue:
        statement = parse_continue(parser);
        break;
    case WGSL_WORD_return:
        statement = parse_return(parser);
        break;
    case WGSL_WORD_discard:
        statement = take_keyword(parser, WGSL_STATEMENT_DISCARD);
        break;
    default:
        statement = parse_braced(parser);
        if (statement)
            return statement;
        statement = parse_simple(parser);
    }
    wgsl_expect(parser, WGSL_TOKEN_SEMICOLON);
    return statement;
}
