/* A driver that gets one instruction wrong usually gets the others right. This replaces each chosen
 * instruction with one of its forms, which compute the same by way of other instructions.
 *
 * A form may build instructions that are chosen too, and they are then expanded in turn. The search
 * deepens step by step, so it finds a shallow way first, and a circle of forms just fails. Where
 * there is no way, the most basic instruction that it met stays, and the others may use that. */
#include "ir/analysis/type_traits.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "passes/generic/chosen.h"
#include "passes/generic/forms.h"
#include "passes/generic/formula.h"
#include "passes/generic/generic.h"
#include "passes/replace.h"

/* Each step multiplies the size of the code. */
enum { DEPTH_LIMIT = 3 };

/* What is known of one operation on one set of types. */
struct operation {
    const struct form *forms; /* its first */
    bool stays;
    unsigned failed_depth; /* the search has found no way of this depth… */
    unsigned failed_round; /* …when this many operations stayed */
};

struct expansion {
    struct pass_context forms_context; /* what a form refuses, another may still do */
    struct pass_tally forms_tally;
    struct formula_names names;
    struct ir_type_traits traits;

    bool *is_named;
    struct map operations;
    unsigned round;
    struct operation *most_basic_failure;
};

static const struct form *first_form(ir_op op)
{
    for (const struct form *form = pass_forms; form->op; form++) {
        if (form->op == op)
            return form;
    }
    return NULL;
}

static bool takes(ir_op op)
{
    return first_form(op);
}

bool pass_expand_rounds(ir_op op)
{
    return takes(op) && first_form(op)->flags & FORM_ROUNDS;
}

static struct operation *operation_of(struct expansion *e, const struct ir_inst *inst)
{
    struct ir_builder *b = e->forms_context.builder;
    uint64_t operand_type = inst->argument_count ? ir_def(b->module, inst->arguments[0])->type : 0;
    uint64_t key = (operand_type * (IR_BOUND_LIMIT + 1) + inst->type) * IR_OP_LIMIT + inst->op;
    union map_value *slot = map_at(b->job, &e->operations, key);

    if (!slot->pointer) {
        const struct form *forms = first_form(inst->op);
        slot->pointer =
            job_copy(b->job, &(struct operation){forms, !forms}, 1, sizeof(struct operation));
    }
    return slot->pointer;
}

static bool is_restricted(struct expansion *e, ir_id id)
{
    struct ir_builder *b = e->forms_context.builder;

    return ir_scalar_of(b, id) != IR_OTHER &&
           ir_type_traits_of(b, &e->traits, id) & IR_TYPE_IS_RESTRICTED;
}

/* Not if the module may only store and convert one of its types, or says how it must round. */
static bool may_have_forms(struct expansion *e, const struct ir_inst *inst)
{
    struct ir_module *module = e->forms_context.builder->module;

    IR_FOR_EACH_ID(operand, module, inst) {
        if (operand.certain && (!ir_def(module, operand.id)->type || is_restricted(e, operand.id)))
            return false;
    }
    return !is_restricted(e, inst->type) &&
           !ir_find_decoration(module, inst->result, SpvDecorationFPRoundingMode);
}

/* A value of the instruction's own type, or PASS_KEEP if the form does not fit its types. */
static ir_id build_form(struct expansion *e, const struct ir_inst *inst, const struct form *form)
{
    struct ir_builder *b = e->forms_context.builder;

    ir_place_before(b, inst);
    b->exact = true;
    ir_id value = form->formula ? formula_build(b, &e->names, inst, form)
                  : form->pass  ? form->pass->rewrite(&e->forms_context, inst)
                                : form->rewrite(&e->forms_context, inst);
    b->exact = false;

    if (value == PASS_KEEP || ir_def(b->module, value)->type == inst->type)
        return value;
    return ir_build(b, IR_OP(Bitcast), inst->type, IR_LIST(value));
}

static bool expand(struct expansion *e, const struct ir_inst *inst, unsigned depth);

/* Whether none of the named instructions is left between the two. */
static bool expand_between(struct expansion *e, const struct ir_inst *above,
                           const struct ir_inst *below, unsigned depth)
{
    IR_FOR_EACH(built, above, below) {
        if (e->is_named[built->op] && !operation_of(e, built)->stays && !expand(e, built, depth))
            return false;
    }
    return true;
}

static bool try_form(struct expansion *e, const struct ir_inst *inst, const struct form *form,
                     unsigned depth)
{
    struct ir_builder *b = e->forms_context.builder;
    const struct ir_inst *above = inst->previous;
    ir_id value = build_form(e, inst, form);

    if (value != PASS_KEEP && expand_between(e, above, inst, depth - 1)) {
        ir_place_before(b, inst);
        pass_replace(b, above, inst, value);
        return true;
    }
    IR_FOR_EACH(built, above, inst)
        ir_remove(b->module, built);
    return false;
}

static bool expand(struct expansion *e, const struct ir_inst *inst, unsigned depth)
{
    struct operation *operation = operation_of(e, inst);

    if (operation->failed_round != e->round)
        *operation = (struct operation){operation->forms, .failed_round = e->round};
    for (unsigned tried = operation->failed_depth + 1; tried <= depth; tried++) {
        for (const struct form *form = operation->forms; form->op == inst->op; form++) {
            if (try_form(e, inst, form, tried))
                return true;
        }
        operation->failed_depth = tried;
    }
    if (!e->most_basic_failure || operation->forms < e->most_basic_failure->forms)
        e->most_basic_failure = operation;
    return false;
}

static bool expand_or_give_way(struct expansion *e, const struct ir_inst *inst)
{
    while (!operation_of(e, inst)->stays) {
        e->most_basic_failure = NULL;
        if (expand(e, inst, DEPTH_LIMIT))
            return true;
        e->most_basic_failure->stays = true;
        e->round++;
    }
    return false;
}

static bool run(struct pass_context *pass)
{
    struct pass_chosen chosen = pass_chosen(pass, takes);
    struct expansion e = {*pass, .is_named = chosen.is_named};
    bool changed = false;

    e.forms_context.tally = &e.forms_tally;
    VECTOR_FOR_EACH(const struct ir_inst *const, each, &chosen.instructions) {
        ir_op op = (*each)->op;
        bool is_named = e.is_named[op];

        /* One that is chosen by its id must not come back by way of a named one. */
        e.is_named[op] = true;
        if (may_have_forms(&e, *each) && expand_or_give_way(&e, *each))
            changed = true;
        else
            pass_refuse(pass, "it has no form for these types that avoids the chosen instructions");
        e.is_named[op] = is_named;
        e.round += !is_named;
    }
    return changed;
}

const struct pass pass_expand = {
    .name = "expand",
    .summary = "Computes an instruction by way of others.",
    .class = PASS_PRECISE,
    .parameter = {PASS_PARAMETER_INSTRUCTIONS, "the instructions, by name or by result id",
                  .takes = takes},
    .run = run,
};
