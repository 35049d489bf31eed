#include "passes/diagnostic/fill.h"

#include "ir/analysis/pointers.h"
#include "ir/analysis/reach.h"

/* No device has room for so many. */
enum { OUTPUT_PART_LIMIT = 1024 };

static ir_id value_for(struct ir_builder *b, ir_id type, uint32_t first, const struct fill *fill)
{
    enum ir_scalar scalar = ir_scalar_of(b, type);
    uint32_t count = ir_components(b, type);
    ir_id parts[IR_COMPONENT_LIMIT] = {0};

    /* A 16-bit output may come without 16-bit constants. */
    enum ir_scalar wide = ir_width(scalar) >= 32 ? scalar
                          : ir_is_float(scalar)  ? IR_F32
                                                 : ir_integer(32, ir_is_signed(scalar));
    for (uint32_t i = 0; i < count; i++)
        parts[i] =
            ir_number_like(b, ir_type(b, wide, 1), fill->numbers[(first + i) % IR_COMPONENT_LIMIT]);
    ir_id value = count == 1 ? parts[0]
                             : ir_intern(b, IR_OP(ConstantComposite), ir_type(b, wide, count),
                                         ir_list(parts, count));
    return ir_convert(b, scalar, value);
}

/* Whether there is anything to store in a variable of this type. */
static bool is_wanted(struct pass_context *pass, ir_id type, const struct fill *fill,
                      unsigned depth)
{
    struct ir_builder *b = pass->builder;
    enum ir_scalar scalar = ir_scalar_of(b, type);
    uint32_t count = ir_element_count(b, type);

    if (scalar != IR_OTHER)
        return ir_is_float(scalar) || !fill->only_floats;
    if (!count || count > OUTPUT_PART_LIMIT || depth == IR_PATH_LIMIT)
        return pass_refuse(pass, "the size or the type of an output is unknown");
    if (ir_def(b->module, type)->op != IR_OP(TypeStruct))
        count = 1;
    for (uint32_t i = 0; i < count; i++) {
        if (is_wanted(pass, ir_element_type(b, type, i), fill, depth + 1))
            return true;
    }
    return false;
}

/* For a type that is wanted. */
static void fill_parts(struct pass_context *pass, ir_id pointer, uint32_t component,
                       const struct fill *fill, unsigned depth)
{
    struct ir_builder *b = pass->builder;
    ir_id type = ir_pointee(b, pointer);

    if (ir_scalar_of(b, type) != IR_OTHER) {
        ir_store(b, pointer, value_for(b, type, component, fill));
        return;
    }
    for (uint32_t i = 0; i < ir_element_count(b, type); i++) {
        uint32_t first = ir_decoration_or(b->module, type, i, SpvDecorationComponent, component);

        if (is_wanted(pass, ir_element_type(b, type, i), fill, depth + 1))
            fill_parts(pass, ir_access(b, pointer, IR_LIST(ir_u32(b, i))), first, fill, depth + 1);
    }
}

bool fill_user_outputs(struct pass_context *pass, const struct ir_entry *entry,
                       const struct fill *fill)
{
    struct ir_builder *b = pass->builder;
    bool has_stored = false;

    for (uint32_t i = entry->first_variable; i < entry->inst->argument_count; i++) {
        ir_id variable = entry->inst->arguments[i];

        if (ir_storage_of(b, variable) != SpvStorageClassOutput ||
            !built_in_of_variable(b, variable, NOT_BUILT_IN).variable ||
            ir_decoration_or(b->module, variable, IR_WHOLE, SpvDecorationIndex, 0) ||
            !is_wanted(pass, ir_pointee(b, variable), fill, 0))
            continue;
        uint32_t component =
            ir_decoration_or(b->module, variable, IR_WHOLE, SpvDecorationComponent, 0);
        fill_parts(pass, variable, component, fill, 0);
        has_stored = true;
        ir_entries_list(b->module, entry->function, variable);
    }
    return has_stored;
}

void fill_built_in(struct pass_context *pass, const struct ir_entry *entry, SpvBuiltIn built_in,
                   const struct fill *fill)
{
    struct ir_builder *b = pass->builder;
    struct stage_io output = built_in_of_entry(b, entry, SpvStorageClassOutput, built_in);

    if (!output.variable)
        return;
    ir_id pointer = stage_io_pointer(b, output);
    if (is_wanted(pass, ir_pointee(b, pointer), fill, 0))
        fill_parts(pass, pointer, 0, fill, 0);
    ir_entries_list(b->module, entry->function, output.variable);
}

bool entry_has_own_function(struct pass_context *pass, const struct ir_entry *entry)
{
    struct ir_module *module = pass->builder->module;
    const struct ir_inst *function = ir_def(module, entry->function);

    if (function->op == IR_OP(Function) && ir_first_block(function) &&
        ir_reach_of(module, function).stages == entry->stage)
        return true;
    return pass_refuse(pass, "another stage shares an entry point's function");
}
