/* The forms of instructions on matrices. */
#include "passes/generic/forms.h"

struct matrix {
    uint32_t columns, rows;
    ir_id at[IR_COMPONENT_LIMIT][IR_COMPONENT_LIMIT]; /* by column, then row */
};

static bool is_matrix(const struct ir_builder *b, ir_id id)
{
    uint32_t columns = ir_element_count(b, id);

    return ir_type_of(b, id)->op == IR_OP(TypeMatrix) && columns > 1 &&
           columns <= IR_COMPONENT_LIMIT && ir_is_float(ir_scalar_of(b, ir_element_type(b, id, 0)));
}

static bool is_square(const struct ir_builder *b, ir_id id)
{
    return is_matrix(b, id) &&
           ir_element_count(b, id) == ir_components(b, ir_element_type(b, id, 0));
}

static struct matrix take_apart(struct ir_builder *b, ir_id value)
{
    struct matrix m = {ir_element_count(b, value), ir_components(b, ir_element_type(b, value, 0))};

    for (uint32_t c = 0; c < m.columns; c++) {
        ir_id column = ir_extract(b, value, c);

        for (uint32_t r = 0; r < m.rows; r++)
            m.at[c][r] = ir_extract(b, column, r);
    }
    return m;
}

ir_id form_of_transpose(struct pass_context *pass, const struct ir_inst *transpose)
{
    struct ir_builder *b = pass->builder;
    ir_id rows[IR_COMPONENT_LIMIT], row[IR_COMPONENT_LIMIT];

    if (!is_matrix(b, transpose->arguments[0]))
        return PASS_KEEP;
    struct matrix m = take_apart(b, transpose->arguments[0]);
    for (uint32_t r = 0; r < m.rows; r++) {
        for (uint32_t c = 0; c < m.columns; c++)
            row[c] = m.at[c][r];
        rows[r] = ir_vector(b, ir_list(row, m.columns));
    }
    return ir_build(b, IR_OP(CompositeConstruct), transpose->type, ir_list(rows, m.rows));
}

/* --- Products --- */

static ir_id scale(struct ir_builder *b, ir_id vector, ir_id scalar)
{
    return ir_multiply(b, vector, ir_splat(b, scalar, ir_components(b, vector)));
}

/* The sum of the columns, each scaled by its component of the vector. */
static ir_id transform(struct ir_builder *b, ir_id matrix, ir_id vector)
{
    ir_id sum = 0;

    for (uint32_t c = 0; c < ir_element_count(b, matrix); c++) {
        ir_id column = ir_extract(b, matrix, c);
        ir_id term = scale(b, column, ir_extract(b, vector, c));

        sum = c ? ir_add(b, sum, term) : term;
    }
    return sum;
}

/* A column of a product that is a matrix, or a component of one that is a vector. */
static ir_id element_of_product(struct ir_builder *b, ir_op op, ir_id x, ir_id y, uint32_t index)
{
    switch (op) {
    case IR_OP(MatrixTimesScalar):
        return scale(b, ir_extract(b, x, index), y);
    case IR_OP(OuterProduct):
        return scale(b, x, ir_extract(b, y, index));
    case IR_OP(VectorTimesMatrix):
        return ir_binary(b, IR_OP(Dot), x, ir_extract(b, y, index));
    default:
        return transform(b, x, ir_extract(b, y, index));
    }
}

ir_id form_of_matrix_product(struct pass_context *pass, const struct ir_inst *product)
{
    struct ir_builder *b = pass->builder;
    ir_op op = product->op;
    ir_id x = product->arguments[0], y = product->arguments[1], elements[IR_COMPONENT_LIMIT];
    uint32_t count = ir_element_count(b, product->type);
    ir_id matrix = op == IR_OP(OuterProduct)        ? product->type
                   : op == IR_OP(VectorTimesMatrix) ? y
                                                    : x;

    if (!is_matrix(b, matrix) || count > IR_COMPONENT_LIMIT)
        return PASS_KEEP;
    if (op == IR_OP(MatrixTimesVector))
        return transform(b, x, y);
    for (uint32_t i = 0; i < count; i++)
        elements[i] = element_of_product(b, op, x, y, i);
    return ir_build(b, IR_OP(CompositeConstruct), product->type, ir_list(elements, count));
}

/* --- Determinants --- */

/* The determinants of a matrix's square parts, by the masks of their columns and rows. The inverse
 * needs most of them several times. */
struct minors {
    struct matrix matrix;
    uint32_t all; /* the mask of every column */
    ir_id known[1 << IR_COMPONENT_LIMIT][1 << IR_COMPONENT_LIMIT];
};

static struct minors minors_of(struct ir_builder *b, ir_id matrix)
{
    return (struct minors){take_apart(b, matrix), (1u << ir_element_count(b, matrix)) - 1};
}

/* Laplace's expansion along the first of the columns. */
static ir_id minor_of(struct ir_builder *b, struct minors *m, uint32_t columns, uint32_t rows)
{
    ir_id *sum = &m->known[columns][rows];
    uint32_t first = 0, others = columns & (columns - 1), terms = 0;

    if (*sum)
        return *sum;
    while (!(columns >> first & 1))
        first++;
    for (uint32_t r = 0; r < m->matrix.rows; r++) {
        if (!(rows >> r & 1))
            continue;
        ir_id term = m->matrix.at[first][r];

        if (others)
            term = ir_multiply(b, term, minor_of(b, m, others, rows ^ 1u << r));
        *sum = !terms ? term : terms % 2 ? ir_subtract(b, *sum, term) : ir_add(b, *sum, term);
        terms++;
    }
    return *sum;
}

ir_id form_of_determinant(struct pass_context *pass, const struct ir_inst *determinant)
{
    struct ir_builder *b = pass->builder;

    if (!is_square(b, determinant->arguments[0]))
        return PASS_KEEP;
    struct minors m = minors_of(b, determinant->arguments[0]);
    return minor_of(b, &m, m.all, m.all);
}

/* The transposed cofactors, over the determinant. */
ir_id form_of_inverse(struct pass_context *pass, const struct ir_inst *inverse)
{
    struct ir_builder *b = pass->builder;
    ir_id columns[IR_COMPONENT_LIMIT], cofactors[IR_COMPONENT_LIMIT];

    if (!is_square(b, inverse->arguments[0]))
        return PASS_KEEP;
    struct minors m = minors_of(b, inverse->arguments[0]);
    uint32_t size = m.matrix.columns;
    ir_id determinant = ir_splat(b, minor_of(b, &m, m.all, m.all), size);

    for (uint32_t c = 0; c < size; c++) {
        for (uint32_t r = 0; r < size; r++) {
            ir_id part = minor_of(b, &m, m.all ^ 1u << r, m.all ^ 1u << c);
            cofactors[r] = (r + c) % 2 ? ir_unary(b, IR_OP(FNegate), part) : part;
        }
        columns[c] = ir_binary(b, IR_OP(FDiv), ir_vector(b, ir_list(cofactors, size)), determinant);
    }
    return ir_build(b, IR_OP(CompositeConstruct), inverse->type, ir_list(columns, size));
}
