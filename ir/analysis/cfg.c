#include "ir/analysis/cfg.h"

#include "ir/analysis/calls.h"
#include "ir/operands.h"

/* A depth-first search, of blocks or of functions. */
struct search {
    struct ir_module *module;
    struct map entered;
    VECTOR(struct visit {
        ir_id id;
        bool is_leaving;
    })
    stack;
};

/* What is pushed last is entered first. */
static void push(struct search *s, ir_id id)
{
    VECTOR_PUSH(s->module->job, &s->stack, (struct visit){id});
}

/* False at the end. After a visit that enters, the caller pushes what that leads to. */
static bool next_visit(struct search *s, struct visit *visit)
{
    while (s->stack.count) {
        *visit = s->stack.items[--s->stack.count];
        if (visit->is_leaving)
            return true;
        if (!map_at(s->module->job, &s->entered, visit->id)->number++) {
            VECTOR_PUSH(s->module->job, &s->stack, (struct visit){visit->id, true});
            return true;
        }
    }
    return false;
}

static bool is_label_in(const struct ir_module *module, ir_id id, const struct ir_inst *function)
{
    const struct ir_inst *label = ir_def(module, id);
    return label->op == IR_OP(Label) && ir_function_of(module, label) == function;
}

/* The merge block is entered first and the continue target second, which puts them last. */
static void push_targets(struct search *s, const struct ir_inst *label)
{
    const struct ir_inst *function = ir_function_of(s->module, label);
    const struct ir_inst *terminator = ir_terminator_of(label), *merge = ir_merge_of(terminator);

    IR_FOR_EACH_ID(target, s->module, terminator) {
        if (is_label_in(s->module, target.id, function))
            push(s, target.id);
    }
    for (uint32_t i = !merge ? 0 : merge->op == IR_OP(LoopMerge) ? 2 : 1; i-- > 0;) {
        if (is_label_in(s->module, merge->arguments[i], function))
            push(s, merge->arguments[i]);
    }
}

static struct ir_block *target_in(const struct ir_module *module, const struct ir_cfg *cfg,
                                  const struct ir_body *body, ir_id id)
{
    return is_label_in(module, id, body->function) ? ir_table_get(&cfg->blocks, id) : NULL;
}

static void name_header(struct ir_block *block, struct ir_block *header)
{
    if (block && !block->header && !ir_is_back_edge(header, block))
        block->header = header;
}

static void link_block(struct ir_module *module, const struct ir_cfg *cfg,
                       const struct ir_body *body, struct ir_block *block)
{
    const struct ir_inst *merge = ir_merge_of(block->terminator);

    IR_FOR_EACH_ID(target, module, block->terminator) {
        struct ir_block *successor = target_in(module, cfg, body, target.id);

        if (successor) {
            VECTOR_PUSH(module->job, &block->successors, successor);
            VECTOR_PUSH(module->job, &successor->predecessors, block);
        }
    }
    if (!merge)
        return;
    block->merge = target_in(module, cfg, body, merge->arguments[0]);
    if (block->merge && merge->op == IR_OP(LoopMerge))
        block->continue_target = target_in(module, cfg, body, merge->arguments[1]);
    name_header(block->merge, block);
    name_header(block->continue_target, block);
}

static void add_body(struct search *s, struct ir_cfg *cfg, const struct ir_inst *function)
{
    struct job *job = s->module->job;
    struct ir_body body = {function};
    ir_inst_list postorder = {0};

    push(s, ir_first_block(function)->result);
    for (struct visit visit; next_visit(s, &visit);) {
        if (visit.is_leaving)
            VECTOR_PUSH(job, &postorder, ir_def(s->module, visit.id));
        else
            push_targets(s, ir_def(s->module, visit.id));
    }
    while (postorder.count) {
        const struct ir_inst *label = postorder.items[--postorder.count];
        struct ir_block *block = JOB_NEW(job, struct ir_block);

        *block = (struct ir_block){label, ir_terminator_of(label), cfg->block_count++};
        *ir_table_at(job, &cfg->blocks, label->result) = block;
        VECTOR_PUSH(job, &body.blocks, block);
    }
    VECTOR_FOR_EACH(struct ir_block *const, block, &body.blocks)
        link_block(s->module, cfg, &body, *block);
    VECTOR_PUSH(job, &cfg->bodies, body);
}

struct ir_cfg ir_cfg(struct ir_module *module)
{
    struct ir_call_graph calls = ir_call_graph(module);
    struct search functions = {module}, blocks = {module};
    struct ir_cfg cfg = {0};

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        if (inst->op == IR_OP(Function))
            push(&functions, inst->result);
    }
    for (struct visit visit; next_visit(&functions, &visit);) {
        const struct ir_call_node *node = ir_call_node(&calls, visit.id);

        for (uint32_t i = 0; node && !visit.is_leaving && i < node->callees.count; i++)
            push(&functions, node->callees.items[i]);
        if (node && visit.is_leaving && ir_first_block(ir_def(module, visit.id)))
            add_body(&blocks, &cfg, ir_def(module, visit.id));
    }
    return cfg;
}
