/* Declarations, and the module that holds them. */
#include "wgsl/parse/parser.h"

static struct wgsl_declaration *new_declaration(struct wgsl_parser *parser,
                                                enum wgsl_declaration_kind kind)
{
    struct wgsl_declaration *declaration = job_allocate(parser->job, 1, sizeof *declaration);

    *declaration = (struct wgsl_declaration){
        .kind = kind,
        .id = parser->module->declaration_count++,
        .span = parser->token->span,
    };
    return declaration;
}

static struct wgsl_declaration *parse_named(struct wgsl_parser *parser,
                                            enum wgsl_declaration_kind kind)
{
    struct wgsl_declaration *declaration = new_declaration(parser, kind);

    declaration->name = wgsl_expect_identifier(parser, "a name").name;
    return declaration;
}

static struct wgsl_declaration *parse_assertion(struct wgsl_parser *parser)
{
    struct wgsl_declaration *assertion = new_declaration(parser, WGSL_DECLARATION_ASSERTION);

    wgsl_advance(parser);
    assertion->condition = wgsl_parse_expression(parser);
    return assertion;
}

/* WGSL #var-and-value-decl-grammar. */
struct wgsl_declaration *wgsl_parse_value_declaration(struct wgsl_parser *parser)
{
    uint32_t keyword = parser->token->kind;
    enum wgsl_declaration_kind kind = keyword == WGSL_WORD_let     ? WGSL_DECLARATION_LET
                                      : keyword == WGSL_WORD_var   ? WGSL_DECLARATION_VAR
                                      : keyword == WGSL_WORD_const ? WGSL_DECLARATION_CONST
                                                                   : WGSL_DECLARATION_OVERRIDE;
    struct wgsl_expression *template_list = NULL;

    if (keyword == WGSL_WORD_const_assert)
        return parse_assertion(parser);
    wgsl_advance(parser);
    if (kind == WGSL_DECLARATION_VAR && parser->token->kind == WGSL_TOKEN_OPEN_TEMPLATE)
        template_list = wgsl_parse_template_list(parser, parser->token->span.start);
    else if (kind == WGSL_DECLARATION_VAR && parser->token->kind == WGSL_TOKEN_OPERATOR + WGSL_LESS)
        wgsl_fail_template_list(parser);

    struct wgsl_declaration *declaration = parse_named(parser, kind);
    declaration->template_list = template_list;
    if (wgsl_accept(parser, WGSL_TOKEN_COLON))
        declaration->type_expression = wgsl_parse_type(parser);
    if (wgsl_accept(parser, WGSL_TOKEN_ASSIGN))
        declaration->initializer = wgsl_parse_expression(parser);
    else if (kind == WGSL_DECLARATION_LET || kind == WGSL_DECLARATION_CONST)
        wgsl_fail_expected(parser, "'=' and an initializer");
    else if (!declaration->type_expression)
        wgsl_fail_expected(parser, "a type or an initializer");
    return declaration;
}

/* Members or parameters, after the opening token. */
static struct wgsl_declaration **parse_fields(struct wgsl_parser *parser,
                                              enum wgsl_declaration_kind kind, uint32_t *count)
{
    bool is_member = kind == WGSL_DECLARATION_MEMBER;
    uint32_t limit = is_member ? WGSL_MAX_MEMBERS : WGSL_MAX_PARAMETERS;
    uint32_t first = parser->stack.count;

    do {
        struct wgsl_attribute *attributes = wgsl_parse_attributes(parser);
        struct wgsl_declaration *field = parse_named(parser, kind);

        if (++*count > limit)
            wgsl_fail_limit(parser->reporter, field->span,
                            is_member ? "the number of members" : "the number of parameters",
                            limit);
        wgsl_place_attributes(parser, attributes,
                              is_member ? WGSL_PLACE_MEMBER : WGSL_PLACE_PARAMETER);
        field->attributes = attributes;
        wgsl_expect(parser, WGSL_TOKEN_COLON);
        field->type_expression = wgsl_parse_type(parser);
        VECTOR_PUSH(parser->job, &parser->stack, field);
    } while (wgsl_list_continues(parser, is_member ? WGSL_TOKEN_CLOSE_BRACE
                                                   : WGSL_TOKEN_CLOSE_PARENTHESIS));
    return wgsl_pop_list(parser, first);
}

