/* What a module declares before its types: capabilities, extensions, entry points and their modes.
 */
#ifndef IR_PREAMBLE_H
#define IR_PREAMBLE_H

#include "ir/edit.h"

/* Whether it is declared by name; one that is only implied does not count. */
bool ir_has_capability(const struct ir_module *module, uint32_t capability);
void ir_add_capability(struct ir_module *module, uint32_t capability);
void ir_remove_capability(struct ir_module *module, uint32_t capability);

/* Declares an extension unless the module has it, or has at least the version `core_since`, which
 * is 0 for an extension that no version includes. */
void ir_add_extension(struct ir_module *module, const char *name, uint32_t core_since);

/* A mark is the instruction OpSourceExtension "shadermend NAME". It records a change that must
 * not be made twice. */
bool ir_has_mark(const struct ir_module *module, const char *name);
void ir_add_mark(struct ir_module *module, const char *name);
bool ir_is_mark(const struct ir_module *module, const struct ir_inst *inst);

struct ir_entry {
    const struct ir_inst *inst; /* NULL past the last */
    enum ir_stage stage;
    ir_id function;
    const char *name;
    uint32_t first_variable; /* the index among the arguments at which the interface starts */
};

struct ir_entry ir_entry_after(const struct ir_module *module, const struct ir_inst *inst);

#define IR_FOR_EACH_ENTRY(name, module)                                                            \
    for (struct ir_entry name = ir_entry_after(module, &(module)->markers[IR_ENTRY_POINTS]);       \
         name.inst; name = ir_entry_after(module, name.inst))

/* Gives the entry point this name and this interface. `entry` is then out of date. */
void ir_entry_set(struct ir_module *module, const struct ir_entry *entry, const char *name,
                  struct ir_list variables);

/* The stages of all entry points, as a mask of enum ir_stage. */
uint32_t ir_stages(const struct ir_module *module);

/* Lists a global variable in the interface if the module's version asks for that: inputs and
 * outputs always, and from SPIR-V 1.4 the others too. */
void ir_entry_list(struct ir_module *module, const struct ir_entry *entry, ir_id variable);

/* The same for every entry point with this function. The entry points are indexed at the first
 * call, so none may come or go after it. */
void ir_entries_list(struct ir_module *module, ir_id function, ir_id variable);

void ir_entry_unlist(struct ir_module *module, const struct ir_entry *entry, ir_id variable);

void ir_add_execution_mode(struct ir_module *module, ir_id function, uint32_t mode,
                           struct ir_list literals);

#endif
