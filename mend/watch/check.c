/* The check after each site. It is a call, and sites with the same types share the function. */
#include "mend/watch/instrument.h"

#include "ir/builder/flow.h"
#include "ir/decorations.h"
#include "ir/preamble.h"
#include "mend/watch/buffer.h"

enum { SCALAR_LIMIT = IR_COMPONENT_LIMIT * IR_COMPONENT_LIMIT };

/* The parameters of a check. */
enum { FINDING, RESULT, OPERANDS, PARAMETER_LIMIT = OPERANDS + WATCH_OPERAND_LIMIT };

/* One scalar, as integers. A driver may assume that floats are finite, and fold OpIsNan away. */
struct scalar {
    ir_id words[2];
    uint32_t word_count;
    uint32_t infinity; /* the last word of one; 0 for an integer */
};

struct scalars {
    struct scalar items[SCALAR_LIMIT];
    uint32_t count;
};

/* In the low bits of a word. */
static struct scalar half_in(ir_id word)
{
    return (struct scalar){{word}, 1, 0x7c00};
}

static struct scalar read_scalar(struct ir_builder *b, ir_id value)
{
    enum ir_scalar type = ir_scalar_of(b, value);

    /* The module may lack Int16. To widen the half would let a driver fold a narrowing away. */
    if (type == IR_F16)
        return half_in(ir_bitcast(b, IR_U32, ir_vector(b, IR_LIST(value, value))));
    if (ir_width(type) == 64) {
        ir_id pair = ir_bitcast(b, IR_U32, value), low = ir_extract(b, pair, 0);

        return (struct scalar){{low, ir_extract(b, pair, 1)}, 2, type == IR_F64 ? 0x7ff00000 : 0};
    }
    if (ir_is_integer(type))
        value = ir_convert(b, ir_integer(32, ir_is_signed(type)), value);
    return (struct scalar){{ir_bitcast(b, IR_U32, value)}, 1, type == IR_F32 ? 0x7f800000 : 0};
}

static void read_vector(struct ir_builder *b, ir_id vector, struct scalars *scalars)
{
    if (ir_scalar_of(b, vector) <= IR_BOOL ||
        scalars->count + ir_components(b, vector) > SCALAR_LIMIT)
        job_fail(b->job, FAILURE_UNSUPPORTED, "a result is not made of a few plain numbers");
    for (uint32_t i = 0; i < ir_components(b, vector); i++)
        scalars->items[scalars->count++] = read_scalar(b, ir_extract(b, vector, i));
}

/* Of a scalar or vector, or of a matrix or structure of them. */
static struct scalars read_scalars(struct ir_builder *b, ir_id value)
{
    struct scalars scalars = {0};

    if (ir_scalar_of(b, value) != IR_OTHER) {
        read_vector(b, value, &scalars);
        return scalars;
    }
    for (uint32_t i = 0; i < ir_element_count(b, value); i++)
        read_vector(b, ir_extract(b, value, i), &scalars);
    return scalars;
}

/* A result that is an integer is PackHalf2x16's. */
static struct scalars read_result(struct ir_builder *b, ir_id result)
{
    if (!ir_is_integer(ir_scalar_of(b, result)))
        return read_scalars(b, result);

    ir_id both = ir_bitcast(b, IR_U32, result);
    ir_id high = ir_with_bits(b, IR_OP(ShiftRightLogical), both, 16);
    return (struct scalars){{half_in(both), half_in(high)}, 2};
}

/* Without its sign, a finite float is below infinity and a NaN is above. */
static ir_id magnitude_of(struct ir_builder *b, const struct scalar *scalar)
{
    uint32_t below_sign = scalar->infinity | (scalar->infinity - 1);

    return ir_with_bits(b, IR_OP(BitwiseAnd), scalar->words[scalar->word_count - 1], below_sign);
}

/* Joins a condition to those so far, which are 0 at first. */
static void join(struct ir_builder *b, ir_op op, ir_id *so_far, ir_id condition)
{
    *so_far = *so_far ? ir_binary(b, op, *so_far, condition) : condition;
}

/* Where the operands are finite, as conditions; 0 is true. */
struct finite {
    ir_id for_all; /* components of the result */
    ir_id for_each[SCALAR_LIMIT];
};

static void test_operand(struct ir_builder *b, const struct scalars *operand,
                         bool is_component_wise, struct finite *finite)
{
    for (uint32_t i = 0; i < operand->count; i++) {
        const struct scalar *scalar = &operand->items[i];
        bool serves_one = is_component_wise && operand->count > 1;

        if (scalar->infinity)
            join(b, IR_OP(LogicalAnd), serves_one ? &finite->for_each[i] : &finite->for_all,
                 ir_with_bits(b, IR_OP(ULessThan), magnitude_of(b, scalar), scalar->infinity));
    }
}

/* What the site has made, as conditions. */
struct made {
    ir_id either, nan;
};

static struct made test_result(struct ir_builder *b, const struct scalars *result,
                               const struct finite *finite)
{
    struct made made = {0};

    for (uint32_t i = 0; i < result->count; i++) {
        const struct scalar *scalar = &result->items[i];

        if (!scalar->infinity)
            continue;
        ir_id magnitude = magnitude_of(b, scalar);
        if (finite->for_each[i])
            magnitude = ir_select(b, finite->for_each[i], magnitude, ir_u32(b, 0));
        join(b, IR_OP(LogicalOr), &made.either,
             ir_with_bits(b, IR_OP(UGreaterThanEqual), magnitude, scalar->infinity));
        join(b, IR_OP(LogicalOr), &made.nan,
             ir_with_bits(b, IR_OP(UGreaterThan), magnitude, scalar->infinity));
    }
    if (!made.either)
        job_fail(b->job, FAILURE_MALFORMED, "a float operation gives no float");
    if (finite->for_all)
        made.either = ir_and(b, made.either, finite->for_all);
    return made;
}

