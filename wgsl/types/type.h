/* Types and their layout in memory. Types are interned, so equal types are the same pointer.
 * Scalars, vectors and matrices are static; the others belong to one module. */
#ifndef WGSL_TYPES_TYPE_H
#define WGSL_TYPES_TYPE_H

#include "base/map.h"
#include "wgsl/parse/words.h"
#include "wgsl/reporter.h"

/* The numeric types are sorted by the rank of an abstract integer's conversion to them. WGSL
 * #conversion-rank. */
enum wgsl_scalar {
    WGSL_ABSTRACT_INT,
    WGSL_I32,
    WGSL_U32,
    WGSL_ABSTRACT_FLOAT,
    WGSL_F32,
    WGSL_F16,
    WGSL_BOOL,
    WGSL_SCALAR_COUNT,
    WGSL_NO_SCALAR = WGSL_SCALAR_COUNT,
};

/* Sets of scalars are bits. */
#define WGSL_ONLY(scalar) (1 << WGSL_##scalar)

enum {
    WGSL_ABSTRACTS = WGSL_ONLY(ABSTRACT_INT) | WGSL_ONLY(ABSTRACT_FLOAT),
    WGSL_CONCRETE_INTS = WGSL_ONLY(I32) | WGSL_ONLY(U32),
    WGSL_FLOATS = WGSL_ONLY(ABSTRACT_FLOAT) | WGSL_ONLY(F32) | WGSL_ONLY(F16),
    WGSL_NUMBERS = WGSL_ONLY(ABSTRACT_INT) | WGSL_CONCRETE_INTS | WGSL_FLOATS,
    WGSL_SCALARS = WGSL_NUMBERS | WGSL_ONLY(BOOL),
};

enum wgsl_type_kind {
    WGSL_TYPE_SCALAR,
    WGSL_TYPE_VECTOR,
    WGSL_TYPE_MATRIX,
    WGSL_TYPE_ARRAY,
    WGSL_TYPE_STRUCT,
    WGSL_TYPE_ATOMIC,
    WGSL_TYPE_BUFFER,
    WGSL_TYPE_POINTER,
    WGSL_TYPE_SAMPLER,
    WGSL_TYPE_TEXTURE,
};

enum wgsl_space {
    WGSL_SPACE_NONE,
    WGSL_SPACE_FUNCTION,
    WGSL_SPACE_PRIVATE,
    WGSL_SPACE_WORKGROUP,
    WGSL_SPACE_UNIFORM,
    WGSL_SPACE_STORAGE,
    WGSL_SPACE_IMMEDIATE,
    WGSL_SPACE_HANDLE,
};

enum wgsl_access { WGSL_READ = 1, WGSL_WRITE = 2, WGSL_READ_WRITE = 3 };

enum wgsl_dimension { WGSL_1D, WGSL_2D, WGSL_3D, WGSL_CUBE };

enum wgsl_type_flag {
    /* A composite has each of these that one of its parts has. */
    WGSL_HAS_ABSTRACT = 1 << 0,
    WGSL_HAS_BOOL = 1 << 1,
    WGSL_HAS_F16 = 1 << 2,
    WGSL_HAS_ATOMIC = 1 << 3,
    WGSL_HAS_ARRAY = 1 << 4,
    WGSL_HAS_RUNTIME_SIZE = 1 << 5,
    WGSL_HAS_OVERRIDE_SIZE = 1 << 6, /* for a pipeline, only if the override has no value */

    WGSL_IS_ARRAYED = 1 << 7,
    WGSL_IS_MULTISAMPLED = 1 << 8,
    WGSL_IS_DEPTH = 1 << 9,
    WGSL_IS_STORAGE = 1 << 10,
    WGSL_IS_COMPARISON = 1 << 11, /* of a sampler */
};

/* How a parameter, result or member takes part in a stage's interface. */
struct wgsl_io {
    /* Words, or WGSL_WORD_NONE where the source has none: WGSL_WORD_position, WGSL_WORD_less,
     * WGSL_WORD_flat, WGSL_WORD_centroid. */
    uint16_t builtin, depth_mode, interpolation, sampling;
    uint32_t location;
    bool has_location, has_blend_src, invariant;
    uint8_t blend_src;
};

