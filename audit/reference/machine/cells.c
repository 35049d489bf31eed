#include "audit/reference/machine/cells.h"

#include "base/hash.h"

enum { CHUNK_SIZE = 8 };

#define SEVERAL_INVOCATIONS UINT32_MAX

/* A scalar is aligned, so it lies within one of these. */
struct chunk {
    struct cell *bytes[CHUNK_SIZE];
};

/* --- Addresses: the region in the high word, and a low word that is not zero --- */

enum { ADDRESS_BASE = 1 << 29 };

static struct scalar address_in(uint32_t region, uint32_t offset)
{
    struct scalar address =
        scalar_exact(region ? (uint64_t)region << 32 | (ADDRESS_BASE + offset) : 0, 64);

    address.is_address = region != REGION_OF_NULL;
    return address;
}

struct scalar cells_address_of(const struct scalar *pointer)
{
    if (pointer->kind != SCALAR_POINTER)
        return *pointer;

    struct scalar address = pointer->region || !pointer->offset
                                ? address_in(pointer->region, pointer->offset)
                                : scalar_unknown();
    scalar_take_history(&address, pointer);
    return address;
}

struct scalar cells_pointer_to(const struct run *run, const struct scalar *address,
                               const struct type *pointee)
{
    uint32_t region = (uint32_t)(address->bits.value >> 32);
    uint32_t offset = (uint32_t)address->bits.value - ADDRESS_BASE;
    struct scalar pointer = {.pointee = pointee, .kind = SCALAR_POINTER};

    if (!scalar_is_exact(address))
        return *address;
    if (address->is_address && region < run->region_count && offset < TYPE_SIZE_LIMIT &&
        run->regions[region].kind == REGION_ADDRESSED) {
        pointer.region = region;
        pointer.offset = offset;
    } else {
        pointer.offset = address->is_address   ? NOWHERE_BY_INDEX
                         : address->bits.value ? NOWHERE_BY_ADDRESS
                                               : NOWHERE_BY_NULL;
    }
    pointer.origin = address->origin;
    pointer.source = address->source;
    return pointer;
}

/* --- Finding and making cells --- */

static bool is_workgroup(const struct region *region)
{
    return region->resource && region->resource->storage == SpvStorageClassWorkgroup;
}

static uint32_t size_of(const struct place *place)
{
    return MAX(ir_width(place->type) / 8, 1);
}

static struct chunk *chunk_at(const struct lane *lane, const struct step *step,
                              const struct place *place)
{
    struct machine *machine = lane->machine;
    struct region *region = place->region;
    uint32_t size = size_of(place);

    if (place->offset % size || place->offset >= region->size ||
        size > region->size - place->offset)
        lane_abandon_beyond(lane, step, place->pointer,
                            "an access is beyond its buffer, or misaligned");
    region->extent = MAX(region->extent, place->offset + size);

    uint64_t key = (uint64_t)(region - machine->run->regions) << 32 | place->offset / CHUNK_SIZE;
    union map_value *chunk = map_at(
        machine->job, is_workgroup(region) ? &machine->workgroup_cells : &machine->cells, key);
    if (!chunk->pointer)
        chunk->pointer = JOB_NEW(machine->job, struct chunk);
    return chunk->pointer;
}

static void place_cell(struct machine *machine, struct chunk *chunk, struct cell *cell)
{
    for (uint32_t i = 0; i < cell->size; i++)
        chunk->bytes[cell->offset % CHUNK_SIZE + i] = cell;
    if (!cell->number && !is_workgroup(&machine->run->regions[cell->region])) {
        VECTOR_PUSH(machine->job, &machine->run->cells, cell);
        cell->number = machine->run->cells.count;
    }
}

/* The low half keeps the cell's number and key, and all of its input. */
static void split(struct machine *machine, struct chunk *chunk, struct cell *low)
{
    unsigned half = low->size * 4;
    struct cell *high = job_copy(machine->job, low, 1, sizeof *low);

    low->size = high->size = low->size / 2;
    low->type = high->type = ir_integer(half, false);
    high->offset += high->size;
    high->key = hash_mix(machine->run->regions[high->region].key, high->offset);
    high->number = 0;
    high->value = scalar_field(&low->value, half * 2, half, half);
    low->value = scalar_field(&low->value, half * 2, 0, half);
    high->is_input = high->is_address = false;
    place_cell(machine, chunk, high);
}

