#include "passes/replace.h"

#include "ir/analysis/fast_math.h"
#include "ir/decorations.h"

static bool is_float(const struct ir_builder *b, ir_id id)
{
    return ir_is_float(ir_scalar_of(b, id)) || ir_type_of(b, id)->op == IR_OP(TypeMatrix);
}

/* No instruction may have both (SPV_KHR_float_controls2, "Universal Validation Rules"). */
static bool takes_no_contraction(const struct ir_builder *b, const struct ir_inst *old,
                                 const struct ir_inst *inst)
{
    (void)old;
    return ir_is_float_arithmetic(b, inst) &&
           !ir_find_decoration(b->module, inst->result, SpvDecorationFPFastMathMode);
}

/* It fits any instruction that uses a float (SPV_KHR_float_controls2, "FP Fast Math Mode"). */
static bool takes_fast_math(const struct ir_builder *b, const struct ir_inst *old,
                            const struct ir_inst *inst)
{
    (void)old;
    return ir_uses_floats(b, inst);
}

/* A new integer never takes it: it may hold a float's bits, of which a driver would keep 16. */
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

/* The decorations that new instructions inherit. Any other stays with the old id alone. */
static const struct inheritance {
    SpvDecoration kind;
    bool loosens; /* exact instructions do not take it */
    bool (*applies)(const struct ir_builder *b, const struct ir_inst *old,
                    const struct ir_inst *inst);
} inheritances[] = {
    {SpvDecorationNoContraction, false, takes_no_contraction},
    {SpvDecorationFPFastMathMode, true, takes_fast_math},
    {SpvDecorationRelaxedPrecision, true, takes_relaxed_precision},
    {SpvDecorationNonUniform, false, is_any_value},
    {SpvDecorationNoSignedWrap, false, is_same_operation},
    {SpvDecorationNoUnsignedWrap, false, is_same_operation},
    {SpvDecorationFPRoundingMode, false, is_same_operation},
};

static void hand_down(struct ir_builder *b, const struct ir_inst *above, const struct ir_inst *old,
                      const struct inheritance *rule)
{
    const struct ir_decoration *decoration = ir_find_decoration(b->module, old->result, rule->kind);

    if (!decoration)
        return;
    IR_FOR_EACH(inst, above, b->cursor) {
        bool applies =
            inst->result && !(inst->exact && rule->loosens) && rule->applies(b, old, inst);

        if (inst->result == old->result && !applies)
            ir_undecorate(b->module, old->result, rule->kind);
        else if (applies && inst->stamp == b->module->stamp &&
                 !ir_find_decoration(b->module, inst->result, rule->kind))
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

/* A new instruction that has not inherited FPFastMathMode gets the default of its own type, which
 * may allow what the old instruction forbade. */
static void limit_fast_math(struct ir_builder *b, const struct ir_inst *above, uint32_t allowed)
{
    IR_FOR_EACH(inst, above, b->cursor) {
        if (!inst->result || inst->stamp != b->module->stamp || !ir_uses_floats(b, inst) ||
            ir_find_decoration(b->module, inst->result, SpvDecorationFPFastMathMode))
            continue;
        uint32_t flags = ir_fast_math_of(b, inst);
        if (flags & ~allowed)
            ir_decorate(b->module, inst->result, SpvDecorationFPFastMathMode,
                        IR_LIST(flags & allowed));
    }
}

void pass_replace(struct ir_builder *b, const struct ir_inst *above, const struct ir_inst *inst,
                  ir_id value)
{
    struct ir_module *module = b->module;
    bool same_type = ir_def(module, value)->type == inst->type;
    uint32_t allowed =
        ir_has_explicit_fast_math(b, inst) ? ir_fast_math_of(b, inst) : IR_ALL_FAST_MATH;

    /* Only the instruction that was built last can take the old id: any other may have users. */
    if (!same_type || b->cursor->previous == above || b->cursor->previous->result != value)
        value =
            ir_build(b, same_type ? IR_OP(CopyObject) : IR_OP(Bitcast), inst->type, IR_LIST(value));

    b->cursor = inst->next;
    ir_detach(module, inst);
    ir_set_result(module, ir_def(module, value), inst->result);
    if (ir_is_decorated(module, inst->result)) {
        for (size_t i = 0; i < COUNT_OF(inheritances); i++)
            hand_down(b, above, inst, &inheritances[i]);
    }
    move_decorations(module, value, inst->result);
    if (allowed != IR_ALL_FAST_MATH)
        limit_fast_math(b, above, allowed);
    if (ir_find_decoration(module, inst->result, SpvDecorationFPFastMathMode))
        ir_undecorate(module, inst->result, SpvDecorationNoContraction);
}
