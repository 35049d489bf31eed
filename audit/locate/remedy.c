#include "audit/locate/remedy.h"

#include "audit/reference/operations/operation.h"
#include "audit/variant.h"
#include "base/text.h"
#include "ir/builder/builder.h"
#include "ir/operands.h"
#include "passes/generic/generic.h"

/* Instructions by name, or with an id, one of them. */
typedef VECTOR(struct pass_instruction) item_list;

struct narrowing {
    const struct fault *fault;
    const struct pass *pass; /* NULL to bypass the instructions */
    struct job job;
    item_list items;
    ir_op only; /* for a list of ids */
};

static const char *value_of(struct arena *arena, const struct pass_instruction *items,
                            uint32_t count)
{
    struct text value = {.arena = arena};

    for (uint32_t i = 0; i < count; i++) {
        if (items[i].id)
            text_format(&value, "%s%%%u", i ? "+" : "", items[i].id);
        else
            text_format(&value, "%s%s", i ? "+" : "", ir_op_name(items[i].op));
    }
    return text_string(&value);
}

/* --- Bypassing. It changes what a shader does, so it can only tell what a driver fails on. --- */

static bool can_bypass(const struct step *step)
{
    return step->result.type->scalar && !(step->operation->traits & ACCESSES);
}

struct bypassing {
    struct code code;
    const struct pass_instruction *items;
    uint32_t count;
};

/* An operand in the result's place keeps what comes before it alive. */
static void bypass(struct job *job, void *data)
{
    struct bypassing *bypassing = data;
    struct ir_module *module = code_lift(job, bypassing->code);
    struct ir_builder b = ir_builder_for(module);

    IR_FOR_EACH_IN(inst, module, IR_FUNCTIONS) {
        bool is_listed = false;

        for (uint32_t i = 0; i < bypassing->count; i++)
            is_listed |= bypassing->items[i].id ? bypassing->items[i].id == inst->result
                                                : bypassing->items[i].op == inst->op;
        if (!is_listed || !inst->type)
            continue;

        ir_id instead = ir_null(&b, inst->type);
        IR_FOR_EACH_ID(operand, module, inst) {
            if (ir_def(module, operand.id)->type == inst->type &&
                ir_def(module, operand.id)->parent)
                instead = operand.id;
        }
        ir_set_operation(module, inst, IR_OP(CopyObject), IR_LIST(instead));
    }
    bypassing->code = code_emit(module, &job->arena);
}

static bool survives(const struct fault *fault, struct code code)
{
    struct harness harness = {fault->harness.subject};
    struct attempt attempt = {fault->auditor->device, &harness, &fault->input};

    harness.subject.code = code;

    bool has_survived = harness_build(&harness) &&
                        attempt_run(&attempt, (struct observer){0}) < OUTCOME_FAILS &&
                        !attempt.result.status;
    attempt_free(&attempt);
    job_free(&harness.job);
    return has_survived;
}

/* --- Halving --- */

static bool removes_fault(const struct narrowing *narrowing, const struct pass_instruction *items,
                          uint32_t count)
{
    const struct fault *fault = narrowing->fault;
    struct bypassing bypassing = {fault->harness.subject.code, items, count};
    struct job job = {0};
    bool removes;

    if (narrowing->pass) {
        struct code variant =
            variant_with_pass(&job, fault->auditor, bypassing.code, narrowing->pass->name,
                              value_of(&job.arena, items, count));

        removes = variant.words && fault_is_cured_by(fault, variant, false);
    } else {
        removes = job_run(&job, bypass, &bypassing) && survives(fault, bypassing.code);
    }
    job_free(&job);
    return removes;
}

/* For a list that removes the fault as a whole. It stops where neither half does. */
static void halve(struct narrowing *narrowing)
{
    item_list *list = &narrowing->items;

    while (list->count > 1) {
        uint32_t half = list->count / 2;

        if (removes_fault(narrowing, list->items, half)) {
            list->count = half;
        } else if (removes_fault(narrowing, list->items + half, list->count - half)) {
            list->items += half;
            list->count -= half;
        } else {
            return;
        }
    }
}

/* Where several would do, the one that compilers see less of is the likelier, so it stands first.
 */
static bool is_common(ir_op op)
{
    return op <= IR_OP(Transpose) || (op >= IR_OP(ConvertFToU) && op <= IR_OP(BitCount));
}

static void list_items(struct job *job, void *data)
{
    struct narrowing *narrowing = data;
    const struct harness *harness = &narrowing->fault->harness;
    struct map listed = {0};

    narrowing->items = (item_list){0};
    for (uint32_t round = 0; round < 3; round++) {
        for (uint32_t i = 1; i < harness->exe->steps.count; i++) {
            const struct step *step = &harness->exe->steps.items[i];
            struct pass_instruction item = {narrowing->only ? step->inst->result : 0,
                                            step->inst->op};
            uint32_t rank = step->operation->traits & ACCESSES ? 2 : is_common(item.op);

            if (rank == round && !harness_owns(harness, step) &&
                (narrowing->only ? item.op == narrowing->only && item.id : true) &&
                (narrowing->pass ? narrowing->pass->parameter.takes(item.op) : can_bypass(step)) &&
                !map_at(job, &listed, item.id ? item.id : item.op)->number++)
                VECTOR_PUSH(job, &narrowing->items, item);
        }
    }
}

static bool narrow_to_names(struct narrowing *narrowing)
{
    if (!job_run(&narrowing->job, list_items, narrowing) || !narrowing->items.count ||
        !removes_fault(narrowing, narrowing->items.items, narrowing->items.count))
        return false;
    halve(narrowing);
    return true;
}

const char *fault_narrow(const struct fault *fault, const struct pass *pass, struct arena *arena)
{
    struct narrowing narrowing = {fault, pass};
    const char *value = narrow_to_names(&narrowing)
                            ? value_of(arena, narrowing.items.items, narrowing.items.count)
                            : NULL;

    job_free(&narrowing.job);
    return value;
}

static const struct step *narrow_to_step(struct narrowing *narrowing)
{
    const struct executable *exe = narrowing->fault->harness.exe;

    if (!narrow_to_names(narrowing))
        return NULL;
    narrowing->only = narrowing->items.items[0].op;

    bool is_one_name = narrowing->items.count == 1;
    if (!job_run(&narrowing->job, list_items, narrowing))
        return NULL;
    if (is_one_name)
        halve(narrowing);
    for (uint32_t i = 1; i < exe->steps.count; i++) {
        const struct ir_inst *inst = exe->steps.items[i].inst;

        if (inst->op == narrowing->only &&
            (!narrowing->items.count || inst->result == narrowing->items.items[0].id))
            return &exe->steps.items[i];
    }
    return NULL;
}

/* `expand` goes first, since `opaque` also cures by way of an instruction's neighbours. */
const struct step *remedy_find_step(const struct fault *fault)
{
    const struct pass *const for_failures[] = {NULL, &pass_expand, &pass_opaque};
    const struct step *step = NULL;

    for (size_t i = fault->outcome != OUTCOME_FAILS; i < COUNT_OF(for_failures) && !step; i++) {
        struct narrowing narrowing = {fault, for_failures[i]};

        step = narrow_to_step(&narrowing);
        job_free(&narrowing.job);
    }
    return step;
}
