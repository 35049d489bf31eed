#include "ir/analysis/components.h"

/* It keeps the work for all of a function's values linear. */
enum { STEP_LIMIT = 64 };

static const struct ir_component nowhere = {0};

static struct ir_component among(const struct ir_builder *b, struct ir_list parts, uint32_t index)
{
    for (size_t i = 0; i < parts.count; i++) {
        uint32_t count = ir_components(b, parts.words[i]);

        if (index < count)
            return (struct ir_component){parts.words[i], index};
        index -= count;
    }
    return nowhere;
}

/* The path to one component of what a load reads. */
static struct ir_list path_of(struct ir_builder *b, const struct ir_memory_access *load,
                              uint32_t index)
{
    return ir_components(b, load->inst->result) > 1 ? ir_join(b->module, load->path, IR_LIST(index))
                                                    : load->path;
}

static struct ir_component as_stored(struct ir_builder *b, const struct ir_memory_access *load,
                                     uint32_t index)
{
    struct ir_list path = path_of(b, load, index);
    const struct ir_memory_access *write = ir_write_to(load->previous, path);

    if (!write || !write->stored)
        return nowhere;
    return (struct ir_component){write->stored,
                                 write->path.count < path.count ? path.words[path.count - 1] : 0};
}

static struct ir_component step_back(struct ir_builder *b, const struct ir_stores *stores,
                                     struct ir_component component)
{
    const struct ir_inst *inst = ir_def(b->module, component.value);
    const struct ir_memory_access *load = ir_access_of_load(stores, component.value);
    uint32_t index = component.index;

    switch (inst->op) {
    case IR_OP(CopyObject):
        return (struct ir_component){inst->arguments[0], index};
    case IR_OP(CompositeExtract):
        return (struct ir_component){inst->arguments[0], ir_argument(b, inst, 1)};
    case IR_OP(CompositeInsert):
        return ir_argument(b, inst, 2) == index ? (struct ir_component){inst->arguments[0], 0}
                                                : (struct ir_component){inst->arguments[1], index};
    case IR_OP(CompositeConstruct):
        return among(b, ir_arguments_from(inst, 0), index);
    case IR_OP(VectorShuffle):
        return ir_scalar_of(b, inst->arguments[0]) == IR_OTHER
                   ? nowhere
                   : among(b, ir_list(inst->arguments, 2), ir_argument(b, inst, 2 + index));
    default:
        return load ? as_stored(b, load, index) : nowhere;
    }
}

struct ir_component ir_trace_component(struct ir_builder *b, const struct ir_stores *stores,
                                       struct ir_component component)
{
    for (unsigned step = 0; step < STEP_LIMIT; step++) {
        struct ir_component earlier = step_back(b, stores, component);

        /* The trail ends at a matrix, an array or a structure too. */
        if (ir_scalar_of(b, earlier.value) == IR_OTHER)
            break;
        component = earlier;
    }
    return component;
}

bool ir_is_same_component(struct ir_builder *b, const struct ir_stores *stores,
                          struct ir_component x, struct ir_component y)
{
    const struct ir_memory_access *x_load = ir_access_of_load(stores, x.value);
    const struct ir_memory_access *y_load = ir_access_of_load(stores, y.value);
    uint64_t x_bits, y_bits;

    if (x.value == y.value && x.index == y.index)
        return true;
    if (ir_read_constant(b, x.value, x.index, &x_bits) &&
        ir_read_constant(b, y.value, y.index, &y_bits))
        return x_bits == y_bits;
    if (!x_load || !y_load || x_load->root != y_load->root)
        return false;

    struct ir_list x_path = path_of(b, x_load, x.index), y_path = path_of(b, y_load, y.index);
    const struct ir_memory_access *write = ir_write_to(x_load->previous, x_path);
    return x_path.count == y_path.count && ir_paths_overlap(x_path, y_path) &&
           write == ir_write_to(y_load->previous, y_path) && write != &ir_unknown_write;
}
