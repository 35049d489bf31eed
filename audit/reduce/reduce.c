/* The search. Each round cuts every step's sites into twice as many chunks as the round before, and
 * tries the chunks in turn, so all steps take their large bites before any takes small ones. */
#include "audit/reduce/reduce.h"

#include "audit/reduce/steps.h"
#include "base/hash.h"

/* Those that remove much for one test come first. */
static const struct reduce_step *const steps[] = {
    &reduce_entry_points, &reduce_debug,     &reduce_dead_code,    &reduce_after_culprit,
    &reduce_effects,      &reduce_to_known,  &reduce_constructs,   &reduce_loops,
    &reduce_arms,         &reduce_blocks,    &reduce_calls,        &reduce_to_stored,
    &reduce_after_value,  &reduce_to_number, &reduce_to_input,     &reduce_to_operand,
    &reduce_local_stores, &reduce_members,   &reduce_declarations,
};

struct candidate {
    struct job job; /* holds the rest */
    struct code code;
    uint64_t weight; /* 0 if the edit came to nothing */
    ir_id_list value_ids;
    struct ir_table values;
};

enum { REFUSED_SLOTS = 1024 };

struct search {
    const struct reduction *reduction;
    struct candidate *best, *spare;
    uint32_t tests;
    bool stopped;
    uint64_t refused[REFUSED_SLOTS]; /* hashes of recent candidates */
};

/* A chunk of a step's sites. It is counted from the end, because an edit takes with it sites that
 * stand above it, and seldom those below. */
struct attempt {
    struct search *search;
    const struct reduce_step *step;
    uint32_t variant, skipped, length;
    uint32_t site_count; /* found by the attempt */
};

/* Every accepted candidate is lighter than the last, so the search ends. Code counts before
 * declarations, and an access or a loop counts for more than what can take its place. */
static uint64_t weigh(const struct ir_module *module)
{
    uint64_t weight = 0;

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS)
        weight += 1 + (inst->op == IR_OP(Load) || inst->op == IR_OP(LoopMerge));
    return weight << 32 | module->word_count;
}

static void describe(struct candidate *candidate, const struct ir_builder *b)
{
    candidate->code = code_emit(b->module, &b->job->arena);
    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (reduce_is_plain_value(b, inst)) {
            VECTOR_PUSH(b->job, &candidate->value_ids, inst->result);
            *ir_table_at(b->job, &candidate->values, inst->result) =
                JOB_NEW(b->job, struct known_value);
        }
    }
    candidate->weight = weigh(b->module);
}

static void describe_original(struct job *job, void *data)
{
    struct search *search = data;
    struct code code = search->reduction->code;
    struct ir_builder b = ir_builder_for(code_lift(job, code));

    describe(search->spare, &b);
}

static void make_candidate(struct job *job, void *data)
{
    struct attempt *attempt = data;
    const struct reduce_step *step = attempt->step;
    const struct search *search = attempt->search;
    struct code code = search->best->code;
    struct ir_builder b = ir_builder_for(code_lift(job, code));
    struct reduce_edit edit = {&b, search->reduction, &search->best->values, attempt->variant};
    ir_inst_list sites = {0};

    reduce_note_dead(&edit);
    IR_FOR_EACH(inst, b.module->markers, &b.module->markers[IR_SECTION_COUNT]) {
        if (inst->op != IR_MARKER && step->is_site(&edit, inst))
            VECTOR_PUSH(job, &sites, inst);
    }
    attempt->site_count = sites.count;
    if (!attempt->length || attempt->skipped >= sites.count)
        return;

    uint32_t end = sites.count - attempt->skipped, start = end - MIN(end, attempt->length);
    if (step->alone) {
        start += (end - start) / 2;
        end = start + 1;
    }
    for (uint32_t i = start; i < end; i++) {
        if (!sites.items[i]->removed && step->is_site(&edit, sites.items[i]))
            step->apply(&edit, sites.items[i]);
    }
    if (step->changes_flow)
        reduce_repair_flow(&b);
    reduce_sweep(&edit);

    ir_id culprit = search->reduction->culprit;
    if (!culprit || ir_def(b.module, culprit) != &ir_opaque)
        describe(search->spare, &b);
}

