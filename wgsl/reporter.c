#include "wgsl/reporter.h"

#include "base/text.h"
#include "wgsl/limits.h"
#include "wgsl/unicode.h"

enum { CONTEXT = 80 }; /* the most characters shown before a span, and from its start on */

struct place {
    uint32_t line, column;
    uint32_t line_start, offset;
};

/* Steps over one character. A byte that is not UTF-8 counts as a NUL. */
static uint32_t step(const struct wgsl_reporter *reporter, uint32_t *offset)
{
    uint32_t code_point;
    unsigned length = text_decode(reporter->text + *offset, reporter->size - *offset, &code_point);

    *offset += MAX(length, 1);
    return length ? code_point : 0;
}

/* Goes on from an earlier place. */
static struct place find_place(const struct wgsl_reporter *reporter, struct place place,
                               uint32_t offset)
{
    for (uint32_t at = place.offset; at < offset;) {
        uint8_t byte = (uint8_t)reporter->text[at];
        bool ends_crlf = byte == '\n' && at && reporter->text[at - 1] == '\r';

        place.column++;
        if (byte >= ' ' && byte < 0x80)
            at++;
        else if (wgsl_is_line_break(step(reporter, &at)))
            place = (struct place){place.line + !ends_crlf, 1, at};
    }
    place.offset = offset;
    return place;
}

