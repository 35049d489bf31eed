/* The report, wherever an invocation ends or loses its right to store. A helper invocation needs no
 * test, since its atomics have no effect: Vulkan, "Helper Invocations". */
#include "mend/watch/instrument.h"

#include "ir/analysis/reach.h"
#include "ir/builder/flow.h"
#include "ir/decorations.h"
#include "ir/preamble.h"
#include "mend/watch/buffer.h"

#define WORD_OF(member) ((uint32_t)(offsetof(struct watch_buffer, member) / sizeof(uint32_t)))

/* The operands of OpMemoryModel. */
enum { ADDRESSING, MEMORY_MODEL };

/* The buffer, as an array of words that only relaxed atomics touch. */
struct buffer {
    ir_id pointer, scope;
};

/* Returns the scope of the whole device, which the Vulkan memory model has as a further feature. */
static SpvScope allow_addresses(struct ir_module *module)
{
    const struct ir_inst *model = ir_next(&module->markers[IR_MEMORY_MODEL]);

    if (model->op != IR_OP(MemoryModel) ||
        (model->arguments[ADDRESSING] != SpvAddressingModelLogical &&
         model->arguments[ADDRESSING] != SpvAddressingModelPhysicalStorageBuffer64))
        job_fail(module->job, FAILURE_UNSUPPORTED, "its addressing model is not one of Vulkan's");
    ir_set_argument(module, model, ADDRESSING, SpvAddressingModelPhysicalStorageBuffer64);
    ir_add_capability(module, SpvCapabilityPhysicalStorageBufferAddresses);
    ir_add_extension(module, "SPV_KHR_physical_storage_buffer", IR_VERSION(1, 5));
    return model->arguments[MEMORY_MODEL] == SpvMemoryModelVulkan ? SpvScopeQueueFamily
                                                                  : SpvScopeDevice;
}

static struct buffer open_buffer(struct ir_builder *b, uint64_t address)
{
    struct ir_module *module = b->module;
    ir_id words =
        ir_append(module, IR_OP(TypeRuntimeArray), 0, IR_LIST(ir_type(b, IR_U32, 1)))->result;
    ir_id block = ir_append(module, IR_OP(TypeStruct), 0, IR_LIST(words))->result;

    ir_decorate(module, words, SpvDecorationArrayStride, IR_LIST(sizeof(uint32_t)));
    ir_decorate(module, block, SpvDecorationBlock, IR_NONE);
    ir_decorate_member(module, block, 0, SpvDecorationOffset, IR_LIST(0));

    /* As two words, an address needs no Int64. */
    ir_id halves = ir_u32_vector(b, IR_LIST((uint32_t)address, (uint32_t)(address >> 32)));
    ir_id type = ir_pointer_type(b, SpvStorageClassPhysicalStorageBuffer, block);
    ir_id pointer = ir_build(b, IR_OP(Bitcast), type, IR_LIST(halves));
    return (struct buffer){pointer, ir_u32(b, allow_addresses(module))};
}

static ir_id build_atomic(struct ir_builder *b, struct buffer buffer, ir_op op, ir_id index,
                          struct ir_list operands)
{
    ir_id word = ir_access(b, buffer.pointer, IR_LIST(ir_u32(b, 0), index));
    ir_id relaxed = ir_u32(b, SpvMemorySemanticsMaskNone);

    return ir_build(b, op, op == IR_OP(AtomicStore) ? 0 : ir_type(b, IR_U32, 1),
                    ir_join(b->module, IR_LIST(word, buffer.scope, relaxed), operands));
}

