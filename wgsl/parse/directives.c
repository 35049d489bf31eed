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
    module->extensions |= extension; /* one error is enough */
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

    struct wgsl_choices choices = {0};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        wgsl_add_choices(parser->job, &choices, extensions[i].word, extensions[i].word);
    wgsl_report_choices(
        parser->reporter, WGSL_ERROR, token.span, token.name->text, WGSL_ROLE_EXTENSION, &choices,
        job_format(parser->job, "there is no extension '%s' to enable", token.name->text));
    wgsl_stop(parser->reporter);
}

/* WGSL #language-extensions-sec. */
static void parse_required(struct wgsl_parser *parser)
{
    struct wgsl_token token = wgsl_expect_identifier(parser, "a language extension's name");
    static const uint16_t words[][2] = {
        {WGSL_FIRST_LANGUAGE_EXTENSION, WGSL_LAST_LANGUAGE_EXTENSION},
        {WGSL_WORD_subgroup_id, WGSL_WORD_subgroup_id},
        {WGSL_WORD_subgroup_uniformity, WGSL_WORD_subgroup_uniformity},
    };
    struct wgsl_choices choices = {0};

    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (token.name->id >= words[i][0] && token.name->id <= words[i][1])
            return;
    }
    for (size_t i = 0; i < COUNT_OF(words); i++)
        wgsl_add_choices(parser->job, &choices, words[i][0], words[i][1]);
    wgsl_report_choices(
        parser->reporter, WGSL_ERROR, token.span, token.name->text, WGSL_ROLE_LANGUAGE_EXTENSION,
        &choices, job_format(parser->job, "there is no language extension '%s'", token.name->text));
    wgsl_stop(parser->reporter);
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

static void warn_of_rule(struct wgsl_parser *parser, struct wgsl_token token)
{
    struct wgsl_choices choices = {0};

    wgsl_add_choices(parser->job, &choices, WGSL_FIRST_RULE, WGSL_LAST_RULE);
    wgsl_report_choices(
        parser->reporter, WGSL_WARNING, token.span, token.name->text, 0, &choices,
        job_format(parser->job, "there is no diagnostic rule '%s'", token.name->text));
}

void wgsl_parse_filter(struct wgsl_parser *parser, uint32_t list_start)
{
    wgsl_expect(parser, WGSL_TOKEN_OPEN_PARENTHESIS);
    enum wgsl_severity severity =
        WGSL_PARSE_WORD(parser, SEVERITY, "a severity") - WGSL_FIRST_SEVERITY;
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
        warn_of_rule(parser, first);
    }
    record_filter(parser, rule,
                  (struct filter){list_start, severity, {first.span.start, parser->previous_end}});
    wgsl_accept(parser, WGSL_TOKEN_COMMA);
    wgsl_expect(parser, WGSL_TOKEN_CLOSE_PARENTHESIS);
}

static void parse_directive(struct wgsl_parser *parser, void *unused)
{
    (void)unused;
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
        wgsl_fail_expected(parser, "a declaration");
    }
}

void wgsl_parse_directives(struct wgsl_parser *parser)
{
    for (unsigned rule = 0; rule < WGSL_RULE_COUNT; rule++)
        parser->severities |= WGSL_ERROR << 2 * rule;

    /* Directives may still follow a preprocessor's line, which starts with an invalid token. */
    while (parser->token->kind == WGSL_WORD_enable || parser->token->kind == WGSL_WORD_requires ||
           parser->token->kind == WGSL_WORD_diagnostic || parser->token->kind == WGSL_TOKEN_INVALID)
        wgsl_parse_part(parser, WGSL_PART_GLOBAL, parse_directive, NULL);
}
