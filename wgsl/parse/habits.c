/* Hints for syntax that comes from GLSL, HLSL, Rust or early drafts of WGSL. They go by the tokens
 * around a syntax error. */
#include "wgsl/parse/parser.h"

#define DECLARE "WGSL declares it as "
#define BRACES "the body of an 'if', 'else', 'for' or 'while' always has braces"
#define ARRAY "an array's type is written array<f32, 4>, and its value array(a, b, c, d)"

/* In a pattern, `^` stands before the token at fault and `$` for the start of the statement or
 * declaration. N is any identifier, and T the name of a type in WGSL, GLSL or HLSL. A row holds
 * only where the parser's `expected` starts with the row's, and the first that fits is taken. */
static const struct habit {
    const char *expected, *pattern, *hint;
} habits[] = {
    {"", "^ [ [",
     "[[...]] is from an old draft of WGSL; write @group(0) @binding(1), @location(0) or @vertex"},
    {"", "^ [ numthreads", "write @compute @workgroup_size(x, y, z)"},
    {"',' or '}'", "^ ;", "commas separate members; semicolons are from C and old drafts of WGSL"},
    {"", "$ elseif ^", "write 'else if'"},
    {"", "$ elif ^", "write 'else if'"},
    {"", "^ : :", "a path with '::' needs a preprocessor, such as naga_oil or WESL"},
    {"a statement", "^ ++", "'++' follows its variable, as in 'i++'"},
    {"a statement", "^ --", "'--' follows its variable, as in 'i--'"},
    {"", "^ ++", "'i++' is a statement of its own, and has no value"},
    {"", "-- ^ ;", "'i--' is a statement of its own, and has no value"},
    {"", "( T ) ^", "a conversion is a call, as in f32(x)"},
    {"", ". length ^ (",
     "write arrayLength(&a) for a runtime-sized array, and length(v) for a vector"},
    {"", ". N ^ (",
     "WGSL has no methods; a texture is an argument, as in textureSample(t, s, coords)"},
    {"an expression", "^ {", ARRAY},
    {"an expression", "^ [", ARRAY},
    {"an expression", "^ +", "WGSL has no unary '+'"},
    {"a type or", "^ [", ARRAY},
    {"a type", "^ [", ARRAY},
    {"", ": T ^ [", ARRAY},
    {"", "^ : SV_Target", "a semantic is an attribute: write @location(0) before the type"},
    {"", ": T ^ : N",
     "a semantic is an attribute: write @location(0) or @builtin(position) before the name"},
    {"'{'", "$ fn ^", "a return type follows '->'"},
    {"'{'", "^ =", "'==' compares; an assignment is a statement, and has no value"},
    {"')'", "^ =", "'==' compares; an assignment is a statement, and has no value"},
    {"'{'", "$ switch ^", "the body of each case has braces, and none falls through"},
    {"'{'", "$ if ^", BRACES},
    {"'{'", "$ for ^", BRACES},
    {"'{'", "$ while ^", BRACES},
    {"'('", "$ for ^", "write for (var i = 0; i < n; i++)"},
    {"';'", "$ let ^ ,", "each name needs a declaration of its own"},
    {"';'", "$ var ^ ,", "each name needs a declaration of its own"},
    {"',' or ')'", "> ^", "parentheses keep a '<' and a later '>' apart"},
    {"an assignment", "$ N ^ :", "a declaration starts with 'var', 'let' or 'const'"},
};

enum { BEFORE = 3, AFTER = 3 };

/* The tokens of the part around the one at fault. Those that it lacks are empty. */
struct window {
    struct wgsl_parser *parser;
    struct wgsl_token first;
    struct wgsl_token tokens[BEFORE + AFTER];
};

static struct window look_around(struct wgsl_parser *parser)
{
    struct window window = {parser, wgsl_token_at(&parser->lexer, parser->part_start)};
    struct wgsl_token token = window.first;

    for (unsigned ahead = 0; ahead < AFTER; token = wgsl_token_at(&parser->lexer, token.span.end)) {
        /* A function's attributes are not its start. */
        if (token.kind == WGSL_WORD_fn && !ahead)
            window.first = token;
        ahead += token.span.end > parser->token->span.start || token.kind == WGSL_TOKEN_END;
        memmove(window.tokens, window.tokens + 1, sizeof window.tokens - sizeof token);
        window.tokens[BEFORE + AFTER - 1] = token;
    }
    return window;
}

/* WGSL's spelling of the type that the token names, or NULL. */
static const char *type_of(const struct window *window, struct wgsl_token token)
{
    if (token.kind != WGSL_TOKEN_IDENTIFIER)
        return NULL;
    const char *spelling = wgsl_type_spelling(window->parser->job, token.name->text);
    return spelling || token.name->id > WGSL_LAST_TEXTURE ? spelling : token.name->text;
}

static bool token_fits(const struct window *window, struct wgsl_token token, const char *item,
                       size_t length)
{
    if (length == 1 && *item == 'N')
        return token.kind == WGSL_TOKEN_IDENTIFIER;
    if (length == 1 && *item == 'T')
        return type_of(window, token);
    return token.span.end - token.span.start == length &&
           !memcmp(window->parser->lexer.text + token.span.start, item, length);
}

