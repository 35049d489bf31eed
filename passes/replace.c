#include "passes/replace.h"

#include "ir/decorations.h"

static bool is_float(const struct ir_builder *b, ir_id id)
{
    return ir_is_float(ir_scalar_of(b, id)) || ir_type_of(b, id)->op == IR_OP(TypeMatrix);
}

static bool takes_no_contraction(const struct ir_builder *b, const struct ir_inst *old,
                                 const struct ir_inst *inst)
{
    (void)old;
    return ir_is_float_arithmetic(b, inst) &&
           !ir_find_decoration(b->module, inst->result, SpvDecorationFPFastMathMode);
}

/* With FloatControls2, which Vulkan demands for the decoration, it fits any use of a float. */
static bool takes_fast_math(const struct ir_builder *b, const struct ir_inst *old,
                            const struct ir_inst *inst)
{
    (void)old;
    return is_float(b, inst->type) || (inst->argument_count && is_float(b, inst->arguments[0]));
}

/* Never on an integer, which may hold a float's bits and would shrink to 16 of them. */
static bool takes_relaxed_precision(const struct ir_builder *b, const struct ir_inst *old,
                                    const struct ir_inst *inst)
{
    return inst->result == old->result ||
           (is_float(b, old->type) && ir_scalar_of(b, inst->type) == IR_F32 &&
            ir_is_float_arithmetic(b, inst));
}

static bool is_any_value(const struct ir_builder *b, const struct ir_inst *old,
                         const struct ir_inst *inst)
{
    (void)b, (void)old;
    return inst->type;
}

static bool is_same_operation(const struct ir_builder *b, const struct ir_inst *old,
                              const struct ir_inst *inst)
{
    (void)b;
    return inst->result == old->result && inst->op == old->op;
}

/* Any other decoration stays with the old id. */
static const struct heritage {
    SpvDecoration kind;
    bool loosens; /* exact instructions do not take it */
    bool (*applies)(const struct ir_builder *b, const struct ir_inst *old,
                    const struct ir_inst *inst);
} heritages[] = {
    {SpvDecorationNoContraction, false, takes_no_contraction},
    {SpvDecorationFPFastMathMode, true, takes_fast_math},
    {SpvDecorationRelaxedPrecision, true, takes_relaxed_precision},
    {SpvDecorationNonUniform, false, is_any_value},
    {SpvDecorationNoSignedWrap, false, is_same_operation},
    {SpvDecorationNoUnsignedWrap, false, is_same_operation},
    {SpvDecorationFPRoundingMode, false, is_same_operation},
};

static void hand_down(struct ir_builder *b, const struct ir_inst *above, const struct ir_inst *old,
                      const struct heritage *heritage)
{
    const struct ir_decoration *decoration =
        ir_find_decoration(b->module, old->result, heritage->kind);

    if (!decoration)
        return;
    IR_FOR_EACH(inst, above, b->cursor) {
        bool applies =
            inst->result && !(inst->exact && heritage->loosens) && heritage->applies(b, old, inst);

        if (inst->result == old->result && !applies)
            ir_undecorate(b->module, old->result, heritage->kind);
        else if (applies && inst->stamp == b->module->stamp &&
                 !ir_find_decoration(b->module, inst->result, heritage->kind))
            ir_copy_decoration(b->module, decoration, inst->result);
    }
}

static void move_decorations(struct ir_module *module, ir_id from, ir_id to)
{
    IR_FOR_EACH_DECORATION(decoration, module, from) {
        ir_undecorate(module, to, decoration->kind);
        ir_set_argument(module, decoration->inst, 0, to);
    }
}

void pass_replace(struct ir_builder *b, const struct ir_inst *above, const struct ir_inst *inst,
                  ir_id value)
{
    struct ir_module *module = b->module;
    bool same_type = ir_def(module, value)->type == inst->type;

    /* Only a value that nothing else can have seen may change its id. */
    if (!same_type || b->cursor->previous == above || b->cursor->previous->result != value)
        value =
            ir_build(b, same_type ? IR_OP(CopyObject) : IR_OP(Bitcast), inst->type, IR_LIST(value));

    b->cursor = inst->next;
    ir_detach(module, inst);
    ir_set_result(module, ir_def(module, value), inst->result);
    if (ir_is_decorated(module, inst->result)) {
        for (size_t i = 0; i < COUNT_OF(heritages); i++)
            hand_down(b, above, inst, &heritages[i]);
    }
    move_decorations(module, value, inst->result);
    if (ir_find_decoration(module, inst->result, SpvDecorationFPFastMathMode))
        ir_undecorate(module, inst->result, SpvDecorationNoContraction);
}
