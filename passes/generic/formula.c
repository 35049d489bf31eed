#include "passes/generic/formula.h"

#include "base/text.h"
#include "ir/analysis/reach.h"
#include "passes/generic/formula_functions.h"

enum { OPERAND_LIMIT = 4, NAME_SIZE = 32 };

/* An id, or a number that has no type yet. */
struct term {
    ir_id id;
    double number;
    uint64_t bits; /* instead of `number` if it is not 0, since a double has only 53 */
};

struct formula {
    struct formula_subject subject;
    struct formula_names *names;
    const char *rest;
    struct term letters['z' - 'a' + 1];
};

/* --- Instructions --- */

static ir_id typed(struct ir_builder *b, struct term term, enum ir_scalar scalar,
                   uint32_t components)
{
    if (term.id)
        return ir_components(b, term.id) == 1 ? ir_splat(b, term.id, components) : term.id;
    ir_id type = ir_type(b, scalar, components);
    return term.bits ? ir_constant_like(b, type, term.bits) : ir_number_like(b, type, term.number);
}

static enum ir_scalar scalar_among(const struct formula *f, const struct term *terms,
                                   uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (terms[i].id)
            return ir_scalar_of(f->subject.b, terms[i].id);
    }
    return ir_scalar_of(f->subject.b, f->subject.x);
}

static ir_id build_instruction(const struct formula *f, ir_op op, const ir_id *operands,
                               uint32_t count)
{
    struct ir_builder *b = f->subject.b;
    ir_id x = operands[0], type = ir_type_of(b, x)->result;

    if (op == IR_OP(Select))
        return ir_select(b, x, operands[1], operands[2]);
    if (op == IR_OP(Bitcast))
        return ir_bitcast(b, f->subject.result, x);
    if (op >= IR_OP(ConvertFToU) && op <= IR_OP(FConvert))
        return ir_build(b, op, ir_type_like(b, f->subject.result, x), IR_LIST(x));
    if (op == IR_OP(UMulExtended))
        return ir_build(b, op, ir_intern(b, IR_OP(TypeStruct), 0, IR_LIST(type, type)),
                        ir_list(operands, count));
    return count == 1   ? ir_unary(b, op, x)
           : count == 2 ? ir_binary(b, op, x, operands[1])
                        : ir_ternary(b, op, x, operands[1], operands[2]);
}

static struct term apply(const struct formula *f, ir_op op, const struct term *terms,
                         uint32_t count)
{
    struct ir_builder *b = f->subject.b;
    uint32_t condition = op == IR_OP(Select), components = 1;
    enum ir_scalar scalar = scalar_among(f, terms + condition, count - condition);
    ir_id operands[OPERAND_LIMIT] = {0};

    for (uint32_t i = 0; i < count; i++)
        components = MAX(components, terms[i].id ? ir_components(b, terms[i].id) : 1);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = typed(b, terms[i], scalar, components);
    return (struct term){build_instruction(f, op, operands, count)};
}

/* --- Operators --- */

/* A symbol stands above any that it starts with. */
static const struct binary_operator {
    char symbol[3];
    uint8_t precedence;
    ir_op for_floats, for_integers, for_booleans;
} operators[] = {
    {"*", 8, IR_OP(FMul), IR_OP(IMul)},
    {"/", 8, IR_OP(FDiv), IR_OP(UDiv)},
    {"+", 7, IR_OP(FAdd), IR_OP(IAdd)},
    {"-", 7, IR_OP(FSub), IR_OP(ISub)},
    {"<<", 6, 0, IR_OP(ShiftLeftLogical)},
    {">>", 6, 0, IR_OP(ShiftRightLogical)},
    {"<=", 5, IR_OP(FOrdLessThanEqual), IR_OP(ULessThanEqual)},
    {">=", 5, IR_OP(FOrdGreaterThanEqual), IR_OP(UGreaterThanEqual)},
    {"<", 5, IR_OP(FOrdLessThan), IR_OP(ULessThan)},
    {">", 5, IR_OP(FOrdGreaterThan), IR_OP(UGreaterThan)},
    {"==", 4, IR_OP(FOrdEqual), IR_OP(IEqual), IR_OP(LogicalEqual)},
    {"&", 3, 0, IR_OP(BitwiseAnd), IR_OP(LogicalAnd)},
    {"^", 2, 0, IR_OP(BitwiseXor), IR_OP(LogicalNotEqual)},
    {"|", 1, 0, IR_OP(BitwiseOr), IR_OP(LogicalOr)},
};

