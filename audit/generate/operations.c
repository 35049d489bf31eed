/* One instruction from its signature. */
#include "audit/generate/signatures.h"
#include "ir/builder/guards.h"
#include "ir/decorations.h"
#include "ir/preamble.h"

/* --- Operands --- */

static const struct range ranges[] = {
    [POSITIVE] = {0x1p-4, 1024}, [NOT_NEGATIVE] = {0, 1024}, [NOT_ZERO] = {0x1p-4, 1024},
    [AT_LEAST_ONE] = {1, 100},   [UP_TO_ONE] = {-1, 1},      [BELOW_ONE] = {-0.875, 0.875},
    [SMALL] = {-4, 4},           [ANGLE] = {-3, 3},          [HALF] = {-2048, 2048},
    [LOWER_EDGE] = {-100, 0.25}, [UPPER_EDGE] = {0.5, 100},
};

struct operands {
    const struct signature *signature;
    ir_id type;
    uint32_t words[5], count;
    int magnitude;
    bool is_inexact;
    uint32_t cluster_size; /* or 0 */
};

static void add_word(struct operands *operands, uint32_t word)
{
    operands->words[operands->count++] = word;
}

static void add_value(struct operands *operands, struct value value)
{
    add_word(operands, value.id);
    operands->magnitude = MAX(operands->magnitude, value.magnitude);
    operands->is_inexact |= value.is_inexact;
}

static void add_any(struct generator *g, struct operands *operands, ir_id type)
{
    const struct signature *signature = operands->signature;
    int room = greatest_magnitude(ir_scalar_of(g->b, type)) - signature->growth;

    add_value(operands, pool_pick_up_to(g, type, room / MAX(signature->degree, 1)));
}

static void add_in_range(struct generator *g, struct operands *operands, enum operand_kind kind)
{
    struct value value = pool_pick_within(g, operands->type, ranges[kind]);

    if (kind == NOT_ZERO && random_percent(g, 30))
        value.id = ir_unary(g->b, IR_OP(FNegate), value.id);
    add_value(operands, value);
}

/* Since SPIR-V 1.4, one condition may choose between whole vectors. */
static struct value condition(struct generator *g, ir_id type)
{
    if (ir_components(g->b, type) == 1 ||
        (g->b->module->version >= IR_VERSION(1, 4) && random_percent(g, 30)))
        return (struct value){pool_pick_condition(g)};
    return pool_pick(g, ir_type_like(g->b, IR_BOOL, type));
}

static ir_id natural(struct generator *g, ir_id type)
{
    return pool_pick_masked(g, type, ir_all_bits(ir_scalar_of(g->b, type)) >> 1);
}

static ir_id divisor(struct generator *g, const struct operands *operands, bool is_natural)
{
    struct ir_builder *b = g->b;
    enum ir_scalar scalar = ir_scalar_of(b, operands->type);
    uint64_t bits = random_integer(g, scalar) & ir_all_bits(scalar) >> is_natural;

    if (random_percent(g, 25))
        bits = 2u << random_below(g, 5);
    if (bits && bits != ir_all_bits(scalar) && random_percent(g, 60))
        return ir_constant_like(b, operands->type, bits);
    return ir_safe_divisor(b, operands->signature->op == IR_OP(SDiv), operands->words[0],
                           is_natural ? natural(g, operands->type)
                                      : pool_pick_exact(g, operands->type).id);
}

/* A count need not be as wide as what it shifts. */
static ir_id shift_count(struct generator *g, ir_id type)
{
    enum ir_scalar scalar = ir_scalar_of(g->b, type);
    enum ir_scalar own = random_percent(g, 20) ? random_scalar(g, SCALARS_INTEGER) : scalar;

    return pool_pick_masked(g, ir_type_like(g->b, own, type), ir_width(scalar) - 1);
}

static void add_field(struct generator *g, struct operands *operands)
{
    struct ir_builder *b = g->b;
    ir_id word = ir_type(b, IR_U32, 1);
    ir_id offset = pool_pick_masked(g, word, 31), count = pool_pick_masked(g, word, 63);
    uint64_t first, length;

    if (ir_read_constant(b, offset, 0, &first) && ir_read_constant(b, count, 0, &length))
        count = ir_u32(b, (uint32_t)MIN(length, 32 - first));
    else
        ir_clamp_bitfield(b, operands->words[0], &offset, &count);
    add_word(operands, offset);
    add_word(operands, count);
}

static void add_upper_bound(struct generator *g, struct operands *operands)
{
    struct value value = pool_pick(g, operands->type);
    ir_op max = operands->signature->op == IR_GLSL(SClamp) ? IR_GLSL(SMax) : IR_GLSL(UMax);

    value.id = ir_binary(g->b, max, value.id, operands->words[1]);
    add_value(operands, value);
}

