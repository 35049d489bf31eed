#include "ir/grammar/op.h"

const char *const ir_stage_names[IR_STAGE_COUNT] = {
    "vertex",
    "tessellation_control",
    "tessellation_evaluation",
    "geometry",
    "fragment",
    "compute",
    "task",
    "mesh",
    "ray_generation",
    "any_hit",
    "closest_hit",
    "miss",
    "intersection",
    "callable",
    "other",
};

const char *ir_stage_name(enum ir_stage stage)
{
    unsigned bit = 0;

    while (bit < IR_STAGE_COUNT - 1 && stage != 1u << bit)
        bit++;
    return ir_stage_names[bit];
}
