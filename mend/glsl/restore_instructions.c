/* What GLSL cannot say of single instructions. Which has become which is unknown, so what one of
 * the original had goes to all of its kind, where that only takes liberties from the driver. */
#include "mend/glsl/steps.h"

#include "ir/analysis/fast_math.h"
#include "ir/decorations.h"

/* --- Floats --- */

/* The liberties that no FPFastMathMode withholds. */
static uint32_t common_fast_math(const struct ir_module *module)
{
    uint32_t flags = UINT32_MAX;

    IR_FOR_EACH_IN(inst, module, IR_ANNOTATIONS)
        if (inst->op == IR_OP(Decorate) && inst->argument_count > 2 &&
            inst->arguments[1] == SpvDecorationFPFastMathMode)
            flags &= inst->arguments[2];
    return flags;
}

static void restore_fast_math(const struct ir_module *original, struct ir_builder *b)
{
    uint32_t flags = common_fast_math(original);

    if (flags == UINT32_MAX)
        return;
    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (!inst->type || !ir_uses_floats(b, inst))
            continue;
        uint32_t kept = ir_fast_math_of(b, inst) & flags;

        ir_undecorate(b->module, inst->result, SpvDecorationNoContraction);
        ir_undecorate(b->module, inst->result, SpvDecorationFPFastMathMode);
        ir_decorate(b->module, inst->result, SpvDecorationFPFastMathMode, IR_LIST(kept));
    }
}

/* For each op, how many are decorated NoContraction. */
static const uint32_t *count_precise(struct ir_module *module)
{
    uint32_t *counts = JOB_NEW_ARRAY(module->job, uint32_t, IR_OP_LIMIT);

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS)
        if (inst->type && ir_find_decoration(module, inst->result, SpvDecorationNoContraction))
            counts[inst->op]++;
    return counts;
}

/* SPIRV-Cross writes `precise` only for these. */
static bool stays_precise(ir_op op)
{
    return op == IR_OP(FAdd) || op == IR_OP(FSub) || op == IR_OP(FMul);
}

static void restore_no_contraction(struct ir_module *original, struct ir_builder *b)
{
    const uint32_t *had = count_precise(original), *has = count_precise(b->module);

    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (had[inst->op] > (stays_precise(inst->op) ? has[inst->op] : 0) &&
            ir_uses_floats(b, inst))
            ir_forbid_contraction(b->module, inst->result);
    }
}

/* --- Atomics --- */

enum { POINTER, SCOPE, SEMANTICS, VALUE };

static bool is_atomic(const struct ir_inst *inst)
{
    return (inst->op >= IR_OP(AtomicLoad) && inst->op <= IR_OP(AtomicXor)) ||
           inst->op == IR_OP(AtomicFAddEXT) || inst->op == IR_OP(AtomicFMinEXT) ||
           inst->op == IR_OP(AtomicFMaxEXT);
}

/* SPIRV-Cross makes every atomic instruction relaxed. */
static void restore_order(const struct ir_builder *original, struct ir_builder *b)
{
    const uint32_t orders = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask |
                            SpvMemorySemanticsAcquireReleaseMask |
                            SpvMemorySemanticsSequentiallyConsistentMask;
    uint64_t joined = 0, semantics;

    IR_FOR_EACH_IN(inst, original->module, IR_FUNCTIONS) {
        if (is_atomic(inst) &&
            ir_read_constant(original, inst->arguments[SEMANTICS], 0, &semantics) &&
            semantics & orders)
            joined |= semantics;
    }
    if (!joined)
        return;
    joined = (joined & ~orders) | SpvMemorySemanticsAcquireReleaseMask;
    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (is_atomic(inst) && inst->op != IR_OP(AtomicLoad) && inst->op != IR_OP(AtomicStore))
            ir_set_argument(b->module, inst, SEMANTICS, ir_u32(b, (uint32_t)joined));
    }
}

static bool only_reads(const struct ir_builder *b, const struct ir_inst *inst)
{
    uint64_t bits;

    return inst->op == IR_OP(AtomicIAdd) && ir_read_constant(b, inst->arguments[VALUE], 0, &bits) &&
           !bits && ir_read_constant(b, inst->arguments[SEMANTICS], 0, &bits) && !bits;
}

/* SPIRV-Cross loads by adding zero, which is a write. */
static void restore_loads(const struct ir_builder *original, struct ir_builder *b)
{
    if (!original->module->held[IR_OP(AtomicLoad)])
        return;
    IR_FOR_EACH_IN(inst, original->module, IR_FUNCTIONS)
        if (only_reads(original, inst))
            return;
    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS)
        if (only_reads(b, inst))
            ir_set_operation(b->module, inst, IR_OP(AtomicLoad), ir_list(inst->arguments, VALUE));
}

/* In GLSL the memory's type decides whether a minimum or a maximum is signed. Where the original
 * has only the other kind on some type, all are of that kind. Where it has both, the comparison of
 * the interfaces fails. */
static void restore_signs(const struct ir_builder *original, struct ir_builder *b)
{
    enum { KIND_COUNT = 4 };
    const ir_op first = IR_OP(AtomicSMin); /* then UMin, SMax and UMax */
    bool has[IR_F64 + 1][KIND_COUNT] = {0};

    IR_FOR_EACH_IN(inst, original->module, IR_FUNCTIONS)
        if (glsl_is_atomic_comparison(inst))
            has[ir_scalar_of(original, inst->type)][inst->op - first] = true;
    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (!glsl_is_atomic_comparison(inst))
            continue;
        const bool *kinds = has[ir_scalar_of(b, inst->type)];
        unsigned kind = inst->op - first, other = kind ^ 1;

        if (kinds[other] && !kinds[kind])
            ir_set_operation(b->module, inst, (ir_op)(first + other), ir_arguments_from(inst, 0));
    }
}

void glsl_restore_instructions(const struct ir_builder *original, struct ir_builder *compiled)
{
    restore_no_contraction(original->module, compiled);
    restore_fast_math(original->module, compiled);
    restore_order(original, compiled);
    restore_loads(original, compiled);
    restore_signs(original, compiled);
}
