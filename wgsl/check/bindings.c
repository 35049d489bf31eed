/* Variables may share a binding, or be `immediate` together, as long as no entry point uses two of
 * them. */
#include "wgsl/check/checker.h"

#include "wgsl/search.h"

/* One binding, or the immediate data. */
struct place {
    bool is_shared;
    const struct wgsl_declaration *user, *var; /* the last entry point to use it, and by what */
};

/* Fills `places_of` by global index, and returns whether any place is shared. */
static bool find_places(struct wgsl_checker *checker, struct place **places_of)
{
    struct job *job = checker->job;
    struct map places = {0};
    bool any_is_shared = false;

    VECTOR_FOR_EACH(struct wgsl_declaration *, global, &checker->module->globals) {
        const struct wgsl_declaration *var = *global;
        bool is_immediate = var->space == WGSL_SPACE_IMMEDIATE;

        if (!is_immediate && !wgsl_is_resource(var))
            continue;
        uint64_t key = is_immediate ? UINT64_MAX : (uint64_t)var->group << 32 | var->binding;
        union map_value *slot = map_at(job, &places, key);
        struct place *place = slot->pointer ? slot->pointer : JOB_NEW(job, struct place);

        any_is_shared |= place->is_shared = slot->pointer;
        slot->pointer = places_of[var->global->index] = place;
    }
    return any_is_shared;
}

static bool shares_place(const struct wgsl_declaration *var, const void *places_of)
{
    const struct place *place = ((struct place *const *)places_of)[var->global->index];
    return place && place->is_shared;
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

void wgsl_check_bindings(struct wgsl_checker *checker)
{
    const struct wgsl_module *module = checker->module;
    struct place **places_of = JOB_NEW_ARRAY(checker->job, struct place *, module->globals.count);

    if (!find_places(checker, places_of))
        return;

    struct wgsl_search search = wgsl_search_for(module, shares_place, (const void *)places_of);
    VECTOR_FOR_EACH(struct wgsl_declaration *, entry_point, &module->entry_points) {
        const struct wgsl_declarations *used = wgsl_search_from(&search, *entry_point);

        VECTOR_FOR_EACH(struct wgsl_declaration *, var, used)
            take_place(checker, places_of[(*var)->global->index], *entry_point, *var);
    }
}
