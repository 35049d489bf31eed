/* Words to instructions. Lifting checks what the rest of the IR relies on, and nothing that only a
 * validator would: a module that drivers accept in spite of a fault must still be mended. */
#include "ir/lift/lifter.h"

#include "ir/indexes.h"
#include "ir/preamble.h"

enum { SWAPPED_MAGIC = 0x03022307 };

/* The memory that the passes and the indexes take, by the module's size. */
enum { USUAL_OVERHEAD = 48 << 10, USUAL_FACTOR = 2 };

/* Up to this size a module's instructions are not counted, and each word is taken for one. */
enum { UNCOUNTED_WORDS = 1 << 16 };

/* SPIR-V 2.3, "Physical Layout of a SPIR-V Module and Instruction". */
static void check_header(struct job *job, const uint32_t *words, size_t size)
{
    size_t count = size / sizeof *words;

    if (count && words[0] == SWAPPED_MAGIC)
        job_fail(job, FAILURE_MALFORMED, "word 0: the module is in the other byte order");
    if (count && words[0] != SpvMagicNumber)
        job_fail(job, FAILURE_MALFORMED, "word 0: 0x%08x is not SPIR-V's magic number", words[0]);
    if (count < IR_HEADER_WORDS)
        job_fail(job, FAILURE_MALFORMED, "word %zu: the module ends inside its header", count);
    if (size % sizeof *words)
        job_fail(job, FAILURE_MALFORMED, "word %zu: the module ends inside a word", count);
    if (words[1] >> 16 != 1)
        job_fail(job, FAILURE_MALFORMED, "word 1: 0x%08x is no version of SPIR-V 1", words[1]);
    if (words[3] > IR_BOUND_LIMIT)
        job_fail(job, FAILURE_LIMIT, "word 3: the id bound %u is past the limit of %u", words[3],
                 IR_BOUND_LIMIT);
}

static void link_after(struct ir_inst *place, struct ir_inst *inst)
{
    inst->previous = place;
    place->next = inst;
    place->run_goes_on = false;
}

/* Inserts the markers of all sections up to `section`. SPIR-V 2.4, "Logical Layout of a Module". */
static void open_sections(struct lifter *lifter, unsigned section)
{
    /* Unknown instructions just above the first global are likely types, and must stay below
     * whatever is added to the earlier sections. */
    struct ir_inst *place = lifter->last;
    while (lifter->model.section < IR_GLOBALS && place->op == IR_UNKNOWN)
        place = place->previous;

    while (lifter->model.section < section) {
        struct ir_inst *marker = &lifter->module->markers[++lifter->model.section];

        if (lifter->model.section > IR_GLOBALS)
            place = lifter->last;

        /* A line just above the first function is that function's. New globals must not get it:
         * beside NonSemantic debug information, spirv-opt then writes an invalid module. */
        if (lifter->model.section == IR_FUNCTIONS && place->op == IR_OP(Line)) {
            place->section = IR_FUNCTIONS;
            place = place->previous;
        }
        if (place == lifter->last)
            lifter->last = marker;
        else
            link_after(marker, place->next);
        link_after(place, marker);
        place = marker;
    }
}

static void check_block_ended(const struct lifter *lifter, const struct ir_inst *inst)
{
    const struct ir_inst *last = lifter->last;

    if (!lifter->function)
        ir_fail(lifter->module, inst, FAILURE_MALFORMED, "stands outside a function");
    while (last->op == IR_OP(Line) || last->op == IR_OP(NoLine) || last->op == IR_OP(ExtInst))
        last = last->previous;
    if (lifter->model.parent != lifter->function && !ir_is_terminator(last) &&
        last->op != IR_UNKNOWN)
        ir_fail(lifter->module, inst, FAILURE_MALFORMED, "follows a block without a terminator");
}

static bool is_glsl_import(const struct ir_module *module, const struct ir_inst *inst)
{
    return inst->op == IR_OP(ExtInstImport) && !strcmp(ir_string(module, inst, 0), "GLSL.std.450");
}

