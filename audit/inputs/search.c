#include "audit/inputs/search.h"

#include "audit/reference/operations/operation.h"

enum {
    /* A shader gets so many inputs, or fewer if they take more steps than its size warrants. Each
     * new goal that one meets buys a little more of both. */
    USUAL_TRIES = 96,
    LEAST_TRIES = 12,
    TRY_LIMIT = 1024,
    TRIES_FOR_GOAL = 3,
    BASE_STEPS = 1 << 15,
    STEPS_FOR_STEP = 160,
    OVERTIME = 4, /* times as much, for branches that have not yet gone every way */

    REPEAT_LIMIT = 12, /* inputs in a row that are not new */
    REPAIR_LIMIT = 3,
    IMAGE_TEXEL_LIMIT = 1 << 14,
    DESCRIPTOR_LIMIT = 1024,

    /* More than 16 bits can count. */
    LONG_LOOP_TURNS = 70000,
};

static uint64_t random_now(const struct search *search, uint64_t purpose)
{
    return hash_mix(hash_mix(hash_mix(UINT64_MAX, search->seed), search->tries), purpose);
}

/* So many times its allowance. A shader that has not been compared yet gets more. */
static bool has_spent(const struct search *search, uint32_t times)
{
    uint32_t factor = search->compared_count ? times : OVERTIME;
    bool is_slow = search->steps > SEARCH_STEP_LIMIT / 16 && search->compared_count;

    if (search->steps >= SEARCH_STEP_LIMIT || search->repeat_count >= REPEAT_LIMIT ||
        search->tries >= MIN(search->allowed_tries * times, TRY_LIMIT))
        return true;
    return search->steps >= search->allowed_steps * factor &&
           (is_slow || search->tries >= LEAST_TRIES * factor);
}

/* --- The next input --- */

/* Pixels that all write one place leave nothing to compare there. */
static enum triangle triangle_for(const struct search *search, uint32_t n)
{
    if (n % 2 && executable_writes_memory(search->exe, search->first_own_id))
        return TRIANGLE_OF_ONE_PIXEL;
    if (n % 7 == 6 && search->exe->uses_derivatives)
        return TRIANGLE_OF_THREE_PIXELS;
    return n / 2 % 2 ? TRIANGLE_BACK : TRIANGLE_FRONT;
}

static struct input fresh_input(struct search *search)
{
    static const struct {
        enum float_style floats;
        enum integer_style integers;
    } styles[] = {
        {FLOATS_UNIT, INTEGERS_SMALL},          {FLOATS_SIGNED, INTEGERS_SIGNED},
        {FLOATS_EDGES, INTEGERS_EDGES},         {FLOATS_MOSTLY_UNIT, INTEGERS_BINARY},
        {FLOATS_POSITIVE, INTEGERS_MEDIUM},     {FLOATS_EDGES, INTEGERS_EDGES},
        {FLOATS_HALVES, INTEGERS_WIDE},         {FLOATS_UNIT, INTEGERS_CONSTANTS},
        {FLOATS_MIXED, INTEGERS_MIXED},         {FLOATS_EDGES, INTEGERS_EDGES},
        {FLOATS_ZERO, INTEGERS_ZERO},           {FLOATS_WIDE, INTEGERS_WIDE},
        {FLOATS_CONSTANTS, INTEGERS_CONSTANTS}, {FLOATS_EDGES, INTEGERS_EDGES},
        {FLOATS_BINARY, INTEGERS_SMALL},        {FLOATS_MOSTLY_UNIT, INTEGERS_MIXED},
        {FLOATS_EDGES, INTEGERS_EDGES},
    };
    static const enum texture_style textures[] = {
        TEXTURES_PLAIN, TEXTURES_MIPMAPPED, TEXTURES_PLAIN, TEXTURES_FILTERED, TEXTURES_MIPMAPPED};
    static const enum spread spreads[] = {SPREAD_SMALL, SPREAD_FULL, SPREAD_NONE};
    const struct executable *exe = search->exe;
    uint32_t n = search->fresh_count++, lanes = executable_lane_count(exe);
    bool has_groups = exe->entry.stage == IR_STAGE_COMPUTE && n % 4 == 1;

