/* Derivatives are undefined where the invocations of a quad have parted (Vulkan, "Derivative
 * Operations"), and games that take them there show NaNs or wrong levels on some drivers.
 * dxbc-spirv has such a pass for every shader, and ANV a workaround for Split Fiction.
 *
 * Each derivative is taken at the last place above it where the flow is uniform, and a sample gets
 * it as its gradients. If a function is called in divergent flow, that place is in the caller: the
 * derivative becomes a parameter, and is hoisted on from the call. So callees come first. */
#include "ir/analysis/calls.h"
#include "ir/analysis/components.h"
#include "ir/analysis/functions.h"
#include "ir/analysis/uniformity.h"
#include "ir/analysis/uses.h"
#include "ir/builder/flow.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "passes/image/hoist_derivatives/speculate.h"
#include "passes/pass.h"
#include "passes/replace.h"
#include "passes/shared/growth.h"
#include "passes/shared/sample.h"

/* Beside one step of speculation for each word. */
enum { STEP_ALLOWANCE = 1 << 13 };

/* What an instruction is to use once its derivatives have been taken. */
struct hoisted {
    const struct ir_inst *inst;
    ir_id values[2]; /* a sample's gradients, or else the result */
};

struct hoister {
    struct pass_context *pass;
    const struct ir_uniformity *uniformity;
    struct map divergent; /* for a taker of derivatives, an instruction that has its flow */
    struct map functions; /* that hold one of those */
    struct speculation speculation;
    size_t word_limit;
    bool changed;
};

/* The work on one function. */
struct work {
    const struct ir_inst *function;
    struct ir_dominance dominance;
    struct ir_stores stores;
    ir_inst_list calls; /* of this function, if they are to take its derivatives */
    struct site start;
    ir_id_list from_start; /* the derivatives taken there */
    struct map sites;      /* the others, by their anchors */
    VECTOR(struct hoisted) hoisted;
};

/* --- Taking derivatives at a site --- */

/* Up to the layer. One component that cannot be computed early does not hold up the others. */
static ir_id speculate_coordinate(struct site *site, ir_id coordinate, uint32_t count)
{
    struct ir_builder *b = &site->builder;
    ir_id whole = speculate(site, coordinate), parts[IR_COMPONENT_LIMIT];

    if (whole)
        return ir_slice(b, whole, 0, count);
    for (uint32_t i = 0; i < count; i++) {
        struct ir_component part =
            ir_trace_component(b, site->stores, (struct ir_component){coordinate, i});
        ir_id value = speculate(site, part.value);

        if (!value)
            return 0;
        parts[i] = ir_extract(b, value, part.index);
    }
    return ir_vector(b, ir_list(parts, count));
}

/* Gradients are those of the projected coordinate (Vulkan, "Derivative Image Operations").
 * They stay 0 if they cannot be taken. */
static void take_gradients(struct site *site, const struct sample *sample, ir_id gradients[2])
{
    struct ir_builder *b = &site->builder;
    uint32_t axes = sample->axes, count = axes + sample->is_projective;

    if (ir_scalar_of(b, sample->coordinate) != IR_F32 ||
        ir_components(b, sample->coordinate) < count)
        return;
    ir_id position = speculate_coordinate(site, sample->coordinate, count);
    if (!position)
        return;
    if (sample->is_projective) {
        ir_id q = ir_splat(b, ir_extract(b, position, axes), axes);
        position = ir_binary(b, IR_OP(FDiv), ir_slice(b, position, 0, axes), q);
    }
    gradients[0] = ir_unary(b, IR_OP(DPdx), position);
    gradients[1] = ir_unary(b, IR_OP(DPdy), position);
}

static bool hoist_to(struct work *work, struct site *site, const struct ir_inst *inst)
{
    struct ir_builder *b = &site->builder;
    struct hoisted hoisted = {inst};
    struct sample sample;

    if (sample_read(b, inst, &sample))
        take_gradients(site, &sample, hoisted.values);
    else
        hoisted.values[0] = speculate(site, inst->result);
    if (!hoisted.values[0])
        return false;
    VECTOR_PUSH(b->job, &work->hoisted, hoisted);
    for (unsigned i = 0; i < 2 && hoisted.values[i] && site == &work->start; i++)
        VECTOR_PUSH(b->job, &work->from_start, hoisted.values[i]);
    return true;
}

