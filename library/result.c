#include "library/result.h"

#include <stdlib.h>

#define NO_MEMORY "out of memory"

enum { SMALLEST_CHUNK = 4 << 10 };

static const struct shadermend_diagnostic memory_error = {.severity = SHADERMEND_ERROR,
                                                          .message = NO_MEMORY};
static const struct library_result without_memory = {
    .given = {.diagnostics = &memory_error, .log = "error: " NO_MEMORY "\n"},
    .mended = {.status = MEND_REFUSED, .incomplete = true, .why = NO_MEMORY},
};

static void *keep(struct library_result *result, const void *bytes, size_t size)
{
    void *copy = arena_allocate(&result->arena, size);

    result->lacks_memory |= !copy;
    return copy ? memcpy(copy, bytes, size) : NULL;
}

static const char *keep_string(struct library_result *result, const char *string)
{
    return string ? keep(result, string, strlen(string) + 1) : NULL;
}

/* Puts a copy at the end of a list, and returns the list's new end. */
static const struct shadermend_diagnostic **append(struct library_result *result,
                                                   const struct shadermend_diagnostic **end,
                                                   struct shadermend_diagnostic diagnostic)
{
    struct shadermend_diagnostic *copy = keep(result, &diagnostic, sizeof diagnostic);

    result->has_error |= diagnostic.severity == SHADERMEND_ERROR;
    *end = copy;
    return copy ? &copy->next : end;
}

void library_result_add(struct library_result *result, enum shadermend_severity severity,
                        struct place place, const char *message)
{
    static const char *const labels[] = {"info", "warning", "error"};
    struct shadermend_diagnostic diagnostic = {.severity = severity, .line = place.line};

    diagnostic.message = keep_string(result, message);
    diagnostic.file = keep_string(result, place.file);
    result->next_diagnostic = append(result, result->next_diagnostic, diagnostic);

    if (place.file) {
        struct place_text where = place_text(place);

        text_append_printable(&result->text, where.string, strlen(where.string));
        text_format(&result->text, ": ");
    }
    text_format(&result->text, "%s: ", labels[severity]);
    text_append_printable(&result->text, message, strlen(message));
    text_format(&result->text, "\n");
}

bool library_result_fail(struct library_result *result, const char *message)
{
    library_result_add(result, SHADERMEND_ERROR, (struct place){0}, message);
    return false;
}

static void add_logged(void *result, enum log_level level, bool is_diagnostic, const char *message)
{
    (void)is_diagnostic;
    library_result_add(result, level == LOG_ERROR ? SHADERMEND_ERROR : SHADERMEND_WARNING,
                       (struct place){0}, message);
}

struct library_result *library_result_new(void)
{
    struct library_result *result = calloc(1, sizeof *result);

    if (result) {
        result->arena.smallest_chunk = SMALLEST_CHUNK;
        result->log =
            (struct log){.level = LOG_WARN, .listener = {add_logged, result, .is_alone = true}};
        result->text.arena = &result->arena;
        result->next_diagnostic = &result->given.diagnostics;
    }
    return result;
}

/* The compiler counts bytes from behind a byte-order mark, and the caller from the start. */
static struct shadermend_diagnostic locate(struct shadermend_diagnostic diagnostic,
                                           struct wgsl_location location, uint32_t mark_size)
{
    if (location.line) {
        diagnostic.line = location.line;
        diagnostic.column = location.column;
        diagnostic.start = location.span.start + mark_size;
        diagnostic.end = location.span.end + mark_size;
    }
    return diagnostic;
}

static void add_compiler_diagnostics(struct library_result *result,
                                     const struct wgsl_source *source)
{
    static const enum shadermend_severity severities[] = {[WGSL_INFO] = SHADERMEND_INFO,
                                                          [WGSL_WARNING] = SHADERMEND_WARNING,
                                                          [WGSL_ERROR] = SHADERMEND_ERROR};
    const struct wgsl_diagnostics *all = &result->mended.diagnostics;
    const char *file = all->first ? keep_string(result, source->path) : NULL;

    for (const struct wgsl_diagnostic *each = all->first; each; each = each->next) {
        struct shadermend_diagnostic head = {NULL, severities[each->severity], each->message, file};
        const struct shadermend_diagnostic **next_note = &head.notes;

        for (const struct wgsl_note *note = each->notes; note; note = note->next) {
            struct shadermend_diagnostic remark = {NULL, SHADERMEND_INFO, note->message, file};
            next_note = append(result, next_note, locate(remark, note->location, all->mark_size));
        }
        result->next_diagnostic =
            append(result, result->next_diagnostic, locate(head, each->location, all->mark_size));
    }
    wgsl_diagnostics_format(&result->text, all);
}

void library_result_take(struct library_result *result, const struct mend_input *input,
                         struct mend_result mended)
{
    result->mended = mended;
    add_compiler_diagnostics(result, &input->wgsl);
    if (mended.why) {
        if (!mended.diagnostics.error)
            library_result_fail(result, mended.why);
        return;
    }
    if (mended.incomplete)
        library_result_fail(result, "the module lacks a cure that was asked for");
    result->given.size = mended.code.size;
    result->given.words = mended.code.words && mended.code.words == input->code.words
                              ? keep(result, mended.code.words, mended.code.size)
                              : mended.code.words;
}

const struct shadermend_result *library_result_finish(struct library_result *result)
{
    if (!result)
        return &without_memory.given;
    if (result->lacks_memory || result->text.failed) {
        shadermend_result_free(&result->given);
        return &without_memory.given;
    }
    result->given.succeeded = !result->has_error;
    result->given.log = text_string(&result->text);
    return &result->given;
}

const struct mend_result *library_result_mended(const struct shadermend_result *result)
{
    return &((const struct library_result *)result)->mended;
}

void shadermend_result_free(const struct shadermend_result *result)
{
    struct library_result *whole = (struct library_result *)result;

    if (whole && whole != &without_memory) {
        arena_free(&whole->arena);
        free(whole);
    }
}