/* WGSL #struct-types. */
static struct wgsl_declaration *parse_struct(struct wgsl_parser *parser)
{
    struct wgsl_declaration *declaration = parse_named(parser, WGSL_DECLARATION_STRUCT);

    wgsl_expect(parser, WGSL_TOKEN_OPEN_BRACE);
    declaration->member_count = 0;
    declaration->members =
        parse_fields(parser, WGSL_DECLARATION_MEMBER, &declaration->member_count);
    return declaration;
}

/* WGSL #type-aliases. */
static struct wgsl_declaration *parse_alias(struct wgsl_parser *parser)
{
    struct wgsl_declaration *declaration = parse_named(parser, WGSL_DECLARATION_ALIAS);

    wgsl_expect(parser, WGSL_TOKEN_ASSIGN);
    declaration->type_expression = wgsl_parse_type(parser);
    wgsl_expect(parser, WGSL_TOKEN_SEMICOLON);
    return declaration;
}

/* WGSL #function-declaration-sec. */
static struct wgsl_declaration *parse_function(struct wgsl_parser *parser)
{
    struct wgsl_declaration *declaration = parse_named(parser, WGSL_DECLARATION_FUNCTION);
    struct wgsl_function *function = JOB_NEW(parser->job, struct wgsl_function);
    struct wgsl_scope outer = wgsl_open_scope(parser);

    declaration->function = function;
    function->first_local = parser->module->declaration_count;
    wgsl_expect(parser, WGSL_TOKEN_OPEN_PARENTHESIS);
    if (!wgsl_accept(parser, WGSL_TOKEN_CLOSE_PARENTHESIS))
        function->parameters =
            parse_fields(parser, WGSL_DECLARATION_PARAMETER, &function->parameter_count);
    if (wgsl_accept(parser, WGSL_TOKEN_ARROW)) {
        function->result_attributes = wgsl_parse_attributes(parser);
        wgsl_place_attributes(parser, function->result_attributes, WGSL_PLACE_PARAMETER);
        declaration->type_expression = wgsl_parse_type(parser);
    }

    /* Parameters are in scope in the body alone. */
    for (uint32_t i = 0; i < function->parameter_count; i++)
        wgsl_declare(parser, function->parameters[i]);
    function->body = wgsl_parse_function_body(parser);
    function->local_count = parser->module->declaration_count - function->first_local;
    wgsl_close_scope(parser, outer);
    return declaration;
}

static struct wgsl_declaration *parse_after_attributes(struct wgsl_parser *parser)
{
    switch (parser->token->kind) {
    case WGSL_WORD_fn:
        wgsl_advance(parser);
        return parse_function(parser);
    case WGSL_WORD_struct:
        wgsl_advance(parser);
        return parse_struct(parser);
    case WGSL_WORD_alias:
        wgsl_advance(parser);
        return parse_alias(parser);
    case WGSL_WORD_var:
    case WGSL_WORD_const:
    case WGSL_WORD_override:
    case WGSL_WORD_const_assert: {
        struct wgsl_declaration *declaration = wgsl_parse_value_declaration(parser);
        wgsl_expect(parser, WGSL_TOKEN_SEMICOLON);
        return declaration;
    }
    case WGSL_WORD_let:
        wgsl_fail(parser->reporter, parser->token->span,
                  "'let' can only be used in a function; write 'const' here");
    case WGSL_WORD_enable:
    case WGSL_WORD_requires:
    case WGSL_WORD_diagnostic:
        wgsl_fail(parser->reporter, parser->token->span, "'%s' must come before every declaration",
                  parser->token->name->text);
    default:
        wgsl_fail_expected(parser, "a declaration");
    }
}

static void add_global(struct wgsl_parser *parser, struct wgsl_declaration *declaration)
{
    struct wgsl_global *global = job_allocate(parser->job, 1, sizeof *global);

    *global = (struct wgsl_global){
        .mentions = job_copy(parser->job, parser->mentions.items, parser->mentions.count,
                             sizeof *global->mentions),
        .mention_count = parser->mentions.count,
        .index = parser->module->globals.count,
        .is_flawed = parser->is_flawed,
    };
    declaration->global = global;
    wgsl_declare(parser, declaration);
    parser->mentions.count = 0;
    VECTOR_PUSH(parser->job, &parser->module->globals, declaration);
}

void wgsl_declare_broken(struct wgsl_parser *parser, struct wgsl_token token, bool is_global)
{
    struct wgsl_declaration *declaration = new_declaration(parser, WGSL_DECLARATION_BROKEN);

    declaration->name = token.name;
    declaration->span = token.span;
    (is_global ? add_global : wgsl_declare)(parser, declaration);
}

