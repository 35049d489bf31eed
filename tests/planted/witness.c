#include "tests/planted/witness.h"

#include "audit/inputs/search.h"
#include "tests/support/difference.h"

enum { FIRST_SEED = 1000, SEED_COUNT = 8 };

static bool differs_with(const struct harness *original, const struct harness *planted,
                         uint64_t seed)
{
    struct search search = {original->exe, original->first_own_id, {8, 1 << 16, 8, true}, seed};
    bool differs = false;

    while (!differs && search_next(&search)) {
        differs =
            search.is_worth_comparing && !search.run->dropped_lanes &&
            difference_on(&search.input, original, search.run, planted).kind == DIFFERENCE_OUTPUT;
    }
    search_free(&search);
    return differs;
}

bool witness_exists(struct code original, struct code planted)
{
    struct ir_raw raw = ir_raw_start(original.words, original.size);
    bool exists = false;

    for (struct ir_raw_entry entry; !exists && ir_raw_next_entry(&raw, &entry);) {
        struct harness before = {{original, entry.name, entry.stage}};
        struct harness after = {{planted, entry.name, entry.stage}};

        if (harness_build(&before) && harness_build(&after)) {
            for (uint64_t seed = FIRST_SEED; seed < FIRST_SEED + SEED_COUNT && !exists; seed++)
                exists = differs_with(&before, &after, seed);
        }
        job_free(&before.job);
        job_free(&after.job);
    }
    return exists;
}
