/* The faults. A function's name says what goes wrong, and its row in the table where.
 *
 * Those of the family `compiler` crash, hang or refuse the pipeline. Faults touch only 32-bit
 * code, and treat every module alike, also those that `audit` generates. faults_test.c demands
 * that each keeps modules valid and changes the result of a shader in shaders/. */
#include "tests/planted/faults.h"

#include "ir/analysis/pointers.h"
#include "ir/analysis/uses.h"

/* --- What the faults share --- */

static const struct ir_inst *source_of(const struct ir_builder *b, const struct ir_inst *inst,
                                       uint32_t index)
{
    return ir_def(b->module, ir_argument(b, inst, index));
}

static bool is_constant(const struct ir_builder *b, ir_id value)
{
    uint64_t bits;
    return ir_read_constant(b, value, 0, &bits);
}

static bool has_bits(const struct ir_builder *b, ir_id value, uint64_t wanted)
{
    uint64_t bits;
    return ir_read_splat(b, value, &bits) && bits == wanted;
}

/* Another operation on the same operands. */
static ir_id computed_as(struct ir_builder *b, const struct ir_inst *inst, ir_op op)
{
    return ir_build(b, op, inst->type, ir_arguments_from(inst, 0));
}

static ir_id right_result(struct ir_builder *b, const struct ir_inst *inst)
{
    return computed_as(b, inst, inst->op);
}

static ir_id set_argument(struct ir_builder *b, const struct ir_inst *inst, uint32_t index,
                          uint32_t word)
{
    ir_set_argument(b->module, inst, index, word);
    return FAULT_PLANTED;
}

static ir_id swap_arguments(struct ir_builder *b, const struct ir_inst *inst, uint32_t i,
                            uint32_t j)
{
    ir_id first = ir_argument(b, inst, i), second = ir_argument(b, inst, j);

    if (first == second)
        return FAULT_ABSENT;
    set_argument(b, inst, i, second);
    return set_argument(b, inst, j, first);
}

static ir_id with_component(struct ir_builder *b, ir_id vector, uint32_t index, ir_id value)
{
    if (ir_components(b, vector) == 1)
        return value;
    return ir_build(b, IR_OP(CompositeInsert), ir_def(b->module, vector)->type,
                    IR_LIST(value, vector, index));
}

static ir_id with_number(struct ir_builder *b, ir_id vector, uint32_t index, double number)
{
    ir_id scalar = ir_type(b, ir_scalar_of(b, vector), 1);
    return with_component(b, vector, index, ir_number_like(b, scalar, number));
}

static ir_id with_swapped(struct ir_builder *b, ir_id vector, uint32_t i, uint32_t j)
{
    uint32_t arguments[] = {vector, vector, 0, 1, 2, 3};

    arguments[2 + i] = j;
    arguments[2 + j] = i;
    return ir_build(b, IR_OP(VectorShuffle), ir_def(b->module, vector)->type,
                    ir_list(arguments, 2 + ir_components(b, vector)));
}

/* The index before, or 0: a wrong one that stays in bounds. */
static ir_id preceding(struct ir_builder *b, ir_id index)
{
    return ir_with_bits(b, IR_OP(ISub), ir_with_bits(b, IR_GLSL(UMax), index, 1), 1);
}

static ir_id present(struct ir_builder *b, const struct ir_inst *inst)
{
    (void)b, (void)inst;
    return FAULT_PLANTED;
}

/* --- Arithmetic --- */

static ir_id three_percent_high(struct ir_builder *b, const struct ir_inst *inst)
{
    return ir_with_number(b, IR_OP(FMul), right_result(b, inst), 1.03);
}

static ir_id halved(struct ir_builder *b, const struct ir_inst *inst)
{
    return ir_with_number(b, IR_OP(FMul), right_result(b, inst), 0.5);
}

static ir_id negated(struct ir_builder *b, const struct ir_inst *inst)
{
    return ir_unary(b, IR_OP(FNegate), right_result(b, inst));
}

static ir_id result_loses_sign(struct ir_builder *b, const struct ir_inst *inst)
{
    return ir_unary(b, IR_GLSL(FAbs), right_result(b, inst));
}

static ir_id last_operand_loses_sign(struct ir_builder *b, const struct ir_inst *inst)
{
    uint32_t last = inst->argument_count - 1;

    if (is_constant(b, inst->arguments[last]))
        return FAULT_ABSENT;
    return set_argument(b, inst, last, ir_unary(b, IR_GLSL(FAbs), inst->arguments[last]));
}

