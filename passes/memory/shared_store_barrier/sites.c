#include "passes/memory/shared_store_barrier/sites.h"

#include "ir/analysis/calls.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/uses.h"
#include "ir/builder/flow.h"
#include "ir/operands.h"
#include "passes/memory/shared_store_barrier/blocks.h"
#include "passes/pass.h"

struct selection {
    const struct ir_block *header;
    unsigned depth;

    /* The branches by which the arms reach the merge block; NULL until it is split. */
    const struct ir_inst *exits[2];

    ir_inst_list values; /* of an outermost one: all that it defines, in order */
};

/* --- Finding --- */

/* No variable can hold a pointer or a handle, so its instruction is repeated where it is used. */
static bool is_repeatable(const struct ir_builder *b, const struct ir_inst *inst)
{
    if (ir_is_handle(b, inst->type))
        return inst->op == IR_OP(Load) || inst->op == IR_OP(SampledImage) ||
               inst->op == IR_OP(Image) || inst->op == IR_OP(CopyObject);
    return ir_storage_of(b, inst->type) != SpvStorageClassMax &&
           (ir_is_access_chain(inst) || inst->op == IR_OP(ImageTexelPointer) ||
            inst->op == IR_OP(CopyObject) || inst->op == IR_OP(Bitcast) ||
            inst->op == IR_OP(ConvertUToPtr));
}

static bool has_value(const struct ir_builder *b, const struct ir_inst *inst)
{
    return inst->type && ir_def(b->module, inst->type)->op != IR_OP(TypeVoid);
}

static bool survives_split(struct ir_builder *b, struct ir_type_traits *traits,
                           const struct ir_inst *inst)
{
    IR_FOR_EACH_ID(operand, b->module, inst) {
        if (!operand.certain && !ir_is_non_semantic(b->module, inst))
            return false;
    }
    return inst->op != IR_UNKNOWN && (!has_value(b, inst) || is_repeatable(b, inst) ||
                                      ir_fits_local_variable(b, traits, inst->type));
}

static bool is_plain_if(const struct ir_block *header)
{
    const struct ir_block *merge = header->merge;

    if (header->continue_target || header->terminator->op != IR_OP(BranchConditional) ||
        merge->header != header || merge->predecessors.count != 2 ||
        header->terminator->arguments[1] == header->terminator->arguments[2])
        return false;
    VECTOR_FOR_EACH(struct ir_block *const, from, &merge->predecessors) {
        if (*from != header && (*from)->terminator->op != IR_OP(Branch))
            return false;
    }
    return true;
}

struct search {
    struct ir_builder *b;
    const struct ir_uniformity *uniformity;
    struct sites sites;
    struct ir_type_traits traits;
    struct selection **opened; /* by header */
};

/* `header` points into its body's list of blocks. */
static bool gather_values(struct search *s, struct ir_block *const *header, ir_inst_list *values)
{
    for (struct ir_block *const *block = header + 1; *block != (*header)->merge; block++) {
        IR_FOR_EACH_IN_BLOCK(inst, *block)
        {
            if (!survives_split(s->b, &s->traits, inst))
                return false;
            if (has_value(s->b, inst))
                VECTOR_PUSH(s->b->job, values, inst);
        }
    }
    IR_FOR_EACH_PHI(phi, (*header)->merge->label) {
        if (!survives_split(s->b, &s->traits, phi))
            return false;
    }
    return true;
}

/* Where the merge block of the outermost is uniform, nothing leaves any of them another way. */
static struct selection *open_selection(struct search *s, struct ir_block *const *at)
{
    const struct ir_block *header = *at;
    const struct site *site = &s->sites.of_blocks[header->index];
    struct selection selection = {header, site->selection ? site->selection->depth + 1 : 0};

    if (site->nearest != header || !header->merge || !is_plain_if(header) ||
        selection.depth == SPLIT_DEPTH_LIMIT)
        return NULL;
    if (!site->selection && (ir_is_uniform_value(s->uniformity, header->terminator->arguments[0]) ||
                             !ir_is_in_uniform_flow(s->uniformity, header->merge->label) ||
                             !gather_values(s, at, &selection.values)))
        return NULL;
    return job_copy(s->b->job, &selection, 1, sizeof selection);
}

static struct site site_of(const struct search *s, const struct ir_block *block)
{
    const struct ir_block *parent = ir_block_parent(block);

    if (ir_is_in_uniform_flow(s->uniformity, block->terminator))
        return (struct site){block, block};
    if (!parent)
        return (struct site){0};

    struct site site = s->sites.of_blocks[parent->index];
    if (parent->merge && block != parent->merge) {
        site.selection = s->opened[parent->index];
        site.arm = site.selection && parent->terminator->arguments[1] != block->label->result;
    }
    if (site.selection && !block->continue_target)
        site.nearest = block;
    return site;
}

