#include "ir/builder/flow.h"

#include "ir/analysis/functions.h"

/* Ends the open block, if there is one, with a branch. Returns that block if control can take the
 * branch, and else 0. */
static ir_id branch_if_open(struct ir_builder *b, ir_id target)
{
    if (ir_is_terminator(b->cursor->previous))
        return 0;
    if (!b->reachable) {
        ir_terminate(b, IR_OP(Unreachable), IR_NONE);
        return 0;
    }
    ir_terminate(b, IR_OP(Branch), IR_LIST(target));
    return ir_current_block(b);
}

static void start_block_if(struct ir_builder *b, ir_id label, bool reached)
{
    ir_start_block(b, label);
    b->reachable = reached;
}

static const struct ir_inst *open_selection(struct ir_builder *b, ir_id merge, ir_op op,
                                            struct ir_list arguments)
{
    ir_prepare_split(b);
    ir_build(b, IR_OP(SelectionMerge), 0, IR_LIST(merge, SpvSelectionControlMaskNone));
    ir_terminate(b, op, arguments);
    return b->cursor->previous;
}

struct ir_if ir_if(struct ir_builder *b, ir_id condition)
{
    ir_id then = ir_new_id(b->module);
    struct ir_if construct = {.merge = ir_new_id(b->module)};

    construct.branch = open_selection(b, construct.merge, IR_OP(BranchConditional),
                                      IR_LIST(condition, then, construct.merge));
    construct.exits[1] = construct.branch->parent;
    ir_start_block(b, then);
    return construct;
}

void ir_else(struct ir_builder *b, struct ir_if *construct)
{
    ir_id otherwise = ir_new_id(b->module);

    construct->exits[0] = branch_if_open(b, construct->merge);
    construct->has_else = true;
    ir_set_argument(b->module, construct->branch, 2, otherwise);
    ir_start_block(b, otherwise);
}

void ir_end_if(struct ir_builder *b, struct ir_if *construct)
{
    construct->exits[construct->has_else] = branch_if_open(b, construct->merge);
    start_block_if(b, construct->merge, construct->exits[0] || construct->exits[1]);
}

ir_id ir_if_phi(struct ir_builder *b, const struct ir_if *construct, ir_id if_true, ir_id if_false)
{
    if (!construct->exits[0] || !construct->exits[1])
        return construct->exits[0] ? if_true : if_false;
    return ir_build(b, IR_OP(Phi), ir_def(b->module, if_true)->type,
                    IR_LIST(if_true, construct->exits[0], if_false, construct->exits[1]));
}

static void open_construct(struct ir_builder *b, struct ir_construct *construct)
{
    *construct = (struct ir_construct){.outer = b->construct, .merge = ir_new_id(b->module)};
    b->construct = construct;
}

static void close_construct(struct ir_builder *b, const struct ir_construct *construct)
{
    b->construct = construct->outer;
    start_block_if(b, construct->merge, construct->merge_reached);
}

void ir_loop(struct ir_builder *b, struct ir_construct *loop)
{
    ir_prepare_split(b);
    open_construct(b, loop);
    loop->header = ir_new_id(b->module);
    loop->continuing = ir_new_id(b->module);
    ir_id body = ir_new_id(b->module);

    ir_terminate(b, IR_OP(Branch), IR_LIST(loop->header));
    ir_start_block(b, loop->header);
    ir_build(b, IR_OP(LoopMerge), 0,
             IR_LIST(loop->merge, loop->continuing, SpvLoopControlMaskNone));
    ir_terminate(b, IR_OP(Branch), IR_LIST(body));
    ir_start_block(b, body);
}

void ir_continuing(struct ir_builder *b, struct ir_construct *loop)
{
    loop->continuing_reached |= branch_if_open(b, loop->continuing) != 0;
    loop->in_continuing = true;
    start_block_if(b, loop->continuing, loop->continuing_reached);
}

void ir_end_loop(struct ir_builder *b, struct ir_construct *loop, ir_id break_if)
{
    if (!loop->in_continuing)
        ir_continuing(b, loop);
    /* A loop must have exactly one back edge, even if it is unreachable. SPIR-V 2.11.1, "Rules
     * for Structured Control-flow Declarations". */
    if (break_if && b->reachable) {
        loop->merge_reached = true;
        ir_terminate(b, IR_OP(BranchConditional), IR_LIST(break_if, loop->merge, loop->header));
    } else {
        ir_terminate(b, IR_OP(Branch), IR_LIST(loop->header));
    }
    close_construct(b, loop);
}

