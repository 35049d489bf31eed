/* From instructions to steps. Shaders do not recurse, so each function's values have fixed slots.
 */
#include "ir/analysis/functions.h"
#include "audit/reference/executable/loader.h"
#include "audit/reference/operations/operation.h"
#include "ir/analysis/cfg.h"
#include "ir/operands.h"

static bool has_half(const struct type *type)
{
    return type->scalar == IR_F16 ||
           (type->kind == TYPE_STRUCT && type->length && type->members[0].type->scalar == IR_F16);
}

static bool takes(const struct operation *operation, const struct type *type)
{
    return type->kind != TYPE_OTHER &&
           (operation->traits & TAKES_AGGREGATES || type->count <= OPERAND_SCALAR_LIMIT);
}

/* A function is loaded after the one that first names it. */
static struct operand function_operand(struct loader *loader, const struct ir_inst *function)
{
    struct executable *exe = loader->exe;

    if (!ir_table_get(&loader->operands, function->result)) {
        if (!ir_table_get(&loader->bodies, function->result))
            loader_refuse(loader, "functions without a body");
        loader_define(loader, function->result,
                      (struct operand){&type_other, 0, exe->functions.count, true});
        VECTOR_PUSH(loader->job, &exe->functions, (struct function){function});
    }
    return loader_operand(loader, function->result);
}

static const struct operation *operation_for(struct loader *loader, ir_op op)
{
    void **known = ir_table_at(loader->job, &loader->operations, op);

    if (!*known)
        *known = (void *)operation_find(op);
    return *known;
}

/* The step has no operation if the reference lacks it, or one of its types. */
struct step loader_step(struct loader *loader, const struct ir_inst *inst, ir_op op,
                        struct ir_list arguments)
{
    const struct operation *operation = operation_for(loader, op);
    uint32_t count = (uint32_t)arguments.count, skipped = inst->argument_count - count;
    struct operand *operands = job_allocate(loader->job, count + 1, sizeof *operands);
    struct step step = {operation, inst, arguments.words, operands, count};
    bool is_taken = operation;

    for (uint32_t i = 0; i <= count; i++)
        operands[i] = loader_operand(loader, 0);
    step.result = (struct operand){loader_type(loader, inst->type)};
    is_taken = is_taken && (!inst->type || takes(operation, step.result.type));
    IR_FOR_EACH_ID(id, loader->module, inst) {
        const struct ir_inst *definition = ir_def(loader->module, id.id);
        struct operand *operand = &operands[id.index - skipped];

        if (!is_taken || !id.certain || id.index < skipped)
            continue;
        if (op == IR_OP(FunctionCall) && !id.index)
            *operand = function_operand(loader, definition);
        else
            *operand = loader_operand(loader, id.id);
        if (definition->op != IR_OP(Label) && definition->op != IR_OP(Function) && op != IR_OP(Phi))
            is_taken = takes(operation, operand->type);
    }
    step.operation = is_taken ? operation : NULL;
    step.is_relaxed = loader_is_decorated(loader, inst->result, SpvDecorationRelaxedPrecision);
    if (is_taken && operation->traits & MAY_WRAP) {
        step.has_no_signed_wrap =
            loader_is_decorated(loader, inst->result, SpvDecorationNoSignedWrap);
        step.has_no_unsigned_wrap =
            loader_is_decorated(loader, inst->result, SpvDecorationNoUnsignedWrap);
    }
    step.is_non_uniform =
        count && loader_is_decorated(loader, arguments.words[0], SpvDecorationNonUniform);
    step.precision = step.is_relaxed || has_half(step.result.type) || has_half(operands[0].type)
                         ? &half_precision
                         : &single_precision;
    return step;
}

static bool has_no_effect(const struct loader *loader, const struct ir_inst *inst)
{
    switch (inst->op) {
    case IR_OP(Nop):
    case IR_OP(Line):
    case IR_OP(NoLine):
    case IR_OP(SelectionMerge):
    case IR_OP(LoopMerge):
    case IR_OP(Undef):
        return true;
    default:
        return ir_is_non_semantic(loader->module, inst);
    }
}

/* The values that are used beyond their own block. The others can share their slots. */
static struct map lasting_values(struct loader *loader, ir_block_list blocks)
{
    struct map lasting = {0};

    VECTOR_FOR_EACH(struct ir_block *const, block, &blocks) {
        IR_FOR_EACH_IN_BLOCK(inst, *block)
        {
            IR_FOR_EACH_ID(operand, loader->module, inst) {
                ir_id home = ir_def(loader->module, operand.id)->parent;

                if (home && (home != inst->parent || inst->op == IR_OP(Phi)))
                    map_at(loader->job, &lasting, operand.id)->number = true;
            }
        }
    }
    return lasting;
}

static bool needs_slots(const struct ir_inst *inst)
{
    return inst->type && inst->op != IR_OP(Variable) && inst->op != IR_OP(Undef);
}