static ir_id operand_stops_at_two(struct ir_builder *b, const struct ir_inst *inst)
{
    return set_argument(b, inst, 0, ir_with_number(b, IR_GLSL(FMin), inst->arguments[0], 2));
}

static ir_id zero_gives_one(struct ir_builder *b, const struct ir_inst *inst)
{
    ir_id is_zero = ir_with_number(b, IR_OP(FOrdEqual), inst->arguments[0], 0);
    ir_id one = ir_number_like(b, inst->type, 1);
    return ir_select(b, is_zero, one, right_result(b, inst));
}

static ir_id larger_magnitude_wins(struct ir_builder *b, const struct ir_inst *inst)
{
    ir_id x = ir_argument(b, inst, 0), y = ir_argument(b, inst, 1);
    ir_id size = ir_unary(b, IR_GLSL(FAbs), x);
    ir_id larger = ir_binary(b, IR_OP(FOrdGreaterThan), size, ir_unary(b, IR_GLSL(FAbs), y));
    return ir_select(b, larger, x, y);
}

static ir_id dropped_beside_zero(struct ir_builder *b, const struct ir_inst *inst)
{
    return has_bits(b, ir_argument(b, inst, 1), 0) ? inst->arguments[0] : FAULT_ABSENT;
}

static ir_id skips_last_component(struct ir_builder *b, const struct ir_inst *inst)
{
    uint32_t last = ir_components(b, inst->type) - 1;

    if (!last)
        return FAULT_ABSENT;
    ir_id untouched = ir_extract(b, inst->arguments[0], last);
    return with_component(b, right_result(b, inst), last, untouched);
}

static ir_id ignores_last_component(struct ir_builder *b, const struct ir_inst *inst)
{
    ir_id x = inst->arguments[0];
    return set_argument(b, inst, 0, with_number(b, x, ir_components(b, x) - 1, 0));
}

static ir_id ignores_fourth_component(struct ir_builder *b, const struct ir_inst *inst)
{
    return ir_components(b, inst->arguments[0]) == 4 ? ignores_last_component(b, inst)
                                                     : FAULT_ABSENT;
}

static ir_id constant_bound_dropped(struct ir_builder *b, const struct ir_inst *inst)
{
    if (!is_constant(b, ir_argument(b, inst, 2)))
        return FAULT_ABSENT;
    return ir_binary(b, IR_GLSL(FMax), inst->arguments[0], inst->arguments[1]);
}

static ir_id linear_step(struct ir_builder *b, const struct ir_inst *inst)
{
    ir_id low = ir_argument(b, inst, 0), range = ir_subtract(b, ir_argument(b, inst, 1), low);
    ir_id t = ir_binary(b, IR_OP(FDiv), ir_subtract(b, ir_argument(b, inst, 2), low), range);
    return ir_with_number(b, IR_GLSL(FMin), ir_with_number(b, IR_GLSL(FMax), t, 0), 1);
}

static ir_id operands_swapped(struct ir_builder *b, const struct ir_inst *inst)
{
    return swap_arguments(b, inst, 0, 1);
}

static ir_id constant_moved_right(struct ir_builder *b, const struct ir_inst *inst)
{
    return is_constant(b, inst->arguments[0]) ? operands_swapped(b, inst) : FAULT_ABSENT;
}

static ir_id negation_lost(struct ir_builder *b, const struct ir_inst *inst)
{
    for (uint32_t i = 0; i < 2; i++) {
        if (source_of(b, inst, i)->op == IR_OP(FNegate))
            return set_argument(b, inst, i, source_of(b, inst, i)->arguments[0]);
    }
    return FAULT_ABSENT;
}

/* x * y + constant becomes x * (y + constant). */
static ir_id fused_wrongly(struct ir_builder *b, const struct ir_inst *inst)
{
    const struct ir_inst *product = source_of(b, inst, 0);

    if (product->op != IR_OP(FMul) || !is_constant(b, inst->arguments[1]))
        return FAULT_ABSENT;
    return ir_multiply(b, product->arguments[0],
                       ir_add(b, product->arguments[1], inst->arguments[1]));
}

static ir_id constant_vector_splatted(struct ir_builder *b, const struct ir_inst *inst)
{
    ir_id factor = inst->arguments[1];
    uint64_t bits;

    if (!ir_read_constant(b, factor, 0, &bits) || has_bits(b, factor, bits))
        return FAULT_ABSENT;
    return set_argument(b, inst, 1, ir_constant_like(b, factor, bits));
}

