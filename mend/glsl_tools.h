/* The GLSL companion: all that we ask of SPIRV-Cross and glslang. Like the SPIRV-Tools companion,
 * it is a shared library to the layer, and the command line links it. Call it through mend/glsl/,
 * which gives these libraries the input, the stack and the locale that they count on. */
#ifndef MEND_GLSL_TOOLS_H
#define MEND_GLSL_TOOLS_H

#include "base/thread.h"
#include "mend/spirv_tools.h"

/* Results go into `arena`; on false or NULL, `why` says why. Both are safe on any thread, and
 * neither may be called inside a job. `model` is an SpvExecutionModel. */
struct glsl_tools {
    const char *build; /* as in struct spirv_tools */

    const char *(*version)(void);

    /* SPIRV-Cross trusts its input, so it never comes without. */
    spirv_validator *validate;

    /* Vulkan GLSL 4.60 for an entry point of a valid module. */
    const char *(*decompile)(struct arena *arena, struct code code, const char *entry_point,
                             uint32_t model, struct spirv_complaint *why);

    /* Unoptimised, with the entry point `main`. `version` is an IR_VERSION(). */
    bool (*compile)(struct arena *arena, const char *text, uint32_t model, uint32_t version,
                    struct code *code, struct spirv_complaint *why);

    /* os_call_in_thread(), in which the others are called. It is here so that the layer itself has
     * no way to start a thread. */
    int (*call_in_thread)(void (*work)(void *data), void *data);
};

/* The one symbol that the shared library exports. */
extern const struct glsl_tools shadermend_glsl_tools;

#endif
