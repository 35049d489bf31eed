/* Some compilers mistranslate a shader that has specialization constants, and take the same shader
 * with plain ones. https://github.com/godotengine/godot/issues/113467
 *
 * Each constant keeps its id, so array lengths, LocalSizeId and the WorkgroupSize built-in follow
 * by themselves. SPIR-V 2.12, "Specialization". */
#include "ir/decorations.h"
#include "passes/module/freeze_spec_constants/fold.h"
#include "passes/pass.h"

static bool has_spec_id(struct ir_module *module)
{
    IR_FOR_EACH_IN(inst, module, IR_GLOBALS) {
        if (inst->type && ir_find_decoration(module, inst->result, SpvDecorationSpecId))
            return true;
    }
    return false;
}

static struct map index_values(struct job *job, const struct pass_pipeline *pipeline)
{
    struct map values = {0};

    for (uint32_t i = 0; i < pipeline->constant_count; i++)
        map_at(job, &values, pipeline->constants[i].id)->pointer = (void *)&pipeline->constants[i];
    return values;
}

static void become(struct ir_builder *b, const struct ir_inst *inst, ir_id constant)
{
    const struct ir_inst *model = ir_def(b->module, constant);

    ir_set_operation(b->module, inst, model->op, ir_arguments_from(model, 0));
}

static void freeze_scalar(struct ir_builder *b, const struct ir_inst *inst,
                          const struct map *values)
{
    const struct ir_decoration *id =
        ir_find_decoration(b->module, inst->result, SpvDecorationSpecId);
    const struct pass_constant *given =
        id ? map_get(values, ir_decoration_value(b->module, id)).pointer : NULL;
    enum ir_scalar scalar = ir_scalar_of(b, inst->type);

    ir_undecorate(b->module, inst->result, SpvDecorationSpecId);
    if (inst->op != IR_OP(SpecConstant))
        become(b, inst, ir_bool(b, given ? given->bits : inst->op == IR_OP(SpecConstantTrue)));
    else if (!given)
        ir_set_operation(b->module, inst, IR_OP(Constant), ir_arguments_from(inst, 0));
    else if (scalar == IR_OTHER) /* bfloat16 or an 8-bit float */
        ir_set_operation(b->module, inst, IR_OP(Constant), IR_LIST((uint32_t)given->bits));
    else
        become(b, inst, ir_constant(b, scalar, given->bits));
}

static bool freeze_composite(struct ir_builder *b, const struct ir_inst *inst, ir_op plain)
{
    for (uint32_t i = 0; i < inst->argument_count; i++) {
        if (!fold_is_known(b, inst->arguments[i]))
            return false;
    }
    ir_set_operation(b->module, inst, plain, ir_arguments_from(inst, 0));
    return true;
}

static bool freeze_operation(struct folder *folder, const struct ir_inst *inst)
{
    ir_id value = fold_operation(folder, inst);

    if (value)
        become(folder->builder, inst, value);
    return value;
}

/* A constant is declared after its operands, so one sweep is enough. */
static bool freeze_constants(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    const struct pass_pipeline *pipeline =
        has_spec_id(b->module) ? pass_ask_pipeline(pass) : &pass_default_pipeline;

    if (!pipeline)
        return false;

    struct map values = index_values(b->job, pipeline);
    struct folder folder = fold_start(b);
    bool changed = false;

    IR_FOR_EACH_IN(inst, b->module, IR_GLOBALS) {
        bool is_frozen = true;

        switch (inst->op) {
        case IR_OP(SpecConstantTrue):
        case IR_OP(SpecConstantFalse):
        case IR_OP(SpecConstant):
            freeze_scalar(b, inst, &values);
            break;
        case IR_OP(SpecConstantComposite):
            is_frozen = freeze_composite(b, inst, IR_OP(ConstantComposite));
            break;
        case IR_OP(SpecConstantCompositeReplicateEXT):
            is_frozen = freeze_composite(b, inst, IR_OP(ConstantCompositeReplicateEXT));
            break;
        case IR_OP(SpecConstantOp):
            is_frozen = freeze_operation(&folder, inst);
            break;
        default:
            continue;
        }
        if (!is_frozen)
            pass_refuse(pass, "the constant's value is left to the driver");
        changed |= is_frozen;
    }
    return changed;
}

static enum pass_question asks(const struct pass_value *value)
{
    (void)value;
    return PASS_ASKS_CONSTANTS;
}

const struct pass pass_freeze_spec_constants = {
    .name = "freeze-spec-constants",
    .summary = "Makes specialization constants plain ones, with each pipeline's own values.",
    .class = PASS_EXACT,
    .not_in_safe = true,
    .triggers = {IR_OP(SpecConstantTrue), IR_OP(SpecConstantFalse), IR_OP(SpecConstant),
                 IR_OP(SpecConstantComposite), IR_OP(SpecConstantCompositeReplicateEXT),
                 IR_OP(SpecConstantOp)},
    .asks = asks,
    .run = freeze_constants,
};