static bool is_empty(const struct chunk *chunk, uint32_t offset, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++) {
        if (chunk->bytes[offset % CHUNK_SIZE + i])
            return false;
    }
    return true;
}

static void fill_input(struct machine *machine, struct chunk *chunk, struct cell *cell)
{
    struct region *region = &machine->run->regions[cell->region];

    cell->is_input = true;
    cell->input_type = cell->type;
    machine->input->fill(machine->input->data, region, cell);
    cell->is_address &=
        is_empty(chunk, 0, CHUNK_SIZE) && (cell->offset | (CHUNK_SIZE - 1)) < region->size;
    if (!cell->is_address) {
        cell->input_size = cell->size;
        cell->initial &= mask_of(cell->size * 8);
        cell->value = scalar_exact(cell->initial, cell->size * 8);
        cell->value.is_input = true;
        return;
    }
    cell->offset -= cell->offset % CHUNK_SIZE;
    cell->input_size = cell->size = CHUNK_SIZE;
    cell->key = hash_mix(region->key, cell->offset);
    region->extent = MAX(region->extent, cell->offset + CHUNK_SIZE);
    if (cell->initial)
        cell->initial =
            machine_add_region(machine, (struct region){REGION_ADDRESSED, .key = cell->key});
    cell->value = address_in((uint32_t)cell->initial, 0);
}

static uint64_t site_of(const struct step *step, const struct place *place)
{
    bool has_pointer = place->pointer && place->pointer->kind == SCALAR_POINTER;

    if (!step)
        return hash_mix(~place->region->key, place->offset % VERTEX_SIZE);
    return hash_mix(hash_mix(0, step->inst->result),
                    has_pointer ? place->offset - place->pointer->offset : 0);
}

static void add_cell(const struct lane *lane, const struct step *step, const struct place *place,
                     struct chunk *chunk, bool is_read)
{
    struct machine *machine = lane->machine;
    const struct region *region = place->region;
    struct cell *cell = JOB_NEW(machine->job, struct cell);

    cell->key = hash_mix(region->key, place->offset);
    cell->region = (uint32_t)(region - machine->run->regions);
    cell->offset = place->offset;
    cell->size = (uint8_t)size_of(place);
    cell->type = place->type;
    cell->is_address = is_read && place->holds_address && !is_workgroup(region);
    cell->site = site_of(step, place);
    if (is_read && !is_workgroup(region)) {
        fill_input(machine, chunk, cell);
    } else if (is_workgroup(region) && !region->resource->is_zeroed) {
        cell->value = scalar_unknown();
        cell->value.cause = CAUSE_UNWRITTEN;
        cell->value.variable = region->resource->variable;
    }
    place_cell(machine, chunk, cell);
    if (cell->is_input)
        cell->value.source = cell->number;
}

/* NULL if the place is made of narrower cells. */
static struct cell *cell_at(const struct lane *lane, const struct step *step,
                            const struct place *place, bool is_read)
{
    struct chunk *chunk = chunk_at(lane, step, place);
    struct cell **cell = &chunk->bytes[place->offset % CHUNK_SIZE];
    uint32_t size = size_of(place);

    if (!*cell && is_empty(chunk, place->offset, size))
        add_cell(lane, step, place, chunk, is_read);
    while (*cell && (*cell)->size > size)
        split(lane->machine, chunk, *cell);
    return *cell && (*cell)->size == size ? *cell : NULL;
}

static struct place half_of(struct place place, uint32_t which)
{
    place.type = ir_integer(size_of(&place) * 4, false);
    place.offset += which * size_of(&place);
    place.holds_address = false;
    return place;
}

/* --- Races --- */

static bool is_written(const struct machine *machine, const struct region *region)
{
    return region->resource
               ? region->resource->uses & USE_WRITTEN
               : region->kind == REGION_ADDRESSED && machine->exe->writes_through_addresses;
}

