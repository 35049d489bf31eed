/* Sampling and gathering: Vulkan's "Image Operations". A coordinate and a level are ranges, so the
 * result is the hull of all that the texels within them can give. */
#include "audit/reference/operations/derivative.h"
#include "audit/reference/operations/image.h"

enum { COMPARES = 1, PROJECTS = 2, GATHERS = 4, QUERIES_LOD = 8 };

enum {
    POINT_LIMIT = 256,   /* at which one result is evaluated; past them it is unknown */
    LEAST_OFFSET = -8,   /* what Vulkan demands of minTexelOffset */
    GREATEST_OFFSET = 7, /* and of maxTexelOffset */
    GREATEST_BIAS = 2,   /* and of maxSamplerLodBias */
};

/* Beyond a few repeats, texture units keep ever fewer digits of a coordinate. */
static const double greatest_coordinate = 64;

static const double greatest_level = 1000;

/* In levels: for rounding a given level, and for the logarithm behind a computed one. */
static const double level_error = 0.125, logarithm_error = 0.25;

/* Drivers give the logarithm of zero some finite value, which a large bias can outweigh. */
static const double least_scale = 0x1p-14;

/* Of a linear filter's weights, relative to the largest texel. */
static const double filter_error = 0x1p-7;

struct sampling {
    const struct step *step;
    struct lane *lane;
    uint32_t mode;
    const struct image_type *type;
    struct image_operands operands;
    struct region *region;
    struct sampler sampler;
    uint32_t axes;

    struct real position[3]; /* normalized; on a cube, within the face */
    struct real reference;
    uint32_t first_layer, last_layer, layer_step;

    struct scalar result[4];
    bool has_result;
    uint32_t points;
};

/* --- Coordinates --- */

static struct real given(const struct sampling *s, const struct lane *lane, uint32_t operand,
                         uint32_t k)
{
    return real_operand(&single_precision, lane_operand(lane, s->step, operand) + k,
                        step_width(s->step, operand));
}

static struct real projected(const struct sampling *s, const struct lane *lane, struct real x)
{
    return s->mode & PROJECTS ? real_divide(&single_precision, x, given(s, lane, 1, s->axes)) : x;
}

/* "Cube Map Face Selection". False on an edge, where either face may be picked. */
static bool select_face(struct sampling *s, uint32_t *face)
{
    /* For each face, the axes of sc and tc, from 1 and with their signs. */
    static const int8_t faces[6][2] = {{-3, -2}, {3, -2}, {1, 3}, {1, -3}, {1, -2}, {-1, -2}};
    struct real r[3], size[3];

    for (uint32_t axis = 0; axis < 3; axis++) {
        r[axis] = given(s, s->lane, 1, axis);
        size[axis] = real_absolute(r[axis]);
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (!(size[axis].low * (1 - filter_error) >
              MAX(size[(axis + 1) % 3].high, size[(axis + 2) % 3].high)))
            continue;
        *face = axis * 2 + (r[axis].high < 0);
        for (uint32_t i = 0; i < 2; i++) {
            int8_t from = faces[*face][i];
            struct real c = real_divide(
                &single_precision, from < 0 ? real_negate(r[-from - 1]) : r[from - 1], size[axis]);

            s->position[i] = real_between((c.low + 1) / 2, (c.high + 1) / 2);
        }
        return true;
    }
    return false;
}

static uint32_t clamped(double x, uint32_t count)
{
    return (uint32_t)MIN(MAX(x, 0), count - 1);
}

static bool find_position(struct sampling *s)
{
    bool is_cube = s->type->dim == SpvDimCube;
    struct real layer =
        s->type->is_arrayed ? given(s, s->lane, 1, s->axes + is_cube) : real_exact(0);
    uint32_t face = 0;

    for (uint32_t axis = 0; !is_cube && axis < s->axes; axis++)
        s->position[axis] = projected(s, s->lane, given(s, s->lane, 1, axis));
    if ((is_cube && !select_face(s, &face)) || real_magnitude(layer) > INT16_MAX)
        return false;
    for (uint32_t axis = 0; axis < s->axes; axis++) {
        if (real_magnitude(s->position[axis]) > greatest_coordinate)
            return false;
    }

    s->layer_step = is_cube ? 6 : 1;
    uint32_t layers = MAX(s->region->image.layers / s->layer_step, 1);
    s->first_layer = clamped(ceil(layer.low - 0.5 - filter_error), layers) * s->layer_step + face;
    s->last_layer = clamped(floor(layer.high + 0.5 + filter_error), layers) * s->layer_step + face;
    s->reference =
        s->mode & COMPARES ? projected(s, s->lane, given(s, s->lane, 2, 0)) : real_exact(0);
    return real_is_known(s->reference);
}

