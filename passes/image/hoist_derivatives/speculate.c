#include "passes/image/hoist_derivatives/speculate.h"

#include "ir/analysis/functions.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/type_traits.h"
#include "ir/operands.h"

enum { DEPTH_LIMIT = 128 };

/* In site->values. */
#define IMPOSSIBLE UINT32_MAX

/* The ranges of instructions that are harmless for any operands. Those of integer division, dynamic
 * components and texel fetches are not. */
static const struct {
    ir_op first, last;
} harmless[] = {
    {IR_OP(VectorShuffle), IR_OP(ImageSampleProjDrefExplicitLod)},
    {IR_OP(ImageGather), IR_OP(ImageDrefGather)},
    {IR_OP(Image), IR_OP(QuantizeToF16)},
    {IR_OP(Bitcast), IR_OP(FMul)},
    {IR_OP(FDiv), IR_OP(FDiv)},
    {IR_OP(FRem), IR_OP(FwidthCoarse)},
    {IR_OP(CopyLogical), IR_OP(CopyLogical)},
    {IR_GLSL(Round), IR_GLSL(NClamp)},
};

static bool is_harmless(const struct ir_builder *b, const struct ir_inst *inst)
{
    uint64_t divisor;

    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        if (inst->op >= harmless[i].first && inst->op <= harmless[i].last)
            return !ir_written_pointer(inst);
    }
    return inst->op >= IR_OP(UDiv) && inst->op <= IR_OP(SMod) &&
           ir_read_splat(b, inst->arguments[1], &divisor) && divisor &&
           divisor != ir_all_bits(ir_scalar_of(b, inst->type));
}

static bool has_plain_type(const struct ir_builder *b, ir_id value)
{
    ir_op type = ir_type_of(b, value)->op;

    return ir_scalar_of(b, value) != IR_OTHER || type == IR_OP(TypeMatrix) ||
           type == IR_OP(TypeArray) || type == IR_OP(TypeStruct) || ir_is_handle(b, value);
}

static bool is_above(const struct site *site, const struct ir_inst *inst)
{
    if (inst->section == IR_GLOBALS || (inst->op == IR_OP(FunctionParameter) && !site->call))
        return true;
    return site->anchor && ir_strictly_dominates(site->dominance, inst, site->anchor);
}

/* False, with `*result` set, for a step that has been taken before or that a limit forbids. */
static bool begin_step(struct site *site, uint64_t key, ir_id *result)
{
    struct speculation *shared = site->shared;
    ir_id known = (ir_id)map_get(&site->values, key).number;

    *result = known == IMPOSSIBLE ? 0 : known;
    if (known || shared->depth == DEPTH_LIMIT || !shared->steps_left)
        return false;
    shared->depth++;
    shared->steps_left--;
    return true;
}

static ir_id end_step(struct site *site, uint64_t key, ir_id result)
{
    site->shared->depth--;
    map_at(site->builder.job, &site->values, key)->number = result ? result : IMPOSSIBLE;
    return result;
}

static ir_id repeat(struct site *site, const struct ir_inst *inst)
{
    struct ir_builder *b = &site->builder;
    ir_id *arguments = job_copy(b->job, inst->arguments, inst->argument_count, sizeof *arguments);

    IR_FOR_EACH_ID(operand, b->module, inst) {
        arguments[operand.index] = operand.certain ? speculate(site, operand.id) : 0;
        if (!arguments[operand.index])
            return 0;
    }
    ir_id copy = ir_build(b, inst->op, inst->type, ir_list(arguments, inst->argument_count));
    ir_copy_decorations(b->module, inst->result, copy);
    return copy;
}

/* --- Selections --- */

/* A block at which the two arms of a conditional branch meet. */
struct selection {
    ir_id condition;
    uint32_t arms[2]; /* for true and for false, the index of the block's predecessor */
    const struct ir_block *merge;
};

/* Whether `from` is reached only by way of the branch from `header` to `target`. */
static bool is_on_arm(const struct site *site, const struct ir_dominator *header, ir_id target,
                      const struct ir_block *from, const struct ir_block *merge)
{
    const struct ir_dominator *first = ir_dominator_at(site->dominance, target);
    const struct ir_dominator *last = ir_dominator_at(site->dominance, from->label->result);

    if (!first || !last)
        return false;
    if (first->block == merge)
        return last == header;
    return first->block->predecessors.count == 1 && ir_dominates(first, last);
}

