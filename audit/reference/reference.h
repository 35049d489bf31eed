/* The reference: it runs one dispatch or draw, and gives every result that SPIR-V and Vulkan allow.
 *
 * Memory that invocations share is made of cells, each of which comes into being when a step first
 * touches it. The caller is asked for its content then, and afterwards lays the cells out for a
 * device. So an input is only as large as what the shader reads of it. */
#ifndef AUDIT_REFERENCE_REFERENCE_H
#define AUDIT_REFERENCE_REFERENCE_H

#include "audit/reference/executable/executable.h"
#include "audit/reference/values/texel.h"

enum {
    FRAME_SIZE = 2, /* a draw is one quad */
    VERTEX_COUNT = 3,
    LOCATION_SIZE = 16,
    VERTEX_SIZE = 64 * LOCATION_SIZE,
};

enum region_kind {
    REGION_NONE,
    REGION_RESOURCE,  /* an element of one */
    REGION_ADDRESSED, /* a buffer that an address leads to */
    REGION_VERTICES,  /* the attributes, or for a fragment shader what each vertex gives it */
    REGION_COLOR,
    REGION_DEPTH,
};

enum address_mode { ADDRESS_REPEAT, ADDRESS_MIRROR, ADDRESS_CLAMP };

struct sampler {
    enum address_mode address_mode;
    bool is_linear; /* within a level; it always takes the nearest level */
    bool compares;  /* for less */
};

struct region {
    enum region_kind kind;
    const struct resource *resource;
    uint32_t element; /* of the resource; for a colour, its location */
    uint64_t key;     /* the same in every run, and in every variant of the module */

    /* The caller's choice. */
    uint32_t size;
    uint32_t descriptors; /* of its resource */
    struct image image;
    struct sampler sampler;

    uint32_t extent;               /* the end of the last cell */
    uint32_t picked, picking_time; /* of an array's first element: the one that was used last */
};

/* One who has touched a cell, or several between whom there is no order. */
struct access {
    uint32_t invocation, epoch;
    uint16_t kind; /* see machine/cells.h */
    bool is_plain; /* not all were atomic */
};

struct cell {
    struct scalar value;
    uint64_t key; /* as a region's */
    uint32_t region, offset;
    uint32_t number; /* from 1; 0 in workgroup memory */
    uint8_t size;
    enum ir_scalar type; /* of its last write, or else of its first read */

    /* If it is read before it is written, it is an input. */
    bool is_input;
    bool is_address;    /* with `initial` 0 a null, and else that of the region `initial` */
    uint8_t input_size; /* it may since have been split, or written as another type */
    enum ir_scalar input_type;
    uint64_t initial;
    uint64_t site; /* a key for the first read and its component, or for a vertex's location */
    enum ir_scalar cast_to; /* what a bitcast has made of it, if any has */

    const struct step *writer; /* the last; for an attachment, NULL */
    bool is_written;
    uint32_t time; /* of that write */
    struct access read, write;
};

struct lane;

struct reference_input {
    uint32_t groups[3];
    uint32_t subgroup_size;
    bool has_linear_subgroups;        /* they follow LocalInvocationIndex; else they are unknown */
    double triangle[VERTEX_COUNT][3]; /* x and y in pixels, and the depth */
    double clip_w;                    /* of all three corners */
    double texel_error;               /* of a coordinate, from subTexelPrecisionBits */

    uint64_t step_limit; /* for all lanes together */
    uint32_t salt;       /* picks each scalar's `source`; an odd one prefers inputs that are near */

    /* Variables from this id on are the caller's, in which each lane keeps to a part of its own. */
    ir_id first_own_id;

    /* Sets a region's size, image and sampler, as far as it has them. */
    void (*describe)(void *data, struct region *region);

    /* Sets an input cell's `initial`. It may set `is_address`, for the 8 bytes around the cell. */
    void (*fill)(void *data, const struct region *region, struct cell *cell);

    /* Optional. It is called after each step that decides something, or else after every step. */
    void (*observe)(void *data, const struct step *step, const struct lane *lane);
    bool observes_all;

    void *data;
};

/* What a run could not get past. */
struct obstacle {
    const char *what; /* "an index is out of bounds" */
    const struct step *step;
    struct scalar value; /* that is to blame */

    bool is_too_large;  /* it has led out of bounds */
    bool is_no_address; /* it was used as one */

    /* For a texel beyond an image, or a descriptor beyond its array: the size that would have held
     * it. */
    uint32_t region, needed[3], needed_descriptors;
};

struct run {
    enum run_status {
        RUN_COMPLETE,
        RUN_UNDEFINED, /* on this input, or the reference cannot tell that it is not */
        RUN_PAST_LIMIT,
    } status;

    /* What ended it, or else what took the first lane out of the comparison. Such a lane may go on
     * to do anything, so the device may then crash or hang with good right. */
    struct obstacle obstacle;
    uint32_t dropped_lanes; /* a mask, for the first 32 */
    bool may_trap;          /* also after a division by what could be zero */

    struct region *regions;
    uint32_t region_count;
    VECTOR(struct cell *) cells; /* by their numbers, from index 0 */
    bool *visited;               /* by block */
    const struct step *discard;  /* the last one */
    uint64_t steps;
};

/* The run is in the job's arena, whose cap limits it. The callbacks are called inside the job. */
const struct run *reference_run(struct job *job, const struct executable *exe,
                                const struct reference_input *input);

static inline const struct cell *run_cell(const struct run *run, uint32_t number)
{
    return number - 1 < run->cells.count ? run->cells.items[number - 1] : NULL;
}

#endif
