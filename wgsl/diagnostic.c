#include "wgsl/diagnostic.h"

#include "wgsl/unicode.h"

enum {
    MAX_WARNINGS = 20, /* finding a line costs a pass over the source */
    CONTEXT = 80,      /* the most characters shown before a span, and from its start on */
};

struct place {
    uint32_t line, column;
    uint32_t line_start;
};

/* Steps over one character. A byte that is not UTF-8 counts as a NUL. */
static uint32_t step(const struct wgsl_reporter *reporter, uint32_t *offset)
{
    uint32_t code_point;
    unsigned length = text_decode(reporter->text + *offset, reporter->size - *offset, &code_point);

    *offset += MAX(length, 1);
    return length ? code_point : 0;
}

static struct place locate(const struct wgsl_reporter *reporter, uint32_t offset)
{
    struct place place = {.line = 1, .column = 1};

    for (uint32_t at = 0, previous = 0; at < offset;) {
        uint32_t code_point = step(reporter, &at);

        place.column++;
        if (wgsl_is_line_break(code_point))
            place = (struct place){place.line + (previous != '\r' || code_point != '\n'), 1, at};
        previous = code_point;
    }
    return place;
}

static void quote_line(struct wgsl_reporter *reporter, struct place place, struct wgsl_span span)
{
    struct text *text = &reporter->diagnostics->text;
    uint32_t at = place.line_start, indent = place.column - 1, width = 0;
    const char *cut = indent > CONTEXT ? "..." : "";

    for (; indent > CONTEXT; indent--)
        step(reporter, &at);
    text_format(text, "    %s", cut);
    for (uint32_t shown = 0; at < reporter->size; shown++) {
        uint32_t start = at, code_point = step(reporter, &at);

        if (wgsl_is_line_break(code_point))
            break;
        if (shown == indent + CONTEXT) {
            text_format(text, "...");
            break;
        }
        if (text_is_printable(code_point))
            text_append(text, reporter->text + start, at - start);
        else
            text_append(text, code_point == '\t' ? " " : "?", 1);
        width += start >= span.start && start < span.end;
    }
    text_format(text, "\n    %*s^", (int)(strlen(cut) + indent), "");
    for (; width > 1; width--)
        text_append(text, "^", 1);
    text_append(text, "\n", 1);
}

PRINTF_LIKE(4, 0)
static void add(struct wgsl_reporter *reporter, const char *label, struct wgsl_span span,
                const char *format, va_list arguments)
{
    struct text *text = &reporter->diagnostics->text;
    struct place place = locate(reporter, span.start);

    text_format(text, "%s:%u:%u: %s: ", reporter->path, place.line, place.column, label);
    text_vformat(text, format, arguments);
    text_append(text, "\n", 1);
    quote_line(reporter, place, span);
}

/* Whether the message is to be added. */
static bool begin(struct wgsl_reporter *reporter, enum wgsl_severity severity)
{
    struct wgsl_diagnostics *diagnostics = reporter->diagnostics;

    if (!diagnostics->text.arena)
        diagnostics->text.arena = &reporter->job->arena;
    reporter->error_start = diagnostics->text.length;
    reporter->dropped = severity != WGSL_ERROR &&
                        (reporter->errors_only || reporter->warnings_shown++ >= MAX_WARNINGS);
    diagnostics->warning_count += severity == WGSL_WARNING && !reporter->errors_only;
    return !reporter->dropped;
}

void wgsl_report(struct wgsl_reporter *reporter, enum wgsl_severity severity, struct wgsl_span span,
                 const char *format, ...)
{
    static const char *const labels[] = {"", "info", "warning", "error"};
    va_list arguments;

    va_start(arguments, format);
    if (begin(reporter, severity))
        add(reporter, labels[severity], span, format, arguments);
    va_end(arguments);
}

void wgsl_note(struct wgsl_reporter *reporter, struct wgsl_span span, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!reporter->dropped)
        add(reporter, "note", span, format, arguments);
    va_end(arguments);
}

void wgsl_remark(struct wgsl_reporter *reporter, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!reporter->dropped) {
        text_vformat(&reporter->diagnostics->text, format, arguments);
        text_append(&reporter->diagnostics->text, "\n", 1);
    }
    va_end(arguments);
}

static _Noreturn void stop_as(struct wgsl_reporter *reporter, enum failure_kind kind)
{
    const struct text *text = &reporter->diagnostics->text;

    if (text->failed)
        job_fail_memory(reporter->job);
    const char *error = text->bytes + reporter->error_start;
    size_t length = MIN(strcspn(error, "\n"), sizeof reporter->job->failure.message - 1);
    job_fail(reporter->job, kind, "%.*s", (int)wgsl_valid_length(error, length), error);
}

void wgsl_stop(struct wgsl_reporter *reporter)
{
    stop_as(reporter, FAILURE_MALFORMED);
}

void wgsl_fail(struct wgsl_reporter *reporter, struct wgsl_span span, const char *format, ...)
{
    va_list arguments;

    begin(reporter, WGSL_ERROR);
    va_start(arguments, format);
    add(reporter, "error", span, format, arguments);
    va_end(arguments);
    wgsl_stop(reporter);
}

void wgsl_fail_limit(struct wgsl_reporter *reporter, struct wgsl_span span, const char *what,
                     uint32_t limit)
{
    wgsl_report(reporter, WGSL_ERROR, span, "%s is past the limit of %u", what, limit);
    stop_as(reporter, FAILURE_LIMIT);
}

void wgsl_fail_module(struct wgsl_reporter *reporter, const char *format, ...)
{
    struct text *text = &reporter->diagnostics->text;
    va_list arguments;

    begin(reporter, WGSL_ERROR);
    text_format(text, "%s: error: ", reporter->path);
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
    text_append(text, "\n", 1);
    wgsl_stop(reporter);
}