static ir_id truncates(struct ir_builder *b, const struct ir_inst *inst)
{
    return computed_as(b, inst, IR_GLSL(Trunc));
}

static bool is_square_matrix(const struct ir_builder *b, ir_id id)
{
    return ir_type_of(b, id)->op == IR_OP(TypeMatrix) &&
           ir_element_count(b, id) == ir_components(b, ir_element_type(b, id, 0));
}

static ir_id operand_transposed(struct ir_builder *b, const struct ir_inst *inst)
{
    if (!is_square_matrix(b, inst->arguments[0]))
        return FAULT_ABSENT;
    return set_argument(b, inst, 0, ir_unary(b, IR_OP(Transpose), inst->arguments[0]));
}

static ir_id matrices_swapped(struct ir_builder *b, const struct ir_inst *inst)
{
    return source_of(b, inst, 0)->type == source_of(b, inst, 1)->type ? operands_swapped(b, inst)
                                                                      : FAULT_ABSENT;
}

static ir_id negative_constant_subtracted(struct ir_builder *b, const struct ir_inst *inst)
{
    uint64_t bits;

    if (!ir_read_splat(b, inst->arguments[1], &bits) || bits <= INT32_MAX)
        return FAULT_ABSENT;
    return computed_as(b, inst, IR_OP(ISub));
}

static ir_id operand_has_16_bits(struct ir_builder *b, const struct ir_inst *inst)
{
    return set_argument(b, inst, 0,
                        ir_with_bits(b, IR_OP(BitwiseAnd), inst->arguments[0], UINT16_MAX));
}

/* A shift in place of a division by a power of two rounds down, not towards zero. */
static ir_id rounds_down(struct ir_builder *b, const struct ir_inst *inst)
{
    uint64_t divisor;

    if (!ir_read_splat(b, inst->arguments[1], &divisor) || divisor < 2 || divisor & (divisor - 1))
        return FAULT_ABSENT;
    return set_argument(b, inst, 0,
                        ir_with_bits(b, IR_OP(BitwiseAnd), inst->arguments[0], (uint32_t)-divisor));
}

static ir_id shifts_in_zeros(struct ir_builder *b, const struct ir_inst *inst)
{
    return computed_as(b, inst, IR_OP(ShiftRightLogical));
}

static ir_id constant_shift_short(struct ir_builder *b, const struct ir_inst *inst)
{
    uint64_t count;

    if (!ir_read_splat(b, inst->arguments[1], &count) || !count)
        return FAULT_ABSENT;
    return set_argument(b, inst, 1, ir_constant_like(b, inst->arguments[1], count - 1));
}

static ir_id mask_loses_lowest_bit(struct ir_builder *b, const struct ir_inst *inst)
{
    uint64_t mask;

    if (!ir_read_splat(b, inst->arguments[1], &mask) || !mask)
        return FAULT_ABSENT;
    return set_argument(b, inst, 1, ir_constant_like(b, inst->arguments[1], mask & (mask - 1)));
}

/* --- Comparisons --- */

static ir_id true_when_equal(struct ir_builder *b, const struct ir_inst *inst)
{
    return computed_as(b, inst, IR_OP(FOrdLessThanEqual));
}

/* Wrong where both are negative. */
static ir_id compares_bits(struct ir_builder *b, const struct ir_inst *inst)
{
    ir_id x = ir_bitcast(b, IR_I32, inst->arguments[0]);
    return ir_binary(b, IR_OP(SGreaterThanEqual), x, ir_bitcast(b, IR_I32, inst->arguments[1]));
}

static ir_id never_equals_constant(struct ir_builder *b, const struct ir_inst *inst)
{
    return is_constant(b, inst->arguments[1]) ? ir_constant_like(b, inst->type, false)
                                              : FAULT_ABSENT;
}

static ir_id compares_unsigned(struct ir_builder *b, const struct ir_inst *inst)
{
    return computed_as(b, inst, IR_OP(UGreaterThanEqual));
}

static ir_id compares_signed(struct ir_builder *b, const struct ir_inst *inst)
{
    return computed_as(b, inst, IR_OP(SLessThan));
}

static ir_id inverted(struct ir_builder *b, const struct ir_inst *inst)
{
    return ir_not(b, right_result(b, inst));
}

static ir_id second_operand_ignored(struct ir_builder *b, const struct ir_inst *inst)
{
    (void)b;
    return inst->arguments[0];
}

/* --- Conversions --- */

static ir_id rounds_to_nearest(struct ir_builder *b, const struct ir_inst *inst)
{
    return set_argument(b, inst, 0, ir_unary(b, IR_GLSL(RoundEven), inst->arguments[0]));
}