/* Whether a barrier of this workgroup has made an earlier write visible. */
static bool is_visible(const struct machine *machine, const struct place *place,
                       const struct access *write)
{
    const struct region *region = place->region;
    enum memory_class class = is_workgroup(region)   ? MEMORY_WORKGROUP
                              : region->image.format ? MEMORY_IMAGE
                                                     : MEMORY_BUFFER;
    bool are_atomic = !write->is_plain && place->kind != ACCESS_PLAIN;

    return write->epoch >= machine->first_epoch_of_group &&
           write->epoch < machine->synchronized[class] &&
           (are_atomic || (region->resource && region->resource->is_coherent));
}

/* Indices that are clamped to an array's end, or an image's, meet there if the input is small. */
static bool depends_on_input(const struct place *place)
{
    const struct region *region = place->region;

    if (!region->resource || region->image.format || (place->pointer && place->pointer->source))
        return true;

    const struct type *array = type_runtime_array(region->resource->type);
    return array && place->offset + array->stride >= region->size;
}

/* For two accesses between which there is no order. The program is to blame only within one
 * workgroup: nothing says how many groups it dispatches, or how many pixels it draws. */
static enum cause cause_of_race(const struct machine *machine, const struct place *place,
                                const struct access *earlier)
{
    bool is_mistake = machine->exe->entry.stage == IR_STAGE_COMPUTE &&
                      earlier->epoch == machine->epoch && !machine->has_subgroup_barrier &&
                      (earlier->is_plain || place->kind == ACCESS_PLAIN) &&
                      !depends_on_input(place);

    return is_mistake ? CAUSE_RACE : CAUSE_UNSPECIFIED;
}

static struct scalar undefined_by(enum cause cause, const struct step *step,
                                  const struct place *place, struct scalar value)
{
    value.kind = SCALAR_BITS;
    value.bits = scalar_unknown().bits;
    value.is_input = value.is_relaxed = false;
    if (value.cause >= cause)
        return value;
    value.cause = cause;
    value.origin = step->number;
    value.source = cause == CAUSE_RACE ? place->region->resource->variable
                   : place->pointer    ? place->pointer->source
                                       : 0;
    return value;
}

static bool is_another(const struct lane *lane, const struct access *earlier)
{
    return earlier->epoch && earlier->invocation != lane->invocation;
}

/* An access that is not ordered before this one stays on record with it. */
static void record(struct access *access, const struct lane *lane, const struct place *place,
                   bool is_ordered)
{
    struct access now = {lane->invocation, lane->machine->epoch, place->kind,
                         place->kind == ACCESS_PLAIN};

    if (access->epoch && !is_ordered) {
        now.is_plain |= access->is_plain;
        now.kind = access->kind == now.kind ? now.kind : ACCESS_ORDER_MATTERS;
        if (is_another(lane, access)) {
            now.invocation = SEVERAL_INVOCATIONS;
            now.epoch = access->epoch;
        }
    }
    *access = now;
}

/* A read of the current workgroup is over by its next barrier. */
static bool is_over(const struct machine *machine, const struct access *read)
{
    return read->epoch >= machine->first_epoch_of_group && read->epoch < machine->epoch;
}

/* The epoch 0 stands for all. */
static uint64_t racing_key(const struct place *place, uint32_t size, uint32_t epoch)
{
    return hash_mix(hash_mix(place->region->key, place->offset / size * size),
                    (uint64_t)epoch << 8 | size);
}

static void race_with_earlier_reads(const struct lane *lane, const struct place *place,
                                    const struct access *read)
{
    struct machine *machine = lane->machine;
    enum cause cause = cause_of_race(machine, place, read);

    /* Those reads may have been wider. */
    for (uint32_t size = size_of(place); size <= CHUNK_SIZE; size *= 2) {
        union map_value *known =
            map_at(machine->job, machine->racing_reads,
                   racing_key(place, size, read->epoch == machine->epoch ? read->epoch : 0));

        machine->must_repeat |= known->number < cause;
        known->number = MAX(known->number, cause);
    }
}

