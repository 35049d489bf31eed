/* A fragment shader's inputs, by the locations that they take. */
#ifndef PASSES_INTERFACE_INTERPOLATE_WHOLE_LOCATION_INPUTS_H
#define PASSES_INTERFACE_INTERPOLATE_WHOLE_LOCATION_INPUTS_H

#include "base/vector.h"
#include "ir/builder/builder.h"
#include "ir/preamble.h"

enum { LOCATION_LIMIT = 256 };

/* A variable, or one member of a block. */
struct input {
    ir_id variable, type;
    uint32_t member; /* or IR_WHOLE */
    uint32_t location, locations, component;

    /* The variable that takes its place. If `is_merged`, that has whole locations, and the input
     * starts at the one numbered `offset`; else it has the input's own type. */
    ir_id home;
    bool is_merged;
    uint32_t offset;
};

/* A block's members stand together and in order. */
typedef VECTOR(struct input) input_list;

/* Those that have a location. Fails the job past LOCATION_LIMIT. */
input_list inputs_of_entry(struct ir_builder *b, const struct ir_entry *entry);

uint32_t locations_of_type(const struct ir_builder *b, ir_id type);

/* The decoration of the member or of its variable, or NULL. */
const struct ir_decoration *input_decoration(const struct ir_builder *b, const struct input *input,
                                             uint32_t kind);

/* Makes everything that reads the variable read the homes instead, and removes it. `inputs` is the
 * first of the variable's inputs. */
void inputs_move_reads(struct ir_builder *b, const struct input *inputs);

static inline bool is_interpolation(const struct ir_inst *inst)
{
    return inst->op == IR_GLSL(InterpolateAtCentroid) || inst->op == IR_GLSL(InterpolateAtSample) ||
           inst->op == IR_GLSL(InterpolateAtOffset);
}

#endif
