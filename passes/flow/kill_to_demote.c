/* Some games take derivatives after a discard, as Direct3D allows. A killed invocation no longer
 * contributes to its neighbours' derivatives, but a demoted one does while it keeps running. So the
 * kill becomes a demote and a branch to the enclosing merge block, or else a return.
 *
 * A kill may be a loop's only exit. The demoted invocation therefore breaks out of its loop, and a
 * function that is called from a loop keeps its kills. */
#include "ir/analysis/calls.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/uses.h"
#include "ir/builder/flow.h"
#include "ir/builder/target.h"
#include "passes/flow/nesting.h"
#include "passes/pass.h"
#include "passes/shared/built_ins.h"

enum { CALL_DEPTH_LIMIT = 255 };
enum { MAY_RETURN = 1, MUST_NOT_RETURN };

struct demoter {
    struct ir_builder *b;
    struct nesting nesting;
    struct ir_type_traits traits;
    struct map return_rules; /* by function */
    struct map new_parents;  /* an ir_id_list by merge block */
};

/* Whether a demoted invocation may return: no caller, at any depth, relies on the kill to end it.
 */
static bool may_return(struct demoter *d, ir_id function, unsigned depth)
{
    struct ir_module *module = d->b->module;
    uintptr_t known = map_get(&d->return_rules, function).number;

    if (known || depth == CALL_DEPTH_LIMIT)
        return known == MAY_RETURN;
    map_at(module->job, &d->return_rules, function)->number = MUST_NOT_RETURN;
    IR_FOR_EACH_USE(use, module, function) {
        const struct ir_inst *call = use->inst;
        if (call->op != IR_OP(FunctionCall))
            continue;
        const struct ir_inst *caller = ir_function_of(module, call);

        if (!caller || !nesting_passes_once(&d->nesting, call->parent) ||
            !may_return(d, caller->result, depth + 1))
            return false;
    }
    map_at(module->job, &d->return_rules, function)->number = MAY_RETURN;
    return true;
}

/* The merge block at which the demoted invocation resumes, or 0 if it has to return. */
static ir_id resuming_block(const struct demoter *d, const struct ir_inst *kill)
{
    const struct construct *left = nesting_around(&d->nesting, kill->parent);

    if (left && left->loop) {
        left = left->loop;
        if (left->outer && left->outer->loop)
            return 0;
    }
    return left && !left->leaks && nesting_reaches(&d->nesting, left->merge) ? left->merge : 0;
}

/* Zero where the type has one, because a branch on an undefined value is undefined too. */
static ir_id any_value(struct demoter *d, ir_id type)
{
    bool has_null = !(ir_type_traits_of(d->b, &d->traits, type) & IR_TYPE_IS_RESTRICTED);
    return ir_intern(d->b, has_null ? IR_OP(ConstantNull) : IR_OP(Undef), type, IR_NONE);
}

static void note_parent(struct demoter *d, ir_id merge, ir_id parent)
{
    union map_value *slot = map_at(d->b->job, &d->new_parents, merge);

    if (!slot->pointer)
        slot->pointer = JOB_NEW(d->b->job, ir_id_list);
    VECTOR_PUSH(d->b->job, (ir_id_list *)slot->pointer, parent);
}

/* Adds all new parents in one edit, because each edit copies the phi and there may be thousands. */
static void extend_phi(struct demoter *d, const struct ir_inst *phi)
{
    struct ir_module *module = d->b->module;
    const ir_id_list *parents = map_get(&d->new_parents, phi->parent).pointer;
    ir_id_list added = {0};

    if (!parents)
        return;
    ir_id value = any_value(d, phi->type);
    VECTOR_FOR_EACH(const ir_id, parent, parents) {
        VECTOR_PUSH(module->job, &added, value);
        VECTOR_PUSH(module->job, &added, *parent);
    }
    ir_set_operation(module, phi, IR_OP(Phi),
                     ir_join(module, ir_arguments_from(phi, 0), ir_list(added.items, added.count)));
}

static void demote(struct demoter *d, const struct ir_inst *kill, const struct ir_inst *function)
{
    struct ir_builder *b = d->b;
    ir_id merge = resuming_block(d, kill);

    ir_place_before(b, kill);
    ir_build(b, IR_OP(DemoteToHelperInvocation), 0, IR_NONE);
    if (merge) {
        ir_terminate(b, IR_OP(Branch), IR_LIST(merge));
        note_parent(d, merge, kill->parent);
    } else {
        bool is_void = ir_def(b->module, function->type)->op == IR_OP(TypeVoid);
        ir_return(b, is_void ? 0 : any_value(d, function->type));
    }
    ir_remove(b->module, kill);
}

/* After a demote, a load of HelperInvocation is undefined unless it is volatile (SPIR-V,
 * OpDemoteToHelperInvocation). A shader may rely on it to keep helpers out of a loop on atomics. */
static void reload_helper_invocation(struct ir_builder *b, const struct ir_inst *load)
{
    enum { POINTER, MEMORY_ACCESS };
    ir_id pointer = load->arguments[POINTER];

    if (ir_storage_of(b, pointer) != SpvStorageClassInput ||
        built_in_at(b, pointer) != SpvBuiltInHelperInvocation)
        return;
    if (load->argument_count > MEMORY_ACCESS)
        ir_set_argument(b->module, load, MEMORY_ACCESS,
                        load->arguments[MEMORY_ACCESS] | SpvMemoryAccessVolatileMask);
    else
        ir_set_operation(b->module, load, IR_OP(Load),
                         IR_LIST(pointer, SpvMemoryAccessVolatileMask));
}

static bool demote_kills(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct demoter d = {.b = b, .nesting = nesting_find(b->module)};
    bool changed = false;

    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (inst->op != IR_OP(Kill) && inst->op != IR_OP(TerminateInvocation))
            continue;
        const struct ir_inst *function = ir_function_of(b->module, inst);

        if (function && may_return(&d, function->result, 0)) {
            demote(&d, inst, function);
            changed = true;
        } else {
            pass_refuse(pass, "a caller may rely on the kill to end it");
        }
    }
    if (!changed)
        return false;
    IR_FOR_EACH_IN(inst, b->module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(Phi))
            extend_phi(&d, inst);
        else if (inst->op == IR_OP(Load))
            reload_helper_invocation(b, inst);
    }
    ir_declare_feature(b->module, IR_FEATURE_DEMOTE);
    return true;
}

const struct pass pass_kill_to_demote = {
    .name = "kill-to-demote",
    .summary = "Demotes a fragment to a helper in place of ending it, so derivatives stay good.",
    .class = PASS_ALTERING,
    .triggers = {IR_OP(Kill), IR_OP(TerminateInvocation)},
    .features = {"shaderDemoteToHelperInvocation"},
    .run = demote_kills,
};
