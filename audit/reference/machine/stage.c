/* What comes before and after a shader: built-ins, attributes, interpolation and attachments. */
#include "audit/reference/machine/cells.h"
#include "base/float_bits.h"

/* Vulkan sets no precision for interpolation. This is relative to the largest of the vertices. */
static const double interpolation_error = 0x1p-16;

static void begin_variable(struct lane *lane, const struct lane_variable *variable)
{
    struct scalar *slots = lane_slots(lane, &variable->place), undefined = scalar_unknown();
    uint32_t count = variable->place.type->count;

    if (variable->initializer.type->count == count) {
        memcpy(slots, lane_slots(lane, &variable->initializer), count * sizeof *slots);
        return;
    }
    /* An output that is never written is no mistake unless the next stage reads it. */
    if (variable->storage == SpvStorageClassPrivate) {
        undefined.cause = CAUSE_UNWRITTEN;
        undefined.variable = variable->id;
    }
    for (uint32_t i = 0; i < count; i++)
        slots[i] = undefined;
}

/* --- The triangle --- */

struct weights {
    double of[VERTEX_COUNT];
};

/* Twice the signed area of the triangle with one vertex moved to (x, y). */
static double area_with(const struct reference_input *input, uint32_t vertex, double x, double y)
{
    const double *a = input->triangle[(vertex + 1) % 3], *b = input->triangle[(vertex + 2) % 3];

    return (a[0] - x) * (b[1] - y) - (b[0] - x) * (a[1] - y);
}

static double area_of(const struct reference_input *input)
{
    return area_with(input, 0, input->triangle[0][0], input->triangle[0][1]);
}

static double pixel_centre(const struct lane *lane, uint32_t axis)
{
    return (axis ? lane->index / FRAME_SIZE : lane->index % FRAME_SIZE) + 0.5;
}

static struct weights weights_of(const struct lane *lane)
{
    const struct reference_input *input = lane->machine->input;
    struct weights weights;

    for (uint32_t i = 0; i < VERTEX_COUNT; i++)
        weights.of[i] =
            area_with(input, i, pixel_centre(lane, 0), pixel_centre(lane, 1)) / area_of(input);
    return weights;
}

static bool is_covered(const struct lane *lane)
{
    struct weights weights = weights_of(lane);

    return weights.of[0] > 0 && weights.of[1] > 0 && weights.of[2] > 0;
}

static struct real interpolate(const struct lane *lane, const double values[VERTEX_COUNT])
{
    struct weights weights = weights_of(lane);
    double sum = 0, largest = 0;

    for (uint32_t i = 0; i < VERTEX_COUNT; i++) {
        sum += weights.of[i] * values[i];
        largest = MAX(largest, fabs(values[i]));
    }

    /* Drivers go by the differences between vertices, which may overflow or be flushed. */
    if (largest > single_precision.greatest / 2)
        return REAL_UNKNOWN;
    return real_within(&single_precision, sum, sum, 0,
                       largest * interpolation_error +
                           MIN(largest, single_precision.least_normal) * 8);
}

static struct scalar depth_of(const struct lane *lane)
{
    const struct reference_input *input = lane->machine->input;
    double depths[] = {input->triangle[0][2], input->triangle[1][2], input->triangle[2][2]};

    return scalar_of_real(interpolate(lane, depths), 32);
}

static struct scalar inverse_w_of(const struct lane *lane)
{
    double inverse = 1 / lane->machine->input->clip_w;

    return scalar_of_real(interpolate(lane, (double[]){inverse, inverse, inverse}), 32);
}

/* --- Inputs --- */

static struct scalar read_vertex(const struct lane *lane, struct region *vertices, uint32_t vertex,
                                 const struct varying *input, uint32_t component)
{
    enum ir_scalar type = input->type->scalar;
    uint32_t offset = vertex * VERTEX_SIZE + input->location * LOCATION_SIZE +
                      (input->component + component) * ir_width(type) / 8;

    return cells_read(lane, NULL, (struct place){vertices, offset, type});
}

/* A fragment shader's load of an input need not keep denormals, NaNs, infinities or a zero's sign.
 */