static bool fits(const struct window *window, const char *pattern)
{
    unsigned index = BEFORE;

    if (*pattern == '$') {
        size_t length = strcspn(pattern + 2, " ");

        if (!token_fits(window, window->first, pattern + 2, length))
            return false;
        pattern += length + 3;
    }
    for (const char *at = pattern; *at != '^'; at++)
        index -= *at == ' ';
    while (*pattern) {
        size_t length = strcspn(pattern, " ");

        if (*pattern != '^' && !token_fits(window, window->tokens[index++], pattern, length))
            return false;
        pattern += length + (pattern[length] == ' ');
    }
    return true;
}

/* For `float x` and `vec3 f(`, whose type is the token at `index`. */
static const char *declaration_hint(const struct window *window, unsigned index, const char *what)
{
    struct job *job = window->parser->job;
    const struct wgsl_token *token = &window->tokens[index];
    const char *name = token[1].name->text, *type = type_of(window, *token);
    bool is_field = !strcmp(what, "':'");

    if (!type)
        type = token->name->text;
    if (!strcmp(type, "void"))
        return job_format(job, "; " DECLARE "'fn %s(...)', with no return type", name);
    if (token[2].kind == WGSL_TOKEN_OPEN_PARENTHESIS)
        return job_format(job, "; " DECLARE "'fn %s(...) -> %s'", name, type);
    const char *keyword = is_field                            ? ""
                          : token[-1].kind == WGSL_WORD_const ? "const "
                          : token[-1].kind == WGSL_WORD_let   ? "let "
                          : window->parser->brace_depth       ? "var "
                                                              : "var<private> ";
    return job_format(job, "; " DECLARE "'%s%s: %s'", keyword, name, type);
}

/* A mistyped keyword is read as a name, and the error comes at it or soon after. */
static const char *keyword_hint(const struct window *window, bool is_global)
{
    static const enum wgsl_word global_keywords[] = {
        WGSL_WORD_alias,  WGSL_WORD_const, WGSL_WORD_const_assert, WGSL_WORD_diagnostic,
        WGSL_WORD_enable, WGSL_WORD_fn,    WGSL_WORD_override,     WGSL_WORD_requires,
        WGSL_WORD_struct, WGSL_WORD_var};
    struct job *job = window->parser->job;
    struct wgsl_choices keywords = {0};

    if (window->first.kind != WGSL_TOKEN_IDENTIFIER || window->first.name->local ||
        window->first.name->global || type_of(window, window->first))
        return "";
    for (size_t i = 0; is_global && i < COUNT_OF(global_keywords); i++)
        wgsl_add_choices(job, &keywords, global_keywords[i], global_keywords[i]);
    if (!is_global)
        wgsl_add_choices(job, &keywords, WGSL_FIRST_KEYWORD, WGSL_LAST_KEYWORD);
    return wgsl_name_hint(job, window->first.name->text, WGSL_ROLE_SYNTAX, &keywords);
}

/* As in `x f32`, which is not C's `float x`. */
static bool lacks_colon(const struct window *window, const char *what)
{
    uint32_t before = window->tokens[BEFORE - 2].kind;
    bool is_declaring = !strcmp(what, "':'") || before == WGSL_WORD_var ||
                        before == WGSL_WORD_let || before == WGSL_WORD_const ||
                        before == WGSL_WORD_override;

    return is_declaring && fits(window, "N ^ T") && !fits(window, "T ^");
}

const char *wgsl_syntax_hint(struct wgsl_parser *parser, const char *what)
{
    struct window window = look_around(parser);
    bool is_at_start = !strcmp(what, "a declaration");
    bool is_after_name = !strcmp(what, "an assignment");

    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        if (text_after(what, habits[i].expected) && fits(&window, habits[i].pattern))
            return job_format(parser->job, "; %s", habits[i].hint);
    }
    if (is_at_start)
        window.first = *parser->token;
    const char *hint = is_at_start || is_after_name ? keyword_hint(&window, is_at_start) : "";
    if (*hint)
        return hint;

    if (is_at_start && fits(&window, "^ N N"))
        return declaration_hint(&window, BEFORE, what);
    if (!strcmp(what, "':'") && fits(&window, "N ^ N") &&
        *(hint =
              wgsl_habit_hint(parser->job, window.tokens[BEFORE - 1].name->text, WGSL_ROLE_SYNTAX)))
        return hint;
    if (lacks_colon(&window, what))
        return "; a ':' stands between a name and its type";
    /* `var x: f32` and then a name is only a missing semicolon. */
    if (strcmp(what, "';'") != 0 && !fits(&window, ": N ^") &&
        fits(&window, is_after_name || !strcmp(what, "':'") ? "N ^ N" : "T ^ N"))
        return declaration_hint(&window, BEFORE - 1, what);
    if (is_after_name && fits(&window, "$ T > ^ N"))
        return "; a declaration starts with 'var', 'let' or 'const', and its type follows the name";
    return "";
}
