/* A property to reduce for that needs no driver: one instruction still feeds an output. */
#ifndef TESTS_AUDIT_REDUCE_PROPERTY_H
#define TESTS_AUDIT_REDUCE_PROPERTY_H

#include "audit/reduce/reduce.h"

struct property {
    ir_id id;
    bool needs_input; /* an input must feed it in turn, as if constants hid the fault */
    uint32_t tests;
};

/* A reduction's `test`, whose data is a struct property. */
enum reduce_answer property_test(void *data, struct code code);

/* A reduction for it, of the module's first entry point. */
struct reduction property_reduction(struct property *property, struct code code);

/* The instructions in the module's functions; or those of one kind in all of it. */
uint32_t count_code(struct code code);
uint32_t count_opcode(struct code code, SpvOp opcode);

#endif
