/* Changing the floats that a stage puts out. */
#ifndef PASSES_INTERFACE_OUTPUTS_H
#define PASSES_INTERFACE_OUTPUTS_H

#include "passes/pass.h"
#include "passes/shared/built_ins.h"

/* From a float scalar or vector to the one that is to stand in its place. */
typedef ir_id output_transform(struct pass_context *pass, ir_id value);

/* The output that an instruction writes, whole or in part, if it is this built-in. */
struct stage_io output_written_by(struct ir_builder *b, const struct ir_inst *inst,
                                  SpvBuiltIn built_in);

/* Whether an entry point of these stages writes the built-in. */
bool output_is_written(struct ir_builder *b, uint32_t stages, SpvBuiltIn built_in);

/* Loads, transforms and stores each float behind a pointer. Says whether there was one. */
bool output_transform_in_place(struct pass_context *pass, ir_id pointer,
                               output_transform *transform);

/* Transforms the outputs that an entry point of these stages writes, where they leave it: at its
 * returns, or where it emits a vertex. So it does not matter how they were written, and a shader
 * that reads its own output still gets what it wrote. Not for tessellation control and mesh
 * shaders, whose invocations share their outputs. Says whether anything changed. */
bool outputs_transform_on_exit(struct pass_context *pass, uint32_t stages, SpvBuiltIn built_in,
                               output_transform *transform);

#endif
