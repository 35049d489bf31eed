/* Errors about a name that is not declared, or is something else than its place needs. */
#include "wgsl/check/checker.h"

static const char *const declaration_kinds[] = {
    [WGSL_DECLARATION_CONST] = "a constant",      [WGSL_DECLARATION_OVERRIDE] = "an override",
    [WGSL_DECLARATION_LET] = "a value",           [WGSL_DECLARATION_VAR] = "a variable",
    [WGSL_DECLARATION_PARAMETER] = "a parameter", [WGSL_DECLARATION_FUNCTION] = "a function",
    [WGSL_DECLARATION_ALIAS] = "a type",          [WGSL_DECLARATION_STRUCT] = "a type",
};

/* WGSL #declaration-and-scope. */
static const struct predeclared {
    enum wgsl_role role;
    enum wgsl_word first, last;
    const char *kind;
} predeclared[] = {
    {WGSL_ROLE_FUNCTION, WGSL_FIRST_MATH_FUNCTION, WGSL_LAST_CAST, "a builtin function"},
    {WGSL_ROLE_TYPE, WGSL_FIRST_SCALAR, WGSL_LAST_TEXTURE, "a type"},
    {WGSL_ROLE_SPACE, WGSL_FIRST_SPACE, WGSL_LAST_SPACE, "an address space"},
    {WGSL_ROLE_ACCESS, WGSL_FIRST_ACCESS, WGSL_LAST_ACCESS, "an access mode"},
    {WGSL_ROLE_FORMAT, WGSL_FIRST_FORMAT, WGSL_LAST_FORMAT, "a texel format"},
};

enum { ENUMERANTS = WGSL_ROLE_SPACE | WGSL_ROLE_ACCESS | WGSL_ROLE_FORMAT };

/* NULL if nothing of this name is predeclared. */
static const char *predeclared_kind(uint32_t word)
{
    for (size_t i = 0; i < COUNT_OF(predeclared); i++) {
        if (word >= predeclared[i].first && word <= predeclared[i].last)
            return predeclared[i].kind;
    }
    return NULL;
}

static const char *wanted_text(unsigned roles)
{
    for (size_t i = 0; i < COUNT_OF(predeclared); i++) {
        if (roles == predeclared[i].role)
            return predeclared[i].kind;
    }
    return roles == WGSL_ROLE_VALUE ? "a value" : "a function or a type";
}

static unsigned role_of(const struct wgsl_declaration *declaration)
{
    return declaration->kind == WGSL_DECLARATION_BROKEN     ? ~(unsigned)ENUMERANTS
           : declaration->kind < WGSL_DECLARATION_FUNCTION  ? WGSL_ROLE_VALUE
           : declaration->kind == WGSL_DECLARATION_FUNCTION ? WGSL_ROLE_FUNCTION
                                                            : WGSL_ROLE_TYPE;
}

static void add_declarations(struct job *job, struct wgsl_choices *choices,
                             const struct wgsl_declarations *declarations, unsigned roles,
                             const char *typed)
{
    VECTOR_FOR_EACH(struct wgsl_declaration *, each, declarations) {
        if ((*each)->name && role_of(*each) & roles)
            wgsl_add_choice(job, choices, (*each)->name->text, typed);
    }
}

const char *wgsl_near_declaration(struct wgsl_checker *checker,
                                  const struct wgsl_declarations *declarations, const char *typed)
{
    struct wgsl_choices choices = {0};

    add_declarations(checker->job, &choices, declarations, ~0u, typed);
    return wgsl_name_hint(checker->job, typed, 0, &choices);
}

/* The names in scope at `offset` that have one of the roles, from the innermost scope outwards. */
static struct wgsl_choices choices_at(struct wgsl_checker *checker, uint32_t offset, unsigned roles,
                                      const char *typed)
{
    struct wgsl_choices choices = {0};

    VECTOR_FOR_EACH(struct wgsl_scoped_name, local, &checker->module->locals) {
        if (roles & WGSL_ROLE_VALUE && local->scope.start <= offset && offset < local->scope.end)
            wgsl_add_choice(checker->job, &choices, local->declaration->name->text, typed);
    }
    add_declarations(checker->job, &choices, &checker->module->globals, roles, typed);
    for (size_t i = 0; i < COUNT_OF(predeclared); i++) {
        if (predeclared[i].role & roles)
            wgsl_add_choices(checker->job, &choices, predeclared[i].first, predeclared[i].last);
    }
    if (roles & WGSL_ROLE_VALUE) {
        wgsl_add_choices(checker->job, &choices, WGSL_WORD_true, WGSL_WORD_true);
        wgsl_add_choices(checker->job, &choices, WGSL_WORD_false, WGSL_WORD_false);
    }
    return choices;
}

