/* Expressions, of which types are a kind. WGSL has no single ladder of precedence: bitwise,
 * shift, comparison and short-circuit operators mix only through parentheses. WGSL
 * #expression-grammar and #operator-precedence-associativity. */
#include "wgsl/parse/parser.h"

static _Noreturn void fail_depth(struct wgsl_parser *parser, struct wgsl_span span)
{
    wgsl_fail_limit(parser->reporter, span, "the nesting of this expression",
                    WGSL_MAX_EXPRESSION_DEPTH);
}

static struct wgsl_expression *new_expression(struct wgsl_parser *parser,
                                              enum wgsl_expression_kind kind, uint32_t start,
                                              uint32_t slots)
{
    struct wgsl_expression *expression =
        job_allocate(parser->job, 1, sizeof *expression + slots * sizeof *expression->operands);

    *expression = (struct wgsl_expression){.kind = kind, .span = {start, parser->previous_end}};
    return expression;
}

static void deepen(struct wgsl_parser *parser, struct wgsl_expression *expression, unsigned depth)
{
    if (depth > WGSL_MAX_EXPRESSION_DEPTH)
        fail_depth(parser, expression->span);
    expression->depth = (uint8_t)MAX(expression->depth, depth);
}

static void add_operand(struct wgsl_parser *parser, struct wgsl_expression *expression,
                        struct wgsl_expression *operand)
{
    expression->operands[expression->count++] = operand;
    deepen(parser, expression, operand->depth + 1u);
}

struct wgsl_expression *wgsl_parse_increment(struct wgsl_parser *parser, uint32_t start,
                                             struct wgsl_expression *target)
{
    enum wgsl_operator op = parser->token->kind == WGSL_TOKEN_INCREMENT ? WGSL_ADD : WGSL_SUBTRACT;

    wgsl_advance(parser);
    struct wgsl_expression *binary = new_expression(parser, WGSL_EXPRESSION_BINARY, start, 2);
    binary->op = op;
    add_operand(parser, binary, target);
    return binary;
}

struct wgsl_expression *wgsl_new_binary(struct wgsl_parser *parser, uint32_t start,
                                        enum wgsl_operator op, struct wgsl_expression *left,
                                        struct wgsl_expression *right)
{
    struct wgsl_expression *binary = new_expression(parser, WGSL_EXPRESSION_BINARY, start, 2);

    binary->op = op;
    if (left->kind == WGSL_EXPRESSION_BINARY) {
        binary->operands[binary->count++] = left;
        binary->depth = left->depth;
    } else {
        add_operand(parser, binary, left);
    }
    add_operand(parser, binary, right);
    return binary;
}

/* After the opening token. */
static struct wgsl_expression *parse_list(struct wgsl_parser *parser,
                                          enum wgsl_expression_kind kind, uint32_t start,
                                          enum wgsl_token_kind closer)
{
    uint32_t first = parser->stack.count;

    do {
        if (parser->stack.count - first == WGSL_MAX_ARGUMENTS)
            wgsl_fail_limit(parser->reporter, parser->token->span, "the number of arguments",
                            WGSL_MAX_ARGUMENTS);
        struct wgsl_expression *item = wgsl_parse_expression(parser);
        VECTOR_PUSH(parser->job, &parser->stack, item);
    } while (wgsl_list_continues(parser, closer));

    struct wgsl_expression *list = new_expression(parser, kind, start, parser->stack.count - first);
    for (uint32_t i = first; i < parser->stack.count; i++)
        add_operand(parser, list, parser->stack.items[i]);
    parser->stack.count = first;
    return list;
}

struct wgsl_expression *wgsl_parse_template_list(struct wgsl_parser *parser, uint32_t start)
{
    wgsl_advance(parser);
    return parse_list(parser, WGSL_EXPRESSION_NAME, start, WGSL_TOKEN_CLOSE_TEMPLATE);
}

/* Whether a `<` after this name is surely meant to open a template list. A module may declare
 * such a name further on, so only a source with an error is read that way. */
