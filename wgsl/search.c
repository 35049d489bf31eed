#include "wgsl/search.h"

/* What the search knows of a global. */
struct wgsl_search_step {
    /* Where a search may jump to, since it leads to the same wanted variables; NULL if this
     * global leads to none. */
    struct wgsl_declaration *shortcut;
    const struct wgsl_declaration *visitor; /* the last entry point to come here */
    bool is_wanted;
};

static struct wgsl_declaration *shortcut_from(const struct wgsl_search *search,
                                              const struct wgsl_mention *mention)
{
    const struct wgsl_declaration *used = mention->name->global;
    return used ? search->steps[used->global->index].shortcut : NULL;
}

static struct wgsl_declaration *find_shortcut(const struct wgsl_search *search,
                                              struct wgsl_declaration *user)
{
    struct wgsl_declaration *shortcut = NULL;

    for (uint32_t i = 0; i < user->global->mention_count; i++) {
        struct wgsl_declaration *next = shortcut_from(search, &user->global->mentions[i]);

        if (next)
            shortcut = shortcut && shortcut != next ? user : next;
    }
    return shortcut;
}

struct wgsl_search wgsl_search_for(const struct wgsl_module *module,
                                   bool (*is_wanted)(const struct wgsl_declaration *, const void *),
                                   const void *data)
{
    struct job *job = module->reporter.job;
    struct wgsl_search search = {
        job, JOB_NEW_ARRAY(job, struct wgsl_search_step, module->globals.count)};

    for (uint32_t i = 0; i < module->ordered.count; i++) {
        struct wgsl_declaration *global = module->ordered.items[i];
        struct wgsl_search_step *step = &search.steps[global->global->index];

        step->is_wanted =
            (global->kind == WGSL_DECLARATION_VAR || global->kind == WGSL_DECLARATION_OVERRIDE) &&
            is_wanted(global, data);
        step->shortcut = step->is_wanted ? global : find_shortcut(&search, global);
    }
    return search;
}

static void step_from(struct wgsl_search *search, const struct wgsl_global *user,
                      const struct wgsl_declaration *entry_point)
{
    for (uint32_t i = 0; i < user->mention_count; i++) {
        struct wgsl_declaration *next = shortcut_from(search, &user->mentions[i]);

        if (!next || search->steps[next->global->index].visitor == entry_point)
            continue;
        search->steps[next->global->index].visitor = entry_point;
        struct wgsl_declarations *list =
            search->steps[next->global->index].is_wanted ? &search->found : &search->pending;
        VECTOR_PUSH(search->job, list, next);
    }
}

const struct wgsl_declarations *wgsl_search_from(struct wgsl_search *search,
                                                 const struct wgsl_declaration *entry_point)
{
    search->found.count = 0;
    step_from(search, entry_point->global, entry_point);
    while (search->pending.count)
        step_from(search, search->pending.items[--search->pending.count]->global, entry_point);
    return &search->found;
}
