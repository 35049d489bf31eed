/* The form of each attribute, and where it may stand. WGSL #attributes. */
#include "wgsl/parse/parser.h"

enum { IO = WGSL_PLACE_PARAMETER | WGSL_PLACE_MEMBER };

static const struct form {
    uint16_t word;
    uint8_t places;
    uint8_t expressions; /* the most that it takes */
    uint8_t extension;
} forms[] = {
    {WGSL_WORD_group, WGSL_PLACE_VAR, 1},
    {WGSL_WORD_binding, WGSL_PLACE_VAR, 1},
    {WGSL_WORD_location, IO, 1},
    {WGSL_WORD_builtin, IO},
    {WGSL_WORD_interpolate, IO},
    {WGSL_WORD_invariant, IO},
    {WGSL_WORD_blend_src, WGSL_PLACE_MEMBER, 1, WGSL_ENABLE_DUAL_SOURCE_BLENDING},
    {WGSL_WORD_align, WGSL_PLACE_MEMBER, 1},
    {WGSL_WORD_size, WGSL_PLACE_MEMBER, 1},
    {WGSL_WORD_id, WGSL_PLACE_OVERRIDE, 1},
    {WGSL_WORD_vertex, WGSL_PLACE_FUNCTION},
    {WGSL_WORD_fragment, WGSL_PLACE_FUNCTION},
    {WGSL_WORD_compute, WGSL_PLACE_FUNCTION},
    {WGSL_WORD_workgroup_size, WGSL_PLACE_FUNCTION, 3},
    {WGSL_WORD_subgroup_size, WGSL_PLACE_FUNCTION, 1, WGSL_ENABLE_SUBGROUP_SIZE_CONTROL},
    {WGSL_WORD_must_use, WGSL_PLACE_FUNCTION},
    {WGSL_WORD_diagnostic, WGSL_PLACE_FUNCTION | WGSL_PLACE_STATEMENT},
};

static const struct form *form_of(uint32_t word)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (forms[i].word == word)
            return &forms[i];
    }
    return NULL;
}

enum wgsl_word wgsl_parse_word(struct wgsl_parser *parser, enum wgsl_word first,
                               enum wgsl_word last, enum wgsl_role role, const char *what)
{
    struct wgsl_token token = wgsl_expect_identifier(parser, what);
    struct wgsl_choices choices = {0};

    if (token.name->id >= first && token.name->id <= last)
        return token.name->id;
    wgsl_add_choices(parser->job, &choices, first, last);
    wgsl_report_choices(parser->reporter, WGSL_ERROR, token.span, token.name->text, role, &choices,
                        job_format(parser->job, "'%s' is not %s", token.name->text, what));
    wgsl_stop(parser->reporter);
}

static _Noreturn void fail_name(struct wgsl_parser *parser, struct wgsl_token token)
{
    struct wgsl_choices choices = {0};

    for (size_t i = 0; i < COUNT_OF(forms); i++)
        wgsl_add_choices(parser->job, &choices, forms[i].word, forms[i].word);
    wgsl_report_choices(parser->reporter, WGSL_ERROR, token.span, token.name->text,
                        WGSL_ROLE_ATTRIBUTE, &choices,
                        job_format(parser->job, "there is no attribute '%s'", token.name->text));
    wgsl_stop(parser->reporter);
}

static void parse_names(struct wgsl_parser *parser, struct wgsl_attribute *attribute)
{
    bool is_builtin = attribute->word == WGSL_WORD_builtin;

    wgsl_expect(parser, WGSL_TOKEN_OPEN_PARENTHESIS);
    attribute->names[0] = is_builtin
                              ? WGSL_PARSE_WORD(parser, BUILTIN_VALUE, "a built-in value")
                              : WGSL_PARSE_WORD(parser, INTERPOLATION, "an interpolation type");
    if (!wgsl_list_continues(parser, WGSL_TOKEN_CLOSE_PARENTHESIS))
        return;
    if (is_builtin && attribute->names[0] != WGSL_WORD_frag_depth)
        wgsl_fail_expected_token(parser, WGSL_TOKEN_CLOSE_PARENTHESIS);
    attribute->names[1] = is_builtin
                              ? WGSL_PARSE_WORD(parser, DEPTH_MODE, "a depth mode")
                              : WGSL_PARSE_WORD(parser, SAMPLING, "an interpolation sampling");
    if (wgsl_list_continues(parser, WGSL_TOKEN_CLOSE_PARENTHESIS))
        wgsl_fail_expected_token(parser, WGSL_TOKEN_CLOSE_PARENTHESIS);
}

