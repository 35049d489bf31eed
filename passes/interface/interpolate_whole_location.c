/* SwiftShader's InterpolateAt* instructions ignore the Component decoration of their input. Such an
 * input is declared anew as whole locations, and its components are picked afterwards.
 *
 * Inputs may not overlap (VUID-StandaloneSpirv-OpEntryPoint-08721), so all that share those
 * locations move into one new variable, their home. An array that spans several locations joins
 * them into a run, which moves as a whole. A block that loses a member is taken apart.
 *
 * The stage before keeps its outputs, so the result relies on a driver that matches stages by
 * location and component, as SwiftShader does. */
#include "ir/analysis/calls.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/type_traits.h"
#include "passes/interface/interpolate_whole_location/inputs.h"
#include "passes/pass.h"

struct location {
    bool continues; /* one input takes both this location and the one before */
    bool is_faulty; /* for the first of a run: the run has to be merged */
    ir_id home;     /* for the first of a run: the variable that covers it */
};

static bool is_faulty(struct ir_builder *b, const struct ir_inst *inst, const void *unused)
{
    struct ir_access_path path;

    (void)unused;
    if (!is_interpolation(inst) || !ir_trace_pointer(b, inst->arguments[0], &path))
        return false;
    const struct ir_decoration *component = ir_path_decoration(b, &path, SpvDecorationComponent);
    return component && ir_decoration_value(b->module, component);
}

static uint32_t start_of_run(const struct location *locations, uint32_t location)
{
    while (locations[location].continues)
        location--;
    return location;
}

static const struct input *input_of(struct ir_builder *b, const input_list *inputs,
                                    const struct ir_inst *interpolation)
{
    struct ir_access_path path;

    ir_trace_pointer(b, interpolation->arguments[0], &path);
    VECTOR_FOR_EACH(const struct input, input, inputs) {
        if (input->variable == path.root->result &&
            (input->member == IR_WHOLE ||
             (path.count && input->member == ir_picked_member(b, path.indices[0]))))
            return input;
    }
    ir_fail(b->module, interpolation, FAILURE_UNSUPPORTED, "reads an input with no known location");
}

/* Inputs that share a location must be interpolated alike, so any of them can be the model. */
static ir_id declare_home(struct ir_builder *b, const struct ir_entry *entry,
                          const struct input *model, ir_id type, uint32_t location)
{
    static const SpvDecoration kinds[] = {SpvDecorationFlat,
                                          SpvDecorationNoPerspective,
                                          SpvDecorationCentroid,
                                          SpvDecorationSample,
                                          SpvDecorationPerPrimitiveEXT,
                                          SpvDecorationPerVertexKHR,
                                          SpvDecorationExplicitInterpAMD};
    ir_id home = ir_global_variable(b, SpvStorageClassInput, type, 0);

    ir_decorate(b->module, home, SpvDecorationLocation, IR_LIST(location));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (input_decoration(b, model, kinds[i]))
            ir_decorate(b->module, home, kinds[i], IR_NONE);
    }
    ir_entry_list(b->module, entry, home);
    return home;
}

static ir_id type_of_run(struct ir_builder *b, const struct location *start)
{
    ir_id whole = ir_type(b, IR_F32, IR_COMPONENT_LIMIT);
    uint32_t length = 1;

    while (start[length].continues)
        length++;
    return length == 1 ? whole
                       : ir_intern(b, IR_OP(TypeArray), 0, IR_LIST(whole, ir_u32(b, length)));
}

static bool can_merge(const struct ir_builder *b, const struct input *input)
{
    const struct ir_inst *element = ir_type_under_arrays(b, input->type);
    ir_id vector = element->op == IR_OP(TypeMatrix) ? element->arguments[0] : element->result;

    return ir_scalar_of(b, vector) == IR_F32 &&
           input->component <= IR_COMPONENT_LIMIT - ir_components(b, vector) &&
           !input_decoration(b, input, SpvDecorationPerVertexKHR);
}

