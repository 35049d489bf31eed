/* Making types, with the layout of WGSL #alignment-and-size. */
#include "wgsl/types/type.h"

#include "base/hash.h"

#define SCALAR_SIZE(s) ((s) == WGSL_F16 ? 2u : 4u)
#define COLUMN_ALIGNMENT(s, r) (SCALAR_SIZE(s) * ((r) == 3 ? 4u : (r)))
#define SCALAR_FLAGS(s)                                                                            \
    ((s) == WGSL_BOOL                                         ? WGSL_HAS_BOOL                      \
     : (s) == WGSL_F16                                        ? WGSL_HAS_F16                       \
     : (s) == WGSL_ABSTRACT_INT || (s) == WGSL_ABSTRACT_FLOAT ? WGSL_HAS_ABSTRACT                  \
                                                              : 0)
#define SHAPE(s, c, r)                                                                             \
    .scalar = (s), .columns = (c), .rows = (r), .flags = SCALAR_FLAGS(s),                          \
    .id = 16 * (s) + 4 * ((c)-1) + (r)-1, .alignment = COLUMN_ALIGNMENT(s, r)
#define SCALAR(s) [s][0][0] = {WGSL_TYPE_SCALAR, SHAPE(s, 1, 1), .size = SCALAR_SIZE(s)}
#define VECTOR_OF(s, r)                                                                            \
    [s][0][(r)-1] = {WGSL_TYPE_VECTOR,                                                             \
                     SHAPE(s, 1, r),                                                               \
                     .depth = 1,                                                                   \
                     .count = (r),                                                                 \
                     .size = (r)*SCALAR_SIZE(s),                                                   \
                     .stride = SCALAR_SIZE(s),                                                     \
                     .element = &wgsl_static_types[s][0][0]}
#define MATRIX(s, c, r)                                                                            \
    [s][(c)-1][(r)-1] = {WGSL_TYPE_MATRIX,                                                         \
                         SHAPE(s, c, r),                                                           \
                         .depth = 2,                                                               \
                         .count = (c),                                                             \
                         .size = (c)*COLUMN_ALIGNMENT(s, r),                                       \
                         .stride = COLUMN_ALIGNMENT(s, r),                                         \
                         .element = &wgsl_static_types[s][0][(r)-1]}
#define VECTORS(s) SCALAR(s), VECTOR_OF(s, 2), VECTOR_OF(s, 3), VECTOR_OF(s, 4)
#define MATRIX_ROWS(s, c) MATRIX(s, c, 2), MATRIX(s, c, 3), MATRIX(s, c, 4)
#define MATRICES(s) MATRIX_ROWS(s, 2), MATRIX_ROWS(s, 3), MATRIX_ROWS(s, 4)

const struct wgsl_type wgsl_static_types[WGSL_SCALAR_COUNT][4][4] = {
    VECTORS(WGSL_ABSTRACT_INT),
    VECTORS(WGSL_I32),
    VECTORS(WGSL_U32),
    VECTORS(WGSL_BOOL),
    VECTORS(WGSL_ABSTRACT_FLOAT),
    VECTORS(WGSL_F32),
    VECTORS(WGSL_F16),
    MATRICES(WGSL_ABSTRACT_FLOAT),
    MATRICES(WGSL_F32),
    MATRICES(WGSL_F16),
};

static uint64_t round_up(uint64_t size, uint32_t alignment)
{
    return (size + alignment - 1) & ~(uint64_t)(alignment - 1);
}

/* The other fields follow from these, `element`, `identity` and `builtin`. */
static uint64_t small_fields(const struct wgsl_type *type)
{
    return (uint64_t)type->count << 32 | (uint32_t)type->word << 22 | (uint32_t)type->format << 12 |
           (uint32_t)type->kind << 8 | (uint32_t)type->scalar << 5 | (uint32_t)type->space << 2 |
           type->access;
}

_Static_assert(WGSL_WORD_COUNT <= 1 << 10, "small_fields() gives a word ten bits");

static bool equal(const void *value, const void *key)
{
    const struct wgsl_type *a = value, *b = key;
    return small_fields(a) == small_fields(b) && a->element == b->element &&
           a->identity == b->identity && a->builtin == b->builtin;
}

