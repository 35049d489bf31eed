/* Expressions that name a type or an enumerant. */
#include "wgsl/check/checker.h"

void wgsl_check_template_count(struct wgsl_checker *checker, const struct wgsl_expression *name,
                               unsigned least, unsigned most)
{
    if (name->count >= least && name->count <= most)
        return;
    const char *count = !most           ? "no"
                        : least == most ? job_format(checker->job, "%u", most)
                                        : job_format(checker->job, "%u or %u", least, most);
    wgsl_fail(checker->reporter, name->span, "'%s' takes %s template argument%s", name->name->text,
              count, most == 1 ? "" : "s");
}

enum wgsl_word wgsl_check_enumerant(struct wgsl_checker *checker,
                                    const struct wgsl_expression *expression, enum wgsl_word first,
                                    enum wgsl_word last, enum wgsl_role role)
{
    if (expression->kind != WGSL_EXPRESSION_NAME || expression->name->global ||
        expression->name->id < first || expression->name->id > last)
        wgsl_fail_name(checker, expression, role);
    wgsl_check_template_count(checker, expression, 0, 0);
    return expression->name->id;
}

struct wgsl_shape wgsl_shape_of(enum wgsl_word word)
{
    /* The order of the suffixes in generate_words.py. */
    static const uint8_t vectors[] = {WGSL_NO_SCALAR, WGSL_I32, WGSL_U32, WGSL_F32, WGSL_F16};
    static const uint8_t matrices[] = {WGSL_NO_SCALAR, WGSL_F32, WGSL_F16};

    if (word < WGSL_WORD_mat2x2) {
        size_t index = word - WGSL_WORD_vec2, size = index / COUNT_OF(vectors);
        return (struct wgsl_shape){1, 2 + size, vectors[index % COUNT_OF(vectors)]};
    }
    size_t index = word - WGSL_WORD_mat2x2, size = index / COUNT_OF(matrices);
    return (struct wgsl_shape){2 + size / 3, 2 + size % 3, matrices[index % COUNT_OF(matrices)]};
}

/* The one template argument, which is a scalar from the set. */
static enum wgsl_scalar scalar_argument(struct wgsl_checker *checker, struct wgsl_expression *name,
                                        unsigned scalars, const char *wanted)
{
    const char *text = name->name->text;
    bool is_atomic = name->name->id == WGSL_WORD_atomic;

    if (!name->count)
        wgsl_fail(checker->reporter, name->span, "'%s' takes 1 template argument, as in '%s<%s>'",
                  text, text, is_atomic ? "u32" : "f32");
    wgsl_check_template_count(checker, name, 1, 1);
    const struct wgsl_type *type = wgsl_check_type(checker, name->operands[0]);

    if (type->kind != WGSL_TYPE_SCALAR || !(scalars >> type->scalar & 1))
        wgsl_fail(checker->reporter, name->operands[0]->span, "'%s' takes %s, not '%s'%s", text,
                  wanted, wgsl_type_text(checker, type),
                  is_atomic && type == wgsl_scalar_type(WGSL_F32)
                      ? "; 'atomic<f32>' is " WGSL_OF_WGPU
                      : "");
    return type->scalar;
}

static const struct wgsl_type *shaped_type(struct wgsl_checker *checker,
                                           struct wgsl_expression *name, struct wgsl_shape shape)
{
    if (shape.scalar != WGSL_NO_SCALAR)
        wgsl_check_template_count(checker, name, 0, 0);
    else if (shape.columns == 1)
        shape.scalar = scalar_argument(checker, name, WGSL_SCALARS, "a scalar");
    else
        shape.scalar = scalar_argument(checker, name, WGSL_FLOATS, "f32 or f16");
    if (shape.scalar == WGSL_F16)
        wgsl_require(checker->module, WGSL_ENABLE_F16, name->span, name->name->text);
    return wgsl_shaped_type(shape.scalar, shape.columns, shape.rows);
}

static struct wgsl_extent check_extent(struct wgsl_checker *checker, struct wgsl_expression *size,
                                       const char *what)
{
    /* A type needs its size even where nothing else is evaluated. */
    bool was_unevaluated = checker->is_unevaluated;
    checker->is_unevaluated = false;
    wgsl_check_value(checker, size);
    uint32_t count = wgsl_require_count(checker, size, WGSL_PHASE_OVERRIDE, 1, what);
    checker->is_unevaluated = was_unevaluated;

    if (checker->pipeline && size->phase == WGSL_PHASE_OVERRIDE)
        VECTOR_PUSH(checker->job, &checker->module->override_sizes, size);
    if (count)
        return (struct wgsl_extent){count};
    if (size->kind == WGSL_EXPRESSION_IDENTIFIER)
        return (struct wgsl_extent){0, size->declaration, size->declaration->name->text};
    return (struct wgsl_extent){0, size};
}

const struct wgsl_type *wgsl_check_composite(struct wgsl_checker *checker,
                                             const struct wgsl_type *type, struct wgsl_span span)
{
    if (!type)
        wgsl_fail_limit(checker->reporter, span, "this type's size in bytes", UINT32_MAX);
    if (type->depth > WGSL_MAX_TYPE_DEPTH)
        wgsl_fail_limit(checker->reporter, span, "the nesting of this type", WGSL_MAX_TYPE_DEPTH);
    return type;
}