static void lift_extended(const struct ir_module *module, struct ir_inst *inst)
{
    ir_id set = inst->arguments[0];
    ir_op op = ir_op_of_glsl(inst->arguments[1]);

    /* A linked module may import the set more than once. */
    if (op == IR_OP(ExtInst) ||
        (set != module->glsl && !is_glsl_import(module, ir_def(module, set))) || !set)
        return;
    inst->op = op;
    inst->prefix += 2;
    inst->arguments += 2;
    inst->argument_count -= 2;
    if (inst->argument_count < ir_shapes[op].least_arguments)
        ir_fail(module, inst, FAILURE_MALFORMED, "lacks operands");
}

/* SPV_ARM_graph, "Logical Layout of a Module": graphs and their entry points follow the functions.
 */
static void lift_graph_structure(struct lifter *lifter, const struct ir_inst *inst)
{
    if (lifter->function)
        ir_fail(lifter->module, inst, FAILURE_MALFORMED, "stands inside a function");
    if (inst->op != IR_OP(GraphEntryPointARM))
        lifter->in_graph = inst->op == IR_OP(GraphARM);
}

static bool is_between_functions(const struct lifter *lifter)
{
    return lifter->model.section == IR_FUNCTIONS && !lifter->function;
}

/* The instructions that give a module its structure. run.c must leave them alone. */
static void lift_structure(struct lifter *lifter, struct ir_inst *inst)
{
    struct ir_module *module = lifter->module;

    switch (inst->op) {
    case IR_OP(ExtInst):
        lift_extended(module, inst);
        break;
    case IR_OP(ExtInstImport):
        if (is_glsl_import(module, inst) && !module->glsl)
            module->glsl = inst->result;
        break;
    case IR_OP(Function):
        if (lifter->function)
            ir_fail(module, inst, FAILURE_MALFORMED, "stands inside a function");
        if (lifter->model.section == IR_GRAPHS)
            ir_fail(module, inst, FAILURE_MALFORMED, "follows a graph or a graph's entry point");
        lifter->function = lifter->model.parent = inst->result;
        break;
    case IR_OP(Label):
        check_block_ended(lifter, inst);
        inst->parent = lifter->function;
        lifter->model.parent = inst->result;
        break;
    case IR_OP(FunctionEnd):
        check_block_ended(lifter, inst);
        inst->parent = lifter->function;
        lifter->function = lifter->model.parent = 0;
        break;
    case IR_OP(GraphEntryPointARM):
    case IR_OP(GraphARM):
    case IR_OP(GraphEndARM):
        lift_graph_structure(lifter, inst);
        break;
    default:
        if (ir_is_terminator(inst) && is_between_functions(lifter))
            ir_fail(module, inst, FAILURE_MALFORMED, "stands outside a function");
    }
}

static void define(struct ir_module *module, struct ir_inst *inst)
{
    if (!inst->result || inst->result >= module->bound || inst->type >= module->bound)
        ir_fail(module, inst, FAILURE_MALFORMED, "has an id outside the bound of %u",
                module->bound);
    void **definition = ir_table_at(module->job, &module->definitions, inst->result);
    if (*definition)
        ir_fail(module, inst, FAILURE_MALFORMED, "defines %%%u a second time", inst->result);
    *definition = inst;
}

static _Noreturn void fail_length(const struct ir_module *module, const uint32_t *words,
                                  size_t remaining)
{
    uint32_t count = words[0] >> SpvWordCountShift;
    const struct ir_inst inst = {
        .arguments = words + 1, .op = ir_op_of_opcode(words[0] & SpvOpCodeMask), .prefix = 1};

    if (count > remaining)
        ir_fail(module, &inst, FAILURE_MALFORMED, "takes %u words, but the module ends after %zu",
                count, remaining);
    ir_fail(module, &inst, FAILURE_MALFORMED, "has a word count of %u, too few for it", count);
}

