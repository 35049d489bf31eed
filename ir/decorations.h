/* Decorations and names, by their target. The first look-up indexes them all, and flattens
 * decoration groups into plain decorations, so that nothing else has to know of groups. */
#ifndef IR_DECORATIONS_H
#define IR_DECORATIONS_H

#include "ir/edit.h"

/* As a member: the target itself. */
#define IR_WHOLE UINT32_MAX

/* OpName and OpMemberName count as a decoration of this kind. */
#define IR_NAME ((uint32_t)SpvDecorationMax)

struct ir_decoration {
    const struct ir_inst *inst;
    const struct ir_decoration *next;
    const uint32_t *operands; /* the rest of the instruction; see ir_decoration_value() */
    uint32_t member;
    uint32_t kind; /* SpvDecoration */
};

/* For the functions below. Entries are never removed from the index, so the second skips those
 * whose instruction was removed or edited. */
void ir_index_decorations(struct ir_module *module);
const struct ir_decoration *ir_first_current(const struct ir_decoration *decoration);

static inline const struct ir_decoration *ir_first_decoration(struct ir_module *module,
                                                              ir_id target)
{
    if (!module->decorations)
        ir_index_decorations(module);

    const struct ir_decoration *first = ir_table_get(module->decorations, target);
    return first ? ir_first_current(first) : NULL;
}

static inline const struct ir_decoration *ir_next_decoration(const struct ir_decoration *decoration)
{
    return decoration->next ? ir_first_current(decoration->next) : NULL;
}

/* Those of the target and of its members. The body may remove any; those it adds are not visited.
 */
#define IR_FOR_EACH_DECORATION(name, module, target)                                               \
    for (const struct ir_decoration *name = ir_first_decoration(module, target); name;             \
         name = ir_next_decoration(name))

/* For ir_find_member_decoration(). */
const struct ir_decoration *ir_search_decorations(struct ir_module *module, ir_id target,
                                                  uint32_t member, uint32_t kind);

/* False if nothing in the module has such a decoration. */
static inline bool ir_may_hold_decoration(struct ir_module *module, uint32_t kind)
{
    if (!module->decorations)
        ir_index_decorations(module);
    return module->decoration_kinds >> kind % 64 & 1;
}

/* NULL if there is none. */
static inline const struct ir_decoration *
ir_find_member_decoration(struct ir_module *module, ir_id target, uint32_t member, uint32_t kind)
{
    return ir_may_hold_decoration(module, kind)
               ? ir_search_decorations(module, target, member, kind)
               : NULL;
}

static inline const struct ir_decoration *ir_find_decoration(struct ir_module *module, ir_id target,
                                                             uint32_t kind)
{
    return ir_find_member_decoration(module, target, IR_WHOLE, kind);
}

/* The first operand, such as a location or a built-in. */
uint32_t ir_decoration_value(const struct ir_module *module,
                             const struct ir_decoration *decoration);

/* That of a target's or a member's decoration, or `otherwise` without one. One that has no operand
 * gives 1. */
uint32_t ir_decoration_or(struct ir_module *module, ir_id target, uint32_t member, uint32_t kind,
                          uint32_t otherwise);

/* Names aside. */
static inline bool ir_is_decorated(struct ir_module *module, ir_id target)
{
    IR_FOR_EACH_DECORATION(decoration, module, target) {
        if (decoration->kind != IR_NAME)
            return true;
    }
    return false;
}

/* Adds a decoration with literal operands. It does not look for one of the same kind. */
void ir_decorate(struct ir_module *module, ir_id target, uint32_t kind, struct ir_list operands);
void ir_decorate_member(struct ir_module *module, ir_id target, uint32_t member, uint32_t kind,
                        struct ir_list operands);

/* Adds a decoration without operands unless the target has it, and says whether it did. */
bool ir_ensure_decoration(struct ir_module *module, ir_id target, uint32_t kind);

/* Says whether there was one. */
bool ir_undecorate(struct ir_module *module, ir_id target, uint32_t kind);

void ir_copy_decoration(struct ir_module *module, const struct ir_decoration *decoration, ir_id to);

/* All decorations and names, those of members too. */
void ir_copy_decorations(struct ir_module *module, ir_id from, ir_id to);

void ir_set_name(struct ir_module *module, ir_id target, const char *name);

/* Keeps the driver from fusing or reordering an operation, and says whether that changed
 * anything. It uses FPFastMathMode where SPV_KHR_float_controls2 may forbid NoContraction. */
bool ir_forbid_contraction(struct ir_module *module, ir_id operation);

#endif
