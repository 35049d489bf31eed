/* Instructions that hand scalars on as they are. */
#include "audit/reference/operations/operation.h"

/* As much of an operand as the result has room for, from its scalar `at` on. Returns the end. */
static uint32_t put(const struct step *step, const struct lane *lane, uint32_t at, uint32_t operand)
{
    uint32_t count = MIN(step->operands[operand].type->count, step->result.type->count - at);

    memmove(lane_result(lane, step) + at, lane_operand(lane, step, operand),
            count * sizeof(struct scalar));
    return at + count;
}

static void copy(const struct step *step, const struct lane *lane)
{
    put(step, lane, 0, 0);
}

static void construct(const struct step *step, const struct lane *lane)
{
    for (uint32_t i = 0, at = 0; i < step->operand_count; i++)
        at = put(step, lane, at, i);
}

static void replicate(const struct step *step, const struct lane *lane)
{
    for (uint32_t at = 0; at < step->result.type->count && step->operands[0].type->count;)
        at = put(step, lane, at, 0);
}

/* Where the literal indices from `first` on lead in a composite; to no scalars if they are wrong.
 */
static struct member follow(const struct step *step, const struct type *type, uint32_t first)
{
    struct member found = {type};

    for (uint32_t i = first; i < step->operand_count; i++) {
        if (!type_is_composite(found.type) || step->literals[i] >= found.type->length)
            return (struct member){&type_other};
        struct member part = type_part(found.type, step->literals[i]);

        found = (struct member){part.type, found.first + part.first};
    }
    return found;
}

static void extract(const struct step *step, const struct lane *lane)
{
    struct member part = follow(step, step->operands[0].type, 1);

    memmove(lane_result(lane, step), lane_operand(lane, step, 0) + part.first,
            MIN(part.type->count, step->result.type->count) * sizeof(struct scalar));
}

static void insert(const struct step *step, const struct lane *lane)
{
    put(step, lane, 0, 1);
    put(step, lane, follow(step, step->result.type, 2).first, 0);
}

static void shuffle(const struct step *step, const struct lane *lane)
{
    uint32_t first_count = step->operands[0].type->count;
    struct scalar *result = lane_result(lane, step);

    for (uint32_t i = 0; i < step->result.type->count && i + 2 < step->operand_count; i++) {
        uint32_t index = step->literals[i + 2];

        if (index < first_count)
            result[i] = lane_operand(lane, step, 0)[index];
        else if (index - first_count < step->operands[1].type->count)
            result[i] = lane_operand(lane, step, 1)[index - first_count];
        else
            result[i] = scalar_unknown();
    }
}

static void transpose(const struct step *step, const struct lane *lane)
{
    uint32_t columns = step->result.type->length, rows = step->result.type->element->count;

    for (uint32_t i = 0; i < step->result.type->count && rows; i++)
        lane_result(lane, step)[i] =
            lane_operand(lane, step, 0)[(i % rows * columns + i / rows) % OPERAND_SCALAR_LIMIT];
}

/* False if the whole result is undefined. */
static bool dynamic_index(const struct step *step, const struct lane *lane, uint32_t operand,
                          uint64_t *index)
{
    const struct scalar *given = lane_operand(lane, step, operand);
    struct scalar undefined = scalar_unknown();

    if (scalar_decide(given, step_width(step, operand), index) &&
        *index < step->operands[0].type->count)
        return true;
    scalar_take_history(&undefined, given);
    operation_fill(step, lane, undefined);
    return false;
}

static void extract_dynamic(const struct step *step, const struct lane *lane)
{
    uint64_t index;

    if (dynamic_index(step, lane, 1, &index))
        *lane_result(lane, step) = lane_operand(lane, step, 0)[index];
}

static void insert_dynamic(const struct step *step, const struct lane *lane)
{
    uint64_t index;

    if (dynamic_index(step, lane, 2, &index)) {
        put(step, lane, 0, 0);
        lane_result(lane, step)[index] = *lane_operand(lane, step, 1);
    }
}

/* What is not picked does not matter, even if it is undefined. */
static struct scalar pick(const struct step *step, const struct lane *lane,
                          const struct scalar *condition, const struct scalar *a,
                          const struct scalar *b)
{
    enum ir_scalar type = step->result.type->scalar;
    struct scalar picked;
    uint64_t holds;

    if (scalar_decide(condition, 1, &holds)) {
        picked = holds ? *a : *b;
        if (picked.cause)
            return picked;
        picked.origin = step->number;
        if (lane_rank(lane, step, condition) > lane_rank(lane, step, &picked)) {
            picked.source = condition->source;
            picked.is_input = false;
        }
        return picked;
    }
    picked = type || scalar_same(a, b) ? scalar_join(a, b, type) : scalar_unknown();
    picked.is_input = false;
    if (!picked.cause || condition->cause > picked.cause)
        scalar_take_history(&picked, condition);
    if (!picked.cause)
        picked.origin = step->number;
    return picked;
}

static void select_value(const struct step *step, const struct lane *lane)
{
    uint32_t count = MIN(step->operands[1].type->count, step->operands[2].type->count);
    uint32_t conditions = step->operands[0].type->count;

    for (uint32_t i = 0; i < MIN(count, step->result.type->count); i++)
        lane_result(lane, step)[i] =
            pick(step, lane, lane_operand(lane, step, 0) + (i < conditions ? i : 0),
                 lane_operand(lane, step, 1) + i, lane_operand(lane, step, 2) + i);
}

static void combine_handles(const struct step *step, const struct lane *lane)
{
    const struct scalar *sampler = lane_operand(lane, step, 1);
    struct scalar combined = *lane_operand(lane, step, 0);

    if (combined.kind == SCALAR_HANDLE && sampler->kind == SCALAR_HANDLE) {
        combined.sampler = sampler->sampler;
        if (lane_rank(lane, step, sampler) > lane_rank(lane, step, &combined))
            combined.source = sampler->source;
    } else if (combined.kind == SCALAR_HANDLE) {
        combined = *sampler;
    }
    *lane_result(lane, step) = combined;
}

enum { MOVES = ACCESSES | TAKES_AGGREGATES };

const struct operation composite_operations[] = {
    {IR_OP(VectorShuffle), .move = shuffle, .traits = ACCESSES},
    {IR_OP(CompositeExtract), .move = extract, .traits = MOVES},
    {IR_OP(CompositeInsert), .move = insert, .traits = MOVES},
    {IR_OP(CompositeConstruct), .move = construct, .traits = MOVES},
    {IR_OP(CompositeConstructReplicateEXT), .move = replicate, .traits = MOVES},
    {IR_OP(CopyObject), .move = copy, .traits = MOVES},
    {IR_OP(CopyLogical), .move = copy, .traits = MOVES},
    {IR_OP(ExpectKHR), .move = copy, .traits = MOVES},
    {IR_OP(Transpose), .move = transpose, .traits = ACCESSES},
    {IR_OP(VectorExtractDynamic), .move = extract_dynamic, .traits = ACCESSES},
    {IR_OP(VectorInsertDynamic), .move = insert_dynamic, .traits = ACCESSES},
    {IR_OP(Select), .move = select_value, .traits = TAKES_AGGREGATES},
    {IR_OP(SampledImage), .move = combine_handles, .traits = ACCESSES},
    {IR_OP(Image), .move = copy, .traits = ACCESSES},
    {0},
};
