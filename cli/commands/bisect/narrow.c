/* Finding the items of a list that matter, in about log2(n) + 1 runs for each. */
#include "cli/commands/bisect/bisect.h"

struct narrowing {
    struct bisect *bisect;
    struct trial *trial;
    struct strings *list;
    struct strings all;
    bool *kept;
};

/* Tries the kept items together with the first `prefix` of the list. They stay in order, so that
 * one set always makes the same trial and is run only once. */
static bool succeeds(const struct narrowing *n, size_t prefix)
{
    n->list->count = 0;
    for (size_t i = 0; i < n->all.count; i++) {
        if (i < prefix || n->kept[i])
            strings_add(n->bisect->arena, n->list, n->all.items[i]);
    }
    return n->list->count && runs_succeed(n->bisect, n->trial);
}

/* The shortest prefix that succeeds, given that `enough` does and none at all does not. */
static size_t shortest_prefix(const struct narrowing *n, size_t enough)
{
    size_t too_few = 0;

    while (enough - too_few > 1) {
        size_t middle = too_few + (enough - too_few) / 2;
        *(succeeds(n, middle) ? &enough : &too_few) = middle;
    }
    return enough;
}

/* Tries to drop each kept item: it may only have made up for harm done by one that has since been
 * dropped. */
static void drop_needless(const struct narrowing *n)
{
    for (bool dropped = true; dropped;) {
        dropped = false;
        for (size_t i = 0; i < n->all.count; i++) {
            if (n->kept[i]) {
                n->kept[i] = false;
                n->kept[i] = !succeeds(n, 0);
                dropped |= !n->kept[i];
            }
        }
    }
}

bool bisect_narrow(struct bisect *bisect, struct trial *trial, struct strings *list, size_t most)
{
    struct narrowing n = {bisect, trial, list, *list,
                          cli_allocate(bisect->arena, list->count + 1, sizeof(bool))};

    *list = (struct strings){0};
    for (size_t found = 0, rest = n.all.count; found < most && rest; found++) {
        /* The last item of the shortest prefix is needed, and those behind it are not. */
        rest = shortest_prefix(&n, rest) - 1;
        n.kept[rest] = true;
        if (succeeds(&n, 0)) {
            drop_needless(&n);
            return succeeds(&n, 0);
        }
        /* Until here it was only assumed that the whole list succeeds. */
        if (!succeeds(&n, rest))
            break;
    }
    *list = n.all;
    return false;
}
