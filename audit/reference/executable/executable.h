/* An entry point in the form that the reference runs: specialized, with a slot for each value and a
 * step for each instruction. It lives in its module's job. A run only reads it, and calls nothing
 * of the IR, so runs can be jobs of their own. */
#ifndef AUDIT_REFERENCE_EXECUTABLE_EXECUTABLE_H
#define AUDIT_REFERENCE_EXECUTABLE_EXECUTABLE_H

#include "audit/reference/executable/type.h"
#include "audit/reference/values/real.h"
#include "base/vector.h"
#include "ir/analysis/resources.h"
#include "ir/preamble.h"

/* --- Code --- */

/* An operation that takes no aggregates touches at most so many scalars of an operand. That many
 * follow the last slot, so even a module with the wrong types keeps it inside the slots. */
enum { OPERAND_SCALAR_LIMIT = 16 };

/* One for each word of an instruction's arguments. One that is no value has the type type_other. */
struct operand {
    const struct type *type;
    uint32_t slot;    /* of its first scalar */
    uint32_t target;  /* for a label or a function: its index among the blocks or the functions */
    bool is_constant; /* the slot is among the executable's constants, and else the lane's own */
};

struct step {
    const struct operation *operation;
    const struct ir_inst *inst;
    const uint32_t *literals; /* the words that `operands` stand for */
    const struct operand *operands;
    uint32_t operand_count;
    uint32_t number; /* its index among the steps, of which the first is unused */
    struct operand result;
    const struct precision *precision;
    bool is_relaxed;
    bool has_no_signed_wrap, has_no_unsigned_wrap;
    bool is_non_uniform; /* its first operand is decorated so */
};

struct block {
    ir_id label;
    uint32_t first_step, phi_count, step_count;
    bool is_in_loop_or_switch;
    bool is_reachable; /* it is not just named as a merge block or a continue target */
};

/* Its blocks are in an order in which every construct ends before its merge block. */
struct function {
    const struct ir_inst *inst;
    uint32_t first_block;
    VECTOR(struct operand) parameters;
    struct operand result; /* where OpReturnValue leaves it */
};

/* --- Interface --- */

/* A variable that each lane has for itself. */
struct lane_variable {
    ir_id id;
    SpvStorageClass storage;
    struct operand place, initializer;
};

#define NO_BUILT_IN SpvBuiltInMax

/* A built-in, or else the part of a stage's input or output that lies in one location. */
struct varying {
    const struct type *type;
    uint32_t slot;
    SpvBuiltIn built_in;
    uint32_t location, component;
    bool is_flat, is_centroid;
    bool may_be_flat; /* by a member of a structure that is no block, on which Vulkan is silent */
    bool is_second_source; /* for blending */
};

enum resource_use {
    USE_WRITTEN = 1 << 0,
    USE_MEASURED = 1 << 1, /* by OpArrayLength */
    USE_ATOMIC = 1 << 2,   /* through OpImageTexelPointer */
    USE_SAMPLED = 1 << 3,  /* without a depth comparison */
    USE_COMPARED = 1 << 4,
    USE_UNFILTERED =
        1 << 5,           /* on integers or a cube, where the reference needs the nearest texel */
    USE_INDEXED = 1 << 6, /* an array of descriptors, by an index that is no constant */
};

/* The first regions of memory. Those of the resources follow. */
enum { REGION_OF_NULL, REGION_OF_LANE, REGION_OF_FIRST_RESOURCE };

/* A variable that invocations share. Each is taken to have memory of its own, whatever its binding.
 * Element k of an array of descriptors is the region `first_region + k % period`. */
struct resource {
    ir_id variable;
    SpvStorageClass storage;
    enum ir_descriptor descriptor;
    const struct type *type; /* of one descriptor */
    uint32_t count;          /* of descriptors; 0 if that is left to the input */
    uint32_t period, first_region;
    uint32_t uses; /* enum resource_use */
    uint32_t input_attachment_index;
    bool is_coherent, is_relaxed;
    bool is_zeroed; /* workgroup memory with an initializer */
};

struct executable {
    struct ir_module *module;
    struct ir_entry entry;

    VECTOR(struct step) steps;
    VECTOR(struct block) blocks;
    VECTOR(struct function) functions; /* the entry point's is the first */
    VECTOR(struct scalar) constants;
    uint32_t slot_count;  /* in a lane */
    uint32_t phi_scalars; /* the most that one block's phis have */

    VECTOR(struct lane_variable) globals;
    VECTOR(struct varying) inputs, outputs;
    VECTOR(struct resource) resources;
    uint32_t region_count;

    uint32_t workgroup_size[3];
    uint64_t workgroup_bytes; /* at least */
    bool writes_through_addresses;
    bool uses_subgroups, uses_derivatives, has_loops;
    bool has_free_depth; /* it may write any FragDepth, which then reaches the attachment */
};

struct specialization {
    const struct specialization_value {
        uint32_t id, size;
        uint64_t bits;
    } * values;
    uint32_t count;
};

enum { EXECUTABLE_STAGES = IR_STAGE_VERTEX | IR_STAGE_FRAGMENT | IR_STAGE_COMPUTE };

/* It fails the job as FAILURE_UNSUPPORTED with the name of what the reference lacks. The module
 * need not be valid, and is not changed; the executable knows nothing of later changes. */
const struct executable *executable_load(struct ir_module *module, struct ir_entry entry,
                                         struct specialization specialization);

/* Whether it writes memory that invocations share, in a variable below this id. */
bool executable_writes_memory(const struct executable *exe, ir_id below);

static inline uint32_t executable_lane_count(const struct executable *exe)
{
    const uint32_t *size = exe->workgroup_size;

    return exe->entry.stage == IR_STAGE_COMPUTE    ? size[0] * size[1] * size[2]
           : exe->entry.stage == IR_STAGE_FRAGMENT ? 4
                                                   : 3;
}

#endif
