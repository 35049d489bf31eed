/* Operations on scalars, vectors and matrices. Narrow integers go by way of 32 bits, through
 * conversions alone: a module without Int8 or Int16 may do nothing else to them. */
#include "mend/polyfill/site.h"
#include "passes/shared/widen.h"

/* The format of a packed dot product is no operand. */
static struct ir_list operands_of(const struct site *site)
{
    struct ir_list operands = ir_arguments_from(site->inst, polyfill_skipped_words(site->inst->op));

    if (site->inst->op >= IR_OP(SDotKHR) && site->inst->op <= IR_OP(SUDotAccSatKHR))
        operands.count = strlen(site->form.operands);
    return operands;
}

static bool describe(struct site *site)
{
    const struct ir_inst *inst = site->inst;
    struct ir_list operands = operands_of(site);

    site->variant = site_variant(site, inst->type, operands.count ? operands.words[0] : inst->type);
    return true;
}

/* Vulkan gives every group operation the scope Subgroup (VUID-StandaloneSpirv-None-04642). */
static const char *match(struct site *site)
{
    static const char mismatch[] = "its signature has other types than the instruction";
    const struct wgsl_signature *signature = site->signature;
    struct ir_list operands = operands_of(site);
    uint32_t first = polyfill_takes_scope(site->inst->op, site->signature->operand_count);
    struct polyfill_variant variant = site->variant;
    bool is_narrow = polyfill_is_narrow(variant.result) || polyfill_is_narrow(variant.operand);

    if (polyfill_skipped_words(site->inst->op) == 2 &&
        site->inst->arguments[1] != site->polyfill->group_operation)
        return "its \"group_operation\" is not the instruction's";
    if (signature->operand_count != first + operands.count ||
        !polyfill_takes_as(signature->result, site_type_of(site->b, site->inst->type)) ||
        (first && !polyfill_takes_as(signature->operands[0], wgsl_scalar_type(WGSL_U32))))
        return mismatch;
    for (size_t i = 0; i < operands.count; i++) {
        enum ir_scalar scalar = ir_scalar_of(site->b, operands.words[i]);

        if (!polyfill_takes_as(signature->operands[first + i],
                               site_type_of(site->b, operands.words[i])))
            return mismatch;
        if (!is_narrow && polyfill_is_narrow(scalar) &&
            !(site->polyfill->types & polyfill_type_of(scalar)))
            return "\"types\" does not name the narrow integer among the operands";
    }
    return NULL;
}

static ir_id extended(const struct site *site, uint32_t index, const struct wgsl_type *parameter,
                      ir_id value)
{
    struct ir_builder *b = site->b;

    if (!polyfill_is_narrow(ir_scalar_of(b, value)))
        return value;
    if (ir_is_signed(polyfill_operand_as_read(site->form, index, polyfill_ir_scalar(parameter))))
        return pass_extend_sign(b, value);
    return ir_build(b, IR_OP(UConvert), ir_type_like(b, IR_U32, value), IR_LIST(value));
}

static void pass_operands(const struct site *site, ir_id *arguments)
{
    struct ir_list operands = operands_of(site);
    uint32_t first = polyfill_takes_scope(site->inst->op, site->signature->operand_count);

    if (first)
        arguments[0] =
            site_as_parameter(site->b, site->signature->operands[0], site->inst->arguments[0]);
    for (uint32_t i = 0; i < operands.count; i++) {
        const struct wgsl_type *parameter = site->signature->operands[first + i];

        arguments[first + i] =
            site_as_parameter(site->b, parameter, extended(site, i, parameter, operands.words[i]));
    }
}

static ir_id take_result(const struct site *site, ir_id returned)
{
    if (polyfill_is_narrow(site->variant.result))
        return ir_build(site->b, IR_OP(SConvert), site->inst->type, IR_LIST(returned));
    return site_as_declared(site->b, site->inst->type, returned);
}

const struct site_kind site_of_values = {describe, match, pass_operands, take_result};
