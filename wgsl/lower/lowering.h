/* What the files of the lowering share. It walks only reachable code of a checked module, so its
 * only errors are limits and what the target lacks. */
#ifndef WGSL_LOWER_LOWERING_H
#define WGSL_LOWER_LOWERING_H

#include "ir/builder/flow.h"
#include "wgsl/builtins/overload.h"
#include "wgsl/limits.h"
#include "wgsl/search.h"

/* --- Places --- */

/* How a variable is stored. */
struct memory {
    uint8_t space;
    /* It is an array of words, whatever WGSL calls its type. Such are buffers, and uniform
     * variables with a layout that the target forbids. */
    bool is_byte_addressed;
    bool is_buffer;
    SpvStorageClass storage;
    uint32_t word_count;     /* if byte-addressed; 0 if known only at run time */
    ir_id specialized_words; /* in its place, if an override gives the size */
    uint32_t length_member;  /* the member of the block that is a runtime-sized array */
};

struct step {
    const struct step *previous;
    ir_id index;    /* in range */
    bool is_member; /* or another index that is part of an argument's shape */
};

/* What a reference or a pointer denotes: a variable and an access path, which becomes an access
 * chain only when it is loaded or stored. A place without `memory` is a plain value, so that
 * indexing and member access have one code path. */
struct place {
    const struct wgsl_type *type;
    const struct memory *memory;
    const struct step *last;
    ir_id id;          /* the variable, or the value */
    ir_id offset, end; /* if byte-addressed: its start and its view's end, as u32 values */
};

/* --- The state --- */

/* What a declaration was lowered to. Each instance of a function overwrites the bindings of its
 * locals. */
struct binding {
    const struct place *place; /* of a global, a pointer, a parameter, or a value in place */
    ir_id id;                  /* else the value, or the function's variable */
    uint32_t limit;            /* for a loop's counter in the body: an exclusive bound; else 0 */
};

struct lowered_type {
    ir_id plain, laid_out;
    uint8_t copy_cost;      /* see memory.c; 0 until it is asked for */
    uint8_t uniform_layout; /* see types.c; likewise */
};

struct lowering {
    struct ir_builder b;
    const struct ir_inst *function; /* the instance whose body is at hand */
    struct job *job;
    struct ir_module *ir;
    const struct wgsl_module *module;
    const struct ir_target *target;
    bool is_polyfill; /* the IR is a host module, whose entry points cannot list new variables */
    bool has_non_uniform_handles; /* the host has chosen them by a non-uniform index */
    struct wgsl_search variables; /* for those of lower_needs_stage_setup() */

    struct wgsl_reporter reporter;
    struct wgsl_span span;    /* what is being lowered */
    struct debug_info *debug; /* NULL unless it is asked for */

    uint32_t declared;          /* a bit for each enum ir_feature */
    uint32_t stage;             /* enum ir_stage: of the entry point at hand, or 0 */
    uint32_t barriers;          /* the SpvMemorySemanticsMask of all barriers so far */
    ir_id discarded;            /* without demotion: the variable that records a `discard` */
    bool packs;                 /* finished statements, with ir_pack() */
    bool has_size_builtin;      /* a constant is decorated WorkgroupSize */
    struct wgsl_search derived; /* for the globals whose initializers are not constant */

    struct lowered_type *types; /* by the type's id */
    struct binding *bindings;   /* by the declaration's id */
    struct map constants;       /* the ids of arrays and structures, by their address */
    struct map constant_spills; /* by a constant's id: the Private variable that holds it */
    struct map spills;          /* by lower_local_key() of a value: the variable that holds it */
    struct map last_indices;    /* by lower_local_key() of a buffer: its array's length - 1 */
    struct map limits;          /* see lower_note_limit() */
    struct map loads;           /* see lifetimes.c */
    struct map specialized;     /* by the function's id: its instances for values in place */
    struct map result_paths;    /* by the function's id */
    const struct result_path *result_path;            /* of the instance at hand, or NULL */
    uint32_t specialization_count, specialized_bytes; /* see in_place.c */
    struct map instances;
    VECTOR(struct instance *) pending;

    /* Stacks, which their users leave as they found them. */
    VECTOR(uint32_t) words;
    VECTOR(struct place) arguments;
    VECTOR(struct ir_if) open_ifs;
    struct wgsl_links links;
};

void lower_start(struct lowering *l, const struct wgsl_module *module, struct ir_module *ir,
                 const struct ir_target *target);

