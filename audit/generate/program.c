/* A whole program: its features, its functions and their statements. */
#include "audit/generate/generator.h"
#include "ir/preamble.h"

enum { PARAMETER_LIMIT = 3, CALLEE_TURNS = 16 };

static bool generate_call(struct generator *g);

static const struct statement {
    bool (*generate)(struct generator *g);
    uint32_t weight;
    uint32_t percent; /* of the programs have it */
} statements[] = {
    {generate_operation, 40, 100},
    {generate_vector_move, 8, 30},
    {generate_aggregate_move, 16, 20},
    {generate_matrix_operation, 5, 15},
    {generate_access, 20, 35},
    {generate_exchange, 3, 30},
    {generate_atomic, 3, 8},
    {generate_if, 8, 40},
    {generate_switch, 4, 20},
    {generate_loop, 8, 40},
    {generate_exit, 8, 40},
    {generate_call, 6, 20},
    {generate_else_ifs, 2, 10},
    {generate_long_loop, 2, 4},
};
_Static_assert(COUNT_OF(statements) <= STATEMENT_LIMIT, "struct features has a weight for each");

static bool has_statement(const struct generator *g, bool (*generate)(struct generator *g))
{
    size_t i = 0;

    while (statements[i].generate != generate)
        i++;
    return g->features.statement_weights[i];
}

/* A statement that does not suit is lost, so that nothing depends on one that does. */
void generate_statements(struct generator *g, uint32_t count)
{
    const uint32_t *weights = g->features.statement_weights;
    uint32_t total = 0;

    for (size_t i = 0; i < COUNT_OF(statements); i++)
        total += weights[i];
    while (count-- && g->b->reachable && g->b->module->bound < g->id_limit) {
        size_t i = 0;

        for (uint32_t left = random_below(g, total); left >= weights[i]; i++)
            left -= weights[i];
        statements[i].generate(g);
    }
}

static void choose_features(struct generator *g)
{
    static const enum ir_scalar scalars[] = {IR_U32, IR_U32, IR_I32, IR_I32, IR_I32, IR_F32,
                                             IR_F32, IR_F32, IR_F32, IR_U8,  IR_I8,  IR_U16,
                                             IR_I16, IR_U64, IR_I64, IR_F16, IR_F16, IR_F64};
    static const uint32_t vector_percents[] = {0, 0, 0, 20, 70};
    static const uint32_t constant_percents[] = {10, 25, 25, 40, 70};
    static const uint32_t operation_counts[] = {3, 4, 5, 6, 8, 12, 20, OPERATION_LIMIT};
    static const uint32_t uniform_percents[] = {0, 20, 50, 100};
    struct features *features = &g->features;

    /* Games' shaders are mostly arithmetic on vectors of floats. */
    bool is_like_a_game = random_percent(g, 20);

    features->scalars = SCALAR(BOOL) | (is_like_a_game ? SCALAR(F32) : 0);
    for (uint32_t count = is_like_a_game ? 0 : 1 + random_below(g, 3); count;) {
        enum ir_scalar scalar = RANDOM_OF(g, scalars);

        if (g->target->scalars >> scalar & 1) {
            features->scalars |= 1u << scalar;
            ir_add_capability(g->b->module, generate_capability_of(scalar));
            count--;
        }
    }
    features->input_limit = 2 + random_below(g, 5);
    features->vector_percent = is_like_a_game ? 70 : RANDOM_OF(g, vector_percents);
    features->constant_percent = RANDOM_OF(g, constant_percents);
    features->uniform_percent = RANDOM_OF(g, uniform_percents);
    features->relaxed_percent = random_percent(g, 10) ? 50 : 0;
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        features->statement_weights[i] =
            random_percent(g, statements[i].percent) ? statements[i].weight : 0;
    choose_operations(g, is_like_a_game ? OPERATION_LIMIT : RANDOM_OF(g, operation_counts));
    if (has_statement(g, generate_aggregate_move) || has_statement(g, generate_access))
        choose_aggregate_types(g);
}

/* A compiler has a folding rule of its own for each instruction, however rare. Programs that try
 * many of them on constants are also quick to compile. */
static void choose_features_for_folding(struct generator *g)
{
    struct features *features = &g->features;

    *features = (struct features){.scalars = SCALAR(BOOL) | SCALARS_32,
                                  .input_limit = 1,
                                  .vector_percent = 20,
                                  .constant_percent = 85,
                                  .statement_weights = {1},
                                  .favours_no_operation = true};
    for (enum ir_scalar scalar = IR_U8; scalar <= IR_F64; scalar++) {
        if (g->target->scalars >> scalar & 1 && random_percent(g, 20)) {
            features->scalars |= 1u << scalar;
            ir_add_capability(g->b->module, generate_capability_of(scalar));
        }
    }
    choose_operations(g, OPERATION_LIMIT);
}

