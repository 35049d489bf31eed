/* Qualcomm's drivers before 512.829 miscompile OpCopyLogical. https://anglebug.com/343218484 */
#include "passes/pass.h"

/* The parts that one copy may be taken into, and how deeply they may be nested. */
enum { PART_LIMIT = 4096, DEPTH_LIMIT = 255 };

/* Takes the parts of a copy from `*budget`. False if they are too many, or not known. */
static bool fits(const struct ir_builder *b, ir_id from, ir_id to, uint32_t *budget, unsigned depth)
{
    uint32_t count = ir_element_count(b, to);

    if (from == to)
        return true;
    if ((!count && ir_def(b->module, to)->op != IR_OP(TypeStruct)) || count > *budget ||
        depth == DEPTH_LIMIT)
        return false;
    *budget -= count;
    for (uint32_t i = 0; i < count; i++) {
        if (!fits(b, ir_element_type(b, from, i), ir_element_type(b, to, i), budget, depth + 1))
            return false;
    }
    return true;
}

static ir_id copy_as(struct ir_builder *b, ir_id type, ir_id value)
{
    uint32_t count = ir_element_count(b, type);

    if (ir_def(b->module, value)->type == type)
        return value;
    ir_id *parts = job_allocate(b->job, count, sizeof *parts);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = copy_as(b, ir_element_type(b, type, i), ir_extract(b, value, i));
    return ir_build(b, IR_OP(CompositeConstruct), type, ir_list(parts, count));
}

static ir_id rewrite_copy(struct pass_context *pass, const struct ir_inst *copy)
{
    struct ir_builder *b = pass->builder;
    ir_id value = copy->arguments[0];
    uint32_t budget = PART_LIMIT;

    if (!fits(b, ir_def(b->module, value)->type, copy->type, &budget, 0))
        return pass_refuse(pass, "a copy has more than 4096 parts, or a specialized length");
    return copy_as(b, copy->type, value);
}

const struct pass pass_lower_copy_logical = {
    .name = "lower-copy-logical",
    .summary = "Copies member by member in place of OpCopyLogical.",
    .class = PASS_EXACT,
    .triggers = {IR_OP(CopyLogical)},
    .rewrite = rewrite_copy,
};
