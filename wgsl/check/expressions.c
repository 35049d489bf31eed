/* Expressions other than calls: each gets its type, its phase and, where it can, its value. */
#include "wgsl/check/checker.h"

void wgsl_require_phase(struct wgsl_checker *checker, const struct wgsl_expression *expression,
                        enum wgsl_phase latest, const char *what)
{
    if (expression->phase > latest)
        wgsl_fail(checker->reporter, expression->span, "%s must be a const-expression%s", what,
                  latest == WGSL_PHASE_OVERRIDE ? " or an override-expression" : "");
}

uint32_t wgsl_require_count(struct wgsl_checker *checker, struct wgsl_expression *expression,
                            enum wgsl_phase latest, int64_t least, const char *what)
{
    wgsl_require_phase(checker, expression, latest, what);
    wgsl_unify_integers(checker, &expression, 1, what);
    if (!expression->value)
        return 0;
    int64_t count = expression->value->parts[0].integer;
    if (count < least)
        wgsl_fail(checker->reporter, expression->span, "%s must be at least %lld, but is %lld",
                  what, (long long)least, (long long)count);
    return (uint32_t)count;
}

uint32_t wgsl_check_attribute_number(struct wgsl_checker *checker,
                                     const struct wgsl_attribute *attribute, int64_t least)
{
    wgsl_check_value(checker, attribute->arguments[0]);
    return wgsl_require_count(checker, attribute->arguments[0], WGSL_PHASE_CONST, least,
                              "this attribute's argument");
}

/* --- Identifiers --- */

static void check_identifier(struct wgsl_checker *checker, struct wgsl_expression *identifier)
{
    const struct wgsl_declaration *declaration = identifier->declaration;

    if (declaration->kind == WGSL_DECLARATION_BROKEN)
        wgsl_stop(checker->reporter);
    identifier->type = declaration->type;
    identifier->space = declaration->space;
    identifier->access = declaration->access;
    identifier->phase = WGSL_PHASE_RUNTIME;
    if (declaration->kind <= WGSL_DECLARATION_OVERRIDE) {
        identifier->phase =
            declaration->kind == WGSL_DECLARATION_CONST ? WGSL_PHASE_CONST : WGSL_PHASE_OVERRIDE;
        if (identifier->phase == WGSL_PHASE_CONST || !checker->defers_overrides)
            identifier->value = declaration->value;
    }
}

static void check_name(struct wgsl_checker *checker, struct wgsl_expression *name)
{
    struct wgsl_declaration *global = name->name->global;

    if (!global || global->kind > WGSL_DECLARATION_VAR)
        wgsl_fail_name(checker, name, WGSL_ROLE_VALUE);
    wgsl_check_template_count(checker, name, 0, 0);
    name->kind = WGSL_EXPRESSION_IDENTIFIER;
    name->declaration = global;
    check_identifier(checker, name);
}

/* --- Operators --- */

void wgsl_apply_operator(struct wgsl_checker *checker, struct wgsl_expression *expression)
{
    wgsl_inherit_phase(expression);
    wgsl_apply_builtin(checker, expression, &wgsl_operators[expression->op],
                       wgsl_operator_texts[expression->op], NULL);
}

static bool is_logical(const struct wgsl_expression *link)
{
    return link->op == WGSL_SHORT_AND || link->op == WGSL_SHORT_OR;
}

/* Whether a known left operand decides the result, so that the right one is not evaluated. WGSL
 * #logical-expr. */
static bool short_circuits(const struct wgsl_checker *checker, const struct wgsl_expression *link)
{
    const struct wgsl_expression *left = link->operands[0];

    return is_logical(link) && left->value && !checker->is_unevaluated &&
           left->type == wgsl_scalar_type(WGSL_BOOL) &&
           left->value->parts[0].integer == (link->op == WGSL_SHORT_OR);
}

/* Whether a kept override decides if the right operand is evaluated, so that what baked ones do
 * there is no error. A size is different: it has to be folded wherever it can be. */
static bool pipeline_may_skip(const struct wgsl_checker *checker,
                              const struct wgsl_expression *link)
{
    const struct wgsl_expression *left = link->operands[0];
    const struct wgsl_declaration *global = checker->global;

    if (!checker->module->at_defaults || !is_logical(link) || left->phase != WGSL_PHASE_OVERRIDE ||
        left->value)
        return false;
    if (global->kind == WGSL_DECLARATION_FUNCTION)
        return link->span.start > global->span.start; /* past its attributes */
    return global->initializer && !wgsl_at_defaults(checker->module, global)->is_in_size;
}

static void check_chain(struct wgsl_checker *checker, struct wgsl_expression *last)
{
    struct wgsl_expression *link = wgsl_chain_start(checker->job, &checker->links, last);
    bool was_unevaluated = checker->is_unevaluated, deferred = checker->defers_overrides;

    wgsl_check_value(checker, link->operands[0]);
    for (; link; link = wgsl_chain_next(&checker->links, link, last)) {
        bool is_settled = short_circuits(checker, link);

        checker->is_unevaluated |= is_settled;
        checker->defers_overrides |= pipeline_may_skip(checker, link);
        wgsl_check_value(checker, link->operands[1]);
        wgsl_apply_operator(checker, link);
        checker->is_unevaluated = was_unevaluated;
        if (is_settled && (checker->pipeline || link->phase != WGSL_PHASE_OVERRIDE))
            link->value = link->operands[0]->value;
    }
    checker->defers_overrides = deferred;
}

