#include "wgsl/diagnostics.h"

const char *const wgsl_severity_names[] = {"off", "info", "warning", "error"};

struct wgsl_diagnostic *wgsl_diagnostics_add(struct wgsl_diagnostics *diagnostics,
                                             struct wgsl_diagnostic diagnostic)
{
    struct wgsl_diagnostic *copy = arena_allocate(diagnostics->arena, sizeof *copy);

    if (!copy)
        return NULL;
    *copy = diagnostic;
    *(diagnostics->last ? &diagnostics->last->next : &diagnostics->first) = copy;
    diagnostics->last = copy;
    return copy;
}

static uint32_t order_of(const struct wgsl_diagnostic *diagnostic)
{
    return diagnostic->location.line ? diagnostic->location.span.start : UINT32_MAX;
}

void wgsl_diagnostics_sort(struct wgsl_diagnostics *diagnostics)
{
    struct wgsl_diagnostic *each = diagnostics->first;

    diagnostics->first = NULL;
    while (each) {
        struct wgsl_diagnostic *next = each->next, **place = &diagnostics->first;

        while (*place && order_of(*place) <= order_of(each))
            place = &(*place)->next;
        each->next = *place;
        *place = each;
        if (!each->next)
            diagnostics->last = each;
        each = next;
    }
}

static void format_headline(struct text *text, const char *path, struct wgsl_location location,
                            const char *label, const char *message)
{
    text_format(text, "%s:", path);
    if (location.line)
        text_format(text, "%u:%u:", location.line, location.column);
    text_format(text, " %s: %s", label, message);
}

static void format_excerpt(struct text *text, struct wgsl_location location)
{
    text_format(text, "\n%s", location.line ? location.excerpt : "");
}

void wgsl_diagnostic_format_headline(struct text *text, const struct wgsl_diagnostic *diagnostic)
{
    format_headline(text, diagnostic->path, diagnostic->location,
                    wgsl_severity_names[diagnostic->severity], diagnostic->message);
}

void wgsl_diagnostics_format(struct text *text, const struct wgsl_diagnostics *diagnostics)
{
    for (const struct wgsl_diagnostic *each = diagnostics->first; each; each = each->next) {
        wgsl_diagnostic_format_headline(text, each);
        format_excerpt(text, each->location);
        for (const struct wgsl_note *note = each->notes; note; note = note->next) {
            if (note->location.line)
                format_headline(text, each->path, note->location, "note", note->message);
            else
                text_format(text, "%s", note->message);
            format_excerpt(text, note->location);
        }
    }
}
