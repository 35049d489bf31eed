/* A real shader, changed in a few places. */
#include "audit/generate/generator.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/uses.h"
#include "ir/decorations.h"
#include "ir/operands.h"

/* A new value would lack an index's NonUniform. Most integers are indices, and get fewer turns. */
static bool may_vary(struct generator *g, struct ir_type_traits *traits, const struct ir_inst *inst)
{
    enum ir_scalar scalar = ir_scalar_of(g->b, inst->type);

    return inst->parent && inst->op != IR_OP(FunctionParameter) && scalar &&
           !(ir_type_traits_of(g->b, traits, inst->result) & IR_TYPE_IS_RESTRICTED) &&
           (ir_is_float(scalar) ||
            (!ir_is_decorated(g->b->module, inst->result) && random_percent(g, 25)));
}

static void add_unknown(struct generator *g, ir_id id)
{
    pool_add(g, (struct value){id, greatest_magnitude(ir_scalar_of(g->b, id))});
}

static void vary(struct generator *g, const struct ir_inst *inst)
{
    struct ir_builder *b = g->b;
    ir_id first_new = b->module->bound;

    g->pool.count = 0;
    g->features = (struct features){
        .scalars = 1u << ir_scalar_of(b, inst->type) | SCALAR(BOOL) | SCALAR(I32),
        .vector_percent = ir_components(b, inst->type) > 1 ? 80 : 0,
        .constant_percent = 30,
    };
    choose_operations(g, OPERATION_LIMIT);
    if (ir_is_float_arithmetic(b, inst)) {
        IR_FOR_EACH_ID(operand, b->module, inst) {
            if (ir_def(b->module, operand.id)->type == inst->type)
                add_unknown(g, operand.id);
        }
    }
    add_unknown(g, inst->result);

    ir_place_after(b, inst);
    for (uint32_t count = 1 + random_below(g, 3); count--;)
        generate_operation(g);

    ir_id varied = value_convert(g, g->pool.items[g->pool.count - 1], inst->type).id;
    if (ir_def(b->module, varied)->type != inst->type)
        return;
    IR_FOR_EACH_USE(use, b->module, inst->result) {
        if (use->certain && use->inst->parent && use->inst->result < first_new &&
            !ir_only_describes(b->module, use->inst))
            ir_set_argument(b->module, use->inst, use->index, varied);
    }
}

void generate_variation(struct ir_module *module, uint64_t seed)
{
    static const struct generate_target plain;
    struct ir_builder b = ir_builder_for(module);
    struct generator g = {&b, &plain, seed};
    struct ir_type_traits traits = {0};
    ir_inst_list sites = {0};

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        if (may_vary(&g, &traits, inst))
            VECTOR_PUSH(module->job, &sites, inst);
    }
    for (uint32_t count = 1 + random_below(&g, 8); sites.count && count--;)
        vary(&g, sites.items[random_below(&g, sites.count)]);
}
