/* Steps on stores and other effects. */
#include "audit/reduce/steps.h"
#include "ir/analysis/pointers.h"

bool reduce_has_effect(const struct ir_builder *b, const struct ir_inst *inst)
{
    if (!inst->result)
        return ir_shapes[inst->op].form == IR_FORM_STATEMENT && inst->op != IR_OP(LoopMerge) &&
               inst->op != IR_OP(SelectionMerge) && inst->op != IR_OP(FunctionEnd);
    return ir_type_of(b, inst->type)->op == IR_OP(TypeVoid) || inst->op == IR_OP(FunctionCall) ||
           ir_written_pointer(inst) || !strncmp(ir_op_name(inst->op), "OpAtomic", 8);
}

static bool is_local(SpvStorageClass storage)
{
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
           storage == SpvStorageClassWorkgroup;
}

const struct ir_inst *reduce_local_target(const struct ir_builder *b, const struct ir_inst *inst)
{
    struct ir_access_path path;

    if (inst->op != IR_OP(Store) || !is_local(ir_storage_of(b, inst->arguments[0])))
        return NULL;
    return ir_trace_pointer(b, inst->arguments[0], &path) ? path.root : NULL;
}

/* --- Removing them. Local stores are apart: without one, a load is often undefined. --- */

static bool is_effect(struct reduce_edit *edit, const struct ir_inst *inst)
{
    return inst->parent && reduce_has_effect(edit->b, inst) &&
           !reduce_local_target(edit->b, inst) &&
           (!inst->result || inst->result != edit->reduction->culprit);
}

static bool is_local_store(struct reduce_edit *edit, const struct ir_inst *inst)
{
    return reduce_local_target(edit->b, inst);
}

static void remove_effect(struct reduce_edit *edit, const struct ir_inst *inst)
{
    if (inst->type)
        reduce_replace(edit->b, inst, reduce_zero(edit->b, inst->type));
    else
        ir_remove(edit->b->module, inst);
}

const struct reduce_step reduce_effects = {is_effect, remove_effect};
const struct reduce_step reduce_local_stores = {is_local_store, remove_effect};

/* --- Sending a value straight to an output, so that the code after it dies --- */

static bool is_output_store(const struct ir_builder *b, const struct ir_inst *inst)
{
    return inst->op == IR_OP(Store) && !is_local(ir_storage_of(b, inst->arguments[0]));
}

/* Where a store to an output goes; for a component, its whole vector. False for other
 * instructions. */
static bool trace_output(const struct ir_builder *b, const struct ir_inst *inst,
                         struct ir_access_path *path)
{
    if (!is_output_store(b, inst) || !ir_trace_pointer(b, inst->arguments[0], path))
        return false;
    if (path->count && ir_components(b, ir_path_type(b, path, path->count - 1)) > 1)
        path->count--;
    return ir_scalar_of(b, ir_path_type(b, path, path->count)) != IR_OTHER;
}

/* The store whose output loses the least of `value`, or NULL. */
static const struct ir_inst *best_output_store(const struct ir_builder *b, ir_id value)
{
    const struct ir_inst *best = NULL;
    unsigned best_score = 0;

    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        struct ir_access_path path;

        if (!trace_output(b, inst, &path))
            continue;
        ir_id type = ir_path_type(b, &path, path.count);
        enum ir_scalar from = ir_scalar_of(b, value), to = ir_scalar_of(b, type);
        unsigned score = 4 * (ir_is_float(from) == ir_is_float(to)) +
                         2 * (ir_components(b, type) >= ir_components(b, value)) + (from == to);
        if (score >= best_score) {
            best = inst;
            best_score = score;
        }
    }
    return best;
}

/* A discard would hide the output, and keep alive the code that decides it. */
static bool is_discard_in_void_function(const struct ir_builder *b, const struct ir_inst *inst)
{
    return (inst->op == IR_OP(Kill) || inst->op == IR_OP(TerminateInvocation)) &&
           ir_type_of(b, ir_function_of(b->module, inst)->type)->op == IR_OP(TypeVoid);
}

/* A store that stays needs a value that dominates it. One that moves takes element 0 of arrays,
 * where invocations may then race. */
enum { STORE_STAYS, STORE_MOVES, STORE_VARIANTS };

static void output_value(struct reduce_edit *edit, const struct ir_inst *inst)
{
    struct ir_builder *b = edit->b;
    const struct ir_inst *store = best_output_store(b, inst->result);
    struct ir_access_path path;

    if (!store || !trace_output(b, store, &path))
        return;
    ir_place_after(b, edit->variant == STORE_MOVES ? inst : store);
    for (uint32_t i = 0; edit->variant == STORE_MOVES && i < path.count; i++) {
        if (ir_def(b->module, path.indices[i])->parent)
            path.indices[i] = ir_u32(b, 0);
    }
    ir_id pointer = path.count ? ir_path_pointer(b, &path, path.count) : path.root->result;
    ir_store(b, pointer, reduce_convert(b, ir_pointee(b, pointer), inst->result));

    const struct ir_inst *kept = b->cursor->previous;
    IR_FOR_EACH_IN(other, b->module, IR_FUNCTIONS) {
        if (other != kept && is_output_store(b, other))
            ir_remove(b->module, other);
        else if (is_discard_in_void_function(b, other))
            ir_set_operation(b->module, other, IR_OP(Return), IR_NONE);
    }
}

static bool is_value(struct reduce_edit *edit, const struct ir_inst *inst)
{
    return reduce_is_plain_value(edit->b, inst);
}

static bool is_culprit(struct reduce_edit *edit, const struct ir_inst *inst)
{
    return inst->result == edit->reduction->culprit && is_value(edit, inst);
}

const struct reduce_step reduce_after_culprit = {is_culprit, output_value, STORE_VARIANTS};
const struct reduce_step reduce_after_value = {is_value, output_value, STORE_VARIANTS,
                                               .alone = true};
