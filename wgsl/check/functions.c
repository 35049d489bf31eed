/* Functions, and what each stage's entry points may reach. */
#include "wgsl/check/checker.h"

/* --- Attributes --- */

/* WGSL #workgroup-size-attr. */
static void check_workgroup_size(struct wgsl_checker *checker, struct wgsl_function *function,
                                 const struct wgsl_attribute *attribute)
{
    uint64_t total = 1;

    for (unsigned i = 0; i < attribute->count; i++)
        wgsl_check_value(checker, attribute->arguments[i]);
    wgsl_unify_integers(checker, attribute->arguments, attribute->count, "a workgroup's sizes");
    for (unsigned i = 0; i < COUNT_OF(function->workgroup_size); i++) {
        struct wgsl_expression *size = attribute->arguments[i];

        function->workgroup_size[i] =
            size ? wgsl_require_count(checker, size, WGSL_PHASE_OVERRIDE, 1, "a workgroup's size")
                 : 1;
        total *= MAX(function->workgroup_size[i], 1);
        if (total > UINT32_MAX)
            wgsl_fail_limit(checker->reporter, attribute->span,
                            "the number of invocations in a workgroup", UINT32_MAX);
    }
}

/* WGSL #subgroup-size-attr. */
static void check_subgroup_size(struct wgsl_checker *checker, struct wgsl_function *function,
                                const struct wgsl_attribute *attribute)
{
    struct wgsl_expression *argument = attribute->arguments[0];

    wgsl_check_value(checker, argument);
    uint32_t size =
        wgsl_require_count(checker, argument, WGSL_PHASE_OVERRIDE, 1, "a subgroup's size");
    if (size & (size - 1))
        wgsl_fail(checker->reporter, argument->span, "a subgroup's size must be a power of two");
    function->subgroup_size = size;

    /* A module may have an entry point for each size, and a device offers only some sizes. So
     * each is compiled only when a pipeline asks for it. */
    if (!checker->pipeline)
        checker->module->needs_pipeline = true;
    else if (size && function->workgroup_size[0] % size)
        wgsl_fail(checker->reporter, attribute->span,
                  "the workgroup's x size, %u, must be a multiple of the subgroup's size, %u",
                  function->workgroup_size[0], size);
}

static void check_stage(struct wgsl_checker *checker, const struct wgsl_declaration *declaration)
{
    static const uint16_t words[] = {WGSL_WORD_vertex, WGSL_WORD_fragment, WGSL_WORD_compute};
    struct wgsl_function *function = declaration->function;

    for (enum wgsl_stage stage = 0; stage < WGSL_STAGE_COUNT; stage++) {
        const struct wgsl_attribute *attribute =
            wgsl_attribute(declaration->attributes, words[stage]);

        if (attribute && function->is_entry_point)
            wgsl_fail(checker->reporter, attribute->span, "a function can have only one stage");
        if (attribute) {
            function->is_entry_point = true;
            function->stage = stage;
        }
    }
}

/* WGSL #entry-point-attributes and #must-use-attr. */
static void check_attributes(struct wgsl_checker *checker,
                             const struct wgsl_declaration *declaration)
{
    const struct wgsl_attribute *list = declaration->attributes;
    const struct wgsl_attribute *must_use = wgsl_attribute(list, WGSL_WORD_must_use);
    const struct wgsl_attribute *workgroup = wgsl_attribute(list, WGSL_WORD_workgroup_size);
    const struct wgsl_attribute *subgroup = wgsl_attribute(list, WGSL_WORD_subgroup_size);
    const struct wgsl_attribute *sizing = workgroup ? workgroup : subgroup;
    struct wgsl_function *function = declaration->function;

    check_stage(checker, declaration);
    function->must_use = must_use;
    if (must_use && !declaration->type_expression)
        wgsl_fail(checker->reporter, must_use->span, "@must_use needs a return type");
    if (function->stage != WGSL_COMPUTE && sizing)
        wgsl_fail(checker->reporter, sizing->span, "only a @compute function can have @%s",
                  wgsl_word_text(sizing->word));
    if (function->stage == WGSL_COMPUTE && !workgroup)
        wgsl_fail(checker->reporter, declaration->span,
                  "a @compute function needs @workgroup_size");
    if (workgroup)
        check_workgroup_size(checker, function, workgroup);
    if (subgroup)
        check_subgroup_size(checker, function, subgroup);
}

static void refuse_io(struct wgsl_checker *checker, const struct wgsl_attribute *attributes)
{
    if (attributes)
        wgsl_fail(checker->reporter, attributes->span,
                  "only an entry point's parameters and result can have @%s",
                  wgsl_word_text(attributes->word));
}

/* WGSL #function-restriction. */
static void check_parameter(struct wgsl_checker *checker, void *data)
{
    struct wgsl_declaration *parameter = data;

    parameter->type = wgsl_check_type(checker, parameter->type_expression);
    if (!wgsl_is_constructible(parameter->type) && parameter->type->kind < WGSL_TYPE_POINTER)
        wgsl_fail(checker->reporter, parameter->type_expression->span,
                  "'%s' cannot be passed by value; pass a pointer to it",
                  wgsl_type_text(checker, parameter->type));
}

static void check_result(struct wgsl_checker *checker, void *data)
{
    struct wgsl_declaration *declaration = data;
    const struct wgsl_type *type = wgsl_check_type(checker, declaration->type_expression);

    if (!wgsl_is_constructible(type))
        wgsl_fail(checker->reporter, declaration->type_expression->span,
                  "a function cannot return '%s'", wgsl_type_text(checker, type));
    declaration->type = type;
}

