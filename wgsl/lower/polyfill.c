/* Lowering a WGSL function into an existing SPIR-V module. */
#include "wgsl/polyfill.h"

#include "wgsl/lower/lowering.h"

static const struct wgsl_declaration *find_function(const struct wgsl_module *module)
{
    for (uint32_t i = 0; i < module->globals.count; i++) {
        if (wgsl_is_polyfill(module, module->globals.items[i]))
            return module->globals.items[i];
    }
    return NULL;
}

static void check_signature(struct wgsl_reporter *reporter, const struct wgsl_declaration *function)
{
    if (function->type && !wgsl_is_shaped(function->type))
        wgsl_fail(reporter, function->span, "a polyfill must return a scalar, vector or matrix");
    for (uint32_t i = 0; i < function->function->parameter_count; i++) {
        const struct wgsl_declaration *parameter = function->function->parameters[i];

        if (parameter->io.builtin == WGSL_WORD_frag_depth ||
            parameter->io.builtin == WGSL_WORD_clip_distances)
            wgsl_fail(reporter, parameter->span, "this built-in value is no input");
        if (!wgsl_is_shaped(parameter->type) && !wgsl_is_handle(parameter->type))
            wgsl_fail(
                reporter, parameter->span,
                "a polyfill's parameter must be a scalar, vector, matrix, texture or sampler");
    }
}

static const struct wgsl_module *check_declarations(const struct wgsl_module *module)
{
    const struct wgsl_declaration *function = find_function(module);
    struct wgsl_reporter reporter = module->reporter;

    for (uint32_t i = 0; i < module->globals.count; i++) {
        const struct wgsl_declaration *global = module->globals.items[i];

        if (global->kind == WGSL_DECLARATION_VAR || global->kind == WGSL_DECLARATION_OVERRIDE ||
            (global->kind == WGSL_DECLARATION_FUNCTION && global->function->is_entry_point))
            wgsl_fail(&reporter, global->span,
                      "a polyfill may hold no module-scope variable, override or entry point");
    }
    if (!function)
        wgsl_fail_module(&reporter, "there is no function named 'polyfill'");
    check_signature(&reporter, function);
    return module;
}

const struct wgsl_module *wgsl_check_polyfill(struct job *job, const struct wgsl_source *source,
                                              struct wgsl_diagnostics *diagnostics)
{
    return check_declarations(wgsl_check(job, source, diagnostics));
}

const struct wgsl_module *wgsl_try_polyfill(struct job *job, const struct wgsl_source *source)
{
    const struct wgsl_module *module =
        wgsl_try_check(job, source, JOB_NEW(job, struct wgsl_diagnostics));
    return module ? check_declarations(module) : NULL;
}

/* The stages that WGSL lacks may use what a vertex shader may. */
static uint32_t stages_of(const struct wgsl_function *function)
{
    const uint32_t others = ~(uint32_t)(IR_STAGE_FRAGMENT | IR_STAGE_COMPUTE);

    return (function->bars_stage[WGSL_VERTEX] ? 0 : others) |
           (function->bars_stage[WGSL_FRAGMENT] ? 0 : IR_STAGE_FRAGMENT) |
           (function->bars_stage[WGSL_COMPUTE] ? 0 : IR_STAGE_COMPUTE);
}

struct wgsl_signature wgsl_polyfill_signature(const struct wgsl_module *polyfill)
{
    const struct wgsl_declaration *function = find_function(polyfill);
    struct job *job = polyfill->reporter.job;
    uint32_t count = function->function->parameter_count;
    struct wgsl_signature signature = {function->type, .stages = stages_of(function->function)};

    signature.operands = JOB_NEW_ARRAY(job, const struct wgsl_type *, count);
    signature.inputs = JOB_NEW_ARRAY(job, struct wgsl_input, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct wgsl_declaration *parameter = function->function->parameters[i];

        if (parameter->io.builtin)
            signature.inputs[signature.input_count++] =
                (struct wgsl_input){wgsl_word_text(parameter->io.builtin), i};
        else
            signature.operands[signature.operand_count++] = parameter->type;
    }
    return signature;
}

static bool is_global(const struct ir_module *host, ir_id id)
{
    return ir_def(host, id)->section == IR_GLOBALS;
}

ir_id wgsl_handle_argument(const struct ir_module *host, struct wgsl_host_handle handle)
{
    ir_id varying = handle.index ? handle.index : handle.id;
    return is_global(host, varying) ? 0 : varying;
}

static struct place handle_place(struct lowering *l, const struct wgsl_type *type,
                                 struct wgsl_host_handle handle)
{
    static const struct memory handles = {WGSL_SPACE_HANDLE,
                                          .storage = SpvStorageClassUniformConstant};
    struct place place = {type, is_global(l->ir, handle.id) ? &handles : NULL, .id = handle.id};

    if (handle.index)
        place.last = lower_step(l, NULL, handle.index, is_global(l->ir, handle.index));
    return place;
}

ir_id wgsl_lower_polyfill(const struct wgsl_module *polyfill, struct ir_module *host,
                          const struct wgsl_host_handles *handles, uint32_t features)
{
    const struct wgsl_declaration *function = find_function(polyfill);
    struct callee callee = lower_callee(function);
    struct ir_target target = ir_target_of(host);
    struct lowering l;

    target.features |= features;
    lower_start(&l, polyfill, host, &target);
    l.is_polyfill = true;
    l.has_non_uniform_handles = handles->are_non_uniform;
    l.span = function->span;
    for (uint32_t i = 0; i < function->function->parameter_count; i++) {
        struct place place = {function->function->parameters[i]->type};

        if (wgsl_is_handle(place.type))
            place = handle_place(&l, place.type,
                                 place.type->kind == WGSL_TYPE_SAMPLER ? handles->sampler
                                                                       : handles->texture);
        VECTOR_PUSH(l.job, &l.arguments, place);
    }

    ir_id id = lower_instantiate(&l, &callee, 0);
    lower_pending(&l);
    return id;
}
