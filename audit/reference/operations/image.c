/* Images by whole coordinates: fetches, reads, writes and queries. */
#include "audit/reference/operations/image.h"

#include "audit/reference/machine/cells.h"

struct image_operands image_operands_at(const struct step *step, uint32_t mask_index)
{
    uint32_t mask = mask_index < step->operand_count ? step->literals[mask_index] : 0;
    struct image_operands found = {0};
    uint32_t *const fields[] = {&found.bias,   &found.lod,     &found.gradients, &found.offset,
                                &found.offset, &found.offsets, &found.sample,    &found.least_lod};

    for (uint32_t bit = 0, next = mask_index + 1; bit < COUNT_OF(fields); bit++) {
        uint32_t words = bit == SpvImageOperandsGradShift ? 2 : 1;

        if (mask >> bit & 1 && next + words <= step->operand_count) {
            *fields[bit] = next;
            next += words;
        }
    }
    return found;
}

static struct region *region_of(const struct step *step, struct lane *lane,
                                const struct scalar *handle)
{
    if (handle->kind != SCALAR_HANDLE) {
        lane_drop(lane, step, handle, "an image could be one of several");
        return NULL;
    }

    struct region *region = lane_region(lane, step, handle->image, handle);
    if (!region->image.format)
        lane_abandon(lane, step, NULL, "a handle is no image");
    return region;
}

struct region *image_region(const struct step *step, struct lane *lane)
{
    return region_of(step, lane, lane_operand(lane, step, 0));
}

void image_read_texel(const struct step *step, const struct lane *lane, struct region *region,
                      uint32_t offset, struct scalar components[4])
{
    struct texel_storage storage = texel_storage_of(region->image.format);
    struct scalar stored[4];

    machine_spend(lane->machine, storage.count);
    for (uint32_t i = 0; i < storage.count; i++)
        stored[i] =
            cells_read(lane, step,
                       (struct place){region, offset + i * storage.size / storage.count,
                                      storage.type, .pointer = lane_operand(lane, step, 1)});
    texel_decode(region->image.format, stored, components);
}

void image_give(const struct step *step, const struct lane *lane, const struct scalar components[4])
{
    const struct scalar *coordinate = lane_operand(lane, step, 1);
    enum ir_scalar type = step->result.type->scalar;

    for (uint32_t k = 0; k < MIN(step->result.type->count, 4); k++) {
        struct scalar value = components[k];

        /* Texture units may flush denormals, and need not keep the sign of a zero. */
        if (type == IR_F32 && !value.cause) {
            value = scalar_of_real(real_operand(&single_precision, &value, 32), 32);
            scalar_take_history(&value, &components[k]);
        }
        if (ir_width(type) != ir_width(step->operands[0].type->image.sampled))
            value = scalar_unknown();
        if (!value.cause && lane_rank(lane, step, coordinate) > lane_rank(lane, step, &value)) {
            value.source = coordinate->source;
            value.is_input = false;
        }
        value.origin = value.cause && value.origin ? value.origin : step->number;
        lane_result(lane, step)[k] = value;
    }
}

/* --- Finding a texel --- */

struct addressing {
    const struct step *step;
    struct lane *lane;
    struct region *region;
    bool is_decided;
};

static int64_t number(struct addressing *a, uint32_t operand, uint32_t k)
{
    const struct scalar *scalar = lane_operand(a->lane, a->step, operand) + k;
    uint64_t bits;

    if (!operand)
        return 0;
    if (!scalar_decide(scalar, step_width(a->step, operand), &bits) && a->is_decided) {
        a->is_decided = false;
        lane_drop(a->lane, a->step, scalar, "a texel could be one of several");
    }
    return MIN(MAX(sign_extend(bits, step_width(a->step, operand)), INT32_MIN), INT32_MAX);
}

static uint32_t within(struct addressing *a, int64_t value, uint32_t end, uint32_t operand,
                       uint32_t k)
{
    if (a->is_decided && (value < 0 || value >= end))
        lane_abandon_beyond(a->lane, a->step, lane_operand(a->lane, a->step, operand) + k,
                            "a texel is beyond its image");
    return a->is_decided ? (uint32_t)value : 0;
}

/* False if the lane has been dropped. */
static bool find_texel(struct addressing a, const struct image_type *type,
                       struct image_operands operands, uint32_t *offset)
{
    const struct image *image = &a.region->image;
    struct obstacle *obstacle = &a.lane->machine->run->obstacle;
    uint32_t axes = image_axes(type), position[3] = {0}, layer = 0;
    uint32_t level = within(&a, number(&a, operands.lod, 0), image->levels, operands.lod, 0);

