/* Going on after a syntax error. The part that has it is read again from its start as plain tokens,
 * to find where it ends and what it may have declared. In doubt, more is skipped: a missed error
 * shows in the next run, while a false one misleads. */
#include "wgsl/parse/parser.h"

struct skip {
    struct wgsl_parser *parser;
    bool is_global;
    uint32_t fault; /* where the parser stood when it failed */
    struct wgsl_token first, last, next;
    uint32_t braces, brackets; /* those that are open; parentheses count as brackets */
    bool has_head;             /* the attributes and whatever else leads a declaration are past */
};

/* From 1, in bytes; 0 if the token is not the first of its line. */
static uint32_t column_of(const struct wgsl_parser *parser, uint32_t previous_end, uint32_t start)
{
    for (uint32_t at = start; at > previous_end; at--) {
        if (parser->lexer.text[at - 1] == '\n' || parser->lexer.text[at - 1] == '\r')
            return start - at + 1;
    }
    return previous_end ? 0 : start + 1;
}

static uint32_t next_column(const struct skip *skip)
{
    return column_of(skip->parser, skip->last.span.end, skip->next.span.start);
}

static bool is_keyword(uint32_t kind)
{
    return kind <= WGSL_LAST_KEYWORD;
}

static bool declares(uint32_t kind)
{
    return kind == WGSL_WORD_fn || kind == WGSL_WORD_struct || kind == WGSL_WORD_alias ||
           kind == WGSL_WORD_override || kind == WGSL_WORD_const || kind == WGSL_WORD_var ||
           kind == WGSL_WORD_let;
}

bool wgsl_starts_global(struct wgsl_parser *parser, struct wgsl_token token)
{
    if (token.kind != WGSL_TOKEN_AT && token.kind != WGSL_WORD_fn && token.kind != WGSL_WORD_struct)
        return false;
    struct wgsl_token next = wgsl_token_at(&parser->lexer, token.span.end);
    if (next.kind != WGSL_TOKEN_IDENTIFIER)
        return false;
    uint32_t word = next.name->id;
    return token.kind != WGSL_TOKEN_AT || word == WGSL_WORD_vertex || word == WGSL_WORD_fragment ||
           word == WGSL_WORD_compute || word == WGSL_WORD_workgroup_size ||
           word == WGSL_WORD_must_use || word == WGSL_WORD_group || word == WGSL_WORD_binding ||
           word == WGSL_WORD_id;
}

/* --- Tokens --- */

/* Whether the next token is a name that follows a keyword, or follows a type as in C. */
static bool is_declared(const struct skip *skip)
{
    const struct wgsl_name *name = skip->next.name;
    uint32_t before = skip->last.kind;

    if (declares(before) && !skip->braces && !skip->brackets && name->id > WGSL_LAST_TEXTURE)
        return true;
    if (name->id <= WGSL_LAST_FORMAT || (skip->is_global && name->global))
        return false;
    return before == WGSL_TOKEN_IDENTIFIER || before == WGSL_TOKEN_INVALID ||
           before == WGSL_WORD_const || before == WGSL_TOKEN_OPERATOR + WGSL_GREATER ||
           before == WGSL_TOKEN_CLOSE_BRACKET || before == WGSL_TOKEN_CLOSE_BRACE ||
           (before == WGSL_TOKEN_COMMA && !skip->braces && !skip->brackets);
}

static void advance(struct skip *skip)
{
    skip->last = skip->next;
    skip->next = wgsl_token_at(&skip->parser->lexer, skip->last.span.end);

    uint32_t kind = skip->last.kind;
    if (kind == WGSL_TOKEN_OPEN_PARENTHESIS || kind == WGSL_TOKEN_OPEN_BRACKET)
        skip->brackets++;
    else if (kind == WGSL_TOKEN_CLOSE_PARENTHESIS || kind == WGSL_TOKEN_CLOSE_BRACKET)
        skip->brackets -= skip->brackets > 0;
    else if (kind == WGSL_TOKEN_OPEN_BRACE)
        skip->braces++;
    else if (kind == WGSL_TOKEN_CLOSE_BRACE)
        skip->braces -= skip->braces > 0, skip->brackets = 0;
    skip->has_head |= declares(kind) || kind == WGSL_TOKEN_OPEN_BRACE ||
                      kind == WGSL_TOKEN_CLOSE_BRACE || kind == WGSL_TOKEN_SEMICOLON ||
                      kind == WGSL_WORD_enable || kind == WGSL_WORD_requires;
}

