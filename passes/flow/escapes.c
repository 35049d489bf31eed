#include "passes/flow/escapes.h"

#include "ir/analysis/pointers.h"
#include "ir/analysis/type_traits.h"

/* How many access chains and loads may be repeated for one use. */
enum { REPEAT_LIMIT = 16 };

struct repair {
    struct ir_builder *b;
    const struct nesting *nesting;
    struct map *bypassed;
    bool can_be_taken;
    uint32_t given_up;
    struct ir_type_traits traits;
    struct map variables; /* by the value that each holds */
};

/* The innermost bypassed construct that is around a value but not around `block`, or NULL. */
static const struct construct *escaped_construct(const struct repair *r, ir_id id, ir_id block)
{
    const struct ir_inst *value = ir_def(r->b->module, id);
    const struct construct *c = nesting_around(r->nesting, value->parent);

    if (!value->type || !c || !c->leaks || !nesting_reaches(r->nesting, block))
        return NULL;
    const struct construct *both = nesting_around_both(r->nesting, value->parent, block);
    while (c != both && !map_get(r->bypassed, c->merge).number)
        c = c->outer;
    return c == both ? NULL : c;
}

static bool can_reach(struct repair *r, ir_id id, ir_id block, unsigned depth)
{
    const struct ir_inst *value = ir_def(r->b->module, id);

    if (!escaped_construct(r, id, block) || ir_fits_local_variable(r->b, &r->traits, id))
        return true;
    if (depth == REPEAT_LIMIT)
        return false;
    bool loads_descriptor = value->op == IR_OP(Load) && ir_storage_of(r->b, value->arguments[0]) ==
                                                            SpvStorageClassUniformConstant;
    if (!loads_descriptor && !ir_is_access_chain(value) && value->op != IR_OP(CopyObject))
        return false;

    /* Only the first operand may need repeating in its turn: the others are indices. */
    IR_FOR_EACH_ID(operand, r->b->module, value) {
        if (!can_reach(r, operand.id, block, operand.index ? REPEAT_LIMIT : depth + 1))
            return false;
    }
    return true;
}

static ir_id variable_for(struct repair *r, const struct ir_inst *value)
{
    ir_id variable = (ir_id)map_get(&r->variables, value->result).number;

    if (!variable) {
        struct ir_builder writer = ir_builder_for(r->b->module);

        ir_place_after(&writer, value);
        variable =
            ir_variable(&writer, value->type, r->can_be_taken ? ir_null(&writer, value->type) : 0);
        ir_store(&writer, variable, value->result);
        map_at(r->b->job, &r->variables, value->result)->number = variable;
    }
    return variable;
}

/* The same value, in a form that may be used at the builder's cursor, which is in `block`. */
static ir_id reach(struct repair *r, ir_id id, ir_id block)
{
    struct ir_builder *b = r->b;
    const struct ir_inst *value = ir_def(b->module, id);

    if (!escaped_construct(r, id, block))
        return id;
    if (ir_fits_local_variable(b, &r->traits, id)) {
        ir_id loaded = ir_load(b, variable_for(r, value));
        return ir_non_uniform_if(b, ir_is_non_uniform(b, id), loaded);
    }

    uint32_t *arguments =
        job_copy(b->job, value->arguments, value->argument_count, sizeof *arguments);
    IR_FOR_EACH_ID(operand, b->module, value)
        arguments[operand.index] = reach(r, operand.id, block);
    ir_id copy = ir_build(b, value->op, value->type, ir_list(arguments, value->argument_count));
    ir_copy_decorations(b->module, id, copy);
    return copy;
}

static void give_up_unless_reachable(struct repair *r, const struct ir_operand *operand)
{
    ir_id block = nesting_block_of_use(operand);
    const struct construct *escaped;

    if (operand->certain && can_reach(r, operand->id, block, 0))
        return;
    while ((escaped = escaped_construct(r, operand->id, block))) {
        map_at(r->b->job, r->bypassed, escaped->merge)->number = 0;
        r->given_up++;
    }
}

static void repair_use(struct repair *r, const struct ir_operand *operand)
{
    const struct ir_inst *user = operand->inst;
    ir_id block = nesting_block_of_use(operand);

    if (!escaped_construct(r, operand->id, block))
        return;
    ir_place_before(r->b,
                    user->op == IR_OP(Phi) ? ir_terminator_of(ir_def(r->b->module, block)) : user);
    ir_set_argument(r->b->module, user, operand->index, reach(r, operand->id, block));
}

uint32_t escapes_repair(struct ir_builder *b, const struct nesting *nesting, struct map *bypassed,
                        bool can_be_taken)
{
    struct repair r = {
        .b = b, .nesting = nesting, .bypassed = bypassed, .can_be_taken = can_be_taken};
    struct ir_module *module = r.b->module;

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        IR_FOR_EACH_ID(operand, module, inst)
            give_up_unless_reachable(&r, &operand);
    }
    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        IR_FOR_EACH_ID(operand, module, inst)
            repair_use(&r, &operand);
    }
    return r.given_up;
}