struct sites sites_find(struct ir_builder *b, const struct ir_cfg *cfg,
                        const struct ir_uniformity *uniformity)
{
    struct search s = {b, uniformity};

    s.sites.of_blocks = JOB_NEW_ARRAY(b->job, struct site, cfg->block_count + 1);
    s.opened = JOB_NEW_ARRAY(b->job, struct selection *, cfg->block_count + 1);
    VECTOR_FOR_EACH(const struct ir_body, body, &cfg->bodies) {
        VECTOR_FOR_EACH(struct ir_block *const, block, &body->blocks) {
            s.sites.of_blocks[(*block)->index] = site_of(&s, *block);
            s.opened[(*block)->index] = open_selection(&s, block);
        }
    }
    return s.sites;
}

/* --- Splitting --- */

static void prepare(struct ir_builder *b, struct sites *sites, struct selection *selection)
{
    const struct ir_block *header = selection->header, *merge = header->merge;

    VECTOR_FOR_EACH(struct ir_block *const, from, &merge->predecessors) {
        unsigned arm = *from == header ? header->terminator->arguments[1] != merge->label->result
                                       : sites->of_blocks[(*from)->index].arm;

        selection->exits[arm] = (*from)->terminator;
    }
    if (!selection->exits[0] || !selection->exits[1])
        ir_fail(b->module, header->terminator, FAILURE_MALFORMED, "is not structured");
    blocks_demote_phis(b, merge->label);
    if (!selection->depth)
        VECTOR_PUSH(b->job, &sites->outermost, selection);
}

/* The rest of the arm goes into a new selection, which follows what remains of this one. */
static void split(struct ir_builder *b, struct selection *selection, unsigned arm,
                  const struct ir_inst *barrier)
{
    const struct ir_inst *branch = selection->header->terminator, *merge = ir_merge_of(branch);
    const struct ir_inst *other_exit = selection->exits[!arm];
    ir_id end = merge->arguments[0], between = ir_new_id(b->module), rest = ir_new_id(b->module);

    ir_place_before(b, barrier);
    ir_terminate(b, IR_OP(Branch), IR_LIST(between));
    selection->exits[arm] = barrier->previous;
    ir_start_block(b, between);

    ir_place_after(b, barrier);
    ir_build(b, IR_OP(SelectionMerge), 0, IR_LIST(end, SpvSelectionControlMaskNone));
    ir_terminate(b, IR_OP(BranchConditional),
                 IR_LIST(branch->arguments[0], arm ? end : rest, arm ? rest : end));
    ir_start_block(b, rest);

    ir_set_argument(b->module, merge, 0, between);
    ir_set_argument(b->module, other_exit, other_exit == branch ? 2 - arm : 0, between);
}

void sites_lift(struct ir_builder *b, struct sites *sites, const struct ir_block *block,
                const struct ir_inst *barrier)
{
    for (const struct site *site = &sites->of_blocks[block->index]; site->selection;
         site = &sites->of_blocks[site->selection->header->index]) {
        if (!site->selection->exits[0])
            prepare(b, sites, site->selection);
        split(b, site->selection, site->arm, barrier);
    }
}

/* A definition may no longer dominate its uses in other blocks. */
static void carry_value(struct ir_builder *b, const struct ir_inst *value)
{
    ir_id variable = 0;

    IR_FOR_EACH_USE(use, b->module, value->result) {
        const struct ir_inst *user = use->inst;
        ir_id block = user->op == IR_OP(Phi) ? ir_argument(b, user, use->index + 1U) : user->parent;
        ir_id copy;

        if (!block || block == value->parent)
            continue;
        if (ir_is_non_semantic(b->module, user))
            ir_remove(b->module, user);
        if (user->removed || !use->certain)
            continue;
        if (!variable && !is_repeatable(b, value)) {
            ir_place_after(b, value);
            variable = ir_variable(b, value->type, 0);
            ir_store(b, variable, value->result);
        }
        pass_place_at_use(b, user, use->index);
        if (variable) {
            copy = ir_non_uniform_if(b, ir_is_non_uniform(b, value->result), ir_load(b, variable));
        } else {
            copy = ir_build(b, value->op, value->type, ir_arguments_from(value, 0));
            ir_copy_decorations(b->module, value->result, copy);
        }
        ir_set_argument(b->module, user, use->index, copy);
    }
}

void sites_finish(struct ir_builder *b, const struct sites *sites)
{
    struct map functions = {0};

    if (!sites->outermost.count)
        return;
    VECTOR_FOR_EACH(struct selection *const, selection, &sites->outermost) {
        /* From the last, since a repeated instruction uses the earlier ones anew. */
        for (uint32_t i = (*selection)->values.count; i-- > 0;)
            carry_value(b, (*selection)->values.items[i]);
        map_at(b->job, &functions, (*selection)->header->label->parent)->number = 1;
    }
    blocks_sort(b->module, &functions);
}
