/* What the generator's files share.
 *
 * A program grows from the top. Each statement takes its operands from the pool of values that
 * dominate it, and adds its results. What nothing has used by the end of its scope becomes an
 * output. Drawing a number counts as using the builder: at most one argument of a call may. */
#ifndef AUDIT_GENERATE_GENERATOR_H
#define AUDIT_GENERATE_GENERATOR_H

#include "audit/generate/generate.h"
#include "base/hash.h"
#include "ir/analysis/calls.h"
#include "ir/builder/flow.h"

struct value {
    ir_id id;
    int magnitude;   /* no float in it is larger than 2^magnitude */
    bool is_inexact; /* drivers may differ in it */
    bool is_used;
};

enum { OPERATION_LIMIT = 48, STATEMENT_LIMIT = 16, RECENT_CONSTANTS = 8, BUILT_IN_LIMIT = 16 };

/* Each program keeps to a few types and instructions, so that the patterns that compilers look for
 * come up often. This is swarm testing (Groce et al., ISSTA 2012). */
struct features {
    uint32_t scalars;
    uint32_t input_limit; /* beyond it, values are converted from those that there are */
    uint32_t vector_percent, constant_percent, uniform_percent, relaxed_percent;
    const struct signature *operations[OPERATION_LIMIT];
    uint32_t operation_count;
    bool favours_no_operation; /* so that their weights do not count */
    uint32_t statement_weights[STATEMENT_LIMIT];
};

/* What control may do at the cursor. */
struct flow {
    bool is_uniform; /* all invocations are sure to be here together */
    bool may_break, may_continue, may_return, may_kill;
    uint32_t depth;
    uint32_t turns; /* how often at most the loops around it come here */
};

/* A buffer, which gains a member for each access. */
struct buffer {
    ir_id variable;
    uint32_t size;
};

enum buffer_kind { BUFFER_STORAGE, BUFFER_UNIFORM, BUFFER_PUSH, BUFFER_OUTPUT, BUFFER_KIND_COUNT };

struct interface {
    enum ir_stage stage;  /* 0 in a variation, which has no inputs or outputs of its own */
    uint32_t invocations; /* of a workgroup, triangle or quad */
    struct buffer buffers[BUFFER_KIND_COUNT];
    ir_id built_ins[BUILT_IN_LIMIT];
    uint32_t input_count, location_count, specialization_count;
    ir_id checksum;     /* a variable */
    ir_id_list outputs; /* the stage's, by location */
};

struct generator {
    struct ir_builder *b;
    const struct generate_target *target;
    uint64_t random;
    struct features features;
    struct interface interface;
    struct flow flow;

    VECTOR(struct value) pool;
    ir_id_list variables; /* pointers to what only this invocation touches, and has written */
    ir_id_list functions, aggregate_types;
    uint64_t recent_constants[RECENT_CONSTANTS];
    ir_id id_limit; /* no statement starts once the module has this many ids */
};

static inline uint64_t random_bits(struct generator *g)
{
    g->random += UINT64_C(0x9E3779B97F4A7C15);
    return hash_mix(hash_mix(0, g->random ^ g->random >> 29), 0);
}

static inline uint32_t random_below(struct generator *g, uint32_t end)
{
    return (uint32_t)(random_bits(g) % end);
}

static inline bool random_percent(struct generator *g, uint32_t percent)
{
    return random_below(g, 100) < percent;
}

#define RANDOM_OF(g, array) ((array)[random_below(g, COUNT_OF(array))])

/* --- types.c --- */

/* One of the program's scalars that is in the mask, or else IR_OTHER. */
enum ir_scalar random_scalar(struct generator *g, uint32_t mask);

uint32_t random_components(struct generator *g);
ir_id random_plain_type(struct generator *g); /* a scalar or vector */
ir_id random_type(struct generator *g);       /* that, or one of the program's aggregates */

ir_id matrix_type(struct ir_builder *b, enum ir_scalar scalar, uint32_t rows, uint32_t columns);
void choose_aggregate_types(struct generator *g);

/* --- constants.c --- */

struct range {
    double low, high;
};

uint64_t random_integer(struct generator *g, enum ir_scalar scalar);

