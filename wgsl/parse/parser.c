/* Tokens, lists and scopes, as every part of the grammar uses them. */
#include "wgsl/parse/parser.h"

static const char token_texts[][4] = {
    [WGSL_TOKEN_OPEN_PARENTHESIS] = "'('",
    [WGSL_TOKEN_CLOSE_PARENTHESIS] = "')'",
    [WGSL_TOKEN_CLOSE_BRACKET] = "']'",
    [WGSL_TOKEN_OPEN_BRACE] = "'{'",
    [WGSL_TOKEN_CLOSE_BRACE] = "'}'",
    [WGSL_TOKEN_CLOSE_TEMPLATE] = "'>'",
    [WGSL_TOKEN_COMMA] = "','",
    [WGSL_TOKEN_COLON] = "':'",
    [WGSL_TOKEN_SEMICOLON] = "';'",
    [WGSL_TOKEN_ASSIGN] = "'='",
};

void wgsl_report_expected(struct wgsl_parser *parser, const char *what)
{
    struct wgsl_span found = parser->token->span, span = found;

    if (parser->token->kind == WGSL_TOKEN_INVALID)
        wgsl_fail_token(&parser->lexer, *parser->token);

    /* A missing semicolon is reported at the end of the previous token, which may be lines above
     * the next. */
    if (what == token_texts[WGSL_TOKEN_SEMICOLON])
        span = (struct wgsl_span){parser->previous_end, parser->previous_end};
    if (parser->token->kind == WGSL_TOKEN_END)
        wgsl_report(parser->reporter, WGSL_ERROR, span, "expected %s, but the text ends", what);
    else
        wgsl_report(parser->reporter, WGSL_ERROR, span, "expected %s, but found %s'%.*s'%s", what,
                    parser->token->kind <= WGSL_LAST_KEYWORD ? "the keyword " : "",
                    (int)(found.end - found.start), parser->lexer.text + found.start,
                    parser->reporter->recovers ? wgsl_syntax_hint(parser, what) : "");
}

void wgsl_fail_expected(struct wgsl_parser *parser, const char *what)
{
    wgsl_report_expected(parser, what);
    wgsl_stop(parser->reporter);
}

void wgsl_fail_expected_token(struct wgsl_parser *parser, enum wgsl_token_kind kind)
{
    wgsl_fail_expected(parser, token_texts[kind]);
}

/* A reserved word that is declared as a name is an ordinary one from then on, so that its uses are
 * not errors too. */
void wgsl_fail_identifier(struct wgsl_parser *parser, const char *what)
{
    struct wgsl_token token = *parser->token;

    if (token.kind != WGSL_TOKEN_INVALID || !token.name || !WGSL_WORD_IS(RESERVED, token.name->id))
        wgsl_fail_expected(parser, what);
    bool is_qualifier = wgsl_token_at(&parser->lexer, token.span.end).kind == WGSL_TOKEN_IDENTIFIER;
    if (is_qualifier)
        wgsl_fail_expected(parser, what);
    token.name->id = WGSL_WORD_COUNT + parser->lexer.name_count++;
    token.name->token = WGSL_TOKEN_IDENTIFIER;
    wgsl_fail(parser->reporter, token.span, "'%s' is a reserved word, and cannot be %s",
              token.name->text, what);
}

void wgsl_fail_list(struct wgsl_parser *parser, enum wgsl_token_kind closer)
{
    wgsl_fail_expected(parser, job_format(parser->job, "',' or %s", token_texts[closer]));
}

void *wgsl_pop_list(struct wgsl_parser *parser, uint32_t first)
{
    uint32_t count = parser->stack.count - first;

    parser->stack.count = first;
    return count ? job_copy(parser->job, parser->stack.items + first, count, sizeof(void *)) : NULL;
}

struct wgsl_scope wgsl_open_scope(struct wgsl_parser *parser)
{
    struct wgsl_scope outer = {parser->scope_first_id, parser->shadows.count};

    parser->scope_first_id = parser->module->declaration_count;
    return outer;
}

void wgsl_close_scope(struct wgsl_parser *parser, struct wgsl_scope outer)
{
    while (parser->shadows.count > outer.shadow_count) {
        struct wgsl_shadow *shadow = &parser->shadows.items[--parser->shadows.count];

        if (parser->reporter->recovers)
            VECTOR_PUSH(parser->job, &parser->module->locals,
                        (struct wgsl_scoped_name){shadow->name->local,
                                                  {shadow->start, parser->token->span.start}});
        shadow->name->local = shadow->hidden;
    }
    parser->scope_first_id = outer.first_id;
}

/* WGSL #declaration-and-scope. */
void wgsl_declare(struct wgsl_parser *parser, struct wgsl_declaration *declaration)
{
    struct wgsl_name *name = (struct wgsl_name *)declaration->name;

    if (!name)
        return;
    const struct wgsl_declaration *other = declaration->global ? name->global : name->local;
    if (other && (declaration->global || other->id >= parser->scope_first_id) &&
        other->kind != WGSL_DECLARATION_BROKEN && declaration->kind != WGSL_DECLARATION_BROKEN) {
        wgsl_report(parser->reporter, WGSL_ERROR, declaration->span,
                    "'%s' is declared twice in one scope", name->text);
        wgsl_note(parser->reporter, other->span, "the first declaration is here");
        wgsl_stop(parser->reporter);
    }
    if (declaration->global) {
        name->global = declaration;
    } else {
        VECTOR_PUSH(parser->job, &parser->shadows,
                    (struct wgsl_shadow){name, name->local, parser->previous_end});
        name->local = declaration;
    }
}
