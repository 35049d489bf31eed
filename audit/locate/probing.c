#include "audit/locate/probing.h"

#include "mend/validity.h"

struct reading {
    const struct attempt *attempt;
    const struct log_layout *log;
    uint32_t region;
    struct map cells; /* of the log, by offset */
    struct probing *probing;
};

static void sight(struct reading *reading, const struct log_entry *entry, uint32_t record,
                  struct sighting sighting)
{
    const struct probe *probe = &reading->attempt->harness->probes[entry->probe];
    struct sighting *first = &reading->probing->first;

    if (reading->attempt->run->dropped_lanes >> MIN(record, 31) & 1)
        return;
    sighting.step = probe->step;
    sighting.invocation = record + 1;
    sighting.is_late = probe->turns > 1 && sighting.turn + 1 == probe->turns;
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

/* The first target that either side has reached tells the way. Later ones may be reached from that,
 * and if only one side does so, the branch is not to blame. */
static void read_way(struct reading *reading, const struct log_entry *condition, uint32_t record,
                     uint32_t turn)
{
    const struct attempt *attempt = reading->attempt;
    const struct log_entry *end = reading->log->entries.items + reading->log->entries.count;
    struct workload_range range = attempt->ranges[reading->region];
    uint32_t start = record * reading->log->record_size;
    const struct cell *decided =
        map_get(&reading->cells, start + condition->offset + turn * condition->stride).pointer;

    for (const struct log_entry *marker = condition + 1;
         decided && marker < end && marker->kind == LOG_MARKER; marker++) {
        uint32_t offset = start + marker->offset + (turn + 1) * marker->stride,
                 at = range.offset + offset;
        bool is_expected = map_get(&reading->cells, offset).pointer;
        bool is_reached =
            offset < range.size &&
            memcmp(attempt->results + at, attempt->workload.data + at, sizeof(uint32_t)) != 0;

        if (is_reached != is_expected)
            sight(reading, marker, record,
                  (struct sighting){.turn = turn, .time = 2 * (uint64_t)decided->time + 1});
        if (is_reached || is_expected)
            return;
    }
}

static void read_log(struct job *job, void *data)
{
    struct reading *reading = data;
    const struct harness *harness = reading->attempt->harness;

    VECTOR_FOR_EACH(const struct resource, resource, &harness->exe->resources) {
        if (resource->variable == reading->log->variable)
            reading->region = resource->first_region;
    }
    VECTOR_FOR_EACH(struct cell *const, cell, &reading->attempt->run->cells) {
        if ((*cell)->region == reading->region)
            map_at(job, &reading->cells, (*cell)->offset)->pointer = *cell;
    }
    read_values(reading);
    for (uint32_t i = 0; i + 1 < reading->log->entries.count; i++) {
        const struct log_entry *entry = &reading->log->entries.items[i];
        uint32_t records = executable_lane_count(harness->exe) * reading->attempt->input->groups;

        for (uint32_t k = 0;
             entry->kind == LOG_VALUE && entry[1].kind == LOG_MARKER && k < records * entry->turns;
             k++)
            read_way(reading, entry, k / entry->turns, k % entry->turns);
    }
}

struct probing probing_run(const struct fault *fault, const struct probe *probes, uint32_t count,
                           bool is_indirect, bool *is_cleared)
{
    struct harness harness = {fault->harness.subject, probes, count, is_indirect};
    struct input input = fault->input;
    struct attempt attempt = {fault->auditor->device, &harness, &input};
    struct probing probing = {0};
    struct reading reading = {&attempt, &harness.probe_log, .probing = &probing};
    struct spirv_complaint complaint;

    input.step_limit = SEARCH_RUN_STEP_LIMIT;
    if (harness_build(&harness) &&
        validity_of(fault->auditor->tools->validate, harness.code, &complaint) != SPIRV_INVALID) {
        enum outcome outcome = attempt_run(&attempt, (struct observer){0});

        probing.has_run = (outcome == OUTCOME_AGREES || outcome == OUTCOME_DIFFERS) &&
                          job_run(&attempt.job, read_log, &reading);
    }
    for (uint32_t i = 0; probing.has_run && i < count; i++)
        is_cleared[probes[i].step] = probes[i].step != probing.first.step;
    attempt_free(&attempt);
    job_free(&harness.job);
    return probing;
}