/* Declares a feature, or fails with a message that starts with `what`. */
void lower_require(struct lowering *l, enum ir_feature feature, const char *what);

/* Pops the words from `base` on. They hold until the next push. */
static inline struct ir_list lower_pop_words(struct lowering *l, uint32_t base)
{
    uint32_t count = l->words.count - base;

    l->words.count = base;
    return count ? ir_list(l->words.items + base, count) : IR_NONE;
}

static inline void lower_push_word(struct lowering *l, uint32_t word)
{
    VECTOR_PUSH(l->job, &l->words, word);
}

/* --- debug.c --- */

/* Call these before and after all else, if debug information is asked for. */
void lower_begin_debug_info(struct lowering *l);
void lower_end_debug_info(struct lowering *l);

/* Functions and module-scope variables are always named, for people who read a capture. */
void lower_name(struct lowering *l, ir_id id, const char *name);

/* These name only with debug information. An id keeps its first name, and a local gives none to a
 * constant or a global, which others share. */
void lower_debug_name(struct lowering *l, ir_id id, const char *name);
void lower_name_local(struct lowering *l, const struct wgsl_declaration *local, ir_id id);
void lower_name_block(struct lowering *l, ir_id block, const struct wgsl_declaration *variable);

/* A structure type that no other shares. */
ir_id lower_named_struct(struct lowering *l, const struct wgsl_type *type, struct ir_list members);

/* The code that follows comes from this offset in the source. Returns the one before. */
uint32_t lower_move_line(struct lowering *l, uint32_t offset);

static inline void lower_line(struct lowering *l, struct wgsl_span span)
{
    if (l->debug)
        lower_move_line(l, span.start);
}

/* --- types.c --- */

enum ir_scalar lower_scalar(enum wgsl_scalar scalar);

/* The plain form, which values have. A texture or sampler is what its variable points at. */
ir_id lower_type(struct lowering *l, const struct wgsl_type *type);

/* The form with offsets and strides, which memory has if the host sees it. */
ir_id lower_laid_out_type(struct lowering *l, const struct wgsl_type *type);

static inline bool lower_is_laid_out(enum wgsl_space space)
{
    return space >= WGSL_SPACE_UNIFORM && space <= WGSL_SPACE_IMMEDIATE;
}

/* The type of a buffer's variable. It holds `type` as member 0, unless lower_is_block(). */
ir_id lower_block_type(struct lowering *l, const struct wgsl_type *type, enum wgsl_space space);
ir_id lower_word_block_type(struct lowering *l, const struct memory *memory);

static inline bool lower_is_block(const struct wgsl_type *type)
{
    return type->kind == WGSL_TYPE_STRUCT && type->flags & WGSL_HAS_RUNTIME_SIZE;
}

bool lower_allows_uniform_layout(struct lowering *l, const struct wgsl_type *type);

ir_id lower_constant(struct lowering *l, const struct wgsl_constant *constant);

/* --- variables.c --- */

/* The whole of a variable, which a global becomes when it is first asked for. */
struct place lower_variable(struct lowering *l, const struct wgsl_declaration *variable);

/* A new variable of the function at hand. */
struct place lower_temporary(struct lowering *l, const struct wgsl_type *type);

/* A new private variable. */
struct place lower_private(struct lowering *l, const struct wgsl_type *type);

/* For values that a function computes once: a builder at its start, and a key to cache them by. */
struct ir_builder lower_function_top(const struct lowering *l);
uint64_t lower_local_key(const struct lowering *l, ir_id id);

/* A variable that holds the value, so that it can be indexed at run time. */
struct place lower_spill(struct lowering *l, const struct place *value);

/* How a shader may use a storage buffer or a storage texture; 0 for other variables. */
enum wgsl_access lower_storage_access(const struct wgsl_declaration *variable);

/* Once all code is lowered: makes coherent the variables whose accesses a barrier orders. */
void lower_finish_variables(struct lowering *l);

/* --- overrides.c --- */

/* Binds the overrides that have no value. */
void lower_declare_overrides(struct lowering *l);

/* Sets what the entry point reaches of the globals that derive from kept overrides. */
void lower_initialize_globals(struct lowering *l, const struct wgsl_declaration *entry_point);

/* Each is a u32 constant, or a specialization constant. A buffer's count is its bytes. */
ir_id lower_count(struct lowering *l, const struct wgsl_type *type);
ir_id lower_word_count(struct lowering *l, const struct wgsl_type *buffer);
ir_id lower_workgroup_size(struct lowering *l, const struct wgsl_declaration *entry_point,
                           uint32_t axis);