static struct wgsl_type *add(struct wgsl_types *types, const struct wgsl_type *model)
{
    struct wgsl_type *type = job_copy(types->job, model, 1, sizeof *model);

    type->id = WGSL_STATIC_TYPE_COUNT + types->count++;
    return type;
}

static union map_value *slot_of(struct wgsl_types *types, const struct wgsl_type *model)
{
    uint64_t hash = hash_mix(hash_mix(small_fields(model), (uintptr_t)model->identity),
                             (uintptr_t)model->element);
    return map_intern(types->job, &types->interned, hash, equal, model);
}

static const struct wgsl_type *intern(struct wgsl_types *types, const struct wgsl_type *model)
{
    union map_value *slot = slot_of(types, model);

    if (!slot->pointer)
        slot->pointer = add(types, model);
    return slot->pointer;
}

static struct wgsl_type sized_by(enum wgsl_type_kind kind, struct wgsl_extent extent)
{
    return (struct wgsl_type){
        .kind = kind,
        .flags = extent.count      ? 0
                 : extent.identity ? WGSL_HAS_OVERRIDE_SIZE
                                   : WGSL_HAS_RUNTIME_SIZE,
        .count = extent.count,
        .identity = extent.identity,
        .count_name = extent.name,
    };
}

const struct wgsl_type *wgsl_array_type(struct wgsl_types *types, const struct wgsl_type *element,
                                        struct wgsl_extent extent)
{
    struct wgsl_type array = sized_by(WGSL_TYPE_ARRAY, extent);
    uint64_t stride = round_up(element->size, element->alignment);
    uint64_t size = stride * MAX(extent.count, 1);

    if (size > UINT32_MAX)
        return NULL;
    array.scalar = element->scalar;
    array.depth = element->depth + 1;
    array.flags |= element->flags | WGSL_HAS_ARRAY;
    array.size = (uint32_t)size;
    array.alignment = element->alignment;
    array.stride = (uint32_t)stride;
    array.element = element;
    return intern(types, &array);
}

const struct wgsl_type *wgsl_buffer_type(struct wgsl_types *types, struct wgsl_extent extent)
{
    struct wgsl_type buffer = sized_by(WGSL_TYPE_BUFFER, extent);

    buffer.scalar = WGSL_NO_SCALAR;
    buffer.size = extent.count;
    buffer.alignment = 1;
    return intern(types, &buffer);
}

const struct wgsl_type *wgsl_atomic_type(struct wgsl_types *types, enum wgsl_scalar scalar)
{
    return intern(types,
                  &(struct wgsl_type){WGSL_TYPE_ATOMIC, scalar, .flags = WGSL_HAS_ATOMIC, .size = 4,
                                      .alignment = 4, .element = wgsl_scalar_type(scalar)});
}

const struct wgsl_type *wgsl_pointer_type(struct wgsl_types *types, enum wgsl_space space,
                                          const struct wgsl_type *store, enum wgsl_access access)
{
    return intern(types, &(struct wgsl_type){WGSL_TYPE_POINTER, WGSL_NO_SCALAR, .space = space,
                                             .access = access, .element = store});
}

const struct wgsl_type *wgsl_handle_type(struct wgsl_types *types, enum wgsl_word word,
                                         enum wgsl_scalar scalar, enum wgsl_word format,
                                         enum wgsl_access access)
{
    const struct wgsl_handle *handle = wgsl_handle(word);
    struct wgsl_type type = {
        .kind = WGSL_WORD_IS(SAMPLER, word) ? WGSL_TYPE_SAMPLER : WGSL_TYPE_TEXTURE,
        .scalar = scalar,
        .access = access,
        .dimension = handle->dimension,
        .flags = handle->flags,
        .word = word,
        .format = format,
    };
    return intern(types, &type);
}

static uint64_t member_key(const struct wgsl_type *structure, uint32_t name_id)
{
    return (uint64_t)structure->id << 32 | name_id;
}

/* WGSL #structure-member-layout. */
static struct wgsl_type *add_struct(struct wgsl_types *types, struct wgsl_type model,
                                    struct wgsl_member *members, uint32_t count)
{
    uint64_t end = 0;

