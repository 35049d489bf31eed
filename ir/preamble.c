#include "ir/preamble.h"

#define MARK_PREFIX "shadermend "

bool ir_has_capability(const struct ir_module *module, uint32_t capability)
{
    IR_FOR_EACH_IN(inst, module, IR_CAPABILITIES) {
        if (inst->op == IR_OP(Capability) && inst->arguments[0] == capability)
            return true;
    }
    return false;
}

void ir_add_capability(struct ir_module *module, uint32_t capability)
{
    if (!ir_has_capability(module, capability))
        ir_append(module, IR_OP(Capability), 0, IR_LIST(capability));
}

void ir_remove_capability(struct ir_module *module, uint32_t capability)
{
    IR_FOR_EACH_IN(inst, module, IR_CAPABILITIES) {
        if (inst->op == IR_OP(Capability) && inst->arguments[0] == capability)
            ir_remove(module, inst);
    }
}

static bool has_text(const struct ir_module *module, ir_op op, const char *text)
{
    IR_FOR_EACH_IN(inst, module, ir_shapes[op].section) {
        if (inst->op == op && !strcmp(ir_string(module, inst, 0), text))
            return true;
    }
    return false;
}

static void add_text(struct ir_module *module, ir_op op, const char *text)
{
    if (!has_text(module, op, text))
        ir_append(module, op, 0, ir_literal_string(module, text));
}

void ir_add_extension(struct ir_module *module, const char *name, uint32_t core_since)
{
    if (!core_since || module->version < core_since)
        add_text(module, IR_OP(Extension), name);
}

bool ir_has_mark(const struct ir_module *module, const char *name)
{
    return has_text(module, IR_OP(SourceExtension),
                    job_format(module->job, MARK_PREFIX "%s", name));
}

void ir_add_mark(struct ir_module *module, const char *name)
{
    add_text(module, IR_OP(SourceExtension), job_format(module->job, MARK_PREFIX "%s", name));
}

bool ir_is_mark(const struct ir_module *module, const struct ir_inst *inst)
{
    return inst->op == IR_OP(SourceExtension) &&
           !strncmp(ir_string(module, inst, 0), MARK_PREFIX, strlen(MARK_PREFIX));
}

struct ir_entry ir_entry_after(const struct ir_module *module, const struct ir_inst *inst)
{
    IR_FOR_EACH(entry, inst, &module->markers[IR_ENTRY_POINTS + 1]) {
        if (entry->op == IR_OP(EntryPoint)) {
            const char *name = ir_string(module, entry, 2);
            return (struct ir_entry){entry, ir_stage_of_model(entry->arguments[0]),
                                     entry->arguments[1], name, 2 + ir_string_words(name)};
        }
    }
    return (struct ir_entry){0};
}

void ir_entry_set(struct ir_module *module, const struct ir_entry *entry, const char *name,
                  struct ir_list variables)
{
    const struct ir_inst *inst = entry->inst;
    struct ir_list head =
        ir_join(module, ir_list(inst->arguments, 2), ir_literal_string(module, name));

    ir_set_operation(module, inst, inst->op, ir_join(module, head, variables));
}

uint32_t ir_stages(const struct ir_module *module)
{
    uint32_t stages = 0;

    IR_FOR_EACH_ENTRY(entry, module)
        stages |= entry.stage;
    return stages;
}

/* The variable's index among the entry point's arguments, or 0. */
static uint32_t find_listed(const struct ir_entry *entry, ir_id variable)
{
    for (uint32_t i = entry->first_variable; i < entry->inst->argument_count; i++) {
        if (entry->inst->arguments[i] == variable)
            return i;
    }
    return 0;
}

/* OpEntryPoint, in SPIR-V 3.3.5, "Mode-Setting Instructions". */
void ir_entry_list(struct ir_module *module, const struct ir_entry *entry, ir_id variable)
{
    const struct ir_inst *definition = ir_def(module, variable);
    bool is_stage_io =
        definition->op == IR_OP(Variable) && (definition->arguments[0] == SpvStorageClassInput ||
                                              definition->arguments[0] == SpvStorageClassOutput);

    if ((is_stage_io || module->version >= IR_VERSION(1, 4)) && !find_listed(entry, variable))
        ir_set_operation(module, entry->inst, IR_OP(EntryPoint),
                         ir_join(module, ir_arguments_from(entry->inst, 0), IR_LIST(variable)));
}

/* One of a function's entry points. */
struct entry_link {
    const struct ir_inst *inst;
    const struct entry_link *next;
};

static void index_entries(struct ir_module *module)
{
    module->entries = JOB_NEW(module->job, struct ir_table);
    IR_FOR_EACH_ENTRY(entry, module) {
        void **first = ir_table_at(module->job, module->entries, entry.function);
        *first = job_copy(module->job, &(struct entry_link){entry.inst, *first}, 1,
                          sizeof(struct entry_link));
    }
}

void ir_entries_list(struct ir_module *module, ir_id function, ir_id variable)
{
    if (!module->entries)
        index_entries(module);
    for (const struct entry_link *link = ir_table_get(module->entries, function); link;
         link = link->next) {
        struct ir_entry entry = ir_entry_after(module, link->inst->previous);
        ir_entry_list(module, &entry, variable);
    }
}

void ir_entry_unlist(struct ir_module *module, const struct ir_entry *entry, ir_id variable)
{
    /* Before SPIR-V 1.4 a variable may be listed twice. */
    for (uint32_t index; (index = find_listed(entry, variable));) {
        struct ir_list before = ir_list(entry->inst->arguments, index);
        ir_set_operation(module, entry->inst, IR_OP(EntryPoint),
                         ir_join(module, before, ir_arguments_from(entry->inst, index + 1)));
    }
}

void ir_add_execution_mode(struct ir_module *module, ir_id function, uint32_t mode,
                           struct ir_list literals)
{
    ir_append(module, IR_OP(ExecutionMode), 0, ir_join(module, IR_LIST(function, mode), literals));
}
