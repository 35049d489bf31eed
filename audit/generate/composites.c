/* Instructions that move the parts of vectors and aggregates, and those on matrices. */
#include "audit/generate/generator.h"

static struct value either(ir_id id, struct value x, struct value y)
{
    return (struct value){id, MAX(x.magnitude, y.magnitude), x.is_inexact || y.is_inexact};
}

static struct value shuffle(struct generator *g, struct value x)
{
    struct ir_builder *b = g->b;
    enum ir_scalar scalar = ir_scalar_of(b, x.id);
    struct value y = pool_pick(g, ir_type(b, scalar, 2 + random_below(g, 3)));
    uint32_t count = 2 + random_below(g, 3), arguments[2 + IR_COMPONENT_LIMIT] = {x.id, y.id};

    for (uint32_t i = 0; i < count; i++)
        arguments[2 + i] = random_below(g, ir_components(b, x.id) + ir_components(b, y.id));
    return either(
        ir_build(b, IR_OP(VectorShuffle), ir_type(b, scalar, count), ir_list(arguments, 2 + count)),
        x, y);
}

bool generate_vector_move(struct generator *g)
{
    struct ir_builder *b = g->b;
    enum ir_scalar scalar = random_scalar(g, SCALARS_ALL);
    uint32_t count = 2 + random_below(g, 3), kind = random_below(g, 6);
    ir_id type = ir_type(b, scalar, count), element = ir_type(b, scalar, 1);
    struct value x = pool_pick(g, kind ? type : ir_type(b, scalar, count - 1));
    struct value y = kind < 3 ? pool_pick(g, element) : x;
    ir_id result;

    switch (kind) {
    case 0:
        result = ir_vector(b, random_percent(g, 50) ? IR_LIST(x.id, y.id) : IR_LIST(y.id, x.id));
        break;
    case 1:
        result =
            ir_build(b, IR_OP(CompositeInsert), type, IR_LIST(y.id, x.id, random_below(g, count)));
        break;
    case 2:
        result = ir_build(b, IR_OP(VectorInsertDynamic), type,
                          IR_LIST(x.id, y.id, pool_pick_index(g, count)));
        break;
    case 3:
        result = ir_build(b, IR_OP(VectorExtractDynamic), element,
                          IR_LIST(x.id, pool_pick_index(g, count)));
        break;
    case 4:
        result = ir_extract(b, x.id, random_below(g, count));
        break;
    default:
        y = shuffle(g, x);
        result = y.id;
    }
    pool_add(g, either(result, x, y));
    return true;
}

/* To another type of the same parts, and back. */
static ir_id copy_logically(struct ir_builder *b, ir_id aggregate)
{
    const struct ir_inst *type = ir_type_of(b, aggregate);
    ir_id twin = ir_append(b->module, type->op, 0, ir_arguments_from(type, 0))->result;

    return ir_build(b, IR_OP(CopyLogical), type->result,
                    IR_LIST(ir_build(b, IR_OP(CopyLogical), twin, IR_LIST(aggregate))));
}

bool generate_aggregate_move(struct generator *g)
{
    struct ir_builder *b = g->b;
    ir_id type = random_type(g), part = type;
    uint32_t arguments[8] = {0}, count = 2;

    if (ir_scalar_of(b, type))
        return false;
    arguments[1] = pool_pick_to_store(g, type);
    if (b->module->version >= IR_VERSION(1, 4) &&
        ir_def(b->module, type)->op != IR_OP(TypeMatrix) && random_percent(g, 15))
        arguments[1] = copy_logically(b, arguments[1]);
    do {
        arguments[count] = random_below(g, ir_element_count(b, part));
        part = ir_element_type(b, part, arguments[count++]);
    } while (ir_element_count(b, part) && random_percent(g, 70));

    ir_id result;
    if (random_percent(g, 50)) {
        result = ir_build(b, IR_OP(CompositeExtract), part, ir_list(arguments + 1, count - 1));
    } else if (b->module->version >= IR_VERSION(1, 4) && random_percent(g, 30)) {
        ir_id other = pool_pick_to_store(g, type);

        result =
            ir_build(b, IR_OP(Select), type, IR_LIST(pool_pick_condition(g), arguments[1], other));
    } else {
        arguments[0] = pool_pick_to_store(g, part);
        result = ir_build(b, IR_OP(CompositeInsert), type, ir_list(arguments, count));
    }
    pool_add(g, value_stored(g, result));
    return true;
}