struct wgsl_member {
    const char *name;
    const struct wgsl_type *type;
    uint32_t name_id;
    uint32_t offset, size, alignment; /* with @size and @align applied */
    struct wgsl_span span;
    struct wgsl_io io;
};

struct wgsl_type {
    uint8_t kind;
    /* Of a scalar, vector, matrix or atomic, or what a texture's texels read as; of an array or a
     * builtin's result, that of its first part. Otherwise WGSL_NO_SCALAR. */
    uint8_t scalar;
    uint8_t columns, rows; /* a scalar is 1 by 1, and a vector 1 by N */
    uint8_t space;         /* of a pointer */
    uint8_t access;        /* of a pointer or a storage texture */
    uint8_t dimension;     /* of a texture */
    uint8_t depth;         /* how deeply composites nest in it */
    uint16_t flags;
    uint16_t word;    /* of a texture or a sampler: its name */
    uint16_t builtin; /* of a predeclared structure: the word of the function that returns it */
    uint16_t format;  /* of a storage texture: a word */
    uint32_t id;      /* unique, and below wgsl_type_count() */
    /* Components, columns, elements, members, or a buffer's bytes; 0 if it is not known yet. */
    uint32_t count;
    uint32_t size, alignment; /* an array without a count has the size of one element */
    uint32_t stride;          /* from one component, column or element to the next */
    /* The component, column, element, atomic's integer or pointer's store type. */
    const struct wgsl_type *element;
    const struct wgsl_member *members;
    union {
        const char *name;       /* of a structure */
        const char *count_name; /* of an array or a buffer: the override that sizes it, or NULL */
    };
    const void *identity; /* tells apart interned types whose other fields are equal */
};

/* All zeros but for `job` is an empty set. */
struct wgsl_types {
    struct job *job;
    struct map interned, members;
    uint32_t count;
};

enum { WGSL_STATIC_TYPE_COUNT = WGSL_SCALAR_COUNT * 4 * 4 };

extern const struct wgsl_type wgsl_static_types[WGSL_SCALAR_COUNT][4][4];

static inline uint32_t wgsl_type_count(const struct wgsl_types *types)
{
    return WGSL_STATIC_TYPE_COUNT + types->count;
}

/* A scalar, a vector or, for floats only, a matrix. */
static inline const struct wgsl_type *wgsl_shaped_type(enum wgsl_scalar scalar, unsigned columns,
                                                       unsigned rows)
{
    return &wgsl_static_types[scalar][columns - 1][rows - 1];
}

static inline const struct wgsl_type *wgsl_scalar_type(enum wgsl_scalar scalar)
{
    return wgsl_shaped_type(scalar, 1, 1);
}

/* Whether it is a scalar, a vector or a matrix. */
static inline bool wgsl_is_shaped(const struct wgsl_type *type)
{
    return type->kind <= WGSL_TYPE_MATRIX;
}

static inline bool wgsl_is_handle(const struct wgsl_type *type)
{
    return type->kind >= WGSL_TYPE_SAMPLER;
}

/* WGSL #constructible-types. */
static inline bool wgsl_is_constructible(const struct wgsl_type *type)
{
    return type->kind <= WGSL_TYPE_STRUCT &&
           !(type->flags & (WGSL_HAS_ATOMIC | WGSL_HAS_RUNTIME_SIZE | WGSL_HAS_OVERRIDE_SIZE));
}

/* Whether an array can hold it: a plain type with a creation-fixed footprint. WGSL #array-types. */
static inline bool wgsl_is_element(const struct wgsl_type *type)
{
    return type->kind <= WGSL_TYPE_ATOMIC &&
           !(type->flags & (WGSL_HAS_RUNTIME_SIZE | WGSL_HAS_OVERRIDE_SIZE));
}

static inline bool wgsl_is_integer(enum wgsl_scalar scalar)
{
    return scalar <= WGSL_U32;
}

