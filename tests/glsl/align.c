#include "tests/glsl/align.h"

#include "ir/analysis/calls.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/resources.h"
#include "ir/analysis/uses.h"
#include "ir/preamble.h"

/* The position is copied to the last. */
enum { LOCATION_COUNT = 64 };

struct numbering {
    struct map ids; /* by binding */
    ir_id next;
};

static void renumber(struct ir_module *module, const struct ir_inst *variable, ir_id id)
{
    while (module->bound <= id)
        ir_new_id(module);
    if (ir_def(module, id) != &ir_opaque)
        job_fail(module->job, FAILURE_UNSUPPORTED, "variables share a binding");
    IR_FOR_EACH_USE(use, module, variable->result)
        ir_set_argument(module, use->inst, use->index, id);
    ir_set_result(module, variable, id);
}

static void renumber_resources(struct ir_builder *b, struct numbering *numbering)
{
    IR_FOR_EACH_IN(global, b->module, IR_GLOBALS) {
        struct ir_binding at = {UINT32_MAX};

        if (global->op != IR_OP(Variable) || (global->arguments[0] != SpvStorageClassPushConstant &&
                                              !ir_binding_of(b->module, global->result, &at)))
            continue;
        uintptr_t *id =
            &map_at(b->job, &numbering->ids, (uint64_t)at.set << 32 | at.binding)->number;
        if (!*id)
            *id = numbering->next++;
        renumber(b->module, global, (ir_id)*id);
    }
}

static bool is_position(struct ir_module *module, ir_id target, uint32_t member)
{
    const struct ir_decoration *found =
        ir_find_member_decoration(module, target, member, SpvDecorationBuiltIn);

    return found && ir_decoration_value(module, found) == SpvBuiltInPosition;
}

/* A new output that gets the position, or 0 if the variable does not hold it or is unused. */
static ir_id copy_position(struct ir_builder *b, struct ir_entry entry, ir_id variable)
{
    const struct ir_inst *function = ir_def(b->module, entry.function);
    bool is_block = is_position(b->module, ir_pointee(b, variable), 0), is_used = false;

    IR_FOR_EACH_USE(use, b->module, variable)
        is_used |= use->inst->parent;
    if (!is_used || (!is_block && !is_position(b->module, variable, IR_WHOLE)))
        return 0;

    ir_id copy = ir_global_variable(b, SpvStorageClassOutput, ir_type(b, IR_F32, 4), 0);
    ir_decorate(b->module, copy, SpvDecorationLocation, IR_LIST(LOCATION_COUNT - 1));
    IR_FOR_EACH(inst, function, ir_function_end(function)) {
        if (inst->op != IR_OP(Return))
            continue;
        ir_place_before(b, inst);
        ir_id position = is_block ? ir_access(b, variable, IR_LIST(ir_u32(b, 0))) : variable;
        ir_store(b, copy, ir_load(b, position));
    }
    return copy;
}

/* Lists those with a location, in its order, and the position. */
static void order_outputs(struct ir_builder *b, struct ir_entry entry)
{
    ir_id_list listed = {0}, outputs[LOCATION_COUNT] = {0};

    for (uint32_t i = entry.first_variable; i < entry.inst->argument_count; i++) {
        ir_id variable = entry.inst->arguments[i];

        if (ir_storage_of(b, variable) != SpvStorageClassOutput) {
            VECTOR_PUSH(b->job, &listed, variable);
            continue;
        }
        ir_id copy = copy_position(b, entry, variable), output = copy ? copy : variable;
        const struct ir_decoration *at =
            ir_find_decoration(b->module, output, SpvDecorationLocation);
        ir_id_list *list =
            at ? &outputs[ir_decoration_value(b->module, at) % LOCATION_COUNT] : NULL;

        if (list)
            VECTOR_PUSH(b->job, list, output);
    }
    for (unsigned i = 0; i < LOCATION_COUNT; i++)
        VECTOR_FOR_EACH(const ir_id, output, &outputs[i])
            VECTOR_PUSH(b->job, &listed, *output);
    ir_entry_set(b->module, &entry, entry.name, ir_list(listed.items, listed.count));
}

static void align(struct job *job, void *data)
{
    struct code *codes = data;
    struct ir_builder sides[2];
    struct numbering numbering = {0};

    for (unsigned i = 0; i < 2; i++) {
        sides[i] = ir_builder_for(ir_lift(job, codes[i].words, codes[i].size));
        IR_FOR_EACH_ENTRY(entry, sides[i].module)
            if (entry.stage == IR_STAGE_VERTEX)
                order_outputs(&sides[i], entry);
        numbering.next = MAX(numbering.next, sides[i].module->bound);
    }
    for (unsigned i = 0; i < 2; i++) {
        renumber_resources(&sides[i], &numbering);

        struct ir_words words = ir_emit(sides[i].module);
        codes[i] = (struct code){words.words, words.count * sizeof *words.words};
    }
}

bool align_modules(struct job *job, struct code modules[2])
{
    return job_run(job, align, modules);
}
