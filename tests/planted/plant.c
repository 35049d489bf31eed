/* The walk that offers a module's instructions to a fault. */
#include "ir/analysis/reach.h"
#include "ir/operands.h"
#include "passes/replace.h"
#include "tests/planted/faults.h"

const struct fault *fault_named(const char *name)
{
    for (size_t i = 0; i < fault_count; i++) {
        if (!strcmp(faults[i].name, name))
            return &faults[i];
    }
    return NULL;
}

static bool is_plain_type(const struct ir_builder *b, ir_id type)
{
    switch (ir_def(b->module, type)->op) {
    case IR_OP(TypePointer):
    case IR_OP(TypeImage):
    case IR_OP(TypeSampledImage):
        return true;
    case IR_OP(TypeMatrix):
        return ir_scalar_of(b, ir_element_type(b, type, 0)) == IR_F32;
    default:
        return ir_scalar_of(b, type) == IR_BOOL || ir_width(ir_scalar_of(b, type)) == 32;
    }
}

static bool has_plain_types(const struct ir_builder *b, const struct ir_inst *inst)
{
    IR_FOR_EACH_ID(operand, b->module, inst) {
        const struct ir_inst *value = ir_def(b->module, operand.id);

        if (value->type && value->op != IR_OP(Function) && !is_plain_type(b, value->type))
            return false;
    }
    return !inst->type || is_plain_type(b, inst->type);
}

static bool plant_at(struct ir_builder *b, const struct fault *fault, const struct ir_inst *inst)
{
    if (inst->op != fault->op || !has_plain_types(b, inst) ||
        (fault->stages && !(ir_reach_of(b->module, inst).stages & fault->stages)))
        return false;

    ir_place_before(b, inst);
    const struct ir_inst *above = b->cursor->previous;
    ir_id value = fault->plant(b, inst);
    if (value != FAULT_ABSENT && value != FAULT_PLANTED)
        pass_replace(b, above, inst, value);
    return value != FAULT_ABSENT;
}

struct planting {
    const struct fault *fault;
    struct planted *planted;
};

static void plant(struct job *job, void *data)
{
    const struct planting *planting = data;
    struct planted *planted = planting->planted;
    struct ir_builder b = ir_builder_for(ir_lift(job, planted->code.words, planted->code.size));
    uint32_t place = 0;

    /* Faults build only above the instruction in hand, so the walk sees just the original's. */
    IR_FOR_EACH_IN(inst, b.module, IR_FUNCTIONS) {
        if (plant_at(&b, planting->fault, inst))
            VECTOR_PUSH(job, &planted->places, place);
        place++;
    }
    struct ir_words words = ir_emit(b.module);
    planted->code = (struct code){words.words, words.count * sizeof *words.words};
}

bool fault_plant(struct job *job, const struct fault *fault, struct code code,
                 struct planted *planted)
{
    *planted = (struct planted){code};
    return job_run(job, plant, &(struct planting){fault, planted});
}