/* --- Pointers --- */

/* WGSL #address-of-expr. */
static void check_address(struct wgsl_checker *checker, struct wgsl_expression *address)
{
    struct wgsl_expression *reference = address->operands[0];

    wgsl_check_expression(checker, reference);
    bool is_component =
        (reference->kind == WGSL_EXPRESSION_INDEX || reference->kind == WGSL_EXPRESSION_SWIZZLE) &&
        reference->operands[0]->type->kind == WGSL_TYPE_VECTOR;
    const char *problem = !reference->space                       ? "a value that is not in memory"
                          : reference->space == WGSL_SPACE_HANDLE ? "a texture or sampler"
                          : is_component                          ? "a vector's component"
                                                                  : NULL;
    if (problem)
        wgsl_fail(checker->reporter, address->span, "cannot take the address of %s", problem);
    address->type =
        wgsl_pointer_type(checker->types, reference->space, reference->type, reference->access);
    address->phase = WGSL_PHASE_RUNTIME;
}

static void follow_pointer(struct wgsl_expression *indirection)
{
    const struct wgsl_type *pointer = indirection->operands[0]->type;

    indirection->type = pointer->element;
    indirection->space = pointer->space;
    indirection->access = pointer->access;
    indirection->phase = WGSL_PHASE_RUNTIME;
}

/* WGSL #indirection-expr. */
static void check_indirection(struct wgsl_checker *checker, struct wgsl_expression *indirection)
{
    const struct wgsl_type *type = wgsl_check_value(checker, indirection->operands[0]);

    if (type->kind != WGSL_TYPE_POINTER)
        wgsl_fail(checker->reporter, indirection->span, "'*' needs a pointer, not '%s'",
                  wgsl_type_text(checker, type));
    follow_pointer(indirection);
}

/* --- Parts of composites --- */

/* Checks the composite. A part of a reference, or of what a pointer points to, is a reference. */
static struct wgsl_expression *check_base(struct wgsl_checker *checker,
                                          struct wgsl_expression *access)
{
    struct wgsl_expression *base = access->operands[0];

    wgsl_check_expression(checker, base);
    if (base->type->kind == WGSL_TYPE_POINTER) {
        struct wgsl_expression *pointer = base;

        base = access->operands[0] = job_allocate(checker->job, 1, sizeof *base + sizeof pointer);
        *base = (struct wgsl_expression){WGSL_EXPRESSION_INDIRECTION, .count = 1,
                                         .span = pointer->span};
        base->operands[0] = pointer;
        follow_pointer(base);
    }
    access->space = base->space;
    access->access = base->access;
    access->phase = base->phase;
    return base;
}

/* WGSL #composite-value-decomposition-expr. */
static void check_index(struct wgsl_checker *checker, struct wgsl_expression *access)
{
    struct wgsl_expression *base = check_base(checker, access), *index = access->operands[1];
    uint32_t count = base->type->count;

    if (base->type->kind < WGSL_TYPE_VECTOR || base->type->kind > WGSL_TYPE_ARRAY)
        wgsl_fail(checker->reporter, base->span, "'%s' cannot be indexed",
                  wgsl_type_text(checker, base->type));
    wgsl_check_value(checker, index);
    wgsl_unify_integers(checker, &index, 1, "an index");
    if (index->phase != WGSL_PHASE_CONST)
        wgsl_concretize(checker, base);
    wgsl_inherit_phase(access);
    access->type = base->type->element;
    if (!wgsl_can_fold(checker, index))
        return;

    int64_t position = index->value->parts[0].integer;
    if (position < 0 || (count && position >= count))
        wgsl_fail(checker->reporter, index->span, "the index %lld is out of bounds for '%s'",
                  (long long)position, wgsl_type_text(checker, base->type));
    if (wgsl_can_fold(checker, access))
        access->value = wgsl_constant_part(checker->job, base->value, (uint32_t)position);
}

/* Whether every letter is among the first `size` of the set. */
static bool read_swizzle(const struct wgsl_name *name, const char *letters, unsigned size,
                         uint8_t components[4])
{
    for (uint32_t i = 0; i < name->length; i++) {
        uint8_t component = 0;

        while (component < size && letters[component] != name->text[i])
            component++;
        if (component == size || i == 4)
            return false;
        components[i] = component;
    }
    return true;
}

