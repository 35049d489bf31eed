/* Some games pass data through buffers and images between the invocations of a workgroup, but wait
 * only for workgroup memory, or do not declare the resources coherent. */
#include "ir/analysis/reach.h"
#include "ir/analysis/resources.h"
#include "ir/analysis/type_traits.h"
#include "ir/decorations.h"
#include "ir/preamble.h"
#include "passes/pass.h"

enum { BARRIERS = 1 << 0, BUFFERS = 1 << 1, IMAGES = 1 << 2 };

enum {
    ORDERINGS = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask |
                SpvMemorySemanticsSequentiallyConsistentMask,
    PROMOTED = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsUniformMemoryMask |
               SpvMemorySemanticsImageMemoryMask,
};

/* In a module without the Vulkan memory model nothing lies between Workgroup and Device. Workgroup
 * still orders the accesses of one workgroup, and so serves where the device forbids the other
 * (VUID-RuntimeSpirv-vulkanMemoryModel-06265). */
static SpvScope widest_scope(const struct pass_device *device)
{
    return device->conditions & PASS_NO_DEVICE_SCOPE ? SpvScopeWorkgroup : SpvScopeDevice;
}

/* The operands are (execution scope, memory scope, semantics) for OpControlBarrier, and the last
 * two for OpMemoryBarrier. Either is a workgroup's barrier if its first operand says so. Other
 * instructions may share the constants, so the barrier gets new ones. */
static bool promote_barrier(struct pass_context *pass, const struct ir_inst *barrier)
{
    struct ir_builder *b = pass->builder;
    SpvScope widest = widest_scope(pass->device);
    uint32_t memory = barrier->op == IR_OP(ControlBarrier);
    uint64_t scope, memory_scope, semantics;

    if (!ir_read_constant(b, barrier->arguments[0], 0, &scope) || scope != SpvScopeWorkgroup ||
        !ir_read_constant(b, barrier->arguments[memory], 0, &memory_scope) ||
        !ir_read_constant(b, barrier->arguments[memory + 1], 0, &semantics))
        return false;
    /* In tessellation control a barrier orders the patch's outputs, and a driver may recognise it
     * only with the operands that compilers usually write. */
    if (ir_has_capability(b->module, SpvCapabilityTessellation) &&
        ir_reach_of(b->module, barrier).stages & IR_STAGE_TESSELLATION_CONTROL)
        return false;

    uint32_t promoted = ((uint32_t)semantics & ~(uint32_t)ORDERINGS) | PROMOTED;
    if (memory_scope == widest && semantics == promoted)
        return false;
    ir_set_argument(b->module, barrier, memory, ir_u32(b, widest));
    ir_set_argument(b->module, barrier, memory + 1, ir_u32(b, promoted));
    return true;
}

/* Whether the variable has the decoration, or else every member of its block. */
static bool is_wholly(struct ir_builder *b, ir_id variable, SpvDecoration kind)
{
    const struct ir_inst *type = ir_type_under_arrays(b, ir_pointee(b, variable));
    uint32_t members = 0;

    IR_FOR_EACH_DECORATION(decoration, b->module, type->result)
        members += decoration->kind == kind;
    return ir_find_decoration(b->module, variable, kind) ||
           (type->op == IR_OP(TypeStruct) && members == type->argument_count);
}

static bool make_coherent(struct pass_context *pass, const struct ir_inst *global)
{
    struct ir_builder *b = pass->builder;
    static const uint8_t choices[IR_DESCRIPTOR_COUNT] = {
        [IR_DESCRIPTOR_STORAGE_BUFFER] = BUFFERS,
        [IR_DESCRIPTOR_STORAGE_IMAGE] = IMAGES,
        [IR_DESCRIPTOR_STORAGE_TEXEL_BUFFER] = IMAGES,
    };

    return choices[ir_descriptor_of(b, global)] & pass->value->number &&
           !is_wholly(b, global->result, SpvDecorationNonWritable) &&
           !is_wholly(b, global->result, SpvDecorationCoherent) &&
           ir_ensure_decoration(b->module, global->result, SpvDecorationCoherent);
}

static bool promote(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    bool changed = false;

    /* The Vulkan memory model forbids Coherent (SPV_KHR_vulkan_memory_model). */
    if (ir_has_capability(b->module, SpvCapabilityVulkanMemoryModel))
        return false;
    IR_FOR_EACH_OP(variable, b->module, IR_OP(Variable))
        changed |= make_coherent(pass, variable);
    IR_FOR_EACH_OP(variable, b->module, IR_OP(UntypedVariableKHR))
        changed |= make_coherent(pass, variable);
    if (pass->value->number & BARRIERS) {
        IR_FOR_EACH_OP(barrier, b->module, IR_OP(ControlBarrier))
            changed |= promote_barrier(pass, barrier);
        IR_FOR_EACH_OP(barrier, b->module, IR_OP(MemoryBarrier))
            changed |= promote_barrier(pass, barrier);
    }
    return changed;
}

const struct pass pass_promote_barriers = {
    .name = "promote-barriers",
    .summary = "Makes workgroup barriers cover buffers and images, and writable ones coherent.",
    .class = PASS_DEFINING,
    .triggers = {IR_OP(ControlBarrier), IR_OP(MemoryBarrier), IR_OP(TypeStruct), IR_OP(TypeImage)},
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary = "what to promote",
            .fallback = "barriers+buffers+images",
            .choices = {"barriers", "buffers", "images"},
        },
    .conditions = PASS_NO_DEVICE_SCOPE,
    .run = promote,
};