static void parse_arguments(struct wgsl_parser *parser, struct wgsl_attribute *attribute,
                            unsigned most)
{
    wgsl_expect(parser, WGSL_TOKEN_OPEN_PARENTHESIS);
    do {
        if (attribute->count == most)
            wgsl_fail(parser->reporter, parser->token->span, "@%s takes at most %u argument%s",
                      wgsl_word_text(attribute->word), most, most == 1 ? "" : "s");
        attribute->arguments[attribute->count++] = wgsl_parse_expression(parser);
    } while (wgsl_list_continues(parser, WGSL_TOKEN_CLOSE_PARENTHESIS));
}

static struct wgsl_attribute *parse_attribute(struct wgsl_parser *parser, uint32_t list_start)
{
    struct wgsl_attribute *attribute = JOB_NEW(parser->job, struct wgsl_attribute);
    uint32_t start = parser->token->span.start;

    wgsl_advance(parser);
    struct wgsl_token token = *parser->token;
    if (!wgsl_accept(parser, WGSL_WORD_diagnostic))
        wgsl_expect_identifier(parser, "an attribute's name");
    const struct form *form = form_of(token.name->id);
    if (!form)
        fail_name(parser, token);
    if (form->extension)
        wgsl_require(parser->module, form->extension, token.span, token.name->text);

    attribute->word = form->word;
    if (form->word == WGSL_WORD_diagnostic)
        wgsl_parse_filter(parser, list_start);
    else if (form->word == WGSL_WORD_builtin || form->word == WGSL_WORD_interpolate)
        parse_names(parser, attribute);
    else if (form->expressions)
        parse_arguments(parser, attribute, form->expressions);
    attribute->span = (struct wgsl_span){start, parser->previous_end};
    return attribute;
}

struct list {
    struct wgsl_attribute *first, **end;
    uint32_t start;
};

static void add_attribute(struct wgsl_parser *parser, void *data)
{
    struct list *list = data;
    struct wgsl_attribute *attribute = parse_attribute(parser, list->start);
    const struct wgsl_attribute *other = wgsl_attribute(list->first, attribute->word);

    if (!other) {
        *list->end = attribute;
        list->end = &attribute->next;
    } else if (attribute->word != WGSL_WORD_diagnostic) {
        wgsl_report(parser->reporter, WGSL_ERROR, attribute->span, "@%s is given twice",
                    wgsl_word_text(attribute->word));
        wgsl_note(parser->reporter, other->span, "the first is here");
        wgsl_stop(parser->reporter);
    }
}

/* Attributes need one another, so with one that is in error the whole list is left out. */
struct wgsl_attribute *wgsl_parse_attributes(struct wgsl_parser *parser)
{
    struct list list = {NULL, &list.first, parser->token->span.start};
    bool is_whole = true;

    while (parser->token->kind == WGSL_TOKEN_AT)
        is_whole &= wgsl_parse_part(parser, WGSL_PART_ATTRIBUTE, add_attribute, &list);
    return is_whole ? list.first : NULL;
}

void wgsl_place_attributes(struct wgsl_parser *parser, const struct wgsl_attribute *list,
                           enum wgsl_place place)
{
    for (; list; list = list->next) {
        if (!(form_of(list->word)->places & place))
            wgsl_fail(parser->reporter, list->span, "@%s cannot be used here",
                      wgsl_word_text(list->word));
    }
}