/* Of any type. Each integer is masked, and each float is brought into the range. */
ir_id random_constant_within(struct generator *g, ir_id type, uint64_t mask, struct range range);
ir_id random_constant(struct generator *g, ir_id type);

/* --- pool.c --- */

/* The magnitudes of floats: beyond which they may overflow, and that they have in inputs.
 * Variables, parameters, phis and aggregates keep to the second, and their integers are exact. */
int greatest_magnitude(enum ir_scalar scalar);
int stored_magnitude(enum ir_scalar scalar);

/* What is known of a value that comes from one of those. */
struct value value_stored(const struct generator *g, ir_id id);

void pool_add(struct generator *g, struct value value);

/* A value of this type: a constant, one from the pool, one converted from there, or an input. */
struct value pool_pick(struct generator *g, ir_id type);
struct value pool_pick_exact(struct generator *g, ir_id type);
struct value pool_pick_up_to(struct generator *g, ir_id type, int magnitude);
struct value pool_pick_within(struct generator *g, ir_id type, struct range range);
ir_id pool_pick_to_store(struct generator *g, ir_id type);

/* An exact integer without the bits that the mask lacks, and one that is less than `end`. */
ir_id pool_pick_masked(struct generator *g, ir_id type, uint64_t mask);
ir_id pool_pick_index(struct generator *g, uint32_t end);

/* An exact boolean, mostly from a comparison. */
ir_id pool_pick_condition(struct generator *g);

struct scope {
    uint32_t values, variables;
};

struct scope scope_open(const struct generator *g);

/* Makes outputs of its variables, and of its values that nothing has used. */
void scope_close(struct generator *g, struct scope scope);

/* --- convert.c --- */

/* A float, clamped if its magnitude lets it leave the range. */
struct value value_confine(struct generator *g, struct value value, struct range range);
struct value value_limit(struct generator *g, struct value value, int magnitude);

/* A scalar or vector as one of another type. */
struct value value_convert(struct generator *g, struct value value, ir_id type);

/* --- interface.c --- */

void interface_begin(struct generator *g);

/* A scalar, a vector, or a matrix of 32-bit floats. */
struct value interface_input(struct generator *g, ir_id type);
void interface_output(struct generator *g, struct value value);

/* Wherever the entry point returns. */
void interface_output_checksum(struct generator *g);

/* A place in the output buffer: this invocation's own, or one for all. */
ir_id interface_output_pointer(struct generator *g, ir_id type, bool is_own);

ir_id interface_built_in(struct generator *g, SpvBuiltIn built_in);

/* After the last function. */
void interface_finish(struct generator *g, ir_id entry_function);

/* --- flow.c --- */

enum { DEPTH_LIMIT = 4, PHI_LIMIT = 3 };

/* Into a construct. Returns the flow to go back to. */
struct flow flow_enter(struct generator *g, bool stays_uniform);

/* How many statements a construct gets. */
uint32_t flow_body_size(struct generator *g);

uint32_t flow_choose_phi_types(struct generator *g, ir_id types[PHI_LIMIT]);

/* A few statements in a scope of their own, a value of each type for the phis below, and by chance
 * a break, continue, return or discard. */
void flow_arm(struct generator *g, struct ir_list types, ir_id *values, uint32_t exit_percent);

/* --- Statements. Each returns false if it does not suit the program or the place. --- */

/* operations.c */
void choose_operations(struct generator *g, uint32_t count);
bool generate_operation(struct generator *g);
bool generate_comparison(struct generator *g);

/* composites.c */
bool generate_vector_move(struct generator *g);
bool generate_aggregate_move(struct generator *g);
bool generate_matrix_operation(struct generator *g);

/* memory.c */
void declare_private_variables(struct generator *g);
bool generate_access(struct generator *g);
bool generate_exchange(struct generator *g);
bool generate_atomic(struct generator *g);

/* selections.c */
bool generate_if(struct generator *g);
bool generate_switch(struct generator *g);
bool generate_exit(struct generator *g);
bool generate_else_ifs(struct generator *g);

/* loops.c */
bool generate_loop(struct generator *g);
bool generate_long_loop(struct generator *g);

/* program.c */

/* Fewer if control does not get past one. */
void generate_statements(struct generator *g, uint32_t count);

#endif