static bool find_selection(const struct site *site, ir_id label, struct selection *selection)
{
    const struct ir_dominator *node = ir_dominator_at(site->dominance, label);

    if (!node || !node->parent || node->block->predecessors.count != 2)
        return false;
    const struct ir_inst *branch = node->parent->block->terminator;
    struct ir_block *const *from = node->block->predecessors.items;
    if (branch->op != IR_OP(BranchConditional) || from[0] == from[1])
        return false;

    for (uint32_t i = 0; i < 2; i++) {
        *selection = (struct selection){branch->arguments[0], {i, !i}, node->block};
        if (is_on_arm(site, node->parent, branch->arguments[1], from[i], node->block) &&
            is_on_arm(site, node->parent, branch->arguments[2], from[!i], node->block))
            return true;
    }
    return false;
}

static ir_id choose(struct site *site, const struct selection *selection, ir_id if_true,
                    ir_id if_false)
{
    if (!if_true || !if_false || ir_scalar_of(&site->builder, if_true) == IR_OTHER)
        return 0;
    ir_id condition = speculate(site, selection->condition);
    return condition ? ir_select(&site->builder, condition, if_true, if_false) : 0;
}

static ir_id repeat_phi(struct site *site, const struct ir_inst *phi)
{
    struct selection selection;
    ir_id values[2];

    if (phi->argument_count == 2)
        return speculate(site, phi->arguments[0]);
    if (phi->argument_count != 4 || !find_selection(site, phi->parent, &selection))
        return 0;
    for (unsigned i = 0; i < 2; i++) {
        ir_id from = selection.merge->predecessors.items[selection.arms[i]]->label->result;
        values[i] = speculate(site, phi->arguments[phi->arguments[1] == from ? 0 : 2]);
    }
    return choose(site, &selection, values[0], values[1]);
}

/* --- Memory --- */

static ir_id contents_after(struct site *site, const struct ir_memory_access *load,
                            const struct ir_memory_access *write);

/* What a callee reads through a parameter is what the caller's variable held before the call. */
static ir_id load_in_caller(struct site *site, const struct ir_memory_access *load)
{
    const struct ir_memory_access *argument =
        ir_access_of_argument(site->caller->stores, site->call->result,
                              (ir_id)map_get(&site->arguments, load->root->result).number);

    if (!argument)
        return 0;
    return contents_after(site->caller,
                          &(struct ir_memory_access){load->inst, argument->root, load->path},
                          argument->previous);
}

/* Any element of an array of descriptors may be unbound, and the branch may be what avoids it. */
static ir_id load_again(struct site *site, const struct ir_memory_access *load)
{
    struct ir_builder *b = &site->builder;
    SpvStorageClass storage = ir_storage_of(b, load->root->result);
    ir_id type = ir_pointee(b, load->root->result);
    ir_id *indices = job_allocate(b->job, load->path.count, sizeof *indices);

    if ((storage == SpvStorageClassUniform || storage == SpvStorageClassUniformConstant) &&
        ir_type_under_arrays(b, type)->result != type)
        return 0;
    for (size_t i = 0; i < load->path.count; i++) {
        if (load->path.words[i] >= ir_element_count(b, type))
            return 0;
        type = ir_element_type(b, type, load->path.words[i]);
        indices[i] = ir_u32(b, load->path.words[i]);
    }
    if (type != load->inst->type || (site->call && storage == SpvStorageClassPrivate))
        return 0;
    if (site->call && load->root->op == IR_OP(FunctionParameter))
        return load_in_caller(site, load);
    if (is_above(site, load->root))
        return ir_load(b, ir_access(b, load->root->result, ir_list(indices, load->path.count)));

    /* A local variable at the start of its function, whose components are stored one by one. */
    return load->root->argument_count == 1 && ir_scalar_of(b, type) != IR_OTHER ? ir_null(b, type)
                                                                                : 0;
}

static struct ir_list without_prefix(struct ir_list path, struct ir_list prefix)
{
    return ir_list(path.words + prefix.count, path.count - prefix.count);
}

static ir_id contents_at_join(struct site *site, const struct ir_memory_access *load,
                              const struct ir_memory_access *join)
{
    struct selection selection;

    if (!join->root || !find_selection(site, join->inst->result, &selection))
        return 0;
    ir_id if_true = contents_after(site, load, join->incoming[selection.arms[0]]);
    return choose(site, &selection, if_true,
                  contents_after(site, load, join->incoming[selection.arms[1]]));
}