void lower_declare_workgroup_size(struct lowering *l, const struct wgsl_declaration *entry_point,
                                  ir_id function);

/* --- places.c --- */

/* Evaluates a reference, a pointer or a value, and loads nothing from it. A swizzle view has no
 * place of its own, and is taken as a value. */
struct place lower_place(struct lowering *l, const struct wgsl_expression *expression);

/* A member, element, column or component. Either index is in range. */
struct place lower_part(struct lowering *l, const struct place *whole, uint32_t index);
struct place lower_element(struct lowering *l, const struct place *whole, ir_id index);

const struct step *lower_step(struct lowering *l, const struct step *previous, ir_id index,
                              bool is_member);
ir_id lower_array_length(struct lowering *l, const struct place *array);

/* The length of the runtime-sized array that ends the place's variable, and an index within it. */
ir_id lower_bound_length(struct ir_builder *b, const struct place *array);
ir_id lower_clamp_to_binding(struct lowering *l, const struct place *array, ir_id index);

/* --- memory.c --- */

/* Not for byte-addressed memory. */
ir_id lower_pointer(struct lowering *l, const struct place *place);

/* A texture or sampler gives a pointer to it. */
ir_id lower_load(struct lowering *l, const struct place *place);
void lower_store(struct lowering *l, const struct place *place, ir_id value);

/* --- bytes.c --- */

/* An operation on two u32, which is folded where they are constants. */
ir_id lower_fold(struct lowering *l, ir_op op, ir_id x, ir_id y);

/* An i32 or u32, or a vector of them, as unsigned. A scalar constant stays one. */
ir_id lower_unsigned(struct lowering *l, ir_id value);

/* For a scalar, or a vector that fills whole words. */
ir_id lower_load_bytes(struct lowering *l, const struct place *place);
void lower_store_bytes(struct lowering *l, const struct place *place, ir_id value);

struct place lower_view(struct lowering *l, const struct wgsl_expression *call);

/* --- ranges.c --- */

/* An inclusive upper bound of a 32-bit integer scalar, read as unsigned. */
uint32_t lower_upper_bound(const struct lowering *l, ir_id value);

/* Notes that a component of a load or of a parameter is below `limit`. */
void lower_note_limit(struct lowering *l, ir_id value, uint32_t component, uint32_t limit);

/* The binding of the loop's counter, with its `limit` set for the body, or NULL. `condition` is the
 * loop's, and `previous` is the statement before the loop, if any. */
struct binding *lower_limit_counter(struct lowering *l, const struct wgsl_statement *previous,
                                    const struct wgsl_statement *loop, ir_id condition);

/* --- calls.c --- */

/* Something to call. It becomes one function for each shape of its arguments' places. */
struct callee {
    void (*body)(struct lowering *l, const struct callee *callee, const struct place *parameters);
    const struct wgsl_declaration *function; /* NULL for a generated helper */
    const struct wgsl_type *result;          /* or NULL */
    ir_op op; /* tells apart generated helpers that take the same arguments */
    const struct result_path *result_path; /* if `result` is that path's indices */
};

struct callee lower_callee(const struct wgsl_declaration *function);

/* Both pop the arguments from `base` on. lower_pending() lowers the body later. */
ir_id lower_instantiate(struct lowering *l, const struct callee *callee, uint32_t base);
ir_id lower_invoke(struct lowering *l, const struct callee *callee, uint32_t base);

/* How many operands the arguments from `base` on take. */
uint32_t lower_passed_count(struct lowering *l, uint32_t base);

/* Lowers the bodies of all that has been called. No function may be open. */
void lower_pending(struct lowering *l);

/* --- in_place.c --- */

static inline bool lower_is_composite(const struct wgsl_type *type)
{
    return type->kind >= WGSL_TYPE_MATRIX && type->kind <= WGSL_TYPE_STRUCT;
}

/* A polyfill's handles stay places in lets and calls, so that each use names the host's variable.
 */
static inline bool lower_is_host_handle(const struct lowering *l, const struct wgsl_type *type)
{
    return l->is_polyfill && wgsl_is_handle(type);
}

/* Whether anything writes a local var, or through a pointer parameter. */
static inline bool lower_is_written(const struct lowering *l, const struct wgsl_declaration *local)
{
    return l->module->accesses[local->id] & WGSL_WRITE;
}

