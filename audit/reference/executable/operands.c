/* The slots of values, and the values of constants. */
#include "audit/reference/executable/loader.h"
#include "audit/reference/operations/operation.h"

/* In scalars, for the constants and for each lane. */
enum { SLOT_LIMIT = 1 << 20 };

static void check_slots(struct loader *loader, uint32_t taken, const struct type *type)
{
    if (taken + type->count > SLOT_LIMIT)
        job_fail(loader->job, FAILURE_LIMIT, "its values and variables have more than %d scalars",
                 SLOT_LIMIT);
}

struct operand loader_lane_slots(struct loader *loader, const struct type *type)
{
    struct operand operand = {type, loader->exe->slot_count};

    check_slots(loader, operand.slot, type);
    loader->exe->slot_count += type->count;
    return operand;
}

/* They start undefined. The last OPERAND_SCALAR_LIMIT constants are always spare. */
static struct operand constant_slots(struct loader *loader, const struct type *type)
{
    struct executable *exe = loader->exe;
    uint32_t first = MAX(exe->constants.count, OPERAND_SCALAR_LIMIT) - OPERAND_SCALAR_LIMIT;

    check_slots(loader, first, type);
    while (exe->constants.count < first + MAX(type->count, 1) + OPERAND_SCALAR_LIMIT)
        VECTOR_PUSH(loader->job, &exe->constants, scalar_unknown());
    return (struct operand){type, first, .is_constant = true};
}

static struct scalar *constant_at(struct loader *loader, struct operand constant)
{
    return loader->exe->constants.items + constant.slot;
}

struct operand loader_constant(struct loader *loader, const struct type *type, struct scalar value)
{
    struct operand constant = constant_slots(loader, type);

    *constant_at(loader, constant) = value;
    return constant;
}

void loader_define(struct loader *loader, ir_id id, struct operand operand)
{
    *ir_table_at(loader->job, &loader->operands, id) =
        job_copy(loader->job, &operand, 1, sizeof operand);
}

struct operand loader_operand(struct loader *loader, ir_id id)
{
    const struct ir_inst *inst = ir_def(loader->module, id);
    struct operand none = {&type_other, .is_constant = true};

    if (inst->op == IR_OP(Variable) && !inst->parent && !ir_table_get(&loader->operands, id)) {
        /* Initializers could lead in a circle. */
        loader_define(loader, id, none);
        load_variable(loader, inst);
    }
    const struct operand *operand = ir_table_get(&loader->operands, id);
    return operand ? *operand : none;
}

bool loader_read_constant(struct loader *loader, ir_id id, uint32_t component, uint64_t *value)
{
    const struct operand *operand = ir_table_get(&loader->operands, id);

    *value = 0;
    return operand && operand->is_constant && component < operand->type->count &&
           scalar_decide(constant_at(loader, *operand) + component, 64, value);
}

static uint64_t specialized(struct loader *loader, const struct ir_inst *inst, uint64_t bits)
{
    const struct ir_decoration *id =
        ir_find_decoration(loader->module, inst->result, SpvDecorationSpecId);

    for (uint32_t i = 0; id && i < loader->specialization.count; i++) {
        if (loader->specialization.values[i].id == ir_decoration_value(loader->module, id))
            return loader->specialization.values[i].bits;
    }
    return bits;
}

static uint64_t literal_of(const struct ir_inst *inst)
{
    return inst->arguments[0] | (inst->argument_count > 1 ? (uint64_t)inst->arguments[1] << 32 : 0);
}

/* The reference computes a constant as it would compute the same instruction in a function. */
static void evaluate(struct loader *loader, const struct ir_inst *inst, ir_op op,
                     struct ir_list arguments)
{
    const struct operation *operation = operation_find(op);

    if (!operation || !operation_is_pure(operation) ||
        arguments.count < ir_shapes[op].least_arguments)
        return;
    struct step step = loader_step(loader, inst, op, arguments);
    if (!step.operation)
        return;
    step.result = constant_slots(loader, step.result.type);
    operation_fold(&step, loader->exe->constants.items);
    loader_define(loader, inst->result, step.result);
}

void load_constant(struct loader *loader, const struct ir_inst *inst)
{
    const struct type *type = loader_type(loader, inst->type);
    struct operand constant;

    if (type->kind == TYPE_OTHER)
        return;
    switch (inst->op) {
    case IR_OP(ConstantTrue):
    case IR_OP(ConstantFalse):
    case IR_OP(SpecConstantTrue):
    case IR_OP(SpecConstantFalse): {
        bool usual = inst->op == IR_OP(ConstantTrue) || inst->op == IR_OP(SpecConstantTrue);

        constant =
            loader_constant(loader, type, scalar_exact(specialized(loader, inst, usual) != 0, 1));
        break;
    }
    case IR_OP(Constant):
    case IR_OP(SpecConstant):
        constant = loader_constant(
            loader, type,
            scalar_exact(specialized(loader, inst, literal_of(inst)), width_of(type->scalar)));
        break;
    case IR_OP(ConstantNull):
        constant = constant_slots(loader, type);
        memset(constant_at(loader, constant), 0, type->count * sizeof(struct scalar));
        break;
    case IR_OP(Undef):
        /* No input could make it safe to use such a handle. */
        if (type->kind >= TYPE_IMAGE)
            return;
        constant = constant_slots(loader, type);
        break;
    case IR_OP(ConstantComposite):
    case IR_OP(SpecConstantComposite):
        evaluate(loader, inst, IR_OP(CompositeConstruct), ir_arguments_from(inst, 0));
        return;
    case IR_OP(ConstantCompositeReplicateEXT):
    case IR_OP(SpecConstantCompositeReplicateEXT):
        evaluate(loader, inst, IR_OP(CompositeConstructReplicateEXT), ir_arguments_from(inst, 0));
        return;
    case IR_OP(SpecConstantOp):
        evaluate(loader, inst, ir_op_of_opcode(inst->arguments[0]), ir_arguments_from(inst, 1));
        return;
    default:
        return;
    }
    loader_define(loader, inst->result, constant);
}