/* VUID-StandaloneSpirv-Flat-04744, which the validator checks for variables but not for members. */
static bool lacks_flat(const struct ir_builder *b, const struct input *input)
{
    enum ir_scalar scalar = ir_scalar_of(b, input->type);

    return (ir_is_integer(scalar) || scalar == IR_F64) &&
           !input_decoration(b, input, SpvDecorationFlat);
}

static void find_home(struct ir_builder *b, const struct ir_entry *entry, struct input *input,
                      struct location *locations)
{
    uint32_t start = start_of_run(locations, input->location);
    struct location *run = &locations[start];

    if (lacks_flat(b, input))
        ir_fail(b->module, ir_def(b->module, input->variable), FAILURE_MALFORMED,
                "holds an integer or a double that is not Flat");
    if (!run->is_faulty) {
        input->home = declare_home(b, entry, input, input->type, input->location);
        if (input->component)
            ir_decorate(b->module, input->home, SpvDecorationComponent, IR_LIST(input->component));
        return;
    }
    if (!can_merge(b, input))
        ir_fail(b->module, ir_def(b->module, input->variable), FAILURE_UNSUPPORTED,
                "has to be merged, but is not made of 32-bit floats alone");
    if (!run->home)
        run->home = declare_home(b, entry, input, type_of_run(b, run), start);
    input->home = run->home;
    input->offset = input->location - start;
    input->is_merged = true;
}

/* `inputs` are those of one variable, which moves if any of them lies in a faulty run. */
static void move_variable(struct ir_builder *b, const struct ir_entry *entry, struct input *inputs,
                          uint32_t count, struct location *locations)
{
    bool moves = false;

    for (uint32_t i = 0; i < count; i++)
        moves |= locations[start_of_run(locations, inputs[i].location)].is_faulty;
    if (!moves)
        return;
    for (uint32_t i = 0; i < count; i++)
        find_home(b, entry, &inputs[i], locations);
    ir_entry_unlist(b->module, entry, inputs->variable);
    inputs_move_reads(b, inputs);
}

static void rewrite_entry(struct ir_builder *b, const struct ir_entry *entry,
                          const ir_inst_list *faults)
{
    struct location locations[LOCATION_LIMIT + 1] = {0};
    input_list inputs = inputs_of_entry(b, entry);

    VECTOR_FOR_EACH(const struct input, input, &inputs) {
        for (uint32_t i = 1; i < input->locations; i++)
            locations[input->location + i].continues = true;
    }
    VECTOR_FOR_EACH(const struct ir_inst *const, fault, faults)
        locations[start_of_run(locations, input_of(b, &inputs, *fault)->location)].is_faulty = true;

    for (uint32_t i = 0, count; i < inputs.count; i += count) {
        struct input *first = &inputs.items[i];

        count = first->member == IR_WHOLE ? 1 : ir_element_count(b, ir_pointee(b, first->variable));
        move_variable(b, entry, first, count, locations);
    }
}

static bool interpolate_whole_locations(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct ir_search search = ir_search_make(b, is_faulty, NULL);
    bool changed = false;

    IR_FOR_EACH_ENTRY(entry, b->module) {
        ir_inst_list faults = ir_search_from(b->job, &search, entry.function);

        if (faults.count)
            rewrite_entry(b, &entry, &faults);
        changed |= faults.count != 0;
    }
    return changed;
}

const struct pass pass_interpolate_whole_location = {
    .name = "interpolate-whole-location",
    .summary = "Interpolates the whole location of an input that starts at a later component.",
    .class = PASS_EXACT,
    .triggers = {IR_GLSL(InterpolateAtCentroid), IR_GLSL(InterpolateAtSample),
                 IR_GLSL(InterpolateAtOffset)},
    .changes_interface = true,
    .run = interpolate_whole_locations,
};
