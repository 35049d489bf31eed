#include "audit/locate/probing.h"

#include "audit/validity.h"

struct reading {
    const struct attempt *attempt;
    const struct log_layout *log;
    uint32_t region;
    struct map cells;   /* of the log, by offset */
    uint64_t *failures; /* by probe: the time of its first, or 0 */
    struct probing *probing;
};

static void sight(struct reading *reading, const struct log_entry *entry, uint32_t record,
                  struct sighting sighting)
{
    const struct probe *probe = &reading->attempt->harness->probes[entry->probe];
    struct sighting *first = &reading->probing->first;
    uint64_t *failure = &reading->failures[entry->probe];

    if (reading->attempt->run->dropped_lanes >> MIN(record, 31) & 1)
        return;
    sighting.step = probe->step;
    sighting.invocation = record + 1;
    sighting.is_way = entry->kind == LOG_MARKER;
    sighting.is_late = probe->turns > 1 && sighting.turn + 1 == probe->turns;
    *failure = *failure ? MIN(*failure, sighting.time) : sighting.time;
    if (!first->step || sighting.time < first->time)
        *first = sighting;
}

static void read_values(struct reading *reading)
{
    const struct attempt *attempt = reading->attempt;
    uint32_t record_size = reading->log->record_size;

    VECTOR_FOR_EACH(const struct comparison, comparison, &attempt->comparisons) {
        if (workload_holds(&comparison->check, attempt->results))
            continue;
        if (comparison->region != reading->region) {
            reading->probing->outputs_differ = true;
            continue;
        }

        const struct cell *cell = comparison->cell;
        const struct log_entry *entry = log_entry_at(reading->log, cell->offset);
        if (entry->kind != LOG_MARKER)
            sight(reading, entry, cell->offset / record_size,
                  (struct sighting){.turn = (cell->offset % record_size - entry->offset) /
                                            entry->stride,
                                    .symptom = symptom_of(attempt, comparison),
                                    .time = 2 * (uint64_t)cell->time});
    }
}

/* A branch's markers follow the entry of its condition, whose cells give the time of each turn. */
static void read_markers(struct reading *reading, const struct log_entry *condition,
                         const struct log_entry *marker, uint32_t record)
{
    const struct attempt *attempt = reading->attempt;
    uint32_t start = record * reading->log->record_size;

    for (uint32_t turn = 0; turn < condition->turns; turn++) {
        const struct cell *decided =
            map_get(&reading->cells, start + condition->offset + turn * condition->stride).pointer;
        uint32_t offset = start + marker->offset + (turn + 1) * marker->stride;
        uint32_t at = attempt->ranges[reading->region].offset + offset;
        const struct cell *expected = map_get(&reading->cells, offset).pointer;

        if (!decided || offset + sizeof(uint32_t) > attempt->ranges[reading->region].size)
            return;

        /* A target that is also reached by another way says nothing about this branch by being
         * missed later on, so such a marker has its own time. */
        bool is_reached =
            memcmp(attempt->results + at, attempt->workload.data + at, sizeof(uint32_t)) != 0;
        if (is_reached != (expected != NULL))
            sight(
                reading, marker, record,
                (struct sighting){.turn = turn,
                                  .time = 2 * (uint64_t)(expected ? expected : decided)->time + 1});
    }
}

static void read_log(struct job *job, void *data)
{
    struct reading *reading = data;
    const struct harness *harness = reading->attempt->harness;
    const struct log_entry *condition = NULL;

    reading->failures = JOB_NEW_ARRAY(job, uint64_t, harness->probe_count);
    VECTOR_FOR_EACH(const struct resource, resource, &harness->exe->resources) {
        if (resource->variable == reading->log->variable)
            reading->region = resource->first_region;
    }
    VECTOR_FOR_EACH(struct cell *const, cell, &reading->attempt->run->cells) {
        if ((*cell)->region == reading->region)
            map_at(job, &reading->cells, (*cell)->offset)->pointer = *cell;
    }
    read_values(reading);
    VECTOR_FOR_EACH(const struct log_entry, entry, &reading->log->entries) {
        uint32_t records = executable_lane_count(harness->exe) * reading->attempt->input->groups;

        condition = entry->kind == LOG_MARKER ? condition : entry;
        for (uint32_t record = 0; condition && entry->kind == LOG_MARKER && record < records;
             record++)
            read_markers(reading, condition, entry, record);
    }
}

struct probing probing_run(const struct fault *fault, const struct probe *probes, uint32_t count,
                           bool *is_cleared)
{
    struct harness harness = {fault->harness.subject, probes, count};
    struct input input = fault->input;
    struct attempt attempt = {fault->auditor->device, &harness, &input};
    struct probing probing = {0};
    struct reading reading = {&attempt, &harness.probe_log, .probing = &probing};
    struct spirv_complaint complaint;

    input.step_limit = SEARCH_RUN_STEP_LIMIT;
    if (harness_build(&harness) &&
        validity_of(fault->auditor->tools, harness.code, &complaint) != SPIRV_INVALID) {
        enum outcome outcome = attempt_run(&attempt, (struct observer){0});

        probing.has_run = (outcome == OUTCOME_AGREES || outcome == OUTCOME_DIFFERS) &&
                          job_run(&attempt.job, read_log, &reading);
    }
    for (uint32_t i = 0; probing.has_run && i < count; i++)
        is_cleared[probes[i].step] = !reading.failures[i] || probes[i].step != probing.first.step;
    attempt_free(&attempt);
    job_free(&harness.job);
    return probing;
}