static void quote_line(struct text *text, const struct wgsl_reporter *reporter, struct place place,
                       struct wgsl_span span)
{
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

static struct arena *arena_of(const struct wgsl_reporter *reporter)
{
    if (!reporter->diagnostics->arena)
        reporter->diagnostics->arena = &reporter->job->arena;
    return reporter->diagnostics->arena;
}

static const char *finish_text(const struct wgsl_reporter *reporter, const struct text *text)
{
    if (text->failed)
        job_fail_memory(reporter->job);
    return text_string(text);
}

/* `span` is NULL for a message without a location. */
static struct wgsl_location locate(const struct wgsl_reporter *reporter,
                                   const struct wgsl_span *span)
{
    if (!span)
        return (struct wgsl_location){0};

    struct text excerpt = {.arena = arena_of(reporter)};
    struct place place = find_place(reporter, (struct place){.line = 1, .column = 1}, span->start);
    struct place end = find_place(reporter, place, span->end);

    quote_line(&excerpt, reporter, place, *span);
    return (struct wgsl_location){
        *span, place.line, place.column, finish_text(reporter, &excerpt), end.line, end.column};
}

static const char *PRINTF_LIKE(2, 0)
    format_message(const struct wgsl_reporter *reporter, const char *format, va_list arguments)
{
    struct text message = {.arena = arena_of(reporter)};

    text_vformat(&message, format, arguments);
    return finish_text(reporter, &message);
}

/* An error in the source that came before a limit is what the job fails with. */
static _Noreturn void fail_job(struct wgsl_reporter *reporter, enum failure_kind kind)
{
    struct wgsl_diagnostics *diagnostics = reporter->diagnostics;
    struct text text = {.arena = &reporter->job->arena};

    if (reporter->recovers)
        wgsl_diagnostics_sort(diagnostics);
    const struct wgsl_diagnostic *error =
        reporter->recovers ? diagnostics->first : diagnostics->last;
    while (error->severity != WGSL_ERROR)
        error = error->next;

    wgsl_diagnostic_format_headline(&text, error);
    const char *headline = finish_text(reporter, &text);
    size_t length = MIN(text.length, sizeof reporter->job->failure.message - 1);

    diagnostics->error = error;
    job_fail(reporter->job, reporter->recovers ? FAILURE_MALFORMED : kind, "%.*s",
             (int)text_valid_length(headline, length), headline);
}

void wgsl_give_up(struct wgsl_reporter *reporter)
{
    fail_job(reporter, FAILURE_MALFORMED);
}

static void append(struct wgsl_reporter *reporter, struct wgsl_diagnostic diagnostic)
{
    struct wgsl_diagnostic *added = wgsl_diagnostics_add(reporter->diagnostics, diagnostic);

    if (!added)
        job_fail_memory(reporter->job);
    reporter->next_note = &added->notes;
}

static bool shows_error(struct wgsl_reporter *reporter, const struct wgsl_span *span)
{
    if (!reporter->recovers || !span)
        return true;
    for (const struct wgsl_diagnostic *each = reporter->diagnostics->first; each;
         each = each->next) {
        if (each->severity == WGSL_ERROR && each->location.span.start == span->start)
            return false;
    }
    if (reporter->errors_shown++ < WGSL_MAX_ERRORS)
        return true;
    append(reporter, (struct wgsl_diagnostic){WGSL_INFO, reporter->path,
                                              .message = "there are more errors than these"});
    wgsl_give_up(reporter);
}

static void PRINTF_LIKE(4, 0)
    add(struct wgsl_reporter *reporter, enum wgsl_severity severity, const struct wgsl_span *span,
        const char *format, va_list arguments)
{
    reporter->next_note = NULL;
    reporter->diagnostics->warning_count += severity == WGSL_WARNING && !reporter->errors_only;
    if (severity == WGSL_ERROR
            ? !shows_error(reporter, span)
            : reporter->errors_only || reporter->warnings_shown++ >= WGSL_MAX_WARNINGS)
        return;

    struct wgsl_diagnostic diagnostic = {severity, reporter->path, locate(reporter, span)};
    diagnostic.message = format_message(reporter, format, arguments);
    append(reporter, diagnostic);
}

static void PRINTF_LIKE(3, 0) add_note(struct wgsl_reporter *reporter, const struct wgsl_span *span,
                                       const char *format, va_list arguments)
{
    if (!reporter->next_note)
        return;

    struct wgsl_note *note = arena_allocate(arena_of(reporter), sizeof *note);
    if (!note)
        job_fail_memory(reporter->job);
    *note = (struct wgsl_note){locate(reporter, span)};
    note->message = format_message(reporter, format, arguments);
    *reporter->next_note = note;
    reporter->next_note = &note->next;
}

void wgsl_report(struct wgsl_reporter *reporter, enum wgsl_severity severity, struct wgsl_span span,
                 const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add(reporter, severity, &span, format, arguments);
    va_end(arguments);
}

void wgsl_note(struct wgsl_reporter *reporter, struct wgsl_span span, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_note(reporter, &span, format, arguments);
    va_end(arguments);
}

void wgsl_remark(struct wgsl_reporter *reporter, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_note(reporter, NULL, format, arguments);
    va_end(arguments);
}

bool wgsl_attempt(struct wgsl_reporter *reporter, void (*work)(void *), void *data)
{
    jmp_buf here, *outer = reporter->attempt;

    reporter->attempt = &here;
    if (setjmp(here)) {
        reporter->attempt = outer;
        return false;
    }
    work(data);
    reporter->attempt = outer;
    return true;
}

void wgsl_stop(struct wgsl_reporter *reporter)
{
    if (reporter->attempt)
        longjmp(*reporter->attempt, 1);
    wgsl_give_up(reporter);
}

void wgsl_fail(struct wgsl_reporter *reporter, struct wgsl_span span, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add(reporter, WGSL_ERROR, &span, format, arguments);
    va_end(arguments);
    wgsl_stop(reporter);
}

void wgsl_fail_limit(struct wgsl_reporter *reporter, struct wgsl_span span, const char *what,
                     uint32_t limit)
{
    wgsl_report(reporter, WGSL_ERROR, span, "%s is past the limit of %u", what, limit);
    fail_job(reporter, FAILURE_LIMIT);
}

void wgsl_fail_module(struct wgsl_reporter *reporter, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add(reporter, WGSL_ERROR, NULL, format, arguments);
    va_end(arguments);
    wgsl_stop(reporter);
}