static bool is_generator(struct wgsl_parser *parser, const struct wgsl_name *name)
{
    uint32_t word = name->id;

    return parser->reporter->recovers && !name->global &&
           (WGSL_WORD_IS(SHAPE, word) || WGSL_WORD_IS(TEXTURE, word) || word == WGSL_WORD_array ||
            word == WGSL_WORD_atomic || word == WGSL_WORD_ptr || word == WGSL_WORD_bitcast ||
            word == WGSL_WORD_bufferView || word == WGSL_WORD_bufferArrayView) &&
           wgsl_token_at(&parser->lexer, parser->token->span.end).kind == WGSL_TOKEN_IDENTIFIER;
}

static struct wgsl_expression *use_local(struct wgsl_parser *parser, struct wgsl_token token)
{
    struct wgsl_declaration *local = token.name->local;
    bool has_template = parser->token->kind == WGSL_TOKEN_OPEN_TEMPLATE;

    if (has_template && local->kind == WGSL_DECLARATION_BROKEN) {
        wgsl_parse_template_list(parser, token.span.start);
    } else if (has_template || local->is_bypassed) {
        wgsl_report(parser->reporter, WGSL_ERROR, token.span,
                    has_template ? "'%s' takes no template arguments; parentheses keep a '<' and a "
                                   "later '>' apart"
                                 : "'continuing' uses '%s', whose declaration a 'continue' skips",
                    token.name->text);
        wgsl_note(parser->reporter, local->span, "'%s' is declared here", token.name->text);
        wgsl_stop(parser->reporter);
    }
    struct wgsl_expression *use =
        new_expression(parser, WGSL_EXPRESSION_IDENTIFIER, token.span.start, 0);
    use->declaration = local;
    return use;
}

static struct wgsl_expression *parse_name(struct wgsl_parser *parser)
{
    struct wgsl_token token = *parser->token;
    uint32_t user = parser->module->globals.count + 1;

    wgsl_advance(parser);
    if (token.name->local)
        return use_local(parser, token);
    if (token.name->mentioned_by != user) {
        token.name->mentioned_by = user;
        VECTOR_PUSH(parser->job, &parser->mentions, (struct wgsl_mention){token.name, token.span});
    }
    if (parser->token->kind == WGSL_TOKEN_OPERATOR + WGSL_LESS && is_generator(parser, token.name))
        wgsl_fail_template_list(parser);
    struct wgsl_expression *use =
        parser->token->kind == WGSL_TOKEN_OPEN_TEMPLATE
            ? wgsl_parse_template_list(parser, token.span.start)
            : new_expression(parser, WGSL_EXPRESSION_NAME, token.span.start, 0);
    use->name = token.name;
    return use;
}

struct wgsl_expression *wgsl_parse_type(struct wgsl_parser *parser)
{
    if (parser->token->kind != WGSL_TOKEN_IDENTIFIER)
        wgsl_fail_expected(parser, "a type");
    struct wgsl_expression *type = parse_name(parser);

    if (parser->token->kind == WGSL_TOKEN_OPERATOR + WGSL_LESS)
        wgsl_fail_template_list(parser);
    return type;
}

static struct wgsl_expression *parse_name_or_call(struct wgsl_parser *parser)
{
    struct wgsl_expression *name = parse_name(parser);

    if (!wgsl_accept(parser, WGSL_TOKEN_OPEN_PARENTHESIS))
        return name;
    struct wgsl_expression *call =
        wgsl_accept(parser, WGSL_TOKEN_CLOSE_PARENTHESIS)
            ? new_expression(parser, WGSL_EXPRESSION_INVOKE, name->span.start, 0)
            : parse_list(parser, WGSL_EXPRESSION_INVOKE, name->span.start,
                         WGSL_TOKEN_CLOSE_PARENTHESIS);
    call->callee = name;
    call->severities = parser->severities;
    deepen(parser, call, name->depth + 1u);
    return call;
}

static struct wgsl_expression *parse_literal(struct wgsl_parser *parser)
{
    struct wgsl_span span = parser->token->span;
    const struct wgsl_constant *value;

    if (parser->token->kind == WGSL_TOKEN_NUMBER) {
        value = parser->token->number;
    } else {
        struct wgsl_constant *truth = wgsl_constant_new(parser->job, wgsl_scalar_type(WGSL_BOOL));
        truth->parts[0].integer = parser->token->kind == WGSL_WORD_true;
        value = truth;
    }
    if (value->type->scalar == WGSL_F16 && !(parser->module->extensions & WGSL_ENABLE_F16))
        wgsl_require(parser->module, WGSL_ENABLE_F16, span,
                     job_format(parser->job, "%.*s", (int)(span.end - span.start),
                                parser->lexer.text + span.start));
    wgsl_advance(parser);

