/* The IR: SPIR-V's own instructions in one doubly linked list, found by id.
 *
 * A module lives in its job's arena, and everything here runs inside that job. An instruction
 * points at the caller's words until it is edited, so those words must outlive the module.
 * Instructions never move, and only the functions of ir/edit.h change them, which is why every
 * pointer to one is const. A function is its OpFunction, and a block is its OpLabel. */
#ifndef IR_MODULE_H
#define IR_MODULE_H

#include "base/bits.h"
#include "base/map.h"
#include "ir/grammar/grammar.h"
#include "ir/raw.h"
#include "ir/table.h"

enum { IR_INSTRUCTION_WORD_LIMIT = 0xFFFF, IR_RECENT_SPLATS = 32 };

struct ir_inst {
    struct ir_inst *previous, *next;
    /* The words after the result; for GLSL.std.450, after the instruction's number. There are at
     * least as many as the grammar demands. */
    const uint32_t *arguments;
    ir_id type, result; /* 0 where it has none, and for an unknown opcode */
    ir_id parent;       /* in a block, its label; else in a function, the function; else 0 */
    ir_op op;
    uint16_t argument_count;
    uint8_t prefix;     /* the words before `arguments` */
    uint8_t section;    /* enum ir_section */
    uint8_t stamp;      /* the module's stamp when it was built */
    uint8_t plain_type; /* see ir_classify_type() */
    bool owned;         /* its words are in the arena */
    bool removed;
    bool exact; /* built while the builder was exact */

    /* The next instruction is the next in memory too, and so are its words. Such a run is emitted
     * as one piece. Untouched instructions make runs, and so do those that are built in turn. */
    bool run_goes_on;
};

/* Room for instructions that are built. */
struct ir_pool {
    struct ir_inst *node, *node_end;
    uint32_t *word;
    size_t words_left;
};

struct ir_module {
    struct job *job;
    uint32_t version, generator, bound, schema;
    const uint32_t *source; /* what was lifted, for the offsets in messages */
    size_t source_count;
    uint32_t source_bound;
    size_t word_count, word_limit; /* of all instructions */

    /* markers[s] opens section s and closes the one before. */
    struct ir_inst markers[IR_SECTION_COUNT + 1];
    struct ir_table definitions;

    /* The nodes that lifting has made, and a bit for each that ends a run. */
    const struct ir_inst *lifted;
    uint64_t *run_ends;

    ir_id glsl;          /* the import of GLSL.std.450, or 0 */
    uint8_t stamp;       /* tells the pass walk which pass built an instruction */
    bool globals_edited; /* a global may now stand above one that it uses */
    bool globals_moved;  /* that may even be one that has not been edited */
    bool edited;         /* flattening the decoration groups does not count */

    struct ir_pool pools[3];    /* for what stands above the globals, for these, and for the rest */
    struct ir_inst *free_nodes; /* those that ir_pack() has freed, linked by `next` */

    /* Indexes, each made when it is first asked for; the first one by lifting too. */
    struct ir_op_index *by_op;
    struct ir_table *decorations, *uses, *entries;
    struct ir_reach_index *reach;
    struct map interned;
    uint64_t interned_ops[BITS_WORDS(IR_OP_LIMIT)];
    const struct ir_inst *last_interned; /* the globals below it are not yet in `interned` */

    uint64_t decoration_kinds; /* of those in `decorations`, each as bit `kind % 64` */

    ir_id plain_types[16][4]; /* what ir_type() has answered, by scalar and components - 1 */
    struct ir_splat {
        uint64_t bits;
        const struct ir_inst *constant;
    } splats[IR_RECENT_SPLATS]; /* what ir_constant_like() has answered of late */
    bool plain_types_edited; /* a scalar or vector type has been, so `plain_type` is out of use */

    bool held[IR_OP_LIMIT]; /* whether the module holds, or once held, such an instruction */
};

/* Fails the job on a malformed module, with a message that starts "word N: ". `size` is in bytes.
 */
struct ir_module *ir_lift(struct job *job, const uint32_t *words, size_t size);

/* A module without instructions. */
struct ir_module *ir_create(struct job *job, uint32_t version);

struct ir_words {
    const uint32_t *words;
    size_t count;
};

/* An untouched module gives the words that were lifted. They go into `arena`. */
struct ir_words ir_emit_into(struct ir_module *module, struct arena *arena);

static inline struct ir_words ir_emit(struct ir_module *module)
{
    return ir_emit_into(module, &module->job->arena);
}

/* Fails the job with a message that names the instruction and its place. */
_Noreturn void ir_fail(const struct ir_module *module, const struct ir_inst *inst,
                       enum failure_kind kind, const char *format, ...) PRINTF_LIKE(4, 5);

/* The definition that an undefined id gets: an IR_UNKNOWN that has no arguments and is in no
 * list. */
extern const struct ir_inst ir_opaque;

/* Never NULL. */
static inline const struct ir_inst *ir_def(const struct ir_module *module, ir_id id)
{
    const struct ir_inst *inst = ir_table_get(&module->definitions, id);
    return LIKELY(inst) ? inst : &ir_opaque;
}

/* The literal string that starts at an argument, and the number of words that a string takes. */
const char *ir_string(const struct ir_module *module, const struct ir_inst *inst, uint32_t index);

static inline uint32_t ir_string_words(const char *string)
{
    return (uint32_t)(strlen(string) / 4 + 1);
}

static inline bool ir_is_terminator(const struct ir_inst *inst)
{
    return ir_shapes[inst->op].form == IR_FORM_TERMINATOR;
}

/* An instruction of a NonSemantic set, such as debug information. */
bool ir_is_non_semantic(const struct ir_module *module, const struct ir_inst *inst);

/* The OpFunction around an instruction, or NULL outside functions. */
const struct ir_inst *ir_function_of(const struct ir_module *module, const struct ir_inst *inst);

/* A function's first label, or NULL if it has no body; its OpFunctionEnd. */
const struct ir_inst *ir_first_block(const struct ir_inst *function);
const struct ir_inst *ir_function_end(const struct ir_inst *function);

/* The last instruction of the block that `inst` opens or stands in. */
const struct ir_inst *ir_terminator_of(const struct ir_inst *inst);

/* The OpSelectionMerge or OpLoopMerge that belongs to a terminator, or NULL. */
const struct ir_inst *ir_merge_of(const struct ir_inst *terminator);

/* --- Iteration. The body may insert anything, and remove anything but the loop's end. --- */

static inline const struct ir_inst *ir_next(const struct ir_inst *inst)
{
    do
        inst = inst->next;
    while (inst->removed);
    return inst;
}

/* The instructions strictly between `start` and `end`. */
#define IR_FOR_EACH(name, start, end)                                                              \
    for (const struct ir_inst *name = ir_next(start), *name##_end = (end); name != name##_end;     \
         name = ir_next(name))

#define IR_FOR_EACH_IN(name, module, section)                                                      \
    IR_FOR_EACH(name, &(module)->markers[section], &(module)->markers[(section) + 1])

/* The phi after a label or another phi, or NULL. */
const struct ir_inst *ir_next_phi(const struct ir_inst *inst);

#define IR_FOR_EACH_PHI(name, label)                                                               \
    for (const struct ir_inst *name = ir_next_phi(label); name; name = ir_next_phi(name))

#endif
