/* Overrides that are kept as specialization constants, and what derives from them.
 *
 * What a size needs is computed by constant instructions. Any other override that derives from a
 * kept one is a private variable, which each entry point sets first, as it does the private
 * variables whose initializers are not constant. A driver folds both once it has the values. */
#include "wgsl/lower/lowering.h"

#include "ir/decorations.h"
#include "ir/preamble.h"

/* A pipeline may set an override whose default derives from others, but a constant with a SpecId
 * can have only a literal default. So it gets one that stands for "not set": a NaN, which is no
 * value in WGSL, or else this. A bool is declared as a u32, which has the size of a VkBool32. */
#define UNSET UINT32_C(0xDEFA0175)

enum { F32_NAN = 0x7FC00000, F16_NAN = 0x7E00 };

static bool is_derived(const struct wgsl_declaration *global)
{
    return global->initializer && !global->initializer->value;
}

static uint32_t unset_bits(enum wgsl_scalar scalar)
{
    return scalar == WGSL_F32 ? F32_NAN : scalar == WGSL_F16 ? F16_NAN : UNSET;
}

/* The validator holds an array's length against the default, so a required size gets 1. */
static uint32_t default_bits(const struct wgsl_declaration *override)
{
    enum wgsl_scalar scalar = override->type->scalar;

    if (is_derived(override))
        return unset_bits(scalar);
    return override->initializer ? wgsl_number_bits(scalar, override->initializer->value->parts[0])
                                 : override->is_in_size;
}

static ir_id declare_constant(struct lowering *l, const struct wgsl_declaration *override)
{
    bool is_bool = override->type->scalar == WGSL_BOOL;
    uint32_t bits = default_bits(override);
    ir_id type =
        is_bool && is_derived(override) ? ir_type(&l->b, IR_U32, 1) : lower_type(l, override->type);
    const struct ir_inst *constant =
        is_bool && !is_derived(override)
            ? ir_append(l->ir, bits ? IR_OP(SpecConstantTrue) : IR_OP(SpecConstantFalse), type,
                        IR_NONE)
            : ir_append(l->ir, IR_OP(SpecConstant), type, IR_LIST(bits));

    ir_decorate(l->ir, constant->result, SpvDecorationSpecId, IR_LIST(override->override_id));
    lower_name(l, constant->result, override->name->text);
    return constant->result;
}

/* The bits are compared, since a driver may assume that no float is a NaN. */
static ir_id given_or_derived(struct lowering *l, const struct wgsl_declaration *override,
                              ir_id given)
{
    struct ir_builder *b = &l->b;
    enum wgsl_scalar scalar = override->type->scalar;
    ir_id bits =
        scalar == WGSL_F16 ? ir_vector(b, IR_LIST(given, ir_constant_like(b, given, 0))) : given;
    ir_id is_unset =
        ir_with_bits(b, IR_OP(IEqual), ir_bitcast(b, IR_U32, bits), unset_bits(scalar));
    ir_id derived = lower_value(l, override->initializer);

    return ir_select(b, is_unset, derived, ir_convert(b, lower_scalar(scalar), given));
}

/* Until the builder that it returns is put back, code becomes constant instructions. */
static struct ir_builder begin_specializing(struct lowering *l)
{
    struct ir_builder former = l->b;

    l->b = ir_builder_for(l->ir);
    l->b.is_specializing = true;
    return former;
}

static void declare_override(struct lowering *l, const struct wgsl_declaration *override)
{
    struct binding *binding = &l->bindings[override->id];

    binding->id = declare_constant(l, override);
    if (is_derived(override) && override->is_in_size) {
        struct ir_builder former = begin_specializing(l);
        binding->id = given_or_derived(l, override, binding->id);
        l->b = former;
    } else if (is_derived(override)) {
        struct place variable = lower_private(l, override->type);
        binding->place = job_copy(l->job, &variable, 1, sizeof variable);
        lower_debug_name(l, variable.id, override->name->text);
    }
}

static bool needs_initializing(const struct wgsl_declaration *global, const void *unused)
{
    (void)unused;
    return is_derived(global);
}

void lower_declare_overrides(struct lowering *l)
{
    if (l->module->at_defaults)
        l->derived = wgsl_search_for(l->module, needs_initializing, NULL);
    VECTOR_FOR_EACH(struct wgsl_declaration *, item, &l->module->ordered) {
        const struct wgsl_declaration *global = *item;

        if (global->kind != WGSL_DECLARATION_OVERRIDE || global->value)
            continue;
        l->span = global->span;
        if (global->is_kept)
            declare_override(l, global);
        else /* only in a partial pipeline, whose code never runs */
            l->bindings[global->id].id = ir_null(&l->b, lower_type(l, global->type));
    }
}

