/* Vectors and matrices of floats, by the formulas from which they inherit their precision. */
#include "audit/reference/operations/operation.h"

/* A vector is one column. */
struct matrix {
    struct real at[IR_COMPONENT_LIMIT][IR_COMPONENT_LIMIT]; /* by column, then by row */
    uint32_t columns, rows;
};

static void read_operand(const struct step *step, const struct lane *lane, uint32_t operand,
                         struct matrix *matrix)
{
    const struct type *type = step->operands[operand].type;

    matrix->columns = type->kind == TYPE_MATRIX ? type->length : 1;
    matrix->rows = MAX(MIN(type->count / matrix->columns, IR_COMPONENT_LIMIT), 1);
    for (uint32_t column = 0; column < matrix->columns; column++) {
        for (uint32_t row = 0; row < IR_COMPONENT_LIMIT; row++)
            matrix->at[column][row] =
                row < matrix->rows ? step_real(step, lane, operand, column * matrix->rows + row)
                                   : REAL_UNKNOWN;
    }
}

struct vector {
    struct real at[IR_COMPONENT_LIMIT];
    uint32_t count;
};

static struct vector vector_operand(const struct step *step, const struct lane *lane,
                                    uint32_t operand)
{
    struct vector vector = {.count = MIN(step->operands[operand].type->count, IR_COMPONENT_LIMIT)};

    for (uint32_t k = 0; k < vector.count; k++)
        vector.at[k] = step_real(step, lane, operand, k);
    return vector;
}

static void put(const struct step *step, const struct lane *lane, uint32_t index, struct real x)
{
    lane_result(lane, step)[index] = step_scalar(step, x, step_result_width(step));
}

static struct real dot(const struct precision *p, const struct real *x, const struct real *y,
                       uint32_t count)
{
    struct real sum = real_exact(0);

    for (uint32_t k = 0; k < count; k++)
        sum = real_add(p, sum, x == y ? real_square(p, x[k]) : real_multiply(p, x[k], y[k]));
    return sum;
}

/* x * a - y * b */
static struct real cross_term(const struct precision *p, struct real x, struct real a,
                              struct real y, struct real b)
{
    return real_subtract(p, real_multiply(p, x, a), real_multiply(p, y, b));
}

/* --- Vectors --- */

static void dot_product(const struct step *step, const struct lane *lane)
{
    struct vector x = vector_operand(step, lane, 0);
    bool is_square = true;

    for (uint32_t k = 0; k < x.count; k++)
        is_square &=
            scalar_is_twin(lane_operand(lane, step, 0) + k, lane_operand(lane, step, 1) + k);

    struct vector y = is_square ? x : vector_operand(step, lane, 1);
    put(step, lane, 0, dot(step->precision, x.at, is_square ? x.at : y.at, x.count));
}

static void length(const struct step *step, const struct lane *lane)
{
    struct vector x = vector_operand(step, lane, 0);

    for (uint32_t k = 0; step->operation->op == IR_GLSL(Distance) && k < x.count; k++)
        x.at[k] = real_subtract(step->precision, x.at[k], step_real(step, lane, 1, k));
    put(step, lane, 0, real_sqrt(step->precision, dot(step->precision, x.at, x.at, x.count)));
}

/* Dividing by the length has the larger error of the two ways. */
static void normalize(const struct step *step, const struct lane *lane)
{
    const struct precision *p = step->precision;
    struct vector x = vector_operand(step, lane, 0);
    struct real size = real_sqrt(p, dot(p, x.at, x.at, x.count));

    for (uint32_t k = 0; k < x.count; k++)
        put(step, lane, k, real_divide(p, x.at[k], size));
}

static void cross(const struct step *step, const struct lane *lane)
{
    struct vector x = vector_operand(step, lane, 0), y = vector_operand(step, lane, 1);

    for (uint32_t k = 0; k < 3; k++)
        put(step, lane, k,
            cross_term(step->precision, x.at[(k + 1) % 3], y.at[(k + 2) % 3], x.at[(k + 2) % 3],
                       y.at[(k + 1) % 3]));
}

static void face_forward(const struct step *step, const struct lane *lane)
{
    struct vector n = vector_operand(step, lane, 0), i = vector_operand(step, lane, 1);
    struct vector reference = vector_operand(step, lane, 2);
    struct real facing = dot(step->precision, reference.at, i.at, n.count);

    for (uint32_t k = 0; k < n.count; k++) {
        struct real away = real_negate(n.at[k]);

        put(step, lane, k,
            !real_is_known(facing) ? REAL_UNKNOWN
            : facing.high < 0      ? n.at[k]
            : facing.low >= 0      ? away
                                   : real_hull(n.at[k], away));
    }
}

static void reflect(const struct step *step, const struct lane *lane)
{
    const struct precision *p = step->precision;
    struct vector i = vector_operand(step, lane, 0), n = vector_operand(step, lane, 1);
    struct real twice = real_multiply(p, real_exact(2), dot(p, n.at, i.at, i.count));

    for (uint32_t k = 0; k < i.count; k++)
        put(step, lane, k, real_subtract(p, i.at[k], real_multiply(p, twice, n.at[k])));
}

