#include "passes/memory/shared_store_barrier/accesses.h"

#include "ir/analysis/pointers.h"
#include "ir/analysis/resources.h"
#include "ir/preamble.h"

static const struct form {
    ir_op first, last;
    enum access_kind kind;
    uint8_t target; /* the argument that is the pointer or the image */
    uint8_t mask;   /* the one that holds its memory or image operands alone, or 0 */
} forms[] = {
    {IR_OP(Load), IR_OP(Load), ACCESS_READ, 0, 1},
    {IR_OP(Store), IR_OP(Store), ACCESS_WRITE, 0, 2},
    {IR_OP(CopyMemory), IR_OP(CopyMemory), ACCESS_WRITE, 0},
    {IR_OP(CopyMemory), IR_OP(CopyMemory), ACCESS_READ, 1},
    {IR_GLSL(Modf), IR_GLSL(Modf), ACCESS_WRITE, 1},
    {IR_GLSL(Frexp), IR_GLSL(Frexp), ACCESS_WRITE, 1},
    {IR_OP(ImageRead), IR_OP(ImageRead), ACCESS_READ, 0, 2},
    {IR_OP(ImageSparseRead), IR_OP(ImageSparseRead), ACCESS_READ, 0, 2},
    {IR_OP(ImageWrite), IR_OP(ImageWrite), ACCESS_WRITE, 0, 3},
    {IR_OP(AtomicLoad), IR_OP(AtomicXor), ACCESS_ATOMIC},
    {IR_OP(AtomicFMinEXT), IR_OP(AtomicFMaxEXT), ACCESS_ATOMIC},
    {IR_OP(AtomicFAddEXT), IR_OP(AtomicFAddEXT), ACCESS_ATOMIC},
};

static const struct form *form_of(const struct ir_inst *inst, enum access_kind kind)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (inst->op >= forms[i].first && inst->op <= forms[i].last && forms[i].kind == kind)
            return &forms[i];
    }
    return NULL;
}

struct target {
    enum memory memory; /* MEMORY_COUNT if it is not shared */
    struct ir_access_path path;
    ir_id coordinate; /* in an image */
};

static void trace(const struct ir_builder *b, const struct ir_inst *inst, enum access_kind kind,
                  struct target *target)
{
    const struct ir_inst *operand = ir_def(b->module, inst->arguments[form_of(inst, kind)->target]);
    SpvStorageClass storage = ir_storage_of(b, operand->result);
    ir_id pointer = operand->result;

    target->memory = MEMORY_COUNT;
    target->coordinate = 0;
    if (operand->op == IR_OP(ImageTexelPointer)) {
        target->coordinate = operand->arguments[1];
        pointer = operand->arguments[0];
    } else if (ir_type_of(b, pointer)->op == IR_OP(TypeImage)) {
        target->coordinate = ir_argument(b, inst, 1);
        pointer = operand->op == IR_OP(Load) ? operand->arguments[0] : 0;
    }
    ir_trace_pointer(b, pointer, &target->path);
    if (target->coordinate)
        target->memory = MEMORY_IMAGE;
    else if (storage == SpvStorageClassWorkgroup)
        target->memory = MEMORY_WORKGROUP;
    else if (storage == SpvStorageClassStorageBuffer ||
             storage == SpvStorageClassPhysicalStorageBuffer ||
             ir_descriptor_of(b, target->path.root) == IR_DESCRIPTOR_STORAGE_BUFFER)
        target->memory = MEMORY_BUFFER;
}

/* Workgroup variables that are blocks all alias: SPV_KHR_workgroup_memory_explicit_layout. */
static uint64_t object_of(const struct ir_builder *b, const struct ir_inst *variable)
{
    struct ir_binding binding;

    if (ir_binding_of(b->module, variable->result, &binding))
        return ir_binding_key(binding) + 1;
    return ir_find_decoration(b->module, ir_pointee(b, variable->result), SpvDecorationBlock)
               ? 0
               : variable->result;
}

/* NULL if the instruction makes no such access to these memories. */
static struct access *access_by(struct ir_builder *b, const struct ir_inst *inst,
                                enum access_kind kind, unsigned memories)
{
    struct target target;

    if (!form_of(inst, kind))
        return NULL;
    trace(b, inst, kind, &target);
    if (!(memories >> target.memory & 1) ||
        ir_path_decoration(b, &target.path, SpvDecorationNonWritable))
        return NULL;

