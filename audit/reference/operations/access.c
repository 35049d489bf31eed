/* Pointers, loads and stores. A pointer into a lane's own variables counts in slots, and any other
 * in bytes. */
#include "audit/reference/machine/cells.h"
#include "audit/reference/operations/operation.h"

static void begin_variable(const struct step *step, struct lane *lane)
{
    struct scalar unwritten = scalar_unknown();
    uint32_t count = step->result.type->count;

    unwritten.cause = CAUSE_UNWRITTEN;
    unwritten.variable = step->inst->result;
    if (step->operand_count > 1 && step->operands[1].type->count == count)
        memmove(lane_result(lane, step), lane_operand(lane, step, 1), count * sizeof unwritten);
    else
        operation_fill(step, lane, unwritten);
}

/* --- Access chains --- */

/* In a buffer, such a pointer is harmless until it is used. */
static void lead_nowhere(struct scalar *pointer)
{
    if (pointer->region != REGION_OF_NULL)
        pointer->offset = NOWHERE_BY_INDEX;
    pointer->region = REGION_OF_NULL;
}

static void advance(struct scalar *pointer, int64_t index, uint32_t stride)
{
    int64_t offset = pointer->offset + MIN(MAX(index, -TYPE_SIZE_LIMIT), TYPE_SIZE_LIMIT) * stride;

    if (offset < 0 || offset >= TYPE_SIZE_LIMIT)
        lead_nowhere(pointer);
    else
        pointer->offset = (uint32_t)offset;
}

static void pick_descriptor(struct run *run, struct scalar *pointer, int64_t index)
{
    const struct region *first = &run->regions[pointer->region];

    if (index < first->descriptors) {
        pointer->region += (uint32_t)index % first->resource->period;
        return;
    }
    run->obstacle.region = pointer->region;
    run->obstacle.needed_descriptors = (uint32_t)MIN(index + 1, UINT32_MAX);
    lead_nowhere(pointer);
}

static void enter(struct run *run, struct scalar *pointer, int64_t index)
{
    const struct type *type = pointer->pointee;
    bool is_unbounded =
        type->kind == TYPE_RUNTIME_ARRAY && !type->length && pointer->region != REGION_OF_LANE;

    if (!type_is_composite(type) || index < 0 || (index >= type->length && !is_unbounded)) {
        lead_nowhere(pointer);
        pointer->pointee = type->element;
        return;
    }
    struct member part = type_part(type, type->kind == TYPE_STRUCT ? (uint32_t)index : 1);

    pointer->pointee = part.type;
    if (pointer->region == REGION_OF_NULL)
        return;
    if (type->is_descriptor_array)
        pick_descriptor(run, pointer, index);
    else
        advance(pointer, type->kind == TYPE_STRUCT ? 1 : index,
                pointer->region == REGION_OF_LANE ? part.first : part.offset);
}

static void step_over(const struct step *step, struct scalar *pointer, int64_t index)
{
    uint32_t stride = step->operands[0].type->stride;

    if (index &&
        (pointer->region <= REGION_OF_LANE || !stride || pointer->pointee->is_descriptor_array))
        lead_nowhere(pointer);
    else
        advance(pointer, index, stride);
}

/* SPIR-V 3.3.8, OpAccessChain: an index that is out of bounds is undefined behaviour by itself. */
static bool must_stay_in_bounds(SpvStorageClass storage)
{
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
           storage == SpvStorageClassWorkgroup;
}

static void access_chain(const struct step *step, struct lane *lane)
{
    struct scalar pointer = *lane_operand(lane, step, 0);

    for (uint32_t i = 1; i < step->operand_count && pointer.kind == SCALAR_POINTER; i++) {
        const struct scalar *index = lane_operand(lane, step, i);
        bool led_somewhere = pointer.region != REGION_OF_NULL;
        uint64_t bits;

        if (!scalar_decide(index, step_width(step, i), &bits)) {
            pointer = *index;
            pointer.kind = SCALAR_BITS;
            pointer.bits = scalar_unknown().bits;
            break;
        }
        if (i == 1 && step->operation->mode)
            step_over(step, &pointer, sign_extend(bits, step_width(step, i)));
        else
            enter(lane->machine->run, &pointer, sign_extend(bits, step_width(step, i)));
        if (led_somewhere && index->source)
            pointer.source = index->source;
        if (pointer.region == REGION_OF_NULL && led_somewhere &&
            must_stay_in_bounds(step->operands[0].type->storage))
            lane_abandon_beyond(lane, step, &pointer, "an index is out of bounds");
    }
    *lane_result(lane, step) = pointer;
}

