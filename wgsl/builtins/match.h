/* Choosing among the rows of an operator or a builtin function, and evaluating the choice. */
#ifndef WGSL_BUILTINS_MATCH_H
#define WGSL_BUILTINS_MATCH_H

#include "wgsl/builtins/overload.h"
#include "wgsl/constants/fold.h"

/* The rows of one builtin differ in shape, so at most one fits a call. */
struct wgsl_builtin {
    const struct wgsl_overload *rows;
    size_t count;
};

extern const struct wgsl_builtin wgsl_operators[WGSL_OPERATOR_COUNT];

/* NULL unless the word is a builtin function other than bitcast. */
const struct wgsl_builtin *wgsl_builtin_function(uint32_t word);

struct wgsl_match {
    const struct wgsl_overload *row;
    enum wgsl_scalar scalar;            /* S */
    uint8_t scalars[WGSL_MAX_PATTERNS]; /* what each argument becomes if it is abstract */
    const struct wgsl_type *result;     /* NULL for none, and for a view */
};

/* The call has its phase, and its operands their types. */
bool wgsl_match(struct wgsl_types *types, const struct wgsl_builtin *builtin,
                const struct wgsl_expression *call, struct wgsl_match *match);

/* `texture` is the call's, or NULL. */
static inline bool wgsl_takes_argument(enum wgsl_pattern pattern, const struct wgsl_type *texture)
{
    return pattern != WGSL_PATTERN_ARRAY_INDEX || (texture && texture->flags & WGSL_IS_ARRAYED);
}

/* Whether the row is for this kind of texture. */
static inline bool wgsl_takes_texture(const struct wgsl_overload *row, enum wgsl_word texture)
{
    return row->textures >> (texture - WGSL_FIRST_TEXTURE) & 1;
}

/* Adds the rows to the last message. With a `texture` that the builtin takes, only those for it. */
void wgsl_list_candidates(struct wgsl_reporter *reporter, const struct wgsl_builtin *builtin,
                          const char *name, const struct wgsl_type *texture);

/* How candidates spell a parameter whose type does not follow from a texture. */
const char *wgsl_pattern_text(enum wgsl_pattern pattern);

static inline bool wgsl_is_const_function(const struct wgsl_overload *row)
{
    return row->math || row->each || row->whole;
}

/* The value of the fold's expression, whose row is a const-function and whose operands are known.
 */
const struct wgsl_constant *wgsl_fold_overload(const struct wgsl_fold *fold);

/* How many bytes, at least, a checked buffer view needs its buffer to have. */
int64_t wgsl_view_end(const struct wgsl_fold *fold);

#endif