    model.alignment = 1;
    for (uint32_t i = 0; i < count; i++) {
        end = round_up(end, members[i].alignment);
        members[i].offset = (uint32_t)end;
        end += members[i].size;
        model.alignment = MAX(model.alignment, members[i].alignment);
        model.flags |= members[i].type->flags;
        model.depth = MAX(model.depth, members[i].type->depth + 1);
    }
    end = round_up(end, model.alignment);
    if (end > UINT32_MAX)
        return NULL;
    model.size = (uint32_t)end;
    model.count = count;
    model.members = members;

    struct wgsl_type *structure = add(types, &model);
    for (uint32_t i = count; i > 0; i--)
        map_at(types->job, &types->members, member_key(structure, members[i - 1].name_id))->number =
            i;
    return structure;
}

const struct wgsl_type *wgsl_struct_type(struct wgsl_types *types, const char *name,
                                         struct wgsl_member *members, uint32_t count)
{
    return add_struct(types, (struct wgsl_type){WGSL_TYPE_STRUCT, WGSL_NO_SCALAR, .name = name},
                      members, count);
}

int32_t wgsl_find_member(const struct wgsl_types *types, const struct wgsl_type *structure,
                         uint32_t name_id)
{
    return (int32_t)map_get(&types->members, member_key(structure, name_id)).number - 1;
}

static struct wgsl_member result_member(enum wgsl_word word, const struct wgsl_type *type)
{
    return (struct wgsl_member){wgsl_word_text(word), type, word, .size = type->size,
                                .alignment = type->alignment};
}

/* WGSL #frexp-builtin, #modf-builtin and #atomic-compare-exchange-weak. */
const struct wgsl_type *wgsl_result_type(struct wgsl_types *types, enum wgsl_word builtin,
                                         const struct wgsl_type *value)
{
    struct wgsl_type model = {WGSL_TYPE_STRUCT, value->scalar, .builtin = builtin, .count = 2,
                              .identity = value};
    union map_value *slot = slot_of(types, &model);

    if (slot->pointer)
        return slot->pointer;
    struct wgsl_member *members = JOB_NEW_ARRAY(types->job, struct wgsl_member, 2);
    enum wgsl_scalar exponent = value->flags & WGSL_HAS_ABSTRACT ? WGSL_ABSTRACT_INT : WGSL_I32;

    members[0] = result_member(WGSL_WORD_fract, value);
    if (builtin == WGSL_WORD_frexp) {
        members[1] = result_member(WGSL_WORD_exp, wgsl_shaped_type(exponent, 1, value->rows));
    } else if (builtin == WGSL_WORD_modf) {
        members[1] = result_member(WGSL_WORD_whole, value);
    } else {
        members[0] = result_member(WGSL_WORD_old_value, value);
        members[1] = result_member(WGSL_WORD_exchanged, wgsl_scalar_type(WGSL_BOOL));
    }
    model.name = job_format(types->job, "__%s_result<%s>", wgsl_word_text(builtin),
                            wgsl_type_name(types->job, value));
    return slot->pointer = add_struct(types, model, members, 2);
}

/* Whether the rank of WGSL #conversion-rank is finite. */
bool wgsl_converts(const struct wgsl_type *from, const struct wgsl_type *to)
{
    if (from == to)
        return true;
    if (!(from->flags & WGSL_HAS_ABSTRACT) || from->kind != to->kind || from->count != to->count)
        return false;
    if (from->kind == WGSL_TYPE_SCALAR)
        return wgsl_conversions(from->scalar) >> to->scalar & 1;
    return from->builtin == to->builtin &&
           wgsl_converts(wgsl_part_type(from, 0), wgsl_part_type(to, 0));
}

const struct wgsl_type *wgsl_concrete_type(struct wgsl_types *types, const struct wgsl_type *type)
{
    if (!(type->flags & WGSL_HAS_ABSTRACT))
        return type;
    if (wgsl_is_shaped(type))
        return wgsl_shaped_type(type->scalar == WGSL_ABSTRACT_INT ? WGSL_I32 : WGSL_F32,
                                type->columns, type->rows);

    /* Abstract numbers are laid out as 32 bits, so the array's size stays what it was. */
    const struct wgsl_type *first = wgsl_concrete_type(types, wgsl_part_type(type, 0));
    return type->kind == WGSL_TYPE_ARRAY
               ? wgsl_array_type(types, first, (struct wgsl_extent){type->count})
               : wgsl_result_type(types, type->builtin, first);
}
