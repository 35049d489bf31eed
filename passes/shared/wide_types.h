/* A narrow type holds a 16-bit scalar, and its wide type has the same shape with 32-bit ones. */
#ifndef PASSES_SHARED_WIDE_TYPES_H
#define PASSES_SHARED_WIDE_TYPES_H

#include "ir/analysis/type_traits.h"

/* All but the first two members start as zeros. */
struct wide_types {
    struct ir_builder *b;
    /* Rather than for a stage's interface. Integers are then not narrow, and a wide structure has
     * no decorations. */
    bool is_for_arithmetic;

    struct map narrow; /* the narrow types, and the types that mention one */
    struct map types;  /* by narrow type */
    struct map values; /* by narrow constant or value: its wide twin. The caller may add some. */
    struct ir_type_traits traits;
    unsigned depth;
};

/* To be called for each of the module's types, in their order. */
void wide_note_type(struct wide_types *w, const struct ir_inst *type);

/* Whether the type is narrow; whether it is or refers to a 16-bit type, as a pointer may. */
bool wide_differs(const struct wide_types *w, ir_id type);
bool wide_mentions_narrow(const struct wide_types *w, ir_id type);

/* For arithmetic: whether the type holds a cooperative matrix or a long vector of 16-bit floats. A
 * device need not have their wide twins, so all of such a type counts as not narrow. */
bool wide_stays_narrow(const struct wide_types *w, ir_id type);

/* Both return what is not narrow as it is. */
ir_id wide_type(struct wide_types *w, ir_id type);
ir_id wide_constant(struct wide_types *w, ir_id constant);

/* Converts between a narrow type and its wide type, in either direction. It may split the block. */
ir_id wide_convert(struct wide_types *w, ir_id type, ir_id value);

/* For an instruction that must have a pointer to `narrow` at `index`, where it now has one to the
 * wide type: it gets a local variable. The builder is above the instruction. */
void wide_pass_through_local(struct wide_types *w, const struct ir_inst *inst, uint32_t index,
                             ir_id narrow, bool writes);

#endif