/* WGSL #vector-access-expr. */
static void check_swizzle(struct wgsl_checker *checker, struct wgsl_expression *swizzle)
{
    const struct wgsl_expression *vector = swizzle->operands[0];
    const struct wgsl_name *name = swizzle->name;

    if (!read_swizzle(name, "xyzw", vector->type->rows, swizzle->components) &&
        !read_swizzle(name, "rgba", vector->type->rows, swizzle->components))
        wgsl_fail(checker->reporter, swizzle->span,
                  "'%s' is not a swizzle of '%s', which takes up to four of '%.*s' or of '%.*s'",
                  name->text, wgsl_type_text(checker, vector->type), vector->type->rows, "xyzw",
                  vector->type->rows, "rgba");
    swizzle->kind = WGSL_EXPRESSION_SWIZZLE;
    swizzle->type = wgsl_shaped_type(vector->type->scalar, 1, name->length);
    if (wgsl_is_swizzle_view(vector)) {
        swizzle->operands[0] = vector->operands[0];
        for (uint32_t i = 0; i < name->length; i++)
            swizzle->components[i] = vector->components[swizzle->components[i]];
    } else if (wgsl_can_fold(checker, swizzle)) {
        struct wgsl_constant *value = wgsl_constant_new(checker->job, swizzle->type);

        for (uint32_t i = 0; i < name->length; i++)
            value->parts[i] = vector->value->parts[swizzle->components[i]];
        swizzle->value = value;
    }
}

static _Noreturn void fail_member(struct wgsl_checker *checker,
                                  const struct wgsl_expression *access)
{
    const struct wgsl_type *type = access->operands[0]->type;
    const struct wgsl_name *name = access->name;
    struct wgsl_choices members = {0};

    for (uint32_t i = 0; type->kind == WGSL_TYPE_STRUCT && i < type->count; i++)
        wgsl_add_choice(checker->job, &members, type->members[i].name, name->text);
    wgsl_report(checker->reporter, WGSL_ERROR,
                (struct wgsl_span){access->span.end - name->length, access->span.end},
                "'%s' has no member '%s'%s", wgsl_type_text(checker, type), name->text,
                wgsl_name_hint(checker->job, name->text, 0, &members));
    if (type->kind == WGSL_TYPE_STRUCT && !type->builtin)
        wgsl_note(checker->reporter, type->members[0].span, "its members start here");
    wgsl_stop(checker->reporter);
}

/* WGSL #struct-access-expr. */
static void check_dot(struct wgsl_checker *checker, struct wgsl_expression *access)
{
    const struct wgsl_expression *base = check_base(checker, access);
    const struct wgsl_type *type = base->type;

    if (type->kind == WGSL_TYPE_VECTOR) {
        check_swizzle(checker, access);
        return;
    }
    int32_t member = wgsl_find_member(checker->types, type, access->name->id);
    if (member < 0)
        fail_member(checker, access);
    access->kind = WGSL_EXPRESSION_MEMBER;
    access->member = (uint32_t)member;
    access->type = type->members[member].type;
    if (wgsl_can_fold(checker, access))
        access->value = wgsl_constant_part(checker->job, base->value, access->member);
}

void wgsl_check_expression(struct wgsl_checker *checker, struct wgsl_expression *expression)
{
    switch (expression->kind) {
    case WGSL_EXPRESSION_IDENTIFIER:
        check_identifier(checker, expression);
        break;
    case WGSL_EXPRESSION_NAME:
        check_name(checker, expression);
        break;
    case WGSL_EXPRESSION_UNARY:
        wgsl_check_value(checker, expression->operands[0]);
        wgsl_apply_operator(checker, expression);
        break;
    case WGSL_EXPRESSION_BINARY:
        check_chain(checker, expression);
        break;
    case WGSL_EXPRESSION_ADDRESS:
        check_address(checker, expression);
        break;
    case WGSL_EXPRESSION_INDIRECTION:
        check_indirection(checker, expression);
        break;
    case WGSL_EXPRESSION_INDEX:
        check_index(checker, expression);
        break;
    case WGSL_EXPRESSION_DOT:
        check_dot(checker, expression);
        break;
    case WGSL_EXPRESSION_INVOKE:
        wgsl_check_call(checker, expression);
        if (!expression->type)
            wgsl_fail(checker->reporter, expression->span, "this call returns no value");
        break;
    default: /* a literal has its type from the parser */
        break;
    }
}

/* The Load Rule of WGSL #ref-ptr-use-cases. */
void wgsl_load(struct wgsl_checker *checker, const struct wgsl_expression *expression)
{
    const struct wgsl_type *type = expression->type;

    if (!expression->space || expression->space == WGSL_SPACE_HANDLE)
        return;
    if (!wgsl_is_constructible(type))
        wgsl_fail(checker->reporter, expression->span, "'%s' cannot be used as a value%s",
                  wgsl_type_text(checker, type),
                  type->kind == WGSL_TYPE_ATOMIC
                      ? "; read it with 'atomicLoad', and pass it with '&' before it"
                      : "; to pass it, write '&' before it");
    wgsl_record_access(checker, expression, WGSL_READ);
}

const struct wgsl_type *wgsl_check_value(struct wgsl_checker *checker,
                                         struct wgsl_expression *expression)
{
    wgsl_check_expression(checker, expression);
    wgsl_load(checker, expression);
    return expression->type;
}
