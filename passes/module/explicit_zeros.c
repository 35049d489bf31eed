/* SwiftShader's optimiser misreads a vector constant that has an OpConstantNull for a component,
 * and crashes on an insertion into a null array. Its own folding moves a null to such places, so
 * every null is spelled out. */
#include "ir/analysis/pointers.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/uses.h"
#include "passes/pass.h"

/* Each element takes a word. The depth is that of the recursion. */
enum { ELEMENT_LIMIT = 4096, SHORT_ELEMENT_LIMIT = 16, DEPTH_LIMIT = 32 };

/* How a type's zero is written. */
struct zero {
    ir_op op;
    struct ir_list arguments;
    ir_id constant; /* 0 until there is one */
};

static const struct zero no_zero = {IR_OP(ConstantNull)};

static struct zero *zero_of(struct ir_builder *b, struct map *zeros, ir_id type, unsigned depth);

/* 0 if the type's zero cannot be spelled out. */
static ir_id zero_constant(struct ir_builder *b, struct map *zeros, ir_id type, unsigned depth)
{
    struct zero *zero = zero_of(b, zeros, type, depth);

    if (!zero->constant && zero->op != no_zero.op)
        zero->constant = ir_intern(b, zero->op, type, zero->arguments);
    return zero->constant;
}

static struct zero composite_zero(struct ir_builder *b, struct map *zeros, ir_id type,
                                  unsigned depth)
{
    uint32_t count = ir_element_count(b, type);

    if (!count || count > ELEMENT_LIMIT || depth == DEPTH_LIMIT)
        return no_zero;

    ir_id *elements = JOB_NEW_ARRAY(b->job, ir_id, count);
    bool is_struct = ir_def(b->module, type)->op == IR_OP(TypeStruct);
    for (uint32_t i = 0; i < count; i++) {
        elements[i] = i && !is_struct
                          ? elements[0]
                          : zero_constant(b, zeros, ir_element_type(b, type, i), depth + 1);
        if (!elements[i])
            return no_zero;
    }
    return (struct zero){IR_OP(ConstantComposite), ir_list(elements, count)};
}

static struct zero scalar_zero(enum ir_scalar scalar)
{
    static const uint32_t words[2];

    if (scalar == IR_BOOL)
        return (struct zero){IR_OP(ConstantFalse)};
    return (struct zero){IR_OP(Constant), ir_list(words, ir_width(scalar) > 32 ? 2 : 1)};
}

static struct zero *zero_of(struct ir_builder *b, struct map *zeros, ir_id type, unsigned depth)
{
    struct zero *known = map_get(zeros, type).pointer;

    if (known)
        return known;

    enum ir_scalar scalar = ir_components(b, type) == 1 ? ir_scalar_of(b, type) : IR_OTHER;
    struct zero zero =
        scalar == IR_OTHER ? composite_zero(b, zeros, type, depth) : scalar_zero(scalar);
    void *copy = job_copy(b->job, &zero, 1, sizeof zero);

    return map_at(b->job, zeros, type)->pointer = copy;
}

/* Workgroup memory must keep its null (VUID-StandaloneSpirv-OpVariable-04734), and an unknown
 * instruction may have to. */
static bool may_need_nulls(struct ir_module *module)
{
    if (module->held[IR_UNKNOWN] || module->held[IR_OP(UntypedVariableKHR)])
        return true;
    IR_FOR_EACH_OP(variable, module, IR_OP(Variable)) {
        if (variable->argument_count > 1 && ir_is_workgroup_variable(variable))
            return true;
    }
    return false;
}

static bool replace_uses(struct ir_builder *b, struct map *zeros, const struct ir_inst *null)
{
    ir_id constant = 0;

    IR_FOR_EACH_USE(use, b->module, null->result) {
        if (!use->certain || ir_is_workgroup_variable(use->inst) ||
            ir_only_describes(b->module, use->inst))
            continue;

        constant = zero_constant(b, zeros, null->type, 0);
        if (!constant)
            break;
        ir_set_argument(b->module, use->inst, use->index, constant);
    }
    return constant;
}

/* This serves all uses at once, and needs no index of them. A long zero is written only once. */
static bool redefine(struct ir_builder *b, struct map *zeros, const struct ir_inst *null)
{
    struct zero *zero = zero_of(b, zeros, null->type, 0);

    if (zero->op == no_zero.op)
        return false;
    if (zero->arguments.count > SHORT_ELEMENT_LIMIT) {
        if (zero->constant)
            return replace_uses(b, zeros, null);
        zero->constant = null->result;
    }
    ir_set_operation(b->module, null, zero->op, zero->arguments);
    return true;
}

static bool spell_out(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct ir_type_traits traits = {0};
    struct map zeros = {0};
    bool keeps_nulls = may_need_nulls(b->module), changed = false;

    IR_FOR_EACH_OP(null, b->module, IR_OP(ConstantNull)) {
        if (!(ir_type_traits_of(b, &traits, null->type) & IR_TYPE_IS_RESTRICTED))
            changed |= keeps_nulls ? replace_uses(b, &zeros, null) : redefine(b, &zeros, null);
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
