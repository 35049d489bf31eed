/* What a pass is to the rest of the product: its descriptor, and its place in the one order in
 * which passes run. Passes themselves include passes/pass.h. */
#ifndef PASSES_REGISTRY_H
#define PASSES_REGISTRY_H

#include "base/bits.h"
#include "ir/grammar/op.h"

#include <stdbool.h>
#include <stddef.h>

struct ir_inst;
struct ir_module;
struct ir_op_search;
struct pass_context;

enum pass_class {
    PASS_EXACT,    /* the same bits */
    PASS_PRECISE,  /* within Vulkan's precision rules */
    PASS_DEFINING, /* gives undefined behaviour a value */
    PASS_ALTERING, /* changes the meaning on purpose */
    PASS_CLASS_COUNT,
};

extern const char *const pass_class_names[PASS_CLASS_COUNT];

enum { PASS_SIZE_LIMIT = 2 };

/* The VALUE of `name=VALUE`. */
struct pass_parameter {
    enum pass_parameter_kind {
        PASS_PARAMETER_NONE,
        PASS_PARAMETER_NUMBER,  /* a whole number from `least` to `most` */
        PASS_PARAMETER_CHOICES, /* one or more of `choices`, joined by '+' */
        PASS_PARAMETER_TEXT,
        PASS_PARAMETER_INSTRUCTIONS, /* their names or result ids, joined by '+' */
    } kind;
    const char *summary;
    const char *fallback; /* stands in for a missing value; NULL if the pass needs one */
    const char *in_safe;  /* what a group gives, where the fallback could harm a working program */
    uint32_t least, most;
    const char *choices[12];
    const char *sizes[PASS_SIZE_LIMIT]; /* each may stand among the choices, as NAME:NUMBER */
    bool features_follow_choices;       /* the pass's features[i] is needed only for choices[i] */
    bool (*takes)(ir_op op); /* whether the pass can do anything for such an instruction */
};

struct pass_value;

enum pass_question { PASS_ASKS_NOTHING, PASS_ASKS_CONSTANTS, PASS_ASKS_LAYOUT };

size_t pass_choice_count(const struct pass_parameter *parameter);

/* What an application may have enabled on its logical device that a module does not show. */
enum pass_condition {
    /* vulkanMemoryModel without vulkanMemoryModelDeviceScope */
    PASS_NO_DEVICE_SCOPE = 1 << 0,
    /* VK_EXT_depth_range_unrestricted */
    PASS_UNRESTRICTED_DEPTH = 1 << 1,
    /* shaderTessellationAndGeometryPointSize */
    PASS_LATER_STAGES_READ_POINT_SIZE = 1 << 2,
};

enum { PASS_TRIGGER_LIMIT = 40, PASS_CAPABILITY_LIMIT = 8, PASS_FEATURE_LIMIT = 8 };

struct pass {
    const char *name;
    const char *summary;
    enum pass_class class;
    bool is_diagnostic; /* it spoils the picture to show what a shader draws, and is never a cure */
    bool not_in_safe; /* it cures few programs and costs the others, so only its name selects it */

    /* The pass looks only at modules that hold one of these instructions, one of these capabilities
     * and an entry point of one of these stages, as far as it names any. `rewrite` is offered
     * these instructions, or those of them that `find` gives. */
    ir_op triggers[PASS_TRIGGER_LIMIT];
    SpvCapability capabilities[PASS_CAPABILITY_LIMIT];
    uint32_t stages; /* enum ir_stage */

    /* Narrows those modules to the ones of which ir_raw_has_16_bit_io() holds. */
    bool only_16_bit_io;

    struct pass_parameter parameter;

    /* Vulkan features, by their members' names, that the output needs. The layer enables them, or
     * leaves the pass out of the plan. */
    const char *features[PASS_FEATURE_LIMIT];

    /* A device extension without features, which the layer enables wherever the device has it. */
    const char *extension;

    /* The bits of pass_device.conditions that it reads; the layer reports no others. */
    uint32_t conditions;

    /* What it may ask of the pipeline with this value, which the layer then keeps track of. NULL
     * if it never asks. */
    enum pass_question (*asks)(const struct pass_value *value);

    /* It changes stage inputs or outputs, and may then have to run on both sides or neither. */
    bool changes_interface, needs_both_sides;

