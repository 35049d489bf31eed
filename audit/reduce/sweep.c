/* Dead code, by marking what the entry points need and sweeping the rest. */
#include "audit/reduce/steps.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/preamble.h"

struct marking {
    struct ir_builder *b;
    struct map live;
    ir_inst_list pending;
    ir_inst_list local_stores; /* of live functions; each is live once its variable is */
};

static bool holds(const struct map *set, const struct ir_inst *inst)
{
    return map_get(set, (uintptr_t)inst).number;
}

static void mark(struct marking *marking, const struct ir_inst *inst)
{
    if (inst == &ir_opaque || holds(&marking->live, inst))
        return;
    map_at(marking->b->job, &marking->live, (uintptr_t)inst)->number = true;
    VECTOR_PUSH(marking->b->job, &marking->pending, inst);
}

static void mark_operands(struct marking *marking, const struct ir_inst *inst)
{
    const struct ir_module *module = marking->b->module;

    IR_FOR_EACH_ID(operand, module, inst) {
        mark(marking, ir_def(module, operand.id));
        /* An interface does not keep its variables alive. */
        if (inst->op == IR_OP(EntryPoint))
            break;
    }
}

static void mark_body(struct marking *marking, const struct ir_inst *function)
{
    IR_FOR_EACH(inst, function, ir_function_end(function)->next) {
        if (reduce_local_target(marking->b, inst))
            VECTOR_PUSH(marking->b->job, &marking->local_stores, inst);
        else if (!inst->type || inst->op == IR_OP(FunctionParameter) ||
                 reduce_has_effect(marking->b, inst))
            mark(marking, inst);
    }
}

static void mark_needs(struct marking *marking, const struct ir_inst *inst)
{
    struct ir_module *module = marking->b->module;

    mark(marking, ir_def(module, inst->type));
    mark(marking, ir_def(module, inst->parent));
    mark_operands(marking, inst);
    if (ir_op_is_glsl(inst->op))
        mark(marking, ir_def(module, module->glsl));
    if (inst->op == IR_OP(Function))
        mark_body(marking, inst);
    IR_FOR_EACH_DECORATION(decoration, module, inst->result)
        mark_operands(marking, decoration->inst);
}

/* These go when their target does. */
static bool is_attribute(const struct ir_inst *inst)
{
    return inst->section == IR_NAMES || inst->section == IR_ANNOTATIONS ||
           inst->op == IR_OP(TypeForwardPointer);
}

static bool is_root(struct ir_module *module, const struct ir_inst *inst)
{
    if (inst->section == IR_FUNCTIONS || is_attribute(inst))
        return false;
    /* The constant that is decorated WorkgroupSize acts without being used. */
    return !inst->result || (inst->type && inst->op != IR_OP(Variable) &&
                             ir_find_decoration(module, inst->result, SpvDecorationBuiltIn));
}

static struct map find_live(const struct reduce_edit *edit)
{
    struct ir_module *module = edit->b->module;
    struct marking marking = {edit->b};

    IR_FOR_EACH(inst, module->markers, &module->markers[IR_SECTION_COUNT]) {
        if (inst->op != IR_MARKER && (is_root(module, inst) || holds(&edit->dead, inst)))
            mark(&marking, inst);
    }
    while (marking.pending.count) {
        while (marking.pending.count)
            mark_needs(&marking, marking.pending.items[--marking.pending.count]);
        VECTOR_FOR_EACH(const struct ir_inst *, store, &marking.local_stores) {
            if (holds(&marking.live, reduce_local_target(edit->b, *store)))
                mark(&marking, *store);
        }
    }
    return marking.live;
}

static ir_inst_list find_dead(const struct reduce_edit *edit)
{
    const struct ir_module *module = edit->b->module;
    struct map live = find_live(edit);
    ir_inst_list dead = {0};

    IR_FOR_EACH(inst, module->markers, &module->markers[IR_SECTION_COUNT]) {
        if (inst->op != IR_MARKER && !is_attribute(inst) && !holds(&live, inst))
            VECTOR_PUSH(module->job, &dead, inst);
    }
    return dead;
}

void reduce_note_dead(struct reduce_edit *edit)
{
    ir_inst_list dead = find_dead(edit);

    VECTOR_FOR_EACH(const struct ir_inst *, inst, &dead)
        map_at(edit->b->job, &edit->dead, (uintptr_t)*inst)->number = true;
}

void reduce_sweep(struct reduce_edit *edit)
{
    struct ir_module *module = edit->b->module;
    ir_inst_list dead = find_dead(edit);

    VECTOR_FOR_EACH(const struct ir_inst *, inst, &dead) {
        if ((*inst)->op == IR_OP(Variable)) {
            IR_FOR_EACH_ENTRY(entry, module)
                ir_entry_unlist(module, &entry, (*inst)->result);
        }
        ir_remove(module, *inst);
    }
    IR_FOR_EACH_IN(inst, module, IR_GLOBALS) {
        if (is_attribute(inst) && ir_def(module, inst->arguments[0]) == &ir_opaque)
            ir_remove(module, inst);
    }
}

static bool is_dead(struct reduce_edit *edit, const struct ir_inst *inst)
{
    return holds(&edit->dead, inst) && (!inst->result || inst->result != edit->reduction->culprit);
}

static void release(struct reduce_edit *edit, const struct ir_inst *inst)
{
    map_at(edit->b->job, &edit->dead, (uintptr_t)inst)->number = false;
}

const struct reduce_step reduce_dead_code = {is_dead, release};
