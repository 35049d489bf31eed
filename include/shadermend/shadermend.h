/* libshadermend compiles WGSL to SPIR-V, reflects it, and mends SPIR-V for a stated driver. For C99
 * and C++. It needs no Vulkan loader, reads no variable or file unasked, and never prints or
 * aborts.
 *
 * Options, and the structures that the library gives, may gain members at their end, and every
 * enumeration values. So options start with their size, and are zeros elsewhere for the defaults.
 * What the library gives is reached by pointer only, and lasts as long as its result. */
#ifndef SHADERMEND_SHADERMEND_H
#define SHADERMEND_SHADERMEND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define SHADERMEND_API __attribute__((visibility("default")))
#else
#define SHADERMEND_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* "0.2.0" */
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
    bool succeeded;        /* no diagnostic is an error */
    const uint32_t *words; /* SPIR-V, or NULL. Where only a cure has failed, it lacks that cure. */
    size_t size;           /* in bytes */
    const struct shadermend_diagnostic *diagnostics;
    const char *log; /* the same for people, with excerpts; never NULL */
    const struct shadermend_reflection *reflection; /* if it was asked for */
};

/* Both functions that free take NULL too. */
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

/* Which of the overrides that are given no value stay specialization constants, where SPIR-V can
 * express them. The others are baked at their defaults. */
enum shadermend_kept_overrides {
    SHADERMEND_KEEP_DEFAULTED, /* those with a default; another is an error */
    SHADERMEND_KEEP_ALL,       /* each pipeline must then specialize those without one */
    SHADERMEND_KEEP_NONE
};

struct shadermend_compile_options {
    size_t size;
    const char *entry_point; /* the one to keep; NULL for all */
    bool debug_info;         /* names, the source and lines */
    bool reflect;
    enum shadermend_kept_overrides keep_overrides;
    const struct shadermend_override_value *overrides;
    size_t override_count;
};

/* Compiles WGSL, and mends the module. `options` may be NULL. */
SHADERMEND_API const struct shadermend_result *
shadermend_compile(const struct shadermend_context *context, struct shadermend_text source,
                   const struct shadermend_compile_options *options);

/* Gives what the layer would give the driver. `size` is in bytes. */
SHADERMEND_API const struct shadermend_result *
shadermend_mend(const struct shadermend_context *context, const uint32_t *words, size_t size);

/* --- Reflection. Lists go by `next`, and names are spelt as in WGSL. --- */

/* These four have Vulkan's numbers, so a cast gives a VkShaderStageFlagBits, a VkDescriptorType, a
 * VkImageViewType and a VkAccessFlags. */
enum shadermend_stage {
    SHADERMEND_STAGE_VERTEX = 0x1,
    SHADERMEND_STAGE_FRAGMENT = 0x10,
    SHADERMEND_STAGE_COMPUTE = 0x20,
};

enum shadermend_descriptor_type {
    SHADERMEND_DESCRIPTOR_SAMPLER = 0,
    SHADERMEND_DESCRIPTOR_SAMPLED_IMAGE = 2,
    SHADERMEND_DESCRIPTOR_STORAGE_IMAGE = 3,
    SHADERMEND_DESCRIPTOR_UNIFORM_BUFFER = 6,
    SHADERMEND_DESCRIPTOR_STORAGE_BUFFER = 7,
};

enum shadermend_view_type {
    SHADERMEND_VIEW_1D = 0,
    SHADERMEND_VIEW_2D = 1,
    SHADERMEND_VIEW_3D = 2,
    SHADERMEND_VIEW_CUBE = 3,
    SHADERMEND_VIEW_2D_ARRAY = 5,
    SHADERMEND_VIEW_CUBE_ARRAY = 6,
};

enum shadermend_access {
    SHADERMEND_ACCESS_READ = 0x20,
    SHADERMEND_ACCESS_WRITE = 0x40,
    SHADERMEND_ACCESS_READ_WRITE = 0x60,
};

enum shadermend_scalar {
    SHADERMEND_SCALAR_NONE,
    SHADERMEND_SCALAR_BOOL,
    SHADERMEND_SCALAR_I32,
    SHADERMEND_SCALAR_U32,
    SHADERMEND_SCALAR_F32,
    SHADERMEND_SCALAR_F16,
};

enum shadermend_type_kind {
    SHADERMEND_TYPE_SCALAR,
    SHADERMEND_TYPE_VECTOR,
    SHADERMEND_TYPE_MATRIX,
    SHADERMEND_TYPE_ARRAY,
    SHADERMEND_TYPE_STRUCTURE,
    SHADERMEND_TYPE_ATOMIC,
    SHADERMEND_TYPE_BUFFER, /* untyped bytes */
    SHADERMEND_TYPE_SAMPLER,
    SHADERMEND_TYPE_TEXTURE,
};

