/* Chooses the instructions on which to try `opaque` and `expand`. */
#include "cli/commands/bisect/bisect.h"
#include "ir/module.h"
#include "passes/generic/generic.h"

#include <stdlib.h>

struct census {
    struct code shader;
    const char *expanded; /* what to expand first, or NULL */
    size_t *counts;       /* by op */
};

static void count_shader(struct job *job, void *data)
{
    const struct census *census = data;
    const struct ir_module *module =
        census->expanded ? cure_apply(job, census->shader, (unsigned)pass_find(pass_expand.name),
                                      (struct pass_value){.text = census->expanded}, NULL)
                         : ir_lift(job, census->shader.words, census->shader.size);

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS)
        census->counts[inst->op]++;
}

/* How often the shaders hold each op. One that cannot be read does not count. */
static const size_t *count_all(const struct bisect *bisect, struct dumped_shaders seen,
                               const char *expanded)
{
    size_t *counts = cli_allocate(bisect->arena, IR_OP_LIMIT, sizeof *counts);

    for (size_t i = 0; i < seen.count; i++) {
        struct job job = {0};
        struct shader shader = dumped_shaders_read(bisect, &seen.items[i], &job.arena);

        job_run(&job, count_shader,
                &(struct census){{shader.words, shader.size}, expanded, counts});
        job_free(&job);
    }
    return counts;
}

struct frequency {
    size_t count;
    ir_op op;
};

static int rarest_first(const void *left, const void *right)
{
    const struct frequency *a = left, *b = right;
    return a->count != b->count ? (a->count > b->count) - (a->count < b->count) : a->op - b->op;
}

static struct strings names_by_rarity(struct arena *arena, const size_t *counts,
                                      bool (*is_wanted)(ir_op op))
{
    struct frequency *held = cli_allocate(arena, IR_UNKNOWN, sizeof *held);
    struct strings names = {0};
    size_t count = 0;

    for (ir_op op = 0; op != IR_UNKNOWN; op++) {
        if (counts[op] && is_wanted(op))
            held[count++] = (struct frequency){counts[op], op};
    }
    qsort(held, count, sizeof *held, rarest_first);
    for (size_t i = 0; i < count; i++)
        strings_add(arena, &names, ir_op_name(held[i].op));
    return names;
}

/* Not everything can be expanded at once, since some instructions must be left to compute the
 * others. Takes those out of `names` that can go together; or all, if none goes entirely. */
static struct strings take_expandable(const struct bisect *bisect, struct dumped_shaders seen,
                                      struct strings *names)
{
    struct arena *arena = bisect->arena;
    struct strings all = *names, gone = {0}, left = {0};

    if (!all.count)
        return all;
    const size_t *after = count_all(bisect, seen, strings_join(arena, all, "+"));
    for (size_t i = 0; i < all.count; i++)
        strings_add(arena, after[ir_op_named(all.items[i])] ? &left : &gone, all.items[i]);
    *names = gone.count ? left : gone;
    return gone.count ? gone : all;
}

static struct instruction_lists **add_list(struct arena *arena, struct instruction_lists **end,
                                           const struct pass *pass, struct strings names)
{
    if (!names.count)
        return end;
    *end = cli_allocate(arena, 1, sizeof **end);
    for (size_t i = 0; i < names.count; i++)
        strings_add(arena, &(*end)->items, cli_format(arena, "%s=%s", pass->name, names.items[i]));
    return &(*end)->next;
}

static bool expands_exactly(ir_op op)
{
    return pass_expand.parameter.takes(op) && !pass_expand_rounds(op);
}

struct instruction_lists *instructions_to_try(const struct bisect *bisect,
                                              struct dumped_shaders seen)
{
    struct arena *arena = bisect->arena;
    struct instruction_lists *lists = NULL, **end = &lists;
    const size_t *counts = count_all(bisect, seen, NULL);

    /* They are apart, since a program that compares bits fails under any form that rounds. */
    struct strings exact = names_by_rarity(arena, counts, expands_exactly);
    struct strings rounding = names_by_rarity(arena, counts, pass_expand_rounds);

    end = add_list(arena, end, &pass_opaque,
                   names_by_rarity(arena, counts, pass_opaque.parameter.takes));
    while (exact.count || rounding.count) {
        end = add_list(arena, end, &pass_expand, take_expandable(bisect, seen, &exact));
        end = add_list(arena, end, &pass_expand, take_expandable(bisect, seen, &rounding));
    }
    return lists;
}
