/* Going on after an error. What has failed is marked as broken, so that its uses fail in silence.
 */
#include "wgsl/check/checker.h"

struct attempt {
    struct wgsl_checker *checker;
    void (*check)(struct wgsl_checker *, void *);
    void *node;
};

static void check_attempt(void *data)
{
    const struct attempt *attempt = data;
    attempt->check(attempt->checker, attempt->node);
}

bool wgsl_recover(struct wgsl_checker *checker, void (*check)(struct wgsl_checker *, void *),
                  void *node)
{
    if (wgsl_attempt(checker->reporter, check_attempt, &(struct attempt){checker, check, node}))
        return true;

    /* No attempt starts inside an expression. */
    checker->is_unevaluated = false;
    checker->links.count = 0;
    if (checker->global)
        checker->global->global->is_flawed = true;
    return false;
}

void wgsl_inherit_flaws(struct wgsl_global *global)
{
    for (uint32_t i = 0; i < global->mention_count; i++) {
        const struct wgsl_declaration *used = global->mentions[i].name->global;

        global->is_flawed |= used && used->global->is_flawed;
    }
}

static void drop_flawed(struct wgsl_declarations *list)
{
    uint32_t kept = 0;

    VECTOR_FOR_EACH(struct wgsl_declaration *, global, list) {
        if (!(*global)->global->is_flawed)
            list->items[kept++] = *global;
    }
    list->count = kept;
}

void wgsl_drop_flawed(struct wgsl_checker *checker)
{
    struct wgsl_module *module = checker->module;

    checker->global = NULL;
    drop_flawed(&module->ordered);
    drop_flawed(&module->entry_points);
    drop_flawed(&module->overrides);
}
