/* What a module is made of: its instructions and their types, but for those that every shader has.
 * A program can show a reduced module's fault only if it holds that module's shape. */
#ifndef AUDIT_SHAPE_H
#define AUDIT_SHAPE_H

#include "ir/module.h"

enum { SHAPE_BITS = 4096 };

/* Two sets of hashes. All zeros is the empty shape. */
struct shape {
    uint64_t ops[SHAPE_BITS / 64];
    uint64_t types[SHAPE_BITS / 64]; /* each alone, and each with its op */
    bool has_many_selections;        /* so that their number or depth may be what goes wrong */
};

/* The first of the instructions that compilers treat in one piece of code, as they do all
 * comparisons. A shape does not tell them apart. */
ir_op shape_family_of(ir_op op);

struct shape shape_of(struct ir_module *module);

/* False for the empty shape, which says nothing of a fault. */
bool shape_holds(const struct shape *whole, const struct shape *part);
bool shape_holds_ops(const struct shape *whole, const struct shape *part);

/* Keeps what both have. */
void shape_intersect(struct shape *shape, const struct shape *other);

#endif
