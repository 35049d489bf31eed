#include "passes/memory/shared_store_barrier/calls.h"

#include "ir/analysis/functions.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/uses.h"
#include "ir/builder/flow.h"

struct search {
    struct ir_builder *b;
    const struct ir_cfg *cfg;
    struct sites *sites;
    struct ir_type_traits traits;
};

static bool is_void(const struct ir_builder *b, ir_id type)
{
    return ir_def(b->module, type)->op == IR_OP(TypeVoid);
}

/* Invocations that only come along pass undefined arguments, which must not pick a descriptor. */
static bool can_lift(struct search *s, const struct ir_inst *call)
{
    const struct ir_block *block = ir_block_of(s->cfg, call->parent);

    if (!block || s->sites->of_blocks[block->index].nearest != block ||
        call->argument_count > IR_PARAMETER_LIMIT)
        return false;
    for (uint32_t i = 1; i < call->argument_count; i++) {
        const struct ir_inst *argument = ir_def(s->b->module, call->arguments[i]);

        if (argument->op != IR_OP(Variable) && argument->op != IR_OP(FunctionParameter) &&
            !ir_fits_local_variable(s->b, &s->traits, argument->type))
            return false;
    }
    return true;
}

static bool is_worth_lifting(struct search *s, const struct ir_body *body, const bool *has_hazard)
{
    const struct ir_inst *function = body->function;
    bool is_needed = false;

    VECTOR_FOR_EACH(struct ir_block *const, block, &body->blocks)
        is_needed |= has_hazard[(*block)->index] && !s->sites->of_blocks[(*block)->index].uniform;
    if (!is_needed || !ir_is_only_called(s->b->module, function))
        return false;
    IR_FOR_EACH_USE(use, s->b->module, function->result) {
        if (use->inst->op == IR_OP(FunctionCall) && !can_lift(s, use->inst))
            return false;
    }
    return is_void(s->b, function->type) ||
           ir_fits_local_variable(s->b, &s->traits, function->type);
}

static void guard_function(struct ir_builder *b, const struct ir_inst *function)
{
    ir_id is_active = ir_new_id(b->module);

    ir_add_parameters(b, function, IR_LIST(ir_type(b, IR_BOOL, 1)), &is_active);
    ir_place_after_prologue(b, function);

    struct ir_if idle = ir_if(b, ir_not(b, is_active));
    ir_return(b, is_void(b, function->type) ? 0 : ir_null(b, function->type));
    ir_end_if(b, &idle);
}

/* Only an invocation that the selections let through sets the flag. */
static void lift(struct search *s, const struct ir_block *block, const struct ir_inst *call)
{
    struct ir_builder *b = s->b;
    ir_id no = ir_bool(b, false);

    ir_place_before(b, call);
    ir_id flag = ir_variable(b, ir_type(b, IR_BOOL, 1), no);
    ir_store(b, flag, ir_bool(b, true));
    sites_lift(b, s->sites, block, call);

    ir_place_before(b, call);
    ir_id is_active = ir_load(b, flag);
    ir_store(b, flag, no);
    ir_set_operation(b->module, call, call->op,
                     ir_join(b->module, ir_arguments_from(call, 0), IR_LIST(is_active)));
}

bool calls_lift(struct ir_builder *b, const struct ir_cfg *cfg, struct sites *sites,
                const bool *has_hazard)
{
    struct search s = {b, cfg, sites};
    struct map chosen = {0};
    ir_inst_list calls = {0};
    VECTOR(const struct ir_block *) blocks = {0};

    VECTOR_FOR_EACH(const struct ir_body, body, &cfg->bodies) {
        if (is_worth_lifting(&s, body, has_hazard))
            map_at(b->job, &chosen, body->function->result)->number = 1;
        VECTOR_FOR_EACH(struct ir_block *const, block, &body->blocks) {
            IR_FOR_EACH_IN_BLOCK(inst, *block)
            {
                if (inst->op == IR_OP(FunctionCall) &&
                    map_get(&chosen, inst->arguments[0]).number) {
                    VECTOR_PUSH(b->job, &calls, inst);
                    VECTOR_PUSH(b->job, &blocks, *block);
                }
            }
        }
    }
    for (uint32_t i = calls.count; i-- > 0;)
        lift(&s, blocks.items[i], calls.items[i]);
    VECTOR_FOR_EACH(const struct ir_body, body, &cfg->bodies) {
        if (map_get(&chosen, body->function->result).number)
            guard_function(b, body->function);
    }
    sites_finish(b, sites);
    return chosen.count > 0;
}
