#include "mend/watch/sites.h"

#include "ir/analysis/lines.h"
#include "ir/analysis/reach.h"
#include "ir/decorations.h"

enum { WHOLE, COMPONENT_WISE };

/* What only moves, picks or rounds its operands is no site. Neither is a bitcast, by which
 * translated shaders keep integers in floats, nor a derivative or a subgroup operation, which may
 * have its NaN from another invocation. Sin, Tanh and their like are, since drivers fail on large
 * operands. */
static const struct operation {
    uint8_t operand_count; /* without a pointer for a second result */
    uint8_t form;
} operations[IR_OP_LIMIT] = {
    [IR_OP(FAdd)] = {2, COMPONENT_WISE},
    [IR_OP(FSub)] = {2, COMPONENT_WISE},
    [IR_OP(FMul)] = {2, COMPONENT_WISE},
    [IR_OP(FDiv)] = {2, COMPONENT_WISE},
    [IR_OP(FRem)] = {2, COMPONENT_WISE},
    [IR_OP(FMod)] = {2, COMPONENT_WISE},
    [IR_OP(FmaKHR)] = {3, COMPONENT_WISE},
    [IR_OP(VectorTimesScalar)] = {2, COMPONENT_WISE},
    [IR_OP(MatrixTimesScalar)] = {2, COMPONENT_WISE},
    [IR_OP(VectorTimesMatrix)] = {2, WHOLE},
    [IR_OP(MatrixTimesVector)] = {2, WHOLE},
    [IR_OP(MatrixTimesMatrix)] = {2, WHOLE},
    [IR_OP(OuterProduct)] = {2, WHOLE},
    [IR_OP(Dot)] = {2, WHOLE},

    [IR_OP(FConvert)] = {1, COMPONENT_WISE},
    [IR_OP(ConvertSToF)] = {1, COMPONENT_WISE},
    [IR_OP(ConvertUToF)] = {1, COMPONENT_WISE},
    [IR_OP(QuantizeToF16)] = {1, COMPONENT_WISE},
    [IR_GLSL(PackHalf2x16)] = {1, COMPONENT_WISE},
    [IR_GLSL(UnpackHalf2x16)] = {1, WHOLE},

    [IR_GLSL(Degrees)] = {1, COMPONENT_WISE},
    [IR_GLSL(Sin)] = {1, COMPONENT_WISE},
    [IR_GLSL(Cos)] = {1, COMPONENT_WISE},
    [IR_GLSL(Tan)] = {1, COMPONENT_WISE},
    [IR_GLSL(Asin)] = {1, COMPONENT_WISE},
    [IR_GLSL(Acos)] = {1, COMPONENT_WISE},
    [IR_GLSL(Atan)] = {1, COMPONENT_WISE},
    [IR_GLSL(Atan2)] = {2, COMPONENT_WISE},
    [IR_GLSL(Sinh)] = {1, COMPONENT_WISE},
    [IR_GLSL(Cosh)] = {1, COMPONENT_WISE},
    [IR_GLSL(Tanh)] = {1, COMPONENT_WISE},
    [IR_GLSL(Asinh)] = {1, COMPONENT_WISE},
    [IR_GLSL(Acosh)] = {1, COMPONENT_WISE},
    [IR_GLSL(Atanh)] = {1, COMPONENT_WISE},
    [IR_GLSL(Pow)] = {2, COMPONENT_WISE},
    [IR_GLSL(Exp)] = {1, COMPONENT_WISE},
    [IR_GLSL(Exp2)] = {1, COMPONENT_WISE},
    [IR_GLSL(Log)] = {1, COMPONENT_WISE},
    [IR_GLSL(Log2)] = {1, COMPONENT_WISE},
    [IR_GLSL(Sqrt)] = {1, COMPONENT_WISE},
    [IR_GLSL(InverseSqrt)] = {1, COMPONENT_WISE},
    [IR_GLSL(FMix)] = {3, COMPONENT_WISE},
    [IR_GLSL(SmoothStep)] = {3, COMPONENT_WISE},
    [IR_GLSL(Fma)] = {3, COMPONENT_WISE},
    [IR_GLSL(Ldexp)] = {2, COMPONENT_WISE},
    [IR_GLSL(Modf)] = {1, COMPONENT_WISE},
    [IR_GLSL(Frexp)] = {1, COMPONENT_WISE},
    [IR_GLSL(ModfStruct)] = {1, WHOLE},
    [IR_GLSL(FrexpStruct)] = {1, WHOLE},
    [IR_GLSL(Determinant)] = {1, WHOLE},
    [IR_GLSL(MatrixInverse)] = {1, WHOLE},
    [IR_GLSL(Length)] = {1, WHOLE},
    [IR_GLSL(Distance)] = {2, WHOLE},
    [IR_GLSL(Cross)] = {2, WHOLE},
    [IR_GLSL(Normalize)] = {1, WHOLE},
    [IR_GLSL(Reflect)] = {2, WHOLE},
    [IR_GLSL(Refract)] = {3, WHOLE},
};