static void skip_token(struct skip *skip)
{
    if (skip->next.kind == WGSL_TOKEN_IDENTIFIER && is_declared(skip))
        wgsl_declare_broken(skip->parser, skip->next, skip->is_global);
    if (skip->next.kind == WGSL_WORD_enable)
        skip->parser->module->extensions = UINT32_MAX;
    advance(skip);
}

static bool is_past_fault(const struct skip *skip)
{
    return skip->next.span.start >= skip->fault;
}

/* Whether the last token is a `;` or `}` that ends the part. One that the same line goes on from,
 * as in `array<f32; 3>`, does not. */
static bool has_ended(const struct skip *skip)
{
    uint32_t last = skip->last.kind, next = skip->next.kind;
    bool goes_on = !next_column(skip) && !is_keyword(next) && next != WGSL_TOKEN_AT;

    if (skip->braces || !is_past_fault(skip) || next == WGSL_WORD_else)
        return false;
    if (last == WGSL_TOKEN_CLOSE_BRACE)
        return !goes_on && (next != WGSL_WORD_while || skip->first.kind != WGSL_TOKEN_INVALID);
    if (last != WGSL_TOKEN_SEMICOLON || (skip->first.kind == WGSL_WORD_for && skip->brackets))
        return false;
    return !goes_on || (!skip->brackets && skip->last.span.start != skip->fault);
}

/* --- Parts --- */

/* A preprocessor's line may declare any name on it. It goes on after a backslash, and in the braces
 * of an #import. */
static void skip_line(struct skip *skip)
{
    do {
        const struct wgsl_name *name = skip->next.name;

        if (skip->next.kind == WGSL_TOKEN_IDENTIFIER && name->id > WGSL_LAST_FORMAT &&
            !name->global)
            wgsl_declare_broken(skip->parser, skip->next, skip->is_global);
        advance(skip);
    } while (skip->next.kind != WGSL_TOKEN_END &&
             (!next_column(skip) || skip->braces ||
              skip->parser->lexer.text[skip->last.span.start] == '\\'));
}

/* False unless it has the form `@name` or `@name(...)`, and what follows could have attributes. */
static bool skip_attribute(struct skip *skip)
{
    advance(skip);
    if (skip->next.kind != WGSL_TOKEN_IDENTIFIER && skip->next.kind != WGSL_WORD_diagnostic)
        return false;
    advance(skip);
    while (skip->brackets || (skip->next.kind == WGSL_TOKEN_OPEN_PARENTHESIS &&
                              skip->last.kind != WGSL_TOKEN_CLOSE_PARENTHESIS)) {
        advance(skip);
        if (skip->has_head || skip->last.kind == WGSL_TOKEN_AT ||
            skip->last.kind == WGSL_TOKEN_COLON || skip->last.kind == WGSL_TOKEN_END)
            return false;
    }
    if (skip->next.kind != WGSL_TOKEN_IDENTIFIER)
        return is_past_fault(skip) &&
               (skip->next.kind == WGSL_TOKEN_AT || is_keyword(skip->next.kind));
    uint32_t after = wgsl_token_at(&skip->parser->lexer, skip->next.span.end).kind;
    return is_past_fault(skip) && after != WGSL_TOKEN_OPEN_PARENTHESIS &&
           after != WGSL_TOKEN_IDENTIFIER;
}

/* False if the function has no end before the next global. */
static bool skip_statement(struct skip *skip)
{
    uint32_t first = skip->first.kind;
    bool has_body = first == WGSL_WORD_if || first == WGSL_WORD_for || first == WGSL_WORD_while ||
                    first == WGSL_WORD_else || first == WGSL_TOKEN_INVALID;

    for (;;) {
        skip_token(skip);
        if (skip->next.kind == WGSL_TOKEN_END || wgsl_starts_global(skip->parser, skip->next))
            return false;
        if (has_ended(skip) || (skip->next.kind == WGSL_TOKEN_CLOSE_BRACE && !skip->braces))
            return true;
        /* A keyword that starts a line is taken to follow a missing semicolon. */
        if (!has_body && !skip->braces && is_past_fault(skip) && next_column(skip) &&
            is_keyword(skip->next.kind) && skip->next.kind != WGSL_WORD_else &&
            skip->next.kind != WGSL_WORD_true && skip->next.kind != WGSL_WORD_false)
            return true;
    }
}

/* What is indented further than the first declaration is taken for the rest of a function that a
 * brace has closed too early. */
static bool is_stray(const struct skip *skip)
{
    return skip->next.kind == WGSL_TOKEN_CLOSE_BRACE || next_column(skip) > skip->parser->margin;
}

