/* Finding the functions whose parameters a pass may change. */
#ifndef IR_ANALYSIS_FUNCTIONS_H
#define IR_ANALYSIS_FUNCTIONS_H

#include "ir/analysis/calls.h"

/* False for an entry point, a callback, and a function that global debug information names. */
bool ir_is_only_called(struct ir_module *module, const struct ir_inst *function);

/* Fails the job if the function leaves out parameters that its type has, which the validator
 * accepts until the type is built anew. */
void ir_check_parameters(struct ir_module *module, const struct ir_inst *function);

/* The functions with a parameter of a wanted type that have a body, and that nothing uses but
 * calls. Where no type is wanted, this reads only the globals. */
ir_inst_list ir_functions_taking(struct ir_builder *b, bool (*is_wanted)(void *context, ir_id type),
                                 void *context);

/* The parameter after a function or another parameter, or NULL. */
const struct ir_inst *ir_next_parameter(const struct ir_inst *inst);

#define IR_FOR_EACH_PARAMETER(name, function)                                                      \
    for (const struct ir_inst *name = ir_next_parameter(function); name;                           \
         name = ir_next_parameter(name))

#endif