/* For a word of a record. */
static ir_id kept_word(struct ir_builder *b, ir_id kept, uint32_t word)
{
    return ir_access(b, kept, IR_LIST(ir_u32(b, word - WATCH_FINDING)));
}

static void keep_if(struct ir_builder *b, ir_id condition, ir_id kept, uint32_t word, ir_id value)
{
    ir_id pointer = kept_word(b, kept, word);

    ir_store(b, pointer, ir_select(b, condition, value, ir_load(b, pointer)));
}

static ir_id define_check(struct ir_module *module, ir_id kept, struct ir_list types,
                          bool is_component_wise)
{
    struct ir_builder builder = ir_builder_for(module), *b = &builder;
    ir_id parameters[PARAMETER_LIMIT];
    ir_id function = ir_function(b, ir_void_type(b), types, parameters);
    struct scalars values[PARAMETER_LIMIT];
    struct finite finite = {0};

    values[RESULT] = read_result(b, parameters[RESULT]);
    for (uint32_t i = OPERANDS; i < types.count; i++) {
        values[i] = read_scalars(b, parameters[i]);
        test_operand(b, &values[i], is_component_wise, &finite);
    }
    struct made made = test_result(b, &values[RESULT], &finite);

    ir_id earlier = ir_load(b, kept_word(b, kept, WATCH_FINDING));
    ir_id is_first = ir_and(b, made.either, ir_with_bits(b, IR_OP(IEqual), earlier, 0));
    ir_id of_nan = ir_with_bits(b, IR_OP(BitwiseOr), parameters[FINDING], WATCH_IS_NAN);
    uint32_t word = WATCH_OPERANDS;

    keep_if(b, is_first, kept, WATCH_FINDING, ir_select(b, made.nan, of_nan, parameters[FINDING]));
    for (uint32_t i = OPERANDS; i < types.count; i++) {
        for (uint32_t s = 0; s < values[i].count; s++) {
            for (uint32_t w = 0; w < values[i].items[s].word_count; w++)
                keep_if(b, is_first, kept, word++, values[i].items[s].words[w]);
        }
    }
    ir_end_function(b);
    return function;
}

/* Only stores may use a half that has FPRoundingMode, and without Float16 only they and conversions
 * may use any (SPIR-V 2.16, "Validation Rules"). A float that overflows alike then stands in. */
static ir_id result_of(struct ir_builder *b, const struct ir_inst *inst)
{
    if (inst->op != IR_OP(FConvert) || ir_scalar_of(b, inst->type) != IR_F16 ||
        (ir_has_capability(b->module, SpvCapabilityFloat16) &&
         !ir_find_decoration(b->module, inst->result, SpvDecorationFPRoundingMode)))
        return inst->result;
    return ir_unary(b, IR_OP(QuantizeToF16), ir_convert(b, IR_F32, inst->arguments[0]));
}

static void add_check(struct ir_builder *b, ir_id kept, struct map *checks,
                      const struct watch_site *site, uint32_t index)
{
    const struct ir_inst *inst = ir_def(b->module, site->id);
    bool is_component_wise = watch_is_component_wise(site->op);
    uint32_t count = OPERANDS + watch_operand_count(site);
    ir_id arguments[PARAMETER_LIMIT], signature[1 + PARAMETER_LIMIT], *types = signature + 1;

    ir_place_after(b, inst);
    arguments[FINDING] = ir_u32(b, watch_finding(index));
    arguments[RESULT] = result_of(b, inst);
    memcpy(arguments + OPERANDS, inst->arguments, (count - OPERANDS) * sizeof *arguments);
    signature[0] = ir_void_type(b);
    for (uint32_t i = 0; i < count; i++)
        types[i] = ir_def(b->module, arguments[i])->type;

    uint64_t type = ir_intern(b, IR_OP(TypeFunction), 0, ir_list(signature, 1 + count));
    union map_value *check = map_at(b->job, checks, type << 1 | is_component_wise);
    if (!check->number)
        check->number = define_check(b->module, kept, ir_list(types, count), is_component_wise);
    ir_call(b, (ir_id)check->number, ir_list(arguments, count));
}

static uint32_t most_operand_words(struct job *job, const struct watch_sites *sites)
{
    uint32_t most = 0;

    VECTOR_FOR_EACH(const struct watch_site, site, &sites->list) {
        uint32_t words = 0;

        for (uint32_t i = 0; i < watch_operand_count(site); i++) {
            struct watch_shape shape = site->operands[i];

            words += shape.rows * shape.columns * watch_scalar_words(shape.scalar);
        }
        if (words > WATCH_OPERAND_WORDS)
            job_fail(job, FAILURE_MALFORMED, "the operands of %%%u do not suit it", site->id);
        most = MAX(most, words);
    }
    return most;
}

ir_id watch_add_checks(struct ir_builder *b, const struct watch_sites *sites)
{
    ir_id length = ir_u32(b, WATCH_OPERANDS - WATCH_FINDING + most_operand_words(b->job, sites));
    ir_id array = ir_intern(b, IR_OP(TypeArray), 0, IR_LIST(ir_type(b, IR_U32, 1), length));
    ir_id kept = ir_global_variable(b, SpvStorageClassPrivate, array, ir_null(b, array));
    struct map checks = {0};

    IR_FOR_EACH_ENTRY(entry, b->module)
        ir_entry_list(b->module, &entry, kept);
    for (uint32_t i = 0; i < sites->list.count; i++)
        add_check(b, kept, &checks, &sites->list.items[i], i);
    return kept;
}
