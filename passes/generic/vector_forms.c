/* The forms of instructions that move a vector's components. */
#include "ir/builder/flow.h"
#include "passes/generic/forms.h"

static bool is_vector(const struct ir_builder *b, ir_id id)
{
    return ir_scalar_of(b, id) != IR_OTHER && ir_components(b, id) > 1;
}

ir_id form_of_extract(struct pass_context *pass, const struct ir_inst *extract)
{
    struct ir_builder *b = pass->builder;
    ir_id vector = extract->arguments[0];

    if (!is_vector(b, vector) || extract->argument_count != 2)
        return PASS_KEEP;
    return ir_build(b, IR_OP(VectorExtractDynamic), extract->type,
                    IR_LIST(vector, ir_u32(b, extract->arguments[1])));
}

ir_id form_of_construct(struct pass_context *pass, const struct ir_inst *construct)
{
    struct ir_builder *b = pass->builder;
    uint32_t index = 0;

    if (!is_vector(b, construct->type) || pass_operand_scalar(pass, construct) == IR_OTHER)
        return PASS_KEEP;
    ir_id vector = ir_null(b, construct->type);
    for (uint32_t i = 0; i < construct->argument_count; i++) {
        ir_id part = construct->arguments[i];

        for (uint32_t c = 0; c < ir_components(b, part); c++, index++)
            vector = ir_build(b, IR_OP(CompositeInsert), construct->type,
                              IR_LIST(ir_extract(b, part, c), vector, index));
    }
    return vector;
}

ir_id form_of_insert(struct pass_context *pass, const struct ir_inst *insert)
{
    enum { OBJECT, VECTOR, INDEX };
    struct ir_builder *b = pass->builder;
    ir_id components[IR_COMPONENT_LIMIT];
    uint32_t count = ir_components(b, insert->type);

    if (!is_vector(b, insert->type) || insert->argument_count != INDEX + 1)
        return PASS_KEEP;
    for (uint32_t i = 0; i < count; i++)
        components[i] = i == insert->arguments[INDEX] ? insert->arguments[OBJECT]
                                                      : ir_extract(b, insert->arguments[VECTOR], i);
    return ir_vector(b, ir_list(components, count));
}

ir_id form_of_shuffle(struct pass_context *pass, const struct ir_inst *shuffle)
{
    struct ir_builder *b = pass->builder;
    ir_id first = shuffle->arguments[0], second = shuffle->arguments[1];
    ir_id components[IR_COMPONENT_LIMIT];
    uint32_t count = ir_components(b, shuffle->type), split = ir_components(b, first);

    if (!is_vector(b, shuffle->type) || !is_vector(b, first) || !is_vector(b, second))
        return PASS_KEEP;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = ir_argument(b, shuffle, 2 + i);

        /* This index asks for an undefined component. */
        index = index == UINT32_MAX ? 0 : index;
        components[i] =
            index < split ? ir_extract(b, first, index) : ir_extract(b, second, index - split);
    }
    return ir_vector(b, ir_list(components, count));
}

ir_id form_of_dynamic_extract(struct pass_context *pass, const struct ir_inst *extract)
{
    struct ir_builder *b = pass->builder;
    ir_id vector = extract->arguments[0], index = extract->arguments[1];

    if (pass_operand_scalar(pass, extract) == IR_OTHER)
        return PASS_KEEP;
    ir_id value = ir_extract(b, vector, 0);
    for (uint32_t i = 1; i < ir_components(b, vector); i++) {
        ir_id is_picked = ir_with_bits(b, IR_OP(IEqual), index, i);
        value = ir_select(b, is_picked, ir_extract(b, vector, i), value);
    }
    return value;
}

ir_id form_of_dynamic_insert(struct pass_context *pass, const struct ir_inst *insert)
{
    enum { VECTOR, COMPONENT, INDEX };
    struct ir_builder *b = pass->builder;
    ir_id components[IR_COMPONENT_LIMIT];
    uint32_t count = ir_components(b, insert->type);

    if (pass_operand_scalar(pass, insert) == IR_OTHER)
        return PASS_KEEP;
    for (uint32_t i = 0; i < count; i++) {
        ir_id is_picked = ir_with_bits(b, IR_OP(IEqual), insert->arguments[INDEX], i);
        components[i] = ir_select(b, is_picked, insert->arguments[COMPONENT],
                                  ir_extract(b, insert->arguments[VECTOR], i));
    }
    return ir_vector(b, ir_list(components, count));
}

/* Only a branch can make a number of a boolean. It stands in a function, one for each type, so that
 * the caller's blocks stay as they are. */
static ir_id choose_by_branch(struct pass_context *pass, ir_id condition, ir_id if_true,
                              ir_id if_false)
{
    struct ir_builder *b = pass->builder;
    ir_id type = ir_type_of(b, if_true)->result;
    uintptr_t *function = &map_at(b->job, pass_state(pass, sizeof(struct map)), type)->number;

    if (!*function) {
        struct ir_builder helper = ir_builder_for(b->module);
        ir_id parameters[3];

        *function =
            ir_function(&helper, type, IR_LIST(ir_type(b, IR_BOOL, 1), type, type), parameters);
        struct ir_if choice = ir_if(&helper, parameters[0]);
        ir_else(&helper, &choice);
        ir_end_if(&helper, &choice);
        ir_return(&helper, ir_if_phi(&helper, &choice, parameters[1], parameters[2]));
        ir_end_function(&helper);
    }
    return ir_call(b, (ir_id)*function, IR_LIST(condition, if_true, if_false));
}

ir_id form_of_select(struct pass_context *pass, const struct ir_inst *select)
{
    struct ir_builder *b = pass->builder;
    const ir_id *operands = select->arguments;
    ir_id components[IR_COMPONENT_LIMIT];
    uint32_t count = ir_components(b, operands[0]);

    if (pass_operand_scalar(pass, select) != IR_BOOL)
        return PASS_KEEP;
    if (count == 1)
        return choose_by_branch(pass, operands[0], operands[1], operands[2]);
    for (uint32_t i = 0; i < count; i++) {
        ir_id condition = ir_extract(b, operands[0], i);
        ir_id if_true = ir_extract(b, operands[1], i);

        components[i] = choose_by_branch(pass, condition, if_true, ir_extract(b, operands[2], i));
    }
    return ir_vector(b, ir_list(components, count));
}
