/* What the checker's files share. It visits each global after those that it uses, and annotates
 * the tree in one walk. */
#ifndef WGSL_CHECK_CHECKER_H
#define WGSL_CHECK_CHECKER_H

#include "wgsl/builtins/match.h"
#include "wgsl/hints.h"
#include "wgsl/limits.h"
#include "wgsl/parse/parse.h"

/* Something that one stage may not do. */
struct wgsl_restriction {
    const char *what; /* NULL for nothing */
    struct wgsl_span span;
};

/* What a function does, itself or through those that it calls. */
struct wgsl_usage {
    struct wgsl_restriction restrictions[WGSL_STAGE_COUNT];
    uint32_t order;      /* of a function: its number in the order of checking, from 1 */
    uint32_t first_user; /* of a variable: the `order` of the first function to access it, or 0 */
    uint8_t scopes;      /* the scopes at which it requires uniformity, as bits */
};

enum wgsl_uniformity_scope { WGSL_SCOPE_WORKGROUP, WGSL_SCOPE_SUBGROUP, WGSL_SCOPE_COUNT };

/* A pointer into a module-scope variable, passed to a function that uses it. */
struct wgsl_passed_pointer {
    const struct wgsl_expression *call;
    uint32_t argument;
};

struct wgsl_checker {
    struct job *job;
    struct wgsl_module *module;
    struct wgsl_reporter *reporter;
    struct wgsl_types *types;
    const struct wgsl_pipeline *pipeline; /* NULL at shader creation */

    struct wgsl_declaration *global; /* the one being checked */
    bool is_unevaluated;             /* types are checked here, but nothing is evaluated */
    bool defers_overrides;           /* even a baked one is read only at run time here */

    uint32_t function_count; /* those checked so far */
    struct wgsl_links links;
    struct wgsl_usage *usages; /* by global index */
    uint8_t *accesses;         /* by id: of pointer parameters, and of globals in this function */
    VECTOR(struct wgsl_passed_pointer) passed_pointers;
    struct map given_values; /* by override id */
    /* By the scalar that they became, and then by address: abstract arrays and structures. */
    struct map conversions[WGSL_SCALAR_COUNT];
    struct wgsl_expression *ones[WGSL_SCALAR_COUNT]; /* the literals that `++` and `--` share */
    struct map views;      /* by a parameter's id: the view of its buffer that reaches farthest */
    struct map first_uses; /* see wgsl_check_unique() */
};

static inline const char *wgsl_type_text(const struct wgsl_checker *checker,
                                         const struct wgsl_type *type)
{
    return wgsl_type_name(checker->job, type);
}

static inline struct wgsl_usage *wgsl_usage(const struct wgsl_checker *checker,
                                            const struct wgsl_declaration *global)
{
    return &checker->usages[global->global->index];
}

/* --- recovery.c --- */

/* Calls `check`. After an error in it, marks the current global as flawed and returns false. */
bool wgsl_recover(struct wgsl_checker *checker, void (*check)(struct wgsl_checker *, void *),
                  void *node);

static inline bool wgsl_check_part(struct wgsl_checker *checker,
                                   void (*check)(struct wgsl_checker *, void *), void *node)
{
    if (checker->reporter->recovers)
        return wgsl_recover(checker, check, node);
    check(checker, node);
    return true;
}

/* Makes the global flawed if something that it uses is. */
void wgsl_inherit_flaws(struct wgsl_global *global);

/* Leaves the module with those globals that have no flaw, for the analyses that need whole trees.
 */
void wgsl_drop_flawed(struct wgsl_checker *checker);

/* --- names.c --- */

/* Fails because the name has none of the roles (enum wgsl_role), and says what it is instead. */
_Noreturn void wgsl_fail_name(struct wgsl_checker *checker,
                              const struct wgsl_expression *expression, unsigned roles);

/* Reports the undeclared names of a flawed global, which an error may have kept from being checked.
 */
void wgsl_report_undeclared(struct wgsl_checker *checker, const struct wgsl_global *global);

/* A hint at the name among these declarations that `typed` is a misspelling of. */
const char *wgsl_near_declaration(struct wgsl_checker *checker,
                                  const struct wgsl_declarations *declarations, const char *typed);

/* --- module.c --- */

/* Ends an error with a note at the declaration. */
_Noreturn void wgsl_stop_at(struct wgsl_checker *checker,
                            const struct wgsl_declaration *declaration);

/* Fails if `number` has already been used within `group`. A group is identified by the source
 * offset of the construct that owns it. `span` must outlive the checker. */
void wgsl_check_unique(struct wgsl_checker *checker, uint32_t group, uint32_t number,
                       const struct wgsl_span *span, const char *what);

/* --- type_expressions.c --- */

const struct wgsl_type *wgsl_check_type(struct wgsl_checker *checker,
                                        struct wgsl_expression *expression);

/* The predeclared word, from `first` to `last`, that the expression names. */
enum wgsl_word wgsl_check_enumerant(struct wgsl_checker *checker,
                                    const struct wgsl_expression *expression, enum wgsl_word first,
                                    enum wgsl_word last, enum wgsl_role role);