static enum cause race_of_read(const struct lane *lane, const struct place *place,
                               const struct cell *cell)
{
    const struct machine *machine = lane->machine;
    uint32_t size = size_of(place);
    uintptr_t cause = CAUSE_NONE;

    if (is_another(lane, &cell->write) && !is_visible(machine, place, &cell->write)) {
        /* Where all write the same, each most likely reads its own. */
        bool all_agree = cell->write.invocation == SEVERAL_INVOCATIONS && !cell->value.cause;

        cause = all_agree ? CAUSE_UNSPECIFIED : cause_of_race(machine, place, &cell->write);
    }
    if (machine->racing_reads->count) {
        cause = MAX(cause, map_get(machine->racing_reads, racing_key(place, size, 0)).number);
        cause = MAX(cause,
                    map_get(machine->racing_reads, racing_key(place, size, machine->epoch)).number);
    }
    return (enum cause)cause;
}

/* --- Reading and writing --- */

static struct scalar read_place(const struct lane *lane, const struct step *step,
                                struct place place, bool may_race)
{
    struct cell *cell = cell_at(lane, step, &place, true);

    if (!cell) {
        unsigned half = size_of(&place) * 4;
        struct scalar low = read_place(lane, step, half_of(place, 0), may_race);
        struct scalar high = read_place(lane, step, half_of(place, 1), may_race);

        return scalar_concatenate(&low, half, &high, half);
    }

    struct scalar value = cell->value;
    if (!value.origin && step)
        value.origin = step->number;
    if (!may_race || !is_written(lane->machine, place.region))
        return value;

    enum cause cause = race_of_read(lane, &place, cell);
    record(&cell->read, lane, &place, is_over(lane->machine, &cell->read));

    /* What another invocation is about to write is not to be called unwritten. */
    if (cause && !cell->is_written)
        value.cause = CAUSE_NONE;
    return cause ? undefined_by(cause, step, &place, value) : value;
}

struct scalar cells_read(const struct lane *lane, const struct step *step, struct place place)
{
    return read_place(lane, step, place, true);
}

struct scalar cells_content(const struct lane *lane, const struct step *step, struct place place)
{
    return read_place(lane, step, place, false);
}

void cells_write(const struct lane *lane, const struct step *step, struct place place,
                 struct scalar value)
{
    struct machine *machine = lane->machine;
    struct cell *cell = cell_at(lane, step, &place, false);

    if (!cell) {
        unsigned half = size_of(&place) * 4;

        for (uint32_t i = 0; i < 2; i++)
            cells_write(lane, step, half_of(place, i),
                        scalar_field(&value, half * 2, i * half, half));
        return;
    }

    /* A vertex may be shaded more than once, and then races with itself. */
    bool is_repeated = cell->read.epoch && machine->exe->entry.stage == IR_STAGE_VERTEX;
    if (is_repeated || (is_another(lane, &cell->read) && !is_over(machine, &cell->read)))
        race_with_earlier_reads(lane, &place, &cell->read);

    bool is_ordered = is_visible(machine, &place, &cell->write);
    if (is_another(lane, &cell->write) && !is_ordered) {
        bool is_alike = place.kind == cell->write.kind;
        bool is_harmless =
            place.kind <= ACCESS_ATOMIC
                ? cell->write.kind <= ACCESS_ATOMIC && scalar_same(&value, &cell->value)
                : is_alike && place.kind >= ACCESS_FIRST_COMMUTING;

        /* Two values that the reference does not know may well be the same. */
        bool may_be_same = place.kind == ACCESS_PLAIN && is_alike &&
                           value.cause == CAUSE_UNSPECIFIED &&
                           cell->value.cause == CAUSE_UNSPECIFIED;

        if (!is_harmless && is_alike && place.kind == ACCESS_ATOMIC && !cell->write.is_plain)
            value = scalar_join(&cell->value, &value, place.type);
        else if (!is_harmless && !may_be_same)
            value = undefined_by(cause_of_race(machine, &place, &cell->write), step, &place,
                                 cell->value.cause == CAUSE_RACE && !scalar_is_mistake(&value)
                                     ? cell->value
                                     : value);
    }
    record(&cell->write, lane, &place, is_ordered);
    cell->value = value;
    cell->type = place.type;
    cell->is_written = true;
    cell->writer = step;
    cell->time = machine->time;
}