static void use_hoisted(struct ir_builder *b, const struct hoisted *hoisted)
{
    struct sample sample;

    ir_place_before(b, hoisted->inst);
    if (!sample_read(b, hoisted->inst, &sample)) {
        pass_replace(b, hoisted->inst->previous, hoisted->inst, hoisted->values[0]);
        return;
    }
    memcpy(sample.gradients, hoisted->values, sizeof sample.gradients);
    if (sample.bias) {
        ir_id scale = ir_unary(b, IR_GLSL(Exp2), ir_convert(b, IR_F32, sample.bias));

        for (unsigned i = 0; i < 2; i++)
            sample.gradients[i] =
                ir_binary(b, sample.axes > 1 ? IR_OP(VectorTimesScalar) : IR_OP(FMul),
                          sample.gradients[i], scale);
        sample.bias = 0;
    }
    sample_write(b, &sample);
}

/* --- Handing derivatives to the callers --- */

static void note_flow(struct hoister *h, const struct ir_inst *inst, const struct ir_inst *flow)
{
    struct ir_builder *b = h->pass->builder;
    const struct ir_inst *function = ir_function_of(b->module, inst);

    if (function && takes_derivatives(inst->op) && !ir_is_in_uniform_flow(h->uniformity, flow)) {
        map_at(b->job, &h->divergent, inst->result)->pointer = (void *)flow;
        map_at(b->job, &h->functions, function->result)->number = true;
    }
}

/* Repeats the code at the function's start above a call, and passes the derivatives. */
static void take_over(struct hoister *h, const struct work *work, const ir_inst_list *code,
                      const struct ir_inst *call)
{
    struct ir_builder *b = h->pass->builder;
    struct map copies = {0};
    ir_id_list added = {0};
    uint32_t index = 1;

    IR_FOR_EACH_PARAMETER(parameter, work->function)
        map_at(b->job, &copies, parameter->result)->number = ir_argument(b, call, index++);
    VECTOR_FOR_EACH(const struct ir_inst *const, inst, code) {
        const struct ir_inst *copy =
            ir_insert(b->module, call, (*inst)->op, (*inst)->type, 0, ir_arguments_from(*inst, 0));

        IR_FOR_EACH_ID(operand, b->module, copy) {
            ir_id own = (ir_id)map_get(&copies, operand.id).number;
            ir_set_argument(b->module, copy, operand.index, own ? own : operand.id);
        }
        ir_copy_decorations(b->module, (*inst)->result, copy->result);
        map_at(b->job, &copies, (*inst)->result)->number = copy->result;
        note_flow(h, copy, call);
    }
    VECTOR_FOR_EACH(const ir_id, value, &work->from_start)
        VECTOR_PUSH(b->job, &added, (ir_id)map_get(&copies, *value).number);
    ir_set_operation(
        b->module, call, call->op,
        ir_join(b->module, ir_arguments_from(call, 0), ir_list(added.items, added.count)));
}

/* The code at the function's start lies between `above` and the site's cursor. */
static void hand_to_callers(struct hoister *h, const struct work *work, const struct ir_inst *above)
{
    struct ir_builder *b = h->pass->builder;
    const struct ir_inst *signature = ir_def(b->module, work->function->arguments[1]);
    ir_inst_list code = {0};
    ir_id_list types = {0};
    uint64_t words = 0;

    IR_FOR_EACH(inst, above, work->start.builder.cursor) {
        VECTOR_PUSH(b->job, &code, inst);
        words += inst->prefix + inst->argument_count;
    }
    if (signature->argument_count + work->from_start.count > 1 + IR_PARAMETER_LIMIT ||
        b->module->word_count + words * work->calls.count > h->word_limit) {
        pass_refuse(h->pass, "a function has too many derivatives for its callers to take");
        return;
    }
    VECTOR_FOR_EACH(const struct ir_inst *const, call, &work->calls)
        take_over(h, work, &code, *call);

    VECTOR_FOR_EACH(const ir_id, value, &work->from_start)
        VECTOR_PUSH(b->job, &types, ir_def(b->module, *value)->type);
    VECTOR_FOR_EACH(const struct ir_inst *const, inst, &code)
        ir_remove(b->module, *inst);
    ir_add_parameters(b, work->function, ir_list(types.items, types.count), work->from_start.items);
}

/* --- One function --- */

static struct site *site_above(struct work *work, const struct ir_inst *anchor)
{
    struct job *job = work->start.builder.job;
    union map_value *slot = map_at(job, &work->sites, (uintptr_t)anchor);

    if (!slot->pointer) {
        struct site *site = slot->pointer = JOB_NEW(job, struct site);

        *site = (struct site){work->start.shared, work->start.builder, &work->dominance,
                              &work->stores, anchor};
        ir_place_before(&site->builder, anchor);
    }
    return slot->pointer;
}

/* `anchor` is the last call or branch above in flow that is uniform within the function. Where
 * the callers cannot take a derivative, it still helps to undo the function's own branches. */
