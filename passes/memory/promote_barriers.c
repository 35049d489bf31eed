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

/* Both kinds of barrier start with the scope that makes them a workgroup's, and end with a memory
 * scope and semantics. Those are constants that other instructions share. */
static bool promote_barrier(struct ir_builder *b, const struct ir_inst *barrier)
{
    uint32_t memory = barrier->op == IR_OP(ControlBarrier);
    uint64_t scope, memory_scope, semantics;

    if (!ir_read_constant(b, barrier->arguments[0], 0, &scope) || scope != SpvScopeWorkgroup ||
        !ir_read_constant(b, barrier->arguments[memory], 0, &memory_scope) ||
        !ir_read_constant(b, barrier->arguments[memory + 1], 0, &semantics))
        return false;
    /* There a barrier orders the patch's outputs, and drivers know it by its usual operands. */
    if (ir_has_capability(b->module, SpvCapabilityTessellation) &&
        ir_reach_of(b->module, barrier).stages & IR_STAGE_TESSELLATION_CONTROL)
        return false;

    uint32_t promoted = ((uint32_t)semantics & ~(uint32_t)ORDERINGS) | PROMOTED;
    if (memory_scope == SpvScopeDevice && semantics == promoted)
        return false;
    ir_set_argument(b->module, barrier, memory, ir_u32(b, SpvScopeDevice));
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
    const bool *held = b->module->held;
    bool changed = false;

    /* That model forbids Coherent, and its Device scope is a feature of its own. */
    if (ir_has_capability(b->module, SpvCapabilityVulkanMemoryModel))
        return false;
    IR_FOR_EACH_IN(inst, b->module, IR_GLOBALS)
        changed |= make_coherent(pass, inst);
    if (pass->value->number & BARRIERS &&
        (held[IR_OP(ControlBarrier)] || held[IR_OP(MemoryBarrier)])) {
        IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
            if (inst->op == IR_OP(ControlBarrier) || inst->op == IR_OP(MemoryBarrier))
                changed |= promote_barrier(b, inst);
        }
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
    .run = promote,
};
