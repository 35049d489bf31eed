/* All that one dispatch or draw is given. It is a recipe: each cell's value follows from the seed,
 * the styles and the cell's key, so it suits every variant of a module, however much that reads. */
#ifndef AUDIT_INPUTS_INPUT_H
#define AUDIT_INPUTS_INPUT_H

#include "audit/reference/reference.h"

enum float_style {
    FLOATS_UNIT, /* between 0 and 1, as colours and coordinates are */
    FLOATS_POSITIVE,
    FLOATS_SIGNED,
    FLOATS_HALVES,
    FLOATS_BINARY,
    FLOATS_WIDE,
    FLOATS_EDGES,
    FLOATS_CONSTANTS, /* the shader's own */
    FLOATS_ZERO,
    FLOATS_MIXED,       /* each cell has any of those */
    FLOATS_MOSTLY_UNIT, /* a few cells have */
};

enum integer_style {
    INTEGERS_SMALL,
    INTEGERS_BINARY,
    INTEGERS_ZERO,
    INTEGERS_SIGNED,
    INTEGERS_MEDIUM,
    INTEGERS_WIDE,
    INTEGERS_EDGES,
    INTEGERS_CONSTANTS,
    INTEGERS_MIXED,
};

/* How much the three vertices differ. */
enum spread { SPREAD_NONE, SPREAD_SMALL, SPREAD_FULL };

/* Some drivers compile a shader again for each state of its textures, so there are few. */
enum texture_style { TEXTURES_PLAIN, TEXTURES_MIPMAPPED, TEXTURES_FILTERED };

/* The pixels that it leaves out become helper invocations. */
enum triangle { TRIANGLE_FRONT, TRIANGLE_BACK, TRIANGLE_OF_THREE_PIXELS, TRIANGLE_OF_ONE_PIXEL };

/* For one cell, or for all of one site. */
struct fixed_value {
    uint64_t key, bits;
    bool is_address;
};

struct site_hint {
    enum ir_scalar cast_to;
    bool is_address;

    /* As often as its values have made the shader undefined. It gets ever smaller ones. */
    uint8_t restraint;
};

enum { RESTRAINT_LIMIT = 3 };

/* What a shader and its runs have shown about the inputs that suit it. */
struct hints {
    struct map sites;             /* struct site_hint */
    struct map addresses;         /* by the key of the first byte */
    struct map image_sizes;       /* by the variable: three extents */
    struct map descriptor_counts; /* by the variable */
    VECTOR(double) floats;        /* the shader's constants */
    VECTOR(uint64_t) integers;
};

/* What an input must respect. */
struct input_limits {
    uint32_t subgroup_size, uniform_buffer_size, subtexel_bits;
    bool can_filter;
};

struct input {
    const struct hints *hints;
    const struct input_limits *limits;

    uint64_t seed;
    uint32_t round; /* with edges or constants, each cell gets the next one in the next round */
    enum float_style floats;
    enum integer_style integers;
    enum spread spread;
    enum texture_style textures;
    enum triangle triangle;
    uint32_t groups;       /* along x */
    uint32_t array_length; /* of an array whose length the shader asks for */
    uint64_t step_limit;

    const struct fixed_value *fixed; /* in the order of their keys */
    uint32_t fixed_count;
};

struct observer {
    void (*observe)(void *data, const struct step *step, const struct lane *lane);
    bool observes_all;
    void *data;
};

/* In bytes, for one run of the reference. */
#define INPUT_RUN_MEMORY_LIMIT ((size_t)256 << 20)

/* Runs the reference in `job`, which must be new. `salt` and `first_own_id` are the reference's. */
const struct run *input_run(struct job *job, const struct executable *exe, ir_id first_own_id,
                            const struct input *input, uint32_t salt, struct observer observer);

/* The corners, in pixels and with their depths. Returns the w that they have in clip space. */
double input_triangle(const struct input *input, double corners[VERTEX_COUNT][3]);

/* The same input with these values too, which take the place of any with the same keys. */
struct input input_with(struct job *job, struct input input, const struct fixed_value *values,
                        uint32_t count);

/* Fixes all that this run has read. It runs the job itself, and changes nothing if that fails. */
bool input_freeze(struct job *job, struct input *input, const struct run *run);

/* --- values.c --- */

void hints_gather_constants(struct job *job, struct hints *hints, const struct executable *exe);

/* A value in the input's styles. Which one depends on `key` and the input's seed and round. */
uint64_t input_draw(const struct input *input, enum ir_scalar type, uint64_t key);

void input_fill(const struct input *input, const struct region *region, struct cell *cell);

/* --- shapes.c --- */

void input_describe(const struct input *input, struct region *region);

#endif
