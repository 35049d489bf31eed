/* Arm's and PowerVR's drivers mishandle the null initializers of workgroup variables, and some
 * programs expect zeros without asking for them.
 * https://crbug.com/tint/2101 https://crbug.com/479242793
 *
 * An entry point zeroes only the variables that it reaches: the others would count against its
 * limit of workgroup memory.
 *
 * Variables that are blocks share one storage (SPV_KHR_workgroup_memory_explicit_layout), so the
 * initializer of one shows through the others, also where it has only padding. An entry point that
 * lists such a variable therefore zeroes all the blocks that it lists. */
#include "ir/analysis/calls.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/type_traits.h"
#include "ir/analysis/uses.h"
#include "ir/analysis/workgroup.h"
#include "ir/builder/flow.h"
#include "ir/builder/guards.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "passes/pass.h"
#include "passes/shared/built_ins.h"

enum { WITH_INITIALIZER = 1 << 0, WITHOUT_INITIALIZER = 1 << 1 };

/* 0 if it has none. An untyped variable names its data type first. */
static ir_id initializer_of(const struct ir_inst *variable)
{
    uint32_t index = variable->op == IR_OP(Variable) ? 1 : 2;
    return index < variable->argument_count ? variable->arguments[index] : 0;
}

static bool has_explicit_layout(const struct ir_module *module)
{
    return ir_has_capability(module, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR) ||
           ir_has_capability(module, SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR) ||
           ir_has_capability(module, SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR);
}

/* Without the capability a block aliases nothing. Only newer validators refuse one there. */
static bool is_block(struct ir_builder *b, const struct ir_inst *inst)
{
    return inst->op == IR_OP(Variable) && ir_is_workgroup_variable(inst) &&
           has_explicit_layout(b->module) &&
           ir_find_decoration(b->module, ir_pointee(b, inst->result), SpvDecorationBlock);
}

static bool has_null(struct pass_context *pass, const struct ir_inst *variable)
{
    struct ir_type_traits *traits = pass_state(pass, sizeof *traits);
    ir_id type = ir_pointee(pass->builder, variable->result);

    return type && !(ir_type_traits_of(pass->builder, traits, type) & IR_TYPE_IS_RESTRICTED);
}

/* Whether stores to the blocks reach every byte that the module can read through a block. An
 * untyped pointer can read any byte (SPV_KHR_untyped_pointers). */
static bool stores_cover_blocks(struct pass_context *pass)
{
    IR_FOR_EACH_IN(inst, pass->builder->module, IR_GLOBALS) {
        if ((inst->op == IR_OP(TypeUntypedPointerKHR) &&
             inst->arguments[0] == SpvStorageClassWorkgroup) ||
            (is_block(pass->builder, inst) && !has_null(pass, inst)))
            return false;
    }
    return true;
}

/* With variable pointers, a function can then reach the variable without naming it. */
static bool initializes_pointer(struct ir_module *module, const struct ir_inst *variable)
{
    if (!ir_has_capability(module, SpvCapabilityVariablePointers))
        return false;
    IR_FOR_EACH_USE(use, module, variable->result) {
        if (use->inst->section == IR_GLOBALS && !ir_only_describes(module, use->inst))
            return true;
    }
    return false;
}

/* Returns the set of variables to zero, which lose their initializers. */
static struct map take_variables(struct pass_context *pass)
{
    struct ir_builder *b = pass->builder;
    bool covers_blocks = stores_cover_blocks(pass);
    struct map chosen = {0};

    IR_FOR_EACH_IN(inst, b->module, IR_GLOBALS) {
        if (!ir_is_workgroup_variable(inst))
            continue;
        ir_id initializer = initializer_of(inst);

        /* VUID-StandaloneSpirv-OpVariable-04734 allows no other initializer than null. */
        if (!(pass->value->number & (initializer ? WITH_INITIALIZER : WITHOUT_INITIALIZER)) ||
            (initializer && ir_def(b->module, initializer)->op != IR_OP(ConstantNull)))
            continue;
        if (!has_null(pass, inst)) {
            pass_refuse(pass, "a workgroup variable is untyped, or its type has no null");
        } else if (initializer && !covers_blocks && is_block(b, inst)) {
            pass_refuse(pass, "a workgroup block has an alias that stores cannot zero");
        } else if (initializes_pointer(b->module, inst)) {
            pass_refuse(pass, "a global pointer leads to a workgroup variable");
        } else {
            ir_set_operation(b->module, inst, IR_OP(Variable), IR_LIST(SpvStorageClassWorkgroup));
            map_at(b->job, &chosen, inst->result)->number = 1;
        }
    }
    return chosen;
}

/* The blocks in an entry point's interface, if one of them is chosen. The extension needs
 * SPIR-V 1.4, where the interface lists every global. */
static ir_id_list aliased_blocks(struct pass_context *pass, const struct ir_entry *entry,
                                 const struct map *chosen)
{
    struct ir_builder *b = pass->builder;
    ir_id_list blocks = {0};
    bool any_chosen = false;

    for (uint32_t i = entry->first_variable; i < entry->inst->argument_count; i++) {
        const struct ir_inst *variable = ir_def(b->module, entry->inst->arguments[i]);

        if (is_block(b, variable) && has_null(pass, variable)) {
            VECTOR_PUSH(b->job, &blocks, variable->result);
            any_chosen |= map_get(chosen, variable->result).number != 0;
        }
    }
    return any_chosen ? blocks : (ir_id_list){0};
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
    ir_id invocations = ir_workgroup_invocations(b, sizes, entry->function);

    if (is_block(b, ir_def(b->module, variables.items[0]))) {
        /* One at a time, with a barrier after each: stores to the same bytes would be a data race.
         * Another entry point may share the function without listing the same blocks. */
        VECTOR_FOR_EACH(const ir_id, block, &variables) {
            ir_zero_workgroup(b, IR_LIST(*block), invocation, invocations);
            ir_entries_list(b->module, entry->function, *block);
        }
    } else {
        ir_zero_workgroup(b, ir_list(variables.items, variables.count), invocation, invocations);
    }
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
        /* Either all of an entry point's workgroup variables are blocks, or none is. */
        ir_id_list variables = aliased_blocks(pass, &entry, &chosen);

        if (!variables.count)
            variables = variables_used(b, &chosen, ir_search_from(b->job, &search, entry.function));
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
