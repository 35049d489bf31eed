/* Variables may share a binding, or be `immediate` together, as long as no entry point uses two
 * of them. WGSL #resource-interface and #var-decls. */
#include "wgsl/check/checker.h"

#include "wgsl/search.h"

/* One binding, or the immediate data. */
struct bind_point {
    bool is_shared;
    const struct wgsl_declaration *user,
        *var; /* the last entry point to use it, and its variable */
};

/* Fills `points_of` by global index, and returns whether any place is shared. */
static bool find_bind_points(struct wgsl_checker *checker, struct bind_point **points_of,
                             bool allows_combined)
{
    struct job *job = checker->job;
    struct map points = {0}, sampler_points = {0};
    bool any_is_shared = false;

    VECTOR_FOR_EACH(struct wgsl_declaration *, global, &checker->module->ordered) {
        const struct wgsl_declaration *var = *global;
        bool is_immediate = var->space == WGSL_SPACE_IMMEDIATE;

        if (!is_immediate && !wgsl_is_resource(var))
            continue;
        uint64_t key = is_immediate ? UINT64_MAX : (uint64_t)var->group << 32 | var->binding;
        bool is_half = allows_combined && var->type->kind == WGSL_TYPE_SAMPLER;
        union map_value *slot = map_at(job, is_half ? &sampler_points : &points, key);
        struct bind_point *point = slot->pointer ? slot->pointer : JOB_NEW(job, struct bind_point);

        any_is_shared |= point->is_shared = slot->pointer;
        slot->pointer = points_of[var->global->index] = point;
    }
    return any_is_shared;
}

static bool shares_bind_point(const struct wgsl_declaration *var, const void *points_of)
{
    const struct bind_point *point = ((struct bind_point *const *)points_of)[var->global->index];
    return point && point->is_shared;
}

static void use_bind_point(struct wgsl_checker *checker, struct bind_point *point,
                           const struct wgsl_declaration *entry_point,
                           const struct wgsl_declaration *var)
{
    if (point->user == entry_point) {
        wgsl_report(checker->reporter, WGSL_ERROR, var->span, "'%s' uses both '%s' and '%s', %s",
                    entry_point->name->text, point->var->name->text, var->name->text,
                    wgsl_is_resource(var) ? "which have the same @group and @binding"
                                          : "but may use only one 'immediate' variable");
        wgsl_stop_at(checker, point->var);
    }
    point->user = entry_point;
    point->var = var;
}

void wgsl_check_bindings(struct wgsl_checker *checker, bool allows_combined)
{
    const struct wgsl_module *module = checker->module;
    struct bind_point **points_of =
        JOB_NEW_ARRAY(checker->job, struct bind_point *, module->globals.count);

    if (!find_bind_points(checker, points_of, allows_combined))
        return;

    struct wgsl_search search = wgsl_search_for(module, shares_bind_point, (const void *)points_of);
    VECTOR_FOR_EACH(struct wgsl_declaration *, entry_point, &module->entry_points) {
        const struct wgsl_declarations *used = wgsl_search_from(&search, *entry_point);

        VECTOR_FOR_EACH(struct wgsl_declaration *, var, used)
            use_bind_point(checker, points_of[(*var)->global->index], *entry_point, *var);
    }
}
