#include "audit/attempt/attempt.h"

#include "audit/inputs/outputs.h"

#include <stdio.h>

static struct workload_check check_of(const struct attempt *attempt, const struct cell *cell)
{
    const struct region *region = &attempt->run->regions[cell->region];
    const struct scalar *value = &cell->value;
    unsigned width = cell->size * 8u;
    struct workload_check check = {attempt->ranges[cell->region].offset + cell->offset, cell->size};
    struct real range = real_of_scalar(value, width);

    /* A buffer gets a float's very bits, but for the sign of a zero. An image may flush it too. */
    bool is_float = ir_is_float(cell->type) && scalar_is_exact(value);
    if (is_float && region->image.format)
        range = real_operand(width == 16 ? &half_precision : &single_precision, value, width);
    if (value->kind == SCALAR_INTERVAL || (is_float && (region->image.format || range.low == 0))) {
        check.is_interval = true;
        check.low = range.low;
        check.high = range.high;
    } else {
        check.bits = scalar_bits(value, width).value;
        check.mask = ~scalar_bits(value, width).unknown & mask_of(width);
    }
    return check;
}

static bool is_own(const struct attempt *attempt, const struct region *region)
{
    return region->resource && region->resource->variable >= attempt->harness->first_own_id;
}

/* A lane that the reference has lost may have written the harness's records. */
static bool must_keep_the_rest(const struct attempt *attempt, const struct region *region)
{
    if (region->kind == REGION_ADDRESSED)
        return attempt->harness->exe->writes_through_addresses;
    if (region->resource)
        return region->resource->uses & USE_WRITTEN && !is_own(attempt, region) &&
               region->image.samples <= 1;
    return region->kind == REGION_COLOR || region->kind == REGION_DEPTH;
}

static void compare_the_rest(struct attempt *attempt)
{
    const struct run *run = attempt->run;
    const uint8_t *before = attempt->workload.data;
    uint8_t *after = job_copy(&attempt->job, attempt->results, attempt->workload.data_size, 1);

    VECTOR_FOR_EACH(struct cell *const, item, &run->cells) {
        const struct cell *cell = *item;
        uint32_t offset = attempt->ranges[cell->region].offset + cell->offset;

        if (cell->is_written || cell->is_address)
            memcpy(after + offset, before + offset,
                   cell->is_address ? cell->input_size : cell->size);
    }
    for (uint32_t i = 0; i < run->region_count; i++) {
        struct workload_range range = attempt->ranges[i];
        uint32_t at = range.offset;

        if (!must_keep_the_rest(attempt, &run->regions[i]) ||
            !memcmp(after + at, before + at, range.size))
            continue;
        while (after[at] == before[at])
            at++;
        VECTOR_PUSH(&attempt->job, &attempt->comparisons,
                    (struct comparison){{at, 1, .bits = before[at], .mask = UINT8_MAX}, i});
    }
}

static void compare(struct job *job, void *data)
{
    struct attempt *attempt = data;

    VECTOR_FOR_EACH(struct cell *const, cell, &attempt->run->cells) {
        if (output_is_comparable(*cell) &&
            attempt->run->regions[(*cell)->region].image.samples <= 1)
            VECTOR_PUSH(job, &attempt->comparisons,
                        (struct comparison){check_of(attempt, *cell), (*cell)->region, *cell});
    }
    compare_the_rest(attempt);
    VECTOR_FOR_EACH(const struct comparison, comparison, &attempt->comparisons) {
        if (!attempt->failed && !workload_holds(&comparison->check, attempt->results))
            attempt->failed = comparison;
    }
}

static void lay_out(struct job *job, void *data)
{
    struct attempt *attempt = data;

    attempt_lay_out(attempt);
    attempt->results = job_allocate(job, attempt->workload.data_size, 1);
}

static enum outcome out_of_memory(struct attempt *attempt)
{
    snprintf(attempt->result.why, sizeof attempt->result.why, "%s", attempt->job.failure.message);
    return OUTCOME_UNSUPPORTED;
}

static enum outcome judge(struct attempt *attempt)
{
    if (!attempt->run->regions)
        return OUTCOME_NOTHING;
    if (!job_run(&attempt->job, lay_out, attempt))
        return out_of_memory(attempt);

    attempt->result = audit_device_run(attempt->device, &attempt->workload, attempt->results);
    switch (attempt->result.status) {
    case DEVICE_DONE:
        break;
    case DEVICE_UNSUPPORTED:
        return OUTCOME_UNSUPPORTED;
    case DEVICE_UNAVAILABLE:
    case DEVICE_INTERRUPTED:
        return OUTCOME_STOPPED;
    default:
        return attempt->result.is_compiled && attempt->run->may_trap ? OUTCOME_NOTHING
                                                                     : OUTCOME_FAILS;
    }
    if (attempt->workload.only_compiles)
        return OUTCOME_NOTHING;
    if (!job_run(&attempt->job, compare, attempt))
        return out_of_memory(attempt);
    return attempt->failed ? OUTCOME_DIFFERS : OUTCOME_AGREES;
}

enum outcome attempt_with_run(struct attempt *attempt, const struct run *run)
{
    attempt->run = run;
    return attempt->outcome = judge(attempt);
}

enum outcome attempt_run(struct attempt *attempt, struct observer observer)
{
    const struct harness *harness = attempt->harness;

    return attempt_with_run(attempt, input_run(&attempt->run_job, harness->exe,
                                               harness->first_own_id, attempt->input, 1, observer));
}

void attempt_free(struct attempt *attempt)
{
    job_free(&attempt->job);
    job_free(&attempt->run_job);
}
