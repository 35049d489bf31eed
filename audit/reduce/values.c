/* Steps that give a value's users something simpler. */
#include "audit/reduce/steps.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/uses.h"
#include "ir/operands.h"

static bool is_computed(const struct ir_inst *inst)
{
    return inst->type && inst->parent && inst->op != IR_OP(FunctionParameter);
}

bool reduce_is_plain_value(const struct ir_builder *b, const struct ir_inst *inst)
{
    return is_computed(inst) && ir_scalar_of(b, inst->type) != IR_OTHER;
}

void reduce_replace(struct ir_builder *b, const struct ir_inst *inst, ir_id value)
{
    IR_FOR_EACH_USE(use, b->module, inst->result) {
        if (use->certain && use->inst->section == IR_FUNCTIONS)
            ir_set_argument(b->module, use->inst, use->index, value);
    }
    ir_remove(b->module, inst);
}

static bool is_aggregate(const struct ir_builder *b, ir_id type)
{
    ir_op op = ir_type_of(b, type)->op;
    return op == IR_OP(TypeMatrix) || op == IR_OP(TypeStruct) || op == IR_OP(TypeArray);
}

ir_id reduce_zero(struct ir_builder *b, ir_id type)
{
    if (ir_scalar_of(b, type) != IR_OTHER)
        return ir_constant_like(b, type, 0);
    return is_aggregate(b, type) ? ir_null(b, type) : ir_intern(b, IR_OP(Undef), type, IR_NONE);
}

ir_id reduce_convert(struct ir_builder *b, ir_id type, ir_id value)
{
    uint32_t have = ir_components(b, value), wanted = ir_components(b, type);
    uint32_t arguments[2 + IR_COMPONENT_LIMIT];

    value = ir_convert(b, ir_scalar_of(b, type), value);
    if (have >= wanted)
        return ir_slice(b, value, 0, wanted);
    if (have == 1)
        return ir_splat(b, value, wanted);
    arguments[0] = arguments[1] = value;
    for (uint32_t i = 0; i < wanted; i++)
        arguments[2 + i] = MIN(i, have - 1);
    return ir_build(b, IR_OP(VectorShuffle), type, ir_list(arguments, 2 + wanted));
}

static bool is_replaceable(const struct reduce_edit *edit, const struct ir_inst *inst)
{
    return is_computed(inst) && inst->result != edit->reduction->culprit;
}

/* --- A constant of the value that it had --- */

static bool is_known(struct reduce_edit *edit, const struct ir_inst *inst)
{
    const struct known_value *value = ir_table_get(edit->values, inst->result);
    return value && value->is_known && is_replaceable(edit, inst);
}

static void use_known(struct reduce_edit *edit, const struct ir_inst *inst)
{
    struct ir_builder *b = edit->b;
    const struct known_value *value = ir_table_get(edit->values, inst->result);
    uint32_t count = ir_components(b, inst->type);
    ir_id parts[IR_COMPONENT_LIMIT] = {0};

    for (uint32_t i = 0; i < count; i++)
        parts[i] = ir_constant(b, ir_scalar_of(b, inst->type), value->bits[i]);
    reduce_replace(b, inst,
                   count == 1
                       ? parts[0]
                       : ir_intern(b, IR_OP(ConstantComposite), inst->type, ir_list(parts, count)));
}

const struct reduce_step reduce_to_known = {is_known, use_known};

/* --- Zero, then one: the number is the variant --- */

static bool has_number(struct reduce_edit *edit, const struct ir_inst *inst)
{
    return is_replaceable(edit, inst) && (reduce_is_plain_value(edit->b, inst) ||
                                          (!edit->variant && is_aggregate(edit->b, inst->type)));
}

static void use_number(struct reduce_edit *edit, const struct ir_inst *inst)
{
    struct ir_builder *b = edit->b;
    reduce_replace(b, inst,
                   edit->variant ? ir_number_like(b, inst->type, 1) : reduce_zero(b, inst->type));
}

const struct reduce_step reduce_to_number = {has_number, use_number, .variants = 2};

/* --- One of the shader's inputs, for faults that a compiler folds away on constants --- */

static bool loads_input(const struct ir_builder *b, const struct ir_inst *inst)
{
    struct ir_access_path path;

    if (inst->op != IR_OP(Load) || !ir_trace_pointer(b, inst->arguments[0], &path))
        return false;
    for (uint32_t i = 0; i < path.count; i++) {
        if (ir_def(b->module, path.indices[i])->parent)
            return false;
    }
    SpvStorageClass storage = ir_storage_of(b, path.root->result);
    return storage == SpvStorageClassInput || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassPushConstant || storage == SpvStorageClassStorageBuffer;
}

