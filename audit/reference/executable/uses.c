/* What an entry point does with each resource. The inputs must suit it: a comparison needs a depth
 * image and a sampler that compares, whether or not a run comes to it. */
#include "ir/analysis/uses.h"
#include "audit/reference/executable/loader.h"
#include "audit/reference/operations/operation.h"
#include "ir/analysis/functions.h"
#include "ir/analysis/pointers.h"
#include "ir/operands.h"

struct tracing {
    struct loader *loader;
    struct map known;   /* by id: the uses that it has been given */
    ir_id_list pending; /* those whose sources have yet to get them */
};

static void give(struct tracing *tracing, ir_id id, uint32_t uses)
{
    struct job *job = tracing->loader->job;
    enum type_kind kind =
        loader_type(tracing->loader, ir_def(tracing->loader->module, id)->type)->kind;
    union map_value *known = map_at(job, &tracing->known, id);

    if (kind >= TYPE_POINTER && uses & ~known->number) {
        known->number |= uses;
        VECTOR_PUSH(job, &tracing->pending, id);
    }
}

static void give_to_arguments(struct tracing *tracing, const struct ir_inst *parameter,
                              uint32_t uses)
{
    struct ir_module *module = tracing->loader->module;
    const struct ir_inst *function = ir_function_of(module, parameter);
    uint32_t index = 1;

    IR_FOR_EACH_PARAMETER(other, function) {
        if (other == parameter)
            break;
        index++;
    }
    IR_FOR_EACH_USE(use, module, function->result) {
        if (use->inst->op == IR_OP(FunctionCall) && index < use->inst->argument_count)
            give(tracing, use->inst->arguments[index], uses);
    }
}

static void give_to_sources(struct tracing *tracing, ir_id id)
{
    struct loader *loader = tracing->loader;
    const struct ir_inst *inst = ir_def(loader->module, id);
    const struct type *type = loader_type(loader, inst->type);
    uint32_t uses = (uint32_t)map_get(&tracing->known, id).number;
    uintptr_t resource = map_get(&loader->resources, id).number;

    if (type->kind == TYPE_POINTER && type->storage == SpvStorageClassPhysicalStorageBuffer) {
        loader->exe->writes_through_addresses |= (uses & USE_WRITTEN) != 0;
    } else if (resource) {
        loader->exe->resources.items[resource - 1].uses |= uses;
    } else if (inst->op == IR_OP(FunctionParameter)) {
        give_to_arguments(tracing, inst, uses);
    } else if (type->kind == TYPE_POINTER &&
               (inst->op == IR_OP(Load) || inst->op == IR_OP(FunctionCall))) {
        /* A variable pointer may lead to any variable of its storage class. */
        VECTOR_FOR_EACH(struct resource, other, &loader->exe->resources)
            other->uses |= other->storage == type->storage ? uses : 0;
    } else {
        IR_FOR_EACH_ID(operand, loader->module, inst)
            give(tracing, operand.id, uses);
    }
}

static uint32_t uses_of(const struct step *step)
{
    const struct image_type *image = &step->operands[0].type->image;
    uint32_t uses = step->operation->uses;

    if (uses & USE_COMPARED ||
        (uses & USE_SAMPLED && (image->dim == SpvDimCube || !ir_is_float(image->sampled))))
        uses |= USE_UNFILTERED;
    return uses;
}

void load_resource_uses(struct loader *loader)
{
    struct tracing tracing = {loader};

    for (uint32_t i = 1; i < loader->exe->steps.count; i++) {
        const struct step *step = &loader->exe->steps.items[i];
        bool writes_second = step->inst->op == IR_GLSL(Modf) || step->inst->op == IR_GLSL(Frexp);

        uintptr_t indexed = ir_is_access_chain(step->inst) && step->operand_count > 1 &&
                                    !step->operands[1].is_constant
                                ? map_get(&loader->resources, step->literals[0]).number
                                : 0;

        if (indexed && loader->exe->resources.items[indexed - 1].period > 1)
            loader->exe->resources.items[indexed - 1].uses |= USE_INDEXED;
        if (step->operation->uses)
            give(&tracing, step->literals[writes_second], uses_of(step));
    }
    while (tracing.pending.count)
        give_to_sources(&tracing, tracing.pending.items[--tracing.pending.count]);
}

bool executable_writes_memory(const struct executable *exe, ir_id below)
{
    VECTOR_FOR_EACH(const struct resource, resource, &exe->resources) {
        if (resource->uses & USE_WRITTEN && resource->variable < below)
            return true;
    }
    return exe->writes_through_addresses;
}
