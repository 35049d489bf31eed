/* Declarations of values and types. */
#include "wgsl/check/checker.h"

/* WGSL #var-and-value. */
void wgsl_check_initializer(struct wgsl_checker *checker, struct wgsl_declaration *declaration)
{
    struct wgsl_expression *initializer = declaration->initializer;

    if (declaration->type_expression) {
        declaration->type = wgsl_check_type(checker, declaration->type_expression);
        if (initializer)
            wgsl_check_as(checker, initializer, declaration->type, "the initializer");
        return;
    }
    declaration->type = wgsl_check_value(checker, initializer);
    if (declaration->kind != WGSL_DECLARATION_CONST)
        declaration->type = wgsl_concretize(checker, initializer);
}

/* WGSL #const-assert-statement. */
static void check_assertion(struct wgsl_checker *checker, struct wgsl_expression *condition)
{
    wgsl_check_as(checker, condition, wgsl_scalar_type(WGSL_BOOL), "an assertion");
    wgsl_require_phase(checker, condition, WGSL_PHASE_CONST, "an assertion");
    if (!condition->value->parts[0].integer)
        wgsl_fail(checker->reporter, condition->span, "this assertion is false");
}

/* WGSL #align-attr and #size-attr. */
static void check_layout(struct wgsl_checker *checker, const struct wgsl_attribute *attributes,
                         struct wgsl_member *member)
{
    const struct wgsl_attribute *align = wgsl_attribute(attributes, WGSL_WORD_align);
    const struct wgsl_attribute *size = wgsl_attribute(attributes, WGSL_WORD_size);

    if (align) {
        member->alignment = wgsl_check_attribute_number(checker, align, member->alignment);
        if (member->alignment & (member->alignment - 1))
            wgsl_fail(checker->reporter, align->span, "@align must be a power of two");
    }
    if (size && member->type->flags & WGSL_HAS_RUNTIME_SIZE)
        wgsl_fail(checker->reporter, size->span, "a runtime-sized array cannot have @size");
    if (size)
        member->size = wgsl_check_attribute_number(checker, size, member->size);
}

/* WGSL #struct-types. */
static struct wgsl_member check_member(struct wgsl_checker *checker,
                                       const struct wgsl_declaration *declaration, bool is_last)
{
    const struct wgsl_type *type = wgsl_check_type(checker, declaration->type_expression);
    bool is_runtime_array = type->kind == WGSL_TYPE_ARRAY && type->flags & WGSL_HAS_RUNTIME_SIZE;
    struct wgsl_member member = {
        .name = declaration->name->text,
        .type = type,
        .name_id = declaration->name->id,
        .size = type->size,
        .alignment = type->alignment,
        .span = declaration->span,
    };

    if (is_runtime_array && !is_last)
        wgsl_fail(checker->reporter, declaration->span,
                  "only the last member can be a runtime-sized array");
    if (!is_runtime_array && !wgsl_is_element(type))
        wgsl_fail(checker->reporter, declaration->type_expression->span,
                  "a member needs a plain type of constant size, not '%s'",
                  wgsl_type_text(checker, type));
    if (declaration->attributes) {
        check_layout(checker, declaration->attributes, &member);
        member.io = wgsl_check_io(checker, declaration->attributes, type);
    }
    return member;
}

struct member_check {
    const struct wgsl_declaration *declaration;
    bool is_last;
    struct wgsl_member *result;
};

static void fill_member(struct wgsl_checker *checker, void *data)
{
    const struct member_check *check = data;
    *check->result = check_member(checker, check->declaration, check->is_last);
}

static void check_struct(struct wgsl_checker *checker, struct wgsl_declaration *structure)
{
    uint32_t count = structure->member_count;
    struct wgsl_member *members = job_allocate(checker->job, count, sizeof *members);
    bool is_whole = true;

    for (uint32_t i = 0; i < count; i++)
        is_whole &= wgsl_check_part(
            checker, fill_member,
            &(struct member_check){structure->members[i], i + 1 == count, &members[i]});
    if (!is_whole)
        wgsl_stop(checker->reporter);
    structure->type = wgsl_check_composite(
        checker, wgsl_struct_type(checker->types, structure->name->text, members, count),
        structure->span);

    for (uint32_t i = 0; i < count; i++) {
        int32_t first = wgsl_find_member(checker->types, structure->type, members[i].name_id);

        if ((uint32_t)first != i) {
            wgsl_report(checker->reporter, WGSL_ERROR, members[i].span,
                        "'%s' already has a member '%s'", structure->name->text, members[i].name);
            wgsl_stop_at(checker, structure->members[first]);
        }
    }
    if (!structure->global->is_flawed)
        wgsl_check_locations(checker, structure);
}

void wgsl_check_declaration(struct wgsl_checker *checker, struct wgsl_declaration *declaration)
{
    /* The type of a const or a let needs no check, since every type that a value can have is
     * allowed. */
    switch (declaration->kind) {
    case WGSL_DECLARATION_CONST:
        wgsl_check_initializer(checker, declaration);
        wgsl_require_phase(checker, declaration->initializer, WGSL_PHASE_CONST,
                           "the initializer of a 'const'");
        declaration->value = declaration->initializer->value;
        break;
    case WGSL_DECLARATION_LET:
        wgsl_check_initializer(checker, declaration);
        if (declaration->type->kind == WGSL_TYPE_POINTER)
            declaration->root = wgsl_root(declaration->initializer);
        break;
    case WGSL_DECLARATION_OVERRIDE:
        wgsl_check_override(checker, declaration);
        break;
    case WGSL_DECLARATION_VAR:
        wgsl_check_var(checker, declaration);
        break;
    case WGSL_DECLARATION_FUNCTION:
        wgsl_check_function(checker, declaration);
        break;
    case WGSL_DECLARATION_ALIAS:
        declaration->type = wgsl_check_type(checker, declaration->type_expression);
        break;
    case WGSL_DECLARATION_STRUCT:
        check_struct(checker, declaration);
        break;
    default:
        check_assertion(checker, declaration->condition);
    }
}
