/* Ending and starting blocks, and the repairs that a split in existing code calls for. */
#include "ir/builder/flow.h"

#include "ir/decorations.h"
#include "ir/operands.h"

ir_id ir_current_block(const struct ir_builder *b)
{
    const struct ir_inst *above = b->cursor->previous;
    return above->op == IR_OP(Label) ? above->result : above->parent;
}

/* The terminator of the code below the cursor, or NULL if the cursor is at the end of a block. */
static const struct ir_inst *terminator_below(const struct ir_builder *b)
{
    if (b->cursor->op == IR_OP(Label) || b->cursor->op == IR_OP(FunctionEnd))
        return NULL;
    return ir_terminator_of(b->cursor);
}

void ir_rename_parent(struct ir_module *module, ir_id block, ir_id from, ir_id to)
{
    const struct ir_inst *label = ir_def(module, block);

    if (label->op != IR_OP(Label))
        return;
    IR_FOR_EACH_PHI(phi, label) {
        for (uint32_t i = 1; i < phi->argument_count; i += 2) {
            if (phi->arguments[i] == from)
                ir_set_argument(module, phi, i, to);
        }
    }
}

void ir_terminate(struct ir_builder *b, ir_op op, struct ir_list arguments)
{
    ir_build(b, op, 0, arguments);
    b->reachable = false;
}

void ir_start_block(struct ir_builder *b, ir_id label)
{
    const struct ir_inst *terminator = terminator_below(b);
    ir_id former = ir_current_block(b);

    ir_insert(b->module, b->cursor, IR_OP(Label), 0, label, IR_NONE);
    b->reachable = true;
    if (terminator) {
        IR_FOR_EACH_ID(target, b->module, terminator)
            ir_rename_parent(b->module, target.id, former, label);
    }
}

/* OpSampledImage must be in the block that uses it, so each user below the cursor gets a copy.
 * SPIR-V 2.16.1, "Universal Validation Rules". */
static void duplicate_sampled_images(struct ir_builder *b, const struct ir_inst *terminator)
{
    IR_FOR_EACH(user, b->cursor->previous, terminator) {
        IR_FOR_EACH_ID(operand, b->module, user) {
            const struct ir_inst *image = ir_def(b->module, operand.id);

            bool moves_too = user->previous == image && user != b->cursor;
            if (image->op != IR_OP(SampledImage) || !operand.certain || moves_too)
                continue;
            const struct ir_inst *copy =
                ir_insert(b->module, user, image->op, image->type, 0, ir_arguments_from(image, 0));
            ir_copy_decorations(b->module, image->result, copy->result);
            ir_set_argument(b->module, user, operand.index, copy->result);
            b->cursor = b->cursor == user ? copy : b->cursor;
        }
    }
}

static bool leaves_body(const struct ir_inst *loop_merge, ir_id header, ir_id target)
{
    return target == loop_merge->arguments[0] || target == loop_merge->arguments[1] ||
           target == header;
}

/* OpLoopMerge must stay in the block that the back edge leads to. SPIR-V 2.11.1, "Rules for
 * Structured Control-flow Declarations". */
static void split_loop_header(struct ir_builder *b, const struct ir_inst *merge,
                              const struct ir_inst *terminator)
{
    struct ir_module *module = b->module;
    ir_id header = merge->parent, rest = ir_new_id(module);

    if (b->cursor == merge)
        b->cursor = merge->next;
    ir_move_before(module, merge, b->cursor);
    if (merge->arguments[1] == header)
        ir_set_argument(module, merge, 1, rest);
    ir_terminate(b, IR_OP(Branch), IR_LIST(rest));
    ir_start_block(b, rest);

    /* A loop header may branch to two blocks of its body without OpSelectionMerge. The block
     * that now holds the branch is no header, so it needs one. */
    if (terminator->op == IR_OP(BranchConditional) &&
        !leaves_body(merge, header, terminator->arguments[1]) &&
        !leaves_body(merge, header, terminator->arguments[2])) {
        const struct ir_inst *below = terminator->next;
        ir_id never = ir_insert(module, below, IR_OP(Label), 0, 0, IR_NONE)->result;

        ir_insert(module, below, IR_OP(Unreachable), 0, 0, IR_NONE);
        const struct ir_inst *selection = ir_insert(module, terminator, IR_OP(SelectionMerge), 0, 0,
                                                    IR_LIST(never, SpvSelectionControlMaskNone));
        b->cursor = b->cursor == terminator ? selection : b->cursor;
    }
}

void ir_prepare_split(struct ir_builder *b)
{
    const struct ir_inst *terminator = terminator_below(b);

    if (!terminator)
        return;
    if (!ir_is_terminator(terminator))
        ir_fail(b->module, terminator, FAILURE_UNSUPPORTED, "ends a block that has to be split");
    if (b->module->held[IR_OP(SampledImage)])
        duplicate_sampled_images(b, terminator);

    const struct ir_inst *merge = ir_merge_of(terminator);
    if (merge && merge->op == IR_OP(LoopMerge))
        split_loop_header(b, merge, terminator);
}