/* Lifts any instruction, and returns the words after it. */
static const uint32_t *lift_instruction(struct lifter *lifter, const uint32_t *words)
{
    struct ir_module *module = lifter->module;
    size_t room = (size_t)(lifter->end - words);
    uint32_t count = words[0] >> SpvWordCountShift;
    ir_op op = ir_op_of_opcode(words[0] & SpvOpCodeMask);
    const struct ir_shape *shape = &ir_shapes[op];
    uint8_t prefix = MAX(shape->prefix, 1);

    if (count > room || count < (uint32_t)prefix + shape->least_arguments)
        fail_length(module, words, room);
    if (shape->section > lifter->model.section)
        open_sections(lifter, shape->section);

    struct ir_inst *inst = lifter->node++;
    *inst = (struct ir_inst){
        .arguments = words + prefix,
        .parent = lifter->model.parent,
        .op = op,
        .argument_count = (uint16_t)(count - prefix),
        .prefix = prefix,
        .section = lifter->model.section,
    };
    if (shape->form >= IR_FORM_DECLARATION) {
        if (shape->form == IR_FORM_VALUE)
            inst->type = words[1];
        inst->result = words[prefix - 1];
        define(module, inst);
    }
    lift_structure(lifter, inst);
    module->held[inst->op] = true;
    lift_into_chain(&module->by_op->last_lifted[ir_chain_of(inst->op)], lifter->step++);
    link_after(lifter->last, inst);
    lifter->last->run_goes_on = lifter->last->op != IR_MARKER;
    lifter->last = inst;
    return words + count;
}

static size_t most_instructions(const uint32_t *words, size_t size)
{
    size_t count = 1; /* one may be malformed */

    if (size <= UNCOUNTED_WORDS * sizeof *words)
        return size / sizeof *words;
    for (struct ir_raw raw = ir_raw_start(words, size); ir_raw_next(&raw);)
        count++;
    return count;
}

static void note_held_ops(bool *restrict held, const uint32_t *restrict first_steps)
{
    for (unsigned op = 0; op < IR_OWN_CHAIN_LIMIT; op++)
        held[op] = first_steps[op];
}

/* So far a run ends only where a section does. */
static void note_run_ends(struct ir_module *module, size_t lifted_count)
{
    module->run_ends = JOB_NEW_ARRAY(module->job, uint64_t, BITS_WORDS(lifted_count));
    for (unsigned section = 1; section <= IR_SECTION_COUNT; section++) {
        const struct ir_inst *last = module->markers[section].previous;

        if (last->op != IR_MARKER)
            bits_add(module->run_ends, (uint32_t)(last - module->lifted));
    }
}

static void lift_instructions(struct lifter *lifter, size_t most)
{
    struct ir_module *module = lifter->module;

    ir_create_op_index(module, most);
    lifter->step = module->by_op->steps + IR_CHAIN_COUNT;
    module->lifted = lifter->node = job_allocate(module->job, most, sizeof *lifter->node);
    for (const uint32_t *words = module->source + IR_HEADER_WORDS; words < lifter->end;) {
        words = lift_instruction(lifter, words);
        if (!is_between_functions(lifter))
            words = lift_run(lifter, words);
    }
    arena_give_back(&module->job->arena, lifter->node, module->lifted + most);
    open_sections(lifter, IR_SECTION_COUNT);
    note_held_ops(module->held, module->by_op->steps);
    note_run_ends(module, (size_t)(lifter->node - module->lifted));
}

static void check_function(const struct ir_module *module, const struct ir_inst *user, ir_id id)
{
    const struct ir_inst *function = ir_def(module, id);

    /* A called function may be an import without a body, but an entry point may not. */
    if (function->op != IR_OP(Function) ||
        (user->op == IR_OP(EntryPoint) && !ir_first_block(function))) {
        job_fail(module->job, FAILURE_MALFORMED,
                 "word %zu: the module ends without function %%%u, which %s names",
                 module->source_count, id, ir_op_name(user->op));
    }
}

