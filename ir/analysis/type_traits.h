/* What a type is made of, at any depth. */
#ifndef IR_ANALYSIS_TYPE_TRAITS_H
#define IR_ANALYSIS_TYPE_TRAITS_H

#include "ir/builder/builder.h"

enum ir_type_trait {
    IR_TYPE_HAS_MATRIX = 1 << 0,
    IR_TYPE_HAS_LAYOUT = 1 << 1, /* offsets, strides, or the decoration Block */
    /* A handle, a pointer, a runtime array, an unknown type, or a narrow scalar that the module may
     * only load, store and convert. The other types have a null, and can be taken apart. */
    IR_TYPE_IS_RESTRICTED = 1 << 2,
};

/* A cache of answers, which starts as all zeros. */
struct ir_type_traits {
    struct map known;
};

/* A mask of enum ir_type_trait, for a type or a value. */
uint32_t ir_type_traits_of(struct ir_builder *b, struct ir_type_traits *traits, ir_id id);

/* Whether a variable in Function storage can hold a type or value. */
bool ir_fits_local_variable(struct ir_builder *b, struct ir_type_traits *traits, ir_id id);

/* The type under any arrays. */
const struct ir_inst *ir_type_under_arrays(const struct ir_builder *b, ir_id type);

/* Whether a type or value is an image, a sampler, both in one, or an array of them. */
bool ir_is_handle(const struct ir_builder *b, ir_id id);

#endif