#define WGSL_CHECK_ENUMERANT(checker, expression, group)                                           \
    wgsl_check_enumerant(checker, expression, WGSL_FIRST_##group, WGSL_LAST_##group,               \
                         WGSL_ROLE_##group)

void wgsl_check_template_count(struct wgsl_checker *checker, const struct wgsl_expression *name,
                               unsigned least, unsigned most);

/* What `vec3`, `mat2x2h` and their like say. The scalar is WGSL_NO_SCALAR without a suffix. */
struct wgsl_shape {
    uint8_t columns, rows, scalar;
};

struct wgsl_shape wgsl_shape_of(enum wgsl_word word);

/* Applies the limits to a new array or structure, which is NULL if it is too large. */
const struct wgsl_type *wgsl_check_composite(struct wgsl_checker *checker,
                                             const struct wgsl_type *type, struct wgsl_span span);

/* --- memory.c --- */

struct wgsl_memory {
    enum wgsl_space space;
    enum wgsl_access access;
};

/* `access` is NULL for the space's default. */
struct wgsl_memory wgsl_check_memory(struct wgsl_checker *checker,
                                     const struct wgsl_expression *space,
                                     const struct wgsl_expression *access);

/* Fails unless a pointer into the memory can have this store type. */
void wgsl_check_store_type(struct wgsl_checker *checker, struct wgsl_memory memory,
                           const struct wgsl_type *type, struct wgsl_span span);

void wgsl_check_var(struct wgsl_checker *checker, struct wgsl_declaration *var);

/* --- expressions.c --- */

/* Leaves a reference unloaded. */
void wgsl_check_expression(struct wgsl_checker *checker, struct wgsl_expression *expression);

/* Applies the load rule to a checked expression. */
void wgsl_load(struct wgsl_checker *checker, const struct wgsl_expression *expression);

/* Both of the above; returns the type. */
const struct wgsl_type *wgsl_check_value(struct wgsl_checker *checker,
                                         struct wgsl_expression *expression);

/* For a unary or binary expression whose operands are checked and loaded. */
void wgsl_apply_operator(struct wgsl_checker *checker, struct wgsl_expression *expression);

/* Gives the expression the latest phase of its operands. */
static inline void wgsl_inherit_phase(struct wgsl_expression *expression)
{
    for (unsigned i = 0; i < expression->count; i++)
        expression->phase = MAX(expression->phase, expression->operands[i]->phase);
}

/* An override-expression lacks them if an override is kept, or the pipeline is partial. */
static inline bool wgsl_has_operand_values(const struct wgsl_expression *expression)
{
    if (expression->value)
        return true;
    for (unsigned i = 0; i < expression->count; i++) {
        if (!expression->operands[i]->value)
            return false;
    }
    return expression->kind != WGSL_EXPRESSION_IDENTIFIER;
}

/* Whether the expression is to be given a value now. */
static inline bool wgsl_can_fold(const struct wgsl_checker *checker,
                                 const struct wgsl_expression *expression)
{
    enum wgsl_phase latest = checker->pipeline ? WGSL_PHASE_OVERRIDE : WGSL_PHASE_CONST;

    if (expression->phase > latest || checker->is_unevaluated)
        return false;
    return expression->phase == WGSL_PHASE_CONST || wgsl_has_operand_values(expression);
}

static inline struct wgsl_fold wgsl_fold_of(const struct wgsl_checker *checker,
                                            const struct wgsl_expression *expression,
                                            enum wgsl_scalar scalar)
{
    return (struct wgsl_fold){checker->reporter, expression, scalar, checker->is_unevaluated};
}

void wgsl_require_phase(struct wgsl_checker *checker, const struct wgsl_expression *expression,
                        enum wgsl_phase latest, const char *what);

/* Requires a checked value to be an i32 or u32, of at most this phase and at least `least`.
 * Returns it, or 0 if it depends on an override that has no value yet. */
uint32_t wgsl_require_count(struct wgsl_checker *checker, struct wgsl_expression *expression,
                            enum wgsl_phase latest, int64_t least, const char *what);

/* The one argument of an attribute, as such a const-expression. */
uint32_t wgsl_check_attribute_number(struct wgsl_checker *checker,
                                     const struct wgsl_attribute *attribute, int64_t least);

/* --- conversions.c --- */

/* The expression's type must convert to `type`. */
void wgsl_convert(struct wgsl_checker *checker, struct wgsl_expression *expression,
                  const struct wgsl_type *type);

/* The same for a scalar, vector or matrix, which keeps its shape. */
static inline void wgsl_convert_scalars(struct wgsl_checker *checker,
                                        struct wgsl_expression *expression, enum wgsl_scalar scalar)
{
    const struct wgsl_type *type = expression->type;

    if (type->flags & WGSL_HAS_ABSTRACT)
        wgsl_convert(checker, expression, wgsl_shaped_type(scalar, type->columns, type->rows));
}

const struct wgsl_type *wgsl_concretize(struct wgsl_checker *checker,
                                        struct wgsl_expression *expression);

/* Starts an error: `what` has the wrong type. Suggests a conversion where one exists. */
void wgsl_report_mismatch(struct wgsl_checker *checker, const struct wgsl_expression *expression,
                          const struct wgsl_type *type, const char *what);

/* The hint that such an error ends with. */
const char *wgsl_conversion_hint(struct wgsl_checker *checker,
                                 const struct wgsl_expression *expression,
                                 const struct wgsl_type *type);

/* Checks a value and converts it to `type`, or fails. */
void wgsl_check_as(struct wgsl_checker *checker, struct wgsl_expression *expression,
                   const struct wgsl_type *type, const char *what);

/* Converts checked integer scalars to the one concrete type that fits them all, or fails. */
void wgsl_unify_integers(struct wgsl_checker *checker, struct wgsl_expression *const *expressions,
                         uint32_t count, const char *what);

/* --- calls.c --- */

/* For an INVOKE, whose type is NULL afterwards if it returns nothing. */
void wgsl_check_call(struct wgsl_checker *checker, struct wgsl_expression *call);

/* Picks the row, converts the operands, applies the row's rules and folds. `view` is the template
 * argument of a buffer view, and otherwise NULL. */
void wgsl_apply_builtin(struct wgsl_checker *checker, struct wgsl_expression *call,
                        const struct wgsl_builtin *builtin, const char *name,
                        const struct wgsl_type *view);

/* "(i32, vec2<f32>)" */
const char *wgsl_operand_types_text(struct wgsl_checker *checker,
                                    const struct wgsl_expression *call);

/* --- overloads.c --- */

/* For a call or operator that fits no row: marks the wrong argument, and lists the candidates. */
_Noreturn void wgsl_fail_overload(struct wgsl_checker *checker, const struct wgsl_expression *call,
                                  const struct wgsl_builtin *builtin, const char *name);

/* --- constructors.c --- */

/* These take an INVOKE whose arguments are checked. */
void wgsl_check_constructor(struct wgsl_checker *checker, struct wgsl_expression *call);
void wgsl_check_bitcast(struct wgsl_checker *checker, struct wgsl_expression *call);

/* --- statements.c --- */

/* Returns its behaviors. */
unsigned wgsl_check_statement(struct wgsl_checker *checker, struct wgsl_statement *statement);

/* --- declarations.c --- */

void wgsl_check_declaration(struct wgsl_checker *checker, struct wgsl_declaration *declaration);

/* Sets the type from what is declared and from the initializer, which is converted to it. */
void wgsl_check_initializer(struct wgsl_checker *checker, struct wgsl_declaration *declaration);

/* --- overrides.c --- */

/* Needs the constants that the ids use. */
void wgsl_assign_override_ids(struct wgsl_checker *checker);
void wgsl_check_override(struct wgsl_checker *checker, struct wgsl_declaration *override);

/* --- specialization.c --- */

/* Sets `is_kept` and `is_in_size` in a module that was checked with the defaults. Returns whether
 * any override is kept. */
bool wgsl_choose_kept_overrides(struct wgsl_module *module, const struct ir_target *target,
                                bool is_partial);

/* --- functions.c --- */

void wgsl_check_function(struct wgsl_checker *checker, struct wgsl_declaration *declaration);

/* Records that the current function does something that only these stages, as bits, may do. */
void wgsl_restrict_stages(struct wgsl_checker *checker, unsigned stages, struct wgsl_span span,
                          const char *what);

/* --- bindings.c --- */

/* Fails if an entry point uses two variables with one binding, or two immediate ones. With
 * `allows_combined`, one of the two may be a sampler. */
void wgsl_check_bindings(struct wgsl_checker *checker, bool allows_combined);

/* --- interface.c --- */

/* The rules for these attributes that hold in any stage. */
struct wgsl_io wgsl_check_io(struct wgsl_checker *checker, const struct wgsl_attribute *attributes,
                             const struct wgsl_type *type);

/* The rules for the locations of any structure's members. */
void wgsl_check_locations(struct wgsl_checker *checker, const struct wgsl_declaration *structure);

void wgsl_check_interface(struct wgsl_checker *checker, struct wgsl_declaration *entry_point);

extern const char *const wgsl_stage_names[WGSL_STAGE_COUNT];

/* --- aliasing.c --- */

/* Records a read or write through a reference or pointer. */
void wgsl_record_access(struct wgsl_checker *checker, const struct wgsl_expression *view,
                        enum wgsl_access access);

/* For a checked call of one of the module's functions. */
void wgsl_check_pointer_arguments(struct wgsl_checker *checker, const struct wgsl_expression *call);

/* The part that needs every function: pointers to globals that the callee also uses by name. */
void wgsl_check_aliasing(struct wgsl_checker *checker);

/* --- uniformity/ --- */

/* How a checked call of a builtin is reported outside uniform control flow in this scope. */
enum wgsl_severity wgsl_uniformity_severity(const struct wgsl_expression *call,
                                            enum wgsl_uniformity_scope scope);

void wgsl_check_uniformity(struct wgsl_checker *checker);

#endif