static ir_id result_has_8_bits(struct ir_builder *b, const struct ir_inst *inst)
{
    return ir_with_bits(b, IR_OP(BitwiseAnd), right_result(b, inst), UINT8_MAX);
}

static ir_id converts_unsigned(struct ir_builder *b, const struct ir_inst *inst)
{
    return computed_as(b, inst, IR_OP(ConvertUToF));
}

static ir_id converts_the_number(struct ir_builder *b, const struct ir_inst *inst)
{
    if (ir_scalar_of(b, inst->type) != IR_F32 || ir_scalar_of(b, inst->arguments[0]) != IR_I32)
        return FAULT_ABSENT;
    return computed_as(b, inst, IR_OP(ConvertSToF));
}

static ir_id first_components_swapped(struct ir_builder *b, const struct ir_inst *inst)
{
    return with_swapped(b, right_result(b, inst), 0, 1);
}

/* --- Control flow --- */

static ir_id first_case_missed(struct ir_builder *b, const struct ir_inst *inst)
{
    enum { DEFAULT = 1, LITERAL, TARGET };

    if (inst->argument_count <= TARGET || inst->arguments[TARGET] == inst->arguments[DEFAULT])
        return FAULT_ABSENT;
    return set_argument(b, inst, LITERAL, inst->arguments[LITERAL] ^ UINT32_C(1) << 29);
}

static ir_id constant_choices_swapped(struct ir_builder *b, const struct ir_inst *inst)
{
    return is_constant(b, inst->arguments[1]) && is_constant(b, inst->arguments[2])
               ? swap_arguments(b, inst, 1, 2)
               : FAULT_ABSENT;
}

static ir_id vector_choices_swapped(struct ir_builder *b, const struct ir_inst *inst)
{
    return ir_components(b, inst->type) > 1 ? swap_arguments(b, inst, 1, 2) : FAULT_ABSENT;
}

static ir_id last_edge_gives_zero(struct ir_builder *b, const struct ir_inst *inst)
{
    const struct ir_inst *merge = ir_merge_of(ir_terminator_of(inst));
    uint32_t last = inst->argument_count - 2;

    /* A loop whose counter stays zero would never end. */
    if ((merge && merge->op == IR_OP(LoopMerge)) || ir_scalar_of(b, inst->type) == IR_OTHER ||
        has_bits(b, ir_argument(b, inst, last), 0))
        return FAULT_ABSENT;
    return set_argument(b, inst, last, ir_constant_like(b, inst->type, 0));
}

/* The merge block of the selection that a branch opens, or 0. */
static ir_id selection_merge(const struct ir_inst *branch)
{
    const struct ir_inst *merge = ir_merge_of(branch);
    return merge && merge->op == IR_OP(SelectionMerge) ? merge->arguments[0] : 0;
}

static ir_id else_never_taken(struct ir_builder *b, const struct ir_inst *inst)
{
    if (!selection_merge(inst) || selection_merge(inst) == inst->arguments[2])
        return FAULT_ABSENT;
    return set_argument(b, inst, 0, ir_bool(b, true));
}

static ir_id arms_swapped_after_test(struct ir_builder *b, const struct ir_inst *inst)
{
    ir_op test = source_of(b, inst, 0)->op;

    if (!selection_merge(inst) || test < IR_OP(IEqual) || test > IR_OP(FUnordGreaterThanEqual))
        return FAULT_ABSENT;
    return swap_arguments(b, inst, 1, 2);
}

static bool is_loop_merge(struct ir_builder *b, ir_id block)
{
    IR_FOR_EACH_USE(use, b->module, block) {
        if (use->inst->op == IR_OP(LoopMerge) && use->index == 0)
            return true;
    }
    return false;
}

static ir_id last_turn_skipped(struct ir_builder *b, const struct ir_inst *inst)
{
    const struct ir_inst *test = source_of(b, inst, 0);

    if ((test->op != IR_OP(SLessThan) && test->op != IR_OP(ULessThan)) ||
        !is_loop_merge(b, inst->arguments[2]))
        return FAULT_ABSENT;
    ir_id next = ir_with_bits(b, IR_OP(IAdd), test->arguments[0], 1);
    return set_argument(b, inst, 0, ir_binary(b, test->op, next, test->arguments[1]));
}

