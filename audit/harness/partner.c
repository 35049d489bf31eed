/* The vertex shader in front of a fragment shader. It only loads and stores, so that a fault of the
 * driver's is unlikely to be in it. */
#include "audit/harness/harness.h"
#include "audit/reference/reference.h"
#include "ir/analysis/calls.h"
#include "ir/builder/flow.h"
#include "ir/decorations.h"

struct partner {
    struct ir_builder b;
    ir_id_list interface;
};

static ir_id add_variable(struct partner *partner, SpvStorageClass storage, ir_id type,
                          SpvDecoration kind, uint32_t value)
{
    ir_id variable = ir_global_variable(&partner->b, storage, type, 0);

    ir_decorate(partner->b.module, variable, kind, IR_LIST(value));
    VECTOR_PUSH(partner->b.job, &partner->interface, variable);
    return variable;
}

static void hand_on(struct partner *partner, const struct varying *varying)
{
    struct ir_builder *b = &partner->b;
    ir_id type = ir_type(b, varying->type->scalar, varying->type->count);
    ir_id input =
        add_variable(partner, SpvStorageClassInput, type, SpvDecorationLocation, varying->location);
    ir_id output = add_variable(partner, SpvStorageClassOutput, type, SpvDecorationLocation,
                                varying->location);

    if (varying->component) {
        ir_decorate(b->module, input, SpvDecorationComponent, IR_LIST(varying->component));
        ir_decorate(b->module, output, SpvDecorationComponent, IR_LIST(varying->component));
    }
    if (ir_width(varying->type->scalar) == 16) {
        ir_add_capability(b->module, SpvCapabilityStorageInputOutput16);
        ir_add_extension(b->module, "SPV_KHR_16bit_storage", IR_VERSION(1, 3));
    }
    ir_store(b, output, ir_load(b, input));
}

void harness_build_partner(struct harness *harness)
{
    struct ir_module *module = ir_create(&harness->job, IR_VERSION(1, 0));
    struct partner partner = {ir_builder_for(module)};
    struct ir_builder *b = &partner.b;
    uint64_t taken = 0;

    ir_add_capability(module, SpvCapabilityShader);
    ir_append(module, IR_OP(MemoryModel), 0,
              IR_LIST(SpvAddressingModelLogical, SpvMemoryModelGLSL450));

    ir_id function = ir_function(b, ir_void_type(b), IR_NONE, NULL);
    VECTOR_FOR_EACH(const struct varying, input, &harness->exe->inputs) {
        if (input->built_in == NO_BUILT_IN) {
            hand_on(&partner, input);
            taken |= UINT64_C(1) << input->location;
        }
    }
    if (!~taken)
        job_fail(b->job, FAILURE_UNSUPPORTED, "its inputs take every location");
    harness->position_location = (uint32_t)__builtin_ctzll(~taken);

    ir_id type = ir_type(b, IR_F32, 4);
    ir_id input = add_variable(&partner, SpvStorageClassInput, type, SpvDecorationLocation,
                               harness->position_location);
    ir_id output = add_variable(&partner, SpvStorageClassOutput, type, SpvDecorationBuiltIn,
                                SpvBuiltInPosition);
    ir_store(b, output, ir_load(b, input));
    ir_end_function(b);

    struct ir_list head = ir_join(module, IR_LIST(SpvExecutionModelVertex, function),
                                  ir_literal_string(module, "main"));
    ir_append(module, IR_OP(EntryPoint), 0,
              ir_join(module, head, ir_list(partner.interface.items, partner.interface.count)));
    harness->partner = code_emit(module, &harness->job.arena);
}
