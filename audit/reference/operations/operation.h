/* What each instruction does. Every file here has a table of rows, which ends in an empty one.
 *
 * A new instruction is a row in its family's table. It must give every result that the
 * specifications allow, and REAL_UNKNOWN or scalar_unknown() where they define none: a range that
 * is too narrow accuses a sound driver. Audit a shader that uses it on both stacks, where it should
 * agree, and under a planted fault, where it should not. */
#ifndef AUDIT_REFERENCE_OPERATIONS_OPERATION_H
#define AUDIT_REFERENCE_OPERATIONS_OPERATION_H

#include "audit/reference/machine/machine.h"

enum { COMPONENT_OPERAND_LIMIT = 4 };

/* One component of each operand. A scalar operand serves every component. */
struct component {
    const struct step *step;
    const struct lane *lane;
    const struct scalar *x[COMPONENT_OPERAND_LIMIT];
};

enum operation_trait {
    TAKES_AGGREGATES = 1 << 0, /* it checks their sizes itself */
    DECIDES = 1 << 1,          /* a comparison or a branch */
    USES_SUBGROUP = 1 << 2,
    USES_DERIVATIVES = 1 << 3,
    ACCESSES = 1 << 4, /* it only finds, loads or stores a value */
    MAY_WRAP = 1 << 5, /* a decoration can promise that it does not */
};

struct operation {
    ir_op op;

    /* It has one of these five. The first three depend on nothing but their operands. Of those, a
     * move hands scalars on as they are, and the others' results inherit from their operands. */
    struct scalar (*component)(const struct component *c);
    void (*compute)(const struct step *step, const struct lane *lane);
    void (*move)(const struct step *step, const struct lane *lane);
    void (*execute)(const struct step *step, struct lane *lane);
    void (*execute_together)(const struct step *step, struct lanes lanes);

    /* What tells this row from others with the same function. */
    union {
        uint32_t mode;
        struct real (*unary)(const struct precision *p, struct real x);
        struct real (*binary)(const struct precision *p, struct real x, struct real y);
        struct real (*ternary)(const struct precision *p, struct real x, struct real y,
                               struct real z);
        double (*rounding)(double x);
        uint64_t (*integer)(uint64_t x, uint64_t y, unsigned width);
        struct bits (*bitwise)(struct bits x, struct bits y, unsigned width);
    };

    uint8_t traits; /* enum operation_trait */
    uint8_t uses;   /* enum resource_use: what it does with the resource behind its operand */
};

extern const struct operation access_operations[], atomic_operations[], comparison_operations[],
    composite_operations[], conversion_operations[], derivative_operations[], float_operations[],
    flow_operations[], geometry_operations[], image_operations[], integer_operations[],
    packing_operations[], sampling_operations[], subgroup_operations[];

/* NULL if the reference lacks it. */
const struct operation *operation_find(ir_op op);

static inline bool operation_is_pure(const struct operation *operation)
{
    return operation->component || operation->compute || operation->move;
}

void operation_run(const struct step *step, struct lanes lanes);

/* For a pure step whose operands and result are all constants. */
void operation_fold(const struct step *step, struct scalar *constants);

/* --- For the rows --- */

/* Applies the step's RelaxedPrecision, if it has that, to its result. */
void operation_relax(const struct step *step, const struct lane *lane);

/* Gives each scalar of the result its origin, and its cause and source from all the operands. */
void operation_inherit(const struct step *step, const struct lane *lane);

/* An operation of two scalars of one type, as a component-wise instruction would do it. */
struct scalar operation_apply(ir_op op, const struct step *step, const struct lane *lane,
                              const struct type *type, const struct scalar *x,
                              const struct scalar *y);

void operation_fill(const struct step *step, const struct lane *lane, struct scalar value);

/* Through a pointer, which must lead to so many scalars. The lane may be dropped instead. With the
 * wrong types a result can overlap an operand, so a load into a result needs a copy of its pointer.
 */
void access_load(const struct step *step, struct lane *lane, const struct scalar *pointer,
                 struct scalar *values, uint32_t count);
void access_store(const struct step *step, struct lane *lane, const struct scalar *pointer,
                  const struct scalar *values, uint32_t count);

/* False if it has dropped the lane. */
bool access_can_follow(const struct step *step, struct lane *lane, const struct scalar *pointer);

static inline unsigned step_width(const struct step *step, uint32_t operand)
{
    return width_of(step->operands[operand].type->scalar);
}

static inline unsigned step_result_width(const struct step *step)
{
    return width_of(step->result.type->scalar);
}

/* RelaxedPrecision on a result lets the driver truncate the operands too. */
static inline struct bits component_bits(const struct component *c, uint32_t operand)
{
    if (!c->step->is_relaxed)
        return scalar_bits(c->x[operand], step_width(c->step, operand));

    struct scalar x = *c->x[operand];
    scalar_relax(&x, c->step->operands[operand].type->scalar);
    return scalar_bits(&x, step_width(c->step, operand));
}

static inline struct real component_real(const struct component *c, uint32_t operand)
{
    return real_operand(c->step->precision, c->x[operand], step_width(c->step, operand));
}

static inline struct real step_real(const struct step *step, const struct lane *lane,
                                    uint32_t operand, uint32_t index)
{
    return real_operand(step->precision, lane_operand(lane, step, operand) + index,
                        step_width(step, operand));
}

/* A result that has been computed in the step's precision. */
static inline struct scalar step_scalar(const struct step *step, struct real x, unsigned width)
{
    struct scalar scalar = scalar_of_real(x, width);

    scalar.is_relaxed = step->precision == &half_precision;
    return scalar;
}

#endif