static struct scalar flat_input(struct scalar given, enum ir_scalar type)
{
    const struct precision *p = type == IR_F16 ? &half_precision : &single_precision;

    if (!ir_is_float(type) || !given.bits.value)
        return given;

    struct real value = real_operand(p, &given, ir_width(type));
    struct scalar loaded = scalar_of_real(value, ir_width(type));
    loaded.source = given.source;
    return value.low > 0 || value.high < 0 ? given : loaded;
}

static struct scalar read_input(const struct lane *lane, struct region *vertices,
                                const struct varying *input, uint32_t component)
{
    enum ir_scalar type = input->type->scalar;
    bool is_fragment = lane->machine->exe->entry.stage == IR_STAGE_FRAGMENT;
    struct scalar given[VERTEX_COUNT];
    double values[VERTEX_COUNT];

    if (!is_fragment)
        return read_vertex(lane, vertices, lane->index, input, component);
    if (input->is_flat || !ir_is_float(type))
        return flat_input(read_vertex(lane, vertices, 0, input, component), type);
    for (uint32_t i = 0; i < VERTEX_COUNT; i++) {
        given[i] = read_vertex(lane, vertices, i, input, component);
        values[i] = float_from_bits(given[i].bits.value, ir_width(type));
    }
    if (input->is_centroid && lane->is_helper)
        return scalar_unknown();

    struct real value = interpolate(lane, values);
    if (input->may_be_flat)
        value = real_hull(value, real_exact(values[0]));
    if (type == IR_F16 || input->type->has_relaxed) {
        double largest = MAX(MAX(fabs(values[0]), fabs(values[1])), fabs(values[2]));

        value = real_within(&half_precision, value.low, value.high, 0,
                            2 * largest * half_precision.ulp);
    }
    struct scalar result = scalar_of_real(value, ir_width(type));
    result.source = given[lane->salt / 2 % VERTEX_COUNT].source;
    return result;
}

static struct scalar subgroup_built_in(const struct lane *lane, SpvBuiltIn built_in, uint32_t word)
{
    const struct machine *machine = lane->machine;
    uint32_t size = machine->input->subgroup_size, own = lane->index % size, mask = 0;

    if (machine->exe->entry.stage != IR_STAGE_COMPUTE)
        return scalar_unknown();
    if (built_in == SpvBuiltInSubgroupSize)
        return scalar_exact(size, 32);
    if (!machine->input->has_linear_subgroups)
        return scalar_unknown();
    switch (built_in) {
    case SpvBuiltInSubgroupLocalInvocationId:
        return scalar_exact(own, 32);
    case SpvBuiltInSubgroupId:
        return scalar_exact(lane->index / size, 32);
    case SpvBuiltInNumSubgroups:
        return scalar_exact((machine->all.count + size - 1) / size, 32);
    default:
        for (uint32_t other = word * 32; other < MIN(size, word * 32 + 32); other++) {
            bool is_set =
                other == own ? built_in == SpvBuiltInSubgroupEqMask ||
                                   built_in == SpvBuiltInSubgroupGeMask ||
                                   built_in == SpvBuiltInSubgroupLeMask
                : other > own
                    ? built_in == SpvBuiltInSubgroupGeMask || built_in == SpvBuiltInSubgroupGtMask
                    : built_in == SpvBuiltInSubgroupLeMask || built_in == SpvBuiltInSubgroupLtMask;
            mask |= (uint32_t)is_set << other % 32;
        }
        return scalar_exact(mask, 32);
    }
}

static uint32_t local_id(const struct lane *lane, uint32_t axis)
{
    const uint32_t *size = lane->machine->exe->workgroup_size;
    uint32_t before = axis == 0 ? 1 : axis == 1 ? size[0] : size[0] * size[1];

    return before && size[axis] ? lane->index / before % size[axis] : 0;
}

static struct scalar exact_float(double value)
{
    return scalar_exact(float_to_bits(value, 32), 32);
}

