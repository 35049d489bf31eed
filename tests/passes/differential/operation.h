/* The differential test: each operation runs on lavapipe as it is and as the passes leave it. */
#ifndef TESTS_PASSES_DIFFERENTIAL_OPERATION_H
#define TESTS_PASSES_DIFFERENTIAL_OPERATION_H

#include "tests/passes/runner/case.h"

enum { OPERAND_LIMIT = 3 };

/* One component of each operand, and the width of the first. */
struct operands {
    double x, y, z;
    unsigned width;
};

/* An exact pass must give the original's result. A precise one may instead be near the `truth`,
 * since the driver's own result may be the wrong one, or near the original where there is none. */
struct tolerance {
    double (*truth)(struct operands);
    double ulps, f16_ulps;
    double absolute, f16_absolute;
    double (*scale)(struct operands); /* where the ULPs are measured, if that is above the result */
};

struct operation {
    ir_op op;

    /* The result's type and then the operands', as a case names them. T stands for each of `types`
     * in each shape, S for the scalar alone, and N for the shape alone, such as "x3". */
    const char *signature, *types;

    bool (*is_defined)(struct operands);
    struct tolerance tolerance;

    const char *before, *after; /* constant operands; only subgroup operations have any before */
    bool in_vertex_stage;       /* the passes are told so; it still runs as a compute shader */
    bool in_every_type;         /* `opaque` and `expand` run on all its types even without a seed */
};

extern const struct operation operations[];
extern const size_t operation_count;

/* --- values.c --- */

/* An edge of the type, a small number or random bits. `state` is the seed at first. */
uint64_t value_draw(uint64_t *state, struct scalar type);
double value_number(struct scalar type, uint64_t bits);

/* The spacing of floats around a number. */
double value_ulp(struct scalar type, double number);

/* Without float controls, a driver may flush denormals and ignore the sign of zero. */
bool value_same(struct scalar type, uint64_t a, uint64_t b);

#endif
