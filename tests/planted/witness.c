#include "tests/planted/witness.h"

#include "audit/harness/harness.h"
#include "audit/inputs/search.h"
#include "base/hash.h"

enum { FIRST_SEED = 1000, SEED_COUNT = 8 };

struct pair {
    struct harness harnesses[2];
    const struct run *runs[2];
    bool differs;
};

/* A harness's own variable has another id in each module. */
static uint64_t place_of(const struct pair *pair, int side, const struct cell *cell)
{
    const struct region *region = &pair->runs[side]->regions[cell->region];
    bool is_own =
        region->resource && region->resource->variable >= pair->harnesses[side].first_own_id;

    return hash_mix(is_own ? 1 : region->key, cell->offset);
}

static bool excludes(const struct cell *right, const struct cell *wrong)
{
    unsigned width = right->size * 8u;
    struct real x = real_of_scalar(&right->value, width), y = real_of_scalar(&wrong->value, width);
    struct bits a = scalar_bits(&right->value, width), b = scalar_bits(&wrong->value, width);

    if (wrong->value.cause)
        return wrong->value.cause == CAUSE_UNWRITTEN;
    if (ir_is_float(right->type) || right->value.kind == SCALAR_INTERVAL)
        return y.high < x.low || y.low > x.high;
    return (a.value ^ b.value) & ~(a.unknown | b.unknown);
}

static void compare(struct job *job, void *data)
{
    struct pair *pair = data;
    struct map written = {0};
    uint32_t matched = 0;

    VECTOR_FOR_EACH(struct cell *const, cell, &pair->runs[1]->cells) {
        if ((*cell)->is_written)
            map_at(job, &written, place_of(pair, 1, *cell))->pointer = *cell;
    }
    VECTOR_FOR_EACH(struct cell *const, cell, &pair->runs[0]->cells) {
        const struct cell *other =
            (*cell)->is_written ? map_get(&written, place_of(pair, 0, *cell)).pointer : NULL;

        matched += other != NULL;
        pair->differs |= output_is_comparable(*cell) && (!other || excludes(*cell, other));
    }
    pair->differs |= matched < written.count;
}

static void search_with(struct pair *pair, uint64_t seed)
{
    const struct harness *original = &pair->harnesses[0], *planted = &pair->harnesses[1];
    struct search search = {original->exe, original->first_own_id, {8, 1 << 16, 8, true}, seed};

    while (!pair->differs && search_next(&search)) {
        struct job job = {0};

        if (!search.is_worth_comparing || search.run->dropped_lanes)
            continue;
        pair->runs[0] = search.run;
        pair->runs[1] = input_run(&job, planted->exe, planted->first_own_id, &search.input, 1,
                                  (struct observer){0});
        if (pair->runs[1]->status == RUN_COMPLETE && !pair->runs[1]->dropped_lanes)
            job_run(&job, compare, pair);
        job_free(&job);
    }
    search_free(&search);
}

bool witness_exists(struct code original, struct code planted)
{
    struct ir_raw raw = ir_raw_start(original.words, original.size);
    bool exists = false;

    for (struct ir_raw_entry entry; !exists && ir_raw_next_entry(&raw, &entry);) {
        struct pair pair = {
            {{{original, entry.name, entry.stage}}, {{planted, entry.name, entry.stage}}}};

        if (harness_build(&pair.harnesses[0]) && harness_build(&pair.harnesses[1])) {
            for (uint64_t seed = FIRST_SEED; seed < FIRST_SEED + SEED_COUNT && !pair.differs;
                 seed++)
                search_with(&pair, seed);
        }
        exists = pair.differs;
        job_free(&pair.harnesses[0].job);
        job_free(&pair.harnesses[1].job);
    }
    return exists;
}