static ir_id exponent(struct generator *g, ir_id type)
{
    ir_id x = pool_pick_masked(g, ir_type_like(g->b, IR_I32, type), 7);

    return random_percent(g, 50) ? ir_unary(g->b, IR_OP(SNegate), x) : x;
}

static void add_group_operation(struct generator *g, struct operands *operands, bool may_exclude)
{
    if (ir_target_has(&g->target->target, IR_FEATURE_SUBGROUP_CLUSTERED) && random_percent(g, 25)) {
        ir_declare_feature(g->b->module, IR_FEATURE_SUBGROUP_CLUSTERED);
        operands->cluster_size = 1u << random_below(g, 3);
        add_word(operands, SpvGroupOperationClusteredReduce);
    } else {
        add_word(operands, random_below(g, SpvGroupOperationExclusiveScan + may_exclude));
    }
}

static void add_operand(struct generator *g, struct operands *operands, enum operand_kind kind)
{
    struct ir_builder *b = g->b;
    ir_id type = operands->type;

    switch (kind) {
    case ANY:
        add_any(g, operands, type);
        break;
    case ANY_SCALAR:
        add_any(g, operands, ir_type(b, ir_scalar_of(b, type), 1));
        break;
    case CONDITION:
        add_value(operands, condition(g, type));
        break;
    case NATURAL:
        add_word(operands, natural(g, type));
        break;
    case DIVISOR:
    case NATURAL_DIVISOR:
        add_word(operands, divisor(g, operands, kind == NATURAL_DIVISOR));
        break;
    case SHIFT:
        add_word(operands, shift_count(g, type));
        break;
    case FIELD:
        add_field(g, operands);
        break;
    case UPPER_BOUND:
        add_upper_bound(g, operands);
        break;
    case EXPONENT:
        add_word(operands, exponent(g, type));
        break;
    case TWO_HALVES:
        add_word(operands, pool_pick_masked(g, type, 0xbfffbfff));
        break;
    case PACKED_FORMAT:
        ir_add_capability(b->module, SpvCapabilityDotProductInput4x8BitPackedKHR);
        add_word(operands, SpvPackedVectorFormatPackedVectorFormat4x8BitKHR);
        break;
    case SCOPE:
        add_word(operands, ir_u32(b, SpvScopeSubgroup));
        break;
    case SCAN:
    case INCLUSIVE:
        add_group_operation(g, operands, kind == SCAN);
        break;
    case QUAD_LANE:
        add_word(operands, pool_pick_masked(g, ir_type(b, IR_U32, 1), 3));
        break;
    case UNIFORM_LANE:
        add_word(operands, ir_u32(b, random_below(g, 3)));
        break;
    default:
        add_in_range(g, operands, kind);
    }
}

/* --- The instruction --- */

static ir_id result_type(struct ir_builder *b, enum result_kind kind, ir_id type)
{
    switch (kind) {
    case RESULT_BOOLEANS:
        return ir_type_like(b, IR_BOOL, type);
    case RESULT_BOOLEAN:
        return ir_type(b, IR_BOOL, 1);
    case RESULT_SCALAR:
        return ir_type(b, ir_scalar_of(b, type), 1);
    case RESULT_PAIR:
        return ir_intern(b, IR_OP(TypeStruct), 0, IR_LIST(type, type));
    case RESULT_WITH_EXPONENT:
        return ir_intern(b, IR_OP(TypeStruct), 0, IR_LIST(type, ir_type_like(b, IR_I32, type)));
    case RESULT_WORD:
        return ir_type(b, IR_U32, 1);
    case RESULT_TWO_FLOATS:
        return ir_type(b, IR_F32, 2);
    case RESULT_FOUR_FLOATS:
        return ir_type(b, IR_F32, 4);
    default:
        return type;
    }
}

/* SPIR-V 3.3.7, OpSpecConstantOp. Drivers evaluate these by other code than a function's. */
static bool may_be_specialized(const struct generator *g, const struct operands *operands)
{
    ir_op op = operands->signature->op;
    bool is_listed = (ir_is_integer(ir_scalar_of(g->b, operands->type)) && op >= IR_OP(SNegate) &&
                      op <= IR_OP(SMod)) ||
                     (op >= IR_OP(LogicalEqual) && op <= IR_OP(SLessThanEqual)) ||
                     (op >= IR_OP(ShiftRightLogical) && op <= IR_OP(Not)) ||
                     op == IR_OP(QuantizeToF16);

    for (uint32_t i = 0; is_listed && i < operands->count; i++)
        is_listed = ir_def(g->b->module, operands->words[i])->section == IR_GLOBALS;
    return is_listed;
}

