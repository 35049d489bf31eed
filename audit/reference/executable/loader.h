/* What the parts of executable_load() share. */
#ifndef AUDIT_REFERENCE_EXECUTABLE_LOADER_H
#define AUDIT_REFERENCE_EXECUTABLE_LOADER_H

#include "audit/reference/executable/executable.h"
#include "ir/decorations.h"

struct loader {
    struct job *job;
    struct ir_module *module;
    struct ir_builder *b;
    struct executable *exe;
    struct specialization specialization;

    struct ir_table types;      /* struct type */
    struct ir_table operands;   /* struct operand */
    struct ir_table operations; /* by op, since finding one is slow */
    struct ir_table bodies;     /* struct ir_body, by function */
    struct map resources;       /* by variable: the index, from 1 */
};

_Noreturn void loader_refuse(struct loader *loader, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool loader_is_decorated(struct loader *loader, ir_id id, SpvDecoration kind)
{
    return ir_find_decoration(loader->module, id, kind);
}

/* --- types.c --- */

void load_type(struct loader *loader, const struct ir_inst *inst);
const struct type *loader_type(const struct loader *loader, ir_id id);
const struct type *loader_relaxed_type(struct loader *loader, const struct type *type);

/* --- operands.c --- */

/* A global variable joins the interface when it is first asked for. */
struct operand loader_operand(struct loader *loader, ir_id id);
void loader_define(struct loader *loader, ir_id id, struct operand operand);

struct operand loader_lane_slots(struct loader *loader, const struct type *type);

/* A constant of one scalar. */
struct operand loader_constant(struct loader *loader, const struct type *type, struct scalar value);

void load_constant(struct loader *loader, const struct ir_inst *inst);

/* One component of an integer constant; false if the id is none. */
bool loader_read_constant(struct loader *loader, ir_id id, uint32_t component, uint64_t *value);

/* --- functions.c --- */

/* The entry point's function, and all that it calls. */
void load_functions(struct loader *loader);

/* `arguments` may differ from the instruction's own, as in OpSpecConstantOp. */
struct step loader_step(struct loader *loader, const struct ir_inst *inst, ir_op op,
                        struct ir_list arguments);

/* --- variables.c --- */

/* Its id becomes a constant pointer. */
void load_variable(struct loader *loader, const struct ir_inst *variable);

/* The slots that a function's variable points at. */
struct operand loader_local_place(struct loader *loader, const struct ir_inst *variable);

/* --- uses.c --- */

/* Finds what the steps do with each resource. */
void load_resource_uses(struct loader *loader);

#endif