/* --- Matrices --- */

/* So that a determinant of four rows cannot overflow. */
static int factor_magnitude(enum ir_scalar scalar)
{
    return MIN((greatest_magnitude(scalar) - 5) / 4, stored_magnitude(scalar));
}

/* With one column it is a vector, and with one row too a scalar. */
static ir_id pick_factor(struct generator *g, enum ir_scalar scalar, uint32_t rows,
                         uint32_t columns)
{
    struct ir_builder *b = g->b;
    ir_id parts[IR_COMPONENT_LIMIT] = {0};

    if (columns == 1)
        return pool_pick_up_to(g, ir_type(b, scalar, rows), factor_magnitude(scalar)).id;

    ir_id type = matrix_type(b, scalar, rows, columns);
    if (scalar == IR_F32 && random_percent(g, 40))
        return interface_input(g, type).id;
    if (scalar != IR_F16)
        return pool_pick_to_store(g, type);
    for (uint32_t i = 0; i < columns; i++)
        parts[i] = pick_factor(g, scalar, rows, 1);
    return ir_build(b, IR_OP(CompositeConstruct), type, ir_list(parts, columns));
}

/* The rows and columns of each operand and of the result: one, or any of three sizes. */
enum { ONE, L, M, N, ABSENT };

static const struct {
    ir_op op;
    uint8_t first[2], second[2], result[2];
} matrix_operations[] = {
    {IR_OP(MatrixTimesVector), {L, M}, {M, ONE}, {L, ONE}},
    {IR_OP(VectorTimesMatrix), {L, ONE}, {L, M}, {M, ONE}},
    {IR_OP(MatrixTimesMatrix), {L, M}, {M, N}, {L, N}},
    {IR_OP(MatrixTimesScalar), {L, M}, {ONE, ONE}, {L, M}},
    {IR_OP(OuterProduct), {L, ONE}, {M, ONE}, {L, M}},
    {IR_OP(Transpose), {L, M}, {ABSENT}, {M, L}},
    {IR_GLSL(Determinant), {L, L}, {ABSENT}, {ONE, ONE}},
};

bool generate_matrix_operation(struct generator *g)
{
    struct ir_builder *b = g->b;
    enum ir_scalar scalar = random_scalar(g, SCALARS_FLOAT);
    uint32_t row = random_below(g, COUNT_OF(matrix_operations)), sizes[ABSENT] = {1};
    const uint8_t *first = matrix_operations[row].first, *second = matrix_operations[row].second,
                  *shape = matrix_operations[row].result;
    ir_id operands[2] = {0};

    if (!scalar)
        return false;
    for (uint32_t i = L; i <= N; i++)
        sizes[i] = 2 + random_below(g, 3);
    operands[0] = pick_factor(g, scalar, sizes[first[0]], sizes[first[1]]);
    if (second[0] != ABSENT)
        operands[1] = pick_factor(g, scalar, sizes[second[0]], sizes[second[1]]);

    uint32_t rows = sizes[shape[0]], columns = sizes[shape[1]];
    ir_id type = columns > 1 ? matrix_type(b, scalar, rows, columns) : ir_type(b, scalar, rows);
    ir_id result =
        ir_build(b, matrix_operations[row].op, type, ir_list(operands, operands[1] ? 2 : 1));
    if (columns > 1)
        result = ir_extract(b, result, random_below(g, columns));
    pool_add(g, (struct value){result, (rows > 1 ? 2 : 4) * factor_magnitude(scalar) + 5, true});
    return true;
}
