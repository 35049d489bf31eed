/* Calls of the module's functions and of builtin ones. */
#include "wgsl/check/checker.h"

const char *wgsl_operand_types_text(struct wgsl_checker *checker,
                                    const struct wgsl_expression *call)
{
    enum { MOST_SHOWN = 17 };
    struct text text = {.arena = &checker->job->arena};

    for (int i = 0; i < MIN(call->count, MOST_SHOWN); i++)
        text_format(&text, "%s%s", i ? ", " : "", wgsl_type_text(checker, call->operands[i]->type));
    return job_format(checker->job, "(%s%s)", text_string(&text),
                      call->count > MOST_SHOWN ? ", ..." : "");
}

/* --- Buffers --- */

/* WGSL #bufferview-builtin. */
static const struct wgsl_type *check_view_type(struct wgsl_checker *checker,
                                               struct wgsl_expression *argument)
{
    const struct wgsl_type *type = wgsl_check_type(checker, argument);

    if (type->kind > WGSL_TYPE_STRUCT ||
        type->flags & (WGSL_HAS_BOOL | WGSL_HAS_ATOMIC | WGSL_HAS_OVERRIDE_SIZE))
        wgsl_fail(checker->reporter, argument->span,
                  "a buffer can be viewed as a host-shareable type without atomics, not as '%s'",
                  wgsl_type_text(checker, type));
    return type;
}

struct view {
    const struct wgsl_expression *call;
    int64_t end;
};

/* A view must fit the buffer's declared size, and the size of each parameter that the buffer is
 * passed through. For a parameter, the view is recorded and checked again at each call. */
static void check_view_bounds(struct wgsl_checker *checker, const struct wgsl_expression *pointer,
                              struct view view)
{
    const struct wgsl_declaration *root = wgsl_root(pointer);
    uint32_t size = pointer->type->element->count;

    if (view.end > (size ? size : UINT32_MAX)) {
        wgsl_report(checker->reporter, WGSL_ERROR, view.call->span,
                    "this view needs %lld bytes, but the buffer has %s", (long long)view.end,
                    size ? job_format(checker->job, "%u", size) : "less than 4 GiB");
        if (pointer != view.call->operands[0])
            wgsl_note(checker->reporter, pointer->span, "the buffer is passed here");
        wgsl_stop_at(checker, root);
    }
    if (root->global)
        return;
    union map_value *slot = map_at(checker->job, &checker->views, root->id);
    const struct view *farthest = slot->pointer;
    if (!farthest || farthest->end < view.end)
        slot->pointer = job_copy(checker->job, &view, 1, sizeof view);
}

/* An argument may point to a larger buffer than its parameter does, or the parameter may have no
 * size. WGSL #conversion-rank. */
static bool shrinks_buffer(const struct wgsl_type *from, const struct wgsl_type *to)
{
    if (from->kind != WGSL_TYPE_POINTER || to->kind != WGSL_TYPE_POINTER ||
        from->space != to->space || from->access != to->access ||
        from->element->kind != WGSL_TYPE_BUFFER || to->element->kind != WGSL_TYPE_BUFFER)
        return false;
    return to->element->flags & WGSL_HAS_RUNTIME_SIZE ||
           (to->element->count && to->element->count < from->element->count);
}

/* --- The module's functions --- */

static void pass_argument(struct wgsl_checker *checker, struct wgsl_expression *call,
                          unsigned index)
{
    const struct wgsl_declaration *parameter = call->declaration->function->parameters[index];
    struct wgsl_expression *argument = call->operands[index];

    if (wgsl_converts(argument->type, parameter->type)) {
        wgsl_convert(checker, argument, parameter->type);
    } else if (!shrinks_buffer(argument->type, parameter->type)) {
        wgsl_report_mismatch(checker, argument, parameter->type,
                             job_format(checker->job, "argument %u of '%s'", index + 1,
                                        call->declaration->name->text));
        wgsl_stop_at(checker, parameter);
    }

    const struct view *view = map_get(&checker->views, parameter->id).pointer;
    if (view)
        check_view_bounds(checker, argument, *view);
}

/* WGSL #function-calls. */
static void check_function_call(struct wgsl_checker *checker, struct wgsl_expression *call,
                                struct wgsl_declaration *callee)
{
    uint32_t wanted = callee->function->parameter_count;

    wgsl_check_template_count(checker, call->callee, 0, 0);
    if (callee->function->is_entry_point) {
        wgsl_report(checker->reporter, WGSL_ERROR, call->span,
                    "'%s' is an entry point, and cannot be called", callee->name->text);
        wgsl_stop_at(checker, callee);
    }
    if (call->count != wanted) {
        wgsl_report(checker->reporter, WGSL_ERROR, call->span,
                    "'%s' takes %u argument%s, but is given %u", callee->name->text, wanted,
                    wanted == 1 ? "" : "s", call->count);
        wgsl_stop_at(checker, callee);
    }
    call->kind = WGSL_EXPRESSION_CALL;
    call->declaration = callee;
    call->type = callee->type;
    call->phase = WGSL_PHASE_RUNTIME;
    for (unsigned i = 0; i < call->count; i++)
        pass_argument(checker, call, i);
    wgsl_check_pointer_arguments(checker, call);
}

