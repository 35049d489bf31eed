#include "ir/decorations.h"

#include "ir/indexes.h"
#include "ir/preamble.h"

/* Past this many ids, pages that come as they are needed save memory. */
enum { DENSE_LIMIT = 1 << 14 };

enum {
    FAST_MATH_REWRITES = SpvFPFastMathModeFastMask | SpvFPFastMathModeAllowContractMask |
                         SpvFPFastMathModeAllowReassocMask | SpvFPFastMathModeAllowTransformMask,
};

/* The layout of each annotation instruction. The one for members directly follows its
 * counterpart for whole ids. SPIR-V 3.3.3, "Annotation Instructions". */
static const struct form {
    ir_op op;
    bool has_member, has_kind;
} forms[] = {
    {IR_OP(Decorate), false, true},       {IR_OP(MemberDecorate), true, true},
    {IR_OP(Name), false, false},          {IR_OP(MemberName), true, false},
    {IR_OP(DecorateString), false, true}, {IR_OP(MemberDecorateString), true, true},
    {IR_OP(DecorateId), false, true},     {IR_OP(MemberDecorateIdEXT), true, true},
};

static const struct form *form_of(const struct ir_inst *inst)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (forms[i].op == inst->op)
            return &forms[i];
    }
    return NULL;
}

static ALWAYS_INLINE void index_in_form(struct ir_module *module, const struct ir_inst *inst,
                                        const struct form *form)
{
    ir_index_decoration(module, inst, form->has_member ? inst->arguments[1] : IR_WHOLE,
                        form->has_kind ? inst->arguments[1 + form->has_member] : IR_NAME,
                        inst->arguments + 1 + form->has_member + form->has_kind);
}

static ALWAYS_INLINE void index_annotation(struct ir_module *module, const struct ir_inst *inst)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (forms[i].op == inst->op) {
            index_in_form(module, inst, &forms[i]);
            return;
        }
    }
}

void ir_index_annotation(struct ir_module *module, const struct ir_inst *inst)
{
    index_annotation(module, inst);
}

const struct ir_decoration *ir_first_current(const struct ir_decoration *decoration)
{
    for (; decoration; decoration = decoration->next) {
        size_t head = 1 + (decoration->member != IR_WHOLE) + (decoration->kind != IR_NAME);
        if (!decoration->inst->removed &&
            decoration->operands == decoration->inst->arguments + head)
            break;
    }
    return decoration;
}

static void apply_group(struct ir_module *module, const struct ir_inst *application)
{
    uint32_t step = application->op == IR_OP(GroupMemberDecorate) ? 2 : 1;

    IR_FOR_EACH_DECORATION(decoration, module, application->arguments[0]) {
        if (decoration->kind == IR_NAME || decoration->member != IR_WHOLE)
            continue;
        ir_op op = form_of(decoration->inst)[step - 1].op;
        for (uint32_t i = 1; i + step <= application->argument_count; i += step) {
            struct ir_list target = ir_list(application->arguments + i, step);
            uint32_t member = step == 2 ? target.words[1] : IR_WHOLE;

            /* Groups may give a target the same decoration twice, and plain decorations may not. */
            if (ir_find_member_decoration(module, target.words[0], member, decoration->kind))
                continue;
            ir_insert(module, application, op, 0, 0,
                      ir_join(module, target, ir_arguments_from(decoration->inst, 1)));
        }
    }
}

static void flatten_groups(struct ir_module *module)
{
    bool edited = module->edited;

    IR_FOR_EACH_IN(inst, module, IR_ANNOTATIONS) {
        if (inst->op == IR_OP(GroupDecorate) || inst->op == IR_OP(GroupMemberDecorate)) {
            apply_group(module, inst);
            ir_detach(module, inst);
        }
    }
    IR_FOR_EACH_IN(inst, module, IR_ANNOTATIONS) {
        if (inst->op == IR_OP(DecorationGroup))
            ir_remove(module, inst);
    }
    module->edited = edited;
}

