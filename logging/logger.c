#include "logging/record.h"
#include "logging/writers.h"

void logger_start_record(struct logger *logger)
{
    if (!atomic_exchange(&logger->record_started, true))
        logger->record = record_start(logger->plan);
}

void logger_continue_record(struct logger *logger, const struct logger *earlier)
{
    struct record *record = earlier->record;

    if (!record)
        return;
    record_continue(record, logger->plan);
    logger->record_started = true;
    logger->record = record;
}

void logger_count_for_plan(struct logger *logger, enum record_plan_count count)
{
    if (logger->record)
        record_count_for_plan(logger->record, logger->plan, count);
}

void logger_count_fixed_pipeline(struct logger *logger)
{
    if (logger->record)
        record_count(logger->record, RECORD_FIXED_PIPELINES);
}

void logger_close(struct logger *logger)
{
    if (logger->record)
        record_end(logger->record);
    job_free(&logger->specializations.job);
}

void logger_check_companion(const struct logger *logger, const struct companion *companion)
{
    for (unsigned i = 0; i < COMPANION_COUNT; i++) {
        const struct companion_library *library = &companion->libraries[i];

        if (library->failure.kind)
            log_write(&logger->plan->settings->log, library->is_needed ? LOG_WARN : LOG_INFO,
                      "the %s companion is missing (%s); shaders go on without %s",
                      companion_files[i].title, library->failure.message, library->wanted_for);
    }
}

uint64_t logged_hash(struct logged_shader *shader)
{
    if (!shader->hash) {
        struct mend_bytes received = mend_input_bytes(shader->input);

        shader->hash = hash_bytes(received.bytes, received.size);
    }
    return shader->hash;
}

static void count_once(const struct logged_shader *shader, struct record *record,
                       enum record_total total)
{
    unsigned bit = 1u << total;

    if (!shader->is_repeated && !(shader->totals && atomic_fetch_or(shader->totals, bit) & bit))
        record_count(record, total);
}

static void count(const struct logged_shader *shader, struct record *record,
                  const struct mend_result *result)
{
    struct selection done = {
        .compiler = result->compiler,
        .sets_subgroups = subgroup_options_any_given(&result->subgroups.options),
    };

    if (result->status == MEND_CHANGED)
        count_once(shader, record, RECORD_CHANGED);
    if (result->incomplete)
        count_once(shader, record, RECORD_GIVEN_UP);

    /* Other rules may take each stage, so theirs are the hits that count. */
    if (result->awaits_pipeline)
        return;
    MEND_FOR_EACH_EVENT(event, result) {
        if (event->kind == MEND_REPLACED)
            done.replacement = event->replacement;
        else if (event->kind == MEND_PASS_APPLIED)
            pass_set_add(&done.passes, event->pass.index);
        else if (event->kind == MEND_POLYFILL_APPLIED)
            done.polyfills[done.polyfill_count++] = event->polyfill;
    }
    record_count_hits(record, shader->logger->plan, &result->shader, &done);
}

void log_input(struct logged_shader *shader)
{
    if (shader->logger->record)
        count_once(shader, shader->logger->record, RECORD_SEEN);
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
        count(shader, record, result);
}
