/* The cursor, and instructions that touch memory. */
#include "ir/builder/builder.h"

#include "ir/decorations.h"

void ir_place_after(struct ir_builder *b, const struct ir_inst *inst)
{
    /* Debug instructions may stand among the phis and variables. */
    for (const struct ir_inst *below = ir_next(inst);; below = below->next) {
        if (below->op == IR_OP(Phi) || below->op == IR_OP(Variable) ||
            below->op == IR_OP(UntypedVariableKHR))
            inst = below;
        else if (below->op != IR_OP(Line) && below->op != IR_OP(NoLine) &&
                 below->op != IR_OP(ExtInst) && below->op != IR_OP(ExtInstWithForwardRefsKHR))
            break;
    }
    ir_place_before(b, ir_next(inst));
}

static const struct ir_inst *cursor_in_block(struct ir_builder *b)
{
    while (b->cursor && b->cursor->removed)
        b->cursor = b->cursor->next;
    if (!b->cursor || !b->cursor->parent)
        job_fail(b->job, FAILURE_MALFORMED, "an instruction stands outside the functions");
    return b->cursor;
}

ir_id ir_build(struct ir_builder *b, ir_op op, ir_id type, struct ir_list arguments)
{
    if (b->is_specializing)
        return ir_build_specialized(b, op, type, arguments);

    const struct ir_inst *cursor = cursor_in_block(b);

    /* Code after a terminator gets a block that nothing leads to. */
    if (ir_is_terminator(cursor->previous))
        ir_insert(b->module, cursor, IR_OP(Label), 0, 0, IR_NONE);

    bool is_core_value = ir_shapes[op].form == IR_FORM_VALUE && !ir_op_is_glsl(op);
    const struct ir_inst *inst = is_core_value
                                     ? ir_insert_value(b->module, cursor, op, type, arguments)
                                     : ir_insert(b->module, cursor, op, type, 0, arguments);
    if (b->exact) {
        ((struct ir_inst *)inst)->exact = true;
        if (ir_is_float_arithmetic(b, inst))
            ir_forbid_contraction(b->module, inst->result);
    }
    return inst->result;
}

static ir_id declare_variable(struct ir_builder *b, const struct ir_inst *place,
                              SpvStorageClass storage, ir_id type, ir_id initializer)
{
    const uint32_t arguments[] = {storage, initializer};
    ir_id pointer = ir_pointer_type(b, storage, type);

    return ir_insert(b->module, place, IR_OP(Variable), pointer, 0,
                     ir_list(arguments, initializer ? 2 : 1))
        ->result;
}

/* A function's variables stand first in its first block. SPIR-V 2.4, "Logical Layout of a
 * Module". */
ir_id ir_variable(struct ir_builder *b, ir_id type, ir_id initializer)
{
    const struct ir_inst *function = ir_function_of(b->module, cursor_in_block(b));
    const struct ir_inst *above = b->last_variable;

    if (!above || above->removed || ir_function_of(b->module, above) != function)
        above = ir_first_block(function);
    if (!above)
        ir_fail(b->module, function, FAILURE_MALFORMED, "has code but no block");
    ir_id variable = declare_variable(b, above->next, SpvStorageClassFunction, type, initializer);
    b->last_variable = ir_def(b->module, variable);
    return variable;
}

ir_id ir_global_variable(struct ir_builder *b, SpvStorageClass storage, ir_id type,
                         ir_id initializer)
{
    return declare_variable(b, &b->module->markers[IR_GLOBALS + 1], storage, type, initializer);
}

static ir_id known_type(const struct ir_builder *b, ir_id type, ir_id pointer)
{
    if (!type)
        ir_fail(b->module, ir_def(b->module, pointer), FAILURE_UNSUPPORTED,
                "points at an unknown type");
    return type;
}

ir_id ir_access(struct ir_builder *b, ir_id pointer, struct ir_list indices)
{
    ir_id type = ir_pointee(b, pointer);

    if (!indices.count)
        return pointer;
    for (size_t i = 0; i < indices.count; i++)
        type = ir_indexed_type(b, type, indices.words[i]);
    ir_id result_type = ir_pointer_type(b, ir_storage_of(b, pointer), known_type(b, type, pointer));
    return ir_build(b, IR_OP(AccessChain), result_type,
                    ir_join(b->module, IR_LIST(pointer), indices));
}

ir_id ir_load(struct ir_builder *b, ir_id pointer)
{
    return ir_build(b, IR_OP(Load), known_type(b, ir_pointee(b, pointer), pointer),
                    IR_LIST(pointer));
}

void ir_store(struct ir_builder *b, ir_id pointer, ir_id value)
{
    ir_build(b, IR_OP(Store), 0, IR_LIST(pointer, value));
}