static struct term operate(const struct formula *f, const struct binary_operator *binary,
                           struct term x, struct term y)
{
    const struct term terms[] = {x, y};
    enum ir_scalar scalar = scalar_among(f, terms, 2);
    ir_op op = ir_is_float(scalar) ? binary->for_floats
               : scalar == IR_BOOL ? binary->for_booleans
                                   : binary->for_integers;

    switch (x.id || y.id ? 0 : *binary->symbol) {
    case '*':
        return (struct term){.number = x.number * y.number};
    case '/':
        return (struct term){.number = x.number / y.number};
    case '+':
        return (struct term){.number = x.number + y.number};
    case '-':
        return (struct term){.number = x.number - y.number};
    default:
        if (!op)
            ir_fail(f->subject.b->module, f->subject.inst, FAILURE_MALFORMED,
                    "has an operand of the wrong type");
        return apply(f, op, terms, 2);
    }
}

static struct term negate(const struct formula *f, struct term x)
{
    if (!x.id)
        return (struct term){.number = -x.number};
    return apply(f, ir_is_float(scalar_among(f, &x, 1)) ? IR_OP(FNegate) : IR_OP(SNegate), &x, 1);
}

/* --- Words --- */

static _Noreturn void fail(const struct formula *f)
{
    job_fail(f->subject.b->job, FAILURE_UNSUPPORTED, "a formula for %s is wrong before \"%s\"",
             ir_op_name(f->subject.inst->op), f->rest);
}

static bool is_next(struct formula *f, const char *symbol)
{
    f->rest += strspn(f->rest, " ");
    return text_after(f->rest, symbol);
}

static bool accept(struct formula *f, const char *symbol)
{
    bool is_there = is_next(f, symbol);

    f->rest += is_there ? strlen(symbol) : 0;
    return is_there;
}

static void expect(struct formula *f, const char *symbol)
{
    if (!accept(f, symbol))
        fail(f);
}

/* Adds the digits that follow to `*number`, and counts them. */
static unsigned read_digits(struct formula *f, unsigned base, uint64_t *number)
{
    static const char digits[] = "0123456789abcdef";
    unsigned count = 0;

    for (const char *digit; (digit = memchr(digits, *f->rest, base)); f->rest++, count++)
        *number = *number * base + (uint64_t)(digit - digits);
    return count;
}

/* strtod() would follow the application's locale. */
static struct term read_number(struct formula *f)
{
    uint64_t digits = 0;
    double divisor = 1;

    if (accept(f, "0x")) {
        read_digits(f, 16, &digits);
        return (struct term){.bits = digits};
    }
    read_digits(f, 10, &digits);
    for (unsigned places = accept(f, ".") ? read_digits(f, 10, &digits) : 0; places; places--)
        divisor *= 10;
    return (struct term){.number = (double)digits / divisor};
}

static void read_name(struct formula *f, char name[NAME_SIZE])
{
    size_t length = MIN(strcspn(f->rest, " (),;"), NAME_SIZE - 1);

    memcpy(name, f->rest, length);
    name[length] = '\0';
    f->rest += length;
}

/* `place` is where the name stands in its formula. */
static ir_op instruction_named(struct formula *f, const char *name, const char *place)
{
    struct job *job = f->subject.b->job;
    uintptr_t *op = &map_at(job, &f->names->ops, (uintptr_t)place)->number;

    if (!*op)
        *op = ir_op_named(job_format(job, "GLSL.std.450.%s", name));
    if (*op == IR_UNKNOWN)
        *op = ir_op_named(job_format(job, "Op%s", name));
    if (*op == IR_UNKNOWN)
        fail(f);
    return (ir_op)*op;
}

/* --- Expressions --- */

static struct term read_expression(struct formula *f);

static struct term read_call(struct formula *f, const char *name, const char *place)
{
    const struct formula_function *function = formula_function_named(name);
    struct term terms[OPERAND_LIMIT];
    ir_id arguments[OPERAND_LIMIT] = {0};
    uint32_t count = 0;

    do {
        terms[count] = read_expression(f);
        arguments[count] = terms[count].id;
    } while (++count < OPERAND_LIMIT && accept(f, ","));
    expect(f, ")");
    return function ? (struct term){function->build(&f->subject, arguments)}
                    : apply(f, instruction_named(f, name, place), terms, count);
}

static bool is_letter(char c)
{
    return c >= 'a' && c <= 'z';
}

static struct term read_operand(struct formula *f)
{
    struct term term = {0};
    char name[NAME_SIZE];