static struct scalar built_in(const struct lane *lane, const uint32_t group[3], SpvBuiltIn which,
                              uint32_t component)
{
    const struct machine *machine = lane->machine;
    uint32_t axis = component % 3;

    switch (which) {
    case SpvBuiltInNumWorkgroups:
        return scalar_exact(machine->input->groups[axis], 32);
    case SpvBuiltInWorkgroupId:
        return scalar_exact(group[axis], 32);
    case SpvBuiltInLocalInvocationId:
        return scalar_exact(local_id(lane, axis), 32);
    case SpvBuiltInGlobalInvocationId:
        return scalar_exact(group[axis] * machine->exe->workgroup_size[axis] + local_id(lane, axis),
                            32);
    case SpvBuiltInLocalInvocationIndex:
    case SpvBuiltInVertexIndex:
        return scalar_exact(lane->index, 32);

    case SpvBuiltInSubgroupSize:
    case SpvBuiltInNumSubgroups:
    case SpvBuiltInSubgroupId:
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask:
        return subgroup_built_in(lane, which, component % 4);

    case SpvBuiltInInstanceIndex:
    case SpvBuiltInBaseVertex:
    case SpvBuiltInBaseInstance:
    case SpvBuiltInDrawIndex:
    case SpvBuiltInViewIndex:
    case SpvBuiltInDeviceIndex:
    case SpvBuiltInPrimitiveId:
    case SpvBuiltInSampleId:
        return scalar_exact(0, 32);

    case SpvBuiltInFragCoord:
        return component < 2    ? exact_float(pixel_centre(lane, component))
               : component == 2 ? depth_of(lane)
                                : inverse_w_of(lane);
    case SpvBuiltInSamplePosition:
        return exact_float(0.5);
    case SpvBuiltInFrontFacing: /* counter-clockwise, with y downwards */
        return scalar_exact(area_of(machine->input) < 0, 1);
    case SpvBuiltInHelperInvocation:
        return scalar_exact(lane->is_helper, 1);
    case SpvBuiltInSampleMask:
        return lane->is_helper || component ? scalar_unknown() : scalar_exact(1, 32);
    default:
        return scalar_unknown();
    }
}

/* --- Attachments --- */

static const struct scalar *built_in_output(const struct lane *lane, SpvBuiltIn which)
{
    VECTOR_FOR_EACH(const struct varying, output, &lane->machine->exe->outputs) {
        if (output->built_in == which)
            return &lane->own[output->slot];
    }
    return NULL;
}

/* Whether a pixel is written; unknown if the reference cannot tell. */
static struct scalar coverage_of(const struct lane *lane)
{
    const struct scalar *mask = built_in_output(lane, SpvBuiltInSampleMask);

    if (lane->is_helper || lane->state == LANE_DISCARDED)
        return scalar_exact(false, 1);
    if (lane->state == LANE_DROPPED)
        return scalar_unknown();
    return mask ? scalar_field(mask, 32, 0, 1) : scalar_exact(true, 1);
}

static struct region *attachment(struct machine *machine, enum region_kind kind, uint32_t location,
                                 const struct texel_format *format)
{
    struct run *run = machine->run;
    struct region region = {kind, NULL, location, region_key(kind, 0, location),
                            .image = {format, {FRAME_SIZE, FRAME_SIZE, 1}, 1, 1, 1}};

    for (uint32_t i = machine->exe->region_count; i < run->region_count; i++) {
        if (run->regions[i].key == region.key)
            return &run->regions[i];
    }
    region.size = image_level_offset(&region.image, 1);
    return &run->regions[machine_add_region(machine, region)];
}

/* Components that no output gives become undefined. */
static void write_pixel(const struct lane *lane, struct region *region, uint32_t first,
                        const struct scalar *values, uint32_t count)
{
    struct texel_storage storage = texel_storage_of(region->image.format);
    struct scalar coverage = coverage_of(lane);

    for (uint32_t i = 0; i < count && first + i < storage.count; i++) {
        struct scalar value = values && scalar_is_exact(&coverage) ? values[i] : scalar_unknown();

        if (!scalar_is_exact(&coverage) || coverage.bits.value)
            cells_write(
                lane, NULL,
                (struct place){region, lane->index * storage.size + (first + i) * 4, storage.type},
                value);
    }
}

