/* Loads and interpolations of an input that has moved. */
#include "ir/analysis/pointers.h"
#include "ir/analysis/uses.h"
#include "passes/interface/interpolate_whole_location/inputs.h"
#include "passes/pass.h"
#include "passes/replace.h"

struct read {
    struct ir_builder *b;
    ir_op op;
    struct ir_list operands; /* those after the pointer */
};

/* A location within the new variable: `constant`, plus the u32 value `dynamic` if there is one. */
struct place {
    uint32_t constant;
    ir_id dynamic;
};

static ir_id read_through(const struct read *read, ir_id pointer)
{
    struct ir_builder *b = read->b;
    return ir_build(b, read->op, ir_pointee(b, pointer),
                    ir_join(b->module, IR_LIST(pointer), read->operands));
}

static ir_id pointer_to(struct ir_builder *b, ir_id home, struct place place)
{
    ir_id index = place.dynamic;

    if (ir_def(b->module, ir_pointee(b, home))->op != IR_OP(TypeArray))
        return home;
    if (!index)
        index = ir_u32(b, place.constant);
    else if (place.constant)
        index = ir_with_bits(b, IR_OP(IAdd), index, place.constant);
    return ir_access(b, home, IR_LIST(index));
}

static struct place advance(struct ir_builder *b, struct place place, ir_id index, uint32_t stride)
{
    uint64_t bits;

    if (ir_read_constant(b, index, 0, &bits))
        return (struct place){place.constant + (uint32_t)bits * stride, place.dynamic};
    ir_id step = ir_convert(b, IR_U32, index);
    if (stride > 1)
        step = ir_with_bits(b, IR_OP(IMul), step, stride);
    return (struct place){place.constant, place.dynamic ? ir_add(b, place.dynamic, step) : step};
}

/* What `indices` pick from a part of a merged input, which has this type and lies at `place`. */
static ir_id read_merged(const struct read *read, const struct input *input, ir_id type,
                         struct place place, struct ir_list indices)
{
    struct ir_builder *b = read->b;
    ir_id element = ir_element_type(b, type, 0);

    if (ir_scalar_of(b, type) != IR_OTHER) {
        ir_id whole = read_through(read, pointer_to(b, input->home, place));
        ir_id value = ir_slice(b, whole, input->component, ir_components(b, type));

        return indices.count ? ir_build(b, IR_OP(VectorExtractDynamic), element,
                                        IR_LIST(value, indices.words[0]))
                             : value;
    }

    uint32_t stride = locations_of_type(b, element), count = ir_element_count(b, type);
    if (indices.count)
        return read_merged(read, input, element, advance(b, place, indices.words[0], stride),
                           ir_list(indices.words + 1, indices.count - 1));
    ir_id *parts = job_allocate(b->job, count, sizeof *parts);
    for (uint32_t i = 0; i < count; i++, place.constant += stride)
        parts[i] = read_merged(read, input, element, place, IR_NONE);
    return ir_build(b, IR_OP(CompositeConstruct), type, ir_list(parts, count));
}

static ir_id read_input(const struct read *read, const struct input *input, struct ir_list indices)
{
    if (input->is_merged)
        return read_merged(read, input, input->type, (struct place){input->offset, 0}, indices);
    return read_through(read, ir_access(read->b, input->home, indices));
}

static ir_id read_pointer(const struct read *read, const struct input *inputs, ir_id pointer)
{
    struct ir_builder *b = read->b;
    ir_id type = ir_pointee(b, inputs->variable);
    uint32_t members = ir_element_count(b, type);
    struct ir_access_path path;

    if (!ir_trace_pointer(b, pointer, &path) || !ir_path_type(b, &path, path.count))
        ir_fail(b->module, ir_def(b->module, pointer), FAILURE_MALFORMED, "leads out of its input");
    if (inputs->member == IR_WHOLE)
        return read_input(read, inputs, ir_list(path.indices, path.count));
    if (path.count)
        return read_input(read, &inputs[ir_picked_member(b, path.indices[0])],
                          ir_list(path.indices + 1, path.count - 1));
    ir_id *parts = job_allocate(b->job, members, sizeof *parts);
    for (uint32_t i = 0; i < members; i++)
        parts[i] = read_input(read, &inputs[i], IR_NONE);
    return ir_build(b, IR_OP(CompositeConstruct), type, ir_list(parts, members));
}

static void move_use(struct ir_builder *b, const struct input *inputs, const struct ir_use *use)
{
    const struct ir_inst *inst = use->inst, *above = inst->previous;

    ir_place_before(b, inst);
    if (inst->op == IR_OP(Load) || is_interpolation(inst)) {
        const struct read read = {b, inst->op, ir_arguments_from(inst, 1)};
        pass_replace(b, above, inst, read_pointer(&read, inputs, use->id));
    } else if (inst->op == IR_OP(CopyMemory)) {
        const struct read read = {b, IR_OP(Load), IR_NONE};
        if (pass_copy_value(b, inst, read_pointer(&read, inputs, use->id)) == PASS_REMOVE)
            ir_remove(b->module, inst);
    } else if (ir_is_non_semantic(b->module, inst)) {
        ir_set_argument(b->module, inst, use->index, inputs->home);
    } else if (inst->op == IR_OP(EntryPoint)) {
        ir_fail(b->module, inst, FAILURE_UNSUPPORTED, "shares an input that has to move");
    } else if (!ir_only_describes(b->module, inst)) {
        ir_fail(b->module, inst, FAILURE_UNSUPPORTED, "uses an input that has to move");
    }
}

void inputs_move_reads(struct ir_builder *b, const struct input *inputs)
{
    VECTOR(ir_id) pointers = {0};

    VECTOR_PUSH(b->job, &pointers, inputs->variable);
    for (uint32_t i = 0; i < pointers.count; i++) {
        IR_FOR_EACH_USE(use, b->module, pointers.items[i]) {
            if (!use->index &&
                (ir_is_access_chain(use->inst) || use->inst->op == IR_OP(CopyObject)))
                VECTOR_PUSH(b->job, &pointers, use->inst->result);
            else
                move_use(b, inputs, use);
        }
    }
    VECTOR_FOR_EACH(const ir_id, pointer, &pointers)
        ir_remove(b->module, ir_def(b->module, *pointer));
}
