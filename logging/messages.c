/* A shader's events and diagnostics as lines of the log. */
#include "logging/writers.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static const struct log *log_of(const struct logged_shader *shader)
{
    return shader->log ? shader->log : &shader->logger->plan->settings->log;
}

void log_about(struct logged_shader *shader, enum log_level level, const char *format, ...)
{
    char message[1536];
    va_list arguments;

    if (!log_enabled(log_of(shader), level))
        return;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (shader->name)
        log_write(log_of(shader), level, "%s: %s", shader->name, message);
    else
        log_write(log_of(shader), level, "shader %016" PRIx64 ": %s", logged_hash(shader), message);
}

static void log_compilation(struct logged_shader *shader, const struct mend_result *result)
{
    struct text text = {.arena = shader->arena};

    wgsl_diagnostics_format(&text, &result->diagnostics);
    if (result->diagnostics.error)
        log_diagnostics(log_of(shader), LOG_ERROR, text.failed ? result->why : text.bytes);
    else if (text.bytes)
        log_diagnostics(log_of(shader), LOG_WARN, text.bytes);
}

/* Two states that share a slot may be told of again. */
bool logger_is_news(const struct logger *logger, uint64_t state)
{
    static atomic_uint known[251];
    unsigned mark = (unsigned)(state >> 32) | 1;

    return !logger->plan->settings->live ||
           atomic_exchange(&known[state % COUNT_OF(known)], mark) != mark;
}

static void log_failed_replacement(struct logged_shader *shader, const struct mend_event *event)
{
    const char *path = event->replacement->path;
    uint64_t stamp = shader->logger->plan->settings->live ? os_file_stamp(path) : 0;

    log_about(shader,
              logger_is_news(shader->logger, hash_mix(stamp, hash_bytes(path, strlen(path))))
                  ? LOG_WARN
                  : LOG_INFO,
              "cannot replace it by %s: %s; %s", path, event->reason,
              stamp ? "the program keeps the shader that it has" : "the original is used");
}

static bool is_first_failure(struct logger *logger, const struct polyfill *polyfill)
{
    uint32_t index = 0;

    while (logger->plan->polyfills.items[index] != polyfill)
        index++;
    return logger->offline ||
           (!atomic_exchange(&logger->polyfill_failed[index], true) &&
            logger_is_news(logger, hash_bytes(polyfill->source, polyfill->source_size)));
}

static void log_event(struct logged_shader *shader, const struct mend_event *event)
{
    const char *pass = pass_registry[event->pass.index]->name;
    const char *op = event->polyfill ? polyfill_name(event->polyfill) : "";
    const char *rule = event->polyfill ? event->polyfill->rule_id : "";
    const char *places = event->count == 1 ? "place" : "places";

    switch (event->kind) {
    case MEND_REPLACED:
    case MEND_WATCHED:
        break;
    case MEND_PASS_APPLIED:
        if (event->count)
            log_about(shader, LOG_DEBUG, "%s rewrote %u %s", pass, event->count, places);
        break;
    case MEND_POLYFILL_APPLIED:
        log_about(shader, LOG_DEBUG, "the %s of %s took %u %s", op, rule, event->count, places);
        break;
    case MEND_PASS_REFUSED:
        log_about(shader, LOG_INFO, "%s left %u %s alone: %s", pass, event->count, places,
                  event->reason);
        break;
    case MEND_POLYFILL_REFUSED:
        log_about(shader, LOG_INFO, "the %s of %s left %u %s alone: %s", op, rule, event->count,
                  places, event->reason);
        break;
    case MEND_REPLACEMENT_FAILED:
        log_failed_replacement(shader, event);
        break;
    case MEND_WATCH_FAILED:
        log_about(shader, LOG_WARN, "cannot watch it for NaNs: %s; the shader goes on unwatched",
                  event->reason);
        break;
    case MEND_OPTIMISER_FAILED:
        log_about(shader, LOG_WARN, "%s failed: %s; the shader goes on without it", pass,
                  event->reason);
        break;
    case MEND_PASS_FAILED:
        log_about(shader, LOG_WARN, "%s gave up: %s; the shader goes on without that pass", pass,
                  event->reason);
        break;
    case MEND_POLYFILL_FAILED:
        log_about(shader, is_first_failure(shader->logger, event->polyfill) ? LOG_WARN : LOG_INFO,
                  "the %s of %s failed: %s; the shader goes on without that polyfill", op, rule,
                  event->reason);
        break;
    case MEND_LACKS_PIPELINE:
        log_about(shader, LOG_WARN, "only the layer can give %s a pipeline's values; %s", pass,
                  event->reason);
        break;
    case MEND_ORIGINAL_INVALID:
    case MEND_ORIGINAL_UNREADABLE:
        log_about(shader, LOG_WARN, "SPIRV-Tools %s %s (%s); the result goes on unchecked",
                  shader->input->tools->version(),
                  event->kind == MEND_ORIGINAL_INVALID ? "rejects the original too"
                                                       : "is too old to read the original",
                  event->reason);
        break;
    }
}

static void log_changes(struct logged_shader *shader, const struct mend_result *result)
{
    struct text changes = {.arena = shader->arena};
    unsigned listed = 0;

    if (shader->input->wgsl.text)
        text_format(&changes, "%s from WGSL", result->awaits_pipeline ? "checked" : "compiled");
    MEND_FOR_EACH_EVENT(event, result) {
        const char *then = changes.length ? ", then " : "";

        if (event->kind == MEND_REPLACED)
            text_format(&changes, "%sreplaced by %s", then, event->replacement->path);
        if (event->kind == MEND_WATCHED)
            text_format(&changes, "%swatched for NaNs", then);
        if (event->kind != MEND_PASS_APPLIED && event->kind != MEND_POLYFILL_APPLIED)
            continue;
        text_format(&changes, listed++ ? ", " : "%smended by ", then);
        if (event->polyfill)
            text_format(&changes, "the %s of %s", polyfill_name(event->polyfill),
                        event->polyfill->rule_id);
        else
            pass_choice_format(&changes, &event->pass);
    }
    log_about(shader, LOG_INFO, "%s", text_string(&changes));
}

static void log_failure(struct logged_shader *shader, const struct mend_result *result)
{
    char message[512];

    if (shader->input->is_checked && !shader->input->wgsl.text) {
        log_about(shader, LOG_WARN,
                  "%s; the shader goes on without the cures that need its pipeline", result->why);
    } else if (result->status != MEND_REFUSED) {
        log_about(shader, LOG_WARN, "%s; the driver gets %s", result->why,
                  result->status == MEND_CHANGED ? "it compiled but not mended" : "the original");
    } else if (!shader->input->wgsl.text) {
        log_about(shader, LOG_ERROR,
                  "%s; the original needs an emulated feature, so the call fails", result->why);
    } else {
        snprintf(message, sizeof message, "shader %016" PRIx64 ": %s; the call fails",
                 logged_hash(shader), result->why);
        log_diagnostics(log_of(shader), LOG_ERROR, message);
    }
}

void write_messages(struct logged_shader *shader, const struct mend_result *result)
{
    bool offline = shader->logger->offline;

    if (!offline && result->diagnostics.first)
        log_compilation(shader, result);
    MEND_FOR_EACH_EVENT(event, result)
        log_event(shader, event);

    if (result->why && !offline && !result->diagnostics.error)
        log_failure(shader, result);
    if (result->why || !log_enabled(log_of(shader), LOG_INFO))
        return;
    if (result->status == MEND_CHANGED)
        log_changes(shader, result);
    else if (!result->incomplete)
        log_about(shader, LOG_DEBUG, "nothing to mend");
}