void lower_initialize_globals(struct lowering *l, const struct wgsl_declaration *entry_point)
{
    struct wgsl_declarations reached = {0};

    if (!l->module->at_defaults)
        return;
    wgsl_reach(l->module, wgsl_search_from(&l->derived, entry_point), &reached);
    VECTOR_FOR_EACH(struct wgsl_declaration *, item, &reached) {
        const struct wgsl_declaration *global = *item;
        const struct binding *binding = &l->bindings[global->id];

        l->span = global->span;
        lower_line(l, global->span);
        if (global->kind == WGSL_DECLARATION_OVERRIDE && binding->place) {
            lower_store(l, binding->place, given_or_derived(l, global, binding->id));
        } else if (global->kind == WGSL_DECLARATION_VAR && is_derived(global)) {
            struct place variable = lower_variable(l, global);
            lower_store(l, &variable, lower_value(l, global->initializer));
        }
    }
}

/* --- Sizes --- */

/* Of an expression, or else of an override. A module that keeps none lacks a size only if it is
 * partial. */
static ir_id specialized_size(struct lowering *l, const struct wgsl_expression *expression,
                              const struct wgsl_declaration *override)
{
    if (!l->module->at_defaults)
        return ir_u32(&l->b, 1);

    struct ir_builder former = begin_specializing(l);
    struct wgsl_span span = l->span;
    ir_id size = expression ? lower_value(l, expression) : l->bindings[override->id].id;

    size = ir_bitcast(&l->b, IR_U32, size);
    l->b = former;
    l->span = span;
    return size;
}

ir_id lower_count(struct lowering *l, const struct wgsl_type *type)
{
    if (!(type->flags & WGSL_HAS_OVERRIDE_SIZE))
        return ir_u32(&l->b, type->count);
    return type->count_name ? specialized_size(l, NULL, type->identity)
                            : specialized_size(l, type->identity, NULL);
}

ir_id lower_word_count(struct lowering *l, const struct wgsl_type *buffer)
{
    ir_id bytes = lower_count(l, buffer);
    struct ir_builder former = begin_specializing(l);
    ir_id words = ir_with_bits(&l->b, IR_OP(UDiv), ir_with_bits(&l->b, IR_OP(IAdd), bytes, 3), 4);

    l->b = former;
    return words;
}

ir_id lower_workgroup_size(struct lowering *l, const struct wgsl_declaration *entry_point,
                           uint32_t axis)
{
    uint32_t size = entry_point->function->workgroup_size[axis];

    if (size)
        return ir_u32(&l->b, size);
    return specialized_size(
        l, wgsl_attribute(entry_point->attributes, WGSL_WORD_workgroup_size)->arguments[axis],
        NULL);
}

/* The WorkgroupSize built-in needs no feature, but holds for every entry point of the module, in
 * place of its LocalSize. LocalSizeId is an entry point's own
 * (VUID-RuntimeSpirv-LocalSizeId-06434). */
void lower_declare_workgroup_size(struct lowering *l, const struct wgsl_declaration *entry_point,
                                  ir_id function)
{
    const uint32_t *size = entry_point->function->workgroup_size;
    ir_id ids[3];

    if (!l->module->at_defaults || (size[0] && size[1] && size[2])) {
        ir_add_execution_mode(l->ir, function, SpvExecutionModeLocalSize, ir_list(size, 3));
        return;
    }
    for (uint32_t axis = 0; axis < COUNT_OF(ids); axis++)
        ids[axis] = lower_workgroup_size(l, entry_point, axis);
    if (!l->has_size_builtin && !wgsl_has_one_workgroup_size(l->module)) {
        lower_require(l, IR_FEATURE_MAINTENANCE_4, "this workgroup size");
        ir_append(l->ir, IR_OP(ExecutionModeId), 0,
                  IR_LIST(function, SpvExecutionModeLocalSizeId, ids[0], ids[1], ids[2]));
        return;
    }

    size = wgsl_at_defaults(l->module, entry_point)->function->workgroup_size;
    ir_add_execution_mode(l->ir, function, SpvExecutionModeLocalSize,
                          IR_LIST(MAX(size[0], 1), MAX(size[1], 1), MAX(size[2], 1)));
    if (!l->has_size_builtin) {
        ir_id type = ir_type(&l->b, IR_U32, 3);
        ir_id builtin =
            ir_append(l->ir, IR_OP(SpecConstantComposite), type, ir_list(ids, 3))->result;
        ir_decorate(l->ir, builtin, SpvDecorationBuiltIn, IR_LIST(SpvBuiltInWorkgroupSize));
        l->has_size_builtin = true;
    }
}