/* --- The level --- */

static struct real gradient(const struct sampling *s, struct lanes lanes, uint32_t direction,
                            uint32_t axis)
{
    struct real values[QUAD_SIZE];

    if (s->operands.gradients)
        return given(s, s->lane, s->operands.gradients + direction, axis);
    if (!derivative_is_defined(lanes))
        return REAL_UNKNOWN;
    for (uint32_t i = 0; i < QUAD_SIZE; i++)
        values[i] = projected(s, lanes.items[i], given(s, lanes.items[i], 1, axis));
    return derivative_of(&single_precision, values, s->lane->index, direction, false);
}

/* "Scale Factor Operation" lets a driver take anything from the largest term to the root of two
 * times their sum. Unlike a real, this range may reach to either infinity. */
static struct real base_level(const struct sampling *s, struct lanes lanes)
{
    double least = 0, greatest = least_scale;

    if (s->operands.lod)
        return given(s, s->lane, s->operands.lod, 0);
    if (s->type->dim == SpvDimCube)
        return REAL_UNKNOWN;
    for (uint32_t direction = 0; direction < 2; direction++) {
        double sum = 0;

        for (uint32_t axis = 0; axis < s->axes; axis++) {
            struct real term = real_absolute(gradient(s, lanes, direction, axis));

            least = MAX(least, term.low * s->region->image.size[axis]);
            sum += term.high * s->region->image.size[axis];
        }
        greatest = MAX(greatest, sum * sqrt(2));
    }
    if (!(greatest < INFINITY))
        return REAL_UNKNOWN;
    return (struct real){log2(least) - logarithm_error, log2(greatest) + logarithm_error};
}

static struct real level_of_detail(const struct sampling *s, struct lanes lanes)
{
    struct real lod = base_level(s, lanes);

    if (s->operands.bias) {
        struct real bias = given(s, s->lane, s->operands.bias, 0);

        if (!real_is_known(bias))
            return REAL_UNKNOWN;
        lod.low += MIN(bias.low, GREATEST_BIAS);
        lod.high += MAX(bias.high, -GREATEST_BIAS);
    }
    if (s->operands.least_lod) {
        struct real least = given(s, s->lane, s->operands.least_lod, 0);

        lod = (struct real){MAX(lod.low, least.low), MAX(lod.high, least.high)};
    }
    return (struct real){lod.low - level_error, lod.high + level_error};
}

/* --- Texels --- */

/* One component of an operand that holds offsets, or 0 if there is no such operand. */
static int64_t texel_offset(const struct sampling *s, uint32_t operand, uint32_t k)
{
    const struct scalar *scalar = lane_operand(s->lane, s->step, operand) + k;
    uint64_t bits = 0;

    if (operand && (!scalar_decide(scalar, 32, &bits) || sign_extend(bits, 32) < LEAST_OFFSET ||
                    sign_extend(bits, 32) > GREATEST_OFFSET))
        lane_abandon_beyond(s->lane, s->step, scalar,
                            "a texel offset may be beyond the device's limit");
    return sign_extend(bits, 32);
}

static uint32_t wrap(const struct sampling *s, int64_t at, int64_t size)
{
    int64_t repeated = (at % (2 * size) + 2 * size) % (2 * size);

    if (s->type->dim == SpvDimCube || s->sampler.address_mode == ADDRESS_CLAMP)
        return clamped((double)at, (uint32_t)size);
    if (s->sampler.address_mode == ADDRESS_MIRROR && repeated >= size)
        return (uint32_t)(2 * size - 1 - repeated);
    return (uint32_t)(repeated % size);
}

static void fetch(const struct sampling *s, uint32_t level, uint32_t layer, const int64_t at[3],
                  struct scalar texel[4])
{
    const struct image *image = &s->region->image;
    uint32_t position[3] = {0};

    for (uint32_t axis = 0; axis < s->axes; axis++)
        position[axis] = wrap(s, at[axis], image_extent(image, axis, level));
    image_read_texel(s->step, s->lane, s->region, image_texel_offset(image, level, layer, position),
                     texel);
    if (s->mode & COMPARES) {
        struct real depth = real_of_scalar(texel, 32);
        struct scalar passes = scalar_of_real(
            real_between(s->reference.high < depth.low, s->reference.low < depth.high), 32);

        scalar_take_history(&passes, texel);
        texel[0] = passes;
    }
}