/* Returns whether every type in it is known. */
static bool check_signature(struct wgsl_checker *checker, struct wgsl_declaration *declaration)
{
    struct wgsl_function *function = declaration->function;
    bool is_whole = true;

    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (!wgsl_check_part(checker, check_parameter, function->parameters[i])) {
            function->parameters[i]->kind = WGSL_DECLARATION_BROKEN;
            is_whole = false;
        }
    }
    if (declaration->type_expression)
        is_whole &= wgsl_check_part(checker, check_result, declaration);
    return is_whole;
}

static void check_attributes_and_io(struct wgsl_checker *checker, void *data)
{
    struct wgsl_declaration *declaration = data;
    struct wgsl_function *function = declaration->function;

    check_attributes(checker, declaration);
    if (declaration->global->is_flawed)
        return; /* it may lack types, and the parser may have left out attributes */
    if (function->is_entry_point) {
        wgsl_check_interface(checker, declaration);
        return;
    }
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        struct wgsl_declaration *parameter = function->parameters[i];

        if (wgsl_is_polyfill(checker->module, declaration) &&
            wgsl_attribute(parameter->attributes, WGSL_WORD_builtin))
            parameter->io = wgsl_check_io(checker, parameter->attributes, parameter->type);
        else
            refuse_io(checker, parameter->attributes);
    }
    refuse_io(checker, function->result_attributes);
}

/* --- Stages --- */

void wgsl_restrict_stages(struct wgsl_checker *checker, unsigned stages, struct wgsl_span span,
                          const char *what)
{
    struct wgsl_restriction *restrictions = wgsl_usage(checker, checker->global)->restrictions;

    for (unsigned stage = 0; stage < WGSL_STAGE_COUNT; stage++) {
        if (!(stages >> stage & 1) && !restrictions[stage].what)
            restrictions[stage] = (struct wgsl_restriction){what, span};
    }
}

/* WGSL #address-space. */
static void use_variable(struct wgsl_checker *checker, struct wgsl_mention *mention)
{
    const struct wgsl_declaration *var = mention->name->global;
    unsigned access = var->space == WGSL_SPACE_HANDLE ? var->type->access : var->access;

    mention->access = checker->accesses[var->id];
    checker->accesses[var->id] = 0;
    if (mention->access && !wgsl_usage(checker, var)->first_user)
        wgsl_usage(checker, var)->first_user = checker->function_count;
    if (var->space == WGSL_SPACE_WORKGROUP)
        wgsl_restrict_stages(checker, 1 << WGSL_COMPUTE, mention->span, var->name->text);
    else if (wgsl_is_resource(var) && access & WGSL_WRITE)
        wgsl_restrict_stages(checker, ~(1u << WGSL_VERTEX), mention->span, var->name->text);
}

static void use_function(struct wgsl_checker *checker, const struct wgsl_declaration *callee)
{
    const struct wgsl_usage *usage = wgsl_usage(checker, callee);

    checker->global->function->discards |= callee->function->discards;
    wgsl_usage(checker, checker->global)->scopes |= usage->scopes;
    for (unsigned stage = 0; stage < WGSL_STAGE_COUNT; stage++)
        wgsl_restrict_stages(checker, ~(1u << stage), usage->restrictions[stage].span,
                             usage->restrictions[stage].what);
}

static void check_usage(struct wgsl_checker *checker, void *data)
{
    const struct wgsl_declaration *declaration = data;

    for (uint32_t i = 0; i < declaration->global->mention_count; i++) {
        struct wgsl_mention *mention = &declaration->global->mentions[i];
        const struct wgsl_declaration *used = mention->name->global;

        if (used && used->kind == WGSL_DECLARATION_VAR)
            use_variable(checker, mention);
        else if (used && used->kind == WGSL_DECLARATION_FUNCTION)
            use_function(checker, used);
    }

    const struct wgsl_restriction *restrictions = wgsl_usage(checker, declaration)->restrictions;
    for (unsigned i = 0; i < WGSL_STAGE_COUNT; i++)
        declaration->function->bars_stage[i] = restrictions[i].what;

    enum wgsl_stage stage = declaration->function->stage;
    const struct wgsl_restriction *violation = &restrictions[stage];
    if (declaration->function->is_entry_point && violation->what) {
        wgsl_report(checker->reporter, WGSL_ERROR, violation->span,
                    "a %s shader cannot use '%s', but '%s' reaches it", wgsl_stage_names[stage],
                    violation->what, declaration->name->text);
        wgsl_stop_at(checker, declaration);
    }
}

static void check_body(struct wgsl_checker *checker, void *data)
{
    const struct wgsl_declaration *declaration = data;
    struct wgsl_statement *body = declaration->function->body;

    if (wgsl_check_statement(checker, body) & WGSL_BEHAVIOR_NEXT && declaration->type) {
        wgsl_report(checker->reporter, WGSL_ERROR, body->span, "'%s' can end without a 'return'",
                    declaration->name->text);
        wgsl_stop_at(checker, declaration);
    }
}

void wgsl_check_function(struct wgsl_checker *checker, struct wgsl_declaration *declaration)
{
    wgsl_usage(checker, declaration)->order = ++checker->function_count;
    bool is_callable = check_signature(checker, declaration);

    wgsl_check_part(checker, check_attributes_and_io, declaration);
    wgsl_check_part(checker, check_body, declaration);
    wgsl_check_part(checker, check_usage, declaration);
    if (!is_callable)
        wgsl_stop(checker->reporter);
}
