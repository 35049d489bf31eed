/* Text to tokens, a batch at a time, with template lists told apart from comparisons. */
#ifndef WGSL_PARSE_LEXER_H
#define WGSL_PARSE_LEXER_H

#include "wgsl/tree.h"

/* A keyword's kind is its word. */
enum wgsl_token_kind {
    WGSL_TOKEN_END = WGSL_LAST_KEYWORD + 1,
    WGSL_TOKEN_INVALID, /* no rule takes it, so its error comes when the parser gets there */
    WGSL_TOKEN_IDENTIFIER,
    WGSL_TOKEN_NUMBER,
    WGSL_TOKEN_UNDERSCORE,
    WGSL_TOKEN_OPEN_PARENTHESIS,
    WGSL_TOKEN_CLOSE_PARENTHESIS,
    WGSL_TOKEN_OPEN_BRACKET,
    WGSL_TOKEN_CLOSE_BRACKET,
    WGSL_TOKEN_OPEN_BRACE,
    WGSL_TOKEN_CLOSE_BRACE,
    WGSL_TOKEN_OPEN_TEMPLATE,
    WGSL_TOKEN_CLOSE_TEMPLATE,
    WGSL_TOKEN_COMMA,
    WGSL_TOKEN_COLON,
    WGSL_TOKEN_SEMICOLON,
    WGSL_TOKEN_DOT,
    WGSL_TOKEN_AT,
    WGSL_TOKEN_ARROW,
    WGSL_TOKEN_ASSIGN,
    WGSL_TOKEN_INCREMENT,
    WGSL_TOKEN_DECREMENT,
    WGSL_TOKEN_OPERATOR,                                           /* plus an enum wgsl_operator */
    WGSL_TOKEN_UPDATE = WGSL_TOKEN_OPERATOR + WGSL_OPERATOR_COUNT, /* likewise, for `+=` */
};

struct wgsl_token {
    uint32_t kind;
    struct wgsl_span span;
    union {
        struct wgsl_name *name; /* of a word, even an invalid one; else NULL or `number` */
        const struct wgsl_constant *number;
    };
};

/* A `<` that may yet turn out to open a template list. */
struct wgsl_candidate {
    uint32_t token, nesting;
};

struct wgsl_lexer {
    struct wgsl_reporter *reporter;
    const char *text; /* a copy with a NUL after it, so that no scan needs a bound */
    const char *next;
    VECTOR(struct wgsl_token) tokens;
    VECTOR(struct wgsl_candidate) candidates;
    uint32_t nesting;
    struct wgsl_name **names; /* a hash table */
    uint32_t name_count, name_capacity;
    bool explains; /* an invalid token is an error at once */
};

/* Checks the encoding of the reporter's text. */
void wgsl_lexer_start(struct wgsl_lexer *lexer, struct wgsl_reporter *reporter);

/* Replaces `tokens` with at least one more. After the end of the text, all are WGSL_TOKEN_END. */
void wgsl_lex(struct wgsl_lexer *lexer);

/* The first token from `offset` on, by itself: no `<` or `>` belongs to a template list. */
struct wgsl_token wgsl_token_at(struct wgsl_lexer *lexer, uint32_t offset);

/* Says what is wrong with an invalid token. */
_Noreturn void wgsl_fail_token(struct wgsl_lexer *lexer, struct wgsl_token token);

#define WGSL_HASH_START UINT32_C(0x811C9DC5)

/* FNV-1a, as generate_words.py computes it. */
static inline uint32_t wgsl_hash_byte(uint32_t hash, char byte)
{
    return (hash ^ (uint8_t)byte) * UINT32_C(0x01000193);
}

/* The table of names always has a free slot, once it has been grown for the first time. */
void wgsl_grow_names(struct wgsl_lexer *lexer);
struct wgsl_name *wgsl_new_name(struct wgsl_lexer *lexer, struct wgsl_name **place,
                                const char *text, uint32_t length, uint32_t hash);

static inline struct wgsl_name *wgsl_intern(struct wgsl_lexer *lexer, const char *text,
                                            uint32_t length, uint32_t hash)
{
    for (uint32_t slot = hash;; slot++) {
        struct wgsl_name **place = &lexer->names[slot & (lexer->name_capacity - 1)];
        struct wgsl_name *name = *place;

        if (!name)
            return wgsl_new_name(lexer, place, text, length, hash);
        if (name->hash == hash && name->length == length && !memcmp(name->text, text, length))
            return name;
    }
}

/* Reads the number at `start` into `token`, and returns where it ends. */
const char *wgsl_lex_number(struct wgsl_lexer *lexer, const char *start, struct wgsl_token *token);

#endif