/* A local of the current function that has this name, or NULL. */
static const struct wgsl_declaration *local_named(const struct wgsl_checker *checker,
                                                  const struct wgsl_name *name)
{
    if (!checker->global || checker->global->kind != WGSL_DECLARATION_FUNCTION)
        return NULL;
    const struct wgsl_function *function = checker->global->function;

    VECTOR_FOR_EACH(struct wgsl_scoped_name, local, &checker->module->locals) {
        if (local->declaration->name == name &&
            local->declaration->id - function->first_local < function->local_count)
            return local->declaration;
    }
    return NULL;
}

static void report_undeclared(struct wgsl_checker *checker, const struct wgsl_name *name,
                              uint32_t start, unsigned roles, const char *message)
{
    struct wgsl_span span = {start, start + name->length};
    struct wgsl_choices choices = choices_at(checker, start, roles, name->text);
    const struct wgsl_declaration *local = local_named(checker, name);

    if (!(roles & ~(unsigned)ENUMERANTS)) {
        wgsl_report_choices(checker->reporter, WGSL_ERROR, span, name->text, roles, &choices,
                            message);
        return;
    }
    wgsl_report(checker->reporter, WGSL_ERROR, span, "%s%s", message,
                local ? "" : wgsl_name_hint(checker->job, name->text, roles, &choices));
    if (local)
        wgsl_note(checker->reporter, local->span, "this '%s' is not in scope there", name->text);
}

void wgsl_fail_name(struct wgsl_checker *checker, const struct wgsl_expression *expression,
                    unsigned roles)
{
    bool is_local = expression->kind == WGSL_EXPRESSION_IDENTIFIER;
    const char *wanted = wanted_text(roles);

    if (!is_local && expression->kind != WGSL_EXPRESSION_NAME)
        wgsl_fail(checker->reporter, expression->span, "expected %s", wanted);
    const struct wgsl_name *name = is_local ? expression->declaration->name : expression->name;
    const struct wgsl_declaration *declaration = is_local ? expression->declaration : name->global;
    if (declaration && declaration->kind == WGSL_DECLARATION_BROKEN)
        wgsl_stop(checker->reporter);

    const char *kind =
        declaration ? declaration_kinds[declaration->kind] : predeclared_kind(name->id);
    if (kind)
        wgsl_report(checker->reporter, WGSL_ERROR, expression->span,
                    "expected %s, but '%s' is %s%s", wanted, name->text, kind,
                    declaration ? "" : wgsl_habit_hint(checker->job, name->text, roles));
    else
        report_undeclared(
            checker, name, expression->span.start, roles,
            job_format(checker->job, "expected %s, but '%s' is not declared", wanted, name->text));
    if (declaration)
        wgsl_stop_at(checker, declaration);
    wgsl_stop(checker->reporter);
}

void wgsl_report_undeclared(struct wgsl_checker *checker, const struct wgsl_global *global)
{
    const struct wgsl_reporter *reporter = checker->reporter;

    for (uint32_t i = 0; i < global->mention_count; i++) {
        const struct wgsl_name *name = global->mentions[i].name;
        struct wgsl_span span = global->mentions[i].span;

        if (name->global || predeclared_kind(name->id))
            continue;
        bool is_called = span.end < reporter->size && reporter->text[span.end] == '(';
        report_undeclared(checker, name, span.start,
                          WGSL_ROLE_TYPE |
                              (is_called ? WGSL_ROLE_FUNCTION : WGSL_ROLE_VALUE | ENUMERANTS),
                          job_format(checker->job, "'%s' is not declared", name->text));
    }
}
