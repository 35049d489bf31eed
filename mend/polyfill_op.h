/* What an instruction asks of a polyfill that is to stand in for it. */
#ifndef MEND_POLYFILL_OP_H
#define MEND_POLYFILL_OP_H

#include "config/rules/rule.h"
#include "wgsl/types/type.h"

enum { POLYFILL_SCALAR_COUNT = 5 };

/* A rule's `types` as WGSL's, the most usual first. */
extern const struct polyfill_scalar {
    enum polyfill_type type;
    enum wgsl_scalar scalar;
} polyfill_scalars[POLYFILL_SCALAR_COUNT];

/* The shapes of a result, as bits. Bit n - 1 stands for n components. */
enum polyfill_shape {
    POLYFILL_SCALAR = 1 << 0,
    POLYFILL_VEC2 = 1 << 1,
    POLYFILL_VEC3 = 1 << 2,
    POLYFILL_VEC4 = 1 << 3,
    POLYFILL_SQUARE = 1 << 4,
    POLYFILL_OBLONG = 1 << 5, /* any other matrix */
    POLYFILL_VECTORS = POLYFILL_VEC2 | POLYFILL_VEC3 | POLYFILL_VEC4,
};

/* What `T` can be. An instruction that reads integers as signed, or as unsigned, has only that
 * type, whichever the module declares. */
struct polyfill_results {
    uint8_t types;  /* enum polyfill_type */
    uint8_t shapes; /* enum polyfill_shape */
};

struct polyfill_results polyfill_results_of(ir_op op);

/* The types that a polyfill takes: those of its instruction that its `types` allow. */
uint32_t polyfill_types(const struct polyfill *polyfill);

/* Why no function can stand in for the instruction, as a phrase; NULL if one can. */
const char *polyfill_obstacle(ir_op op);

/* What diagnostics call the polyfill's source. */
const char *polyfill_path(struct job *job, const struct polyfill *polyfill);

#endif
