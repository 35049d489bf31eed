/* SwiftShader's optimiser misreads a vector constant that has an OpConstantNull for a component,
 * and crashes on an insertion into a null array. Its own folding moves a null to such places, so
 * every null is spelled out. */
#include "ir/analysis/pointers.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/uses.h"
#include "passes/pass.h"

/* Each element takes a word. The depth is that of the recursion. */
enum { ELEMENT_LIMIT = 4096, DEPTH_LIMIT = 32 };

static ir_id zero_of(struct ir_builder *b, struct map *zeros, ir_id type, unsigned depth);

/* The zeros of a composite type's elements, or an empty list if one of them has no such form. */
static struct ir_list zero_elements(struct ir_builder *b, struct map *zeros, ir_id type,
                                    unsigned depth)
{
    uint32_t count = ir_element_count(b, type);

    if (!count || count > ELEMENT_LIMIT || depth == DEPTH_LIMIT)
        return IR_NONE;

    ir_id *elements = JOB_NEW_ARRAY(b->job, ir_id, count);
    for (uint32_t i = 0; i < count; i++) {
        elements[i] = zero_of(b, zeros, ir_element_type(b, type, i), depth + 1);
        if (!elements[i])
            return IR_NONE;
    }
    return ir_list(elements, count);
}

/* 0 if the type has none but the null. */
static ir_id zero_of(struct ir_builder *b, struct map *zeros, ir_id type, unsigned depth)
{
    const ir_id *known = map_get(zeros, type).pointer;
    ir_id zero;

    if (known)
        return *known;
    if (ir_scalar_of(b, type) != IR_OTHER) {
        zero = ir_constant_like(b, type, 0);
    } else {
        struct ir_list elements = zero_elements(b, zeros, type, depth);

        zero = elements.count ? ir_intern(b, IR_OP(ConstantComposite), type, elements) : 0;
    }
    map_at(b->job, zeros, type)->pointer = job_copy(b->job, &zero, 1, sizeof zero);
    return zero;
}

static bool spell_out(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct ir_type_traits traits = {0};
    struct map zeros = {0};
    struct ir_table uses = ir_uses_of_globals(b->module, IR_OP(ConstantNull));
    bool changed = false;

    IR_FOR_EACH_IN(inst, b->module, IR_GLOBALS) {
        if (inst->op != IR_OP(ConstantNull) ||
            ir_type_traits_of(b, &traits, inst->type) & IR_TYPE_IS_RESTRICTED)
            continue;
        for (const struct ir_use *use = ir_table_get(&uses, inst->result); use; use = use->next) {
            /* Workgroup memory must keep its null: VUID-StandaloneSpirv-OpVariable-04734. */
            if (!use->certain || ir_is_workgroup_variable(use->inst) ||
                ir_only_describes(b->module, use->inst))
                continue;

            ir_id zero = zero_of(b, &zeros, inst->type, 0);
            if (zero)
                ir_set_argument(b->module, use->inst, use->index, zero);
            changed |= zero != 0;
        }
    }
    return changed;
}

const struct pass pass_explicit_zeros = {
    .name = "explicit-zeros",
    .summary = "Writes the zeros of an OpConstantNull as ordinary constants.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(ConstantNull)},
    .run = spell_out,
};
