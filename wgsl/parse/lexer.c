#include "wgsl/parse/lexer.h"

#include "base/text.h"
#include "wgsl/hints.h"
#include "wgsl/unicode.h"

enum { BATCH = 128 };

#define OPERATOR(name) (WGSL_TOKEN_OPERATOR + WGSL_##name)
#define UPDATE(name) (WGSL_TOKEN_UPDATE + WGSL_##name)

/* The tokens that start with a character: alone, before `=`, twice, and twice before `=`. WGSL
 * #syntactic-tokens. */
static const struct symbol {
    uint8_t alone, with_equal, doubled, doubled_with_equal;
} symbols[128] = {
    ['('] = {WGSL_TOKEN_OPEN_PARENTHESIS},
    [')'] = {WGSL_TOKEN_CLOSE_PARENTHESIS},
    ['['] = {WGSL_TOKEN_OPEN_BRACKET},
    [']'] = {WGSL_TOKEN_CLOSE_BRACKET},
    ['{'] = {WGSL_TOKEN_OPEN_BRACE},
    ['}'] = {WGSL_TOKEN_CLOSE_BRACE},
    [','] = {WGSL_TOKEN_COMMA},
    [':'] = {WGSL_TOKEN_COLON},
    [';'] = {WGSL_TOKEN_SEMICOLON},
    ['.'] = {WGSL_TOKEN_DOT},
    ['@'] = {WGSL_TOKEN_AT},
    ['~'] = {OPERATOR(COMPLEMENT)},
    ['='] = {WGSL_TOKEN_ASSIGN, OPERATOR(EQUAL)},
    ['!'] = {OPERATOR(NOT), OPERATOR(NOT_EQUAL)},
    ['+'] = {OPERATOR(ADD), UPDATE(ADD), WGSL_TOKEN_INCREMENT},
    ['-'] = {OPERATOR(SUBTRACT), UPDATE(SUBTRACT), WGSL_TOKEN_DECREMENT},
    ['*'] = {OPERATOR(MULTIPLY), UPDATE(MULTIPLY)},
    ['/'] = {OPERATOR(DIVIDE), UPDATE(DIVIDE)},
    ['%'] = {OPERATOR(REMAINDER), UPDATE(REMAINDER)},
    ['^'] = {OPERATOR(XOR), UPDATE(XOR)},
    ['&'] = {OPERATOR(AND), UPDATE(AND), OPERATOR(SHORT_AND)},
    ['|'] = {OPERATOR(OR), UPDATE(OR), OPERATOR(SHORT_OR)},
    ['<'] = {OPERATOR(LESS), OPERATOR(LESS_EQUAL), OPERATOR(SHIFT_LEFT), UPDATE(SHIFT_LEFT)},
    ['>'] = {OPERATOR(GREATER), OPERATOR(GREATER_EQUAL), OPERATOR(SHIFT_RIGHT),
             UPDATE(SHIFT_RIGHT)},
};

/* For each byte: # for a blank, a comma for what is always a token by itself, 0 for a digit, and a
 * for what else a name may hold in ASCII. */
static const char classes[256] = ".........#####.................."
                                 "#.......,,..,...0000000000,,...."
                                 ",aaaaaaaaaaaaaaaaaaaaaaaaaa,.,.a"
                                 ".aaaaaaaaaaaaaaaaaaaaaaaaaa,.,..";

static char class_of(char c)
{
    return classes[(uint8_t)c];
}

static struct wgsl_span span_of(const struct wgsl_lexer *lexer, const char *start, size_t length)
{
    uint32_t offset = (uint32_t)(start - lexer->text);
    return (struct wgsl_span){offset, offset + (uint32_t)length};
}

/* The text is valid and ends in a NUL, so a code point is never cut short. */
static unsigned decode(const char *at, uint32_t *code_point)
{
    return text_decode(at, 4, code_point);
}