static ir_id emit(struct generator *g, const struct operands *operands)
{
    struct ir_module *module = g->b->module;
    ir_op op = operands->signature->op;
    ir_id type = result_type(g->b, operands->signature->result, operands->type);
    struct ir_list words = ir_list(operands->words, operands->count);

    if (may_be_specialized(g, operands) && random_percent(g, 25))
        return ir_append(module, IR_OP(SpecConstantOp), type, ir_join(module, IR_LIST(op), words))
            ->result;
    return ir_build(g->b, op, type, words);
}

/* It may then be computed in 16 bits. */
static bool may_be_relaxed(const struct generator *g, const struct operands *operands,
                           struct value result)
{
    return ir_scalar_of(g->b, operands->type) == IR_F32 &&
           operands->signature->result == RESULT_SAME && operands->signature->flags & ROUNDS &&
           MAX(operands->magnitude, result.magnitude) < greatest_magnitude(IR_F16);
}

static void build(struct generator *g, const struct signature *signature, ir_id type)
{
    struct ir_builder *b = g->b;
    struct operands operands = {signature, type};

    for (size_t i = 0; i < COUNT_OF(signature->operands) && signature->operands[i]; i++)
        add_operand(g, &operands, signature->operands[i]);
    if (operands.cluster_size)
        add_word(&operands, ir_u32(b, operands.cluster_size));

    struct value result = {emit(g, &operands),
                           signature->degree * operands.magnitude + signature->growth,
                           operands.is_inexact || signature->flags & ROUNDS};
    if (ir_scalar_of(b, result.id)) {
        if (may_be_relaxed(g, &operands, result) && random_percent(g, g->features.relaxed_percent))
            ir_decorate(b->module, result.id, SpvDecorationRelaxedPrecision, IR_NONE);
        pool_add(g, result);
        return;
    }
    for (uint32_t i = 0; i < 2; i++) {
        if (i || random_percent(g, 70))
            pool_add(g, (struct value){ir_extract(b, result.id, i), result.magnitude,
                                       result.is_inexact});
    }
}

static uint32_t scalars_for(const struct generator *g, const struct signature *signature)
{
    bool is_limited = signature->stages == IR_STAGE_COMPUTE &&
                      !ir_target_has(&g->target->target, IR_FEATURE_SUBGROUP_EXTENDED_TYPES);

    return signature->scalars & g->features.scalars &
           (is_limited ? SCALARS_32 | SCALAR(F64) | SCALAR(BOOL) : SCALARS_ALL);
}

static bool generate(struct generator *g, const struct signature *signature)
{
    struct ir_module *module = g->b->module;

    if (signature->flags & NEEDS_UNIFORM_FLOW && !g->flow.is_uniform)
        return false;
    for (enum ir_feature feature = 0; feature < IR_FEATURE_COUNT; feature++) {
        if (signature->features >> feature & 1)
            ir_declare_feature(module, feature);
    }
    if (signature->op >= IR_OP(DPdxFine) && signature->op <= IR_OP(FwidthCoarse))
        ir_add_capability(module, SpvCapabilityDerivativeControl);

    enum ir_scalar scalar = random_scalar(g, scalars_for(g, signature));
    uint32_t components = signature->components ? signature->components : random_components(g);
    ir_id type = ir_type(g->b, scalar, MAX(components, signature->flags & ON_VECTORS ? 2 : 1));

    if (signature->build)
        pool_add(g, signature->build(g, signature, type));
    else
        build(g, signature, type);
    return true;
}

/* --- The choice --- */

static bool is_offered(const struct generator *g, const struct signature *signature)
{
    return scalars_for(g, signature) && !(signature->features & ~g->target->target.features) &&
           (!signature->stages || signature->stages & g->interface.stage) &&
           !(signature->flags & NEEDS_UNIFORM_FLOW && !g->flow.is_uniform) &&
           !(signature->flags & NEEDS_QUADS && g->interface.invocations % 4);
}

static const struct signature *draw(struct generator *g, const struct signature *const *tables,
                                    size_t count)
{
    const struct signature *chosen = NULL;
    uint32_t total = 0;

    for (size_t i = 0; i < count; i++) {
        for (const struct signature *row = tables[i]; row->op; row++) {
            uint32_t weight = g->features.favours_no_operation ? 1 : row->weight;

            if (is_offered(g, row) && random_below(g, total += weight) < weight)
                chosen = row;
        }
    }
    return chosen;
}

void choose_operations(struct generator *g, uint32_t count)
{
    static const struct signature *const tables[] = {comparison_signatures, arithmetic_signatures,
                                                     subgroup_signatures};
    struct features *features = &g->features;

    features->operation_count = count;
    for (uint32_t i = 0; i < features->operation_count; i++)
        features->operations[i] = draw(g, tables, COUNT_OF(tables));
}

bool generate_operation(struct generator *g)
{
    return generate(g, g->features.operations[random_below(g, g->features.operation_count)]);
}

bool generate_comparison(struct generator *g)
{
    return generate(g, draw(g, (const struct signature *[]){comparison_signatures}, 1));
}
