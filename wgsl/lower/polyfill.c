/* Lowering a WGSL function into an existing SPIR-V module. */
#include "wgsl/lower/lowering.h"

#include "ir/operands.h"

const struct wgsl_type *wgsl_type_for(const struct ir_builder *b, ir_id type)
{
    static const enum wgsl_scalar scalars[] = {WGSL_I32, WGSL_U32, WGSL_F32, WGSL_F16, WGSL_BOOL};
    const struct ir_inst *declaration = ir_type_of(b, type);
    bool is_matrix = declaration->op == IR_OP(TypeMatrix);
    ir_id column = is_matrix ? declaration->arguments[0] : type;
    uint32_t columns = is_matrix ? declaration->arguments[1] : 1, rows = ir_components(b, column);

    if (is_matrix && (columns < 2 || columns > 4 || rows < 2))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        if (lower_scalar(scalars[i]) == ir_scalar_of(b, column) &&
            (!is_matrix || wgsl_is_float(scalars[i])))
            return wgsl_shaped_type(scalars[i], columns, rows);
    }
    return NULL;
}

static const struct wgsl_declaration *find_function(const struct wgsl_module *module)
{
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const struct wgsl_declaration *global = module->globals.items[i];

        if (global->kind == WGSL_DECLARATION_FUNCTION && !strcmp(global->name->text, "polyfill"))
            return global;
    }
    return NULL;
}

static void check_signature(struct wgsl_reporter *reporter, const struct wgsl_declaration *function)
{
    if (!function->type || !wgsl_is_shaped(function->type))
        wgsl_fail(reporter, function->span, "a polyfill must return a scalar, vector or matrix");
    for (uint32_t i = 0; i < function->function->parameter_count; i++) {
        const struct wgsl_declaration *parameter = function->function->parameters[i];

        if (!wgsl_is_shaped(parameter->type))
            wgsl_fail(reporter, parameter->span,
                      "a polyfill's parameter must be a scalar, vector or matrix");
    }
}

const struct wgsl_module *wgsl_check_polyfill(struct job *job, const struct wgsl_source *source,
                                              struct wgsl_diagnostics *diagnostics)
{
    const struct wgsl_module *module = wgsl_check(job, source, diagnostics);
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

struct wgsl_signature wgsl_polyfill_signature(const struct wgsl_module *polyfill)
{
    const struct wgsl_declaration *function = find_function(polyfill);
    return (struct wgsl_signature){function->type, function->function->parameter_count};
}

bool wgsl_polyfill_takes_as(const struct wgsl_type *wanted, const struct wgsl_type *given)
{
    return given == wanted || (given->rows == wanted->rows && wgsl_is_integer(given->scalar) &&
                               wgsl_is_integer(wanted->scalar));
}

static bool fits(const struct ir_builder *b, const struct wgsl_type *wanted, ir_id type)
{
    const struct wgsl_type *given = wgsl_type_for(b, type);
    return given && wgsl_polyfill_takes_as(wanted, given);
}

bool wgsl_polyfill_fits(const struct wgsl_module *polyfill, const struct ir_builder *b,
                        const struct ir_inst *inst)
{
    const struct wgsl_declaration *function = find_function(polyfill);
    uint32_t fitting = 0;

    if (inst->argument_count != function->function->parameter_count ||
        !fits(b, function->type, inst->type))
        return false;
    /* A literal operand is not visited, and so does not fit. */
    IR_FOR_EACH_ID(operand, b->module, inst) {
        fitting += fits(b, function->function->parameters[operand.index]->type,
                        ir_def(b->module, operand.id)->type);
    }
    return fitting == inst->argument_count;
}

struct wgsl_polyfill wgsl_lower_polyfill(const struct wgsl_module *polyfill, struct ir_module *host)
{
    const struct wgsl_declaration *function = find_function(polyfill);
    struct callee callee = lower_callee(function);
    struct ir_target target = ir_target_of(host);
    struct lowering l;

    lower_start(&l, polyfill, host, &target);
    l.is_polyfill = true;
    l.span = function->span;
    for (uint32_t i = 0; i < function->function->parameter_count; i++)
        VECTOR_PUSH(l.job, &l.arguments, (struct place){function->function->parameters[i]->type});

    ir_id id = lower_instantiate(&l, &callee, 0);
    lower_pending(&l);
    return (struct wgsl_polyfill){id, l.allowed_stages};
}

static ir_id with_signedness_of(struct ir_builder *b, ir_id type, ir_id value)
{
    enum ir_scalar scalar = ir_scalar_of(b, type);
    return ir_is_integer(scalar) ? ir_bitcast(b, scalar, value) : value;
}

ir_id wgsl_call_polyfill(struct ir_builder *b, ir_id function, const struct ir_inst *inst)
{
    const struct ir_inst *signature = ir_def(b->module, ir_def(b->module, function)->arguments[1]);
    ir_id *arguments = job_allocate(b->job, inst->argument_count, sizeof *arguments);

    for (uint32_t i = 0; i < inst->argument_count; i++)
        arguments[i] = with_signedness_of(b, signature->arguments[1 + i], inst->arguments[i]);
    return with_signedness_of(b, inst->type,
                              ir_call(b, function, ir_list(arguments, inst->argument_count)));
}