/* WGSL #textual-structure. */
void wgsl_lexer_start(struct wgsl_lexer *lexer, struct wgsl_reporter *reporter)
{
    const char *text = reporter->text;
    uint32_t size = reporter->size;

    if (size >= 2 && (!memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2)))
        wgsl_fail_module(reporter, "the text is UTF-16; save it as UTF-8");
    uint32_t valid = (uint32_t)text_valid_length(text, size);
    if (valid < size)
        wgsl_fail(reporter, (struct wgsl_span){valid, valid + 1},
                  "invalid UTF-8 (byte 0x%02X); save the text as UTF-8", (uint8_t)text[valid]);

    char *copy = job_allocate(reporter->job, (size_t)size + 1, 1);
    memcpy(copy, text, size);
    copy[size] = '\0';
    *lexer = (struct wgsl_lexer){.reporter = reporter, .text = copy, .next = copy};
    wgsl_grow_names(lexer);
    size_t length = strlen(copy);
    if (length < size)
        wgsl_fail(reporter, span_of(lexer, copy + length, 1), "WGSL cannot hold a NUL character");
}

static const char *skip_line_comment(const char *at)
{
    for (;; at++) {
        uint32_t code_point;

        at += strcspn(at, "\n\v\f\r\xC2\xE2"); /* the first bytes of every line break */
        decode(at, &code_point);
        if (!code_point || wgsl_is_line_break(code_point))
            return at;
    }
}

/* Block comments nest. WGSL #comments. */
static const char *skip_block_comment(struct wgsl_lexer *lexer, const char *start)
{
    const char *at = start + 2;

    for (uint32_t depth = 1; depth;) {
        at += strcspn(at, "/*");
        if (!*at) {
            wgsl_report(lexer->reporter, WGSL_ERROR, span_of(lexer, start, 2),
                        "this comment is never closed");
            wgsl_give_up(lexer->reporter);
        }
        bool opens = at[0] == '/' && at[1] == '*', closes = at[0] == '*' && at[1] == '/';
        depth = depth + opens - closes;
        at += opens || closes ? 2 : 1;
    }
    return at;
}

static const char *skip_blanks(struct wgsl_lexer *lexer, const char *at)
{
    for (;;) {
        uint32_t code_point;
        unsigned length;

        while (class_of(*at) == '#')
            at++;
        if (at[0] == '/' && at[1] == '/')
            at = skip_line_comment(at);
        else if (at[0] == '/' && at[1] == '*')
            at = skip_block_comment(lexer, at);
        else if (*at & 0x80 && (length = decode(at, &code_point)) && wgsl_is_blank(code_point))
            at += length;
        else
            return at;
    }
}

/* Which text a conditional stands for is not known, so nothing after it can be judged. */
static _Noreturn void fail_directive(struct wgsl_lexer *lexer, const char *at)
{
    struct wgsl_reporter *reporter = lexer->reporter;
    int length = 1;

    while (class_of(at[length]) == 'a')
        length++;
    const char *directive = job_format(reporter->job, "%.*s", length, at);
    wgsl_report(reporter, WGSL_ERROR, span_of(lexer, at, (size_t)length),
                "WGSL has no preprocessor, so '%s' has no meaning%s", directive,
                wgsl_habit_hint(reporter->job, directive, WGSL_ROLE_SYNTAX));
    if (text_after(directive, "#if"))
        wgsl_give_up(reporter);
    wgsl_stop(reporter);
}

static _Noreturn void fail_character(struct wgsl_lexer *lexer, const char *at)
{
    uint32_t code_point;
    struct wgsl_span span = span_of(lexer, at, decode(at, &code_point));

    if (*at == '#')
        fail_directive(lexer, at);
    if (code_point > ' ' && code_point < 0x7F)
        wgsl_fail(lexer->reporter, span, "'%c' has no meaning in WGSL%s", *at,
                  wgsl_habit_hint(lexer->reporter->job, (char[]){*at, '\0'}, WGSL_ROLE_SYNTAX));
    wgsl_fail(lexer->reporter, span, "the character U+%04X has no meaning here", code_point);
}

static const char *refuse_character(struct wgsl_lexer *lexer, const char *at,
                                    struct wgsl_token *token)
{
    uint32_t code_point;

    if (lexer->explains)
        fail_character(lexer, at);
    token->kind = WGSL_TOKEN_INVALID;
    lexer->candidates.count = 0; /* as in `a < b ? c > d : e` */
    return at + decode(at, &code_point);
}

