#include "passes/generic/formula_functions.h"

#include "ir/analysis/reach.h"

#include <math.h>

/* --- Components --- */

static ir_id first(const struct formula_subject *s, const ir_id *arguments)
{
    return ir_extract(s->b, arguments[0], 0);
}

static ir_id second(const struct formula_subject *s, const ir_id *arguments)
{
    return ir_extract(s->b, arguments[0], 1);
}

static ir_id vector(const struct formula_subject *s, const ir_id *arguments)
{
    return ir_vector(s->b, ir_list(arguments, 2));
}

static ir_id yzx(const struct formula_subject *s, const ir_id *arguments)
{
    ir_id v = arguments[0];
    return ir_build(s->b, IR_OP(VectorShuffle), ir_type_of(s->b, v)->result,
                    IR_LIST(v, v, 1, 2, 0));
}

/* Of booleans, whether any is true. */
static ir_id sum(const struct formula_subject *s, const ir_id *arguments)
{
    struct ir_builder *b = s->b;
    ir_id total = ir_extract(b, arguments[0], 0);

    for (uint32_t i = 1; i < ir_components(b, arguments[0]); i++) {
        ir_id term = ir_extract(b, arguments[0], i);
        total = ir_scalar_of(b, term) == IR_BOOL ? ir_or(b, total, term) : ir_add(b, total, term);
    }
    return total;
}

/* --- Results --- */

/* In the result's scalar. */
static ir_id like(const struct formula_subject *s, const ir_id *arguments)
{
    return ir_convert(s->b, s->result, arguments[0]);
}

/* Two results: a structure, or for Modf and Frexp a value and a store. */
static ir_id pair(const struct formula_subject *s, const ir_id *arguments)
{
    struct ir_builder *b = s->b;
    const struct ir_inst *inst = s->inst;
    ir_id members[2];

    if (s->result != IR_OTHER) {
        ir_id pointer = ir_argument(b, inst, 1);

        ir_store(b, pointer, ir_convert(b, ir_scalar_of(b, ir_pointee(b, pointer)), arguments[1]));
        return arguments[0];
    }
    for (uint32_t i = 0; i < COUNT_OF(members); i++)
        members[i] =
            ir_convert(b, ir_scalar_of(b, ir_element_type(b, inst->type, i)), arguments[i]);
    return ir_build(b, IR_OP(CompositeConstruct), inst->type, ir_list(members, 2));
}

/* Arithmetic obeys DenormFlushToZero, and a choice between the operands does not. */
static ir_id flushed(const struct formula_subject *s, const ir_id *arguments)
{
    unsigned widths = ir_float_controls_of(s->b->module, s->inst).flush_denormals;

    return widths & ir_width(s->result) ? ir_with_number(s->b, IR_OP(FMul), arguments[0], 1)
                                        : arguments[0];
}

/* --- Words --- */

static bool is_double(const struct formula_subject *s)
{
    return ir_scalar_of(s->b, s->x) == IR_F64;
}

/* The word with a float's sign and exponent. A 16-bit float is widened first. */
static ir_id bits(const struct formula_subject *s, const ir_id *arguments)
{
    struct ir_builder *b = s->b;
    ir_id words[IR_COMPONENT_LIMIT];
    uint32_t count = ir_components(b, arguments[0]);

    if (!is_double(s))
        return ir_bitcast(b, IR_U32, ir_convert(b, IR_F32, arguments[0]));
    for (uint32_t i = 0; i < count; i++)
        words[i] = ir_extract(b, ir_bitcast(b, IR_U32, ir_extract(b, arguments[0], i)), 1);
    return ir_vector(b, ir_list(words, count));
}

/* The reverse. A double's other word is 0. */
static ir_id from_bits(const struct formula_subject *s, const ir_id *arguments)
{
    struct ir_builder *b = s->b;
    ir_id doubles[IR_COMPONENT_LIMIT];
    uint32_t count = ir_components(b, arguments[0]);

    if (!is_double(s))
        return ir_bitcast(b, IR_F32, arguments[0]);
    for (uint32_t i = 0; i < count; i++) {
        ir_id high = ir_extract(b, arguments[0], i);
        doubles[i] = ir_bitcast(b, IR_F64, ir_vector(b, IR_LIST(ir_u32(b, 0), high)));
    }
    return ir_vector(b, ir_list(doubles, count));
}

/* Whether the sign bit is set, as it is in -0. */
static ir_id negative(const struct formula_subject *s, const ir_id *arguments)
{
    bool is_float = ir_is_float(ir_scalar_of(s->b, arguments[0]));
    return ir_with_bits(s->b, IR_OP(SLessThan), is_float ? bits(s, arguments) : arguments[0], 0);
}

/* A float or a signed integer as a word. A wider integer saturates. */
static ir_id to_int(const struct formula_subject *s, const ir_id *arguments)
{
    ir_id x = arguments[0];
    enum ir_scalar from = ir_scalar_of(s->b, x);

    if (from == IR_U32)
        return x;
    if (from == IR_U64) {
        x = ir_with_bits(s->b, IR_GLSL(SMax), x, (uint64_t)INT32_MIN);
        x = ir_with_bits(s->b, IR_GLSL(SMin), x, INT32_MAX);
    }
    return ir_build(s->b, ir_is_float(from) ? IR_OP(ConvertFToS) : IR_OP(SConvert),
                    ir_type_like(s->b, IR_U32, x), IR_LIST(x));
}

/* A signed word as a 32-bit float. */
static ir_id to_float(const struct formula_subject *s, const ir_id *arguments)
{
    return ir_build(s->b, IR_OP(ConvertSToF), ir_type_like(s->b, IR_F32, arguments[0]),
                    ir_list(arguments, 1));
}

static const struct formula_function functions[] = {
    {"first", first},       {"second", second}, {"vector", vector},  {"yzx", yzx},
    {"sum", sum},           {"like", like},     {"pair", pair},      {"flushed", flushed},
    {"bits", bits},         {"int", to_int},    {"float", to_float}, {"from_bits", from_bits},
    {"negative", negative},
};

const struct formula_function *formula_function_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (strcmp(functions[i].name, name) == 0)
            return &functions[i];
    }
    return NULL;
}

bool formula_constant_named(const struct formula_subject *subject, const char *name, double *number)
{
    int width = (int)ir_width(ir_scalar_of(subject->b, subject->x));
    const struct {
        const char *name;
        double number;
    } constants[] = {
        {"pi", 3.14159265358979323846},
        {"ln2", 0.69314718055994530942},
        {"inf", INFINITY},
        {"nan", NAN},

        /* Of the type of x. */
        {"width", width},
        {"top_bit", ldexp(1, width - 1)},
        {"all_whole", width == 16   ? 0x1p10
                      : width == 32 ? 0x1p23
                                    : 0x1p52}, /* from here on */

        /* Of the exponent in what bits() gives: its lowest bit, and its bias. */
        {"point", width == 64 ? 20 : 23},
        {"bias", width == 64 ? 1023 : 127},

        {"result_top_bit", ldexp(1, (int)ir_width(subject->result) - 1)},
    };

    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (strcmp(constants[i].name, name) == 0) {
            *number = constants[i].number;
            return true;
        }
    }
    return false;
}
