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

static uint16_t parse_word(struct wgsl_parser *parser, enum wgsl_word first, enum wgsl_word last,
                           const char *what)
{
    struct wgsl_token token = wgsl_expect_identifier(parser, what);

    if (token.name->id >= first && token.name->id <= last)
        return (uint16_t)token.name->id;
    wgsl_report(parser->reporter, WGSL_ERROR, token.span, "'%s' is not %s", token.name->text, what);
    wgsl_remark(parser->reporter, "the choices are:");
    for (enum wgsl_word word = first; word <= last; word++)
        wgsl_remark(parser->reporter, "    %s", wgsl_word_text(word));
    wgsl_stop(parser->reporter);
}

#define PARSE_WORD(parser, group, what)                                                            \
    parse_word(parser, WGSL_FIRST_##group, WGSL_LAST_##group, what)

static void parse_names(struct wgsl_parser *parser, struct wgsl_attribute *attribute)
{
    bool is_builtin = attribute->word == WGSL_WORD_builtin;

    wgsl_expect(parser, WGSL_TOKEN_OPEN_PARENTHESIS);
    attribute->names[0] = is_builtin ? PARSE_WORD(parser, BUILTIN_VALUE, "a built-in value")
                                     : PARSE_WORD(parser, INTERPOLATION, "an interpolation type");
    if (!wgsl_list_continues(parser, WGSL_TOKEN_CLOSE_PARENTHESIS))
        return;
    if (is_builtin && attribute->names[0] != WGSL_WORD_frag_depth)
        wgsl_fail_expected_token(parser, WGSL_TOKEN_CLOSE_PARENTHESIS);
    attribute->names[1] = is_builtin ? PARSE_WORD(parser, DEPTH_MODE, "a depth mode")
                                     : PARSE_WORD(parser, SAMPLING, "an interpolation sampling");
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
        wgsl_fail(parser->reporter, token.span, "there is no attribute '%s'", token.name->text);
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

struct wgsl_attribute *wgsl_parse_attributes(struct wgsl_parser *parser)
{
    struct wgsl_attribute *list = NULL, **end = &list;
    uint32_t list_start = parser->token->span.start;

    while (parser->token->kind == WGSL_TOKEN_AT) {
        struct wgsl_attribute *attribute = parse_attribute(parser, list_start);
        const struct wgsl_attribute *other = wgsl_attribute(list, attribute->word);

        if (!other) {
            *end = attribute;
            end = &attribute->next;
        } else if (attribute->word != WGSL_WORD_diagnostic) {
            wgsl_report(parser->reporter, WGSL_ERROR, attribute->span, "@%s is given twice",
                        wgsl_word_text(attribute->word));
            wgsl_note(parser->reporter, other->span, "the first is here");
            wgsl_stop(parser->reporter);
        }
    }
    return list;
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