    within(&a, number(&a, operands.sample, 0), image->samples, operands.sample, 0);
    if (type->is_arrayed || type->dim == SpvDimCube)
        layer = within(&a, number(&a, 1, axes), image->layers, 1, axes);
    for (uint32_t axis = 0; axis < axes; axis++) {
        int64_t at = number(&a, 1, axis) + number(&a, operands.offset, axis);

        if (type->dim == SpvDimSubpassData)
            at += a.lane->index >> axis & 1;
        if (a.is_decided && at >= image_extent(image, axis, level)) {
            obstacle->region = (uint32_t)(a.region - a.lane->machine->run->regions);
            obstacle->needed[axis] = (uint32_t)MIN((at + 1) << level, UINT32_MAX);
        }
        position[axis] = within(&a, at, image_extent(image, axis, level), 1, axis);
    }
    *offset = image_texel_offset(image, level, layer, position);
    return a.is_decided;
}

static void read_image(const struct step *step, struct lane *lane)
{
    struct region *region = image_region(step, lane);
    struct scalar components[4];
    uint32_t offset;

    if (region && find_texel((struct addressing){step, lane, region, true},
                             &step->operands[0].type->image, image_operands_at(step, 2), &offset)) {
        image_read_texel(step, lane, region, offset, components);
        image_give(step, lane, components);
    }
}

/* One texel stands for all the samples of an image, which holds only while none changes. */
static void check_writable(const struct step *step, const struct lane *lane,
                           const struct region *region)
{
    if (region && region->image.samples > 1)
        lane_abandon(lane, step, NULL, "the reference cannot write single samples");
}

static void write_image(const struct step *step, struct lane *lane)
{
    struct region *region = image_region(step, lane);
    struct scalar components[4], stored[4];
    uint32_t offset;

    check_writable(step, lane, region);
    if (!region ||
        !find_texel((struct addressing){step, lane, region, true}, &step->operands[0].type->image,
                    image_operands_at(step, 3), &offset) ||
        lane->is_helper)
        return;

    struct texel_storage storage = texel_storage_of(region->image.format);
    for (uint32_t k = 0; k < 4; k++) {
        components[k] =
            k < step->operands[2].type->count ? lane_operand(lane, step, 2)[k] : scalar_unknown();
        if (region->resource && region->resource->is_relaxed)
            scalar_relax(&components[k], step->operands[2].type->scalar);
    }
    texel_encode(region->image.format, components, stored);
    for (uint32_t i = 0; i < storage.count; i++)
        cells_write(lane, step,
                    (struct place){region, offset + i * storage.size / storage.count, storage.type,
                                   .pointer = lane_operand(lane, step, 1)},
                    stored[i]);
}

static void point_at_texel(const struct step *step, struct lane *lane)
{
    const struct scalar *pointer = lane_operand(lane, step, 0);
    struct scalar handle = scalar_unknown();
    struct step any_descriptor = *step;
    uint32_t offset;

    /* The atomic instruction is the one that needs NonUniform. */
    any_descriptor.is_non_uniform = true;
    access_load(step, lane, pointer, &handle, 1);

    struct region *region =
        lane->state == LANE_RUNNING ? region_of(&any_descriptor, lane, &handle) : NULL;
    check_writable(step, lane, region);
    if (region && find_texel((struct addressing){step, lane, region, true},
                             &pointer->pointee->image, (struct image_operands){0}, &offset))
        *lane_result(lane, step) = (struct scalar){.pointee = step->result.type->element,
                                                   .region = handle.image,
                                                   .offset = offset,
                                                   .kind = SCALAR_POINTER,
                                                   .source = lane_operand(lane, step, 1)->source};
}

/* --- Queries --- */

static void query(const struct step *step, struct lane *lane)
{
    const struct image_type *type = &step->operands[0].type->image;
    const struct region *region = image_region(step, lane);
    uint64_t level = 0;

    if (!region)
        return;

    const struct image *image = &region->image;
    bool is_defined =
        step->operand_count < 2 ||
        (scalar_decide(lane_operand(lane, step, 1), 32, &level) && level < image->levels);
    for (uint32_t k = 0; k < step->result.type->count; k++) {
        uint32_t answer = step->operation->op == IR_OP(ImageQueryLevels)    ? image->levels
                          : step->operation->op == IR_OP(ImageQuerySamples) ? image->samples
                          : k < image_axes(type)
                              ? image_extent(image, k, is_defined ? (uint32_t)level : 0)
                              : image->layers / (type->dim == SpvDimCube ? 6 : 1);

        lane_result(lane, step)[k] =
            is_defined ? scalar_exact(answer, step_result_width(step)) : scalar_unknown();
    }
    operation_inherit(step, lane);
}

const struct operation image_operations[] = {
    {IR_OP(ImageFetch), .execute = read_image},
    {IR_OP(ImageRead), .execute = read_image},
    {IR_OP(ImageWrite), .execute = write_image, .uses = USE_WRITTEN},
    {IR_OP(ImageTexelPointer), .execute = point_at_texel, .uses = USE_ATOMIC},
    {IR_OP(ImageQuerySize), .execute = query},
    {IR_OP(ImageQuerySizeLod), .execute = query},
    {IR_OP(ImageQueryLevels), .execute = query},
    {IR_OP(ImageQuerySamples), .execute = query},
    {0},
};