static void refract(const struct step *step, const struct lane *lane)
{
    const struct precision *p = step->precision;
    struct vector i = vector_operand(step, lane, 0), n = vector_operand(step, lane, 1);
    struct real eta = step_real(step, lane, 2, 0), one = real_exact(1);
    struct real cosine = dot(p, n.at, i.at, i.count);
    struct real k = real_subtract(
        p, one,
        real_multiply(p, real_square(p, eta), real_subtract(p, one, real_square(p, cosine))));
    struct real along =
        real_add(p, real_multiply(p, eta, cosine), real_sqrt(p, real_max(k, real_exact(0))));

    for (uint32_t c = 0; c < i.count; c++) {
        struct real bent = cross_term(p, eta, i.at[c], along, n.at[c]);

        put(step, lane, c,
            k.high < 0  ? real_exact(0)
            : k.low < 0 ? real_hull(bent, real_exact(0))
                        : bent);
    }
}

/* --- Matrices --- */

static void transposed(struct matrix *m)
{
    struct matrix given = *m;

    m->columns = given.rows;
    m->rows = given.columns;
    for (uint32_t column = 0; column < m->columns; column++) {
        for (uint32_t row = 0; row < IR_COMPONENT_LIMIT; row++)
            m->at[column][row] = row < m->rows ? given.at[row][column] : REAL_UNKNOWN;
    }
}

/* A vector on the left is one row, and so is the second one of an outer product. */
static void matrix_product(const struct step *step, const struct lane *lane)
{
    struct matrix rows, right;

    read_operand(step, lane, 0, &rows);
    read_operand(step, lane, 1, &right);
    if (step->operation->op != IR_OP(VectorTimesMatrix))
        transposed(&rows);
    if (step->operation->op == IR_OP(OuterProduct))
        transposed(&right);
    for (uint32_t column = 0; column < right.columns; column++) {
        for (uint32_t row = 0; row < rows.columns; row++)
            put(step, lane, column * rows.columns + row,
                dot(step->precision, rows.at[row], right.at[column], rows.rows));
    }
}

/* Of the columns and rows in two masks, by cofactors. */
static struct real minor_of(const struct precision *p, const struct matrix *m, unsigned columns,
                            unsigned rows)
{
    struct real sum = real_exact(!columns);
    bool is_odd = false;

    for (uint32_t row = 0; columns && row < m->rows; row++) {
        if (!(rows >> row & 1))
            continue;
        struct real term =
            real_multiply(p, m->at[__builtin_ctz(columns)][row],
                          minor_of(p, m, columns & (columns - 1), rows & ~(1u << row)));

        sum = real_add(p, sum, is_odd ? real_negate(term) : term);
        is_odd = !is_odd;
    }
    return sum;
}

/* Vulkan sets no precision for these two, so they get a generous one, by the size of their terms.
 */
static struct real loose_minor(const struct precision *p, const struct matrix *m, unsigned columns,
                               unsigned rows)
{
    struct real exact = minor_of(p, m, columns, rows);
    double size = 1;

    if (exact.low == exact.high)
        return exact;
    for (uint32_t column = 0; column < m->columns; column++) {
        double sum = 0;

        for (uint32_t row = 0; row < m->rows; row++)
            sum += rows >> row & 1 ? real_magnitude(m->at[column][row]) : 0;
        size *= columns >> column & 1 ? sum : 1;
    }
    return real_within(p, exact.low, exact.high, 0, 2 * size * p->ulp);
}

static void determinant(const struct step *step, const struct lane *lane)
{
    struct matrix m;

    read_operand(step, lane, 0, &m);
    put(step, lane, 0, loose_minor(step->precision, &m, (1u << m.columns) - 1, (1u << m.rows) - 1));
}

static void inverse(const struct step *step, const struct lane *lane)
{
    const struct precision *p = step->precision;
    struct matrix m;

    read_operand(step, lane, 0, &m);

    unsigned all = (1u << m.columns) - 1;
    struct real whole = loose_minor(p, &m, all, all);
    for (uint32_t column = 0; column < m.columns; column++) {
        for (uint32_t row = 0; row < m.columns; row++) {
            struct real x = real_divide(
                p, loose_minor(p, &m, all & ~(1u << row), all & ~(1u << column)), whole);

            x = real_within(p, x.low, x.high, 16, 0);
            put(step, lane, column * m.columns + row, (column + row) % 2 ? real_negate(x) : x);
        }
    }
}

const struct operation geometry_operations[] = {
    {IR_OP(Dot), .compute = dot_product},
    {IR_GLSL(Length), .compute = length},
    {IR_GLSL(Distance), .compute = length},
    {IR_GLSL(Normalize), .compute = normalize},
    {IR_GLSL(Cross), .compute = cross},
    {IR_GLSL(FaceForward), .compute = face_forward},
    {IR_GLSL(Reflect), .compute = reflect},
    {IR_GLSL(Refract), .compute = refract},
    {IR_OP(MatrixTimesVector), .compute = matrix_product},
    {IR_OP(VectorTimesMatrix), .compute = matrix_product},
    {IR_OP(MatrixTimesMatrix), .compute = matrix_product},
    {IR_OP(OuterProduct), .compute = matrix_product},
    {IR_GLSL(Determinant), .compute = determinant},
    {IR_GLSL(MatrixInverse), .compute = inverse},
    {0},
};