    struct wgsl_expression *literal =
        new_expression(parser, WGSL_EXPRESSION_LITERAL, span.start, 0);
    literal->type = value->type;
    literal->value = value;
    return literal;
}

static struct wgsl_expression *parse_primary(struct wgsl_parser *parser)
{
    switch (parser->token->kind) {
    case WGSL_TOKEN_IDENTIFIER:
        return parse_name_or_call(parser);
    case WGSL_TOKEN_NUMBER:
    case WGSL_WORD_true:
    case WGSL_WORD_false:
        return parse_literal(parser);
    case WGSL_TOKEN_OPEN_PARENTHESIS: {
        wgsl_advance(parser);
        struct wgsl_expression *inner = wgsl_parse_expression(parser);
        wgsl_expect(parser, WGSL_TOKEN_CLOSE_PARENTHESIS);
        return inner;
    }
    default:
        wgsl_fail_expected(parser, "an expression");
    }
}

static struct wgsl_expression *parse_accesses(struct wgsl_parser *parser)
{
    uint32_t start = parser->token->span.start;
    struct wgsl_expression *base = parse_primary(parser), *access;

    for (;; base = access) {
        if (wgsl_accept(parser, WGSL_TOKEN_DOT)) {
            const struct wgsl_name *name = wgsl_expect_identifier(parser, "a member's name").name;
            access = new_expression(parser, WGSL_EXPRESSION_DOT, start, 1);
            access->name = name;
            add_operand(parser, access, base);
        } else if (wgsl_accept(parser, WGSL_TOKEN_OPEN_BRACKET)) {
            struct wgsl_expression *index = wgsl_parse_expression(parser);
            wgsl_expect(parser, WGSL_TOKEN_CLOSE_BRACKET);
            access = new_expression(parser, WGSL_EXPRESSION_INDEX, start, 2);
            add_operand(parser, access, base);
            add_operand(parser, access, index);
        } else {
            return base;
        }
    }
}

/* Within an expression, `--` is two minus signs. */
static void advance_operator(struct wgsl_parser *parser)
{
    if (parser->token->kind == WGSL_TOKEN_DECREMENT) {
        parser->token->kind = WGSL_TOKEN_OPERATOR + WGSL_SUBTRACT;
        parser->token->span.start++;
    } else {
        wgsl_advance(parser);
    }
}

/* The current token as an operator, or else a number past every operator. */
static uint32_t peek_operator(const struct wgsl_parser *parser)
{
    uint32_t kind = parser->token->kind;
    return kind == WGSL_TOKEN_DECREMENT ? WGSL_SUBTRACT : kind - WGSL_TOKEN_OPERATOR;
}

static struct wgsl_expression *parse_prefixed(struct wgsl_parser *parser,
                                              enum wgsl_expression_kind kind, enum wgsl_operator op)
{
    uint32_t start = parser->token->span.start;

    advance_operator(parser);
    struct wgsl_expression *operand = wgsl_parse_unary(parser);
    struct wgsl_expression *unary = new_expression(parser, kind, start, 1);
    unary->op = op;
    add_operand(parser, unary, operand);
    return unary;
}

struct wgsl_expression *wgsl_parse_unary(struct wgsl_parser *parser)
{
    struct wgsl_expression *result;
    uint32_t op = peek_operator(parser);

    if (parser->expression_depth++ > WGSL_MAX_EXPRESSION_DEPTH)
        fail_depth(parser, parser->token->span);
    if (op >= WGSL_OPERATOR_COUNT)
        result = parse_accesses(parser);
    else if (op == WGSL_SUBTRACT)
        result = parse_prefixed(parser, WGSL_EXPRESSION_UNARY, WGSL_NEGATE);
    else if (op == WGSL_NOT || op == WGSL_COMPLEMENT)
        result = parse_prefixed(parser, WGSL_EXPRESSION_UNARY, op);
    else if (op == WGSL_MULTIPLY)
        result = parse_prefixed(parser, WGSL_EXPRESSION_INDIRECTION, op);
    else if (op == WGSL_AND)
        result = parse_prefixed(parser, WGSL_EXPRESSION_ADDRESS, op);
    else
        wgsl_fail_expected(parser, "an expression");
    parser->expression_depth--;
    return result;
}

