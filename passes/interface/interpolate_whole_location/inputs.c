#include "passes/interface/interpolate_whole_location/inputs.h"

#include "ir/decorations.h"

enum { DEPTH_LIMIT = 255, LOCATION_BITS = 128 };

static uint32_t count_locations(const struct ir_builder *b, ir_id id, unsigned depth)
{
    const struct ir_inst *type = ir_def(b->module, id);
    enum ir_scalar scalar = ir_scalar_of(b, id);
    uint32_t parts = ir_element_count(b, id), count = 0;

    if (scalar != IR_OTHER)
        return ir_width(scalar) * ir_components(b, id) > LOCATION_BITS ? 2 : 1;
    if (!parts || depth == DEPTH_LIMIT)
        ir_fail(b->module, type, FAILURE_UNSUPPORTED, "takes an unknown number of locations");
    for (uint32_t i = 0; i < parts; i++) {
        count += count_locations(b, ir_element_type(b, id, i), depth + 1);
        if (count > LOCATION_LIMIT)
            ir_fail(b->module, type, FAILURE_LIMIT, "takes over %d locations", LOCATION_LIMIT);
    }
    return count;
}

uint32_t locations_of_type(const struct ir_builder *b, ir_id type)
{
    return count_locations(b, type, 0);
}

static const struct ir_decoration *own_decoration(const struct ir_builder *b,
                                                  const struct input *input, uint32_t kind)
{
    ir_id target = input->member == IR_WHOLE ? input->variable : ir_pointee(b, input->variable);
    return ir_find_member_decoration(b->module, target, input->member, kind);
}

const struct ir_decoration *input_decoration(const struct ir_builder *b, const struct input *input,
                                             uint32_t kind)
{
    const struct ir_decoration *own = own_decoration(b, input, kind);
    return own ? own : ir_find_decoration(b->module, input->variable, kind);
}

/* `follows` is the location of a member that names none. Returns the one after the input. */
static uint32_t add_input(struct ir_builder *b, input_list *inputs, struct input input,
                          uint32_t follows)
{
    const struct ir_decoration *location = own_decoration(b, &input, SpvDecorationLocation);
    const struct ir_decoration *component = own_decoration(b, &input, SpvDecorationComponent);

    input.location = location ? ir_decoration_value(b->module, location) : follows;
    input.component = component ? ir_decoration_value(b->module, component) : 0;
    /* The outer array of a per-vertex input counts vertices and takes no locations (Vulkan,
     * "Location and Component Assignment"). */
    bool is_per_vertex = input_decoration(b, &input, SpvDecorationPerVertexKHR);
    input.locations =
        locations_of_type(b, is_per_vertex ? ir_element_type(b, input.type, 0) : input.type);
    if (input.location > LOCATION_LIMIT - input.locations ||
        inputs->count == LOCATION_LIMIT * IR_COMPONENT_LIMIT)
        ir_fail(b->module, ir_def(b->module, input.variable), FAILURE_LIMIT,
                "lies beyond location %d", LOCATION_LIMIT);
    VECTOR_PUSH(b->job, inputs, input);
    return input.location + input.locations;
}

static void add_variable(struct ir_builder *b, input_list *inputs, ir_id variable)
{
    const struct ir_inst *type = ir_def(b->module, ir_pointee(b, variable));
    const struct ir_decoration *location =
        ir_find_decoration(b->module, variable, SpvDecorationLocation);
    uint32_t next = location ? ir_decoration_value(b->module, location) : 0;

    if (!location && !ir_find_member_decoration(b->module, type->result, 0, SpvDecorationLocation))
        return;
    if (type->op != IR_OP(TypeStruct))
        add_input(b, inputs,
                  (struct input){.variable = variable, .type = type->result, .member = IR_WHOLE},
                  next);
    for (uint32_t i = 0; type->op == IR_OP(TypeStruct) && i < type->argument_count; i++)
        next = add_input(
            b, inputs,
            (struct input){.variable = variable, .type = type->arguments[i], .member = i}, next);
}

input_list inputs_of_entry(struct ir_builder *b, const struct ir_entry *entry)
{
    input_list inputs = {0};
    struct map listed = {0};

    for (uint32_t i = entry->first_variable; i < entry->inst->argument_count; i++) {
        ir_id variable = entry->inst->arguments[i];

        if (ir_def(b->module, variable)->op == IR_OP(Variable) &&
            ir_storage_of(b, variable) == SpvStorageClassInput &&
            !map_at(b->job, &listed, variable)->number++)
            add_variable(b, &inputs, variable);
    }
    return inputs;
}