/* In an `if` without an `else`, where the code goes on as if the test had failed. */
static ir_id discard_dropped(struct ir_builder *b, const struct ir_inst *inst)
{
    IR_FOR_EACH_USE(use, b->module, inst->parent) {
        ir_id merge = use->inst->op == IR_OP(BranchConditional) ? selection_merge(use->inst) : 0;

        if (merge && merge == use->inst->arguments[2] && merge != inst->parent &&
            !ir_next_phi(ir_def(b->module, merge))) {
            ir_set_operation(b->module, inst, IR_OP(Branch), IR_LIST(merge));
            return FAULT_PLANTED;
        }
    }
    return FAULT_ABSENT;
}

static ir_id arguments_swapped(struct ir_builder *b, const struct ir_inst *inst)
{
    if (inst->argument_count < 3 || source_of(b, inst, 1)->type != source_of(b, inst, 2)->type)
        return FAULT_ABSENT;
    return swap_arguments(b, inst, 1, 2);
}

/* --- Memory --- */

/* a[i + constant] becomes a[i]. */
static ir_id index_offset_lost(struct ir_builder *b, const struct ir_inst *inst)
{
    for (uint32_t i = 1; i < inst->argument_count; i++) {
        const struct ir_inst *sum = source_of(b, inst, i);

        if (sum->op == IR_OP(IAdd) && is_constant(b, sum->arguments[1]) &&
            !has_bits(b, sum->arguments[1], 0))
            return set_argument(b, inst, i, sum->arguments[0]);
    }
    return FAULT_ABSENT;
}

static bool points_into(const struct ir_builder *b, const struct ir_inst *access,
                        SpvStorageClass storage)
{
    return ir_storage_of(b, access->arguments[0]) == storage;
}

static ir_id variable_index_low(struct ir_builder *b, const struct ir_inst *access)
{
    struct ir_access_path path;

    if (!ir_trace_pointer(b, access->arguments[0], &path) || !ir_pointee(b, path.root->result))
        return FAULT_ABSENT;
    for (uint32_t i = 0; i < path.count; i++) {
        if (!is_constant(b, path.indices[i]) && ir_width(ir_scalar_of(b, path.indices[i])) == 32) {
            path.indices[i] = preceding(b, path.indices[i]);
            return set_argument(b, access, 0, ir_path_pointer(b, &path, path.count));
        }
    }
    return FAULT_ABSENT;
}

static ir_id uniform_index_low(struct ir_builder *b, const struct ir_inst *inst)
{
    return points_into(b, inst, SpvStorageClassUniform) ? variable_index_low(b, inst)
                                                        : FAULT_ABSENT;
}

static ir_id workgroup_index_low(struct ir_builder *b, const struct ir_inst *inst)
{
    return points_into(b, inst, SpvStorageClassWorkgroup) ? variable_index_low(b, inst)
                                                          : FAULT_ABSENT;
}

static ir_id uniform_z_reads_y(struct ir_builder *b, const struct ir_inst *inst)
{
    struct ir_access_path path;

    if (!points_into(b, inst, SpvStorageClassUniform) ||
        !ir_trace_pointer(b, inst->arguments[0], &path) || !path.count ||
        ir_components(b, ir_path_type(b, &path, path.count - 1)) == 1 ||
        !has_bits(b, path.indices[path.count - 1], 2))
        return FAULT_ABSENT;
    path.indices[path.count - 1] = ir_u32(b, 1);
    return set_argument(b, inst, 0, ir_path_pointer(b, &path, path.count));
}

static ir_id input_w_is_one(struct ir_builder *b, const struct ir_inst *inst)
{
    if (!points_into(b, inst, SpvStorageClassInput) || ir_components(b, inst->type) != 4)
        return FAULT_ABSENT;
    return with_number(b, right_result(b, inst), 3, 1);
}

/* A square matrix in a buffer, or one of its columns, is read in the other order. */
static ir_id matrix_order_swapped(struct ir_builder *b, const struct ir_inst *inst)
{
    struct ir_access_path path;
    uint64_t column;

    if (!points_into(b, inst, SpvStorageClassUniform))
        return FAULT_ABSENT;
    if (is_square_matrix(b, inst->type))
        return ir_unary(b, IR_OP(Transpose), right_result(b, inst));
    if (!ir_trace_pointer(b, inst->arguments[0], &path) || !path.count ||
        !is_square_matrix(b, ir_path_type(b, &path, path.count - 1)) ||
        !ir_read_constant(b, path.indices[path.count - 1], 0, &column))
        return FAULT_ABSENT;
    ir_id matrix = ir_load(b, ir_path_pointer(b, &path, path.count - 1));
    return ir_extract(b, ir_unary(b, IR_OP(Transpose), matrix), (uint32_t)column);
}