/* WGSL #array-types. */
static const struct wgsl_type *array_type(struct wgsl_checker *checker,
                                          struct wgsl_expression *name)
{
    struct wgsl_extent extent = {0};

    wgsl_check_template_count(checker, name, 1, 2);
    const struct wgsl_type *element = wgsl_check_type(checker, name->operands[0]);
    if (!wgsl_is_element(element))
        wgsl_fail(checker->reporter, name->operands[0]->span,
                  "an array's element needs a plain type of constant size, not '%s'",
                  wgsl_type_text(checker, element));
    if (name->count == 2)
        extent = check_extent(checker, name->operands[1], "an array's element count");
    return wgsl_check_composite(checker, wgsl_array_type(checker->types, element, extent),
                                name->span);
}

/* WGSL #buffer-types. */
static const struct wgsl_type *buffer_type(struct wgsl_checker *checker,
                                           struct wgsl_expression *name)
{
    unsigned unit = checker->module->extensions & WGSL_ENABLE_F16 ? 2 : 4;
    struct wgsl_extent extent = {0};

    wgsl_check_template_count(checker, name, 0, 1);
    if (name->count)
        extent = check_extent(checker, name->operands[0], "a buffer's size");
    if (extent.count % unit)
        wgsl_fail(checker->reporter, name->operands[0]->span,
                  "a buffer's size must be a multiple of %u", unit);
    return wgsl_buffer_type(checker->types, extent);
}

/* WGSL #ref-ptr-types. */
static const struct wgsl_type *pointer_type(struct wgsl_checker *checker,
                                            struct wgsl_expression *name)
{
    wgsl_check_template_count(checker, name, 2, 3);
    struct wgsl_memory memory =
        wgsl_check_memory(checker, name->operands[0], name->count == 3 ? name->operands[2] : NULL);
    const struct wgsl_type *store = wgsl_check_type(checker, name->operands[1]);

    wgsl_check_store_type(checker, memory, store, name->operands[1]->span);
    return wgsl_pointer_type(checker->types, memory.space, store, memory.access);
}

/* WGSL #texture-sampler-types. */
static const struct wgsl_type *handle_type(struct wgsl_checker *checker,
                                           struct wgsl_expression *name)
{
    enum wgsl_word word = name->name->id;
    enum wgsl_scalar scalar = WGSL_WORD_IS(SAMPLER, word) ? WGSL_NO_SCALAR : WGSL_F32;

    if (wgsl_handle(word)->flags & WGSL_IS_STORAGE) {
        wgsl_check_template_count(checker, name, 2, 2);
        enum wgsl_word format = WGSL_CHECK_ENUMERANT(checker, name->operands[0], FORMAT);
        enum wgsl_word access = WGSL_CHECK_ENUMERANT(checker, name->operands[1], ACCESS);
        return wgsl_handle_type(checker->types, word, wgsl_format(format)->scalar, format,
                                WGSL_READ + access - WGSL_WORD_read);
    }
    if (word >= WGSL_WORD_texture_1d && word <= WGSL_WORD_texture_multisampled_2d)
        scalar =
            scalar_argument(checker, name, WGSL_ONLY(F32) | WGSL_CONCRETE_INTS, "f32, i32 or u32");
    else
        wgsl_check_template_count(checker, name, 0, 0);
    return wgsl_handle_type(checker->types, word, scalar, WGSL_WORD_NONE, 0);
}

/* WGSL #predeclared-types. */
static const struct wgsl_type *predeclared_type(struct wgsl_checker *checker,
                                                struct wgsl_expression *name)
{
    static const uint8_t scalars[] = {WGSL_I32, WGSL_U32, WGSL_F32, WGSL_F16, WGSL_BOOL};
    uint32_t word = name->name->id;

    if (WGSL_WORD_IS(SCALAR, word))
        return shaped_type(checker, name,
                           (struct wgsl_shape){1, 1, scalars[word - WGSL_FIRST_SCALAR]});
    if (WGSL_WORD_IS(SHAPE, word))
        return shaped_type(checker, name, wgsl_shape_of(word));
    if (WGSL_WORD_IS(SAMPLER, word) || WGSL_WORD_IS(TEXTURE, word))
        return handle_type(checker, name);
    switch (word) {
    case WGSL_WORD_array:
        return array_type(checker, name);
    case WGSL_WORD_atomic:
        return wgsl_atomic_type(checker->types,
                                scalar_argument(checker, name, WGSL_CONCRETE_INTS, "i32 or u32"));
    case WGSL_WORD_buffer:
        return buffer_type(checker, name);
    case WGSL_WORD_ptr:
        return pointer_type(checker, name);
    default:
        wgsl_fail_name(checker, name, WGSL_ROLE_TYPE);
    }
}

const struct wgsl_type *wgsl_check_type(struct wgsl_checker *checker,
                                        struct wgsl_expression *expression)
{
    if (expression->kind != WGSL_EXPRESSION_NAME)
        wgsl_fail_name(checker, expression, WGSL_ROLE_TYPE);
    const struct wgsl_declaration *global = expression->name->global;

    if (!global)
        return predeclared_type(checker, expression);
    if (global->kind != WGSL_DECLARATION_ALIAS && global->kind != WGSL_DECLARATION_STRUCT)
        wgsl_fail_name(checker, expression, WGSL_ROLE_TYPE);
    wgsl_check_template_count(checker, expression, 0, 0);
    return global->type;
}