static bool is_valid(const struct reduction *reduction, struct code code)
{
    struct spirv_complaint why;
    return reduction->tools && reduction->tools->validate(code, &why) == SPIRV_VALID;
}

static bool has_property(struct search *search, struct code code)
{
    const struct reduction *reduction = search->reduction;
    uint64_t hash = hash_bytes(code.words, code.size);
    uint64_t *slot = &search->refused[hash % REFUSED_SLOTS];

    if (*slot == hash)
        return false;
    *slot = hash;
    if (!is_valid(reduction, code))
        return false;

    enum reduce_answer answer = reduction->test(reduction->data, code);
    search->stopped = ++search->tests == reduction->test_limit || answer == REDUCE_STOP;
    return answer == REDUCE_YES;
}

static void clear(struct candidate *candidate)
{
    job_free(&candidate->job);
    *candidate = (struct candidate){0};
}

/* The values are asked for at once: the caller need not keep them through later tests. */
static void accept_spare(struct search *search)
{
    const struct reduction *reduction = search->reduction;
    struct candidate *accepted = search->spare;

    search->spare = search->best;
    search->best = accepted;
    VECTOR_FOR_EACH(ir_id, id, &accepted->value_ids) {
        struct known_value *value = ir_table_get(&accepted->values, *id);
        value->is_known =
            reduction->value_of && reduction->value_of(reduction->data, *id, value->bits);
    }
}

/* An edit that fails its job is one more candidate that came to nothing. */
static bool try_chunk(struct attempt *attempt)
{
    struct search *search = attempt->search;
    struct candidate *candidate = search->spare;

    attempt->site_count = 0;
    bool accepted = job_run(&candidate->job, make_candidate, attempt) && candidate->weight &&
                    candidate->weight < search->best->weight &&
                    has_property(search, candidate->code);
    if (accepted)
        accept_spare(search);
    clear(search->spare);
    return accepted;
}

/* Returns the length of its chunks. */
static uint32_t try_step(struct attempt attempt, uint32_t chunk_count)
{
    try_chunk(&attempt); /* With a length of 0 it only counts the sites. */
    attempt.length = (attempt.site_count + chunk_count - 1) / chunk_count;
    while (attempt.skipped < attempt.site_count && !attempt.search->stopped) {
        if (!try_chunk(&attempt))
            attempt.skipped += attempt.length;
    }
    return attempt.length;
}

static void run_rounds(struct search *search)
{
    for (uint32_t chunk_count = 1; !search->stopped;) {
        uint64_t weight = search->best->weight;
        uint32_t longest = 0;

        for (size_t i = 0; i < COUNT_OF(steps); i++) {
            for (uint32_t variant = 0; variant < MAX(steps[i]->variants, 1); variant++) {
                uint32_t length =
                    try_step((struct attempt){search, steps[i], variant}, chunk_count);
                longest = MAX(longest, length);
            }
        }
        if (longest > 1)
            chunk_count *= 2;
        else if (search->best->weight == weight)
            break;
    }
}

struct code reduce(const struct reduction *reduction, struct arena *arena)
{
    struct candidate candidates[2] = {0};
    struct search search = {reduction, &candidates[0], &candidates[1]};
    struct code result = reduction->code;

    if (is_valid(reduction, result) && job_run(&search.spare->job, describe_original, &search)) {
        accept_spare(&search);
        run_rounds(&search);

        struct code best = search.best->code;
        void *words = arena_allocate(arena, best.size);
        if (words)
            result = (struct code){memcpy(words, best.words, best.size), best.size};
    }
    clear(&candidates[0]);
    clear(&candidates[1]);
    return result;
}
