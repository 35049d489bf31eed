#include "passes/memory/shared_store_barrier/early_exits.h"

#include "ir/analysis/type_traits.h"
#include "ir/builder/flow.h"
#include "ir/operands.h"
#include "passes/memory/shared_store_barrier/blocks.h"

struct merger {
    struct ir_builder *b;
    const struct ir_cfg *cfg;
    const struct sites *sites;
    const struct ir_inst **ends;
    struct ir_type_traits traits;
};

static bool leave_alike(struct merger *m, const struct ir_inst *x, const struct ir_inst *y)
{
    if (x == y || x->op != y->op)
        return false;
    if (x->op == IR_OP(ReturnValue))
        return ir_fits_local_variable(m->b, &m->traits, x->arguments[0]);
    if (x->op != IR_OP(Branch))
        return x->op == IR_OP(Return);

    const struct ir_block *target = ir_block_of(m->cfg, x->arguments[0]);
    if (x->arguments[0] != y->arguments[0] || !target || !target->header)
        return false;
    IR_FOR_EACH_PHI(phi, target->label) {
        if (!ir_fits_local_variable(m->b, &m->traits, phi->type))
            return false;
    }
    return true;
}

/* The end of an arm that leaves as the code after the `if` does; or NULL. */
static const struct ir_inst *find_exit(struct merger *m, const struct ir_block *header)
{
    const struct ir_block *merge = header->merge;

    if (!merge || header->continue_target || header->terminator->op != IR_OP(BranchConditional) ||
        merge->header != header || merge->predecessors.count != 1 ||
        m->sites->of_blocks[merge->index].uniform == merge)
        return NULL;

    const struct ir_block *from = merge->predecessors.items[0];
    if (from != header && from->terminator->op != IR_OP(Branch))
        return NULL;
    VECTOR_FOR_EACH(struct ir_block *const, arm, &header->successors) {
        if (!(*arm)->header && leave_alike(m, m->ends[(*arm)->index], m->ends[merge->index]))
            return m->ends[(*arm)->index];
    }
    return NULL;
}

/* The last terminator moves into the new merge block, so it still ends the code around. */
static void merge_exit(struct merger *m, const struct ir_block *header, const struct ir_inst *exit)
{
    struct ir_builder *b = m->b;
    const struct ir_inst *last = m->ends[header->merge->index];
    ir_id merge = ir_new_id(b->module);

    if (exit->op == IR_OP(Branch))
        blocks_demote_phis(b, ir_def(b->module, exit->arguments[0]));
    ir_place_before(b, last);
    ir_terminate(b, IR_OP(Branch), IR_LIST(merge));

    ir_id from = ir_current_block(b);
    ir_start_block(b, merge);
    if (exit->op == IR_OP(ReturnValue))
        ir_set_argument(
            b->module, last, 0,
            ir_build(b, IR_OP(Phi), ir_function_of(b->module, last)->type,
                     IR_LIST(last->arguments[0], from, exit->arguments[0], exit->parent)));
    ir_set_operation(b->module, exit, IR_OP(Branch), IR_LIST(merge));
    ir_set_argument(b->module, ir_merge_of(header->terminator), 0, merge);
}

/* spirv-opt puts a function with several returns into a switch that has only a default. Once its
 * breaks are merged it does nothing, but keeps a selection around it from being split. */
static bool is_needless_switch(const struct merger *m, const struct ir_block *header)
{
    const struct ir_block *merge = header->merge;

    return merge && header->terminator->op == IR_OP(Switch) && header->successors.count == 1 &&
           m->sites->of_blocks[header->index].uniform != header && merge->header == header &&
           merge->predecessors.count == 1 &&
           blocks_branch_to(m->ends[header->successors.items[0]->index], merge);
}

static void remove_switch(struct ir_module *module, const struct ir_inst *branch)
{
    ir_remove(module, ir_merge_of(branch));
    ir_set_operation(module, branch, IR_OP(Branch), IR_LIST(branch->arguments[1]));
}

static bool merge_exits_of(struct merger *m, const struct ir_body *body)
{
    unsigned count = 0;
    bool has_lost_switch = false;

    /* Each exit nests what follows a level deeper. */
    for (uint32_t i = body->blocks.count; i-- > 0 && count < SPLIT_DEPTH_LIMIT;) {
        const struct ir_block *block = body->blocks.items[i];
        const struct ir_inst *exit = find_exit(m, block);

        if (exit) {
            merge_exit(m, block, exit);
            count++;
        } else if (is_needless_switch(m, block)) {
            remove_switch(m->b->module, block->terminator);
            has_lost_switch = true;
        }
    }
    return count > 0 || has_lost_switch;
}

/* Nothing helps in a function that is called in divergent flow. */
static bool is_worth_merging(const struct merger *m, const struct ir_body *body,
                             const bool *has_hazard)
{
    VECTOR_FOR_EACH(struct ir_block *const, block, &body->blocks) {
        if (has_hazard[(*block)->index] && m->sites->of_blocks[(*block)->index].uniform)
            return true;
    }
    return false;
}

bool early_exits_merge(struct ir_builder *b, const struct ir_cfg *cfg, const struct sites *sites,
                       const bool *has_hazard)
{
    struct merger m = {b, cfg, sites, blocks_find_ends(b->job, cfg)};
    struct map changed = {0};

    VECTOR_FOR_EACH(const struct ir_body, body, &cfg->bodies) {
        if (is_worth_merging(&m, body, has_hazard) && merge_exits_of(&m, body))
            map_at(b->job, &changed, body->function->result)->number = 1;
    }
    if (changed.count)
        blocks_sort(b->module, &changed);
    return changed.count > 0;
}
