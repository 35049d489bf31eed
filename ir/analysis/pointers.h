/* Following a pointer back to what it points into. */
#ifndef IR_ANALYSIS_POINTERS_H
#define IR_ANALYSIS_POINTERS_H

#include "ir/builder/builder.h"
#include "ir/decorations.h"

/* The indices that SPIR-V allows an access chain. */
enum { IR_PATH_LIMIT = 255 };

struct ir_access_path {
    const struct ir_inst *root; /* a variable, unless the trail ends at a parameter, a phi… */
    bool non_uniform;           /* an index, or a pointer on the way, is decorated so */
    uint32_t count;
    ir_id indices[IR_PATH_LIMIT];
};

/* Typed, and without OpPtrAccessChain's step over whole objects. */
static inline bool ir_is_access_chain(const struct ir_inst *inst)
{
    return inst->op == IR_OP(AccessChain) || inst->op == IR_OP(InBoundsAccessChain);
}

static inline bool ir_is_workgroup_variable(const struct ir_inst *inst)
{
    return (inst->op == IR_OP(Variable) || inst->op == IR_OP(UntypedVariableKHR)) &&
           inst->arguments[0] == SpvStorageClassWorkgroup;
}

/* For any access chain that Vulkan allows, the argument that picks from its base's type, which is
 * the one after OpPtrAccessChain's step. 0 for other instructions. */
uint32_t ir_first_index_of(const struct ir_inst *chain);

/* Looks through access chains and copies. Says whether the root is a variable. */
bool ir_trace_pointer(const struct ir_builder *b, ir_id pointer, struct ir_access_path *path);

/* The member that an index into a structure picks; 0 if it is no constant. */
uint32_t ir_picked_member(const struct ir_builder *b, ir_id index);

/* The type that the path points at after its first `count` indices; 0 if that is unknown. */
ir_id ir_path_type(const struct ir_builder *b, const struct ir_access_path *path, uint32_t count);

/* A new pointer to the same place, as non-uniform as the path. */
ir_id ir_path_pointer(struct ir_builder *b, const struct ir_access_path *path, uint32_t count);

bool ir_is_non_uniform(const struct ir_builder *b, ir_id value);

/* Returns `value`, which it decorates NonUniform if `condition` holds and a function computes it.
 */
ir_id ir_non_uniform_if(struct ir_builder *b, bool condition, ir_id value);

/* The decoration of the root, or else of the first member on the way that has one; or NULL. */
const struct ir_decoration *ir_path_decoration(const struct ir_builder *b,
                                               const struct ir_access_path *path, uint32_t kind);

/* The instructions that can write a stage's output, for a pass's triggers. */
#define IR_OUTPUT_WRITES IR_OP(Store), IR_OP(CopyMemory), IR_GLSL(Modf), IR_GLSL(Frexp)

/* The pointer that one of those writes through; 0 for any other instruction. */
ir_id ir_written_pointer(const struct ir_inst *inst);

#endif
