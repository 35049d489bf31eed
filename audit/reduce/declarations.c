/* Steps on what a module says beside its code. */
#include "audit/reduce/steps.h"
#include "ir/analysis/pointers.h"
#include "ir/analysis/uses.h"
#include "ir/preamble.h"

static void remove_site(struct reduce_edit *edit, const struct ir_inst *inst)
{
    ir_remove(edit->b->module, inst);
}

static bool is_other_entry(struct reduce_edit *edit, const struct ir_inst *inst)
{
    if (inst->op != IR_OP(EntryPoint))
        return false;
    struct ir_entry entry = ir_entry_after(edit->b->module, inst->previous);
    return entry.stage != edit->reduction->stage ||
           strcmp(entry.name, edit->reduction->entry_point) != 0;
}

static void remove_entry(struct reduce_edit *edit, const struct ir_inst *inst)
{
    struct ir_module *module = edit->b->module;
    ir_id function = inst->arguments[1];

    ir_remove(module, inst);
    IR_FOR_EACH_ENTRY(entry, module) {
        if (entry.function == function)
            return;
    }
    IR_FOR_EACH_IN(mode, module, IR_EXECUTION_MODES) {
        if (mode->op != IR_UNKNOWN && mode->arguments[0] == function)
            ir_remove(module, mode);
    }
}

const struct reduce_step reduce_entry_points = {is_other_entry, remove_entry};

/* Not OpString, which the sweep takes with its last user. */
static bool is_debug(struct reduce_edit *edit, const struct ir_inst *inst)
{
    if (inst->section >= IR_SOURCES && inst->section <= IR_PROCESSED)
        return !inst->result;
    return inst->op == IR_OP(Line) || inst->op == IR_OP(NoLine) ||
           ir_is_non_semantic(edit->b->module, inst) ||
           (inst->op == IR_OP(ExtInst) && ir_type_of(edit->b, inst->type)->op == IR_OP(TypeVoid));
}

const struct reduce_step reduce_debug = {is_debug, remove_site};

/* Nothing here bears on the interface or on a buffer's layout. */
static bool is_optional_decoration(uint32_t kind)
{
    return kind == SpvDecorationRelaxedPrecision || kind == SpvDecorationNoContraction ||
           kind == SpvDecorationInvariant || kind == SpvDecorationRestrict ||
           kind == SpvDecorationNoSignedWrap || kind == SpvDecorationNoUnsignedWrap ||
           kind == SpvDecorationUserSemantic || kind == SpvDecorationUserTypeGOOGLE;
}

static bool may_be_needless(struct reduce_edit *edit, const struct ir_inst *inst)
{
    (void)edit;
    switch (inst->op) {
    case IR_OP(Capability):
        return inst->arguments[0] != SpvCapabilityShader;
    case IR_OP(Extension):
        return true;
    case IR_OP(Decorate):
    case IR_OP(DecorateString):
        return is_optional_decoration(inst->arguments[1]);
    case IR_OP(MemberDecorate):
    case IR_OP(MemberDecorateString):
        return is_optional_decoration(inst->arguments[2]);
    default:
        return false;
    }
}

const struct reduce_step reduce_declarations = {may_be_needless, remove_site};

static bool is_buffer(struct reduce_edit *edit, const struct ir_inst *inst)
{
    struct ir_module *module = edit->b->module;

    return inst->op == IR_OP(Variable) &&
           ir_find_member_decoration(module, ir_pointee(edit->b, inst->result), 0,
                                     SpvDecorationOffset);
}

/* False if the buffer is used as a whole. */
static bool find_used_members(struct ir_builder *b, ir_id variable, bool *is_used)
{
    IR_FOR_EACH_USE(use, b->module, variable) {
        if (ir_is_access_chain(use->inst) && use->inst->argument_count > 1)
            is_used[ir_picked_member(b, use->inst->arguments[1])] = true;
        else if (!ir_only_describes(b->module, use->inst))
            return false;
    }
    return true;
}

/* The others keep their offsets. A member's type may be all that needs a capability. */
static void remove_unused_members(struct reduce_edit *edit, const struct ir_inst *variable)
{
    struct ir_builder *b = edit->b;
    const struct ir_inst *block = ir_def(b->module, ir_pointee(b, variable->result));
    bool *is_used = JOB_NEW_ARRAY(b->job, bool, block->argument_count);
    uint32_t *new_index = JOB_NEW_ARRAY(b->job, uint32_t, block->argument_count);
    ir_id_list members = {0};

    if (!find_used_members(b, variable->result, is_used))
        return;
    for (uint32_t i = 0; i < block->argument_count; i++) {
        new_index[i] = members.count;
        if (is_used[i])
            VECTOR_PUSH(b->job, &members, block->arguments[i]);
    }
    IR_FOR_EACH_USE(use, b->module, variable->result) {
        if (ir_is_access_chain(use->inst))
            ir_set_argument(b->module, use->inst, 1,
                            ir_u32(b, new_index[ir_picked_member(b, use->inst->arguments[1])]));
    }
    IR_FOR_EACH_DECORATION(decoration, b->module, block->result) {
        if (decoration->member == IR_WHOLE)
            continue;
        if (is_used[decoration->member])
            ir_set_argument(b->module, decoration->inst, 1, new_index[decoration->member]);
        else
            ir_remove(b->module, decoration->inst);
    }
    ir_set_operation(b->module, block, IR_OP(TypeStruct), ir_list(members.items, members.count));
}

const struct reduce_step reduce_members = {is_buffer, remove_unused_members};
