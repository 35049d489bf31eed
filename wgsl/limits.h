/* The limits that the manual states. The three depths bound every recursion over a module, and
 * together they fit a 256 KiB stack. Chains of operators, of `else if` and of declarations have
 * no limit, so whatever walks them must loop. WGSL #limits gives the least that each may be. */
#ifndef WGSL_LIMITS_H
#define WGSL_LIMITS_H

enum {
    WGSL_MAX_SOURCE_SIZE = 16 << 20,
    WGSL_MAX_BRACE_DEPTH = 128,
    WGSL_MAX_EXPRESSION_DEPTH = 200,
    WGSL_MAX_TYPE_DEPTH = 64,
    WGSL_MAX_VALUE_SIZE = 16 << 20, /* bytes of a constant, or of a variable that is not bound */
    WGSL_MAX_INSTANCES = 16384,     /* copies of functions, for the shapes of pointer arguments */

    WGSL_MAX_ERRORS = 20, /* finding a line costs a pass over the source */
    WGSL_MAX_WARNINGS = 20,

    /* SPIR-V 2.17, "Universal Limits". */
    WGSL_MAX_PARAMETERS = 255,
    WGSL_MAX_MEMBERS = 16383,
    WGSL_MAX_CASE_SELECTORS = 16383,
    WGSL_MAX_ARGUMENTS = 65532, /* an instruction has at most 65,535 words */
};

#endif
