/* Arm's and PowerVR's drivers mishandle the null initializers of workgroup variables, and some
 * programs expect zeros without asking for them.
 * https://crbug.com/tint/2101 https://crbug.com/479242793
 *
 * An entry point zeroes only the variables that it reaches: the others would count against its
 * limit of workgroup memory. Blocks that alias may race, but all with the same zeros. */
#include "ir/analysis/calls.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/workgroup.h"
#include "ir/builder/flow.h"
#include "ir/builder/guards.h"
#include "ir/operands.h"
#include "passes/pass.h"
#include "passes/shared/built_ins.h"

enum { WITH_INITIALIZER = 1 << 0, WITHOUT_INITIALIZER = 1 << 1 };

/* Returns the set of variables to zero, which lose their initializers. */
static struct map take_variables(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct ir_type_traits traits = {0};
    struct map chosen = {0};

    IR_FOR_EACH_IN(inst, b->module, IR_GLOBALS) {
        uint32_t choice = inst->argument_count > 1 ? WITH_INITIALIZER : WITHOUT_INITIALIZER;

        if (inst->op != IR_OP(Variable) || inst->arguments[0] != SpvStorageClassWorkgroup ||
            !(pass->value->number & choice))
            continue;
        if (choice == WITH_INITIALIZER &&
            ir_def(b->module, inst->arguments[1])->op != IR_OP(ConstantNull))
            continue;
        if (ir_type_traits_of(b, &traits, ir_pointee(b, inst->result)) & IR_TYPE_IS_RESTRICTED) {
            pass_refuse(pass, "the type of a workgroup variable has no null");
            continue;
        }
        ir_set_operation(b->module, inst, IR_OP(Variable), IR_LIST(SpvStorageClassWorkgroup));
        map_at(b->job, &chosen, inst->result)->number = 1;
    }
    return chosen;
}

static bool uses_chosen(struct ir_builder *b, const struct ir_inst *inst, const void *chosen)
{
    IR_FOR_EACH_ID(operand, b->module, inst) {
        if (!map_get(chosen, operand.id).number)
            continue;
        if (!operand.certain)
            ir_fail(b->module, inst, FAILURE_UNSUPPORTED, "may use a workgroup variable");
        return !ir_is_non_semantic(b->module, inst);
    }
    return false;
}

static ir_id_list variables_used(struct ir_builder *b, const struct map *chosen, ir_inst_list users)
{
    ir_id_list variables = {0};
    struct map listed = {0};

    VECTOR_FOR_EACH(const struct ir_inst *const, user, &users) {
        IR_FOR_EACH_ID(operand, b->module, *user) {
            if (operand.certain && map_get(chosen, operand.id).number &&
                !map_at(b->job, &listed, operand.id)->number++)
                VECTOR_PUSH(b->job, &variables, operand.id);
        }
    }
    return variables;
}

/* The stores get a function of their own, which leaves the entry point's blocks as they are. */
static void zero_on_entry(struct ir_builder *b, const struct ir_entry *entry,
                          const struct ir_workgroup_sizes *sizes, ir_id_list variables)
{
    struct stage_io index = built_in_require(b, entry, SpvStorageClassInput,
                                             SpvBuiltInLocalInvocationIndex, ir_type(b, IR_U32, 1));
    ir_id zeroing = ir_function(b, ir_void_type(b), IR_NONE, NULL);
    ir_id invocation = ir_bitcast(b, IR_U32, ir_load(b, stage_io_pointer(b, index)));

    ir_zero_workgroup(b, ir_list(variables.items, variables.count), invocation,
                      ir_workgroup_invocations(b, sizes, entry->function));
    ir_end_function(b);

    ir_place_after(b, ir_first_block(ir_def(b->module, entry->function)));
    ir_call(b, zeroing, IR_NONE);
}

static bool zero_workgroups(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    struct map chosen = take_variables(pass);

    if (!chosen.count)
        return false;
    struct ir_search search = ir_search_make(b, uses_chosen, &chosen);
    struct ir_workgroup_sizes sizes = ir_workgroup_sizes_find(b);

    IR_FOR_EACH_ENTRY(entry, b->module) {
        ir_id_list variables =
            variables_used(b, &chosen, ir_search_from(b->job, &search, entry.function));

        if (entry.stage & IR_WORKGROUP_STAGES && variables.count)
            zero_on_entry(b, &entry, &sizes, variables);
    }
    return true;
}

const struct pass pass_zero_init_workgroup = {
    .name = "zero-init-workgroup",
    .summary = "Zeroes workgroup variables with stores and a barrier.",
    .class = PASS_DEFINING,
    .stages = IR_WORKGROUP_STAGES,
    .parameter =
        {
            .kind = PASS_PARAMETER_CHOICES,
            .summary = "the variables, by whether their initializer is null or missing",
            .fallback = "null",
            .choices = {"null", "missing"},
        },
    .run = zero_workgroups,
};
