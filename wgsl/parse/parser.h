/* What the parser's files share. */
#ifndef WGSL_PARSE_PARSER_H
#define WGSL_PARSE_PARSER_H

#include "wgsl/hints.h"
#include "wgsl/limits.h"
#include "wgsl/parse/lexer.h"
#include "wgsl/parse/parse.h"

/* Where attributes can stand. */
enum wgsl_place {
    WGSL_PLACE_NOWHERE = 0,
    WGSL_PLACE_FUNCTION = 1 << 0,
    WGSL_PLACE_PARAMETER = 1 << 1, /* or a return type */
    WGSL_PLACE_MEMBER = 1 << 2,
    WGSL_PLACE_VAR = 1 << 3,
    WGSL_PLACE_OVERRIDE = 1 << 4,
    WGSL_PLACE_STATEMENT = 1 << 5, /* one with braces */
};

/* Which jumps the current statement may make. */
struct wgsl_jumps {
    bool can_break;
    bool in_continuing;       /* at any depth */
    uint32_t *first_continue; /* where the loop's first `continue` is; NULL if none is allowed */
};

struct wgsl_shadow {
    struct wgsl_name *name;
    struct wgsl_declaration *hidden;
    uint32_t start; /* where its scope does */
};

/* What closing a scope restores. */
struct wgsl_scope {
    uint32_t first_id, shadow_count;
};

struct wgsl_parser {
    struct job *job;
    struct wgsl_module *module;
    struct wgsl_reporter *reporter;
    struct wgsl_lexer lexer;
    struct wgsl_token *token, *last_token; /* valid until the next wgsl_advance() */
    uint32_t previous_end;

    VECTOR(void *) stack; /* the items of the lists that are open */
    VECTOR(struct wgsl_mention) mentions;
    VECTOR(struct wgsl_shadow) shadows;
    uint32_t scope_first_id;
    uint32_t expression_depth, brace_depth;
    struct wgsl_jumps jumps;

    uint8_t severities; /* as wgsl_call_severity() reads them */
    struct map filters; /* for each rule's name, the last filter on it */

    /* In recovery. */
    uint32_t part_start; /* of the innermost part that is being attempted */
    uint32_t margin;     /* the column of the first token, or 0 while it is not known */
    bool is_flawed;      /* a part of the current global has been skipped */
};

/* --- Tokens (parser.c) --- */

static inline void wgsl_advance(struct wgsl_parser *parser)
{
    parser->previous_end = parser->token->span.end;
    if (parser->token++ == parser->last_token) {
        wgsl_lex(&parser->lexer);
        parser->token = parser->lexer.tokens.items;
        parser->last_token = parser->token + parser->lexer.tokens.count - 1;
    }
}

static inline bool wgsl_accept(struct wgsl_parser *parser, uint32_t kind)
{
    if (parser->token->kind != kind)
        return false;
    wgsl_advance(parser);
    return true;
}

/* Starts the error that wgsl_fail_expected() ends with. */
void wgsl_report_expected(struct wgsl_parser *parser, const char *what);
_Noreturn void wgsl_fail_expected(struct wgsl_parser *parser, const char *what);
_Noreturn void wgsl_fail_expected_token(struct wgsl_parser *parser, enum wgsl_token_kind kind);
_Noreturn void wgsl_fail_identifier(struct wgsl_parser *parser, const char *what);
_Noreturn void wgsl_fail_list(struct wgsl_parser *parser, enum wgsl_token_kind closer);

static inline void wgsl_expect(struct wgsl_parser *parser, enum wgsl_token_kind kind)
{
    if (!wgsl_accept(parser, kind))
        wgsl_fail_expected_token(parser, kind);
}

static inline struct wgsl_token wgsl_expect_identifier(struct wgsl_parser *parser, const char *what)
{
    struct wgsl_token token = *parser->token;

    if (!wgsl_accept(parser, WGSL_TOKEN_IDENTIFIER))
        wgsl_fail_identifier(parser, what);
    return token;
}

/* After a list's item: whether another follows. Takes the comma, and the closing token if not. */
static inline bool wgsl_list_continues(struct wgsl_parser *parser, enum wgsl_token_kind closer)
{
    if (wgsl_accept(parser, WGSL_TOKEN_COMMA))
        return !wgsl_accept(parser, closer);
    if (!wgsl_accept(parser, closer))
        wgsl_fail_list(parser, closer);
    return false;
}

/* Moves the top of the stack, from `first` on, into an array. */
void *wgsl_pop_list(struct wgsl_parser *parser, uint32_t first);