static inline bool wgsl_is_float(enum wgsl_scalar scalar)
{
    return scalar >= WGSL_ABSTRACT_FLOAT && scalar <= WGSL_F16;
}

/* The type of a composite's part. */
static inline const struct wgsl_type *wgsl_part_type(const struct wgsl_type *type, uint32_t index)
{
    return type->kind == WGSL_TYPE_STRUCT ? type->members[index].type : type->element;
}

/* How many elements an array has, or how many bytes a buffer. All zeros is "known at run time". */
struct wgsl_extent {
    uint32_t count;
    const void
        *identity; /* instead of a count: the override if it has a `name`, or the expression */
    const char *name;
};

/* NULL if its size does not fit 32 bits. */
const struct wgsl_type *wgsl_array_type(struct wgsl_types *types, const struct wgsl_type *element,
                                        struct wgsl_extent extent);
const struct wgsl_type *wgsl_buffer_type(struct wgsl_types *types, struct wgsl_extent extent);
const struct wgsl_type *wgsl_atomic_type(struct wgsl_types *types, enum wgsl_scalar scalar);
const struct wgsl_type *wgsl_pointer_type(struct wgsl_types *types, enum wgsl_space space,
                                          const struct wgsl_type *store, enum wgsl_access access);

/* A texture or sampler. `format` and `access` are 0 except for a storage texture. */
const struct wgsl_type *wgsl_handle_type(struct wgsl_types *types, enum wgsl_word word,
                                         enum wgsl_scalar scalar, enum wgsl_word format,
                                         enum wgsl_access access);

/* A new structure, which keeps `members` and sets their offsets. NULL if its size does not fit 32
 * bits. Of members with one name, wgsl_find_member() finds the first. */
const struct wgsl_type *wgsl_struct_type(struct wgsl_types *types, const char *name,
                                         struct wgsl_member *members, uint32_t count);

/* What frexp, modf or atomicCompareExchangeWeak returns for values of this type. */
const struct wgsl_type *wgsl_result_type(struct wgsl_types *types, enum wgsl_word builtin,
                                         const struct wgsl_type *value);

/* The member's index, or -1. */
int32_t wgsl_find_member(const struct wgsl_types *types, const struct wgsl_type *structure,
                         uint32_t name_id);

/* As it is written in WGSL. */
const char *wgsl_type_name(struct job *job, const struct wgsl_type *type);

extern const char *const wgsl_space_names[WGSL_SPACE_HANDLE + 1];
extern const char *const wgsl_access_names[WGSL_READ_WRITE + 1];

/* --- Automatic conversion --- */

/* The scalars that a scalar converts to, itself included, as bits. The lowest ranks best. */
static inline unsigned wgsl_conversions(enum wgsl_scalar scalar)
{
    if (scalar == WGSL_ABSTRACT_INT)
        return WGSL_NUMBERS;
    if (scalar == WGSL_ABSTRACT_FLOAT)
        return WGSL_FLOATS;
    return 1u << scalar;
}

/* The best of a set that is not empty. */
static inline enum wgsl_scalar wgsl_best_scalar(unsigned scalars)
{
    enum wgsl_scalar scalar = 0;

    while (!(scalars >> scalar & 1))
        scalar++;
    return scalar;
}

bool wgsl_converts(const struct wgsl_type *from, const struct wgsl_type *to);

/* The type that an abstract one becomes when nothing asks for another. */
const struct wgsl_type *wgsl_concrete_type(struct wgsl_types *types, const struct wgsl_type *type);

/* --- Textures --- */

/* What the word for a texture or sampler says of its type. */
struct wgsl_handle {
    uint8_t dimension;
    uint16_t flags;
};

const struct wgsl_handle *wgsl_handle(enum wgsl_word word);

struct wgsl_format {
    uint8_t scalar;       /* what its channels read as */
    uint8_t image_format; /* a SpvImageFormat; Unknown for bgra8unorm, which SPIR-V lacks */
};

const struct wgsl_format *wgsl_format(enum wgsl_word format);

#endif