/* Evaluates the initializer of a let or a var. Gives its value, or 0 if the binding has its place.
 */
ir_id lower_bind_in_place(struct lowering *l, const struct wgsl_declaration *declaration);

struct place lower_call(struct lowering *l, const struct wgsl_expression *call);

/* --- lifetimes.c --- */

void lower_analyze_lifetimes(struct lowering *l);

/* For an initializer, an argument or a call: whether its memory may change before its value's last
 * use, and whether the value is to be loaded at once. */
bool lower_is_overwritten(const struct lowering *l, const struct wgsl_expression *expression);
bool lower_needs_copy(const struct lowering *l, const struct wgsl_expression *expression);

/* --- results.c --- */

/* Where a function's result lies. */
struct result_path {
    const struct wgsl_expression *base; /* a global or a constant; NULL for `parameter` */
    uint32_t parameter;
    uint32_t length, index_count;
    int32_t parts[WGSL_MAX_TYPE_DEPTH]; /* from the last step to the first */
};

/* Call it for callees first, with what each `return` gives. */
void lower_find_result_path(struct lowering *l, const struct wgsl_declaration *declaration,
                            struct wgsl_expression *const *returned, uint32_t count);

/* NULL if the function has to return a copy. */
const struct result_path *lower_result_path(const struct lowering *l,
                                            const struct wgsl_declaration *function);

/* What `return expression` passes to the caller, or 0, and the place that the caller makes of it.
 */
ir_id lower_result(struct lowering *l, const struct wgsl_expression *expression);
struct place lower_follow(struct lowering *l, const struct result_path *path, struct place place,
                          ir_id indices);

/* --- statements.c --- */

void lower_statement(struct lowering *l, const struct wgsl_statement *statement);

/* Call these around a write to storage or a texture, so that an invocation that has discarded
 * skips it. The `if` has no `branch` where no guard is needed. */
struct ir_if lower_begin_write(struct lowering *l);
void lower_end_write(struct lowering *l, struct ir_if *guard);

/* --- expressions.c --- */

ir_id lower_value(struct lowering *l, const struct wgsl_expression *expression);

/* A binary expression, and a swizzle of several components, whose first operand has been evaluated.
 */
ir_id lower_binary(struct lowering *l, const struct wgsl_expression *binary, ir_id left);
ir_id lower_shuffle(struct lowering *l, const struct wgsl_expression *swizzle, ir_id vector);

/* --- operations.c, and the files with their kinds of row --- */

/* An operator or a builtin, with its operands evaluated. */
struct operation {
    const struct wgsl_expression *call;
    ir_op op;   /* the row's, or 0 */
    ir_id type; /* of the result, or 0 */
    ir_id operands[WGSL_MAX_PATTERNS];
    const struct place *pointer; /* in place of operand 0, if that is a pointer */
};

/* Sets `op` and `type`, and gives the result or 0. */
ir_id lower_operation(struct lowering *l, struct operation *operation);

typedef ir_id lower_row(struct lowering *l, const struct operation *o);

lower_row lower_leading_zeros, lower_trailing_zeros, lower_bit_field, lower_packed_dot,
    lower_pack_bytes, lower_unpack_bytes;
lower_row lower_atomic, lower_compare_exchange, lower_barrier, lower_uniform_load, lower_derivative,
    lower_subgroup;
lower_row lower_texture_sample, lower_texture_clamped, lower_texture_load, lower_texture_store,
    lower_texture_dimensions, lower_texture_layers, lower_texture_query;

ir_id lower_integer_dot(struct ir_builder *b, ir_id x, ir_id y);
ir_id lower_atomic_scope(struct lowering *l, const struct place *place);
void lower_require_subgroups(struct lowering *l, enum ir_feature feature);
ir_id lower_handle_type(struct lowering *l, const struct wgsl_type *type);

/* --- entry_points.c --- */

/* Whether an entry point that uses the variable has to zero it, or to check that the target
 * allows it. */
bool lower_needs_stage_setup(const struct wgsl_declaration *variable, const void *target);

struct wgsl_entry lower_entry_point(struct lowering *l, const struct wgsl_declaration *function,
                                    const struct wgsl_options *options);

/* Adds OpEntryPoint, and the modes that its stage always has but for the workgroup's size. */
void lower_declare_entry_point(struct ir_module *ir, const char *name, enum wgsl_stage stage,
                               ir_id function, struct ir_list interface);

#endif