    return (struct input){
        &search->hints,
        &search->limits,
        .seed = random_now(search, 0),
        .round = search->rounds[styles[n % COUNT_OF(styles)].integers]++,
        .floats = styles[n % COUNT_OF(styles)].floats,
        .integers = styles[n % COUNT_OF(styles)].integers,
        .spread = spreads[n % COUNT_OF(spreads)],
        .textures = textures[n % COUNT_OF(textures)],
        .triangle = triangle_for(search, n),
        .groups = has_groups ? 2 : 1,
        .array_length = n % 6 == 5 ? 1 + n / 6 % 5 : 16 * MAX(lanes, 4),
        .step_limit = search->step_limit,
    };
}

static struct input repaired_input(struct search *search)
{
    static const enum float_style floats[] = {FLOATS_UNIT, FLOATS_POSITIVE, FLOATS_SIGNED,
                                              FLOATS_BINARY};
    static const enum integer_style integers[] = {INTEGERS_SMALL, INTEGERS_MEDIUM, INTEGERS_SMALL,
                                                  INTEGERS_BINARY};
    uint64_t random = random_now(search, 1);
    struct input input = search->input, mild = input;

    input.step_limit = search->step_limit;
    if (!search->to_repair.type)
        return input;
    mild.floats = floats[random % COUNT_OF(floats)];
    mild.integers = integers[random % COUNT_OF(integers)];
    return input_with(&search->job, input,
                      &(struct fixed_value){search->to_repair.key,
                                            input_draw(&mild, search->to_repair.type, random)},
                      1);
}

static void choose(struct job *job, void *data)
{
    struct search *search = data;
    bool is_early = search->fresh_count < 6;

    if (search->first && !search->tries) {
        search->input = *search->first;
        search->input.hints = &search->hints;
        search->input.limits = &search->limits;
        return;
    }

    /* Until one input has been good, repairs are all that there is to go on. */
    if (search->needs_repair &&
        search->repair_count++ < (search->compared_count ? REPAIR_LIMIT : 2 * REPAIR_LIMIT)) {
        search->input = repaired_input(search);
        return;
    }
    search->repair_count = 0;
    if (!is_early && !search->has_lengthened_loop &&
        goals_lengthen_loop(search->goals, job, LONG_LOOP_TURNS, &search->input)) {
        search->has_lengthened_loop = true;
        search->allowed_steps += search->input.step_limit;
        search->repair_count = UINT16_MAX;
        return;
    }

    uint64_t random = random_now(search, 2);
    if (has_spent(search, 1))
        search->is_over = !goals_pursue(search->goals, job, random, true, &search->input);
    else if (is_early || search->tries % 3 == 0 ||
             !(goals_pursue(search->goals, job, random, true, &search->input) ||
               (search->tries % 3 == 1 &&
                goals_pursue(search->goals, job, random, false, &search->input))))
        search->input = fresh_input(search);
    search->input.step_limit = search->step_limit;
}

/* --- What a run teaches --- */

static struct site_hint *hint_for(struct search *search, uint64_t site)
{
    union map_value *hint = map_at(&search->job, &search->hints.sites, site);

    if (!hint->pointer)
        hint->pointer = JOB_NEW(&search->job, struct site_hint);
    return hint->pointer;
}

