/* Instructions to words. */
#include "ir/module.h"

#include "base/vector.h"
#include "ir/edit.h"
#include "ir/operands.h"

struct visit {
    struct ir_operand operand;
    bool type_seen;
};

struct sorter {
    struct ir_module *module;
    struct ir_table seen;
    VECTOR(struct visit) stack;
};

static void mark_seen(struct sorter *sorter, const struct ir_inst *inst)
{
    *ir_table_at(sorter->module->job, &sorter->seen, inst->result) = (void *)inst;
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
        } else if (definition->section == IR_GLOBALS && !ir_table_get(&sorter->seen, id)) {
            push(sorter, definition);
        }
    }
}

/* Moves each global above its users, as SPIR-V 2.4, "Logical Layout of a Module" asks. New
 * globals are appended to their section, so an edited one may use one that stands below it. */
static void sort_globals(struct ir_module *module)
{
    struct sorter sorter = {.module = module};
    bool is_any_suspect = module->globals_moved; /* before the sorting moves any */

    /* OpTypeForwardPointer must precede the uses of its pointer type. It depends on nothing, so
     * it can go first. */
    IR_FOR_EACH_IN(inst, module, IR_GLOBALS) {
        if (inst->op == IR_OP(TypeForwardPointer)) {
            const struct ir_inst *above = inst->previous;
            mark_seen(&sorter, ir_def(module, inst->arguments[0]));
            ir_move_before(module, inst, module->markers[IR_GLOBALS].next);
            inst = above->op == IR_MARKER ? inst : above;
        }
    }
    IR_FOR_EACH_IN(inst, module, IR_GLOBALS) {
        if (inst->result && (inst->owned || is_any_suspect))
            hoist_dependencies(&sorter, inst);
        else if (inst->result)
            mark_seen(&sorter, inst);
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
        inst = ir_end_of_run(inst);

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