/* --- Binary operators --- */

enum level { UNARY, MULTIPLICATIVE, ADDITIVE, SHIFT, RELATIONAL, BITWISE, LOGICAL };

#define LEVEL(name) (1u << (name))
#define ARITHMETIC (LEVEL(UNARY) | LEVEL(MULTIPLICATIVE) | LEVEL(ADDITIVE))

static const uint8_t levels[WGSL_SHORT_OR + 1] = {
    [WGSL_MULTIPLY] = MULTIPLICATIVE,
    [WGSL_DIVIDE] = MULTIPLICATIVE,
    [WGSL_REMAINDER] = MULTIPLICATIVE,
    [WGSL_ADD] = ADDITIVE,
    [WGSL_SUBTRACT] = ADDITIVE,
    [WGSL_SHIFT_LEFT] = SHIFT,
    [WGSL_SHIFT_RIGHT] = SHIFT,
    [WGSL_EQUAL] = RELATIONAL,
    [WGSL_NOT_EQUAL] = RELATIONAL,
    [WGSL_LESS] = RELATIONAL,
    [WGSL_LESS_EQUAL] = RELATIONAL,
    [WGSL_GREATER] = RELATIONAL,
    [WGSL_GREATER_EQUAL] = RELATIONAL,
    [WGSL_AND] = BITWISE,
    [WGSL_OR] = BITWISE,
    [WGSL_XOR] = BITWISE,
    [WGSL_SHORT_AND] = LOGICAL,
    [WGSL_SHORT_OR] = LOGICAL,
};

/* The levels that may stand, without parentheses, as an operand of each level. */
static const uint8_t operand_levels[] = {
    [MULTIPLICATIVE] = LEVEL(UNARY), [ADDITIVE] = LEVEL(UNARY) | LEVEL(MULTIPLICATIVE),
    [SHIFT] = LEVEL(UNARY),          [RELATIONAL] = ARITHMETIC | LEVEL(SHIFT),
    [BITWISE] = LEVEL(UNARY),        [LOGICAL] = ARITHMETIC | LEVEL(SHIFT) | LEVEL(RELATIONAL),
};

/* Whether `a previous b next c` means `(a previous b) next c`. */
static bool chains(enum wgsl_operator previous, enum wgsl_operator next)
{
    enum level level = levels[next];

    if (levels[previous] != level)
        return operand_levels[level] & LEVEL(levels[previous]);
    return level <= ADDITIVE || (level >= BITWISE && previous == next);
}

/* An expression whose operators are all of the given levels. */
static struct wgsl_expression *parse_binary(struct wgsl_parser *parser, unsigned allowed)
{
    uint32_t start = parser->token->span.start, previous = WGSL_OPERATOR_COUNT, op;
    struct wgsl_expression *left = wgsl_parse_unary(parser);

    for (; (op = peek_operator(parser)) <= WGSL_SHORT_OR && allowed & LEVEL(levels[op]);
         previous = op) {
        if (previous != WGSL_OPERATOR_COUNT && !chains(previous, op))
            wgsl_fail(parser->reporter, parser->token->span, "'%s' after '%s' needs parentheses",
                      wgsl_operator_texts[op], wgsl_operator_texts[previous]);
        advance_operator(parser);
        struct wgsl_expression *right = parse_binary(parser, operand_levels[levels[op]]);
        left = wgsl_new_binary(parser, start, op, left, right);
    }
    return left;
}

struct wgsl_expression *wgsl_parse_expression(struct wgsl_parser *parser)
{
    return parse_binary(parser, ~0u);
}

void wgsl_fail_template_list(struct wgsl_parser *parser)
{
    struct wgsl_span opener = parser->token->span;

    do {
        wgsl_advance(parser);
        parse_binary(parser, ARITHMETIC | LEVEL(BITWISE));
    } while (parser->token->kind == WGSL_TOKEN_COMMA);
    wgsl_report_expected(parser, "',' or '>'");
    wgsl_note(parser->reporter, opener, "the template list starts here");
    wgsl_stop(parser->reporter);
}
