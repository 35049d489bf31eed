/* Many faults lie in a compiler's folding of constants, in its range analysis, or in a pattern over
 * several instructions. None of them fires on an instruction whose operands and result pass through
 * a zero that the compiler cannot know. */
#include "ir/analysis/pointers.h"
#include "ir/analysis/reach.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/uses.h"
#include "ir/operands.h"
#include "passes/generic/chosen.h"
#include "passes/generic/generic.h"
#include "passes/shared/unknown_zero.h"

struct hiding {
    struct ir_builder *b;
    struct ir_type_traits traits;
    ir_id variable; /* of the zero; 0 until something is hidden */
    uint32_t hidden_count;
};

/* --- Which operands --- */

#define AT(index) (1u << (index))
#define ANY UINT32_MAX

/* The arguments that may be computed. A constant in any other place may have to be one, such as a
 * scope, a texel offset or a cluster's size; only floats never have to. */
static const struct free_arguments {
    ir_op first, last;
    uint32_t mask;
} free_arguments[] = {
    {IR_OP(FunctionCall), IR_OP(FunctionCall), ANY},
    {IR_OP(ImageTexelPointer), IR_OP(ImageTexelPointer), AT(1)},
    {IR_OP(Store), IR_OP(Store), AT(1)},
    {IR_OP(VectorExtractDynamic), IR_OP(Transpose), ANY},
    {IR_OP(ImageFetch), IR_OP(ImageFetch), AT(1)},
    {IR_OP(ImageRead), IR_OP(ImageWrite), AT(1) | AT(2)},
    {IR_OP(ImageQuerySizeLod), IR_OP(ImageQuerySizeLod), AT(1)},
    {IR_OP(ConvertFToU), IR_OP(FwidthCoarse), ANY},
    {IR_OP(AtomicStore), IR_OP(AtomicExchange), AT(3)},
    {IR_OP(AtomicCompareExchange), IR_OP(AtomicCompareExchangeWeak), AT(4) | AT(5)},
    {IR_OP(AtomicIAdd), IR_OP(AtomicXor), AT(3)},
    {IR_OP(Phi), IR_OP(Phi), ANY},
    {IR_OP(BranchConditional), IR_OP(Switch), AT(0)},
    {IR_OP(ReturnValue), IR_OP(ReturnValue), AT(0)},
    {IR_OP(GroupNonUniformAll), IR_OP(GroupNonUniformInverseBallot), AT(1)},
    {IR_OP(GroupNonUniformBallotBitExtract), IR_OP(GroupNonUniformShuffleDown), AT(1) | AT(2)},
    {IR_OP(GroupNonUniformIAdd), IR_OP(GroupNonUniformLogicalXor), AT(2)},
    {IR_OP(GroupNonUniformQuadBroadcast), IR_OP(GroupNonUniformQuadSwap), AT(1)},
    {IR_OP(SDot), IR_OP(SUDotAccSat), ANY},
    {IR_GLSL_BASE, IR_UNKNOWN - 1, ANY},
};

static uint32_t free_arguments_of(ir_op op)
{
    for (size_t i = 0; i < COUNT_OF(free_arguments); i++) {
        if (op >= free_arguments[i].first && op <= free_arguments[i].last)
            return free_arguments[i].mask;
    }
    return 0;
}

static bool takes(ir_op op)
{
    switch (op) {
    case IR_OP(Function):
    case IR_OP(FunctionParameter):
    case IR_OP(Variable):
    case IR_OP(SampledImage):
    case IR_OP(Image):
        return false;
    default:
        if (op >= IR_OP(ConstantTrue) && op <= IR_OP(SpecConstantOp))
            return false;
        return ir_shapes[op].form == IR_FORM_VALUE || (ir_shapes[op].form && free_arguments_of(op));
    }
}

/* A member's index must be a constant. A computed index into descriptors needs a device feature,
 * and one into a stage's inputs or outputs would keep the driver from matching them. */
static bool may_compute_index(struct ir_builder *b, const struct ir_inst *chain, uint32_t index)
{
    SpvStorageClass storage = ir_storage_of(b, chain->result);
    ir_id type = ir_pointee(b, chain->arguments[0]);

    if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput ||
        storage == SpvStorageClassUniformConstant)
        return false;
    for (uint32_t i = 1; i < index; i++)
        type = ir_element_type(b, type, ir_picked_member(b, chain->arguments[i]));

    ir_id element = ir_element_type(b, type, 0), block = ir_type_under_arrays(b, element)->result;
    return element && ir_def(b->module, type)->op != IR_OP(TypeStruct) &&
           !ir_find_decoration(b->module, block, SpvDecorationBlock) &&
           !ir_find_decoration(b->module, block, SpvDecorationBufferBlock);
}

