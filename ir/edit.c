#include "ir/edit.h"

#include "ir/decorations.h"
#include "ir/indexes.h"
#include "ir/pack.h"

static struct ir_inst *editable(const struct ir_inst *inst)
{
    return (struct ir_inst *)inst;
}

/* To be called before an instruction's words change, or it leaves its place. */
static void note_change(struct ir_module *module, const struct ir_inst *inst)
{
    inst->previous->run_goes_on = editable(inst)->run_goes_on = false;
    module->edited = true;
    if (inst->op >= IR_OP(TypeBool) && inst->op <= IR_OP(TypeVector))
        memset(module->plain_types, 0, sizeof module->plain_types);
}

static bool is_annotation(const struct ir_inst *inst)
{
    return ir_shapes[inst->op].section == IR_NAMES || ir_shapes[inst->op].section == IR_ANNOTATIONS;
}

struct ir_list ir_join(struct ir_module *module, struct ir_list head, struct ir_list tail)
{
    uint32_t *words = job_allocate(module->job, head.count + tail.count, sizeof *words);

    for (size_t i = 0; i < head.count + tail.count; i++)
        words[i] = i < head.count ? head.words[i] : tail.words[i - head.count];
    return ir_list(words, head.count + tail.count);
}

/* SPIR-V 2.2.1, "Instructions". */
struct ir_list ir_literal_string(struct ir_module *module, const char *string)
{
    uint32_t count = ir_string_words(string);
    return ir_list(memcpy(JOB_NEW_ARRAY(module->job, uint32_t, count), string, strlen(string) + 1),
                   count);
}

/* SPIR-V 2.17, "Universal Limits". */
ir_id ir_new_id(struct ir_module *module)
{
    if (module->bound >= IR_BOUND_LIMIT)
        job_fail(module->job, FAILURE_LIMIT, "the id bound would pass the limit of %u",
                 IR_BOUND_LIMIT);
    return module->bound++;
}

static ir_id import_glsl(struct ir_module *module)
{
    if (!module->glsl)
        module->glsl =
            ir_append(module, IR_OP(ExtInstImport), 0, ir_literal_string(module, "GLSL.std.450"))
                ->result;
    return module->glsl;
}

/* Gives the instruction new words: its own type and result, with this op and these arguments. */
static inline void encode(struct ir_module *module, struct ir_inst *inst, ir_op op,
                          struct ir_list arguments)
{
    struct ir_shape shape = ir_shapes[op];
    size_t count = shape.prefix + arguments.count;

    if (!shape.form || arguments.count < shape.least_arguments)
        job_fail(module->job, FAILURE_UNSUPPORTED, "%s cannot be built from %zu operands",
                 ir_op_name(op), arguments.count);
    if (count > IR_INSTRUCTION_WORD_LIMIT)
        job_fail(module->job, FAILURE_LIMIT, "%s would take more than 65535 words", ir_op_name(op));

    uint32_t *word = module->packing ? ir_packing_words(module, count)
                                     : job_allocate(module->job, count, sizeof *word);
    *word++ = (uint32_t)count << SpvWordCountShift | (ir_op_is_glsl(op) ? SpvOpExtInst : op);
    if (shape.form == IR_FORM_VALUE)
        *word++ = inst->type;
    if (shape.form >= IR_FORM_DECLARATION)
        *word++ = inst->result;
    if (ir_op_is_glsl(op)) {
        *word++ = import_glsl(module);
        *word++ = op - IR_GLSL_BASE;
    }
    for (size_t i = 0; i < arguments.count; i++)
        word[i] = arguments.words[i];

    module->word_count += count - inst->prefix - inst->argument_count;
    module->held[op] = module->edited = true;
    inst->op = op;
    inst->arguments = word;
    inst->argument_count = (uint16_t)arguments.count;
    inst->prefix = shape.prefix;
    inst->owned = true;
    if (module->decorations && is_annotation(inst))
        ir_index_annotation(module, inst);
}

/* The block or function that an instruction just below `above` belongs to. */
static ir_id parent_below(const struct ir_inst *above)
{
    if (above->op == IR_OP(Label) || above->op == IR_OP(Function))
        return above->result;
    return above->op == IR_OP(FunctionEnd) ? 0 : above->parent;
}

static inline void attach(const struct ir_module *module, struct ir_inst *inst,
                          struct ir_inst *place)
{
    struct ir_inst *above = place->previous;

    inst->previous = above;
    inst->next = place;
    inst->section = place->op == IR_MARKER ? place->section - 1 : place->section;
    inst->parent = parent_below(above);
    above->next = place->previous = inst;
    above->run_goes_on = false;

    if (inst->op == IR_OP(Label) || inst->op == IR_OP(FunctionEnd))
        inst->parent = ir_function_of(module, above)->result;
    if (inst->op == IR_OP(Label)) {
        for (; place->op != IR_OP(Label) && place->op != IR_OP(FunctionEnd) && place->parent;
             place = place->next)
            place->parent = inst->result;
    }
}

