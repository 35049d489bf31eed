/* Changes to instructions that exist. */
#include "ir/edit.h"

#include "ir/decorations.h"
#include "ir/indexes.h"

static struct ir_inst *editable(const struct ir_inst *inst)
{
    return (struct ir_inst *)inst;
}

/* What the builder remembers of types and constants, one of which has this op and is to change. */
NOINLINE static void forget_answers(struct ir_module *module, ir_op op)
{
    memset(module->splats, 0, sizeof module->splats);
    if (op > IR_OP(TypeVector))
        return;
    memset(module->plain_types, 0, sizeof module->plain_types);
    if (!module->plain_types_edited) {
        IR_FOR_EACH_IN(inst, module, IR_GLOBALS)
            editable(inst)->plain_type = 0;
    }
    module->plain_types_edited = true;
}

/* To be called before an instruction or its words leave their place. */
static inline void leave_run(const struct ir_module *module, const struct ir_inst *inst)
{
    ir_end_run(module, inst->previous);
    ir_end_run(module, inst);
}

/* To be called before an instruction's words change, or it leaves the module. */
static inline void note_change(struct ir_module *module, const struct ir_inst *inst)
{
    module->edited = true;
    if (inst->op >= IR_OP(TypeBool) && inst->op <= IR_OP(ConstantComposite))
        forget_answers(module, inst->op);
}

struct ir_list ir_join(struct ir_module *module, struct ir_list head, struct ir_list tail)
{
    uint32_t *words = job_allocate(module->job, head.count + tail.count, sizeof *words);

    for (size_t i = 0; i < head.count + tail.count; i++)
        words[i] = i < head.count ? head.words[i] : tail.words[i - head.count];
    return ir_list(words, head.count + tail.count);
}

/* SPIR-V 2.2.1, "Instructions". */
struct ir_list ir_literal_string(struct ir_module *module, const char *string)
{
    uint32_t count = ir_string_words(string);
    return ir_list(memcpy(JOB_NEW_ARRAY(module->job, uint32_t, count), string, strlen(string) + 1),
                   count);
}

/* The instruction's words, where they may be written. */
static uint32_t *own_words(struct ir_module *module, const struct ir_inst *inst)
{
    note_change(module, inst);
    /* An annotation is always copied: the index of decorations detects a stale entry by the
     * address of its words. */
    if (!inst->owned || ir_is_annotation(inst)) {
        uint32_t *words = job_copy(module->job, inst->arguments - inst->prefix,
                                   inst->prefix + inst->argument_count, sizeof *words);

        leave_run(module, inst);
        editable(inst)->arguments = words + inst->prefix;
        editable(inst)->owned = true;
    }
    module->globals_edited |= inst->section == IR_GLOBALS;
    return (uint32_t *)inst->arguments - inst->prefix;
}

void ir_set_argument(struct ir_module *module, const struct ir_inst *inst, uint32_t index,
                     uint32_t word)
{
    if (index >= inst->argument_count)
        ir_fail(module, inst, FAILURE_MALFORMED, "lacks operand %u", index);
    if (inst->arguments[index] == word)
        return;
    own_words(module, inst)[inst->prefix + index] = word;
    if (module->decorations && ir_is_annotation(inst))
        ir_index_annotation(module, inst);
    if (module->uses)
        ir_index_use(module, inst, index);
}

void ir_set_type(struct ir_module *module, const struct ir_inst *inst, ir_id type)
{
    editable(inst)->type = own_words(module, inst)[1] = type;
}

void ir_set_result(struct ir_module *module, const struct ir_inst *inst, ir_id result)
{
    module->globals_moved |= inst->section == IR_GLOBALS;
    ir_define(module, inst->result, NULL);
    editable(inst)->result =
        own_words(module, inst)[ir_shapes[inst->op].form == IR_FORM_VALUE ? 2 : 1] = result;
    ir_define(module, result, editable(inst));
}

void ir_set_operation(struct ir_module *module, const struct ir_inst *inst, ir_op op,
                      struct ir_list arguments)
{
    struct ir_list former = ir_arguments_from(inst, 0);
    bool has_new_op = op != inst->op;

    note_change(module, inst);
    leave_run(module, inst);
    module->word_count -= inst->prefix + inst->argument_count;
    editable(inst)->arguments = ir_encode(module, inst, op, arguments);
    editable(inst)->argument_count = (uint16_t)arguments.count;
    editable(inst)->op = op;
    editable(inst)->prefix = ir_shapes[op].prefix;
    editable(inst)->owned = true;
    if (!inst->removed)
        ir_extend_run(module, inst);
    if (module->decorations && ir_is_annotation(inst))
        ir_index_annotation(module, inst);
    module->globals_edited |= inst->section == IR_GLOBALS;
    if (module->by_op && has_new_op)
        ir_index_op(module, inst);
    if (module->uses)
        ir_index_uses(module, inst, former);
}

static void cut_out(const struct ir_module *module, const struct ir_inst *inst)
{
    ir_end_run(module, inst->previous);
    inst->previous->next = inst->next;
    inst->next->previous = inst->previous;
}

void ir_move_before(struct ir_module *module, const struct ir_inst *inst,
                    const struct ir_inst *place)
{
    if (inst != place) {
        module->globals_moved |= inst->section == IR_GLOBALS;
        module->edited = true;
        cut_out(module, inst);
        ir_end_run(module, inst);
        ir_link_before(module, editable(inst), editable(place));
    }
}

void ir_detach(struct ir_module *module, const struct ir_inst *inst)
{
    if (inst->removed)
        return;
    note_change(module, inst);
    /* It keeps its links, so that a loop can step off it. */
    cut_out(module, inst);
    editable(inst)->removed = true;
    ir_define(module, inst->result, NULL);
    module->word_count -= inst->prefix + inst->argument_count;
}

void ir_remove(struct ir_module *module, const struct ir_inst *inst)
{
    if (inst->result && !inst->removed) {
        IR_FOR_EACH_DECORATION(decoration, module, inst->result)
            ir_detach(module, decoration->inst);
    }
    ir_detach(module, inst);
}
