/* What the parts of f16-io share. */
#ifndef PASSES_INTERFACE_F16_IO_WIDENING_H
#define PASSES_INTERFACE_F16_IO_WIDENING_H

#include "passes/pass.h"
#include "passes/shared/wide_types.h"

struct widening {
    struct ir_builder *b;
    bool has_float16, has_int16;
    struct wide_types types;
    struct map pointees; /* by input or output pointer type: the narrow type that it pointed at */
    struct map wide_values; /* by narrow value: what was read from the interface for it */
};

/* --- types.c --- */

/* Whether any input or output is narrow. */
bool has_narrow_variable(struct ir_builder *b);

/* Makes every pointer to narrow inputs or outputs point at the wide type. */
void widen_pointer_types(struct widening *w);

/* The narrow type that a pointer into the interface had, or 0 for any other id. */
ir_id former_pointee(const struct widening *w, ir_id pointer);

/* Whether the module may only load, store, copy and convert values of this type. */
bool is_storage_only(const struct widening *w, ir_id id);

/* Removes the narrow types and conversions that nothing uses any longer. */
void remove_narrow_leftovers(struct widening *w);

/* --- values.c --- */

static inline bool is_conversion(const struct ir_inst *inst)
{
    return inst->op == IR_OP(FConvert) || inst->op == IR_OP(SConvert) ||
           inst->op == IR_OP(UConvert);
}

/* A narrow value in its wide type, without narrow operations where the module may not have them. */
ir_id wide_value(struct widening *w, ir_id value);

/* Rewrite a conversion from, and a buffer store of, a storage-only value. */
void bypass_narrow_operand(struct widening *w, const struct ir_inst *conversion);
void store_by_columns(struct widening *w, const struct ir_inst *store);

#endif
