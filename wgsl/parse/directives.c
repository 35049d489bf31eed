/* `enable`, `requires` and diagnostic filters. */
#include "wgsl/parse/parser.h"

static const struct {
    uint16_t word;
    uint8_t extension, implied;
} extensions[] = {
    {WGSL_WORD_f16, WGSL_ENABLE_F16},
    {WGSL_WORD_clip_distances, WGSL_ENABLE_CLIP_DISTANCES},
    {WGSL_WORD_dual_source_blending, WGSL_ENABLE_DUAL_SOURCE_BLENDING},
    {WGSL_WORD_subgroups, WGSL_ENABLE_SUBGROUPS},
    {WGSL_WORD_primitive_index, WGSL_ENABLE_PRIMITIVE_INDEX},
    {WGSL_WORD_subgroup_size_control, WGSL_ENABLE_SUBGROUP_SIZE_CONTROL, WGSL_ENABLE_SUBGROUPS},
};

struct filter {
    uint32_t list_start;
    enum wgsl_severity severity;
    struct wgsl_span span;
};

void wgsl_require(struct wgsl_module *module, enum wgsl_extension extension, struct wgsl_span span,
                  const char *what)
{
    if (module->extensions & extension)
        return;
    size_t row = 0;
    while (extensions[row].extension != extension)
        row++;
    const char *name = wgsl_word_text(extensions[row].word);
    wgsl_fail(&module->reporter, span,
              "'%s' needs the %s extension; add 'enable %s;' at the top of the module", what, name,
              name);
}

/* WGSL #enable-extensions-sec. */
static void parse_enabled(struct wgsl_parser *parser)
{
    struct wgsl_token token = wgsl_expect_identifier(parser, "an extension's name");

    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (extensions[i].word == token.name->id) {
            parser->module->extensions |= extensions[i].extension | extensions[i].implied;
            return;
        }
    }
    wgsl_report(parser->reporter, WGSL_ERROR, token.span, "there is no extension '%s' to enable",
                token.name->text);
    wgsl_remark(parser->reporter, "the extensions are:");
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        wgsl_remark(parser->reporter, "    %s", wgsl_word_text(extensions[i].word));
    wgsl_stop(parser->reporter);
}

/* WGSL #language-extensions-sec. */
static void parse_required(struct wgsl_parser *parser)
{
    struct wgsl_token token = wgsl_expect_identifier(parser, "a language extension's name");
    uint32_t word = token.name->id;

    if (!WGSL_WORD_IS(LANGUAGE_EXTENSION, word) && word != WGSL_WORD_subgroup_id &&
        word != WGSL_WORD_subgroup_uniformity)
        wgsl_fail(parser->reporter, token.span, "there is no language extension '%s'",
                  token.name->text);
}

/* Directives may repeat a rule with the same severity (WGSL #diagnostic-filtering). The
 * attributes of one list may not repeat it at all (#diagnostic-attr). */
static void record_filter(struct wgsl_parser *parser, uint64_t rule, struct filter filter)
{
    union map_value *slot = map_at(parser->job, &parser->filters, rule);
    const struct filter *other = slot->pointer;

    if (other && other->list_start == filter.list_start &&
        (other->severity != filter.severity || filter.list_start != WGSL_IN_DIRECTIVE)) {
        wgsl_report(parser->reporter, WGSL_ERROR, filter.span,
                    "this rule already has a diagnostic filter here");
        wgsl_note(parser->reporter, other->span, "the other filter is here");
        wgsl_stop(parser->reporter);
    }
    slot->pointer = job_copy(parser->job, &filter, 1, sizeof filter);
}

void wgsl_parse_filter(struct wgsl_parser *parser, uint32_t list_start)
{
    wgsl_expect(parser, WGSL_TOKEN_OPEN_PARENTHESIS);
    if (parser->token->kind != WGSL_TOKEN_IDENTIFIER ||
        !WGSL_WORD_IS(SEVERITY, parser->token->name->id))
        wgsl_fail_expected(parser, "'error', 'warning', 'info' or 'off'");
    enum wgsl_severity severity = parser->token->name->id - WGSL_FIRST_SEVERITY;
    wgsl_advance(parser);
    wgsl_expect(parser, WGSL_TOKEN_COMMA);

    struct wgsl_token first = wgsl_expect_identifier(parser, "a diagnostic rule");
    uint64_t rule = first.name->id;
    if (wgsl_accept(parser, WGSL_TOKEN_DOT)) {
        /* A rule with a two-part name belongs to some other compiler, and has no effect here. */
        rule = rule << 32 | wgsl_expect_identifier(parser, "a diagnostic rule").name->id;
    } else if (WGSL_WORD_IS(RULE, rule)) {
        unsigned shift = 2 * (unsigned)(rule - WGSL_FIRST_RULE);
        parser->severities = (uint8_t)((parser->severities & ~(3u << shift)) | severity << shift);
    } else {
        wgsl_report(parser->reporter, WGSL_WARNING, first.span, "there is no diagnostic rule '%s'",
                    first.name->text);
    }
    record_filter(parser, rule,
                  (struct filter){list_start, severity, {first.span.start, parser->previous_end}});
    wgsl_accept(parser, WGSL_TOKEN_COMMA);
    wgsl_expect(parser, WGSL_TOKEN_CLOSE_PARENTHESIS);
}

void wgsl_parse_directives(struct wgsl_parser *parser)
{
    for (unsigned rule = 0; rule < WGSL_RULE_COUNT; rule++)
        parser->severities |= WGSL_ERROR << 2 * rule;

    for (;;) {
        if (wgsl_accept(parser, WGSL_WORD_enable)) {
            do
                parse_enabled(parser);
            while (wgsl_list_continues(parser, WGSL_TOKEN_SEMICOLON));
        } else if (wgsl_accept(parser, WGSL_WORD_requires)) {
            do
                parse_required(parser);
            while (wgsl_list_continues(parser, WGSL_TOKEN_SEMICOLON));
        } else if (wgsl_accept(parser, WGSL_WORD_diagnostic)) {
            wgsl_parse_filter(parser, WGSL_IN_DIRECTIVE);
            wgsl_expect(parser, WGSL_TOKEN_SEMICOLON);
        } else {
            return;
        }
    }
}