static _Noreturn void fail_word(struct wgsl_lexer *lexer, const char *start,
                                const struct wgsl_name *name)
{
    struct wgsl_span span = span_of(lexer, start, name->length);

    if (*start == '_')
        wgsl_fail(lexer->reporter, span, "a name cannot start with two underscores");
    wgsl_fail(lexer->reporter, span, "'%s' is a reserved word%s", name->text,
              wgsl_habit_hint(lexer->reporter->job, name->text, WGSL_ROLE_SYNTAX));
}

static const char *skip_ascii_name(const char *at, uint32_t *hash)
{
    while (class_of(*at) >= '0')
        *hash = wgsl_hash_byte(*hash, *at++);
    return at;
}

/* From a character that is not ASCII to the end of the name. */
static const char *skip_unicode_name(const char *start, const char *at, uint32_t *hash)
{
    while (*at & 0x80) {
        uint32_t code_point;
        const char *end = at + decode(at, &code_point);

        if (wgsl_xid_of(code_point) < (at == start ? WGSL_XID_START : WGSL_XID_CONTINUE))
            break;
        while (at < end)
            *hash = wgsl_hash_byte(*hash, *at++);
        at = skip_ascii_name(at, hash);
    }
    return at;
}

/* WGSL #identifiers. */
static inline const char *lex_word(struct wgsl_lexer *lexer, const char *start,
                                   struct wgsl_token *token)
{
    uint32_t hash = WGSL_HASH_START;
    const char *at = skip_ascii_name(start, &hash);

    if (*at & 0x80 && (at = skip_unicode_name(start, at, &hash)) == start)
        return refuse_character(lexer, start, token);

    uint32_t length = (uint32_t)(at - start);
    token->name = wgsl_intern(lexer, start, length, hash);
    token->kind = token->name->token;
    if (token->kind == WGSL_TOKEN_INVALID && lexer->explains)
        fail_word(lexer, start, token->name);
    return at;
}

static const char *lex_symbol(struct wgsl_lexer *lexer, const char *at, struct wgsl_token *token)
{
    const struct symbol *symbol = &symbols[(uint8_t)*at];

    if (symbol->with_equal) {
        if (at[1] == '=') {
            token->kind = symbol->with_equal;
            return at + 2;
        }
        if (at[1] == at[0] && symbol->doubled) {
            bool has_equal = at[2] == '=' && symbol->doubled_with_equal;
            token->kind = has_equal ? symbol->doubled_with_equal : symbol->doubled;
            return at + 2 + has_equal;
        }
        if (at[0] == '-' && at[1] == '>') {
            token->kind = WGSL_TOKEN_ARROW;
            return at + 2;
        }
    }
    if (!symbol->alone)
        return refuse_character(lexer, at, token);
    token->kind = symbol->alone;
    return at + 1;
}

/* --- Template list discovery: WGSL #template-lists-sec --- */

static bool has_candidate_here(const struct wgsl_lexer *lexer)
{
    uint32_t count = lexer->candidates.count;
    return count && lexer->candidates.items[count - 1].nesting == lexer->nesting;
}

static void drop_candidates_here(struct wgsl_lexer *lexer)
{
    while (has_candidate_here(lexer))
        lexer->candidates.count--;
}

static bool takes_template(const struct wgsl_token *token)
{
    return token->kind == WGSL_TOKEN_IDENTIFIER || token->kind == WGSL_WORD_var;
}

/* Only candidates compare the nesting depth, so it is not tracked while there are none. */
static void track_candidates(struct wgsl_lexer *lexer, const struct wgsl_token *token)
{
    uint32_t kind = token->kind, index = (uint32_t)(token - lexer->tokens.items);

    switch (kind) {
    case OPERATOR(LESS):
        if (index && takes_template(token - 1))
            VECTOR_PUSH(lexer->reporter->job, &lexer->candidates,
                        (struct wgsl_candidate){index, lexer->nesting});
        break;
    case WGSL_TOKEN_OPEN_PARENTHESIS:
    case WGSL_TOKEN_OPEN_BRACKET:
        lexer->nesting++;
        break;
    case WGSL_TOKEN_CLOSE_PARENTHESIS:
    case WGSL_TOKEN_CLOSE_BRACKET:
        drop_candidates_here(lexer);
        lexer->nesting -= lexer->nesting > 0;
        break;
    case OPERATOR(SHORT_AND):
    case OPERATOR(SHORT_OR):
        drop_candidates_here(lexer);
        break;
    default:
        /* These tokens cannot occur inside an expression, so no template list spans them. */
        if (kind == WGSL_TOKEN_SEMICOLON || kind == WGSL_TOKEN_OPEN_BRACE ||
            kind == WGSL_TOKEN_COLON || kind == WGSL_TOKEN_ASSIGN || kind >= WGSL_TOKEN_UPDATE)
            lexer->nesting = lexer->candidates.count = 0;
    }
}