static bool enlarge_image(struct search *search, const struct obstacle *obstacle)
{
    const struct region *region = &search->run->regions[obstacle->region];
    uint32_t size[3];
    uint64_t texels = 1;

    if (!region->image.format || obstacle->needed_descriptors ||
        region->resource->descriptor == IR_DESCRIPTOR_INPUT_ATTACHMENT)
        return false;
    for (uint32_t axis = 0; axis < 3; axis++) {
        for (size[axis] = region->image.size[axis];
             size[axis] < MIN(obstacle->needed[axis], 2 * IMAGE_TEXEL_LIMIT);)
            size[axis] *= 2;
        texels *= size[axis];
    }

    /* An input that has brought a large coordinate can as well bring a small one. */
    if (texels > (obstacle->value.source ? IMAGE_TEXEL_LIMIT / 16 : IMAGE_TEXEL_LIMIT) ||
        size[0] > 4096 || size[1] > 256 || size[2] > 256)
        return false;
    map_at(&search->job, &search->hints.image_sizes, region->resource->variable)->pointer =
        job_copy(&search->job, size, 3, sizeof *size);
    return true;
}

/* Each new length means a new pipeline, so a smaller index is tried first. */
static bool lengthen_descriptor_array(struct search *search, const struct obstacle *obstacle)
{
    const struct resource *resource = search->run->regions[obstacle->region].resource;
    const struct input_cell *cell = &search->to_repair;

    if (!obstacle->needed_descriptors || obstacle->needed_descriptors > DESCRIPTOR_LIMIT ||
        resource->count || search->compared_count ||
        (cell->type && cell->bits >= obstacle->needed_descriptors / 4))
        return false;
    map_at(&search->job, &search->hints.descriptor_counts, resource->variable)->number =
        obstacle->needed_descriptors + 8;
    return true;
}

static bool learn_address(struct search *search, const struct obstacle *obstacle)
{
    const struct cell *cell = run_cell(search->run, scalar_source(&obstacle->value));

    if (!obstacle->is_no_address || !cell || cell->is_address)
        return false;

    const struct region *region = &search->run->regions[cell->region];
    union map_value *known = map_at(&search->job, &search->hints.addresses,
                                    hash_mix(region->key, cell->offset & ~UINT32_C(7)));
    hint_for(search, cell->site)->is_address = true;
    return !known->number++;
}

/* True if the same input may now do better. */
static bool learn_from_obstacle(struct search *search, const struct obstacle *obstacle)
{
    const struct input_cell *cell = &search->to_repair;
    bool is_past_limit = search->run->status == RUN_PAST_LIMIT;

    if ((obstacle->region &&
         (enlarge_image(search, obstacle) || lengthen_descriptor_array(search, obstacle))) ||
        learn_address(search, obstacle))
        return true;
    if (is_past_limit && !search->compared_count && search->step_limit < SEARCH_RUN_STEP_LIMIT &&
        (!cell->type || search->tries % 4 == 3)) {
        search->step_limit = MIN(search->step_limit * 16, SEARCH_RUN_STEP_LIMIT);
        return true;
    }
    if (!cell->type || !cell->bits || !(obstacle->is_too_large || is_past_limit) ||
        search->input.step_limit != search->step_limit)
        return false;

    struct site_hint *hint = hint_for(search, cell->site);
    return hint->restraint < RESTRAINT_LIMIT && ++hint->restraint;
}

static bool is_new(struct search *search)
{
    const struct input *input = &search->input;
    const struct run *run = search->run;
    bool is_fragment = search->exe->entry.stage == IR_STAGE_FRAGMENT;
    uint64_t hash = hash_mix(input->groups, is_fragment ? input->triangle : 0);

    for (uint32_t i = 0; i < run->region_count; i++)
        hash = hash_mix(hash,
                        (uint64_t)run->regions[i].size << 8 | run->regions[i].sampler.address_mode);
    VECTOR_FOR_EACH(struct cell *const, cell, &run->cells) {
        hash = hash_mix(hash, (*cell)->initial);
        if ((*cell)->cast_to)
            hint_for(search, (*cell)->site)->cast_to = (*cell)->cast_to;
    }
    return !map_at(&search->job, &search->seen, hash)->number++;
}

