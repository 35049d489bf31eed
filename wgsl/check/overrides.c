/* Overrides: their ids, and the values that a pipeline gives them. WGSL #override-decls. */
#include "wgsl/check/checker.h"

#include "base/hash.h"

#include <math.h>

enum { LARGEST_ID = 65535 };

static uint64_t key_of(const char *name)
{
    return hash_bytes(name, strlen(name));
}

static void bind_values(struct wgsl_checker *checker)
{
    struct map named = {0};

    VECTOR_FOR_EACH(struct wgsl_declaration *, override, &checker->module->overrides) {
        const char *id = job_format(checker->job, "%u", (*override)->override_id);

        map_at(checker->job, &named, key_of(id))->pointer = *override;
        map_at(checker->job, &named, key_of((*override)->name->text))->pointer = *override;
    }
    for (size_t i = 0; i < checker->pipeline->value_count; i++) {
        const struct wgsl_override_value *value = &checker->pipeline->values[i];
        uint32_t id = value->id;

        if (value->name) {
            const struct wgsl_declaration *override = map_get(&named, key_of(value->name)).pointer;
            if (!override)
                wgsl_fail_module(
                    checker->reporter, "there is no override '%s'%s", value->name,
                    wgsl_near_declaration(checker, &checker->module->overrides, value->name));
            id = override->override_id;
        }
        map_at(checker->job, &checker->given_values, id)->pointer = (void *)value;
    }
}

void wgsl_assign_override_ids(struct wgsl_checker *checker)
{
    const struct wgsl_declarations *overrides = &checker->module->overrides;
    struct map taken = {0};
    uint32_t next = 0;

    VECTOR_FOR_EACH(struct wgsl_declaration *, override, overrides) {
        const struct wgsl_attribute *attribute =
            wgsl_attribute((*override)->attributes, WGSL_WORD_id);
        if (!attribute)
            continue;
        uint32_t id = (*override)->override_id = wgsl_check_attribute_number(checker, attribute, 0);
        if (id > LARGEST_ID)
            wgsl_fail(checker->reporter, attribute->span, "@id must be at most %u", LARGEST_ID);
        wgsl_check_unique(checker, overrides->items[0]->span.start, id, &attribute->span, "@id");
        map_at(checker->job, &taken, id)->number = true;
    }
    VECTOR_FOR_EACH(struct wgsl_declaration *, override, overrides) {
        if (wgsl_attribute((*override)->attributes, WGSL_WORD_id))
            continue;
        while (map_get(&taken, next).number)
            next++;
        (*override)->override_id = next++;
    }
    if (checker->pipeline)
        bind_values(checker);
}

/* The size must be the type's: VUID-VkSpecializationMapEntry-constantID-00776. */
static bool from_bytes(struct wgsl_checker *checker, const struct wgsl_declaration *override,
                       const struct wgsl_override_value *given, union wgsl_part *number)
{
    enum wgsl_scalar scalar = override->type->scalar;
    uint16_t half = 0;
    uint32_t word = 0;

    if (given->size != override->type->size)
        wgsl_fail(checker->reporter, override->span, "'%s' takes %u bytes, but was given %zu",
                  override->name->text, override->type->size, given->size);
    memcpy(scalar == WGSL_F16 ? (void *)&half : (void *)&word, given->bytes, given->size);
    *number = wgsl_number_from_bits(scalar, word | half);
    return !wgsl_is_float(scalar) || isfinite(number->real);
}

/* The conversion "to WGSL type" of the WebGPU specification. */
static bool from_number(enum wgsl_scalar scalar, double given, union wgsl_part *number)
{
    if (wgsl_is_float(scalar))
        return wgsl_fit_float(scalar, given, &number->real);
    if (scalar == WGSL_BOOL) {
        number->integer = given != 0;
        return !isnan(given);
    }
    number->integer = fabs(given) < 0x1p40 ? (int64_t)given : INT64_MAX;
    return wgsl_fit_integer(scalar, number->integer);
}

static const struct wgsl_constant *given_constant(struct wgsl_checker *checker,
                                                  const struct wgsl_declaration *override,
                                                  const struct wgsl_override_value *given)
{
    struct wgsl_constant *constant = wgsl_constant_new(checker->job, override->type);

    if (given->bytes ? !from_bytes(checker, override, given, constant->parts)
                     : !from_number(override->type->scalar, given->number, constant->parts))
        wgsl_fail(checker->reporter, override->span,
                  "the value given for '%s' cannot be represented as '%s'", override->name->text,
                  wgsl_type_text(checker, override->type));
    return constant;
}

/* NULL if it has none, and may do without. */
static const struct wgsl_constant *default_constant(struct wgsl_checker *checker,
                                                    const struct wgsl_declaration *override)
{
    const struct wgsl_pipeline *pipeline = checker->pipeline;

    if (override->initializer)
        return override->initializer->value;
    if (pipeline->is_partial || pipeline->keeps == WGSL_KEEP_ALL)
        return NULL;
    wgsl_report(checker->reporter, WGSL_ERROR, override->span,
                "the override '%s' (id %u) has no default, and was given no value",
                override->name->text, override->override_id);
    if (pipeline->keeps == WGSL_KEEP_DEFAULTED)
        wgsl_remark(checker->reporter, "to leave it to the pipeline, as a specialization constant, "
                                       "keep all overrides (--keep-overrides all)");
    wgsl_stop(checker->reporter);
}

void wgsl_check_override(struct wgsl_checker *checker, struct wgsl_declaration *override)
{
    const struct wgsl_override_value *given =
        map_get(&checker->given_values, override->override_id).pointer;

    checker->is_unevaluated = given != NULL;
    wgsl_check_initializer(checker, override);
    checker->is_unevaluated = false;
    if (override->type->kind != WGSL_TYPE_SCALAR)
        wgsl_fail(checker->reporter, override->span, "an override must be a scalar, not '%s'",
                  wgsl_type_text(checker, override->type));
    if (override->initializer)
        wgsl_require_phase(checker, override->initializer, WGSL_PHASE_OVERRIDE,
                           "an override's initializer");

    if (checker->module->at_defaults) {
        override->is_kept = wgsl_at_defaults(checker->module, override)->is_kept;
        override->is_in_size = wgsl_at_defaults(checker->module, override)->is_in_size;
    }
    override->is_given = given != NULL;
    if (given)
        override->value = given_constant(checker, override, given);
    else if (checker->pipeline && !override->is_kept)
        override->value = default_constant(checker, override);
}