/* The nearest load of one with the same scalar, above `inst` in its function; or NULL. */
static const struct ir_inst *input_above(const struct ir_builder *b, const struct ir_inst *inst)
{
    for (const struct ir_inst *above = inst->previous; above->parent; above = above->previous) {
        if (above->op == IR_OP(Load) &&
            ir_scalar_of(b, above->type) == ir_scalar_of(b, inst->type) && loads_input(b, above))
            return above;
    }
    return NULL;
}

static bool has_input(struct reduce_edit *edit, const struct ir_inst *inst)
{
    return is_replaceable(edit, inst) && reduce_is_plain_value(edit->b, inst) &&
           inst->op != IR_OP(Phi) && !loads_input(edit->b, inst) && input_above(edit->b, inst);
}

/* It loads anew, since the load above need not dominate this place. */
static void use_input(struct reduce_edit *edit, const struct ir_inst *inst)
{
    struct ir_builder *b = edit->b;
    struct ir_access_path path;

    ir_trace_pointer(b, input_above(b, inst)->arguments[0], &path);
    ir_place_before(b, inst);
    ir_id pointer = path.count ? ir_path_pointer(b, &path, path.count) : path.root->result;
    reduce_replace(b, inst, reduce_convert(b, inst->type, ir_load(b, pointer)));
}

const struct reduce_step reduce_to_input = {has_input, use_input};

/* --- For a load, what the block has stored there --- */

/* The last store in the load's block to the same place, or to a part or a whole of it; or NULL. */
static const struct ir_inst *store_above(const struct ir_builder *b, const struct ir_inst *load,
                                         struct ir_access_path *read,
                                         struct ir_access_path *written)
{
    ir_trace_pointer(b, load->arguments[0], read);
    for (const struct ir_inst *inst = load; inst->op != IR_OP(Label); inst = inst->previous) {
        if (inst->op != IR_OP(Store))
            continue;
        ir_trace_pointer(b, inst->arguments[0], written);
        if (written->root == read->root &&
            !memcmp(read->indices, written->indices,
                    MIN(read->count, written->count) * sizeof(ir_id)))
            return inst;
    }
    return NULL;
}

static bool is_stored(struct reduce_edit *edit, const struct ir_inst *inst)
{
    struct ir_access_path read, written;

    if (inst->op != IR_OP(Load) || !is_replaceable(edit, inst))
        return false;
    const struct ir_inst *store = store_above(edit->b, inst, &read, &written);
    return store && (read.count >= written.count || reduce_is_plain_value(edit->b, inst));
}

static void use_stored(struct reduce_edit *edit, const struct ir_inst *load)
{
    struct ir_builder *b = edit->b;
    struct ir_access_path read, written;
    ir_id value = store_above(b, load, &read, &written)->arguments[1];

    ir_place_before(b, load);
    for (uint32_t i = written.count; i < read.count; i++)
        value = ir_extract(b, value, ir_picked_member(b, read.indices[i]));
    reduce_replace(b, load,
                   read.count < written.count ? reduce_convert(b, load->type, value) : value);
}

const struct reduce_step reduce_to_stored = {is_stored, use_stored};

/* --- One of its operands --- */

/* The variant counts the operands that fit and are no constants. 0 if there are too few. */
static ir_id fitting_operand(const struct reduce_edit *edit, const struct ir_inst *inst)
{
    const struct ir_builder *b = edit->b;
    enum ir_scalar scalar = ir_scalar_of(b, inst->type);
    uint32_t count = 0;

    IR_FOR_EACH_ID(operand, b->module, inst) {
        const struct ir_inst *value = ir_def(b->module, operand.id);
        bool fits = value->type == inst->type ||
                    (scalar != IR_OTHER && value->type && ir_scalar_of(b, value->type) == scalar);

        if (operand.certain && value->parent && fits && count++ == edit->variant)
            return operand.id;
    }
    return 0;
}

static bool has_operand(struct reduce_edit *edit, const struct ir_inst *inst)
{
    return is_replaceable(edit, inst) && inst->op != IR_OP(Phi) && fitting_operand(edit, inst);
}

static void use_operand(struct reduce_edit *edit, const struct ir_inst *inst)
{
    struct ir_builder *b = edit->b;
    ir_id value = fitting_operand(edit, inst);

    ir_place_before(b, inst);
    if (ir_def(b->module, value)->type != inst->type)
        value = reduce_convert(b, inst->type, value);
    reduce_replace(b, inst, value);
}

const struct reduce_step reduce_to_operand = {has_operand, use_operand, .variants = 3};
