/* A module's tree. The parser builds it and binds local names; the checker then annotates it in
 * place. Fields marked "checked" hold only afterwards, and under wgsl_check_pipeline() only for
 * what the entry points reach. */
#ifndef WGSL_TREE_H
#define WGSL_TREE_H

#include "base/vector.h"
#include "wgsl/constants/constant.h"
#include "wgsl/parse/words.h"
#include "wgsl/reporter.h"
#include "wgsl/types/type.h"

/* An interned identifier: equal texts have the same pointer. */
struct wgsl_name {
    struct wgsl_declaration *global; /* the module-scope declaration of this name, if any */
    struct wgsl_declaration *local;  /* while parsing, the innermost one in scope */
    uint32_t id; /* an enum wgsl_word for the words that the language knows; else a higher number */
    uint32_t mentioned_by; /* while parsing, 1 + the index of the last global to use it */
    uint32_t hash, length;
    uint8_t token; /* the lexer's kind for it */
    char text[];   /* ends in a NUL */
};

/* --- Expressions --- */

/* When a value is known. WGSL #early-eval-exprs. */
enum wgsl_phase { WGSL_PHASE_CONST, WGSL_PHASE_OVERRIDE, WGSL_PHASE_RUNTIME };

enum wgsl_operator {
    WGSL_ADD,
    WGSL_SUBTRACT,
    WGSL_MULTIPLY,
    WGSL_DIVIDE,
    WGSL_REMAINDER,
    WGSL_AND,
    WGSL_OR,
    WGSL_XOR,
    WGSL_SHIFT_LEFT,
    WGSL_SHIFT_RIGHT,
    WGSL_EQUAL,
    WGSL_NOT_EQUAL,
    WGSL_LESS,
    WGSL_LESS_EQUAL,
    WGSL_GREATER,
    WGSL_GREATER_EQUAL,
    WGSL_SHORT_AND,
    WGSL_SHORT_OR,
    WGSL_NEGATE,
    WGSL_NOT,
    WGSL_COMPLEMENT,
    WGSL_OPERATOR_COUNT,
};

extern const char wgsl_operator_texts[WGSL_OPERATOR_COUNT][3];

/* Each comment gives the operands, and the member of the union that holds once checked. */
enum wgsl_expression_kind {
    WGSL_EXPRESSION_LITERAL,
    WGSL_EXPRESSION_IDENTIFIER,  /* `declaration`: a const, override, let, var or parameter */
    WGSL_EXPRESSION_UNARY,       /* value; `overload` */
    WGSL_EXPRESSION_BINARY,      /* left, right; `overload`. See wgsl_chain_start(). */
    WGSL_EXPRESSION_ADDRESS,     /* reference */
    WGSL_EXPRESSION_INDIRECTION, /* pointer; also inserted under the next three, for `p.x` */
    WGSL_EXPRESSION_INDEX,       /* composite, index. A constant index is within a fixed size. */
    WGSL_EXPRESSION_MEMBER,      /* structure; `member` */
    WGSL_EXPRESSION_SWIZZLE,     /* vector; `components`, as many as the type has rows */
    WGSL_EXPRESSION_CALL,        /* arguments; `declaration`: a function of the module */
    WGSL_EXPRESSION_BUILTIN,     /* arguments; `overload` */
    /* The parts, of the result's own scalar type: scalars and vectors for a vector (or one scalar
     * to repeat), all columns or all scalars for a matrix, all elements or members otherwise. */
    WGSL_EXPRESSION_CONSTRUCT,
    WGSL_EXPRESSION_CONVERT, /* a value of the result's shape, and perhaps of its very type */
    WGSL_EXPRESSION_BITCAST, /* a value of the result's size, and perhaps of its very type */

    /* The checker turns these into the kinds above, unless they name a type or an enumerant. */
    WGSL_EXPRESSION_NAME,   /* template arguments; `name`, which no local declaration has */
    WGSL_EXPRESSION_DOT,    /* composite; `name` */
    WGSL_EXPRESSION_INVOKE, /* arguments; `callee` */
};

/* An expression with a `space` is a reference, and its `type` is the store type. Wherever a
 * value is needed, a reference is loaded. An operand has exactly the type that its user needs,
 * since abstract values are converted in place; only a pointer to a buffer may be passed to a
 * parameter with a smaller buffer or one without a size.
 *
 * Once `value` is set, the operands are to be ignored. */