    if (accept(f, "-"))
        return negate(f, read_operand(f));
    if (accept(f, "~"))
        return (struct term){ir_not(f->subject.b, read_operand(f).id)};
    if (accept(f, "(")) {
        term = read_expression(f);
        expect(f, ")");
        return term;
    }
    if (*f->rest >= '0' && *f->rest <= '9')
        return read_number(f);

    const char *place = f->rest;
    read_name(f, name);
    if (accept(f, "("))
        return read_call(f, name, place);
    if (is_letter(name[0]) && !name[1])
        return f->letters[name[0] - 'a'];
    if (!formula_constant_named(&f->subject, name, &term.number))
        fail(f);
    return term;
}

static const struct binary_operator *next_operator(struct formula *f)
{
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (is_next(f, operators[i].symbol))
            return &operators[i];
    }
    return NULL;
}

/* An operand, and the operators after it that bind more tightly than `precedence`. */
static struct term read_operations(struct formula *f, unsigned precedence)
{
    struct term left = read_operand(f);

    for (const struct binary_operator *binary;
         (binary = next_operator(f)) && binary->precedence > precedence;) {
        expect(f, binary->symbol);
        left = operate(f, binary, left, read_operations(f, binary->precedence));
    }
    return left;
}

static struct term read_expression(struct formula *f)
{
    struct term terms[3] = {read_operations(f, 0)};

    if (!accept(f, "?"))
        return terms[0];
    terms[1] = read_expression(f);
    expect(f, ":");
    terms[2] = read_expression(f);
    return apply(f, IR_OP(Select), terms, 3);
}

static ir_id read_formula(struct formula *f)
{
    while (is_letter(*f->rest) && text_after(f->rest + 1, " = ")) {
        struct term *letter = &f->letters[*f->rest++ - 'a'];

        expect(f, "=");
        *letter = read_expression(f);
        expect(f, "; ");
    }
    struct term value = read_expression(f);
    if (*f->rest || !value.id)
        fail(f);
    return value.id;
}

/* --- The instruction's operands and result --- */

static enum ir_scalar working_scalar(const struct form *form, enum ir_scalar scalar)
{
    if (scalar == IR_F16 && form->flags & (FORM_ROUNDS | FORM_WIDENS))
        return IR_F32;
    return ir_is_integer(scalar) ? ir_integer(ir_width(scalar), false) : scalar;
}

/* Modf and Frexp have a pointer after their one operand. */
static uint32_t operand_count(const struct ir_inst *inst)
{
    bool has_pointer = inst->op == IR_GLSL(Modf) || inst->op == IR_GLSL(Frexp);
    return has_pointer ? 1 : inst->argument_count;
}

static bool fits(const struct ir_builder *b, const struct ir_inst *inst, const struct form *form)
{
    enum ir_scalar first = ir_scalar_of(b, ir_argument(b, inst, 0));
    uint32_t count = operand_count(inst);

    for (uint32_t i = 0; i < count; i++) {
        if (i == OPERAND_LIMIT || ir_scalar_of(b, inst->arguments[i]) == IR_OTHER)
            return false;
    }
    if (count < inst->argument_count &&
        ir_scalar_of(b, ir_pointee(b, inst->arguments[count])) == IR_OTHER)
        return false;
    if (ir_scalar_of(b, inst->type) == IR_OTHER &&
        ir_type_of(b, inst->type)->op != IR_OP(TypeStruct))
        return false;
    if (form->flags & FORM_FLUSHES && ir_float_controls_of(b->module, inst).preserve_denormals)
        return false;
    return !(form->flags & FORM_NO_F64 && first == IR_F64) &&
           !(form->flags & FORM_ONLY_64 && ir_width(first) != 64);
}

ir_id formula_build(struct ir_builder *b, struct formula_names *names, const struct ir_inst *inst,
                    const struct form *form)
{
    enum ir_scalar result = ir_scalar_of(b, inst->type);
    struct formula f = {{b, inst, .result = working_scalar(form, result)}, names, form->formula};

    if (!fits(b, inst, form))
        return PASS_KEEP;
    for (uint32_t i = 0; i < operand_count(inst); i++) {
        ir_id operand = inst->arguments[i];

        f.letters["xyzw"[i] - 'a'].id =
            ir_convert(b, working_scalar(form, ir_scalar_of(b, operand)), operand);
    }
    f.subject.x = f.letters['x' - 'a'].id;

    ir_id value = read_formula(&f);
    return result == IR_F16 ? ir_convert(b, IR_F16, value) : value;
}