static struct scalar widened(const struct scalar *value, enum ir_scalar type)
{
    enum numeric_format numeric = ir_is_float(type)    ? NUMERIC_FLOAT
                                  : ir_is_signed(type) ? NUMERIC_SINT
                                                       : NUMERIC_UINT;
    struct scalar wide = texel_decode_number(numeric, ir_width(type), *value);

    scalar_take_history(&wide, value);
    return wide;
}

static bool is_color(const struct varying *output)
{
    return output->built_in == NO_BUILT_IN && !output->is_second_source;
}

static struct region *color_attachment(struct machine *machine, const struct varying *output)
{
    return attachment(machine, REGION_COLOR, output->location,
                      texel_format_for(output->type->scalar, false));
}

/* NULL if there is none. Without colours, the depth still shows which pixels were discarded. */
static struct region *depth_attachment(struct machine *machine)
{
    bool is_wanted = true;

    VECTOR_FOR_EACH(const struct varying, output, &machine->exe->outputs)
        is_wanted &= !is_color(output);
    is_wanted |= built_in_output(machine->all.items[0], SpvBuiltInFragDepth) != NULL;
    return is_wanted && machine->exe->has_free_depth
               ? attachment(machine, REGION_DEPTH, 0, &texel_depth_format)
               : NULL;
}

static void write_colors(struct machine *machine)
{
    uint64_t locations = 0;

    VECTOR_FOR_EACH(const struct varying, output, &machine->exe->outputs) {
        if (!is_color(output))
            continue;
        struct region *region = color_attachment(machine, output);

        FOR_EACH_LANE(lane, machine->all)
        {
            struct scalar values[IR_COMPONENT_LIMIT];

            for (uint32_t i = 0; i < output->type->count; i++)
                values[i] = widened(&lane->own[output->slot + i], output->type->scalar);
            if (!(locations >> output->location & 1))
                write_pixel(lane, region, 0, NULL, IR_COMPONENT_LIMIT);
            write_pixel(lane, region, output->component, values, output->type->count);
        }
        locations |= UINT64_C(1) << output->location;
    }
}

static void write_depth(const struct lane *lane, struct region *region)
{
    const struct scalar *output = built_in_output(lane, SpvBuiltInFragDepth);
    struct scalar depth = output ? *output : depth_of(lane);
    struct real value = real_of_scalar(&depth, 32);
    bool is_in_range = value.low >= 0 && value.high <= 1;
    struct scalar stored = scalar_of_real(
        is_in_range ? real_within(&single_precision, value.low, value.high, 1, 0) : REAL_UNKNOWN,
        32);

    scalar_take_history(&stored, &depth);
    write_pixel(lane, region, 0, &stored, 1);
}

/* --- A group's beginning and end --- */

void stage_begin(struct machine *machine, const uint32_t group[3])
{
    const struct executable *exe = machine->exe;
    struct region *vertices = NULL;

    if (exe->entry.stage != IR_STAGE_COMPUTE)
        vertices = &machine->run->regions[machine_add_region(
            machine, (struct region){REGION_VERTICES, .key = region_key(REGION_VERTICES, 0, 0),
                                     .size = VERTEX_COUNT * VERTEX_SIZE})];
    FOR_EACH_LANE(lane, machine->all)
    {
        lane->is_helper = exe->entry.stage == IR_STAGE_FRAGMENT && !is_covered(lane);
        VECTOR_FOR_EACH(const struct lane_variable, variable, &exe->globals) {
            machine_spend(machine, variable->place.type->count / OPERAND_SCALAR_LIMIT);
            begin_variable(lane, variable);
        }
        VECTOR_FOR_EACH(const struct varying, input, &exe->inputs) {
            for (uint32_t i = 0; i < input->type->count; i++) {
                if (input->built_in != NO_BUILT_IN)
                    lane->own[input->slot + i] = built_in(lane, group, input->built_in, i);
                else if (vertices)
                    lane->own[input->slot + i] = read_input(lane, vertices, input, i);
            }
        }
    }
}

void stage_end(struct machine *machine)
{
    if (machine->exe->entry.stage != IR_STAGE_FRAGMENT)
        return;

    struct region *depth = depth_attachment(machine);
    write_colors(machine);
    FOR_EACH_LANE(lane, machine->all)
    {
        if (depth)
            write_depth(lane, depth);
    }
}