void ir_switch(struct ir_builder *b, struct ir_construct *construct, ir_id selector)
{
    open_construct(b, construct);
    construct->branch =
        open_selection(b, construct->merge, IR_OP(Switch), IR_LIST(selector, construct->merge));
}

void ir_case(struct ir_builder *b, struct ir_construct *construct, struct ir_list literals,
             bool is_default)
{
    ir_id label = ir_new_id(b->module);

    ir_break(b);
    for (size_t i = 0; i < literals.count; i++) {
        VECTOR_PUSH(b->job, &construct->cases, literals.words[i]);
        VECTOR_PUSH(b->job, &construct->cases, label);
    }
    if (is_default)
        ir_set_argument(b->module, construct->branch, 1, label);
    construct->has_default |= is_default;
    ir_start_block(b, label);
}

void ir_end_switch(struct ir_builder *b, struct ir_construct *construct)
{
    struct ir_list cases = ir_list(construct->cases.items, construct->cases.count);

    ir_break(b);
    ir_set_operation(b->module, construct->branch, IR_OP(Switch),
                     ir_join(b->module, ir_arguments_from(construct->branch, 0), cases));
    construct->merge_reached |= !construct->has_default;
    close_construct(b, construct);
}

void ir_break(struct ir_builder *b)
{
    b->construct->merge_reached |= branch_if_open(b, b->construct->merge) != 0;
}

void ir_break_unless(struct ir_builder *b, ir_id condition)
{
    ir_id next = ir_new_id(b->module);

    b->construct->merge_reached = true;
    ir_terminate(b, IR_OP(BranchConditional), IR_LIST(condition, next, b->construct->merge));
    ir_start_block(b, next);
}

void ir_continue(struct ir_builder *b)
{
    struct ir_construct *loop = b->construct;

    while (loop->branch)
        loop = loop->outer;
    loop->continuing_reached |= branch_if_open(b, loop->continuing) != 0;
}

ir_id ir_function(struct ir_builder *b, ir_id return_type, struct ir_list parameter_types,
                  ir_id *parameters)
{
    struct ir_module *module = b->module;
    ir_id type = ir_intern(b, IR_OP(TypeFunction), 0,
                           ir_join(module, IR_LIST(return_type), parameter_types));
    const struct ir_inst *function =
        ir_append(module, IR_OP(Function), return_type, IR_LIST(SpvFunctionControlMaskNone, type));
    const struct ir_inst *end =
        ir_insert(module, function->next, IR_OP(FunctionEnd), 0, 0, IR_NONE);

    for (size_t i = 0; i < parameter_types.count; i++)
        parameters[i] =
            ir_insert(module, end, IR_OP(FunctionParameter), parameter_types.words[i], 0, IR_NONE)
                ->result;
    ir_insert(module, end, IR_OP(Label), 0, 0, IR_NONE);
    ir_place_before(b, end);
    return function->result;
}

void ir_end_function(struct ir_builder *b)
{
    const struct ir_inst *function = ir_function_of(b->module, b->cursor);
    bool returns = b->reachable && ir_def(b->module, function->type)->op == IR_OP(TypeVoid);

    if (!ir_is_terminator(b->cursor->previous))
        ir_terminate(b, returns ? IR_OP(Return) : IR_OP(Unreachable), IR_NONE);
    b->cursor = NULL;
}

/* DebugFunctionDefinition has to stay in the first block. */
void ir_place_after_prologue(struct ir_builder *b, const struct ir_inst *function)
{
    ir_place_after(b, ir_first_block(function));
    while (ir_is_non_semantic(b->module, b->cursor))
        ir_place_before(b, ir_next(b->cursor));
}

void ir_add_parameters(struct ir_builder *b, const struct ir_inst *function, struct ir_list types,
                       const ir_id *parameters)
{
    struct ir_list signature =
        ir_join(b->module, ir_arguments_from(ir_def(b->module, function->arguments[1]), 0), types);

    ir_check_parameters(b->module, function);
    for (size_t i = 0; i < types.count; i++)
        ir_insert(b->module, ir_first_block(function), IR_OP(FunctionParameter), types.words[i],
                  parameters[i], IR_NONE);
    ir_set_argument(b->module, function, 1, ir_intern(b, IR_OP(TypeFunction), 0, signature));
}

void ir_return(struct ir_builder *b, ir_id value)
{
    ir_terminate(b, value ? IR_OP(ReturnValue) : IR_OP(Return), ir_list(&value, value ? 1 : 0));
}

ir_id ir_call(struct ir_builder *b, ir_id function, struct ir_list arguments)
{
    return ir_build(b, IR_OP(FunctionCall), ir_def(b->module, function)->type,
                    ir_join(b->module, IR_LIST(function), arguments));
}