struct wgsl_expression {
    uint8_t kind;
    union {
        uint8_t op;         /* of a unary or binary expression: enum wgsl_operator */
        uint8_t severities; /* of a call: two bits for each enum wgsl_rule */
    };
    uint8_t depth;         /* the depth of recursion that visiting it takes */
    uint8_t phase;         /* checked */
    uint8_t space, access; /* checked */
    uint16_t count;        /* of operands */
    struct wgsl_span span;
    const struct wgsl_type *type;      /* checked; NULL for a call that returns nothing */
    const struct wgsl_constant *value; /* checked; NULL if it must be computed at run time */
    union {
        struct wgsl_declaration *declaration;
        const struct wgsl_overload *overload;
        uint32_t member;
        uint8_t components[4];
        const struct wgsl_name *name;
        struct wgsl_expression *callee;
    };
    struct wgsl_expression *operands[];
};

/* Whether it is a reference to several components of a vector, such as `v.zx`. Its operand is the
 * whole vector, since the checker makes one swizzle of a chain. */
static inline bool wgsl_is_swizzle_view(const struct wgsl_expression *expression)
{
    return expression->kind == WGSL_EXPRESSION_SWIZZLE && expression->space &&
           expression->type->rows > 1;
}

/* The memory that a checked reference or pointer leads to. */
static inline enum wgsl_space wgsl_view_space(const struct wgsl_expression *view)
{
    return view->space ? view->space : view->type->space;
}

static inline enum wgsl_access wgsl_view_access(const struct wgsl_expression *view)
{
    return view->space ? view->access : view->type->access;
}

/* A stack of the binary expressions that wait for their left operand. */
struct wgsl_links {
    struct wgsl_expression **items;
    uint32_t count, capacity;
};

/* `a + b + c + ...` nests to the left without limit, so it is walked with a loop and a stack:
 *
 *     link = wgsl_chain_start(job, &links, last);
 *     result = visit(link->operands[0]);
 *     for (; link; link = wgsl_chain_next(&links, link, last))
 *         result = combine(link, result, visit(link->operands[1]));
 */
static inline struct wgsl_expression *wgsl_chain_start(struct job *job, struct wgsl_links *links,
                                                       const struct wgsl_expression *last)
{
    struct wgsl_expression *link = (struct wgsl_expression *)last;

    for (; link->operands[0]->kind == WGSL_EXPRESSION_BINARY && !link->operands[0]->value;
         link = link->operands[0])
        VECTOR_PUSH(job, links, link);
    return link;
}

static inline struct wgsl_expression *wgsl_chain_next(struct wgsl_links *links,
                                                      const struct wgsl_expression *link,
                                                      const struct wgsl_expression *last)
{
    return link == last ? NULL : links->items[--links->count];
}

/* The rules that a diagnostic filter can name. WGSL #filterable-triggering-rules. */
enum wgsl_rule { WGSL_RULE_DERIVATIVE_UNIFORMITY, WGSL_RULE_SUBGROUP_UNIFORMITY, WGSL_RULE_COUNT };

/* The severity that the filters around a call give to a rule. */
static inline enum wgsl_severity wgsl_call_severity(const struct wgsl_expression *call,
                                                    enum wgsl_rule rule)
{
    return call->severities >> 2 * rule & 3;
}

/* --- Statements --- */

/* The ways in which a statement can end. Whatever follows one without NEXT is unreachable. WGSL
 * #behaviors. */
enum wgsl_behavior {
    WGSL_BEHAVIOR_NEXT = 1 << 0,
    WGSL_BEHAVIOR_RETURN = 1 << 1,
    WGSL_BEHAVIOR_BREAK = 1 << 2,
    WGSL_BEHAVIOR_CONTINUE = 1 << 3,
};

enum wgsl_statement_kind {
    WGSL_STATEMENT_BLOCK,       /* `first` */
    WGSL_STATEMENT_DECLARATION, /* `declaration`: a const, let, var or assertion */
    WGSL_STATEMENT_ASSIGN,      /* `target` = `expression`, evaluated in that order */
    /* `a += b`, `a++` and their like. `expression` is the binary `a + b`: its left operand is the
     * reference, which is evaluated once and loaded before `b` is evaluated. */
    WGSL_STATEMENT_UPDATE,
    /* `a++` or `a--`. The checker adds the right operand, and so makes it an UPDATE. */
    WGSL_STATEMENT_INCREMENT,
    WGSL_STATEMENT_PHONY,  /* `_ = expression`, which may be a pointer or a handle */
    WGSL_STATEMENT_CALL,   /* `expression` */
    WGSL_STATEMENT_IF,     /* `expression`, `branch` */
    WGSL_STATEMENT_SWITCH, /* `expression`, `cases` */
    /* `loop`; for `for` and `while`, `expression` is tested first. A `for` with an initializer is
     * a block of that and the loop. */
    WGSL_STATEMENT_LOOP,
    WGSL_STATEMENT_BREAK,
    WGSL_STATEMENT_CONTINUE,
    WGSL_STATEMENT_RETURN, /* `expression` or NULL */
    WGSL_STATEMENT_DISCARD,
    WGSL_STATEMENT_BROKEN, /* in recovery, one that could not be parsed */
};

