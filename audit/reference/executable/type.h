/* A type as the reference sees it: a value is a row of scalars, and memory has a layout in bytes.
 * What SPIR-V says of a variable or a member, such as a matrix's stride, is in a copy of its type.
 */
#ifndef AUDIT_REFERENCE_EXECUTABLE_TYPE_H
#define AUDIT_REFERENCE_EXECUTABLE_TYPE_H

#include "ir/builder/types.h"

enum type_kind {
    TYPE_OTHER, /* the reference has no values of it, or of a part of it */
    TYPE_VOID,
    TYPE_SCALAR,
    TYPE_VECTOR,
    TYPE_MATRIX,
    TYPE_ARRAY,
    TYPE_RUNTIME_ARRAY,
    TYPE_STRUCT,
    TYPE_POINTER,
    TYPE_IMAGE,
    TYPE_SAMPLER,
    TYPE_SAMPLED_IMAGE,
};

struct image_type {
    SpvDim dim;
    SpvImageFormat format;
    enum ir_scalar sampled;
    bool is_arrayed, is_multisampled;
};

struct member {
    const struct type *type;
    uint32_t first;  /* among the structure's scalars */
    uint32_t offset; /* in bytes */
};

struct type {
    enum type_kind kind;
    ir_id id;
    enum ir_scalar scalar; /* of a scalar, a vector or a matrix */
    uint32_t length;       /* in elements or members */
    uint32_t count;        /* of scalars in a value; a pointer or a handle is one */
    uint32_t depth;

    /* In bytes. The size reaches to the start of a runtime array. Where the module gives no layout,
     * one is made up. */
    uint32_t size, stride;

    const struct type *element; /* also what a pointer points at */
    const struct member *members;
    SpvStorageClass storage;
    struct image_type image; /* also of a sampled image */

    bool has_relaxed;         /* it, or a part of it, has RelaxedPrecision */
    bool is_descriptor_array; /* an index picks a region, and no offset */
};

/* Counts and sizes stop growing here. */
enum { TYPE_SIZE_LIMIT = 1 << 28 };

extern const struct type type_other;

static inline bool type_is_composite(const struct type *type)
{
    return type->kind >= TYPE_VECTOR && type->kind <= TYPE_STRUCT;
}

/* An element or a member of a composite. */
static inline struct member type_part(const struct type *type, uint32_t index)
{
    if (type->kind == TYPE_STRUCT)
        return type->members[index];
    return (struct member){type->element, index * type->element->count, index * type->stride};
}

/* The runtime array that a block ends in, or NULL. */
static inline const struct type *type_runtime_array(const struct type *block)
{
    const struct type *last = block->kind == TYPE_STRUCT && block->length
                                  ? block->members[block->length - 1].type
                                  : block;

    return last->kind == TYPE_RUNTIME_ARRAY ? last : NULL;
}

#endif