/* How the module ends too early, or NULL. SPIR-V 2.16.1 asks for an entry point, and so for a
 * function, unless the module declares Linkage or GraphARM. SPV_ARM_graph asks for a graph's entry
 * point in the latter case. */
static const char *early_end(const struct lifter *lifter)
{
    const struct ir_module *module = lifter->module;

    if (lifter->function)
        return "inside a function";
    if (lifter->in_graph)
        return "inside a graph";
    if (!module->held[IR_OP(MemoryModel)])
        return "without OpMemoryModel";
    if (ir_has_capability(module, SpvCapabilityGraphARM))
        return module->held[IR_OP(GraphEntryPointARM)] ? NULL : "without OpGraphEntryPointARM";
    if (!module->held[IR_OP(Function)] && !ir_has_capability(module, SpvCapabilityLinkage))
        return "without a function";
    return NULL;
}

/* Detects a module that was truncated between two instructions. */
static void check_whole(const struct lifter *lifter)
{
    const struct ir_module *module = lifter->module;
    const char *lack = early_end(lifter);

    if (lack)
        job_fail(module->job, FAILURE_MALFORMED, "word %zu: the module ends %s",
                 module->source_count, lack);
    IR_FOR_EACH_IN(entry, module, IR_ENTRY_POINTS) {
        if (entry->op == IR_OP(EntryPoint)) {
            ir_string(module, entry, 2);
            check_function(module, entry, entry->arguments[1]);
        }
    }
    IR_FOR_EACH_OP(call, lifter->module, IR_OP(FunctionCall))
        check_function(module, call, call->arguments[0]);
    IR_FOR_EACH_IN(entry, module, IR_GRAPHS) {
        if (entry->op == IR_OP(GraphEntryPointARM) &&
            ir_def(module, entry->arguments[0])->op != IR_OP(GraphARM))
            job_fail(module->job, FAILURE_MALFORMED,
                     "word %zu: the module ends without graph %%%u, which %s names",
                     module->source_count, entry->arguments[0], ir_op_name(entry->op));
    }
}

/* The job takes its memory in one block. */
static void expect_memory(struct job *job, size_t size, size_t most)
{
    uint64_t nodes = (uint64_t)most * (sizeof(struct ir_inst) + sizeof(uint32_t));
    uint64_t others = USUAL_OVERHEAD + USUAL_FACTOR * (uint64_t)size;

    if (!arena_expect(&job->arena, (size_t)MIN(nodes + others, SIZE_MAX)))
        job_fail_memory(job);
}

struct ir_module *ir_lift(struct job *job, const uint32_t *words, size_t size)
{
    enum { CACHE_LINE = 64 };

    for (size_t at = 0; at < MIN(size, LIFT_PREFETCH_BYTES); at += CACHE_LINE)
        __builtin_prefetch((const char *)words + at);
    check_header(job, words, size);

    size_t count = size / sizeof *words, most = most_instructions(words, size);
    expect_memory(job, size, most);

    struct ir_module *module = ir_create(job, words[1]);
    uint32_t bound = words[3];

    module->generator = words[2];
    module->bound = module->source_bound = bound;
    module->schema = words[4];
    module->source = words;
    module->source_count = count;
    module->word_count = count - IR_HEADER_WORDS;
    module->word_limit =
        (size_t)MIN(IR_GROWTH_ALLOWANCE + (uint64_t)IR_GROWTH_FACTOR * count, SIZE_MAX);
    /* Passes add ids, and a module may leave most of its own unused. */
    module->definitions =
        ir_dense_table(job, (uint32_t)MIN(bound + bound / 8 + MIN(bound / 4 + 32, 1024), count));

    struct lifter lifter = {
        .module = module,
        .end = words + count,
        .last = &module->markers[0],
        .model.run_goes_on = true,
        .dense_bound = MIN(bound, module->definitions.dense_count),
    };
    lift_instructions(&lifter, most);
    check_whole(&lifter);
    return module;
}
