#include "passes/shared/built_ins.h"

#include "ir/analysis/pointers.h"
#include "passes/pass.h"

static SpvBuiltIn named_built_in(const struct ir_builder *b, const struct ir_decoration *decoration)
{
    return decoration ? (SpvBuiltIn)ir_decoration_value(b->module, decoration) : NOT_BUILT_IN;
}

struct stage_io built_in_of_variable(struct ir_builder *b, ir_id variable, SpvBuiltIn built_in)
{
    const struct ir_decoration *own = ir_find_decoration(b->module, variable, SpvDecorationBuiltIn);
    bool is_block = false;

    IR_FOR_EACH_DECORATION(decoration, b->module, ir_pointee(b, variable)) {
        if (decoration->kind != SpvDecorationBuiltIn)
            continue;
        if (named_built_in(b, decoration) == built_in)
            return (struct stage_io){variable, decoration->member};
        is_block = true;
    }
    return (struct stage_io){!is_block && named_built_in(b, own) == built_in ? variable : 0,
                             IR_WHOLE};
}

struct stage_io built_in_of_entry(struct ir_builder *b, const struct ir_entry *entry,
                                  SpvStorageClass storage, SpvBuiltIn built_in)
{
    struct stage_io io = {0};

    for (uint32_t i = entry->first_variable; i < entry->inst->argument_count && !io.variable; i++) {
        if (ir_storage_of(b, entry->inst->arguments[i]) == storage)
            io = built_in_of_variable(b, entry->inst->arguments[i], built_in);
    }
    return io;
}

struct stage_io built_in_require(struct ir_builder *b, const struct ir_entry *entry,
                                 SpvStorageClass storage, SpvBuiltIn built_in, ir_id type)
{
    struct stage_io io = built_in_of_entry(b, entry, storage, built_in);

    if (!io.variable) {
        io = (struct stage_io){ir_global_variable(b, storage, type, 0), IR_WHOLE};
        ir_decorate(b->module, io.variable, SpvDecorationBuiltIn, IR_LIST(built_in));
        ir_entries_list(b->module, entry->function, io.variable);
    }
    return io;
}

SpvBuiltIn built_in_at(struct ir_builder *b, ir_id pointer)
{
    struct ir_access_path path;

    ir_trace_pointer(b, pointer, &path);
    return named_built_in(b, ir_path_decoration(b, &path, SpvDecorationBuiltIn));
}

ir_id built_in_transform_read(struct pass_context *pass, const struct ir_inst *read,
                              SpvBuiltIn built_in,
                              ir_id (*transform)(struct pass_context *pass, ir_id value))
{
    struct ir_builder *b = pass->builder;
    bool is_copy = read->op == IR_OP(CopyMemory);
    ir_id pointer = read->arguments[is_copy];

    if (ir_storage_of(b, pointer) != SpvStorageClassInput ||
        ir_def(b->module, ir_pointee(b, pointer))->op != IR_OP(TypeInt) ||
        built_in_at(b, pointer) != built_in)
        return PASS_KEEP;

    /* A load keeps its memory operands: some inputs are volatile in ray tracing stages
     * (VUID-StandaloneSpirv-VulkanMemoryModel-04679). */
    if (!is_copy)
        return transform(pass, pass_repeat(b, read, read->type, 0, pointer));
    return pass_copy_value(b, read, transform(pass, ir_load(b, pointer)));
}

ir_id stage_io_pointer(struct ir_builder *b, struct stage_io io)
{
    return io.member == IR_WHOLE ? io.variable
                                 : ir_access(b, io.variable, IR_LIST(ir_u32(b, io.member)));
}
