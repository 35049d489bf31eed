/* NVIDIA 580's optimiser takes a denormal constant for zero when it tests it, and yet hands it on
 * unflushed: x * d folds to d whatever x is, and the remainder of a negative d loses its sign. The
 * hardware is right. Any pass can move a shader onto those folds, so `safe` needs this one.
 *
 * Flushing the constant would not do, since a load or a bitcast must keep its bits. */
#include "ir/analysis/reach.h"
#include "ir/analysis/type_traits.h"
#include "ir/operands.h"
#include "ir/preamble.h"
#include "passes/pass.h"
#include "passes/shared/unknown_zero.h"

/* Of the instructions that one use may cost, and so of the depth of the recursion. */
enum { PART_LIMIT = 1024 };

struct denormals {
    struct pass_context *pass;
    struct ir_type_traits traits;
    struct map parts; /* by constant: how many of it and its parts hold a denormal */
    ir_id variable;   /* of the zero; 0 until something is hidden */
    uint32_t stages;
};

static bool is_denormal(const struct ir_builder *b, const struct ir_inst *constant)
{
    enum ir_scalar scalar = ir_scalar_of(b, constant->type);
    unsigned fraction_bits = scalar == IR_F16 ? 10 : scalar == IR_F32 ? 23 : 52;
    uint64_t bits;

    if (!ir_is_float(scalar) || !ir_read_constant(b, constant->result, 0, &bits))
        return false;
    bits &= ir_all_bits(scalar) >> 1;
    return bits && !(bits >> fraction_bits);
}

static size_t parts_of(const struct denormals *d, ir_id constant)
{
    return map_get(&d->parts, constant).number;
}

static bool has_denormals(const struct ir_builder *b)
{
    /* A denormal of any width has none of these in its last word, and most constants have some. */
    enum { F32_EXPONENT = 0x7F800000 };

    IR_FOR_EACH_OP(constant, b->module, IR_OP(Constant)) {
        if (!(constant->arguments[constant->argument_count - 1] & F32_EXPONENT) &&
            is_denormal(b, constant))
            return true;
    }
    return false;
}

static void find_constants(struct denormals *d)
{
    struct ir_builder *b = d->pass->builder;

    IR_FOR_EACH_IN(inst, b->module, IR_GLOBALS) {
        bool is_composite =
            inst->op == IR_OP(ConstantComposite) || inst->op == IR_OP(SpecConstantComposite);
        size_t inner = 0;

        for (uint32_t i = 0; is_composite && i < inst->argument_count; i++)
            inner += parts_of(d, inst->arguments[i]);
        if (inner || (inst->op == IR_OP(Constant) && is_denormal(b, inst)))
            map_at(b->job, &d->parts, inst->result)->number = MIN(inner, PART_LIMIT) + 1;
    }
}

static ir_id rebuild(struct denormals *d, ir_id zero, ir_id constant, size_t most_parts)
{
    struct ir_builder *b = d->pass->builder;
    const struct ir_inst *inst = ir_def(b->module, constant);
    size_t parts = parts_of(d, constant);

    /* A part has fewer than the whole, unless a malformed module holds a circle. */
    if (!parts || parts > most_parts)
        return constant;
    if (inst->op == IR_OP(Constant))
        return unknown_zero_hide(b, zero, constant);

    ir_id *elements = job_copy(b->job, inst->arguments, inst->argument_count, sizeof *elements);
    for (uint32_t i = 0; i < inst->argument_count; i++)
        elements[i] = rebuild(d, zero, elements[i], parts - 1);
    return ir_build(b, IR_OP(CompositeConstruct), inst->type,
                    ir_list(elements, inst->argument_count));
}

static bool can_hide(struct denormals *d, ir_id constant)
{
    if (parts_of(d, constant) > PART_LIMIT)
        return pass_refuse(d->pass, "a constant holds too many denormals");
    return parts_of(d, constant) &&
           !(ir_type_traits_of(d->pass->builder, &d->traits, constant) & IR_TYPE_IS_RESTRICTED);
}

static ir_id hide(struct denormals *d, ir_id constant)
{
    struct ir_builder *b = d->pass->builder;

    if (!d->variable)
        d->variable = unknown_zero_declare(b);
    d->stages |= ir_reach_of(b->module, b->cursor).stages;
    return rebuild(d, ir_load(b, d->variable), constant, PART_LIMIT);
}

/* An initializer has to be a constant, so a store follows it. */
static void overwrite(struct denormals *d, const struct ir_inst *variable,
                      const struct ir_inst *block)
{
    struct ir_builder *b = d->pass->builder;

    ir_place_after(b, block);
    ir_store(b, variable->result, hide(d, variable->arguments[1]));
}

static bool starts_as_denormal(struct denormals *d, const struct ir_inst *inst,
                               SpvStorageClass storage)
{
    return inst->op == IR_OP(Variable) && inst->arguments[0] == storage &&
           inst->argument_count > 1 && can_hide(d, inst->arguments[1]);
}

static void hide_in_functions(struct denormals *d)
{
    struct ir_builder *b = d->pass->builder;
    ir_id first_new = b->module->bound;

    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        const struct ir_inst *block = ir_def(b->module, inst->parent);

        if (inst->result >= first_new || block->op != IR_OP(Label) ||
            ir_is_non_semantic(b->module, inst))
            continue;
        if (starts_as_denormal(d, inst, SpvStorageClassFunction))
            overwrite(d, inst, block);
        if (inst->op == IR_OP(Variable) || inst->op == IR_OP(UntypedVariableKHR))
            continue;
        IR_FOR_EACH_ID(operand, b->module, inst) {
            if (operand.certain && can_hide(d, operand.id)) {
                pass_place_at_use(b, inst, operand.index);
                ir_set_argument(b->module, inst, operand.index, hide(d, operand.id));
            }
        }
    }
}

static void hide_in_private_variables(struct denormals *d)
{
    struct ir_module *module = d->pass->builder->module;

    IR_FOR_EACH_IN(inst, module, IR_GLOBALS) {
        if (!starts_as_denormal(d, inst, SpvStorageClassPrivate))
            continue;
        IR_FOR_EACH_ENTRY(entry, module) {
            const struct ir_inst *function = ir_def(module, entry.function);

            if (function->op == IR_OP(Function) && ir_first_block(function)) {
                ir_entry_list(module, &entry, inst->result);
                overwrite(d, inst, ir_first_block(function));
            }
        }
    }
}

static bool run(struct pass_context *pass)
{
    struct denormals d = {pass};

    if (!has_denormals(pass->builder))
        return false;
    find_constants(&d);
    hide_in_functions(&d);
    hide_in_private_variables(&d);
    if (d.variable)
        unknown_zero_define(pass, d.variable, d.stages);
    return d.variable;
}

const struct pass pass_opaque_denormals = {
    .name = "opaque-denormals",
    .summary = "Hides denormal constants from the driver's optimiser.",
    .class = PASS_PRECISE, /* The hardware may flush what the optimiser has kept. */
    .triggers = {IR_OP(TypeFloat)},
    .run = run,
};
