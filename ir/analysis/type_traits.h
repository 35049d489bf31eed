/* What a type is made of, at any depth. */
#ifndef IR_ANALYSIS_TYPE_TRAITS_H
#define IR_ANALYSIS_TYPE_TRAITS_H

#include "ir/builder/builder.h"

enum type_trait {
    TYPE_HAS_MATRIX = 1 << 0,
    TYPE_HAS_LAYOUT = 1 << 1, /* offsets or strides, which Function storage may not have */
    /* A handle, a pointer, a runtime array, an unknown type, or a narrow scalar that the module may
     * only load, store and convert. The other types have a null, and can be taken apart. */
    TYPE_IS_RESTRICTED = 1 << 2,
};

/* Answers so far. All zeros is none. */
struct type_traits {
    struct map known;
};

/* A mask of enum type_trait, for a type or a value. */
uint32_t type_traits_of(struct ir_builder *b, struct type_traits *traits, ir_id id);

/* The type under any arrays. */
const struct ir_inst *type_under_arrays(const struct ir_builder *b, ir_id type);

/* Whether a type or value is an image, a sampler, both in one, or an array of them. */
bool is_handle(const struct ir_builder *b, ir_id id);

#endif
