/* Finding the items of a list that matter, in about log2(n) + 1 runs for each. */
#include "cli/commands/bisect/bisect.h"

struct narrowing {
    struct bisect *bisect;
    struct trial *trial;
    struct strings *list;
    struct strings all;
    bool *kept;
};

/* Makes the list the kept items together with the first `prefix` of all. They stay in order, so
 * that one set always makes the same trial and is run only once. */
static const struct trial *with_prefix(const struct narrowing *n, size_t prefix)
{
    *n->list = (struct strings){0};
    for (size_t i = 0; i < n->all.count; i++) {
        if (i < prefix || n->kept[i])
            strings_add(n->bisect->arena, n->list, n->all.items[i]);
    }
    return n->trial;
}

/* Prefixes by their lengths. */
struct range {
    size_t too_few, enough;
};

/* Halves the range at its middle, or as near to that as a trial can be judged. */
static bool halve(const struct narrowing *n, struct range *range)
{
    size_t inside = range->enough - range->too_few - 1, middle = range->too_few + (inside + 1) / 2;

    for (size_t i = 0; i < inside; i++) {
        size_t prefix = i % 2 ? middle + (i + 1) / 2 : middle - i / 2;
        const struct run *run = runs_try(n->bisect, with_prefix(n, prefix));
        bool has_worked = run_has_worked(run);

        if (has_worked || !run_is(run, ANSWER_SKIP)) {
            *(has_worked ? &range->enough : &range->too_few) = prefix;
            return true;
        }
    }
    return false;
}

/* Tries to drop each kept item: it may only have made up for harm done by one that has since been
 * dropped, or for a wrong answer. */
static void drop_needless(const struct narrowing *n)
{
    for (bool dropped = true; dropped;) {
        dropped = false;
        for (size_t i = 0; i < n->all.count; i++) {
            if (n->kept[i]) {
                n->kept[i] = false;
                with_prefix(n, 0);
                n->kept[i] =
                    !n->list->count || !run_has_worked(runs_try_again(n->bisect, n->trial));
                dropped |= !n->kept[i];
            }
        }
    }
}

static bool kept_suffice(const struct narrowing *n)
{
    return run_has_worked(runs_try(n->bisect, with_prefix(n, 0)));
}

bool bisect_narrow(struct bisect *bisect, struct trial *trial, struct strings *list, size_t most)
{
    struct narrowing n = {bisect, trial, list, *list,
                          cli_allocate(bisect->arena, list->count + 1, sizeof(bool))};

    for (size_t found = 0, rest = n.all.count; found < most && rest && !bisect->stopped; found++) {
        struct range range = {0, rest};

        /* The last item of the shortest prefix is needed, and those behind it are not. Skips may
         * leave several that could be the last. */
        while (halve(&n, &range))
            continue;
        rest = range.too_few;
        for (size_t i = rest; i < range.enough; i++)
            n.kept[i] = true;

        /* That the prefix succeeds was only assumed, or rests on one answer. It is rare for two
         * items to matter, so the search for a second is not built on that. */
        if (!kept_suffice(&n) && run_is(runs_try_again(bisect, with_prefix(&n, rest)), ANSWER_BAD))
            break;
        if (kept_suffice(&n)) {
            drop_needless(&n);
            return kept_suffice(&n);
        }
    }
    *list = n.all;
    return false;
}