static void define(struct ir_module *module, ir_id id, struct ir_inst *inst)
{
    if (id)
        *ir_table_at(module->job, &module->definitions, id) = inst;
}

/* A few words can declare an array of millions, which a pass would then unroll. No driver would be
 * better off with the result. */
static void check_growth(const struct ir_module *module)
{
    enum { GROWTH_FACTOR = 64, GROWTH_ALLOWANCE = 1 << 18 };

    if (module->source &&
        module->word_count > GROWTH_ALLOWANCE + (uint64_t)GROWTH_FACTOR * module->source_count)
        job_fail(module->job, FAILURE_LIMIT,
                 "the module would grow past %d times its size and 1 MiB", GROWTH_FACTOR);
}

const struct ir_inst *ir_insert(struct ir_module *module, const struct ir_inst *place, ir_op op,
                                ir_id type, ir_id result, struct ir_list arguments)
{
    struct ir_inst *inst =
        module->packing ? ir_packing_node(module) : JOB_NEW(module->job, struct ir_inst);

    inst->type = type;
    inst->stamp = module->stamp;
    if (ir_shapes[op].form >= IR_FORM_DECLARATION)
        inst->result = result ? result : ir_new_id(module);
    encode(module, inst, op, arguments);
    check_growth(module);
    attach(module, inst, editable(place));
    define(module, inst->result, inst);
    if (inst->section == IR_GLOBALS) {
        module->globals_edited |= result || place->op != IR_MARKER;
        module->globals_moved |= result != 0;
    }
    if (module->uses)
        ir_index_uses(module, inst, IR_NONE);
    return inst;
}

const struct ir_inst *ir_append(struct ir_module *module, ir_op op, ir_id type,
                                struct ir_list arguments)
{
    return ir_insert(module, &module->markers[ir_shapes[op].section + 1], op, type, 0, arguments);
}

/* The instruction's words, where they may be written. */
static uint32_t *own_words(struct ir_module *module, const struct ir_inst *inst)
{
    note_change(module, inst);
    /* An annotation is always copied: the index of decorations detects a stale entry by the
     * address of its words. */
    if (!inst->owned || is_annotation(inst)) {
        uint32_t *words = job_copy(module->job, inst->arguments - inst->prefix,
                                   inst->prefix + inst->argument_count, sizeof *words);
        editable(inst)->arguments = words + inst->prefix;
        editable(inst)->owned = true;
    }
    module->globals_edited |= inst->section == IR_GLOBALS;
    return (uint32_t *)inst->arguments - inst->prefix;
}

void ir_set_argument(struct ir_module *module, const struct ir_inst *inst, uint32_t index,
                     uint32_t word)
{
    if (index >= inst->argument_count)
        ir_fail(module, inst, FAILURE_MALFORMED, "lacks operand %u", index);
    if (inst->arguments[index] == word)
        return;
    own_words(module, inst)[inst->prefix + index] = word;
    if (module->decorations && is_annotation(inst))
        ir_index_annotation(module, inst);
    if (module->uses)
        ir_index_use(module, inst, index);
}

void ir_set_type(struct ir_module *module, const struct ir_inst *inst, ir_id type)
{
    editable(inst)->type = own_words(module, inst)[1] = type;
}

void ir_set_result(struct ir_module *module, const struct ir_inst *inst, ir_id result)
{
    module->globals_moved |= inst->section == IR_GLOBALS;
    define(module, inst->result, NULL);
    editable(inst)->result =
        own_words(module, inst)[ir_shapes[inst->op].form == IR_FORM_VALUE ? 2 : 1] = result;
    define(module, result, editable(inst));
}

void ir_set_operation(struct ir_module *module, const struct ir_inst *inst, ir_op op,
                      struct ir_list arguments)
{
    struct ir_list former = ir_arguments_from(inst, 0);

    note_change(module, inst);
    encode(module, editable(inst), op, arguments);
    module->globals_edited |= inst->section == IR_GLOBALS;
    if (module->uses)
        ir_index_uses(module, inst, former);
}

static void cut_out(struct ir_module *module, const struct ir_inst *inst)
{
    note_change(module, inst);
    inst->previous->next = inst->next;
    inst->next->previous = inst->previous;
}

void ir_move_before(struct ir_module *module, const struct ir_inst *inst,
                    const struct ir_inst *place)
{
    if (inst != place) {
        module->globals_moved |= inst->section == IR_GLOBALS;
        cut_out(module, inst);
        attach(module, editable(inst), editable(place));
    }
}

void ir_detach(struct ir_module *module, const struct ir_inst *inst)
{
    if (inst->removed)
        return;
    /* It keeps its links, so that a loop can step off it. */
    cut_out(module, inst);
    editable(inst)->removed = true;
    define(module, inst->result, NULL);
    module->word_count -= inst->prefix + inst->argument_count;
}

void ir_remove(struct ir_module *module, const struct ir_inst *inst)
{
    if (inst->result && !inst->removed) {
        IR_FOR_EACH_DECORATION(decoration, module, inst->result)
            ir_detach(module, decoration->inst);
    }
    ir_detach(module, inst);
}