void ir_index_decorations(struct ir_module *module)
{
    module->decorations = JOB_NEW(module->job, struct ir_table);
    *module->decorations =
        ir_dense_table(module->job, MIN(module->definitions.dense_count, DENSE_LIMIT));
    /* From the end, so that each list starts out in the module's order. */
    for (const struct ir_inst *inst = &module->markers[IR_GLOBALS];
         inst != &module->markers[IR_NAMES]; inst = inst->previous)
        index_annotation(module, inst);
    if (module->held[IR_OP(DecorationGroup)])
        flatten_groups(module);
}

const struct ir_decoration *ir_search_decorations(struct ir_module *module, ir_id target,
                                                  uint32_t member, uint32_t kind)
{
    IR_FOR_EACH_DECORATION(decoration, module, target) {
        if (decoration->kind == kind && decoration->member == member)
            return decoration;
    }
    return NULL;
}

uint32_t ir_decoration_value(const struct ir_module *module, const struct ir_decoration *decoration)
{
    const struct ir_inst *inst = decoration->inst;

    if (decoration->operands == inst->arguments + inst->argument_count)
        ir_fail(module, inst, FAILURE_MALFORMED, "lacks its value");
    return decoration->operands[0];
}

uint32_t ir_decoration_or(struct ir_module *module, ir_id target, uint32_t member, uint32_t kind,
                          uint32_t otherwise)
{
    const struct ir_decoration *found = ir_find_member_decoration(module, target, member, kind);

    if (!found)
        return otherwise;
    return found->operands < found->inst->arguments + found->inst->argument_count
               ? found->operands[0]
               : 1;
}

void ir_decorate(struct ir_module *module, ir_id target, uint32_t kind, struct ir_list operands)
{
    if (operands.count)
        ir_append(module, IR_OP(Decorate), 0, ir_join(module, IR_LIST(target, kind), operands));
    else
        ir_append_decoration(module, target, kind);
}

void ir_decorate_member(struct ir_module *module, ir_id target, uint32_t member, uint32_t kind,
                        struct ir_list operands)
{
    ir_append(module, IR_OP(MemberDecorate), 0,
              ir_join(module, IR_LIST(target, member, kind), operands));
}

bool ir_ensure_decoration(struct ir_module *module, ir_id target, uint32_t kind)
{
    if (ir_find_decoration(module, target, kind))
        return false;
    ir_decorate(module, target, kind, IR_NONE);
    return true;
}

bool ir_undecorate(struct ir_module *module, ir_id target, uint32_t kind)
{
    bool found = false;

    IR_FOR_EACH_DECORATION(decoration, module, target) {
        if (decoration->kind == kind && decoration->member == IR_WHOLE) {
            ir_detach(module, decoration->inst);
            found = true;
        }
    }
    return found;
}

void ir_copy_decoration(struct ir_module *module, const struct ir_decoration *decoration, ir_id to)
{
    ir_append(module, decoration->inst->op, 0,
              ir_join(module, IR_LIST(to), ir_arguments_from(decoration->inst, 1)));
}

void ir_copy_decorations(struct ir_module *module, ir_id from, ir_id to)
{
    IR_FOR_EACH_DECORATION(decoration, module, from)
        ir_copy_decoration(module, decoration, to);
}

void ir_set_name(struct ir_module *module, ir_id target, const char *name)
{
    ir_append(module, IR_OP(Name), 0,
              ir_join(module, IR_LIST(target), ir_literal_string(module, name)));
}

bool ir_forbid_contraction(struct ir_module *module, ir_id operation)
{
    const struct ir_decoration *mode =
        ir_find_decoration(module, operation, SpvDecorationFPFastMathMode);

    if (mode) {
        uint32_t mask = ir_decoration_value(module, mode);
        ir_set_argument(module, mode->inst, 2, mask & ~(uint32_t)FAST_MATH_REWRITES);
        return mask & FAST_MATH_REWRITES;
    }
    if (ir_first_decoration(module, operation) &&
        ir_find_decoration(module, operation, SpvDecorationNoContraction))
        return false;
    if (ir_has_capability(module, SpvCapabilityFloatControls2))
        ir_decorate(module, operation, SpvDecorationFPFastMathMode,
                    IR_LIST(SpvFPFastMathModeMaskNone));
    else
        ir_decorate(module, operation, SpvDecorationNoContraction, IR_NONE);
    return true;
}