static void array_length(const struct step *step, struct lane *lane)
{
    const struct scalar *pointer = lane_operand(lane, step, 0);

    if (!access_can_follow(step, lane, pointer))
        return;

    const struct region *region = lane_region(lane, step, pointer->region, pointer);
    const struct type *array = type_runtime_array(pointer->pointee);
    uint32_t start = pointer->offset + pointer->pointee->size;
    operation_fill(
        step, lane,
        array && start <= region->size
            ? scalar_exact((region->size - start) / array->stride, step_result_width(step))
            : scalar_unknown());
}

static void compare_pointers(const struct step *step, struct lane *lane)
{
    const struct scalar *a = lane_operand(lane, step, 0), *b = lane_operand(lane, step, 1);
    uint32_t stride = step->operands[0].type->stride;
    struct scalar result = scalar_unknown();

    if (a->kind == SCALAR_POINTER && b->kind == SCALAR_POINTER && a->region == b->region &&
        a->region) {
        int64_t distance = (int64_t)a->offset - b->offset;

        if (step->operation->op != IR_OP(PtrDiff))
            result = scalar_exact(!distance == (step->operation->op == IR_OP(PtrEqual)), 1);
        else if (stride)
            result = scalar_exact((uint64_t)(distance / stride), step_result_width(step));
    }
    operation_fill(step, lane, result);
}

/* --- Loads and stores --- */

bool access_can_follow(const struct step *step, struct lane *lane, const struct scalar *pointer)
{
    if (pointer->kind != SCALAR_POINTER)
        lane_drop(lane, step, pointer, "an index could be one of several");
    return pointer->kind == SCALAR_POINTER;
}

static void relax(const struct type *type, struct scalar *values)
{
    if (type->scalar) {
        for (uint32_t i = 0; i < type->count; i++)
            scalar_relax(&values[i], type->scalar);
        return;
    }
    for (uint32_t i = 0; i < type->length && type->count; i++) {
        struct member part = type_part(type, i);

        if (part.type->has_relaxed)
            relax(part.type, values + part.first);
    }
}

/* A constant comes from the first store that takes it. */
static void give_origin(const struct step *store, struct scalar *value)
{
    if (!value->origin && !value->cause)
        value->origin = store->number;
}

struct transfer {
    const struct step *step;
    const struct lane *lane;
    const struct scalar *pointer;
    struct region *region;

    /* One of these. */
    struct scalar *loaded;
    const struct scalar *stored;
};

static void transfer_scalar(const struct transfer *t, const struct type *type, uint32_t offset,
                            uint32_t index)
{
    const struct run *run = t->lane->machine->run;
    bool is_pointer = type->kind == TYPE_POINTER;
    struct place place = {t->region, offset, is_pointer ? IR_U64 : type->scalar,
                          .holds_address = is_pointer, .pointer = t->pointer};

    if (!place.type || (is_pointer && type->storage != SpvStorageClassPhysicalStorageBuffer))
        lane_abandon(t->lane, t->step, NULL, "shared memory holds what has no bits");
    if (t->loaded) {
        struct scalar value = cells_read(t->lane, t->step, place);

        t->loaded[index] = is_pointer ? cells_pointer_to(run, &value, type->element) : value;
        return;
    }
    struct scalar value = cells_address_of(&t->stored[index]);
    give_origin(t->step, &value);
    if (type->has_relaxed)
        scalar_relax(&value, type->scalar);
    cells_write(t->lane, t->step, place, value);
}

static void transfer(const struct transfer *t, const struct type *type, uint32_t offset,
                     uint32_t index)
{
    if (!type_is_composite(type)) {
        transfer_scalar(t, type, offset, index);
        return;
    }
    for (uint32_t i = 0; i < type->length && type->count; i++) {
        struct member part = type_part(type, i);

        transfer(t, part.type, offset + part.offset, index + part.first);
    }
}

static bool can_transfer(const struct step *step, struct lane *lane, const struct scalar *pointer,
                         uint32_t count)
{
    if (!access_can_follow(step, lane, pointer))
        return false;
    if (pointer->region && pointer->pointee->count != count)
        lane_abandon(lane, step, NULL, "a pointer's type does not fit");
    return true;
}

static void load_handles(const struct lane *lane, const struct scalar *pointer,
                         struct scalar *values, uint32_t count)
{
    const struct resource *resource = lane->machine->run->regions[pointer->region].resource;

    for (uint32_t i = 0; i < count; i++) {
        uint32_t region = pointer->region + i % resource->period;

        values[i] = (struct scalar){
            .image = region, .sampler = region, .kind = SCALAR_HANDLE, .source = pointer->source};
    }
}

void access_load(const struct step *step, struct lane *lane, const struct scalar *pointer,
                 struct scalar *values, uint32_t count)
{
    if (!can_transfer(step, lane, pointer, count))
        return;