static void parse_global(struct wgsl_parser *parser, void *unused)
{
    static const uint8_t places[WGSL_DECLARATION_ASSERTION + 1] = {
        [WGSL_DECLARATION_FUNCTION] = WGSL_PLACE_FUNCTION,
        [WGSL_DECLARATION_VAR] = WGSL_PLACE_VAR,
        [WGSL_DECLARATION_OVERRIDE] = WGSL_PLACE_OVERRIDE,
    };
    uint8_t severities = parser->severities;
    struct wgsl_attribute *attributes = wgsl_parse_attributes(parser);
    struct wgsl_declaration *declaration = parse_after_attributes(parser);

    (void)unused;
    wgsl_place_attributes(parser, attributes, places[declaration->kind]);
    declaration->attributes = attributes;
    parser->severities = severities;
    add_global(parser, declaration);
}

/* As with any predeclared name, the module's own declaration hides it. */
static struct wgsl_declaration *predeclare(struct wgsl_parser *parser, const char *text,
                                           enum wgsl_declaration_kind kind,
                                           const struct wgsl_type *type)
{
    struct wgsl_declaration *declaration = new_declaration(parser, kind);
    uint32_t hash = WGSL_HASH_START, length = 0;

    for (; text[length]; length++)
        hash = wgsl_hash_byte(hash, (uint8_t)text[length]);
    declaration->name = wgsl_intern(&parser->lexer, text, length, hash);
    declaration->type = type;
    if (!declaration->name->global)
        add_global(parser, declaration);
    return declaration;
}

static void predeclare_width(struct wgsl_parser *parser, const char *name, unsigned width)
{
    struct wgsl_constant *value =
        wgsl_constant_new(parser->job, wgsl_scalar_type(WGSL_ABSTRACT_INT));

    value->parts[0].integer = width;
    predeclare(parser, name, WGSL_DECLARATION_CONST, value->type)->value = value;
}

struct wgsl_module *wgsl_new_module(struct job *job, const struct wgsl_source *source,
                                    struct wgsl_diagnostics *diagnostics, bool errors_only)
{
    struct wgsl_module *module = JOB_NEW(job, struct wgsl_module);
    size_t mark = source->size >= 3 && !memcmp(source->text, "\xEF\xBB\xBF", 3) ? 3 : 0;

    diagnostics->mark_size = (uint32_t)mark;
    module->types.job = job;
    module->reporter = (struct wgsl_reporter){
        .job = job,
        .path = source->path,
        .text = source->size ? source->text + mark : "",
        .size = (uint32_t)MIN(source->size - mark, WGSL_MAX_SOURCE_SIZE),
        .diagnostics = diagnostics,
        .errors_only = errors_only,
    };
    if (source->size - mark > WGSL_MAX_SOURCE_SIZE)
        wgsl_fail_limit(&module->reporter, (struct wgsl_span){0}, "the source's size in bytes",
                        WGSL_MAX_SOURCE_SIZE);
    module->holds_polyfill = source->given_type;
    if (source->given_type)
        module->extensions = WGSL_ENABLE_SUBGROUPS | WGSL_ENABLE_PRIMITIVE_INDEX |
                             (source->given_type->flags & WGSL_HAS_F16 ? WGSL_ENABLE_F16 : 0);
    return module;
}

void wgsl_parse(struct wgsl_module *module, const struct wgsl_source *source)
{
    struct wgsl_token before_first = {0};
    struct wgsl_parser parser = {
        .job = module->reporter.job,
        .module = module,
        .reporter = &module->reporter,
        .token = &before_first,
        .last_token = &before_first,
    };

    wgsl_lexer_start(&parser.lexer, parser.reporter);
    wgsl_advance(&parser);
    wgsl_parse_directives(&parser);
    while (parser.token->kind != WGSL_TOKEN_END) {
        if (!wgsl_accept(&parser, WGSL_TOKEN_SEMICOLON))
            wgsl_parse_part(&parser, WGSL_PART_GLOBAL, parse_global, NULL);
    }
    if (source->given_type) {
        predeclare(&parser, "T", WGSL_DECLARATION_ALIAS, source->given_type);
        predeclare_width(&parser, "RESULT_WIDTH", source->result_width);
        predeclare_width(&parser, "OPERAND_WIDTH", source->operand_width);
    }
}
