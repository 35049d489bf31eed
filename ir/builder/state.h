/* What a builder carries. ir/builder/builder.h has what it does. */
#ifndef IR_BUILDER_STATE_H
#define IR_BUILDER_STATE_H

#include "ir/module.h"

struct ir_builder {
    struct job *job;
    struct ir_module *module;
    const struct ir_inst *cursor;

    /* While set, float arithmetic may be neither fused, reordered nor relaxed. */
    bool exact;

    /* While set, the builder needs no cursor, and makes specialization constants of its operations.
     * They must be on scalar integers and booleans, and their operands must be constants. */
    bool is_specializing;

    /* False after a return, break or continue, until a block starts that something leads to. */
    bool reachable;

    struct ir_construct *construct; /* the innermost open loop or switch */
    const struct ir_inst *last_variable;
};

/* Until it is placed, a builder makes only types, constants and global variables. */
static inline struct ir_builder ir_builder_for(struct ir_module *module)
{
    return (struct ir_builder){.job = module->job, .module = module};
}

#endif