    struct access *access = JOB_NEW(b->job, struct access);
    *access = (struct access){target.memory, kind, inst};
    if (target.path.root->op == IR_OP(Variable) && !target.path.root->parent) {
        access->variable = target.path.root;
        access->object = object_of(b, access->variable);
    }
    return access;
}

struct accesses accesses_find(struct ir_builder *b, const struct ir_cfg *cfg, unsigned memories)
{
    VECTOR(struct access *) found = {0};
    struct map written[MEMORY_COUNT] = {0};
    struct accesses accesses = {0};

    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        for (enum access_kind kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
            struct access *access = access_by(b, inst, kind, memories);

            if (!access || !ir_block_of(cfg, inst->parent))
                continue;
            VECTOR_PUSH(b->job, &found, access);
            if (kind != ACCESS_READ)
                map_at(b->job, &written[access->memory], access->object)->number = 1;
        }
    }
    for (uint32_t i = 0; i < found.count; i++) {
        struct access *access = found.items[i];
        const struct map *objects = &written[access->memory];

        if (!objects->count || (access->object && !map_get(objects, access->object).number &&
                                !map_get(objects, 0).number))
            continue;
        access->next = accesses_of(&accesses, access->inst);
        map_at(b->job, &accesses.by_instruction, (uintptr_t)access->inst)->pointer = access;
        VECTOR_PUSH(b->job, &accesses.all, access);
        accesses.memories |= 1U << access->memory;
    }
    return accesses;
}

void accesses_locate(struct ir_builder *b, const struct accesses *accesses,
                     const struct ir_cfg *cfg, const struct indices *indices)
{
    VECTOR_FOR_EACH(struct access *const, access, &accesses->all) {
        struct address *address = &(*access)->address;
        struct target target;

        trace(b, (*access)->inst, (*access)->kind, &target);
        address->guard = &indices->guards[ir_block_of(cfg, (*access)->inst->parent)->index];
        for (uint32_t i = 0; i < target.path.count; i++)
            address_extend(address, b, indices, target.path.indices[i]);
        if (target.coordinate)
            address_extend(address, b, indices, target.coordinate);
    }
}

bool accesses_conflict(const struct access *earlier, const struct access *later, bool is_carried)
{
    /* One store that is repeated is taken to fill an array, whose indices can seldom be proved. */
    if (earlier->memory != later->memory ||
        (earlier->kind == later->kind && (later->kind != ACCESS_WRITE || earlier == later)))
        return false;
    if (earlier->variable && earlier->variable == later->variable)
        return addresses_may_meet(&earlier->address, &later->address, is_carried);
    return !earlier->object || !later->object || earlier->object == later->object;
}

uint32_t semantics_of(unsigned memories)
{
    return (memories >> MEMORY_WORKGROUP & 1 ? SpvMemorySemanticsWorkgroupMemoryMask : 0) |
           (memories >> MEMORY_BUFFER & 1 ? SpvMemorySemanticsUniformMemoryMask : 0) |
           (memories >> MEMORY_IMAGE & 1 ? SpvMemorySemanticsImageMemoryMask : 0);
}

/* Neither bit takes an operand. */
static void make_non_private(struct ir_builder *b, const struct access *access)
{
    const struct ir_inst *inst = access->inst;
    uint32_t mask = form_of(inst, access->kind)->mask;
    uint32_t bit = access->memory == MEMORY_IMAGE ? SpvImageOperandsNonPrivateTexelMask
                                                  : SpvMemoryAccessNonPrivatePointerMask;

    if (!mask)
        return;
    if (mask < inst->argument_count)
        ir_set_argument(b->module, inst, mask, inst->arguments[mask] | bit);
    else
        ir_set_operation(b->module, inst, inst->op,
                         ir_join(b->module, ir_arguments_from(inst, 0), IR_LIST(bit)));
}

void accesses_make_coherent(struct ir_builder *b, const struct accesses *accesses)
{
    /* That model forbids Coherent (SPV_KHR_vulkan_memory_model). */
    bool has_vulkan_model = ir_has_capability(b->module, SpvCapabilityVulkanMemoryModel);

    VECTOR_FOR_EACH(struct access *const, access, &accesses->all) {
        if (has_vulkan_model)
            make_non_private(b, *access);
        else if ((*access)->memory != MEMORY_WORKGROUP && (*access)->variable)
            ir_ensure_decoration(b->module, (*access)->variable->result, SpvDecorationCoherent);
    }
}