static ir_id conditional_constant_dropped(struct ir_builder *b, const struct ir_inst *inst)
{
    ir_id value = inst->arguments[1];

    if (!is_constant(b, value) || ir_scalar_of(b, value) != IR_F32 ||
        inst->parent == ir_first_block(ir_function_of(b->module, inst))->result)
        return FAULT_ABSENT;
    ir_remove(b->module, inst);
    return FAULT_PLANTED;
}

static ir_id private_z_not_written(struct ir_builder *b, const struct ir_inst *inst)
{
    ir_id value = inst->arguments[1];

    if (!points_into(b, inst, SpvStorageClassPrivate) || ir_components(b, value) != 3)
        return FAULT_ABSENT;
    ir_id old = ir_extract(b, ir_load(b, inst->arguments[0]), 2);
    return set_argument(b, inst, 1, with_component(b, value, 2, old));
}

static ir_id returns_new_value(struct ir_builder *b, const struct ir_inst *inst)
{
    return ir_add(b, right_result(b, inst), ir_argument(b, inst, 3));
}

static ir_id exchanges(struct ir_builder *b, const struct ir_inst *inst)
{
    return computed_as(b, inst, IR_OP(AtomicExchange));
}

/* --- Sampling --- */

enum { COORDINATE = 1, OPERAND_MASK, FIRST_OPERAND };

static bool has_shape(const struct ir_builder *b, const struct ir_inst *inst, SpvDim dimension,
                      bool arrayed)
{
    const struct ir_inst *type = ir_type_of(b, inst->arguments[0]);

    if (type->op == IR_OP(TypeSampledImage))
        type = ir_def(b->module, type->arguments[0]);
    return ir_argument(b, type, 1) == dimension && ir_argument(b, type, 3) == arrayed;
}

static uint32_t image_operands(const struct ir_inst *inst)
{
    return inst->argument_count > OPERAND_MASK ? inst->arguments[OPERAND_MASK] : 0;
}

static ir_id coordinates_swapped(struct ir_builder *b, const struct ir_inst *inst)
{
    if (!has_shape(b, inst, SpvDim2D, false))
        return FAULT_ABSENT;
    return set_argument(b, inst, COORDINATE, with_swapped(b, inst->arguments[COORDINATE], 0, 1));
}

static ir_id cube_mirrored(struct ir_builder *b, const struct ir_inst *inst)
{
    ir_id direction = inst->arguments[COORDINATE];

    if (!has_shape(b, inst, SpvDimCube, false))
        return FAULT_ABSENT;
    ir_id x = ir_unary(b, IR_OP(FNegate), ir_extract(b, direction, 0));
    return set_argument(b, inst, COORDINATE, with_component(b, direction, 0, x));
}

static ir_id layer_is_zero(struct ir_builder *b, const struct ir_inst *inst)
{
    if (!has_shape(b, inst, SpvDim2D, true))
        return FAULT_ABSENT;
    return set_argument(b, inst, COORDINATE, with_number(b, inst->arguments[COORDINATE], 2, 0));
}

static ir_id level_one_high(struct ir_builder *b, const struct ir_inst *inst)
{
    if (!(image_operands(inst) & SpvImageOperandsLodMask))
        return FAULT_ABSENT;
    return set_argument(b, inst, FIRST_OPERAND,
                        ir_with_number(b, IR_OP(FAdd), ir_argument(b, inst, FIRST_OPERAND), 1));
}

static ir_id bias_ignored(struct ir_builder *b, const struct ir_inst *inst)
{
    if (!(image_operands(inst) & SpvImageOperandsBiasMask))
        return FAULT_ABSENT;
    return set_argument(b, inst, FIRST_OPERAND, ir_f32(b, 0));
}

static ir_id offset_ignored(struct ir_builder *b, const struct ir_inst *inst)
{
    uint32_t last = inst->argument_count - 1;

    /* Operands stand in the order of their bits, so it is the last if its bit is the highest. */
    if (image_operands(inst) / SpvImageOperandsConstOffsetMask != 1 ||
        has_bits(b, inst->arguments[last], 0))
        return FAULT_ABSENT;
    return set_argument(b, inst, last, ir_constant_like(b, inst->arguments[last], 0));
}

static ir_id red_and_blue_swapped(struct ir_builder *b, const struct ir_inst *inst)
{
    return with_swapped(b, right_result(b, inst), 0, 2);
}