static bool may_be_computed(struct ir_builder *b, const struct ir_inst *inst, uint32_t index)
{
    ir_id operand = inst->arguments[index];

    if (ir_def(b->module, operand)->parent || ir_is_float(ir_scalar_of(b, operand)))
        return true;
    if (ir_is_access_chain(inst))
        return may_compute_index(b, inst, index);
    /* The coordinate of a subpass input is a constant (VUID-StandaloneSpirv-SubpassData-04660). */
    if (inst->op == IR_OP(ImageRead)) {
        const struct ir_inst *image = ir_type_of(b, inst->arguments[0]);

        if (image->op != IR_OP(TypeImage) || image->arguments[1] == SpvDimSubpassData)
            return false;
    }
    return free_arguments_of(inst->op) >> MIN(index, 31) & 1;
}

/* --- Hiding a value --- */

/* Enough for a matrix, and for the pair that Frexp or an extended multiplication gives. */
static bool is_small(const struct ir_builder *b, ir_id type)
{
    uint32_t count = ir_element_count(b, type);

    if (ir_scalar_of(b, type) != IR_OTHER)
        return true;
    for (uint32_t i = 0; i < MIN(count, IR_COMPONENT_LIMIT); i++) {
        if (ir_scalar_of(b, ir_element_type(b, type, i)) == IR_OTHER)
            return false;
    }
    return count && count <= IR_COMPONENT_LIMIT;
}

static bool can_hide(struct hiding *h, ir_id value)
{
    const struct ir_inst *definition = ir_def(h->b->module, value);

    return definition->type && definition->op != IR_OP(Function) &&
           is_small(h->b, definition->type) &&
           !(ir_type_traits_of(h->b, &h->traits, value) & IR_TYPE_IS_RESTRICTED);
}

static ir_id hide_elements(struct ir_builder *b, ir_id zero, ir_id composite)
{
    ir_id elements[IR_COMPONENT_LIMIT];
    uint32_t count = ir_element_count(b, composite);

    for (uint32_t i = 0; i < count; i++)
        elements[i] = unknown_zero_hide(b, zero, ir_extract(b, composite, i));
    return ir_build(b, IR_OP(CompositeConstruct), ir_type_of(b, composite)->result,
                    ir_list(elements, count));
}

static ir_id hide(struct hiding *h, ir_id value)
{
    struct ir_builder *b = h->b;

    if (!h->variable)
        h->variable = unknown_zero_declare(b);
    h->hidden_count++;

    ir_id zero = ir_load(b, h->variable);
    ir_id hidden = ir_scalar_of(b, value) == IR_OTHER ? hide_elements(b, zero, value)
                                                      : unknown_zero_hide(b, zero, value);
    return ir_non_uniform_if(b, ir_is_non_uniform(b, value), hidden);
}

/* --- Hiding an instruction --- */

static void hide_operands(struct hiding *h, const struct ir_inst *inst)
{
    struct ir_builder *b = h->b;

    IR_FOR_EACH_ID(operand, b->module, inst) {
        if (!operand.certain || !can_hide(h, operand.id) ||
            !may_be_computed(b, inst, operand.index))
            continue;
        pass_place_at_use(b, inst, operand.index);
        ir_set_argument(b->module, inst, operand.index, hide(h, operand.id));
    }
}

/* The instruction keeps its id and its decorations, so that `expand` can find it by that id. */
static void hide_result(struct hiding *h, const struct ir_inst *inst)
{
    struct ir_builder *b = h->b;
    ir_id first_new = b->module->bound, hidden = 0;

    IR_FOR_EACH_USE(use, b->module, inst->result) {
        if (!use->certain || use->inst->result >= first_new ||
            ir_only_describes(b->module, use->inst))
            continue;
        if (!hidden) {
            ir_place_after(b, inst);
            hidden = hide(h, inst->result);
        }
        ir_set_argument(b->module, use->inst, use->index, hidden);
    }
}

static bool run(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct pass_chosen chosen = pass_chosen(pass, takes);
    struct hiding h = {b};
    uint32_t stages = 0;

    VECTOR_FOR_EACH(const struct ir_inst *const, each, &chosen.instructions) {
        const struct ir_inst *inst = *each;
        uint32_t own_stages = ir_reach_of(b->module, inst).stages & UNKNOWN_ZERO_STAGES;
        uint32_t hidden_before = h.hidden_count;

        if (!own_stages || ir_is_non_semantic(b->module, inst))
            continue;
        hide_operands(&h, inst);
        if (can_hide(&h, inst->result))
            hide_result(&h, inst);
        if (h.hidden_count > hidden_before)
            stages |= own_stages;
    }
    if (h.variable)
        unknown_zero_define(pass, h.variable, stages);
    return h.variable;
}

const struct pass pass_opaque = {
    .name = "opaque",
    .summary = "Hides an instruction's operands and result from the driver's optimiser.",
    .class = PASS_PRECISE, /* The driver can no longer fold or fuse, and so rounds differently. */
    .parameter = {PASS_PARAMETER_INSTRUCTIONS, "the instructions, by name or by result id",
                  .takes = takes},
    .run = run,
};
