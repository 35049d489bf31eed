/* Any bytes through the harness, the search for inputs and the reference, with no validator in
 * front. A failed job is a good answer. */
#include "audit/harness/harness.h"
#include "audit/inputs/search.h"
#include "ir/raw.h"
#include "tests/fuzz/fuzzer.h"

enum {
    GENERATOR_WORD = 2, /* which the mutator changes now and then, so it is the seed */
    INPUT_LIMIT = 10,   /* the last few pursue what the first have not reached */
    STEP_LIMIT = 1 << 16,
    MEMORY_LIMIT = 32 << 20,
};

static void run_some_inputs(const struct harness *harness, uint32_t seed)
{
    struct search search = {
        harness->exe,
        harness->first_own_id,
        {.subgroup_size = 4u << seed % 6, .uniform_buffer_size = 1 << 14, 4, .can_filter = true},
        seed,
        .has_lengthened_loop = true, /* which would take a step limit of its own */
    };

    while (search.tries < INPUT_LIMIT && search.steps < STEP_LIMIT && search_next(&search))
        search.step_limit = MIN(search.step_limit, STEP_LIMIT);
    search_free(&search);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct code code = {(const uint32_t *)data, size};
    struct ir_raw raw = ir_raw_start(code.words, code.size);
    struct ir_raw_entry entry;

    if (!ir_raw_next_entry(&raw, &entry))
        return 0;

    struct harness harness = {{code, entry.name, entry.stage}, .job.arena.cap = MEMORY_LIMIT};
    if (harness_build(&harness))
        run_some_inputs(&harness, code.words[GENERATOR_WORD]);
    job_free(&harness.job);
    return 0;
}
