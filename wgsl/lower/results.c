/* Results that stay in place. If each `return` of a function gives the same access path into a
 * global, a constant or a parameter, the function returns only the path's indices, as a vector. The
 * caller follows the path itself. This is done for types with an array, since a driver drops the
 * unused parts of any other. */
#include "wgsl/lower/lowering.h"

enum {
    RUN_TIME = -1,      /* in place of a part's number */
    MAX_INDICES = 4,    /* the components of a vector */
    SEARCH_LENGTH = 512 /* how many expressions the search for a path follows */
};

/* --- Finding the path --- */

static void add_step(struct result_path *path, int32_t part)
{
    path->parts[path->length++] = part;
}

static bool has_fixed_index(const struct wgsl_expression *index)
{
    return index->operands[1]->value && index->operands[0]->type->count;
}

static void end_at(struct result_path *path, const struct wgsl_function *function,
                   const struct wgsl_expression *base)
{
    if (base->value || base->declaration->global)
        path->base = base;
    else
        while (function->parameters[path->parameter] != base->declaration)
            path->parameter++;
}

/* Follows a value back to where it lies. It must be one that is not copied on the way. */
static bool trace(const struct lowering *l, const struct wgsl_function *function,
                  const struct wgsl_expression *at, struct result_path *path)
{
    bool passes_var = false;

    for (unsigned i = 0; i < SEARCH_LENGTH && at && !lower_is_overwritten(l, at); i++) {
        const struct result_path *inner;

        if (at->value ||
            (at->kind == WGSL_EXPRESSION_IDENTIFIER &&
             (at->declaration->global || at->declaration->kind == WGSL_DECLARATION_PARAMETER))) {
            /* See lower_bind_in_place(): only then is a var sure to be in place. */
            bool is_global_var = !at->value && at->declaration->global;
            end_at(path, function, at);
            return is_global_var || !passes_var;
        }
        switch (at->kind) {
        case WGSL_EXPRESSION_IDENTIFIER:
            passes_var |= at->declaration->kind == WGSL_DECLARATION_VAR;
            at = lower_is_written(l, at->declaration) ? NULL : at->declaration->initializer;
            continue;
        case WGSL_EXPRESSION_CALL:
            if (!(inner = lower_result_path(l, at->declaration)))
                return false;
            for (uint32_t step = 0; step < inner->length; step++)
                add_step(path, inner->parts[step]);
            at = inner->base ? inner->base : at->operands[inner->parameter];
            continue;
        case WGSL_EXPRESSION_MEMBER:
            add_step(path, (int32_t)at->member);
            break;
        case WGSL_EXPRESSION_INDEX:
            add_step(path, has_fixed_index(at) ? (int32_t)at->operands[1]->value->parts[0].integer
                                               : RUN_TIME);
            break;
        case WGSL_EXPRESSION_ADDRESS:
        case WGSL_EXPRESSION_INDIRECTION:
            break;
        default:
            return false;
        }
        at = at->operands[0];
    }
    return false;
}

static const void *identity_of(const struct wgsl_expression *base)
{
    return !base ? NULL : base->value ? (const void *)base->value : base->declaration;
}

/* Two paths into memory may differ in their elements, which the function then returns too. A value
 * has no access path for a constant index. */
static bool merge(const struct wgsl_function *function, struct result_path *path,
                  const struct result_path *other)
{
    if (identity_of(path->base) != identity_of(other->base) ||
        path->parameter != other->parameter || path->length != other->length)
        return false;

    const struct wgsl_type *type =
        path->base ? path->base->type : function->parameters[path->parameter]->type;
    bool is_memory = path->base ? !path->base->value : type->kind == WGSL_TYPE_POINTER;

    if (type->kind == WGSL_TYPE_POINTER)
        type = type->element;
    for (uint32_t i = path->length; i--; type = wgsl_part_type(type, (uint32_t)path->parts[i])) {
        if (path->parts[i] == other->parts[i])
            continue;
        if (!is_memory || type->kind == WGSL_TYPE_STRUCT)
            return false;
        path->parts[i] = RUN_TIME;
    }
    return true;
}

void lower_find_result_path(struct lowering *l, const struct wgsl_declaration *declaration,
                            struct wgsl_expression *const *returned, uint32_t count)
{
    const struct wgsl_function *function = declaration->function;

    if (!count || !(declaration->type->flags & WGSL_HAS_ARRAY))
        return;
    struct result_path path = {0};
    if (!trace(l, function, returned[0], &path))
        return;
    for (uint32_t i = 1; i < count; i++) {
        struct result_path other = {0};

        if (!trace(l, function, returned[i], &other) || !merge(function, &path, &other))
            return;
    }
    for (uint32_t i = 0; i < path.length; i++)
        path.index_count += path.parts[i] == RUN_TIME;
    if (path.index_count <= MAX_INDICES)
        map_at(l->job, &l->result_paths, declaration->id)->pointer =
            job_copy(l->job, &path, 1, sizeof path);
}

const struct result_path *lower_result_path(const struct lowering *l,
                                            const struct wgsl_declaration *function)
{
    return map_get(&l->result_paths, function->id).pointer;
}

/* --- Returning and following it --- */

ir_id lower_result(struct lowering *l, const struct wgsl_expression *expression)
{
    const struct result_path *path = l->result_path;
    ir_id indices[MAX_INDICES];

    if (!path)
        return lower_value(l, expression);
    const struct step *step = lower_place(l, expression).last;
    for (uint32_t i = 0, count = 0; count < path->index_count; i++, step = step->previous) {
        if (path->parts[i] == RUN_TIME)
            indices[count++] = lower_unsigned(l, step->index);
    }
    return path->index_count ? ir_vector(&l->b, ir_list(indices, path->index_count)) : 0;
}

struct place lower_follow(struct lowering *l, const struct result_path *path, struct place place,
                          ir_id indices)
{
    for (uint32_t i = path->length, count = path->index_count; i--;) {
        if (path->parts[i] != RUN_TIME)
            place = lower_part(l, &place, (uint32_t)path->parts[i]);
        else if (path->index_count == 1)
            place = lower_element(l, &place, indices);
        else
            place = lower_element(l, &place, ir_extract(&l->b, indices, --count));
    }
    return place;
}
