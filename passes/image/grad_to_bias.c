/* Resident Evil's shaders sample with their coordinate's own derivatives times a factor, which has
 * hung RADV. The same level comes from an implicit sample with the factor's logarithm as its bias.
 * https://gitlab.freedesktop.org/mesa/mesa/-/issues/9852 */
#include "ir/analysis/components.h"
#include "ir/analysis/uniformity.h"
#include "passes/pass.h"
#include "passes/shared/sample.h"

#include <float.h>

struct matcher {
    struct ir_builder *b;
    struct map private_writers;
    const struct ir_uniformity *uniformity;
    struct ir_stores stores; /* of the sample's function */
    struct sample sample;
};

/* For each of the two gradients. */
static const ir_op derivatives[2][3] = {
    {IR_OP(DPdx), IR_OP(DPdxFine), IR_OP(DPdxCoarse)},
    {IR_OP(DPdy), IR_OP(DPdyFine), IR_OP(DPdyCoarse)},
};

static struct ir_component trace(const struct matcher *m, ir_id value, uint32_t index)
{
    return ir_trace_component(
        m->b, &m->stores, (struct ir_component){value, ir_components(m->b, value) > 1 ? index : 0});
}

/* Gradients mostly serve to carry derivatives into divergent flow, and there they must stay. */
static bool is_as_good_at_sample(const struct matcher *m, const struct ir_inst *derivative)
{
    return ir_is_in_uniform_flow(m->uniformity, m->sample.inst) ||
           (derivative->parent == m->sample.inst->parent &&
            !ir_is_in_uniform_flow(m->uniformity, derivative));
}

static bool is_derivative(const struct matcher *m, struct ir_component value, unsigned direction,
                          uint32_t axis)
{
    const struct ir_inst *inst = ir_def(m->b->module, value.value);
    const ir_op *ops = derivatives[direction];

    if (inst->op != ops[0] && inst->op != ops[1] && inst->op != ops[2])
        return false;
    struct ir_component operand = trace(m, inst->arguments[0], value.index);
    return ir_is_same_component(m->b, &m->stores, operand, trace(m, m->sample.coordinate, axis)) &&
           is_as_good_at_sample(m, inst);
}

/* Whether one component of a gradient is the coordinate's derivative times `*factor`. That stays 0
 * for the derivative itself. */
static bool find_factor(const struct matcher *m, unsigned direction, uint32_t axis,
                        struct ir_component *factor)
{
    struct ir_component gradient = trace(m, m->sample.gradients[direction], axis);
    const struct ir_inst *product = ir_def(m->b->module, gradient.value);

    if (product->op != IR_OP(FMul) && product->op != IR_OP(VectorTimesScalar))
        return is_derivative(m, gradient, direction, axis);
    for (unsigned i = 0; i < 2; i++) {
        *factor = trace(m, product->arguments[!i], gradient.index);
        if (is_derivative(m, trace(m, product->arguments[i], gradient.index), direction, axis))
            return true;
    }
    return false;
}

static bool find_common_factor(const struct matcher *m, unsigned direction,
                               struct ir_component *common)
{
    for (uint32_t axis = 0; axis < m->sample.axes; axis++) {
        struct ir_component factor = {0};

        if (!find_factor(m, direction, axis, &factor) ||
            (axis && !ir_is_same_component(m->b, &m->stores, factor, *common)))
            return false;
        *common = factor;
    }
    return true;
}

static ir_id magnitude(struct ir_builder *b, struct ir_component factor)
{
    return factor.value ? ir_unary(b, IR_GLSL(FAbs), ir_extract(b, factor.value, factor.index))
                        : ir_f32(b, 1);
}

static bool rewrite_sample(struct matcher *m)
{
    struct ir_builder *b = m->b;
    struct ir_component x = {0}, y = {0};

    if (!find_common_factor(m, 0, &x) || !find_common_factor(m, 1, &y))
        return false;
    if (x.value || y.value) {
        /* A bias serves both directions. vkd3d-proton too takes the sharper one. */
        ir_place_before(b, m->sample.inst);
        ir_id factor = magnitude(b, x);
        if (!ir_is_same_component(b, &m->stores, x, y))
            factor = ir_binary(b, IR_GLSL(FMin), factor, magnitude(b, y));

        /* The logarithm of 0 is undefined. */
        m->sample.bias =
            ir_unary(b, IR_GLSL(Log2), ir_with_number(b, IR_GLSL(FMax), factor, FLT_MIN));
    }
    m->sample.gradients[0] = m->sample.gradients[1] = 0;
    sample_write(b, &m->sample);
    return true;
}

static bool replace_in(struct matcher *m, const struct ir_body *body)
{
    struct ir_builder *b = m->b;
    bool is_analyzed = false, changed = false;

    IR_FOR_EACH(inst, body->function, ir_function_end(body->function)) {
        if (!sample_read(b, inst, &m->sample) || m->sample.is_projective ||
            ir_scalar_of(b, m->sample.gradients[0]) != IR_F32)
            continue;
        if (!m->uniformity)
            m->uniformity = ir_analyze_uniformity(b, IR_QUAD);
        if (!is_analyzed) {
            struct ir_dominance dominance = ir_dominance_of(b->job, body);

            m->stores = ir_stores_of(b, &dominance, &m->private_writers);
            is_analyzed = true;
        }
        changed |= rewrite_sample(m);
    }
    return changed;
}

static bool replace_gradients(struct pass_context *pass)
{
    struct ir_cfg cfg = ir_cfg(pass->builder->module);
    struct matcher m = {pass->builder, ir_find_private_writers(pass->builder, &cfg)};
    bool changed = false;

    VECTOR_FOR_EACH(const struct ir_body, body, &cfg.bodies)
        changed |= replace_in(&m, body);
    return changed;
}

const struct pass pass_grad_to_bias = {
    .name = "grad-to-bias",
    .summary = "Samples with a bias where the gradients are the coordinate's scaled derivatives.",
    .class = PASS_ALTERING,
    .triggers = {IR_OP(DPdx), IR_OP(DPdxFine), IR_OP(DPdxCoarse)},
    .run = replace_gradients,
};
