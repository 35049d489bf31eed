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

static _Noreturn void fail_expected_at(struct wgsl_parser *parser, struct wgsl_span span,
                                       const char *what)
{
    struct wgsl_span found = parser->token->span;

    if (parser->token->kind == WGSL_TOKEN_END)
        wgsl_fail(parser->reporter, span, "expected %s, but the text ends", what);
    wgsl_fail(parser->reporter, span, "expected %s, but found %s'%.*s'", what,
              parser->token->kind <= WGSL_LAST_KEYWORD ? "the keyword " : "",
              (int)(found.end - found.start), parser->lexer.text + found.start);
}

void wgsl_fail_expected(struct wgsl_parser *parser, const char *what)
{
    fail_expected_at(parser, parser->token->span, what);
}

void wgsl_fail_expected_token(struct wgsl_parser *parser, enum wgsl_token_kind kind)
{
    /* A missing semicolon is reported at the end of the previous token, which may be lines above
     * the next. */
    struct wgsl_span gap = {parser->previous_end, parser->previous_end};

    fail_expected_at(parser, kind == WGSL_TOKEN_SEMICOLON ? gap : parser->token->span,
                     token_texts[kind]);
}

struct wgsl_token wgsl_expect_identifier(struct wgsl_parser *parser, const char *what)
{
    struct wgsl_token token = *parser->token;

    if (!wgsl_accept(parser, WGSL_TOKEN_IDENTIFIER))
        wgsl_fail_expected(parser, what);
    return token;
}

bool wgsl_list_continues(struct wgsl_parser *parser, enum wgsl_token_kind closer)
{
    if (wgsl_accept(parser, WGSL_TOKEN_COMMA))
        return !wgsl_accept(parser, closer);
    if (!wgsl_accept(parser, closer))
        wgsl_fail_expected(parser, job_format(parser->job, "',' or %s", token_texts[closer]));
    return false;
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
    if (other && (declaration->global || other->id >= parser->scope_first_id)) {
        wgsl_report(parser->reporter, WGSL_ERROR, declaration->span,
                    "'%s' is declared twice in one scope", name->text);
        wgsl_note(parser->reporter, other->span, "the first declaration is here");
        wgsl_stop(parser->reporter);
    }
    if (declaration->global) {
        name->global = declaration;
    } else {
        VECTOR_PUSH(parser->job, &parser->shadows, (struct wgsl_shadow){name, name->local});
        name->local = declaration;
    }
}
