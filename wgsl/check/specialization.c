/* Which overrides can stay specialization constants.
 *
 * A function can compute anything from one. But the size of a workgroup or of an array must be a
 * constant instruction, and for shaders those offer only integers and booleans (SPIR-V 3.3.7,
 * OpSpecConstantOp). Whatever else a size depends on is baked. */
#include "wgsl/check/checker.h"

struct choice {
    struct wgsl_module *module;
    const struct ir_target *target;
    struct cause {
        const char *text; /* NULL unless the override is to be baked */
        struct wgsl_span span;
    } * causes; /* by global index */
};

static struct cause *cause_of(const struct choice *choice, const struct wgsl_declaration *override)
{
    return &choice->causes[override->global->index];
}

static bool is_integer_or_bool(const struct wgsl_type *type)
{
    return type->kind == WGSL_TYPE_SCALAR && !wgsl_is_float(type->scalar);
}

/* Whether a specializing builder can build it from its operands. */
static bool is_constant_instruction(const struct wgsl_expression *expression)
{
    for (unsigned i = 0; i < expression->count; i++) {
        if (!is_integer_or_bool(expression->operands[i]->type))
            return false;
    }
    if (expression->kind != WGSL_EXPRESSION_BUILTIN)
        return is_integer_or_bool(expression->type);

    ir_op op = wgsl_overload_op(expression->overload, WGSL_I32);
    return op == IR_OP(Select) || op == IR_GLSL(SAbs) || op == IR_GLSL(SMin) ||
           op == IR_GLSL(SMax) || op == IR_GLSL(SClamp);
}

static void bake(struct choice *choice, const struct wgsl_declaration *override, struct cause cause)
{
    if (!cause_of(choice, override)->text)
        *cause_of(choice, override) = cause;
}

/* Marks the overrides in a size, or bakes them if there is a cause. The first operand is taken by
 * the loop, since a chain of operators has no limit. */
static void visit_size(struct choice *choice, const struct wgsl_expression *size,
                       struct cause cause)
{
    for (; size->phase != WGSL_PHASE_CONST; size = size->operands[0]) {
        if (size->kind == WGSL_EXPRESSION_IDENTIFIER) {
            if (cause.text)
                bake(choice, size->declaration, cause);
            size->declaration->is_in_size = true;
            return;
        }
        if (!cause.text && !is_constant_instruction(size))
            cause = (struct cause){"a size depends on this, and can be specialized only through "
                                   "scalar integer and boolean operators, conversions, 'select', "
                                   "'abs', 'min', 'max' and 'clamp'",
                                   size->span};
        for (unsigned i = 1; i < size->count; i++)
            visit_size(choice, size->operands[i], cause);
    }
}

static const struct wgsl_attribute *workgroup_size_of(const struct wgsl_declaration *entry_point)
{
    return wgsl_attribute(entry_point->attributes, WGSL_WORD_workgroup_size);
}

/* Attributes see only module-scope names, so the same text has the same value. */
static bool has_same_text(const struct wgsl_module *module, const struct wgsl_attribute *a,
                          const struct wgsl_attribute *b)
{
    for (unsigned i = 0; i < a->count && a->count == b->count; i++) {
        struct wgsl_span x = a->arguments[i]->span, y = b->arguments[i]->span;

        if (x.end - x.start != y.end - y.start ||
            memcmp(module->reporter.text + x.start, module->reporter.text + y.start,
                   x.end - x.start) != 0)
            return false;
    }
    return a->count == b->count;
}

bool wgsl_has_one_workgroup_size(const struct wgsl_module *module)
{
    const struct wgsl_attribute *first = NULL;

    for (uint32_t i = 0; i < module->entry_points.count; i++) {
        const struct wgsl_attribute *size = workgroup_size_of(module->entry_points.items[i]);

        if (size && first && !has_same_text(module, first, size))
            return false;
        first = first ? first : size;
    }
    return true;
}

static void visit_entry_points(struct choice *choice)
{
    const char *obstacle =
        wgsl_has_one_workgroup_size(choice->module) ||
                ir_target_has(choice->target, IR_FEATURE_MAINTENANCE_4)
            ? NULL
            : "the entry points differ in their workgroup sizes; compile one at a time, or for a "
              "target with maintenance4";

    VECTOR_FOR_EACH(struct wgsl_declaration *, entry_point, &choice->module->entry_points) {
        const struct wgsl_attribute *workgroup = workgroup_size_of(*entry_point);
        const struct wgsl_attribute *subgroup =
            wgsl_attribute((*entry_point)->attributes, WGSL_WORD_subgroup_size);

        for (unsigned i = 0; workgroup && i < workgroup->count; i++)
            visit_size(choice, workgroup->arguments[i], (struct cause){obstacle, workgroup->span});
        if (subgroup)
            visit_size(
                choice, subgroup->arguments[0],
                (struct cause){
                    "the subgroup size is no part of the module, so it cannot be specialized",
                    subgroup->span});
    }
}

/* Its users have been visited. A default is a constant only if all that it derives from is. */
static void visit_override(struct choice *choice, const struct wgsl_declaration *override)
{
    if (override->type->scalar == WGSL_F16 && !ir_target_has(choice->target, IR_FEATURE_FLOAT16))
        bake(choice, override, (struct cause){"the target lacks shaderFloat16", override->span});
    if (override->initializer && (override->is_in_size || cause_of(choice, override)->text))
        visit_size(choice, override->initializer, *cause_of(choice, override));
}

static bool is_candidate(const struct wgsl_declaration *global)
{
    return global->kind == WGSL_DECLARATION_OVERRIDE && !global->is_given;
}

static void report_baked(struct wgsl_reporter *reporter, const struct wgsl_declaration *override,
                         struct cause cause)
{
    bool was_silenced = reporter->errors_only;

    if (!override->initializer)
        wgsl_fail(reporter, cause.span, "the override '%s' needs a value: %s", override->name->text,
                  cause.text);
    reporter->errors_only = false;
    wgsl_report(reporter, WGSL_WARNING, cause.span, "the override '%s' is baked at its default: %s",
                override->name->text, cause.text);
    reporter->errors_only = was_silenced;
}

bool wgsl_choose_kept_overrides(struct wgsl_module *module, const struct ir_target *target,
                                bool is_partial)
{
    struct choice choice = {
        module, target, JOB_NEW_ARRAY(module->reporter.job, struct cause, module->globals.count)};
    bool keeps_any = false;

    visit_entry_points(&choice);
    for (uint32_t i = 0; i < module->override_sizes.count; i++)
        visit_size(&choice, module->override_sizes.items[i], (struct cause){0});
    for (uint32_t i = module->ordered.count; i-- > 0;) {
        if (is_candidate(module->ordered.items[i]))
            visit_override(&choice, module->ordered.items[i]);
    }

    /* A partial pipeline is not refused for a value that would have to be baked. */
    VECTOR_FOR_EACH(struct wgsl_declaration *, global, &module->ordered) {
        if (is_partial && is_candidate(*global) && !(*global)->value &&
            cause_of(&choice, *global)->text)
            return false;
    }
    VECTOR_FOR_EACH(struct wgsl_declaration *, global, &module->ordered) {
        if (!is_candidate(*global))
            continue;
        if (cause_of(&choice, *global)->text)
            report_baked(&module->reporter, *global, *cause_of(&choice, *global));
        else
            keeps_any = (*global)->is_kept = true;
    }
    return keeps_any;
}