static bool is_at_global(const struct skip *skip)
{
    if (skip->next.kind == WGSL_TOKEN_END)
        return true;
    if (!skip->has_head || !is_past_fault(skip))
        return false;
    if (wgsl_starts_global(skip->parser, skip->next))
        return true;
    return !is_stray(skip) &&
           (has_ended(skip) || (!skip->braces && next_column(skip) && declares(skip->next.kind)));
}

static void skip_global(struct skip *skip)
{
    do
        skip_token(skip);
    while (!is_at_global(skip));
}

static struct skip start_skip(struct wgsl_parser *parser, struct wgsl_token first, bool is_global)
{
    return (struct skip){
        parser,
        is_global,
        parser->token->span.start,
        .first = first,
        .last.kind = WGSL_TOKEN_END,
        .next = first,
    };
}

static void resume(const struct skip *skip)
{
    struct wgsl_parser *parser = skip->parser;

    parser->lexer.next = parser->lexer.text + skip->next.span.start;
    parser->last_token = parser->token;
    wgsl_advance(parser);
    parser->previous_end = skip->last.span.end;
}

/* After a function with an error, whose braces may not be what was meant. */
static void skip_strays(struct wgsl_parser *parser)
{
    struct skip skip = start_skip(parser, *parser->token, true);

    skip.last.span.end = parser->previous_end;
    if (skip.next.kind == WGSL_TOKEN_END || !is_stray(&skip) ||
        wgsl_starts_global(parser, skip.next))
        return;
    skip.has_head = true;
    skip_global(&skip);
    resume(&skip);
}

/* --- Attempts --- */

/* A part, and what the parser goes back to if it fails. */
struct attempt {
    struct wgsl_parser *parser;
    void (*parse)(struct wgsl_parser *, void *);
    void *data;
    struct wgsl_token first;
    struct wgsl_scope scope;
    struct wgsl_jumps jumps;
    uint32_t stack_count, mention_count, brace_depth;
    uint8_t severities;
};

static void parse_attempt(void *data)
{
    struct attempt *attempt = data;
    attempt->parse(attempt->parser, attempt->data);
}

static void undo(const struct attempt *attempt)
{
    struct wgsl_parser *parser = attempt->parser;

    wgsl_close_scope(parser, attempt->scope);
    while (parser->mentions.count > attempt->mention_count)
        ((struct wgsl_name *)parser->mentions.items[--parser->mentions.count].name)->mentioned_by =
            0;
    parser->stack.count = attempt->stack_count;
    parser->brace_depth = attempt->brace_depth;
    parser->expression_depth = 0;
    parser->jumps = attempt->jumps;
    parser->severities = attempt->severities;
}

/* Where the part's end cannot be found, the one around it fails too. */
static void skip_part(const struct attempt *attempt, enum wgsl_part_kind kind)
{
    struct wgsl_parser *parser = attempt->parser;
    struct skip skip = start_skip(parser, attempt->first, kind == WGSL_PART_GLOBAL);

    if (kind == WGSL_PART_STATEMENT &&
        (parser->token->kind == WGSL_TOKEN_END || wgsl_starts_global(parser, *parser->token)))
        wgsl_stop(parser->reporter);
    undo(attempt);
    parser->is_flawed = true;
    if (parser->lexer.text[skip.first.span.start] == '#')
        skip_line(&skip);
    else if (kind == WGSL_PART_GLOBAL)
        skip_global(&skip);
    else if (!(kind == WGSL_PART_STATEMENT ? skip_statement : skip_attribute)(&skip)) {
        if (kind == WGSL_PART_STATEMENT)
            resume(&skip);
        wgsl_stop(parser->reporter);
    }
    resume(&skip);
}

bool wgsl_recover_part(struct wgsl_parser *parser, enum wgsl_part_kind kind,
                       void (*parse)(struct wgsl_parser *, void *), void *data)
{
    uint32_t outer_start = parser->part_start;
    struct attempt attempt = {
        parser,
        parse,
        data,
        .first = *parser->token,
        .scope = {parser->scope_first_id, parser->shadows.count},
        .jumps = parser->jumps,
        .stack_count = parser->stack.count,
        .mention_count = parser->mentions.count,
        .brace_depth = parser->brace_depth,
        .severities = parser->severities,
    };

    parser->part_start = attempt.first.span.start;
    if (!parser->margin)
        parser->margin = column_of(parser, 0, parser->part_start);
    if (kind == WGSL_PART_GLOBAL)
        parser->is_flawed = false;

    bool is_parsed = wgsl_attempt(parser->reporter, parse_attempt, &attempt);
    if (!is_parsed)
        skip_part(&attempt, kind);
    else if (kind == WGSL_PART_GLOBAL && parser->is_flawed)
        skip_strays(parser);
    parser->part_start = outer_start;
    return is_parsed;
}