static ir_id contents_after_store(struct site *site, const struct ir_memory_access *load,
                                  const struct ir_memory_access *store)
{
    struct ir_builder *b = &site->builder;
    ir_id type = load->inst->type, stored = store->stored ? speculate(site, store->stored) : 0;

    if (!stored || store->path.count == load->path.count)
        return stored;
    if (store->path.count < load->path.count)
        return ir_build(
            b, IR_OP(CompositeExtract), type,
            ir_join(b->module, IR_LIST(stored), without_prefix(load->path, store->path)));

    ir_id before = contents_after(site, load, store->previous);
    if (!before)
        return 0;
    return ir_build(
        b, IR_OP(CompositeInsert), type,
        ir_join(b->module, IR_LIST(stored, before), without_prefix(store->path, load->path)));
}

/* Equal paths get equal numbers, so that all loads of one part of a variable share their steps. */
static uint32_t number_of_path(struct site *site, struct ir_list path)
{
    struct map *paths = &site->shared->paths;
    uint32_t number = 1;

    for (size_t i = 0; i < path.count; i++) {
        union map_value *slot =
            map_at(site->builder.job, paths, (uint64_t)number << 32 | path.words[i]);

        if (!slot->number)
            slot->number = 1 + paths->count;
        number = (uint32_t)slot->number;
    }
    return number;
}

/* What the load would read just after `write`. */
static ir_id contents_after(struct site *site, const struct ir_memory_access *load,
                            const struct ir_memory_access *write)
{
    ir_id result;

    write = ir_write_to(write, load->path);
    if (!write || is_above(site, write->inst))
        return load_again(site, load);

    uint64_t key = (uint64_t)(write->number + 1) << 32 | number_of_path(site, load->path);
    if (!begin_step(site, key, &result))
        return result;
    return end_step(site, key,
                    write->inst->op == IR_OP(Label) ? contents_at_join(site, load, write)
                                                    : contents_after_store(site, load, write));
}

/* --- Calls --- */

struct callee {
    struct ir_dominance dominance;
    struct ir_stores stores;
    ir_id result; /* 0 unless it returns at just one place */
};

static struct callee *analyze_callee(struct site *site, const struct ir_body *body)
{
    struct ir_builder *b = &site->builder;
    struct callee *callee = JOB_NEW(b->job, struct callee);
    unsigned returns = 0;

    callee->dominance = ir_dominance_of(b->job, body);
    callee->stores = ir_stores_of(b, &callee->dominance, &site->shared->private_writers);
    VECTOR_FOR_EACH(struct ir_dominator *, node, &callee->dominance.nodes) {
        const struct ir_inst *terminator = (*node)->block->terminator;

        if (terminator->op == IR_OP(ReturnValue))
            callee->result = returns++ ? 0 : terminator->arguments[0];
    }
    return callee;
}

/* Only what the result depends on is repeated, so the callee may have any effects. */
static ir_id repeat_call(struct site *site, const struct ir_inst *call)
{
    struct ir_builder *b = &site->builder;
    const struct ir_body *body = map_get(&site->shared->bodies, call->arguments[0]).pointer;

    if (!body)
        return 0;
    union map_value *slot = map_at(b->job, &site->shared->callees, call->arguments[0]);
    if (!slot->pointer)
        slot->pointer = analyze_callee(site, body);

    const struct callee *callee = slot->pointer;
    struct site inner = {site->shared,   *b,          &callee->dominance, &callee->stores,
                         .caller = site, .call = call};
    uint32_t index = 1;
    IR_FOR_EACH_PARAMETER(parameter, body->function)
        map_at(b->job, &inner.arguments, parameter->result)->number = ir_argument(b, call, index++);
    return callee->result ? speculate(&inner, callee->result) : 0;
}

/* --- Any value --- */

static ir_id compute_again(struct site *site, const struct ir_inst *inst)
{
    const struct ir_memory_access *load = ir_access_of_load(site->stores, inst->result);
    ir_id argument = (ir_id)map_get(&site->arguments, inst->result).number;

    if (!has_plain_type(&site->builder, inst->result))
        return 0;
    if (argument)
        return speculate(site->caller, argument);
    if (load)
        return contents_after(site, load, load->previous);
    if (inst->op == IR_OP(Phi))
        return repeat_phi(site, inst);
    if (inst->op == IR_OP(FunctionCall))
        return repeat_call(site, inst);
    return is_harmless(&site->builder, inst) ? repeat(site, inst) : 0;
}

ir_id speculate(struct site *site, ir_id value)
{
    struct ir_builder *b = &site->builder;
    const struct ir_inst *inst = ir_def(b->module, value);
    ir_id result;

    /* An image or an access chain that is at hand may still be good only behind the branch. */
    if (is_above(site, inst) && !ir_is_handle(b, value) && !ir_is_access_chain(inst))
        return value;
    return begin_step(site, value, &result) ? end_step(site, value, compute_again(site, inst))
                                            : result;
}
