#include "passes/shared/clone.h"

#include "ir/analysis/functions.h"
#include "ir/analysis/pointers.h"
#include "ir/builder/flow.h"
#include "ir/operands.h"

enum { INLINING_HINTS = SpvFunctionControlInlineMask | SpvFunctionControlDontInlineMask };

struct cloner {
    struct ir_builder *b;
    struct map ids; /* from the original's to the copy's */
};

static void rename_id(struct cloner *c, ir_id from, ir_id to)
{
    map_at(c->b->job, &c->ids, from)->number = to;
}

static ir_id renamed(const struct cloner *c, ir_id id)
{
    return (ir_id)map_get(&c->ids, id).number;
}

/* What the parameter used to bring: a pointer to the handle, or the handle itself. */
static ir_id reach_handle(struct ir_builder *b, const struct ir_inst *parameter,
                          const struct binding *binding, ir_id index)
{
    bool non_uniform =
        binding->index_type && (binding->non_uniform || ir_is_non_uniform(b, parameter->result));
    bool is_pointer = ir_pointee(b, parameter->type);
    ir_id pointer = binding->global;

    if (index) {
        ir_id type = is_pointer
                         ? parameter->type
                         : ir_pointer_type(b, SpvStorageClassUniformConstant, parameter->type);
        ir_non_uniform_if(b, non_uniform, index);
        pointer = ir_build(b, IR_OP(AccessChain), type, IR_LIST(pointer, index));
        ir_non_uniform_if(b, non_uniform, pointer);
    }
    return is_pointer ? pointer : ir_non_uniform_if(b, non_uniform, ir_load(b, pointer));
}

/* Opens the copy, and gives each of the original's parameters its stand-in. */
static const struct ir_inst *open_copy(struct cloner *c, const struct ir_inst *function,
                                       const struct binding *bindings)
{
    struct ir_builder *b = c->b;
    const struct binding *binding = bindings;
    VECTOR(ir_id) types = {0};

    ir_check_parameters(b->module, function);
    IR_FOR_EACH_PARAMETER(parameter, function) {
        if (!binding->global || binding->index_type)
            VECTOR_PUSH(b->job, &types, binding->global ? binding->index_type : parameter->type);
        binding++;
    }
    ir_id *next = job_allocate(b->job, types.count, sizeof *next);
    ir_id copy = ir_function(b, function->type, ir_list(types.items, types.count), next);

    binding = bindings;
    IR_FOR_EACH_PARAMETER(parameter, function) {
        if (binding->global) {
            ir_id index = binding->index_type ? *next++ : binding->index;
            rename_id(c, parameter->result, reach_handle(b, parameter, binding, index));
        } else {
            ir_copy_decorations(b->module, parameter->result, *next);
            rename_id(c, parameter->result, *next++);
        }
        binding++;
    }
    return ir_def(b->module, copy);
}

static bool is_parameter(const struct cloner *c, ir_id id)
{
    return ir_def(c->b->module, id)->op == IR_OP(FunctionParameter);
}

static void copy_instruction(struct cloner *c, const struct ir_inst *inst,
                             const struct ir_inst *place)
{
    struct ir_module *module = c->b->module;
    uint32_t *arguments =
        job_copy(module->job, inst->arguments, inst->argument_count, sizeof *arguments);

    IR_FOR_EACH_ID(operand, module, inst) {
        ir_id id = renamed(c, operand.id);

        if (!id)
            continue;
        if (!operand.certain)
            ir_fail(module, inst, FAILURE_UNSUPPORTED,
                    "has an unknown operand, and cannot be copied");
        /* Debug information about a parameter that the copy lacks is left out. */
        if (is_parameter(c, operand.id) && !is_parameter(c, id) && ir_is_non_semantic(module, inst))
            return;
        arguments[operand.index] = id;
    }
    ir_id result = renamed(c, inst->result);
    ir_insert(module, place, inst->op, inst->type, result,
              ir_list(arguments, inst->argument_count));
    if (result)
        ir_copy_decorations(module, inst->result, result);
}

const struct ir_inst *clone_function(struct ir_module *module, const struct ir_inst *function,
                                     const struct binding *bindings)
{
    struct ir_builder b = ir_builder_for(module);
    struct cloner c = {.b = &b};
    const struct ir_inst *copy = open_copy(&c, function, bindings);
    const struct ir_inst *first = ir_first_block(function), *end = ir_function_end(function);
    const struct ir_inst *below_variables = ir_first_block(copy)->next;

    /* The copy reads globals, so it is no longer Const. */
    ir_set_argument(module, copy, 0, function->arguments[0] & INLINING_HINTS);
    ir_copy_decorations(module, function->result, copy->result);
    rename_id(&c, function->result, copy->result);
    rename_id(&c, first->result, ir_first_block(copy)->result);
    IR_FOR_EACH(inst, first, end) {
        if (inst->result)
            rename_id(&c, inst->result, ir_new_id(module));
    }
    IR_FOR_EACH(inst, first, end) {
        bool is_variable = inst->op == IR_OP(Variable) || inst->op == IR_OP(UntypedVariableKHR);
        copy_instruction(&c, inst, is_variable ? below_variables : b.cursor);
    }
    return copy;
}