static void filter(const struct sampling *s, uint32_t level, uint32_t layer, const double point[3],
                   struct scalar texel[4])
{
    double sums[4] = {0}, largest = 0;
    struct scalar corner[4];

    for (uint32_t which = 0; which < 1u << s->axes; which++) {
        int64_t at[3] = {0};
        double weight = 1;

        for (uint32_t axis = 0; axis < s->axes; axis++) {
            double fraction = point[axis] - floor(point[axis]);

            at[axis] = (int64_t)floor(point[axis]) + (which >> axis & 1);
            weight *= which >> axis & 1 ? fraction : 1 - fraction;
        }
        fetch(s, level, layer, at, corner);
        for (uint32_t k = 0; k < 4; k++) {
            struct real value = real_of_scalar(&corner[k], 32);

            sums[k] += weight * value.high;
            largest = real_is_known(value) ? MAX(largest, real_magnitude(value)) : largest;
        }
    }
    for (uint32_t k = 0; k < 4; k++) {
        texel[k] = scalar_of_real(
            real_between(sums[k] - largest * filter_error, sums[k] + largest * filter_error), 32);
        scalar_take_history(&texel[k], &corner[k]);
    }
}

static void gather(const struct sampling *s, uint32_t layer, const double point[3],
                   struct scalar texel[4])
{
    static const uint8_t corners[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    uint64_t component = 0;

    if (!(s->mode & COMPARES))
        scalar_decide(lane_operand(s->lane, s->step, 2), 32, &component);
    for (uint32_t k = 0; k < 4; k++) {
        int64_t at[3] = {0};
        struct scalar whole[4];
        bool is_on_face = true;

        for (uint32_t axis = 0; axis < 2; axis++) {
            at[axis] = (int64_t)floor(point[axis]) +
                       (s->operands.offsets ? texel_offset(s, s->operands.offsets, k * 2 + axis)
                                            : corners[k][axis]);
            is_on_face &= at[axis] >= 0 && at[axis] < s->region->image.size[axis];
        }
        fetch(s, 0, layer, at, whole);
        texel[k] =
            is_on_face || s->type->dim != SpvDimCube ? whole[component % 4] : scalar_unknown();
    }
}

static void evaluate(struct sampling *s, uint32_t level, uint32_t layer, const double point[3])
{
    struct scalar texel[4];

    if (s->mode & GATHERS)
        gather(s, layer, point, texel);
    else if (s->sampler.is_linear)
        filter(s, level, layer, point, texel);
    else
        fetch(s, level, layer,
              (int64_t[]){(int64_t)floor(point[0]), (int64_t)floor(point[1]),
                          (int64_t)floor(point[2])},
              texel);
    for (uint32_t k = 0; k < 4; k++)
        s->result[k] =
            s->has_result ? scalar_join(&s->result[k], &texel[k], s->type->sampled) : texel[k];
    s->has_result = true;
}

/* A filter is linear between whole coordinates, so its extremes lie on those or at the ends. */
static void sweep(struct sampling *s, uint32_t level, uint32_t layer, const struct real range[3],
                  double point[3], uint32_t axis)
{
    bool is_stepped = !s->sampler.is_linear || s->mode & GATHERS;

    if (axis == s->axes) {
        if (++s->points <= POINT_LIMIT)
            evaluate(s, level, layer, point);
        return;
    }
    point[axis] = range[axis].low;
    sweep(s, level, layer, range, point, axis + 1);
    for (int64_t whole = (int64_t)floor(range[axis].low) + 1;
         (double)whole <= range[axis].high && s->points <= POINT_LIMIT; whole++) {
        point[axis] = (double)whole;
        sweep(s, level, layer, range, point, axis + 1);
    }
    point[axis] = range[axis].high;
    if (!is_stepped)
        sweep(s, level, layer, range, point, axis + 1);
}

static void sample_level(struct sampling *s, uint32_t level)
{
    double error = s->lane->machine->input->texel_error, point[3] = {0};
    double shift = s->sampler.is_linear || s->mode & GATHERS ? 0.5 : 0;
    struct real range[3];

    for (uint32_t axis = 0; axis < s->axes; axis++) {
        double size = image_extent(&s->region->image, axis, level),
               offset = (double)texel_offset(s, s->operands.offset, axis) - shift;

        range[axis] = (struct real){s->position[axis].low * size + offset - error,
                                    s->position[axis].high * size + offset + error};
    }
    for (uint32_t layer = s->first_layer; layer <= s->last_layer; layer += s->layer_step)
        sweep(s, level, layer, range, point, 0);
}

/* --- Instructions --- */

/* The input has chosen each sampler and format for the uses that the module shows. */
static void check_descriptors(const struct sampling *s)
{
    bool compares = s->mode & COMPARES;
    bool needs_nearest = compares || s->type->dim == SpvDimCube || !ir_is_float(s->type->sampled);

    if (s->mode & QUERIES_LOD)
        return;
    if (compares != s->sampler.compares ||
        (compares && s->region->image.format != &texel_depth_format) ||
        (needs_nearest && s->sampler.is_linear))
        lane_abandon(s->lane, s->step, lane_operand(s->lane, s->step, 0),
                     "one sampler or image serves both a comparison and plain sampling");
}

static bool query_lod(struct sampling *s, struct lanes lanes)
{
    struct real lod = level_of_detail(s, lanes);
    uint32_t levels = s->region->image.levels;

    /* Far from the image's levels, drivers clamp the second component as they please. */
    s->result[0] = scalar_of_real(
        real_between(clamped(floor(lod.low), levels), clamped(ceil(lod.high), levels)), 32);
    s->result[1] = scalar_of_real(lod.low >= 0 && lod.high < levels ? lod : REAL_UNKNOWN, 32);
    return real_is_known(lod);
}

static bool sample(struct sampling *s, struct lanes lanes)
{
    uint32_t levels = s->mode & GATHERS ? 1 : s->region->image.levels;
    struct real lod = levels > 1 ? level_of_detail(s, lanes) : real_exact(0);

    /* A driver may give anything for a level that is a NaN, and some for one that is huge. */
    uint32_t from = s->operands.lod ? s->operands.lod : s->operands.bias;
    if (!find_position(s) || (from && real_magnitude(given(s, s->lane, from, 0)) > greatest_level))
        return false;
    if (from && s->mode & GATHERS) /* SPV_AMD_texture_gather_bias_lod */
        return false;
    for (uint32_t level = clamped(ceil(lod.low - 0.5), levels);
         level <= clamped(floor(lod.high + 0.5), levels); level++)
        sample_level(s, level);
    return s->has_result && s->points <= POINT_LIMIT;
}

static void sample_in_lanes(const struct step *step, struct lanes lanes)
{
    uint32_t mode = step->operation->mode;

    FOR_EACH_LANE(lane, lanes)
    {
        const struct scalar *handle = lane_operand(lane, step, 0);
        struct sampling s = {step,
                             lane,
                             mode,
                             &step->operands[0].type->image,
                             image_operands_at(step, mode & (COMPARES | GATHERS) ? 3 : 2),
                             image_region(step, lane)};

        if (!s.region)
            continue;
        s.sampler = lane_region(lane, step, handle->sampler, handle)->sampler;
        s.axes = image_axes(s.type);
        check_descriptors(&s);
        if ((mode & QUERIES_LOD ? query_lod : sample)(&s, lanes)) {
            image_give(step, lane, s.result);
        } else {
            operation_fill(step, lane, scalar_unknown());
            operation_inherit(step, lane);
        }
    }
}

#define SAMPLES(name, how, derives)                                                                \
    {                                                                                              \
        IR_OP(name), .execute_together = sample_in_lanes, .mode = (how), .traits = (derives),      \
                     .uses = (how)&COMPARES ? USE_COMPARED : USE_SAMPLED                           \
    }

const struct operation sampling_operations[] = {
    SAMPLES(ImageSampleImplicitLod, 0, USES_DERIVATIVES),
    SAMPLES(ImageSampleExplicitLod, 0, 0),
    SAMPLES(ImageSampleDrefImplicitLod, COMPARES, USES_DERIVATIVES),
    SAMPLES(ImageSampleDrefExplicitLod, COMPARES, 0),
    SAMPLES(ImageSampleProjImplicitLod, PROJECTS, USES_DERIVATIVES),
    SAMPLES(ImageSampleProjExplicitLod, PROJECTS, 0),
    SAMPLES(ImageSampleProjDrefImplicitLod, PROJECTS | COMPARES, USES_DERIVATIVES),
    SAMPLES(ImageSampleProjDrefExplicitLod, PROJECTS | COMPARES, 0),
    SAMPLES(ImageGather, GATHERS, 0),
    SAMPLES(ImageDrefGather, GATHERS | COMPARES, 0),
    {IR_OP(ImageQueryLod), .execute_together = sample_in_lanes, .mode = QUERIES_LOD,
     .traits = USES_DERIVATIVES},
    {0},
};
