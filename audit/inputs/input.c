#include "audit/inputs/input.h"

#include "base/hash.h"

#include <stdlib.h>

struct running {
    const struct input *input;
    struct observer observer;
};

static void describe(void *data, struct region *region)
{
    input_describe(((const struct running *)data)->input, region);
}

static void fill(void *data, const struct region *region, struct cell *cell)
{
    input_fill(((const struct running *)data)->input, region, cell);
}

static void observe(void *data, const struct step *step, const struct lane *lane)
{
    const struct observer *observer = &((const struct running *)data)->observer;

    observer->observe(observer->data, step, lane);
}

double input_triangle(const struct input *input, double corners[VERTEX_COUNT][3])
{
    static const double sides[] = {
        [TRIANGLE_FRONT] = 4,
        [TRIANGLE_BACK] = 4,
        [TRIANGLE_OF_THREE_PIXELS] = 2.5,
        [TRIANGLE_OF_ONE_PIXEL] = 1.5,
    };
    double side = sides[input->triangle];
    uint32_t along_x = input->triangle == TRIANGLE_BACK ? 1 : 2;

    for (uint32_t i = 0; i < VERTEX_COUNT; i++) {
        uint64_t random = hash_mix(input->seed, input->spread == SPREAD_NONE ? 1 : i + 1);

        corners[i][0] = i == along_x ? side : 0;
        corners[i][1] = i && i != along_x ? side : 0;
        corners[i][2] = 0.375 + (double)(random % 16) / 64;
    }
    return ldexp(1, (int)(input->seed % 3) - 1);
}

/* Vulkan does not say which invocations make a subgroup. All drivers take them in the order of
 * their indices, but some begin a new subgroup with each row. */
static bool has_linear_subgroups(const struct executable *exe, uint32_t subgroup_size)
{
    return exe->workgroup_size[0] == executable_lane_count(exe) ||
           exe->workgroup_size[0] % subgroup_size == 0;
}

const struct run *input_run(struct job *job, const struct executable *exe, ir_id first_own_id,
                            const struct input *input, uint32_t salt, struct observer observer)
{
    struct running running = {input, observer};
    struct reference_input given = {
        .groups = {input->groups, 1, 1},
        .subgroup_size = input->limits->subgroup_size,
        .has_linear_subgroups = has_linear_subgroups(exe, input->limits->subgroup_size),
        .texel_error = ldexp(2, -(int)MIN(input->limits->subtexel_bits, 8)),
        .step_limit = input->step_limit,
        .salt = salt,
        .first_own_id = first_own_id,
        .describe = describe,
        .fill = fill,
        .observe = observer.observe ? observe : NULL,
        .observes_all = observer.observes_all,
        .data = &running,
    };

    given.clip_w = input_triangle(input, given.triangle);
    job->arena.cap = INPUT_RUN_MEMORY_LIMIT;
    return reference_run(job, exe, &given);
}

/* --- Fixed values --- */

static int compare_keys(const void *a, const void *b)
{
    const struct fixed_value *x = a, *y = b;

    return (x->key > y->key) - (x->key < y->key);
}

struct input input_with(struct job *job, struct input input, const struct fixed_value *values,
                        uint32_t count)
{
    struct fixed_value *all = job_allocate(job, input.fixed_count + count + 1, sizeof *all);
    uint32_t total = count;

    memcpy(all, values, count * sizeof *all);
    qsort(all, count, sizeof *all, compare_keys);
    for (uint32_t i = 0; i < input.fixed_count; i++) {
        if (!bsearch(&input.fixed[i], all, count, sizeof *all, compare_keys))
            all[total++] = input.fixed[i];
    }
    qsort(all, total, sizeof *all, compare_keys);
    input.fixed = all;
    input.fixed_count = total;
    return input;
}

struct freezing {
    struct input *input;
    const struct run *run;
};

static void freeze(struct job *job, void *data)
{
    const struct freezing *freezing = data;
    const struct run *run = freezing->run;
    struct fixed_value *values = job_allocate(job, run->cells.count + 1, sizeof *values);
    uint32_t count = 0;

    VECTOR_FOR_EACH(struct cell *const, cell, &run->cells) {
        if ((*cell)->is_input)
            values[count++] =
                (struct fixed_value){(*cell)->key, (*cell)->initial, (*cell)->is_address};
    }
    *freezing->input = input_with(job, *freezing->input, values, count);
}

bool input_freeze(struct job *job, struct input *input, const struct run *run)
{
    return job_run(job, freeze, &(struct freezing){input, run});
}