struct wgsl_branch {
    struct wgsl_statement *then;
    struct wgsl_statement *otherwise; /* NULL, a block, or the `if` of an `else if` */
};

struct wgsl_case {
    struct wgsl_case *next;
    struct wgsl_statement *body;
    struct wgsl_expression **selectors; /* constants of the switch's type, without `default` */
    uint32_t selector_count;
    bool is_default;
};

struct wgsl_loop {
    struct wgsl_statement *body;
    struct wgsl_statement *continuing; /* or NULL; it sees the body's declarations */
    struct wgsl_expression *break_if;  /* or NULL; it ends the continuing statement */
    uint32_t first_write, write_end;   /* checked; its part of the module's `local_writes` */
};

struct wgsl_statement {
    uint8_t kind;
    uint8_t behaviors;     /* checked; for an `else if`, only those of the first `if` hold */
    struct wgsl_span span; /* where messages point: its first token, or a function's last */
    struct wgsl_statement *next;
    struct wgsl_expression *expression;
    union {
        struct wgsl_statement *first;
        struct wgsl_declaration *declaration;
        struct wgsl_expression *target;
        struct wgsl_branch *branch;
        struct wgsl_case *cases;
        struct wgsl_loop *loop;
    };
};

/* --- Declarations --- */

struct wgsl_attribute {
    struct wgsl_attribute *next;
    struct wgsl_span span;
    uint16_t word;
    uint16_t names[2]; /* the words in @builtin and @interpolate, or WGSL_WORD_NONE */
    uint8_t count;     /* of arguments */
    struct wgsl_expression *arguments[3];
};

enum wgsl_stage { WGSL_VERTEX, WGSL_FRAGMENT, WGSL_COMPUTE, WGSL_STAGE_COUNT };

/* What a function has beyond its declaration, whose `type` is the return type or NULL. */
struct wgsl_function {
    struct wgsl_declaration **parameters;
    uint32_t parameter_count;
    struct wgsl_statement *body;
    struct wgsl_attribute *result_attributes;
    uint32_t first_local, local_count; /* the ids of its parameters and local declarations */

    /* Checked. */
    bool is_entry_point, must_use;
    bool discards;                     /* itself or in a function that it calls */
    bool bars_stage[WGSL_STAGE_COUNT]; /* likewise, by what that stage cannot use */
    uint8_t stage;
    struct wgsl_io result;      /* unless the return type is a structure */
    uint32_t workgroup_size[3]; /* 0 where it waits for an override */
    uint32_t subgroup_size;     /* 0 for any */
};

enum wgsl_declaration_kind {
    WGSL_DECLARATION_CONST,
    WGSL_DECLARATION_OVERRIDE,
    WGSL_DECLARATION_LET,
    WGSL_DECLARATION_VAR,
    WGSL_DECLARATION_PARAMETER,
    WGSL_DECLARATION_FUNCTION,
    WGSL_DECLARATION_ALIAS,
    WGSL_DECLARATION_STRUCT,
    WGSL_DECLARATION_MEMBER,
    WGSL_DECLARATION_ASSERTION, /* has no name */
    /* In recovery, a name whose meaning an error has hidden. What uses it is not checked. */
    WGSL_DECLARATION_BROKEN,
};

struct wgsl_declaration {
    uint8_t kind;
    uint8_t space, access; /* checked; of a var */
    bool is_bypassed;      /* while parsing, a `continue` jumps over it */
    uint32_t id;           /* unique, and below the module's `declaration_count` */
    struct wgsl_span span; /* its name */
    const struct wgsl_name *name;
    struct wgsl_attribute *attributes;
    struct wgsl_expression *type_expression; /* or NULL */
    struct wgsl_expression
        *initializer;             /* or NULL; constant for a private variable, overrides aside */
    const struct wgsl_type *type; /* checked; of a var, the store type */
    struct wgsl_global *global;   /* NULL unless it is at module scope */
    union {
        struct { /* of a const or an override, checked */
            const struct wgsl_constant *value;
            uint32_t override_id; /* @id, or else the lowest free one in order of declaration */
            bool is_given;        /* the pipeline has a value for it */
            bool is_kept;         /* it is a specialization constant */
            bool is_in_size;      /* the size of a workgroup, an array or a buffer depends on it */
        };
        struct {                                   /* of a var */
            struct wgsl_expression *template_list; /* or NULL; only its operands count */
            uint32_t group, binding;               /* checked */
        };
        struct wgsl_io io;             /* of an entry point's or a polyfill's parameter, checked */
        struct wgsl_declaration *root; /* of a let with a pointer, checked: a var or parameter */
        struct wgsl_function *function;
        struct wgsl_expression *condition; /* of an assertion */
        struct {                           /* of a struct */
            struct wgsl_declaration **members;
            uint32_t member_count;
        };
    };
};

