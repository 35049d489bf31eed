/* libshadermend compiles WGSL to SPIR-V, reflects it, and mends SPIR-V for a stated driver. For C99
 * and C++. It needs no Vulkan loader, reads no variable or file unasked, and never prints or
 * aborts.
 *
 * Every structure may gain members at its end, and every enumeration values. So one that you fill
 * in starts with its size, and is zeros elsewhere for the defaults. Those that the library gives
 * are reached by pointer only, and last as long as their result. */
#ifndef SHADERMEND_SHADERMEND_H
#define SHADERMEND_SHADERMEND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef SHADERMEND_API
#define SHADERMEND_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* "0.1.0" */
SHADERMEND_API const char *shadermend_version(void);

/* --- Results --- */

enum shadermend_severity { SHADERMEND_INFO, SHADERMEND_WARNING, SHADERMEND_ERROR };

struct shadermend_diagnostic {
    const struct shadermend_diagnostic *next;
    enum shadermend_severity severity;
    const char *message;
    const char *file;      /* the name that the text was given, or NULL */
    uint32_t line, column; /* from 1, in characters; 0 where it has no place */
    uint32_t start, end;   /* byte offsets in the text */
    const struct shadermend_diagnostic *notes;
};

struct shadermend_result {
    bool succeeded;
    const uint32_t *words; /* SPIR-V, or NULL */
    size_t size;           /* in bytes */
    const struct shadermend_diagnostic *diagnostics;
    const char *log; /* the same for people, with excerpts; never NULL */
    const struct shadermend_reflection *reflection; /* if it was asked for */
};

SHADERMEND_API void shadermend_result_free(const struct shadermend_result *result);

/* --- Contexts --- */

/* UTF-8, perhaps after a byte-order mark. */
struct shadermend_text {
    const char *name; /* what diagnostics call it; may be NULL */
    const char *text;
    size_t size; /* in bytes, or 0 if a NUL ends it */
};

/* Each string is spelt as the command's flag of that name. */
struct shadermend_context_options {
    size_t size;
    const char *target; /* "vulkan1.2,shaderFloat16" */
    const char *driver; /* as --as-driver. Without it, no rule for a driver applies. */
    const char *app;    /* as --as-app */
    const char *passes, *skip, *only;
    const struct shadermend_text *rules; /* rule files, which follow the built-in rules */
    size_t rule_count;
};

/* A target and the rules for a driver. Any number of threads may use one at once. */
struct shadermend_context;

/* `options` may be NULL, and is not needed afterwards. `*context` is NULL unless it succeeds. Here
 * and below, the result is never NULL, even without memory, and the caller frees it. */
SHADERMEND_API const struct shadermend_result *
shadermend_context_create(const struct shadermend_context_options *options,
                          struct shadermend_context **context);
SHADERMEND_API void shadermend_context_free(struct shadermend_context *context);

/* --- Shaders. A NULL context is one with the defaults. --- */

struct shadermend_override_value {
    const char *name; /* the override's name, or its id in decimal */
    double value;
};

struct shadermend_compile_options {
    size_t size;
    const char *entry_point; /* the one to keep; NULL for all */
    const struct shadermend_override_value *overrides;
    size_t override_count;
    bool debug_info; /* names, the source and lines */
    bool reflect;
};

/* Compiles WGSL, and mends the module. `options` may be NULL. */
SHADERMEND_API const struct shadermend_result *
shadermend_compile(const struct shadermend_context *context, struct shadermend_text source,
                   const struct shadermend_compile_options *options);

/* Gives what the layer would give the driver. `size` is in bytes. */
SHADERMEND_API const struct shadermend_result *
shadermend_mend(const struct shadermend_context *context, const uint32_t *words, size_t size);

/* --- Reflection --- */

struct shadermend_reflection;

#ifdef __cplusplus
}
#endif

#endif
