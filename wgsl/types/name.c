/* The names of types, for messages. */
#include "wgsl/types/type.h"

const char *const wgsl_space_names[] = {
    "", "function", "private", "workgroup", "uniform", "storage", "immediate", "handle",
};

const char *const wgsl_access_names[] = {"", "read", "write", "read_write"};

static const char *const scalar_names[WGSL_SCALAR_COUNT] = {
    "abstract-int", "i32", "u32", "abstract-float", "f32", "f16", "bool",
};

static const char *extent_name(struct job *job, const struct wgsl_type *type)
{
    if (type->count)
        return job_format(job, "%u", type->count);
    return type->count_name ? type->count_name : "(an override-expression)";
}

static const char *handle_name(struct job *job, const struct wgsl_type *type)
{
    const char *name = wgsl_word_text(type->word);

    if (type->flags & WGSL_IS_STORAGE)
        return job_format(job, "%s<%s, %s>", name, wgsl_word_text(type->format),
                          wgsl_access_names[type->access]);
    if (type->kind == WGSL_TYPE_TEXTURE && type->word <= WGSL_WORD_texture_multisampled_2d)
        return job_format(job, "%s<%s>", name, scalar_names[type->scalar]);
    return name;
}

const char *wgsl_type_name(struct job *job, const struct wgsl_type *type)
{
    bool has_extent = type->count || type->identity;

    switch (type->kind) {
    case WGSL_TYPE_SCALAR:
        return scalar_names[type->scalar];
    case WGSL_TYPE_VECTOR:
        return job_format(job, "vec%u<%s>", type->rows, scalar_names[type->scalar]);
    case WGSL_TYPE_MATRIX:
        return job_format(job, "mat%ux%u<%s>", type->columns, type->rows,
                          scalar_names[type->scalar]);
    case WGSL_TYPE_ARRAY:
        return job_format(job, "array<%s%s%s>", wgsl_type_name(job, type->element),
                          has_extent ? ", " : "", has_extent ? extent_name(job, type) : "");
    case WGSL_TYPE_STRUCT:
        return type->name;
    case WGSL_TYPE_ATOMIC:
        return job_format(job, "atomic<%s>", scalar_names[type->scalar]);
    case WGSL_TYPE_BUFFER:
        return has_extent ? job_format(job, "buffer<%s>", extent_name(job, type)) : "buffer";
    case WGSL_TYPE_POINTER:
        return job_format(job, "ptr<%s, %s, %s>", wgsl_space_names[type->space],
                          wgsl_type_name(job, type->element), wgsl_access_names[type->access]);
    default:
        return handle_name(job, type);
    }
}
