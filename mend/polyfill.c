#include "mend/polyfill.h"

#include "ir/analysis/reach.h"
#include "ir/decorations.h"
#include "ir/preamble.h"
#include "mend/polyfill_op.h"
#include "passes/replace.h"
#include "wgsl/wgsl.h"

/* A polyfill for one `T`, and for instructions that allow the driver the same liberties. */
struct instance {
    uint32_t index;
    const struct wgsl_type *type;
    bool is_precise;                       /* NoContraction */
    const struct ir_decoration *fast_math; /* FPFastMathMode, or NULL */

    const struct wgsl_module *checked;
    struct wgsl_polyfill lowered; /* no function until an instruction fits */
};

struct walk {
    struct ir_builder builder;
    const struct polyfill *const *polyfills;
    struct polyfill_outcome *outcome;
    struct wgsl_diagnostics diagnostics;
    struct map instances;

    /* For each op, its polyfills from the last to the first, as index + 1. */
    uint8_t first[IR_OP_LIMIT], next[PLAN_POLYFILL_LIMIT];
};

/* What `T` is for this instruction, or NULL if the polyfill is not for its type. */
static const struct wgsl_type *
given_type(const struct ir_builder *b, const struct polyfill *polyfill, const struct ir_inst *inst)
{
    const struct wgsl_type *type = wgsl_type_for(b, inst->type);
    uint32_t possible = polyfill_results_of(inst->op).types;

    if (!type)
        return NULL;
    if (wgsl_is_integer(type->scalar) && (possible == POLYFILL_I32 || possible == POLYFILL_U32))
        type = wgsl_shaped_type(possible == POLYFILL_I32 ? WGSL_I32 : WGSL_U32, 1, type->rows);
    for (size_t i = 0; i < POLYFILL_SCALAR_COUNT; i++)
        if (polyfill_scalars[i].scalar == type->scalar)
            return polyfill_types(polyfill) & polyfill_scalars[i].type ? type : NULL;
    return NULL;
}

static uint64_t key_of(const struct ir_module *module, const struct instance *wanted)
{
    uint64_t mask = wanted->fast_math ? ir_decoration_value(module, wanted->fast_math) : 0;

    return mask << 32 | wanted->type->id << 16 | wanted->index << 2 | !wanted->fast_math << 1 |
           wanted->is_precise;
}

static struct instance *instance_for(struct walk *walk, uint32_t index, const struct ir_inst *inst)
{
    const struct polyfill *polyfill = walk->polyfills[index];
    struct ir_module *module = walk->builder.module;
    struct instance wanted = {index, given_type(&walk->builder, polyfill, inst)};

    if (!wanted.type)
        return NULL;
    wanted.is_precise = ir_find_decoration(module, inst->result, SpvDecorationNoContraction);
    wanted.fast_math = ir_find_decoration(module, inst->result, SpvDecorationFPFastMathMode);

    union map_value *known = map_at(module->job, &walk->instances, key_of(module, &wanted));
    if (!known->pointer) {
        struct wgsl_source source = {polyfill_path(module->job, polyfill), polyfill->source,
                                     polyfill->source_size, wanted.type};

        wanted.checked = wgsl_check_polyfill(module->job, &source, &walk->diagnostics);
        known->pointer = job_copy(module->job, &wanted, 1, sizeof wanted);
    }
    return known->pointer;
}

/* What the instruction forbids or allows the driver holds for all the arithmetic in its place. The
 * float controls of entry points reach a called function by themselves. */
static void lower(struct ir_builder *b, struct instance *instance)
{
    struct ir_module *module = b->module;
    const struct ir_inst *end = &module->markers[IR_FUNCTIONS + 1], *above = end->previous;

    instance->lowered = wgsl_lower_polyfill(instance->checked, module);
    IR_FOR_EACH(inst, above, end) {
        if (!ir_is_float_arithmetic(b, inst))
            continue;
        if (instance->is_precise)
            ir_forbid_contraction(module, inst->result);
        else if (instance->fast_math && !ir_is_decorated(module, inst->result))
            ir_copy_decoration(module, instance->fast_math, inst->result);
    }
}

/* Says whether the polyfill has taken the instruction's place. */
static bool offer(struct walk *walk, uint32_t index, const struct ir_inst *inst)
{
    struct ir_builder *b = &walk->builder;

    walk->outcome->running = (int)index;
    struct instance *instance = instance_for(walk, index, inst);
    if (!instance || !wgsl_polyfill_fits(instance->checked, b, inst))
        return false;
    if (!instance->lowered.function)
        lower(b, instance);
    if (ir_reach_of(b->module, inst).stages & ~instance->lowered.stages) {
        walk->outcome->refusals[index]++;
        return false;
    }

    ir_place_before(b, inst);
    const struct ir_inst *above = b->cursor->previous;
    pass_replace(b, above, inst, wgsl_call_polyfill(b, instance->lowered.function, inst));
    walk->outcome->changes[index]++;
    walk->outcome->changed = true;
    return true;
}

/* It stops above the functions that it adds, so that a polyfill may use its own instruction. */
static void walk_functions(struct walk *walk)
{
    const struct ir_module *module = walk->builder.module;
    const struct ir_inst *start = &module->markers[IR_FUNCTIONS], *last = start[1].previous;

    if (last == start)
        return;
    IR_FOR_EACH(inst, start, last) {
        uint8_t link = walk->first[inst->op];

        while (link && !offer(walk, link - 1u, inst))
            link = walk->next[link - 1];
    }
}

static const char *mark_of(struct job *job, const struct polyfill *polyfill)
{
    return job_format(job, "polyfill %s %s", polyfill->rule_id, ir_op_name(polyfill->op));
}

void polyfill_walk(struct ir_module *module, const struct polyfill *const *polyfills,
                   uint32_t count, struct polyfill_outcome *outcome)
{
    struct walk *walk = JOB_NEW(module->job, struct walk);

    walk->builder = ir_builder_for(module);
    walk->polyfills = polyfills;
    walk->outcome = outcome;
    for (uint32_t i = 0; i < count; i++) {
        const struct polyfill *polyfill = polyfills[i];

        if (!polyfill || !module->held[polyfill->op] ||
            ir_has_mark(module, mark_of(module->job, polyfill)))
            continue;
        outcome->running = (int)i;
        if (polyfill_obstacle(polyfill->op))
            job_fail(module->job, FAILURE_UNSUPPORTED, "%s", polyfill_obstacle(polyfill->op));
        walk->next[i] = walk->first[polyfill->op];
        walk->first[polyfill->op] = (uint8_t)(i + 1);
    }
    walk_functions(walk);

    /* Also those whose instruction only another polyfill has brought in, or a replay would take
     * that one's body for the application's code. */
    for (uint32_t i = 0; outcome->changed && i < count; i++) {
        outcome->running = (int)i;
        if (polyfills[i] && module->held[polyfills[i]->op])
            ir_add_mark(module, mark_of(module->job, polyfills[i]));
    }
    outcome->running = -1;
}
