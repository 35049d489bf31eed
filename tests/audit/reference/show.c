/* What the reference knows, for the tests in Python.
 *
 *     reference_show                     the instructions in its tables
 *     reference_show SHADER.spv WORD...  the least and the greatest value of each store
 *
 * Every buffer, image and set of vertices holds the words, over and over. */
#include "audit/harness/harness.h"
#include "audit/inputs/input.h"
#include "audit/reference/operations/operation.h"
#include "ir/raw.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

struct words {
    char **items;
    uint32_t count;
};

static void describe(void *data, struct region *region)
{
    static const struct hints hints;
    static const struct input_limits limits = {.uniform_buffer_size = 1 << 14, .can_filter = true};

    (void)data;
    input_describe(&(struct input){&hints, &limits, .textures = TEXTURES_FILTERED}, region);
}

static void fill(void *data, const struct region *region, struct cell *cell)
{
    const struct words *words = data;

    (void)region;
    cell->initial =
        strtoull(words->items[cell->offset / 4 % words->count], NULL, 0) >> cell->offset % 4 * 8;
}

static void print_range(const struct cell *cell)
{
    struct bits bits = scalar_bits(&cell->value, cell->size * 8u);
    struct real range = real_of_scalar(&cell->value, cell->size * 8u);

    if (!ir_is_float(cell->type))
        range = real_between((double)bits.value, (double)(bits.value | bits.unknown));
    printf("%.17g %.17g\n", range.low, range.high);
}

static void print_outputs(const struct harness *harness, struct words words)
{
    struct reference_input input = {
        .groups = {harness->subject.stage == IR_STAGE_COMPUTE ? 2 : 1, 1, 1},
        .subgroup_size = 4,
        .has_linear_subgroups = true,
        .step_limit = 1 << 20,
        .first_own_id = harness->first_own_id,
        .describe = describe,
        .fill = fill,
        .data = &words,
    };
    struct job job = {0};

    input_triangle(&(struct input){0}, input.triangle);

    const struct run *run = reference_run(&job, harness->exe, &input);
    if (run->status != RUN_COMPLETE)
        puts("-inf inf");
    for (uint32_t i = 0; run->status == RUN_COMPLETE && i < run->cells.count; i++) {
        if (run->cells.items[i]->writer)
            print_range(run->cells.items[i]);
    }
    job_free(&job);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        for (unsigned op = 1; op < IR_OP_LIMIT; op++) {
            if (operation_find((ir_op)op))
                puts(ir_op_name((ir_op)op));
        }
        return 0;
    }

    struct arena arena = {0};
    struct os_file file = test_read_file(&arena, argv[1]);
    struct code code = {(const uint32_t *)file.bytes, file.size};
    struct ir_raw raw = ir_raw_start(code.words, code.size);
    struct ir_raw_entry entry;

    if (!ir_raw_next_entry(&raw, &entry))
        test_fail("%s has no entry point", argv[1]);

    struct harness harness = {{code, entry.name, entry.stage}};
    if (!harness_build(&harness))
        test_fail("%s: %s", argv[1], harness.job.failure.message);
    print_outputs(&harness, (struct words){argv + 2, (uint32_t)argc - 2});
    job_free(&harness.job);
    arena_free(&arena);
    return 0;
}
