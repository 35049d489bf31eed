/* An implicit level of detail needs derivatives. Most stages have none, yet some games sample so
 * there, which is invalid. In divergent flow the level is undefined, and vkd3d-proton has had this
 * cure for some of Unreal Engine 4's shaders. Both get what a coordinate that does not change would
 * give: level 0. */
#include "ir/analysis/calls.h"
#include "ir/analysis/functions.h"
#include "ir/analysis/uniformity.h"
#include "ir/analysis/uses.h"
#include "ir/preamble.h"
#include "passes/pass.h"
#include "passes/replace.h"
#include "passes/shared/clone.h"
#include "passes/shared/sample.h"

enum { CHOICE_DIVERGENT = 1 << 1 };

/* Functions, in the order in which they were added. */
struct function_set {
    ir_id_list list;
    struct map members;
};

struct mender {
    struct ir_builder *b;
    struct function_set with, without; /* what entry points with and without derivatives reach */
    struct function_set takers;        /* of derivatives, also through calls */
    struct map copies;
    bool changed;
};

static bool holds(const struct function_set *set, ir_id function)
{
    return map_get(&set->members, function).number;
}

static void add(struct ir_builder *b, struct function_set *set, const struct ir_inst *function)
{
    if (function && function->op == IR_OP(Function) && !holds(set, function->result)) {
        map_at(b->job, &set->members, function->result)->number = true;
        VECTOR_PUSH(b->job, &set->list, function->result);
    }
}

static void use_level_zero(struct mender *m, const struct ir_inst *inst)
{
    struct ir_builder *b = m->b;
    struct sample sample;

    ir_place_before(b, inst);
    if (sample_read(b, inst, &sample)) {
        /* A bias moves nothing away from a level of minus infinity. MinLod is invalid beside Lod.
         */
        sample.lod =
            sample.min_lod ? ir_with_number(b, IR_GLSL(FMax), sample.min_lod, 0) : ir_f32(b, 0);
        sample.bias = sample.min_lod = 0;
        sample_write(b, &sample);
        m->changed = true;
    } else if (!is_implicit_sample(inst->op) && ir_is_float(ir_scalar_of(b, inst->type))) {
        pass_replace(b, inst->previous, inst, ir_constant_like(b, inst->type, 0));
        m->changed = true;
    }
}

/* SPV_KHR_compute_shader_derivatives. */
static void sort_entry_points(struct mender *m)
{
    struct ir_module *module = m->b->module;

    IR_FOR_EACH_IN(mode, module, IR_EXECUTION_MODES) {
        if (mode->op == IR_OP(ExecutionMode) &&
            (mode->arguments[1] == SpvExecutionModeDerivativeGroupQuadsNV ||
             mode->arguments[1] == SpvExecutionModeDerivativeGroupLinearNV))
            add(m->b, &m->with, ir_def(module, mode->arguments[0]));
    }
    IR_FOR_EACH_ENTRY(entry, module) {
        if (entry.stage == IR_STAGE_FRAGMENT)
            add(m->b, &m->with, ir_def(module, entry.function));
    }
    IR_FOR_EACH_ENTRY(entry, module) {
        if (entry.stage != IR_STAGE_OTHER && !holds(&m->with, entry.function))
            add(m->b, &m->without, ir_def(module, entry.function));
    }
}

static void follow_calls(struct mender *m)
{
    struct ir_module *module = m->b->module;
    struct ir_call_graph graph = ir_call_graph(module);

    for (uint32_t i = 0; i < m->with.list.count; i++) {
        VECTOR_FOR_EACH(const ir_id, callee, &ir_call_node(&graph, m->with.list.items[i])->callees)
            add(m->b, &m->with, ir_def(module, *callee));
    }
    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        if (takes_derivatives(inst->op))
            add(m->b, &m->takers, ir_function_of(module, inst));
    }
    for (uint32_t i = 0; i < m->takers.list.count; i++) {
        IR_FOR_EACH_USE(use, module, m->takers.list.items[i]) {
            if (use->inst->op == IR_OP(FunctionCall))
                add(m->b, &m->takers, ir_function_of(module, use->inst));
        }
    }
}

/* A function that a stage with derivatives calls too must stay as it is for that stage. */
static const struct ir_inst *own_version(struct mender *m, const struct ir_inst *function)
{
    if (!holds(&m->with, function->result) || !ir_first_block(function))
        return function;
    ir_id copy = (ir_id)map_get(&m->copies, function->result).number;
    if (!copy) {
        VECTOR(struct binding) unbound = {0};

        IR_FOR_EACH_PARAMETER(parameter, function)
            VECTOR_PUSH(m->b->job, &unbound, (struct binding){0});
        copy = clone_function(m->b->module, function, unbound.items)->result;
        m->changed = true;
        map_at(m->b->job, &m->copies, function->result)->number = copy;
    }
    return ir_def(m->b->module, copy);
}

static void mend_stages_without_derivatives(struct mender *m)
{
    struct ir_module *module = m->b->module;

    for (uint32_t i = 0; i < m->without.list.count; i++) {
        const struct ir_inst *function = ir_def(module, m->without.list.items[i]);

        IR_FOR_EACH(inst, function, ir_function_end(function)) {
            if (takes_derivatives(inst->op)) {
                use_level_zero(m, inst);
            } else if (inst->op == IR_OP(FunctionCall) && holds(&m->takers, inst->arguments[0])) {
                const struct ir_inst *callee = own_version(m, ir_def(module, inst->arguments[0]));

                ir_set_argument(module, inst, 0, callee->result);
                add(m->b, &m->without, callee);
            }
        }
    }
}

/* Derivative instructions stay: they are mostly right even here, and a 0 never is. */
static void mend_divergent_flow(struct mender *m)
{
    const struct ir_uniformity *uniformity = ir_analyze_uniformity(m->b, IR_QUAD);

    IR_FOR_EACH_IN(inst, m->b->module, IR_FUNCTIONS) {
        if ((is_implicit_sample(inst->op) || inst->op == IR_OP(ImageQueryLod)) &&
            !ir_is_in_uniform_flow(uniformity, inst))
            use_level_zero(m, inst);
    }
}

static bool make_levels_explicit(struct pass_context *pass)
{
    struct mender m = {pass->builder};

    sort_entry_points(&m);
    if (m.without.list.count) {
        follow_calls(&m);
        mend_stages_without_derivatives(&m);
    }
    if (pass->value->number & CHOICE_DIVERGENT && m.with.list.count)
        mend_divergent_flow(&m);
    return m.changed;
}

const struct pass pass_explicit_lod = {
    .name = "explicit-lod",
    .summary = "Samples level 0 where there are no derivatives for an implicit level of detail.",
    .class = PASS_ALTERING,
    .triggers = {TAKERS_OF_DERIVATIVES},
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary = "where; divergent flow comes on top of the stages in which it is invalid",
            .fallback = "invalid",
            .choices = {"invalid", "divergent"},
        },
    .run = make_levels_explicit,
};
