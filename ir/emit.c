/* Instructions to words. */
#include "ir/module.h"

#include "base/bits.h"
#include "base/vector.h"
#include "ir/by_op.h"
#include "ir/edit.h"
#include "ir/operands.h"

static const struct ir_inst *end_of_run(const struct ir_module *module, const struct ir_inst *inst)
{
    if (!inst->owned)
        return &module->lifted[bits_next(module->run_ends, (uint32_t)(inst - module->lifted))];
    while (inst->run_goes_on)
        inst++;
    return inst;
}

struct visit {
    struct ir_operand operand;
    bool type_seen;
};

struct sorter {
    struct ir_module *module;
    uint64_t *seen;
    size_t passed; /* so many bytes of lifted instructions count as seen too */
    VECTOR(struct visit) stack;
};

static void mark_seen(struct sorter *sorter, const struct ir_inst *inst)
{
    bits_add(sorter->seen, inst->result);
}

/* Whether a word is the id of a global that the sorting has yet to reach. */
static bool is_below(const struct sorter *sorter, uint32_t word)
{
    const struct ir_inst *inst = ir_def(sorter->module, word);

    return inst->section == IR_GLOBALS && !bits_has(sorter->seen, word) &&
           (uintptr_t)inst - (uintptr_t)sorter->module->lifted >= sorter->passed;
}

/* It takes every word for an id, which is quicker than to ask the grammar. */
static bool may_use_any_below(const struct sorter *sorter, const struct ir_inst *inst)
{
    for (uint32_t i = 0; i < inst->argument_count; i++) {
        if (is_below(sorter, inst->arguments[i]))
            return true;
    }
    return is_below(sorter, inst->type);
}

static void push(struct sorter *sorter, const struct ir_inst *inst)
{
    mark_seen(sorter, inst);
    VECTOR_PUSH(sorter->module->job, &sorter->stack,
                (struct visit){ir_operands(sorter->module, inst)});
}

/* The next id that the visited instruction needs above it, or 0. */
static ir_id next_dependency(struct visit *visit)
{
    const struct ir_inst *inst = visit->operand.inst;

    if (!visit->type_seen && inst->type) {
        visit->type_seen = true;
        return inst->type;
    }
    while (inst->op != IR_OP(ExtInstWithForwardRefsKHR) && ir_next_id(&visit->operand)) {
        if (visit->operand.certain)
            return visit->operand.id;
    }
    return 0;
}

static void hoist_dependencies(struct sorter *sorter, const struct ir_inst *user)
{
    for (push(sorter, user); sorter->stack.count;) {
        struct visit *top = &sorter->stack.items[sorter->stack.count - 1];
        const struct ir_inst *inst = top->operand.inst;
        ir_id id = next_dependency(top);
        const struct ir_inst *definition = ir_def(sorter->module, id);

        if (!id) {
            if (inst != user)
                ir_move_before(sorter->module, inst, user);
            sorter->stack.count--;
        } else if (definition == &ir_opaque && inst != user) {
            ir_fail(sorter->module, inst, FAILURE_UNSUPPORTED, "cannot move above the unknown %%%u",
                    id);
        } else if (is_below(sorter, id)) {
            push(sorter, definition);
        }
    }
}

/* Moves each global above its users, as SPIR-V 2.4, "Logical Layout of a Module" asks. New
 * globals are appended to their section, so an edited one may use one that stands below it. */
NOINLINE static void sort_globals(struct ir_module *module)
{
    struct sorter sorter = {module,
                            JOB_NEW_ARRAY(module->job, uint64_t, BITS_WORDS(module->bound))};
    bool is_any_suspect = module->globals_moved || module->held[IR_OP(TypeForwardPointer)];

    /* OpTypeForwardPointer must precede the uses of its pointer type. It depends on nothing, so
     * it can go first. */
    IR_FOR_EACH_OP(inst, module, IR_OP(TypeForwardPointer)) {
        if (inst->section == IR_GLOBALS) {
            mark_seen(&sorter, ir_def(module, inst->arguments[0]));
            ir_move_before(module, inst, module->markers[IR_GLOBALS].next);
        }
    }
    IR_FOR_EACH_IN(inst, module, IR_GLOBALS) {
        if (!inst->owned && !is_any_suspect) {
            inst = end_of_run(module, inst);
            sorter.passed = (size_t)(inst + 1 - module->lifted) * sizeof *inst;
        } else if (inst->result && may_use_any_below(&sorter, inst)) {
            hoist_dependencies(&sorter, inst);
        } else {
            mark_seen(&sorter, inst);
        }
    }
}

static void write_words(const struct ir_module *module, uint32_t *out)
{
    const uint32_t header[] = {SpvMagicNumber, module->version, module->generator, module->bound,
                               module->schema};

    memcpy(out, header, sizeof header);
    out += IR_HEADER_WORDS;
    for (const struct ir_inst *inst = module->markers; inst; inst = inst->next) {
        if (inst->op == IR_MARKER)
            continue;
        const uint32_t *start = inst->arguments - inst->prefix;

        inst = end_of_run(module, inst);

        size_t count = (size_t)(inst->arguments + inst->argument_count - start);
        memcpy(out, start, count * sizeof *out);
        out += count;
    }
}

struct ir_words ir_emit_into(struct ir_module *module, struct arena *arena)
{
    /* Looking up a decoration flattens the groups. If nothing else changed, the original words
     * are returned. */
    bool is_source = module->held[IR_OP(DecorationGroup)] && module->decorations && !module->edited;

    if (module->globals_edited)
        sort_globals(module);

    size_t count = is_source ? module->source_count : IR_HEADER_WORDS + module->word_count;
    uint32_t *words = arena_allocate(arena, count * sizeof *words);

    if (!words)
        job_fail_memory(module->job);
    if (is_source)
        memcpy(words, module->source, count * sizeof *words);
    else
        write_words(module, words);
    return (struct ir_words){words, count};
}