static void learn(struct job *job, void *data)
{
    struct search *search = data;
    const struct run *run = search->run;
    const struct outputs *outputs = &search->outputs;
    bool is_complete = run->status == RUN_COMPLETE, is_novel = search->is_new = is_new(search);

    /* A lane that the reference has lost might never end. */
    bool is_safe = is_complete && !(run->dropped_lanes && search->exe->has_loops);
    bool counts = is_safe && (outputs->comparable || !outputs->count);

    (void)job;
    search->is_worth_comparing = counts && is_novel;
    search->compared_count += search->is_worth_comparing && outputs->comparable;
    search->repeat_count = is_novel ? 0 : search->repeat_count + 1;
    for (uint32_t i = 0; (is_complete || outputs->mistake) && i < search->exe->blocks.count; i++)
        search->visited[i] |= run->visited[i];

    uint32_t quality = !counts ? is_complete
                               : QUALITY_COUNTS +
                                     (outputs->count && outputs->comparable == outputs->count) +
                                     (search->input.floats == FLOATS_UNIT);
    uint32_t met = goals_learn(search->goals, &search->input, run, quality);
    if (met) {
        search->allowed_tries += TRIES_FOR_GOAL;
        search->allowed_steps += TRIES_FOR_GOAL * run->steps / 2;
    }

    const struct scalar *blamed = run->obstacle.what ? &run->obstacle.value : outputs->vague;
    search->to_repair =
        blamed ? input_cell_behind(run, search->exe, blamed) : (struct input_cell){0};
    if (run->obstacle.what && learn_from_obstacle(search, &run->obstacle)) {
        search->to_repair = (struct input_cell){0};
        search->needs_repair = true;
        search->repeat_count = 0;
    } else {
        search->needs_repair = search->to_repair.type && (!counts || !search->compared_count);
    }
}

/* --- The search --- */

static void begin(struct job *job, void *data)
{
    struct search *search = data;
    const struct executable *exe = search->exe;

    search->goals = goals_make(job, exe);
    search->visited = JOB_NEW_ARRAY(job, bool, exe->blocks.count);
    hints_gather_constants(job, &search->hints, exe);
    search->allowed_tries = USUAL_TRIES;
    search->allowed_steps = BASE_STEPS + (uint64_t)STEPS_FOR_STEP * exe->steps.count;
    search->step_limit =
        MIN(2 * BASE_STEPS + UINT64_C(16) * exe->steps.count * executable_lane_count(exe),
            SEARCH_RUN_STEP_LIMIT);
}

static void observe_both(void *data, const struct step *step, const struct lane *lane)
{
    const struct search *search = data;

    search->observer.observe(search->observer.data, step, lane);
    if (step->operation->traits & DECIDES)
        search->of_goals.observe(search->of_goals.data, step, lane);
}

bool search_next(struct search *search)
{
    job_free(&search->run_job);
    search->run_job = (struct job){0};
    if ((!search->goals && !job_run(&search->job, begin, search)) || has_spent(search, OVERTIME) ||
        !job_run(&search->job, choose, search) || search->is_over)
        return false;

    uint64_t random = random_now(search, 3);
    search->of_goals = goals_observer(search->goals, random);
    search->run = input_run(&search->run_job, search->exe, search->first_own_id, &search->input,
                            (uint32_t)random | (search->tries % 4 != 0),
                            search->observer.observe ? (struct observer){observe_both, true, search}
                                                     : search->of_goals);
    search->outputs = outputs_of(search->run, random);
    search->steps += search->run->regions ? search->run->steps : SEARCH_STEP_LIMIT / 2;
    search->tries++;
    return job_run(&search->job, learn, search);
}

bool search_repeat_without_running(struct search *search)
{
    if (!search->tries)
        return false;
    job_free(&search->run_job);
    search->run_job = (struct job){0};
    search->input.step_limit = 0;
    search->run = input_run(&search->run_job, search->exe, search->first_own_id, &search->input, 1,
                            (struct observer){0});
    search->outputs = (struct outputs){0};
    return true;
}

/* Without memory it stays as it is, which gives the same values to the same module. */
struct input search_freeze(struct search *search, struct input input, const struct run *run)
{
    input_freeze(&search->job, &input, run);
    return input;
}

void search_free(struct search *search)
{
    job_free(&search->job);
    job_free(&search->run_job);
}