    /* One of the two; passes/pass.h has their contracts. */
    ir_id (*rewrite)(struct pass_context *pass, const struct ir_inst *inst);
    bool (*run)(struct pass_context *pass);

    /* For a pass that keeps nearly all of a very common trigger: an ir_find_if() for the ones to
     * offer. */
    const struct ir_inst *(*find)(const struct ir_module *module, struct ir_op_search *search);
};

enum { PASS_LIMIT = 128 };

/* These are no part of the walk, and passes/order.inc lists them first. */
enum { PASS_INDEX_SPIRV_OPT, PASS_INDEX_GLSL_ROUNDTRIP };

extern const struct pass *const pass_registry[];
extern const unsigned pass_count;

/* The pass's index in the registry, or -1. Letter case does not matter. */
int pass_find(const char *name);

/* Whether the pass belongs to the group `safe`. */
bool pass_is_safe(const struct pass *pass);

/* A parameter's value. For choices, bit i of `number` stands for choices[i]. For instructions,
 * `number` is not 0 if there is an id among them. */
struct pass_value {
    uint32_t number;
    const char *text;                /* as it was written; NULL for a pass without a parameter */
    uint32_t sizes[PASS_SIZE_LIMIT]; /* 0 where none is stated */
};

/* Reads `text`, which is NULL where no value was given and must outlive `value`. On false, `why`
 * holds a sentence that says what the pass takes. */
bool pass_parse_value(const struct pass *pass, const char *text, struct pass_value *value,
                      char *why, size_t why_size);

/* An item of a value that lists instructions. */
struct pass_instruction {
    ir_id id; /* 0 for a name */
    ir_op op; /* IR_UNKNOWN for an id */
};

/* Reads the item at `*text` and steps over it; `*text` is NULL after the last. False there, and at
 * an item that is neither a name nor an id. */
bool pass_next_instruction(const char **text, struct pass_instruction *item);

static inline bool pass_takes_instructions(const struct pass *pass)
{
    return pass->parameter.kind == PASS_PARAMETER_INSTRUCTIONS;
}

/* Whether the pass's output needs pass->features[index] when it runs with this value. */
static inline bool pass_needs_feature(const struct pass *pass, const struct pass_value *value,
                                      unsigned index)
{
    return pass->features[index] &&
           (!pass->parameter.features_follow_choices || value->number >> index & 1);
}

/* Passes by their indices in the registry. All zeros is the empty set. */
struct pass_set {
    uint64_t bits[BITS_WORDS(PASS_LIMIT)];
};

static inline bool pass_set_has(const struct pass_set *set, unsigned index)
{
    return bits_has(set->bits, index);
}

/* Takes the first pass out of a set, and returns its index, or PASS_LIMIT. */
static inline unsigned pass_set_take(struct pass_set *set)
{
    uint64_t low = set->bits[0], high = set->bits[1];

    if (low) {
        set->bits[0] = low & (low - 1);
        return (unsigned)__builtin_ctzll(low);
    }
    set->bits[1] = high & (high - 1);
    return high ? 64 + (unsigned)__builtin_ctzll(high) : PASS_LIMIT;
}

/* The indices in a set, in the registry's order. The body must not `break`. */
#define PASS_FOR_EACH(name, set)                                                                   \
    for (struct pass_set name##_rest = *(set); !pass_set_is_empty(&name##_rest);)                  \
        for (unsigned name; (name = pass_set_take(&name##_rest)) < PASS_LIMIT;)

static inline void pass_set_add(struct pass_set *set, unsigned index)
{
    bits_add(set->bits, index);
}

static inline void pass_set_remove(struct pass_set *set, unsigned index)
{
    bits_remove(set->bits, index);
}

static inline void pass_set_add_all(struct pass_set *set, const struct pass_set *others)
{
    set->bits[0] |= others->bits[0];
    set->bits[1] |= others->bits[1];
}

static inline void pass_set_remove_all(struct pass_set *set, const struct pass_set *others)
{
    set->bits[0] &= ~others->bits[0];
    set->bits[1] &= ~others->bits[1];
}

static inline bool pass_set_overlaps(const struct pass_set *a, const struct pass_set *b)
{
    return (a->bits[0] & b->bits[0]) | (a->bits[1] & b->bits[1]);
}

static inline bool pass_set_is_empty(const struct pass_set *set)
{
    return !(set->bits[0] | set->bits[1]);
}

#endif
