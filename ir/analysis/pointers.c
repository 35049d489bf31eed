#include "ir/analysis/pointers.h"

bool ir_is_non_uniform(const struct ir_builder *b, ir_id value)
{
    return ir_find_decoration(b->module, value, SpvDecorationNonUniform);
}

ir_id ir_non_uniform_if(struct ir_builder *b, bool condition, ir_id value)
{
    if (condition && ir_def(b->module, value)->parent)
        ir_ensure_decoration(b->module, value, SpvDecorationNonUniform);
    return value;
}

uint32_t ir_first_index_of(const struct ir_inst *chain)
{
    switch (chain->op) {
    case IR_OP(PtrAccessChain):
    case IR_OP(UntypedAccessChainKHR):
    case IR_OP(UntypedInBoundsAccessChainKHR):
        return 2;
    case IR_OP(UntypedPtrAccessChainKHR):
        return 3;
    default:
        return ir_is_access_chain(chain);
    }
}

bool ir_trace_pointer(const struct ir_builder *b, ir_id pointer, struct ir_access_path *path)
{
    const struct ir_inst *inst = ir_def(b->module, pointer);
    uint32_t first = IR_PATH_LIMIT;

    path->non_uniform = false;
    /* Copies add no index, and in a malformed module they may go round in a circle. */
    for (unsigned step = 0; step < 2 * IR_PATH_LIMIT; step++) {
        struct ir_list indices = ir_arguments_from(inst, 1);

        if ((!ir_is_access_chain(inst) && inst->op != IR_OP(CopyObject)) || indices.count > first)
            break;
        for (size_t i = indices.count; i-- > 0;) {
            path->indices[--first] = indices.words[i];
            path->non_uniform |= ir_is_non_uniform(b, indices.words[i]);
        }
        path->non_uniform |= ir_is_non_uniform(b, inst->result);
        inst = ir_def(b->module, inst->arguments[0]);
    }
    path->root = inst;
    path->count = IR_PATH_LIMIT - first;
    memmove(path->indices, path->indices + first, path->count * sizeof(ir_id));
    return inst->op == IR_OP(Variable);
}

uint32_t ir_picked_member(const struct ir_builder *b, ir_id index)
{
    uint64_t member;
    return ir_read_constant(b, index, 0, &member) ? (uint32_t)member : 0;
}

ir_id ir_path_type(const struct ir_builder *b, const struct ir_access_path *path, uint32_t count)
{
    ir_id type = ir_pointee(b, path->root->result);

    for (uint32_t i = 0; i < count; i++)
        type = ir_indexed_type(b, type, path->indices[i]);
    return type;
}

ir_id ir_path_pointer(struct ir_builder *b, const struct ir_access_path *path, uint32_t count)
{
    return ir_non_uniform_if(b, path->non_uniform,
                             ir_access(b, path->root->result, ir_list(path->indices, count)));
}

const struct ir_decoration *ir_path_decoration(const struct ir_builder *b,
                                               const struct ir_access_path *path, uint32_t kind)
{
    const struct ir_decoration *found = ir_find_decoration(b->module, path->root->result, kind);
    ir_id type = ir_pointee(b, path->root->result);

    for (uint32_t i = 0; i < path->count && !found; i++) {
        uint32_t member = ir_picked_member(b, path->indices[i]);

        found = ir_find_member_decoration(b->module, type, member, kind);
        type = ir_element_type(b, type, member);
    }
    return found;
}

ir_id ir_written_pointer(const struct ir_inst *inst)
{
    switch (inst->op) {
    case IR_OP(Store):
    case IR_OP(CopyMemory):
        return inst->arguments[0];
    case IR_GLSL(Modf):
    case IR_GLSL(Frexp):
        return inst->arguments[1];
    default:
        return 0;
    }
}