static void assign_slots(struct loader *loader, ir_block_list blocks)
{
    struct executable *exe = loader->exe;
    struct map lasting = lasting_values(loader, blocks);

    for (uint32_t i = 0; i < blocks.count; i++) {
        loader_define(loader, blocks.items[i]->label->result,
                      (struct operand){&type_other, 0, exe->blocks.count + i, true});
        IR_FOR_EACH_IN_BLOCK(inst, blocks.items[i])
        {
            if (inst->op == IR_OP(Variable))
                load_variable(loader, inst);
            else if (inst->op == IR_OP(Undef))
                load_constant(loader, inst);
            else if (needs_slots(inst) && map_get(&lasting, inst->result).number)
                loader_define(loader, inst->result,
                              loader_lane_slots(loader, loader_type(loader, inst->type)));
        }
    }

    uint32_t shared = exe->slot_count, end = shared;
    VECTOR_FOR_EACH(struct ir_block *const, block, &blocks) {
        exe->slot_count = shared;
        IR_FOR_EACH_IN_BLOCK(inst, *block)
        {
            if (needs_slots(inst) && !map_get(&lasting, inst->result).number)
                loader_define(loader, inst->result,
                              loader_lane_slots(loader, loader_type(loader, inst->type)));
        }
        end = MAX(end, exe->slot_count);
    }
    exe->slot_count = end;
}

static void load_block(struct loader *loader, const struct ir_block *given,
                       bool is_in_loop_or_switch)
{
    struct executable *exe = loader->exe;
    struct block block = {given->label->result, exe->steps.count,
                          .is_in_loop_or_switch = is_in_loop_or_switch};
    uint32_t phi_scalars = 0;

    IR_FOR_EACH_IN_BLOCK(inst, given)
    {
        if (has_no_effect(loader, inst))
            continue;
        struct step step = loader_step(loader, inst, inst->op, ir_arguments_from(inst, 0));

        if (!step.operation)
            loader_refuse(loader, "%s%s",
                          inst->op == IR_UNKNOWN ? "an instruction that is newer than it"
                                                 : ir_op_name(inst->op),
                          operation_find(inst->op) ? " on one of its types" : "");
        if (needs_slots(inst))
            step.result = loader_operand(loader, inst->result);
        if (inst->op == IR_OP(Variable))
            step.result = loader_local_place(loader, inst);
        if (inst->op == IR_OP(Phi) && block.phi_count == block.step_count) {
            block.phi_count++;
            phi_scalars += step.result.type->count;
        }
        exe->uses_subgroups |= (step.operation->traits & USES_SUBGROUP) != 0;
        exe->uses_derivatives |= (step.operation->traits & USES_DERIVATIVES) != 0;
        step.number = exe->steps.count;
        VECTOR_PUSH(loader->job, &exe->steps, step);
        block.step_count++;
    }
    exe->phi_scalars = MAX(exe->phi_scalars, phi_scalars);
    VECTOR_PUSH(loader->job, &exe->blocks, block);
}

static void load_function(struct loader *loader, uint32_t index)
{
    struct function function = loader->exe->functions.items[index];
    const struct ir_body *body = ir_table_get(&loader->bodies, function.inst->result);
    ir_block_list blocks = body->blocks;
    uint32_t construct_end = 0;

    function.first_block = loader->exe->blocks.count;
    function.result = loader_lane_slots(loader, loader_type(loader, function.inst->type));
    IR_FOR_EACH_PARAMETER(parameter, function.inst) {
        const struct type *type = loader_type(loader, parameter->type);
        bool is_relaxed =
            loader_is_decorated(loader, parameter->result, SpvDecorationRelaxedPrecision);
        struct operand slots =
            loader_lane_slots(loader, is_relaxed ? loader_relaxed_type(loader, type) : type);

        loader_define(loader, parameter->result, slots);
        VECTOR_PUSH(loader->job, &function.parameters, slots);
    }
    loader->exe->functions.items[index] = function;

    assign_slots(loader, blocks);
    VECTOR_FOR_EACH(struct ir_block *const, block, &blocks) {
        const struct ir_inst *terminator = (*block)->terminator;
        const struct ir_inst *merge = ir_merge_of(terminator);

        loader->exe->has_loops |= merge && merge->op == IR_OP(LoopMerge);
        if (merge && (merge->op == IR_OP(LoopMerge) || terminator->op == IR_OP(Switch)))
            construct_end = MAX(construct_end, loader_operand(loader, merge->arguments[0]).target);
        load_block(loader, *block, loader->exe->blocks.count < construct_end);
    }
}

/* Only back edges lead to an earlier block, so one sweep is enough. */
static void mark_reachable_blocks(struct executable *exe)
{
    VECTOR_FOR_EACH(const struct function, function, &exe->functions)
        exe->blocks.items[function->first_block].is_reachable = true;
    VECTOR_FOR_EACH(const struct block, block, &exe->blocks) {
        const struct step *last = &exe->steps.items[block->first_step + block->step_count - 1];

        for (uint32_t i = 0; block->is_reachable && i < last->operand_count; i++)
            exe->blocks.items[MIN(last->operands[i].target, exe->blocks.count - 1)].is_reachable =
                true;
    }
}

void load_functions(struct loader *loader)
{
    struct executable *exe = loader->exe;
    struct ir_cfg cfg = ir_cfg(loader->module);

    VECTOR_FOR_EACH(struct ir_body, body, &cfg.bodies)
        *ir_table_at(loader->job, &loader->bodies, body->function->result) = body;
    VECTOR_PUSH(loader->job, &exe->steps, (struct step){0});
    function_operand(loader, ir_def(loader->module, exe->entry.function));
    for (uint32_t i = 0; i < exe->functions.count; i++)
        load_function(loader, i);
    mark_reachable_blocks(exe);
}