/* --- Builtins --- */

void wgsl_apply_builtin(struct wgsl_checker *checker, struct wgsl_expression *call,
                        const struct wgsl_builtin *builtin, const char *name,
                        const struct wgsl_type *view)
{
    struct wgsl_match match;

    if (!wgsl_match(checker->types, builtin, call, &match))
        wgsl_fail_overload(checker, call, builtin, name);
    for (unsigned i = 0; i < call->count; i++)
        wgsl_convert_scalars(checker, call->operands[i], match.scalars[i]);
    call->overload = match.row;
    call->type = match.result;
    if (view) {
        const struct wgsl_type *pointer = call->operands[0]->type;
        call->type = wgsl_pointer_type(checker->types, pointer->space, view, pointer->access);
    }
    if (!wgsl_is_const_function(match.row))
        call->phase = WGSL_PHASE_RUNTIME;

    struct wgsl_fold fold = wgsl_fold_of(checker, call, match.scalar);
    if (match.row->check)
        match.row->check(&fold);
    if (view)
        check_view_bounds(checker, call->operands[0], (struct view){call, wgsl_view_end(&fold)});
    if (wgsl_can_fold(checker, call))
        call->value = wgsl_fold_overload(&fold);
}

static void record_collective(struct wgsl_checker *checker, const struct wgsl_expression *call,
                              const struct wgsl_expression *callee)
{
    enum { FRAGMENT = 1 << WGSL_FRAGMENT, COMPUTE = 1 << WGSL_COMPUTE };
    enum wgsl_collective collective = call->overload->collective;
    unsigned stages = collective == WGSL_COLLECTIVE_DERIVATIVE ? FRAGMENT
                      : collective == WGSL_COLLECTIVE_BARRIER  ? COMPUTE
                                                               : FRAGMENT | COMPUTE;

    if (collective >= WGSL_COLLECTIVE_SUBGROUP)
        wgsl_require(checker->module, WGSL_ENABLE_SUBGROUPS, callee->span, callee->name->text);
    wgsl_restrict_stages(checker, stages, callee->span, callee->name->text);
    for (unsigned scope = 0; scope < WGSL_SCOPE_COUNT; scope++) {
        if (wgsl_uniformity_severity(call, scope) != WGSL_OFF)
            wgsl_usage(checker, checker->global)->scopes |= 1u << scope;
    }
}

static void check_builtin_call(struct wgsl_checker *checker, struct wgsl_expression *call,
                               const struct wgsl_builtin *builtin)
{
    struct wgsl_expression *callee = call->callee;
    bool is_view = builtin->rows->result == WGSL_PATTERN_VIEW;

    wgsl_check_template_count(checker, callee, is_view, is_view);
    call->kind = WGSL_EXPRESSION_BUILTIN;
    wgsl_apply_builtin(checker, call, builtin, callee->name->text,
                       is_view ? check_view_type(checker, callee->operands[0]) : NULL);
    if (call->overload->access && !call->overload->textures)
        wgsl_record_access(checker, call->operands[0], call->overload->access);
    if (call->overload->collective)
        record_collective(checker, call, callee);
}

void wgsl_check_call(struct wgsl_checker *checker, struct wgsl_expression *call)
{
    const struct wgsl_expression *callee = call->callee;

    if (callee->kind != WGSL_EXPRESSION_NAME)
        wgsl_fail_name(checker, callee, WGSL_ROLE_FUNCTION | WGSL_ROLE_TYPE);
    struct wgsl_declaration *global = callee->name->global;
    uint32_t word = global ? WGSL_WORD_NONE : callee->name->id;
    const struct wgsl_builtin *builtin = wgsl_builtin_function(word);

    for (unsigned i = 0; i < call->count; i++)
        wgsl_check_value(checker, call->operands[i]);
    wgsl_inherit_phase(call);

    if (builtin)
        check_builtin_call(checker, call, builtin);
    else if (word == WGSL_WORD_bitcast)
        wgsl_check_bitcast(checker, call);
    else if (global && global->kind == WGSL_DECLARATION_FUNCTION)
        check_function_call(checker, call, global);
    else if (global ? global->kind > WGSL_DECLARATION_FUNCTION : word <= WGSL_LAST_TEXTURE)
        wgsl_check_constructor(checker, call);
    else
        wgsl_fail_name(checker, callee, WGSL_ROLE_FUNCTION | WGSL_ROLE_TYPE);
}