/* --- Scopes (parser.c) --- */

struct wgsl_scope wgsl_open_scope(struct wgsl_parser *parser);
void wgsl_close_scope(struct wgsl_parser *parser, struct wgsl_scope outer);

/* Brings a declaration into the open scope, or into the module's if it has a `global`. */
void wgsl_declare(struct wgsl_parser *parser, struct wgsl_declaration *declaration);

/* --- recovery.c --- */

enum wgsl_part_kind { WGSL_PART_GLOBAL, WGSL_PART_STATEMENT, WGSL_PART_ATTRIBUTE };

/* Calls `parse`. After an error in it, skips the rest of the part, declares as broken the names
 * that it may have declared, and returns false. */
bool wgsl_recover_part(struct wgsl_parser *parser, enum wgsl_part_kind kind,
                       void (*parse)(struct wgsl_parser *, void *), void *data);

static inline bool wgsl_parse_part(struct wgsl_parser *parser, enum wgsl_part_kind kind,
                                   void (*parse)(struct wgsl_parser *, void *), void *data)
{
    if (parser->reporter->recovers)
        return wgsl_recover_part(parser, kind, parse, data);
    parse(parser, data);
    return true;
}

/* Whether what starts with this token can only be a declaration at module scope. */
bool wgsl_starts_global(struct wgsl_parser *parser, struct wgsl_token token);

/* --- habits.c --- */

/* What to add to "expected `what`" at the current token: "" or a hint that starts with "; ". */
const char *wgsl_syntax_hint(struct wgsl_parser *parser, const char *what);

/* --- directives.c --- */

void wgsl_parse_directives(struct wgsl_parser *parser);

/* Parses and applies "(severity, rule)". `list_start` is where its attribute list starts; it is
 * WGSL_IN_DIRECTIVE for a directive. */
#define WGSL_IN_DIRECTIVE UINT32_MAX
void wgsl_parse_filter(struct wgsl_parser *parser, uint32_t list_start);

/* --- attributes.c --- */

/* Takes an identifier that is one of the words from `first` to `last`. */
enum wgsl_word wgsl_parse_word(struct wgsl_parser *parser, enum wgsl_word first,
                               enum wgsl_word last, enum wgsl_role role, const char *what);

#define WGSL_PARSE_WORD(parser, group, what)                                                       \
    wgsl_parse_word(parser, WGSL_FIRST_##group, WGSL_LAST_##group, WGSL_ROLE_##group, what)

/* NULL if there are none. Filters take effect at once; the caller restores `severities`. */
struct wgsl_attribute *wgsl_parse_attributes(struct wgsl_parser *parser);
void wgsl_place_attributes(struct wgsl_parser *parser, const struct wgsl_attribute *list,
                           enum wgsl_place place);

/* --- expressions.c --- */

struct wgsl_expression *wgsl_parse_expression(struct wgsl_parser *parser);
struct wgsl_expression *wgsl_parse_unary(struct wgsl_parser *parser);
struct wgsl_expression *wgsl_parse_type(struct wgsl_parser *parser);

/* At `<`: a NAME without a name, whose operands are the list's. */
struct wgsl_expression *wgsl_parse_template_list(struct wgsl_parser *parser, uint32_t start);

/* At a `<` that must open a template list, though no `>` closes it: fails where the list ends. */
_Noreturn void wgsl_fail_template_list(struct wgsl_parser *parser);

/* At the `++` or `--` after the target. The binary expression still lacks its right operand. */
struct wgsl_expression *wgsl_parse_increment(struct wgsl_parser *parser, uint32_t start,
                                             struct wgsl_expression *target);

/* It ends at the last token taken. */
struct wgsl_expression *wgsl_new_binary(struct wgsl_parser *parser, uint32_t start,
                                        enum wgsl_operator op, struct wgsl_expression *left,
                                        struct wgsl_expression *right);

/* --- statements.c --- */

/* The caller has opened the scope, which the body shares with the parameters. */
struct wgsl_statement *wgsl_parse_function_body(struct wgsl_parser *parser);

/* --- declarations.c --- */

/* At `const`, `override`, `let`, `var` or `const_assert`; leaves the semicolon. */
struct wgsl_declaration *wgsl_parse_value_declaration(struct wgsl_parser *parser);

/* Declares the token's name as broken, in the open scope or in the module's. */
void wgsl_declare_broken(struct wgsl_parser *parser, struct wgsl_token token, bool is_global);

#endif
