#include "base/os.h"
#include "logging/record.h"
#include "logging/writers.h"

void logger_start_record(struct logger *logger)
{
    if (!atomic_exchange(&logger->record_started, true))
        logger->record = record_start(logger->plan, &logger->record_size);
}

void logger_close(struct logger *logger)
{
    record_end(logger->record, logger->record_size);
    job_free(&logger->specializations.job);
}

void logger_check_companion(const struct logger *logger, const struct companion *companion)
{
    if (companion->is_wanted && !companion->tools)
        log_write(&logger->plan->settings->log, companion->needed_by ? LOG_WARN : LOG_INFO,
                  "the SPIRV-Tools companion is missing (%s); shaders go on without %s",
                  companion->failure.message,
                  companion->needed_by ? companion->needed_by
                                       : "their replacements being validated");
}

uint64_t logged_hash(struct logged_shader *shader)
{
    if (!shader->hash) {
        struct mend_bytes received = mend_input_bytes(shader->input);

        shader->hash = hash_bytes(received.bytes, received.size);
    }
    return shader->hash;
}

static void count(const struct plan *plan, struct record *record, const struct mend_result *result)
{
    struct selection done = {.compiler = result->compiler};

    if (result->status == MEND_CHANGED)
        os_count(&record->changed);
    if (result->incomplete)
        os_count(&record->given_up);
    MEND_FOR_EACH_EVENT(event, result) {
        if (event->kind == MEND_REPLACED)
            done.replacement = event->replacement;
        else if (event->kind == MEND_PASS_APPLIED)
            pass_set_add(&done.passes, event->pass.index);
        else if (event->kind == MEND_POLYFILL_APPLIED)
            done.polyfills[done.polyfill_count++] = event->polyfill;
    }
    plan_count_hits(plan, &result->shader, &done, record->hits);
}

void log_input(struct logged_shader *shader)
{
    if (shader->logger->plan->dump_folder)
        dump_original(shader);
}

void log_result(struct logged_shader *shader, const struct mend_result *result)
{
    const struct plan *plan = shader->logger->plan;
    struct record *record = shader->logger->record;

    if (!shader->hash)
        shader->hash = result->shader.hash;
    write_messages(shader, result);
    if (plan->dump_folder)
        dump_result(shader, result);
    if (record && result->is_selected)
        count(plan, record, result);
}
