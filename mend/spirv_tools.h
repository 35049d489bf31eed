/* The companion: all that we ask of SPIRV-Tools. That library is C++, so the layer opens this as a
 * shared library of its own, and only when a setting needs it. The command line links it. */
#ifndef MEND_SPIRV_TOOLS_H
#define MEND_SPIRV_TOOLS_H

#include "base/arena.h"
#include "mend/code.h"

#include <stdbool.h>

/* The first thing that a library complained of, on one line. */
struct spirv_complaint {
    unsigned line, column; /* in text, from 1; otherwise 0 */
    char message[512];
};

enum spirv_validity {
    SPIRV_VALID,
    SPIRV_INVALID,
    SPIRV_UNREADABLE, /* it does not parse: it is malformed, or newer than this SPIRV-Tools */
};

/* By Vulkan's rules, as for a device that allows every block layout. */
typedef enum spirv_validity spirv_validator(struct code code, struct spirv_complaint *why);

enum spirv_style {
    SPIRV_STYLE_HEADER = 1 << 0, /* comments that give the version, the generator and the bound */
    SPIRV_STYLE_NAMES = 1 << 1,  /* %float and %main for %6 and %4 */
    SPIRV_STYLE_INDENT = 1 << 2,
};

/* Results go into `arena`; on false or NULL, `why` says why. All are safe on any thread, and none
 * may be called inside a job. */
struct spirv_tools {
    /* SHADERMEND_VERSION of the build. It stays the first member, whatever else changes. */
    const char *build;

    const char *(*version)(void);

    spirv_validator *validate;

    /* `version` is an IR_VERSION(). Ids that are numbers keep them. */
    bool (*assemble)(struct arena *arena, const char *text, size_t length, uint32_t version,
                     struct code *code, struct spirv_complaint *why);

    /* `style` is a set of enum spirv_style. */
    const char *(*disassemble)(struct arena *arena, struct code code, unsigned style,
                               struct spirv_complaint *why);

    /* `flags` are spirv-opt's, joined by spaces or '+'. Bindings and specialization constants stay.
     * The optimiser trusts its input, so an invalid module is refused. */
    bool (*optimise)(struct arena *arena, struct code code, const char *flags, struct code *result,
                     struct spirv_complaint *why);
};

/* The one symbol that the shared library exports. */
extern const struct spirv_tools shadermend_spirv_tools;

#endif