    const struct resource *resource = lane->machine->run->regions[pointer->region].resource;
    if (pointer->region == REGION_OF_LANE) {
        for (uint32_t i = 0; i < count; i++) {
            values[i] = lane->own[pointer->offset + i];
            if (!values[i].origin)
                values[i].origin = step->number;
        }
    } else if (resource && resource->storage == SpvStorageClassUniformConstant) {
        load_handles(lane, pointer, values, count);
    } else {
        machine_spend(lane->machine, count);
        transfer(&(struct transfer){step, lane, pointer,
                                    lane_region(lane, step, pointer->region, pointer), values},
                 pointer->pointee, pointer->offset, 0);
    }
    if (pointer->pointee->has_relaxed)
        relax(pointer->pointee, values);
}

void access_store(const struct step *step, struct lane *lane, const struct scalar *pointer,
                  const struct scalar *values, uint32_t count)
{
    if (!can_transfer(step, lane, pointer, count))
        return;
    if (pointer->region == REGION_OF_LANE) {
        struct scalar *slots = lane->own + pointer->offset;

        machine_spend(lane->machine, count / OPERAND_SCALAR_LIMIT);
        memmove(slots, values, count * sizeof *values);
        for (uint32_t i = 0; i < count; i++)
            give_origin(step, &slots[i]);
        if (pointer->pointee->has_relaxed)
            relax(pointer->pointee, slots);
        return;
    }

    struct region *region = lane_region(lane, step, pointer->region, pointer);
    machine_spend(lane->machine, count);
    if (!lane->is_helper)
        transfer(&(struct transfer){step, lane, pointer, region, .stored = values},
                 pointer->pointee, pointer->offset, 0);
}

/* A buffer behind an address starts aligned for anything. `mask` is the memory operands' index. */
static void check_alignment(const struct step *step, const struct lane *lane, uint32_t mask)
{
    const struct scalar *pointer = lane_operand(lane, step, 0);

    if (mask + 1 < step->operand_count && step->literals[mask] & SpvMemoryAccessAlignedMask &&
        pointer->kind == SCALAR_POINTER &&
        lane->machine->run->regions[pointer->region].kind == REGION_ADDRESSED &&
        pointer->offset & (step->literals[mask + 1] - 1))
        lane_abandon_beyond(lane, step, pointer, "an address is less aligned than it claims");
}

static void load(const struct step *step, struct lane *lane)
{
    struct scalar pointer = *lane_operand(lane, step, 0);

    check_alignment(step, lane, 1);
    access_load(step, lane, &pointer, lane_result(lane, step), step->result.type->count);
}

static void store(const struct step *step, struct lane *lane)
{
    SpvStorageClass storage = step->operands[0].type->storage;

    /* A helper's store to a buffer has no effect, so its index may be undefined, as what its
     * atomics return is. */
    if (lane->is_helper &&
        (storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
         storage == SpvStorageClassPhysicalStorageBuffer))
        return;
    check_alignment(step, lane, 2);
    access_store(step, lane, lane_operand(lane, step, 0), lane_operand(lane, step, 1),
                 step->operands[1].type->count);
}

static void copy_memory(const struct step *step, struct lane *lane)
{
    uint32_t count = step->operands[1].type->element->count;
    struct scalar *values = job_allocate(lane->machine->job, count + 1, sizeof *values);

    machine_spend(lane->machine, count / OPERAND_SCALAR_LIMIT);
    access_load(step, lane, lane_operand(lane, step, 1), values, count);
    if (lane->state == LANE_RUNNING)
        access_store(step, lane, lane_operand(lane, step, 0), values, count);
}

enum { STEPS_OVER = 1 };

const struct operation access_operations[] = {
    {IR_OP(Load), .execute = load, .traits = TAKES_AGGREGATES | ACCESSES},
    {IR_OP(Store), .execute = store, .traits = TAKES_AGGREGATES | ACCESSES, .uses = USE_WRITTEN},
    {IR_OP(CopyMemory), .execute = copy_memory, .traits = ACCESSES, .uses = USE_WRITTEN},
    {IR_OP(Variable), .execute = begin_variable, .traits = TAKES_AGGREGATES | ACCESSES},
    {IR_OP(AccessChain), .execute = access_chain, .traits = ACCESSES},
    {IR_OP(InBoundsAccessChain), .execute = access_chain, .traits = ACCESSES},
    {IR_OP(PtrAccessChain), .execute = access_chain, .mode = STEPS_OVER, .traits = ACCESSES},
    {IR_OP(InBoundsPtrAccessChain), .execute = access_chain, .mode = STEPS_OVER,
     .traits = ACCESSES},
    {IR_OP(ArrayLength), .execute = array_length, .uses = USE_MEASURED},
    {IR_OP(PtrEqual), .execute = compare_pointers},
    {IR_OP(PtrNotEqual), .execute = compare_pointers},
    {IR_OP(PtrDiff), .execute = compare_pointers},
    {0},
};