static void hoist(struct hoister *h, struct work *work, const struct ir_inst *inst,
                  const struct ir_inst *anchor, bool is_called_uniformly)
{
    const struct ir_inst *flow = map_get(&h->divergent, inst->result).pointer;

    if (!flow || (work->calls.count && hoist_to(work, &work->start, inst)))
        return;
    bool is_hoisted = anchor && !ir_is_in_locally_uniform_flow(h->uniformity, flow) &&
                      hoist_to(work, site_above(work, anchor), inst);
    if (!is_hoisted || !is_called_uniformly)
        pass_refuse(h->pass, "a derivative's operand cannot be computed before the flow diverges");
}

static void hoist_all(struct hoister *h, struct work *work)
{
    struct ir_builder *b = h->pass->builder;
    const ir_dominator_list *nodes = &work->dominance.nodes;
    const struct ir_inst **anchors = JOB_NEW_ARRAY(b->job, const struct ir_inst *, nodes->count);
    bool is_called_uniformly = ir_is_in_uniform_flow(h->uniformity, ir_first_block(work->function));

    if (!is_called_uniformly && ir_is_only_called(b->module, work->function)) {
        IR_FOR_EACH_USE(use, b->module, work->function->result) {
            if (use->inst->op == IR_OP(FunctionCall))
                VECTOR_PUSH(b->job, &work->calls, use->inst);
        }
    }
    for (uint32_t i = 0; i < nodes->count; i++) {
        const struct ir_dominator *node = nodes->items[i];

        anchors[i] = node->parent ? anchors[node->parent->index] : NULL;
        IR_FOR_EACH_IN_BLOCK(inst, node->block)
        {
            if (takes_derivatives(inst->op))
                hoist(h, work, inst, anchors[i], is_called_uniformly);
            else if ((inst->op == IR_OP(FunctionCall) || ir_is_terminator(inst)) &&
                     ir_is_in_locally_uniform_flow(h->uniformity, inst))
                anchors[i] = inst;
        }
    }
}

/* Failed attempts leave them behind. A use follows its definition, so one round backward will do.
 */
static void remove_unused(struct ir_module *module, const struct ir_inst *function, ir_id first_new)
{
    for (const struct ir_inst *inst = ir_function_end(function); inst != function;
         inst = inst->previous) {
        if (inst->result >= first_new && !ir_is_used(module, inst->result))
            ir_remove(module, inst);
    }
}

static void hoist_in(struct hoister *h, const struct ir_body *body)
{
    struct ir_builder *b = h->pass->builder;
    struct work work = {body->function, ir_dominance_of(b->job, body)};
    ir_id first_new = b->module->bound;

    work.stores = ir_stores_of(b, &work.dominance, &h->speculation.private_writers);

    /* A placeholder keeps the code at the start apart from that of a site right below. */
    ir_place_after(b, ir_first_block(body->function));
    const struct ir_inst *above = b->cursor->previous;
    const struct ir_inst *placeholder = ir_insert(b->module, b->cursor, IR_OP(Nop), 0, 0, IR_NONE);
    ir_place_before(b, placeholder);
    work.start = (struct site){&h->speculation, *b, &work.dominance, &work.stores};

    hoist_all(h, &work);
    VECTOR_FOR_EACH(const struct hoisted, hoisted, &work.hoisted)
        use_hoisted(b, hoisted);
    remove_unused(b->module, body->function, first_new);
    if (work.from_start.count)
        hand_to_callers(h, &work, above);
    ir_remove(b->module, placeholder);
    h->changed |= work.hoisted.count > 0;
}

static bool hoist_derivatives(struct pass_context *pass)
{
    struct ir_module *module = pass->builder->module;
    struct hoister h = {
        .pass = pass,
        .uniformity = ir_analyze_uniformity(pass->builder, IR_QUAD),
        .speculation.steps_left = module->word_count + STEP_ALLOWANCE,
        .word_limit = growth_limit(module),
    };

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS)
        note_flow(&h, inst, inst);
    if (!h.functions.count)
        return false;

    struct ir_cfg cfg = ir_cfg(module);
    h.speculation.private_writers = ir_find_private_writers(pass->builder, &cfg);
    VECTOR_FOR_EACH(const struct ir_body, body, &cfg.bodies) {
        if (map_get(&h.functions, body->function->result).number)
            hoist_in(&h, body);
        map_at(module->job, &h.speculation.bodies, body->function->result)->pointer = (void *)body;
    }
    return h.changed;
}

const struct pass pass_hoist_derivatives = {
    .name = "hoist-derivatives",
    .summary = "Takes derivatives, also those of a sample, before the flow diverges.",
    .class = PASS_DEFINING,
    .not_in_safe = true,
    .triggers = {TAKERS_OF_DERIVATIVES},
    .run = hoist_derivatives,
};
