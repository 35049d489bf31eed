#include "audit/expose/expose.h"

#include "base/os.h"

/* The entry of the log that a comparison is about, or NULL. */
static const struct log_entry *entry_of(const struct attempt *attempt,
                                        const struct comparison *comparison)
{
    const struct log_layout *log = &attempt->harness->output_log;
    const struct resource *resource = attempt->run->regions[comparison->region].resource;

    return resource && resource->variable == log->variable
               ? log_entry_at(log, comparison->cell->offset)
               : NULL;
}

struct verdict_on_values {
    bool is_log_wrong; /* so nothing can be said of the shader */
    ir_id first_wrong; /* 0 if only an output is */
};

static struct verdict_on_values read_values(const struct attempt *attempt)
{
    struct verdict_on_values verdict = {0};
    uint32_t first_time = UINT32_MAX;

    VECTOR_FOR_EACH(const struct comparison, comparison, &attempt->comparisons) {
        const struct log_entry *entry = entry_of(attempt, comparison);

        if (!entry || workload_holds(&comparison->check, attempt->results))
            continue;
        verdict.is_log_wrong |= entry->kind == LOG_CONTROL;
        if (entry->kind == LOG_VALUE && comparison->cell->time < first_time) {
            first_time = comparison->cell->time;
            verdict.first_wrong = attempt->harness->subject.exposed[entry->probe];
        }
    }
    return verdict;
}

static enum outcome try_input(const struct fault *fault, const struct harness *harness,
                              const struct input *input, struct attempt *attempt)
{
    attempt_free(attempt);
    *attempt = (struct attempt){fault->auditor->device, harness, input};
    return attempt_run(attempt, (struct observer){0});
}

static bool rebuild(struct fault *fault, const ir_id *values, uint32_t count,
                    struct attempt *attempt)
{
    struct subject subject = fault->harness.subject;

    memcpy(fault->exposed, values, count * sizeof *values);
    subject.exposed = fault->exposed;
    subject.exposed_count = count;
    attempt_free(attempt);
    *attempt = (struct attempt){0};
    job_free(&fault->harness.job);
    fault->harness = (struct harness){subject};
    return harness_build(&fault->harness) &&
           try_input(fault, &fault->harness, &fault->input, attempt) == OUTCOME_DIFFERS;
}

bool expose_values(struct fault *fault, const struct survey *survey, struct attempt *attempt)
{
    struct harness harness = {fault->harness.subject};
    struct verdict_on_values verdict = {0};
    ir_id values[SURVEY_VALUE_LIMIT];
    uint32_t count = survey->value_count;

    harness.subject.exposed = memcpy(values, survey->values, sizeof values);
    harness.subject.exposed_count = count;

    enum outcome outcome = count && harness_build(&harness) ? OUTCOME_AGREES : OUTCOME_NOTHING;
    for (uint32_t i = 0; i < survey->input_count && outcome == OUTCOME_AGREES && !os_interrupted();
         i++) {
        fault->input = survey->inputs[i];
        fault->input.step_limit = SEARCH_RUN_STEP_LIMIT;
        outcome = try_input(fault, &harness, &fault->input, attempt);

        /* What was learned from later runs may have made an input undefined. */
        if (outcome == OUTCOME_NOTHING && !attempt->result.status)
            outcome = OUTCOME_AGREES;
    }
    if (outcome == OUTCOME_AGREES && !os_interrupted())
        survey_conclude(survey, fault->auditor->experience);
    if (outcome == OUTCOME_DIFFERS)
        verdict = read_values(attempt);
    attempt_free(attempt);
    *attempt = (struct attempt){0};
    job_free(&harness.job);

    /* The fault may need the other values' stores to show. */
    return outcome == OUTCOME_DIFFERS && !verdict.is_log_wrong &&
           ((verdict.first_wrong && rebuild(fault, &verdict.first_wrong, 1, attempt)) ||
            rebuild(fault, values, count, attempt));
}
