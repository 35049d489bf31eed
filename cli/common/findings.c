#include "cli/common/findings.h"

static struct json_writer json; /* without an arena, findings are printed at once */
static const char *current_file;

static void open_diagnostic(const char *file, enum wgsl_severity severity, const char *message)
{
    json_open_object(&json, NULL);
    json_put_string(&json, "file", file);
    json_put_string(&json, "severity", wgsl_severity_names[severity]);
    json_put_string(&json, "message", message);
}

static void put_plain(enum log_level level, struct place place, const char *message)
{
    open_diagnostic(place.file, level == LOG_ERROR ? WGSL_ERROR : WGSL_WARNING, message);
    if (place.line) {
        json_open_object(&json, "start");
        json_put_number(&json, "line", place.line);
        json_close(&json);
    }
    json_put_strings(&json, "notes", NULL, 0);
    json_close(&json);
}

static void take_error(void *context, enum log_level level, bool is_diagnostic, const char *message)
{
    (void)context, (void)is_diagnostic;
    put_plain(level, (struct place){current_file}, message);
}

void findings_open(const struct invocation *call)
{
    if (!cli_flag(call, "json"))
        return;
    json = (struct json_writer){call->arena};
    json_open_object(&json, NULL);
    json_open_list(&json, "diagnostics");
    cli_divert_errors((struct log_listener){take_error, .is_alone = true});
}

void findings_close(FILE *stream)
{
    if (!json.arena)
        return;
    cli_divert_errors((struct log_listener){0});
    fputs(cli_json(&json), stream);
    json.arena = NULL;
}

void findings_set_file(const char *path)
{
    current_file = path;
}

void findings_add(enum log_level level, struct place place, const char *message)
{
    if (json.arena) {
        put_plain(level, place, message);
        return;
    }
    fflush(stdout);
    log_write(&(struct log){.level = level}, level, "%s: %s", place_text(place).string, message);
}

static void put_position(const char *key, uint32_t line, uint32_t column, uint32_t offset)
{
    json_open_object(&json, key);
    json_put_number(&json, "line", line);
    json_put_number(&json, "column", column);
    json_put_number(&json, "offset", offset);
    json_close(&json);
}

static void put_location(struct wgsl_location at, uint32_t mark_size)
{
    if (!at.line)
        return;
    put_position("start", at.line, at.column, mark_size + at.span.start);
    put_position("end", at.end_line, at.end_column, mark_size + at.span.end);
}

static void put_wgsl(const char *path, const struct wgsl_diagnostic *diagnostic, uint32_t mark_size)
{
    /* The compiler has the path as it is printed, or for a polyfill a path of its own. */
    bool is_same = !strcmp(diagnostic->path, cli_printable(json.arena, path));

    open_diagnostic(is_same ? path : diagnostic->path, diagnostic->severity, diagnostic->message);
    put_location(diagnostic->location, mark_size);
    json_open_list(&json, "notes");
    for (const struct wgsl_note *note = diagnostic->notes; note; note = note->next) {
        json_open_object(&json, NULL);
        json_put_string(&json, "message", note->message + strspn(note->message, " "));
        put_location(note->location, mark_size);
        json_close(&json);
    }
    json_close(&json);
    json_close(&json);
}

void findings_add_wgsl(const char *path, const struct wgsl_diagnostics *diagnostics)
{
    struct arena arena = {0};
    struct text text = {.arena = &arena};

    if (json.arena) {
        for (const struct wgsl_diagnostic *each = diagnostics->first; each; each = each->next)
            put_wgsl(path, each, diagnostics->mark_size);
        return;
    }
    wgsl_diagnostics_format(&text, diagnostics);
    fputs(cli_string(&text), stderr);
    arena_free(&arena);
}
