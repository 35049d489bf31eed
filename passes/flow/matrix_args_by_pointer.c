/* Qualcomm's Android driver mishandles a function that takes a matrix by value.
 * https://crbug.com/tint/2045 */
#include "ir/analysis/functions.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/uses.h"
#include "passes/pass.h"

enum { CONTROL, SIGNATURE };

static bool needs_pointer(void *context, ir_id type)
{
    struct pass_context *pass = context;
    struct ir_builder *b = pass->builder;
    struct ir_type_traits *traits = pass_state(pass, sizeof *traits);

    return ir_type_traits_of(b, traits, type) & IR_TYPE_HAS_MATRIX &&
           ir_fits_local_variable(b, traits, type);
}

/* The load takes over the parameter's id, and with it the uses and decorations. */
static void load_on_entry(struct ir_builder *b, const struct ir_inst *parameter)
{
    ir_id value = parameter->result, type = parameter->type, pointer = ir_new_id(b->module);

    ir_set_result(b->module, parameter, pointer);
    ir_set_type(b->module, parameter, ir_pointer_type(b, SpvStorageClassFunction, type));
    ir_insert(b->module, b->cursor, IR_OP(Load), type, value, IR_LIST(pointer));

    /* DebugDeclare takes only a variable or a parameter. */
    IR_FOR_EACH_USE(use, b->module, value) {
        if (ir_is_non_semantic(b->module, use->inst))
            ir_set_argument(b->module, use->inst, use->index, pointer);
    }
}

static void store_before_calls(struct ir_module *module, ir_id function, uint32_t index, ir_id type)
{
    struct ir_builder caller = ir_builder_for(module);

    IR_FOR_EACH_USE(use, module, function) {
        if (use->inst->op != IR_OP(FunctionCall))
            continue;
        ir_place_before(&caller, use->inst);
        ir_id variable = ir_variable(&caller, type, 0);
        ir_store(&caller, variable, ir_argument(&caller, use->inst, index));
        ir_set_argument(module, use->inst, index, variable);
    }
}

static void change_function(struct pass_context *pass, const struct ir_inst *function)
{
    struct ir_builder *b = pass->builder;
    VECTOR(ir_id) signature = {0};
    uint32_t control = function->arguments[CONTROL];

    VECTOR_PUSH(b->job, &signature, function->type);
    ir_place_after(b, ir_first_block(function));
    IR_FOR_EACH_PARAMETER(parameter, function) {
        if (needs_pointer(pass, parameter->type)) {
            store_before_calls(b->module, function->result, signature.count, parameter->type);
            load_on_entry(b, parameter);
        }
        VECTOR_PUSH(b->job, &signature, parameter->type);
    }

    /* Other functions may share the old type, and a Const function may not follow a pointer. */
    ir_id type = ir_intern(b, IR_OP(TypeFunction), 0, ir_list(signature.items, signature.count));
    ir_set_argument(b->module, function, SIGNATURE, type);
    ir_set_argument(b->module, function, CONTROL, control & ~(uint32_t)SpvFunctionControlConstMask);
}

static bool pass_matrices_by_pointer(struct pass_context *pass)
{
    ir_inst_list functions = ir_functions_taking(pass->builder, needs_pointer, pass);

    VECTOR_FOR_EACH(const struct ir_inst *const, function, &functions)
        change_function(pass, *function);
    return functions.count;
}

const struct pass pass_matrix_args_by_pointer = {
    .name = "matrix-args-by-pointer",
    .summary = "Passes an argument that is or holds a matrix through a pointer.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(TypeMatrix)},
    .run = pass_matrices_by_pointer,
};