bool watch_is_component_wise(ir_op op)
{
    return operations[op].form == COMPONENT_WISE;
}

/* Its scalar is IR_OTHER for any other type. */
static struct watch_shape watched_shape(const struct ir_builder *b, ir_id id)
{
    struct ir_type_shape shape = ir_type_shape_of(b, id);

    if (shape.columns > IR_COMPONENT_LIMIT || shape.scalar <= IR_BOOL)
        return (struct watch_shape){IR_OTHER};
    return (struct watch_shape){shape.scalar, shape.rows, shape.columns};
}

static bool rounds_toward_zero(const struct ir_builder *b, const struct ir_inst *inst)
{
    const struct ir_decoration *mode =
        ir_find_decoration(b->module, inst->result, SpvDecorationFPRoundingMode);

    if (mode)
        return ir_decoration_value(b->module, mode) == SpvFPRoundingModeRTZ;
    return ir_float_controls_of(b->module, inst).round_to_zero &
           ir_width(ir_scalar_of(b, inst->type));
}

static bool can_make_one(const struct ir_builder *b, const struct ir_inst *inst)
{
    enum ir_scalar from = ir_scalar_of(b, inst->arguments[0]),
                   to = watched_shape(b, inst->type).scalar;

    switch (inst->op) {
    case IR_OP(FConvert):
        return ir_is_float(to) && ir_width(to) < ir_width(from) && !rounds_toward_zero(b, inst);
    case IR_OP(ConvertSToF):
    case IR_OP(ConvertUToF):
        return to == IR_F16 && ir_width(from) >= 16;
    case IR_GLSL(PackHalf2x16):
    case IR_GLSL(ModfStruct):
    case IR_GLSL(FrexpStruct):
        return true;
    default:
        return ir_is_float(to);
    }
}

/* False if the instruction is no site. */
static bool describe(const struct ir_builder *b, const struct ir_inst *inst,
                     struct watch_site *site)
{
    uint32_t count = operations[inst->op].operand_count;

    if (!count || !can_make_one(b, inst))
        return false;
    *site = (struct watch_site){inst->result, .op = inst->op};
    for (uint32_t i = 0; i < count; i++)
        site->operands[i] = watched_shape(b, ir_argument(b, inst, i));
    return watch_operand_count(site) == count;
}

static uint32_t add_file(struct job *job, struct watch_sites *sites, const char *name)
{
    uint32_t offset = sites->files.count;

    do
        VECTOR_PUSH(job, &sites->files, *name);
    while (*name++);
    return offset;
}

struct watch_sites watch_find_sites(struct ir_builder *b, uint32_t stages)
{
    struct watch_sites sites = {0};
    struct map offsets = {0};
    struct ir_line line = {0};

    add_file(b->job, &sites, "");
    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        struct watch_site site;

        line = ir_line_after(b->module, inst, line);
        if (!describe(b, inst, &site) || !(ir_reach_of(b->module, inst).stages & stages))
            continue;
        if (line.file) {
            union map_value *offset = map_at(b->job, &offsets, line.file->result);

            if (!offset->number)
                offset->number = add_file(b->job, &sites, ir_string(b->module, line.file, 0));
            site.file = (uint32_t)offset->number;
            site.line = line.number;
        }
        VECTOR_PUSH(b->job, &sites.list, site);
    }
    return sites;
}