static const char *close_template(struct wgsl_lexer *lexer, const char *at,
                                  struct wgsl_token *token)
{
    uint32_t opener = lexer->candidates.items[--lexer->candidates.count].token;

    lexer->tokens.items[opener].kind = WGSL_TOKEN_OPEN_TEMPLATE;
    token->kind = WGSL_TOKEN_CLOSE_TEMPLATE;
    return at + 1;
}

/* Fills the token that starts at `at`, and returns where it ends. */
static const char *lex_token(struct wgsl_lexer *lexer, const char *at, struct wgsl_token *token)
{
    char class = class_of(*at);

    if (class == ',' && !lexer->candidates.count) {
        token->kind = symbols[(uint8_t)*at].alone;
        return at + 1;
    }
    if (class == 'a' || *at & 0x80)
        return lex_word(lexer, at, token);
    if (class == '0' || (*at == '.' && class_of(at[1]) == '0'))
        return wgsl_lex_number(lexer, at, token);
    if (*at == '>' && has_candidate_here(lexer))
        return close_template(lexer, at, token);
    if (!*at) {
        token->kind = WGSL_TOKEN_END;
        lexer->candidates.count = 0;
        return at;
    }
    at = lex_symbol(lexer, at, token);
    if (lexer->candidates.count || token->kind == OPERATOR(LESS))
        track_candidates(lexer, token);
    return at;
}

/* Fills the next token from `at` on, and returns where it ends. */
static inline const char *lex_next(struct wgsl_lexer *lexer, const char *at,
                                   struct wgsl_token *token)
{
    const char *text = lexer->text;

    while (class_of(*at) == '#')
        at++;
    if (*at == '/' || *at & 0x80)
        at = skip_blanks(lexer, at);
    token->span.start = (uint32_t)(at - text);
    token->name = NULL;
    at = lex_token(lexer, at, token);
    token->span.end = (uint32_t)(at - text);
    return at;
}

void wgsl_lex(struct wgsl_lexer *lexer)
{
    const char *at = lexer->next;
    struct wgsl_token *token;

    /* A batch cannot end while a `<` is undecided, nor at a token that a template list may
     * follow. */
    for (uint32_t end = BATCH, count = 0;; end++) {
        while (end > lexer->tokens.capacity)
            lexer->tokens.items = vector_grow(lexer->reporter->job, lexer->tokens.items,
                                              &lexer->tokens.capacity, sizeof *token);
        for (token = lexer->tokens.items + count; count < end; count++)
            at = lex_next(lexer, at, token++);
        if (!lexer->candidates.count && !takes_template(token - 1)) {
            lexer->tokens.count = count;
            break;
        }
    }
    lexer->next = at;
}

static struct wgsl_token lex_alone(struct wgsl_lexer *lexer, uint32_t offset, bool explains)
{
    struct wgsl_token token;
    struct wgsl_lexer aside = *lexer;

    aside.tokens.items = &token;
    aside.candidates.count = 0;
    aside.explains = explains;
    lex_next(&aside, lexer->text + offset, &token);
    lexer->names = aside.names;
    lexer->name_count = aside.name_count;
    lexer->name_capacity = aside.name_capacity;
    return token;
}

struct wgsl_token wgsl_token_at(struct wgsl_lexer *lexer, uint32_t offset)
{
    return lex_alone(lexer, offset, false);
}

void wgsl_fail_token(struct wgsl_lexer *lexer, struct wgsl_token token)
{
    lex_alone(lexer, token.span.start, true);
    /* It is a reserved word that has been reported as a name since it was read. */
    wgsl_stop(lexer->reporter);
}
