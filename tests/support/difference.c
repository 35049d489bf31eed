#include "tests/support/difference.h"

#include "audit/inputs/outputs.h"
#include "base/hash.h"
#include "tests/support/support.h"

#include <inttypes.h>
#include <stdio.h>

struct side {
    const struct harness *harness;
    const struct run *run;
};

struct pair {
    struct side original, variant;
    struct difference difference;
};

static bool is_in_log(struct side side, const struct cell *cell)
{
    const struct resource *resource = side.run->regions[cell->region].resource;

    return resource && resource->variable >= side.harness->first_own_id;
}

/* The log's variable has another id in each module. */
static uint64_t place_of(struct side side, const struct cell *cell)
{
    return hash_mix(is_in_log(side, cell) ? 1 : side.run->regions[cell->region].key, cell->offset);
}

static bool holds_float(const struct cell *cell)
{
    return ir_is_float(cell->type) || cell->value.kind == SCALAR_INTERVAL;
}

static bool excludes(const struct cell *right, const struct cell *wrong)
{
    unsigned width = right->size * 8u;
    struct real x = real_of_scalar(&right->value, width), y = real_of_scalar(&wrong->value, width);
    struct bits a = scalar_bits(&right->value, width), b = scalar_bits(&wrong->value, width);

    if (wrong->value.cause)
        return wrong->value.cause == CAUSE_UNWRITTEN;
    if (holds_float(right))
        return y.high < x.low || y.low > x.high;
    return (a.value ^ b.value) & ~(a.unknown | b.unknown);
}

static const char *value_text(struct job *job, const struct cell *cell)
{
    if (!cell)
        return "nothing";
    if (cell->value.cause)
        return "an undefined value";

    struct real x = real_of_scalar(&cell->value, cell->size * 8u);
    struct bits bits = scalar_bits(&cell->value, cell->size * 8u);
    return holds_float(cell) ? job_format(job, "%.9g..%.9g", x.low, x.high)
                             : job_format(job, "0x%" PRIx64, bits.value);
}

/* One of the two may be NULL. */
static void differ(struct job *job, struct difference *difference, const struct cell *right,
                   const struct cell *wrong)
{
    difference->kind = DIFFERENCE_OUTPUT;
    snprintf(difference->why, sizeof difference->why, "the output at offset %u gets %s, not %s",
             (right ? right : wrong)->offset, value_text(job, wrong), value_text(job, right));
}

static struct map outputs_by_place(struct job *job, struct side side)
{
    struct map outputs = {0};

    VECTOR_FOR_EACH(struct cell *const, cell, &side.run->cells) {
        if ((*cell)->is_written)
            map_at(job, &outputs, place_of(side, *cell))->pointer = *cell;
    }
    return outputs;
}

static void compare(struct job *job, void *data)
{
    struct pair *pair = data;
    struct difference *difference = &pair->difference;
    struct map before = outputs_by_place(job, pair->original);
    struct map after = outputs_by_place(job, pair->variant);

    VECTOR_FOR_EACH(struct cell *const, cell, &pair->original.run->cells) {
        const struct cell *other = map_get(&after, place_of(pair->original, *cell)).pointer;

        if (!output_is_comparable(*cell))
            continue;
        difference->known++;
        difference->compared += other && output_is_comparable(other);
        if (!other || excludes(*cell, other))
            differ(job, difference, *cell, other);
    }
    VECTOR_FOR_EACH(struct cell *const, cell, &pair->variant.run->cells) {
        if ((*cell)->is_written && !map_get(&before, place_of(pair->variant, *cell)).pointer)
            differ(job, difference, NULL, *cell);
    }
}

/* An obstacle that is due to a value of which the reference has only a range proves nothing. */
static bool is_undefined(const struct run *run)
{
    const struct scalar *blamed = &run->obstacle.value;

    return run->obstacle.what && run->status != RUN_PAST_LIMIT &&
           (scalar_is_exact(blamed) || scalar_is_mistake(blamed));
}

struct difference difference_on(const struct input *input, const struct harness *original,
                                const struct run *run, const struct harness *variant)
{
    struct job job = {0};
    const struct run *other =
        input_run(&job, variant->exe, variant->first_own_id, input, 1, (struct observer){0});
    struct pair pair = {{original, run}, {variant, other}};

    if (other->status != RUN_COMPLETE || other->dropped_lanes) {
        pair.difference.kind = is_undefined(other) ? DIFFERENCE_UNDEFINED : DIFFERENCE_UNDECIDED;
        pair.difference.known = outputs_of(run, 0).comparable;
        snprintf(pair.difference.why, sizeof pair.difference.why, "%s",
                 other->obstacle.what ? other->obstacle.what : "the run does not end");
    } else if (!job_run(&job, compare, &pair)) {
        test_fail("cannot compare two runs: %s", job.failure.message);
    }
    job_free(&job);
    return pair.difference;
}
