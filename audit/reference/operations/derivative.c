#include "audit/reference/operations/derivative.h"

enum { ALONG_X = 1, ALONG_Y = 2, IS_FINE = 4 };

struct real derivative_of(const struct precision *p, const struct real values[QUAD_SIZE],
                          uint32_t lane, uint32_t axis, bool is_fine)
{
    uint32_t along = 1u << axis, across = 3 ^ along;
    struct real own = real_subtract(p, values[lane | along], values[lane & ~along]);

    return is_fine ? own : real_hull(own, derivative_of(p, values, lane ^ across, axis, true));
}

static struct scalar derive(const struct step *step, struct lanes lanes, const struct lane *lane,
                            uint32_t k)
{
    const struct precision *p = step->precision;
    uint32_t mode = step->operation->mode;
    struct real values[QUAD_SIZE], parts[2];

    for (uint32_t i = 0; i < QUAD_SIZE; i++)
        values[i] = step_real(step, lanes.items[i], 0, k);
    for (uint32_t axis = 0; axis < 2; axis++)
        parts[axis] = derivative_of(p, values, lane->index, axis, mode & IS_FINE);

    struct real width = real_add(p, real_absolute(parts[0]), real_absolute(parts[1]));
    return step_scalar(step,
                       !(mode & ALONG_Y)   ? parts[0]
                       : !(mode & ALONG_X) ? parts[1]
                                           : width,
                       step_result_width(step));
}

static void derivative(const struct step *step, struct lanes lanes)
{
    FOR_EACH_LANE(lane, lanes)
    {
        for (uint32_t k = 0; k < step->result.type->count; k++)
            lane_result(lane, step)[k] =
                derivative_is_defined(lanes) ? derive(step, lanes, lane, k) : scalar_unknown();
        operation_inherit(step, lane);
    }
}

/* --- Interpolation. With one sample, the centroid and the sample are the pixel's centre. --- */

/* Vulkan demands these of minInterpolationOffset, maxInterpolationOffset and their precision. */
static struct real offset_along(const struct step *step, const struct lane *lane, uint32_t axis)
{
    struct real offset = step_real(step, lane, 1, axis);

    if (offset.low < -0.5 || offset.high > 0.5 - 1.0 / 16)
        return REAL_UNKNOWN;
    return real_between(floor(offset.low * 16) / 16, ceil(offset.high * 16) / 16);
}

/* Each lane has its inputs whether it is active or not. */
static struct real moved_by_offset(const struct step *step, const struct lane *lane, uint32_t slot)
{
    const struct precision *p = step->precision;
    struct real values[QUAD_SIZE];

    for (uint32_t i = 0; i < QUAD_SIZE; i++)
        values[i] =
            real_operand(p, &lane->machine->all.items[i]->own[slot], step_result_width(step));

    struct real value = values[lane->index];
    for (uint32_t axis = 0; axis < 2; axis++)
        value = real_add(p, value,
                         real_multiply(p, derivative_of(p, values, lane->index, axis, true),
                                       offset_along(step, lane, axis)));
    return value;
}

static void interpolate(const struct step *step, struct lane *lane)
{
    struct scalar pointer = *lane_operand(lane, step, 0);
    struct scalar *result = lane_result(lane, step);
    ir_op op = step->operation->op;
    uint64_t sample = 0;

    access_load(step, lane, &pointer, result, step->result.type->count);
    if (lane->state != LANE_RUNNING)
        return;

    bool is_defined = pointer.region == REGION_OF_LANE &&
                      lane->machine->exe->entry.stage == IR_STAGE_FRAGMENT &&
                      (op != IR_GLSL(InterpolateAtCentroid) || !lane->is_helper) &&
                      (op != IR_GLSL(InterpolateAtSample) ||
                       (scalar_decide(lane_operand(lane, step, 1), 32, &sample) && !sample));
    for (uint32_t k = 0; k < step->result.type->count; k++) {
        if (!is_defined)
            result[k] = scalar_unknown();
        else if (op == IR_GLSL(InterpolateAtOffset))
            result[k] = step_scalar(step, moved_by_offset(step, lane, pointer.offset + k),
                                    step_result_width(step));
    }
    operation_inherit(step, lane);
}

#define DERIVES(how) .execute_together = derivative, .mode = (how), .traits = USES_DERIVATIVES

const struct operation derivative_operations[] = {
    {IR_OP(DPdx), DERIVES(ALONG_X)},
    {IR_OP(DPdy), DERIVES(ALONG_Y)},
    {IR_OP(Fwidth), DERIVES(ALONG_X | ALONG_Y)},
    {IR_OP(DPdxCoarse), DERIVES(ALONG_X)},
    {IR_OP(DPdyCoarse), DERIVES(ALONG_Y)},
    {IR_OP(FwidthCoarse), DERIVES(ALONG_X | ALONG_Y)},
    {IR_OP(DPdxFine), DERIVES(ALONG_X | IS_FINE)},
    {IR_OP(DPdyFine), DERIVES(ALONG_Y | IS_FINE)},
    {IR_OP(FwidthFine), DERIVES(ALONG_X | ALONG_Y | IS_FINE)},
    {IR_GLSL(InterpolateAtCentroid), .execute = interpolate},
    {IR_GLSL(InterpolateAtSample), .execute = interpolate},
    {IR_GLSL(InterpolateAtOffset), .execute = interpolate},
    {0},
};
