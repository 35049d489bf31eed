/* Variables may share a binding, or be `immediate` together, as long as no entry point uses two of
 * them. Many entry points may call the same long chain of functions, so their search takes only the
 * steps that lead to such variables. */
#include "wgsl/check/checker.h"

/* One binding, or the immediate data. */
struct place {
    bool is_shared;
    const struct wgsl_declaration *user, *var; /* the last entry point to use it, and by what */
};

/* What the search knows of a global. */
struct step {
    struct place *place;
    /* A global that reaches the same variables in shared places; NULL if there are none. */
    const struct wgsl_declaration *shortcut;
    const struct wgsl_declaration *visitor; /* the last entry point to come here */
};

struct search {
    struct wgsl_checker *checker;
    struct step *steps; /* by global index */
    VECTOR(const struct wgsl_declaration *) pending;
};

/* Returns whether any place is shared. */
static bool find_places(struct search *search)
{
    struct job *job = search->checker->job;
    struct map places = {0};
    bool any_is_shared = false;

    VECTOR_FOR_EACH(struct wgsl_declaration *, global, &search->checker->module->globals) {
        const struct wgsl_declaration *var = *global;
        bool is_immediate = var->space == WGSL_SPACE_IMMEDIATE;

        if (!is_immediate && !wgsl_is_resource(var))
            continue;
        uint64_t key = is_immediate ? UINT64_MAX : (uint64_t)var->group << 32 | var->binding;
        union map_value *slot = map_at(job, &places, key);
        struct place *place = slot->pointer ? slot->pointer : JOB_NEW(job, struct place);

        any_is_shared |= place->is_shared = slot->pointer;
        slot->pointer = search->steps[var->global->index].place = place;
    }
    return any_is_shared;
}

static const struct wgsl_declaration *shortcut_from(const struct search *search,
                                                    const struct wgsl_mention *mention)
{
    const struct wgsl_declaration *used = mention->name->global;
    return used ? search->steps[used->global->index].shortcut : NULL;
}

static void find_shortcut(struct search *search, const struct wgsl_declaration *declaration)
{
    const struct wgsl_global *global = declaration->global;
    struct step *step = &search->steps[global->index];

    if (step->place && step->place->is_shared)
        step->shortcut = declaration;
    for (uint32_t i = 0; i < global->mention_count; i++) {
        const struct wgsl_declaration *next = shortcut_from(search, &global->mentions[i]);

        if (next)
            step->shortcut = step->shortcut && step->shortcut != next ? declaration : next;
    }
}

static void take_place(struct wgsl_checker *checker, struct place *place,
                       const struct wgsl_declaration *entry_point,
                       const struct wgsl_declaration *var)
{
    if (place->user == entry_point) {
        wgsl_report(checker->reporter, WGSL_ERROR, var->span, "'%s' uses both '%s' and '%s', %s",
                    entry_point->name->text, place->var->name->text, var->name->text,
                    wgsl_is_resource(var) ? "which have the same @group and @binding"
                                          : "but may use only one 'immediate' variable");
        wgsl_stop_at(checker, place->var);
    }
    place->user = entry_point;
    place->var = var;
}

static void search_from(struct search *search, const struct wgsl_declaration *entry_point)
{
    VECTOR_PUSH(search->checker->job, &search->pending, entry_point);
    while (search->pending.count) {
        const struct wgsl_global *user = search->pending.items[--search->pending.count]->global;

        for (uint32_t i = 0; i < user->mention_count; i++) {
            const struct wgsl_declaration *next = shortcut_from(search, &user->mentions[i]);
            struct step *step = next ? &search->steps[next->global->index] : NULL;

            if (!step || step->visitor == entry_point)
                continue;
            step->visitor = entry_point;
            if (step->place)
                take_place(search->checker, step->place, entry_point, next);
            else
                VECTOR_PUSH(search->checker->job, &search->pending, next);
        }
    }
}

void wgsl_check_bindings(struct wgsl_checker *checker)
{
    const struct wgsl_module *module = checker->module;
    struct search search = {checker,
                            JOB_NEW_ARRAY(checker->job, struct step, module->globals.count)};

    if (!find_places(&search))
        return;
    VECTOR_FOR_EACH(struct wgsl_declaration *, global, &module->ordered)
        find_shortcut(&search, *global);
    VECTOR_FOR_EACH(struct wgsl_declaration *, entry_point, &module->entry_points)
        search_from(&search, *entry_point);
}