/* --- Functions --- */

static bool generate_call(struct generator *g)
{
    struct ir_builder *b = g->b;
    ir_id arguments[PARAMETER_LIMIT] = {0};

    if (!g->functions.count || g->flow.turns > CALLEE_TURNS)
        return false;

    ir_id function = g->functions.items[random_below(g, g->functions.count)];
    struct ir_list types =
        ir_arguments_from(ir_def(b->module, ir_def(b->module, function)->arguments[1]), 1);

    for (size_t i = 0; i < types.count; i++) {
        ir_id pointee = ir_pointee(b, types.words[i]);

        arguments[i] = pool_pick_to_store(g, pointee ? pointee : types.words[i]);
        if (pointee) {
            ir_id variable = ir_variable(b, pointee, 0);

            ir_store(b, variable, arguments[i]);
            VECTOR_PUSH(b->job, &g->variables, arguments[i] = variable);
        }
    }
    pool_add(g, value_stored(g, ir_call(b, function, ir_list(arguments, types.count))));
    return true;
}

static void generate_callee(struct generator *g, bool may_kill)
{
    struct ir_builder *b = g->b;
    ir_id result = random_type(g), types[PARAMETER_LIMIT] = {0}, parameters[PARAMETER_LIMIT];
    uint32_t count = random_below(g, PARAMETER_LIMIT + 1);
    struct scope outer = scope_open(g);

    for (uint32_t i = 0; i < count; i++) {
        types[i] = random_type(g);
        if (random_percent(g, 30))
            types[i] = ir_pointer_type(b, SpvStorageClassFunction, types[i]);
    }

    ir_id function = ir_function(b, result, ir_list(types, count), parameters);
    for (uint32_t i = 0; i < count; i++) {
        if (ir_pointee(b, types[i]))
            VECTOR_PUSH(b->job, &g->variables, parameters[i]);
        else
            pool_add(g, value_stored(g, parameters[i]));
    }
    g->flow = (struct flow){.may_return = true, .may_kill = may_kill, .turns = CALLEE_TURNS};
    g->id_limit = b->module->bound + 100;
    generate_statements(g, 2 + random_below(g, 6));

    ir_id value = b->reachable ? pool_pick_to_store(g, result) : 0;
    scope_close(g, outer);
    if (value)
        ir_return(b, value);
    ir_end_function(b);
    VECTOR_PUSH(b->job, &g->functions, function);
}

struct ir_module *generate_program(struct job *job, const struct generate_target *target,
                                   uint64_t seed)
{
    struct generator g = {.target = target, .random = seed};
    uint32_t version = IR_VERSION(1, 3 + random_below(&g, 3));
    struct ir_module *module = ir_create(job, MIN(version, target->target.version));
    struct ir_builder b = ir_builder_for(module);

    g.b = &b;
    ir_add_capability(module, SpvCapabilityShader);
    ir_append(module, IR_OP(MemoryModel), 0,
              IR_LIST(SpvAddressingModelLogical, SpvMemoryModelGLSL450));
    interface_begin(&g);

    /* Invocations either work together, or may end early. */
    bool is_uniform = g.interface.stage != IR_STAGE_VERTEX && random_percent(&g, 35);
    struct flow flow = {is_uniform, .may_return = !is_uniform,
                        .may_kill = !is_uniform && g.interface.stage == IR_STAGE_FRAGMENT,
                        .turns = 1};
    bool is_for_folding = !is_uniform && hash_mix(seed, 0) % 5 == 0;

    g.flow = flow;
    if (is_for_folding)
        choose_features_for_folding(&g);
    else
        choose_features(&g);
    if (has_statement(&g, generate_access))
        declare_private_variables(&g);
    for (uint32_t count = has_statement(&g, generate_call) ? 1 + random_below(&g, 2) : 0; count--;)
        generate_callee(&g, flow.may_kill);

    ir_id function = ir_function(&b, ir_void_type(&b), IR_NONE, NULL);
    g.flow = flow;
    g.id_limit = module->bound + 400;
    b.exact = random_percent(&g, 10);
    generate_statements(&g, (is_for_folding ? 30 : 10) + random_below(&g, 30));
    scope_close(&g, (struct scope){0});
    if (b.reachable)
        interface_output_checksum(&g);
    ir_end_function(&b);
    interface_finish(&g, function);
    return module;
}