static void write_record(struct ir_builder *b, struct buffer buffer, ir_id index, ir_id kept,
                         uint32_t slot)
{
    ir_id start = ir_with_bits(b, IR_OP(IMul), index, WATCH_RECORD_WORDS), bits = ir_u32(b, 0);
    uint32_t count = WATCH_FINDING + ir_element_count(b, ir_pointee(b, kept));
    ir_id words[WATCH_RECORD_WORDS] = {[WATCH_SLOT] = ir_u32(b, slot)};

    for (uint32_t i = WATCH_FINDING; i < count; i++)
        words[i] = ir_load(b, ir_access(b, kept, IR_LIST(ir_u32(b, i - WATCH_FINDING))));
    for (uint32_t i = WATCH_SLOT; i < count; i++)
        bits = ir_add(b, bits, ir_unary(b, IR_OP(BitCount), words[i]));
    words[WATCH_BIT_COUNT] = bits;
    for (uint32_t i = 0; i < count; i++)
        build_atomic(b, buffer, IR_OP(AtomicStore),
                     ir_with_bits(b, IR_OP(IAdd), start, WORD_OF(records) + i), IR_LIST(words[i]));
}

static void return_unless(struct ir_builder *b, ir_op comparison, ir_id value, uint32_t limit)
{
    struct ir_if construct = ir_if(b, ir_not(b, ir_with_bits(b, comparison, value, limit)));

    ir_return(b, 0);
    ir_end_if(b, &construct);
}

static ir_id define_report(struct ir_module *module, ir_id kept, uint64_t address, uint32_t slot)
{
    struct ir_builder builder = ir_builder_for(module), *b = &builder;
    ir_id function = ir_function(b, ir_void_type(b), IR_NONE, NULL);
    ir_id one = ir_u32(b, 1), own = ir_u32(b, WORD_OF(slots) + slot);

    return_unless(b, IR_OP(INotEqual), ir_load(b, ir_access(b, kept, IR_LIST(ir_u32(b, 0)))), 0);
    struct buffer buffer = open_buffer(b, address);

    /* Every pixel of every frame may come here, and to read is far cheaper than to exchange. */
    return_unless(b, IR_OP(IEqual), build_atomic(b, buffer, IR_OP(AtomicLoad), own, IR_NONE), 0);
    return_unless(b, IR_OP(IEqual),
                  build_atomic(b, buffer, IR_OP(AtomicExchange), own, IR_LIST(one)), 0);

    ir_id index =
        build_atomic(b, buffer, IR_OP(AtomicIAdd), ir_u32(b, WORD_OF(record_count)), IR_LIST(one));
    return_unless(b, IR_OP(ULessThan), index, WATCH_RECORD_LIMIT);
    write_record(b, buffer, index, kept, slot);
    ir_end_function(b);
    return function;
}

static bool is_exit(const struct ir_module *module, const struct ir_inst *inst,
                    const struct map *entry_functions)
{
    switch (inst->op) {
    case IR_OP(Return):
        return map_get(entry_functions, ir_function_of(module, inst)->result).number;
    case IR_OP(Kill):
    case IR_OP(TerminateInvocation):
    case IR_OP(DemoteToHelperInvocation):
    case IR_OP(EmitMeshTasksEXT):
    case IR_OP(IgnoreIntersectionKHR):
    case IR_OP(IgnoreIntersectionNV):
    case IR_OP(TerminateRayKHR):
    case IR_OP(TerminateRayNV):
    case IR_OP(ReportIntersectionKHR): /* if the any-hit shader then terminates the ray */
        return true;
    default:
        return false;
    }
}

void watch_add_reports(struct ir_builder *b, ir_id kept, const struct watch_target *target,
                       uint32_t slot)
{
    struct map entry_functions = {0};
    ir_inst_list exits = {0};

    IR_FOR_EACH_ENTRY(entry, b->module)
        map_at(b->job, &entry_functions, entry.function)->number = true;
    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        uint32_t stages =
            is_exit(b->module, inst, &entry_functions) ? ir_reach_of(b->module, inst).stages : 0;

        if (stages && !(stages & ~target->stages))
            VECTOR_PUSH(b->job, &exits, inst);
    }

    ir_id report = define_report(b->module, kept, target->address, slot);
    VECTOR_FOR_EACH(const struct ir_inst *const, inst, &exits) {
        ir_place_before(b, *inst);
        ir_call(b, report, IR_NONE);
    }
}