static ir_id comparison_inverted(struct ir_builder *b, const struct ir_inst *inst)
{
    if (ir_scalar_of(b, inst->type) != IR_F32)
        return FAULT_ABSENT;
    ir_id one = ir_number_like(b, inst->type, 1);
    return ir_subtract(b, one, right_result(b, inst));
}

static ir_id column_one_low(struct ir_builder *b, const struct ir_inst *inst)
{
    ir_id texel = inst->arguments[COORDINATE];
    ir_id x = preceding(b, ir_extract(b, texel, 0));
    return set_argument(b, inst, COORDINATE, with_component(b, texel, 0, x));
}

static ir_id written_green_is_zero(struct ir_builder *b, const struct ir_inst *inst)
{
    if (ir_components(b, inst->arguments[2]) == 1)
        return FAULT_ABSENT;
    return set_argument(b, inst, 2, with_number(b, inst->arguments[2], 1, 0));
}

static ir_id along_y(struct ir_builder *b, const struct ir_inst *inst)
{
    return computed_as(b, inst, IR_OP(DPdy));
}

const struct fault faults[] = {
    {"log2-inexact", "arithmetic", IR_GLSL(Log2), three_percent_high},
    {"log2-below-one", "arithmetic", IR_GLSL(Log2), result_loses_sign},
    {"exp2-large", "arithmetic", IR_GLSL(Exp2), operand_stops_at_two},
    {"inversesqrt-inexact", "arithmetic", IR_GLSL(InverseSqrt), three_percent_high},
    {"sqrt-zero", "arithmetic", IR_GLSL(Sqrt), zero_gives_one},
    {"sin-negative", "arithmetic", IR_GLSL(Sin), last_operand_loses_sign},
    {"fmax-magnitude", "arithmetic", IR_GLSL(FMax), larger_magnitude_wins},
    {"fmax-constant-zero", "arithmetic", IR_GLSL(FMax), dropped_beside_zero},
    {"fmin-vector", "arithmetic", IR_GLSL(FMin), skips_last_component},
    {"fabs-vector", "arithmetic", IR_GLSL(FAbs), skips_last_component, IR_STAGE_FRAGMENT},
    {"fclamp-constant", "arithmetic", IR_GLSL(FClamp), constant_bound_dropped},
    {"smoothstep-linear", "arithmetic", IR_GLSL(SmoothStep), linear_step},
    {"fmix-swapped", "arithmetic", IR_GLSL(FMix), operands_swapped},
    {"floor-negative", "arithmetic", IR_GLSL(Floor), truncates},
    {"fract-negative", "arithmetic", IR_GLSL(Fract), last_operand_loses_sign},
    {"fadd-negation", "arithmetic", IR_OP(FAdd), negation_lost},
    {"fadd-product", "arithmetic", IR_OP(FAdd), fused_wrongly},
    {"fsub-constant", "arithmetic", IR_OP(FSub), constant_moved_right},
    {"fmul-constant-vector", "arithmetic", IR_OP(FMul), constant_vector_splatted},
    {"fdiv-negative", "arithmetic", IR_OP(FDiv), last_operand_loses_sign},
    {"dot-inexact", "arithmetic", IR_OP(Dot), three_percent_high, IR_STAGE_VERTEX},
    {"dot-fourth", "arithmetic", IR_OP(Dot), ignores_fourth_component},
    {"matrix-vector-order", "arithmetic", IR_OP(MatrixTimesVector), operand_transposed},
    {"matrix-matrix-order", "arithmetic", IR_OP(MatrixTimesMatrix), matrices_swapped},
    {"iadd-negative-constant", "arithmetic", IR_OP(IAdd), negative_constant_subtracted},
    {"imul-large", "arithmetic", IR_OP(IMul), operand_has_16_bits},
    {"sdiv-power-of-two", "arithmetic", IR_OP(SDiv), rounds_down},
    {"shift-right-negative", "arithmetic", IR_OP(ShiftRightArithmetic), shifts_in_zeros},
    {"shift-left-constant", "arithmetic", IR_OP(ShiftLeftLogical), constant_shift_short},
    {"and-constant", "arithmetic", IR_OP(BitwiseAnd), mask_loses_lowest_bit},

    {"less-when-equal", "comparison", IR_OP(FOrdLessThan), true_when_equal},
    {"greater-equal-negative", "comparison", IR_OP(FOrdGreaterThanEqual), compares_bits},
    {"equal-constant", "comparison", IR_OP(FOrdEqual), never_equals_constant},
    {"signed-as-unsigned", "comparison", IR_OP(SGreaterThanEqual), compares_unsigned},
    {"unsigned-as-signed", "comparison", IR_OP(ULessThan), compares_signed},
    {"not-equal-inverted", "comparison", IR_OP(INotEqual), inverted, IR_STAGE_FRAGMENT},
    {"any-last", "comparison", IR_OP(Any), ignores_last_component},
    {"logical-or-first", "comparison", IR_OP(LogicalOr), second_operand_ignored},

    {"float-to-int-rounds", "conversion", IR_OP(ConvertFToS), rounds_to_nearest},
    {"float-to-uint-large", "conversion", IR_OP(ConvertFToU), result_has_8_bits},
    {"int-to-float-negative", "conversion", IR_OP(ConvertSToF), converts_unsigned},
    {"uint-to-float-large", "conversion", IR_OP(ConvertUToF), operand_has_16_bits},
    {"bitcast-converts", "conversion", IR_OP(Bitcast), converts_the_number},
    {"unpack-half-order", "conversion", IR_GLSL(UnpackHalf2x16), first_components_swapped},

    {"switch-first-case", "control-flow", IR_OP(Switch), first_case_missed},
    {"select-constants", "control-flow", IR_OP(Select), constant_choices_swapped},
    {"select-vector", "control-flow", IR_OP(Select), vector_choices_swapped},
    {"phi-last-edge", "control-flow", IR_OP(Phi), last_edge_gives_zero},
    {"branch-else", "control-flow", IR_OP(BranchConditional), else_never_taken},
    {"branch-comparison", "control-flow", IR_OP(BranchConditional), arms_swapped_after_test},
    {"loop-last-turn", "control-flow", IR_OP(BranchConditional), last_turn_skipped},
    {"discard-dropped", "control-flow", IR_OP(Kill), discard_dropped},
    {"call-arguments", "control-flow", IR_OP(FunctionCall), arguments_swapped},

    {"index-offset", "memory", IR_OP(AccessChain), index_offset_lost},
    {"load-index", "memory", IR_OP(Load), uniform_index_low},
    {"load-component", "memory", IR_OP(Load), uniform_z_reads_y},
    {"load-input", "memory", IR_OP(Load), input_w_is_one, IR_STAGE_VERTEX},
    {"load-matrix-order", "memory", IR_OP(Load), matrix_order_swapped},
    {"store-dropped", "memory", IR_OP(Store), conditional_constant_dropped},
    {"store-partial", "memory", IR_OP(Store), private_z_not_written},
    {"workgroup-index", "memory", IR_OP(Load), workgroup_index_low},
    {"atomic-add-result", "memory", IR_OP(AtomicIAdd), returns_new_value},
    {"atomic-max-exchanges", "memory", IR_OP(AtomicUMax), exchanges},

    {"sample-coordinates", "sampling", IR_OP(ImageSampleImplicitLod), coordinates_swapped},
    {"sample-swizzle", "sampling", IR_OP(ImageSampleImplicitLod), red_and_blue_swapped},
    {"sample-bias", "sampling", IR_OP(ImageSampleImplicitLod), bias_ignored},
    {"sample-level", "sampling", IR_OP(ImageSampleExplicitLod), level_one_high},
    {"sample-offset", "sampling", IR_OP(ImageSampleExplicitLod), offset_ignored},
    {"sample-layer", "sampling", IR_OP(ImageSampleExplicitLod), layer_is_zero},
    {"sample-cube", "sampling", IR_OP(ImageSampleExplicitLod), cube_mirrored},
    {"sample-comparison", "sampling", IR_OP(ImageSampleDrefExplicitLod), comparison_inverted},
    {"fetch-column", "sampling", IR_OP(ImageFetch), column_one_low},
    {"gather-order", "sampling", IR_OP(ImageGather), first_components_swapped},
    {"image-write-green", "sampling", IR_OP(ImageWrite), written_green_is_zero},

    {"dpdx-coarse-halved", "derivative", IR_OP(DPdxCoarse), halved},
    {"dpdy-coarse-negated", "derivative", IR_OP(DPdyCoarse), negated},
    {"dpdx-axis", "derivative", IR_OP(DPdx), along_y},

    {"crash", "compiler", IR_GLSL(Trunc), present, .symptom = FAULT_CRASHES},
    {"hang", "compiler", IR_GLSL(Cos), present, .symptom = FAULT_HANGS},
    {"refusal", "compiler", IR_OP(SMod), present, .symptom = FAULT_REFUSES},
};

const size_t fault_count = COUNT_OF(faults);