struct shadermend_name {
    const struct shadermend_name *next;
    const char *name;
};

struct shadermend_member {
    const struct shadermend_member *next;
    const char *name;
    const struct shadermend_type *type;
    uint32_t offset, size, alignment; /* with @size and @align applied */
};

/* Within one reflection, equal types are the same pointer. */
struct shadermend_type {
    const struct shadermend_type *next; /* in the reflection's `types` */
    const char *name;                   /* "array<vec4<f32>, 8>", with aliases resolved */
    enum shadermend_type_kind kind;
    enum shadermend_scalar scalar; /* of a scalar, vector, matrix, atomic, or a texture's texels */

    /* In bytes. A runtime-sized array counts as one element. */
    uint32_t size, alignment;
    bool is_runtime_sized; /* it is such an array or buffer, or ends in one */

    uint32_t count;  /* of components, columns, elements, members or bytes; 0 if runtime-sized */
    uint32_t stride; /* from one component, column or element to the next */
    const struct shadermend_type *element; /* that component, column or element */
    const struct shadermend_member *members;

    /* Of a texture. */
    enum shadermend_view_type view_type;
    uint32_t format;         /* a storage texture's VkFormat; else 0 */
    const char *format_name; /* "rgba8unorm", or NULL */
    bool is_depth, is_multisampled;

    bool is_comparison; /* of a sampler */
};

/* One descriptor. */
struct shadermend_binding {
    const struct shadermend_binding *next;
    const char *name;
    const struct shadermend_type *type;
    uint32_t set, binding;
    enum shadermend_descriptor_type descriptor_type;
    enum shadermend_access access; /* as declared */
    uint32_t least_size;           /* of a buffer's range, in bytes */
};

/* An input or an output. A structure gives one for each member. */
struct shadermend_stage_variable {
    const struct shadermend_stage_variable *next;
    const char *name; /* "" for a result that is no structure */
    const struct shadermend_type *type;
    const char *builtin; /* "position"; NULL if it has a location */
    uint32_t location;
    uint32_t blend_source; /* 0 without @blend_src */
    /* For a location between stages, with the defaults filled in: "perspective" and "center". Else
     * NULL. */
    const char *interpolation, *sampling;
    bool is_invariant;
};

struct shadermend_override {
    const struct shadermend_override *next;
    const char *name;
    const struct shadermend_type *type;
    uint32_t id;
    bool is_required; /* it has no initializer */
    bool has_default; /* its initializer is a constant, and does not depend on an override */
    bool is_kept;     /* the module has a specialization constant with its id */
    double default_value;
};

struct shadermend_entry_point {
    const struct shadermend_entry_point *next;
    const char *name;
    enum shadermend_stage stage;

    const struct shadermend_binding *bindings; /* those that it uses, by set and binding */
    const struct shadermend_stage_variable *inputs, *outputs;
    const struct shadermend_name *overrides; /* those that it uses */

    /* Its push constants, from offset 0; NULL and 0 without any. The size is a multiple of 4. */
    const char *immediate_name;
    const struct shadermend_type *immediate_type;
    uint32_t immediate_size;

    /* Of a compute stage. A size is 0 where it depends on an override that has no value. */
    uint32_t workgroup_size[3];
    const struct shadermend_name *workgroup_size_overrides[3]; /* those that each depends on */
    uint64_t workgroup_memory_size;                            /* in bytes, as WebGPU counts them */
    uint32_t subgroup_size;   /* if not 0, the stage must require it, and full subgroups */
    bool reads_subgroup_size; /* then a stage that requires no size must allow a varying one */
};

struct shadermend_reflection {
    const struct shadermend_entry_point *entry_points; /* in the source's order */
    const struct shadermend_override *overrides;       /* all of the source's, in its order */
    const struct shadermend_type *types; /* all that are named above, each after its parts */
    /* What the device must have: "shaderFloat16", "VK_SUBGROUP_FEATURE_BALLOT_BIT". */
    const struct shadermend_name *features;
};

/* As shadermend_compile() with `reflect`, but it gives no words, and no override needs a value. */
SHADERMEND_API const struct shadermend_result *
shadermend_reflect(const struct shadermend_context *context, struct shadermend_text source,
                   const struct shadermend_compile_options *options);

#ifdef __cplusplus
}
#endif

#endif
