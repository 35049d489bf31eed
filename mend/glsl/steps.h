/* The steps around SPIRV-Cross and glslang, which run in jobs. Other folders include glsl.h. */
#ifndef MEND_GLSL_STEPS_H
#define MEND_GLSL_STEPS_H

#include "ir/builder/builder.h"
#include "ir/preamble.h"

/* An entry point, in its module. */
struct glsl_shader {
    struct ir_builder *b;
    struct ir_entry entry;
};

/* Removes the debug information, which grows faster than the libraries that read it. */
void glsl_strip(struct ir_module *module);

/* Rewrites what SPIRV-Cross would get wrong into forms that it gets right. */
void glsl_prepare(struct ir_builder *b);

/* Makes valid what glslang has compiled. */
void glsl_repair(struct ir_builder *b);

/* Gives what glslang has compiled all that GLSL could not say of the original. Returns a capability
 * or an extension that glslang had asked for and that was taken away, or NULL: only a validator can
 * tell whether the module does without. */
const char *glsl_restore(struct glsl_shader original, struct glsl_shader compiled);
void glsl_restore_instructions(const struct ir_builder *original, struct ir_builder *compiled);

/* Fails the job, naming the first difference, unless both have the same interface. */
void glsl_compare(struct glsl_shader original, struct glsl_shader result);

/* --- What several of them ask --- */

/* As ir_is_used(), for a member of a variable's block, or of its array of blocks. */
bool glsl_is_member_used(const struct ir_builder *b, ir_id variable, bool is_arrayed,
                         uint32_t member);

struct glsl_built_in {
    ir_id target;
    uint32_t member; /* or IR_WHOLE */
    uint32_t kind;   /* SpvBuiltIn */
};

/* False unless the annotation is the decoration BuiltIn. */
bool glsl_built_in_of(const struct ir_inst *annotation, struct glsl_built_in *built_in);

static inline bool glsl_is_atomic_comparison(const struct ir_inst *inst)
{
    return inst->op >= IR_OP(AtomicSMin) && inst->op <= IR_OP(AtomicUMax);
}

/* The Memory Operands of a load or a store, or 0. Those of an image's texels come as the same bits.
 */
uint32_t glsl_memory_access(const struct ir_inst *inst);

#endif