/* Whether a checked var has a group and a binding. */
static inline bool wgsl_is_resource(const struct wgsl_declaration *var)
{
    return var->space == WGSL_SPACE_UNIFORM || var->space == WGSL_SPACE_STORAGE ||
           var->space == WGSL_SPACE_HANDLE;
}

/* The first use of a name in a module-scope declaration. */
struct wgsl_mention {
    const struct wgsl_name *name;
    struct wgsl_span span;
    uint8_t access; /* checked; what a function itself does to a mutable variable */
};

/* Where wgsl_reach() stands in one global. */
struct wgsl_visit {
    uint32_t walk, next_mention;
    struct wgsl_declaration *user;
    bool is_finished;
};

/* What a module-scope declaration has beyond a local one. */
struct wgsl_global {
    struct wgsl_mention *mentions; /* those whose name has a `global` are its dependencies */
    uint32_t mention_count;
    uint32_t index; /* in the module's `globals` */
    struct wgsl_visit visit;
    bool is_flawed; /* in recovery: it has an error, or something that it uses has */
};

enum wgsl_extension {
    WGSL_ENABLE_F16 = 1 << 0,
    WGSL_ENABLE_CLIP_DISTANCES = 1 << 1,
    WGSL_ENABLE_DUAL_SOURCE_BLENDING = 1 << 2,
    WGSL_ENABLE_SUBGROUPS = 1 << 3,
    WGSL_ENABLE_PRIMITIVE_INDEX = 1 << 4,
    WGSL_ENABLE_SUBGROUP_SIZE_CONTROL = 1 << 5,
};

struct wgsl_declarations {
    struct wgsl_declaration **items;
    uint32_t count, capacity;
};

/* Where a local declaration's name is in scope. */
struct wgsl_scoped_name {
    const struct wgsl_declaration *declaration;
    struct wgsl_span scope;
};

struct wgsl_module {
    struct wgsl_reporter reporter;
    struct wgsl_types types;
    uint32_t extensions; /* those that it enables */
    bool holds_polyfill;
    uint32_t declaration_count;
    uint32_t walk_count;                    /* for wgsl_reach() */
    struct wgsl_declarations globals;       /* in source order */
    VECTOR(struct wgsl_scoped_name) locals; /* only in recovery; those of inner scopes come first */

    /* Checked. */
    bool needs_pipeline; /* it has overrides or other rules that wgsl_check_pipeline() applies */
    struct wgsl_declarations ordered;      /* the checked globals, each after all that it uses */
    struct wgsl_declarations entry_points; /* in source order; for a pipeline, its own */
    struct wgsl_declarations overrides;    /* in source order; an unchecked one has no type */
    struct wgsl_links override_sizes; /* for a pipeline, the sizes of types that depend on one */
    /* NULL unless an override is kept, and so has no value. Then, the same source with the defaults
     * as values. */
    const struct wgsl_module *at_defaults;
    VECTOR(uint32_t) local_writes; /* the root's id, for each possible write to function memory */
    const uint8_t *accesses;       /* by id: what is done to a local var, or through a parameter */
};

static inline bool wgsl_is_polyfill(const struct wgsl_module *module,
                                    const struct wgsl_declaration *global)
{
    return module->holds_polyfill && global->kind == WGSL_DECLARATION_FUNCTION &&
           !strcmp(global->name->text, "polyfill");
}

/* The same global in the module's `at_defaults`. */
static inline const struct wgsl_declaration *wgsl_at_defaults(const struct wgsl_module *module,
                                                              const struct wgsl_declaration *global)
{
    return module->at_defaults->globals.items[global->global->index];
}

/* Whether all compute entry points write the same in their @workgroup_size. */
bool wgsl_has_one_workgroup_size(const struct wgsl_module *module);

/* Sets `reached` to the roots and to the globals that they use, directly or not, each after all
 * that it uses. For an entry point, these are the statically accessed ones of WGSL
 * #shader-interface. It takes time in proportion to what it finds. */
void wgsl_reach(const struct wgsl_module *module, const struct wgsl_declarations *roots,
                struct wgsl_declarations *reached);

/* The var or parameter through which a checked reference or pointer reaches memory. */
struct wgsl_declaration *wgsl_root(const struct wgsl_expression *view);

/* NULL if the list lacks it. */
const struct wgsl_attribute *wgsl_attribute(const struct wgsl_attribute *list, enum wgsl_word word);

#endif
